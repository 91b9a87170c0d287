//! Lines that show how to write something for this puzzle.

use super::Mistake;
use crate::{Puzzle, Round, Weighing, words};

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

impl Mistake {
    pub(super) fn with_model(self, puzzle: &Puzzle) -> Self {
        if self.is_too_large() {
            return self;
        }
        let (cause, model) = (self.error.message(), model_weighing(puzzle));
        Self::new(self.span, format!("{cause}. A weighing reads like `{model}`"))
    }
}
