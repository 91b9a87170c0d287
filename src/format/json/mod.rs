//! The result file: writing it, reading it back, and judging it. `docs/results.md` describes it.

mod answer;
mod read;
mod saved;
mod seed;
mod write;

pub use saved::{SavedResult, read_result};
pub(crate) use write::View;
pub(super) use write::write;

/// The version that is written. Every earlier one must stay readable.
const FORMAT: u64 = 1;
