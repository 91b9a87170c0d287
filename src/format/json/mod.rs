//! The result file: writing it, reading it back, and judging it. `docs/results.md` describes it.

mod answer;
mod read;
mod recipe;
mod restore;
mod saved;
mod seed;
mod trace;
mod write;

pub(crate) use read::outcome_of;
pub use restore::read_solution;
pub use saved::{SavedResult, read_result};
pub use trace::trace_to_json;
pub(super) use write::write;
pub(crate) use write::{View, to_string};

/// An answer as a result file has it.
pub fn answer_to_json(puzzle: &crate::Puzzle, answer: &crate::Answer) -> String {
    to_string(&View::new(puzzle, answer))
}

/// The version of a result that holds a recipe, or a plan without its table. Every earlier one must stay readable.
const FORMAT: u64 = 2;
/// The version of all other results, which every release reads.
const FIRST_FORMAT: u64 = 1;
