//! What a scale showed, in words.

use itertools::Itertools;

use crate::{Outcome, Puzzle, Reading, Round, Weighing, Weight};

/// What a tilt means, as a clause. A number needs none.
pub(crate) fn meaning(reading: Reading) -> Option<&'static str> {
    match reading {
        Reading::Tilt(Weight::Light) => Some("the left pan is lighter"),
        Reading::Tilt(Weight::Even) => Some("the pans balance"),
        Reading::Tilt(Weight::Heavy) => Some("the left pan is heavier"),
        Reading::Number(_) => None,
    }
}

/// An outcome as a short label that needs no legend, such as `left is lighter`.
pub(crate) fn label(outcome: &[Reading]) -> String {
    let spell = |reading: &Reading| match reading {
        Reading::Tilt(Weight::Light) => "left is lighter".to_owned(),
        Reading::Tilt(Weight::Even) => "even".to_owned(),
        Reading::Tilt(Weight::Heavy) => "left is heavier".to_owned(),
        Reading::Number(number) => format!("shows {number}"),
    };
    outcome.iter().map(spell).join("; ")
}

/// What a round showed, with a sentence for each weighing.
///
/// ```
/// use oddcoin::{Puzzle, Weighing, Weight, format};
///
/// let puzzle = Puzzle::builder(12).build()?;
/// let shown = format::shown(&puzzle, &Weighing::new(0..4, 4..8).into(), &Weight::Light.into());
/// assert_eq!(shown, "1-4 v 5-8 shows <: the left pan is lighter.");
/// # Ok::<(), oddcoin::Error>(())
/// ```
pub fn shown(puzzle: &Puzzle, round: &Round, outcome: &Outcome) -> String {
    let sentence = |(weighing, &reading): (&Weighing, &Reading)| {
        let meaning = meaning(reading).map_or(String::new(), |meaning| format!(": {meaning}"));
        format!("{} shows {reading}{meaning}.", super::weighing(puzzle, weighing))
    };
    round.iter().zip(outcome.iter()).map(sentence).join("\n")
}
