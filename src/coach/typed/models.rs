//! Lines that show how to write something for this puzzle.

use super::Mistake;
use crate::{Error, Puzzle, Round, Weighing, words};

/// A weighing of the first coins, with so many on each pan.
fn model(puzzle: &Puzzle, size: u32) -> String {
    let pans = 0..puzzle.scales().pans_of_each() as u32;
    let pans = pans.map(|pan| pan * size..((pan + 1) * size).min(puzzle.coins()));
    words::weighing(puzzle, &Weighing::of_pans(pans)).to_string()
}

fn model_weighing(puzzle: &Puzzle) -> String {
    model(puzzle, (puzzle.coins() / (puzzle.scales().pans_of_each() as u32 + 1)).clamp(1, 4))
}

/// The weighing that `6 v 6` may mean, where it has one numbered coin on both pans.
pub(in crate::coach) fn named_for_sizes(puzzle: &Puzzle, round: &Round) -> Option<String> {
    let (&[left], &[right]) = (&round[0].left[..], &round[0].right[..]) else { return None };
    (left == right && puzzle.is_numbered())
        .then(|| model(puzzle, (left + 1).min(puzzle.coins() / 2)))
}

/// The refusal of a text, with the way to write it as a recipe if it seems to speak of counts and not of coins.
pub(super) fn with_recipe(puzzle: &Puzzle, text: &str, error: Error) -> Error {
    const SIGNS: [&str; 9] = [
        "each pan",
        "each side",
        "heap",
        "pile",
        "groups of",
        "thirds",
        "suspects",
        "sizes of the pans",
        "count them",
    ];
    let words = format!("{text} {}", error.message()).to_lowercase();
    if puzzle.rules().fixed || !SIGNS.iter().any(|sign| words.contains(sign)) {
        return error;
    }
    let pans = puzzle.scales().pans_of_each();
    let size = (puzzle.coins() / (pans as u32 + 1)).max(1).to_string();
    error.with_advice(&format!(
        "A strategy in counts is a recipe. Write one line for each weighing, such as `weigh {} of the suspects`; \
         after each result, the suspects are the coins that may still be fake.",
        vec![size; pans].join(" v ")
    ))
}

impl Mistake {
    pub(super) fn with_model(self, puzzle: &Puzzle) -> Self {
        if self.is_too_large() {
            return self;
        }
        let (cause, model) = (self.error.message(), model_weighing(puzzle));
        Self::new(self.span, format!("{cause}. A weighing reads like `{model}`"))
    }
}
