//! Keeps a plan within a stated limit on memory. No answer rests on this estimate.

use oddcoin_model::combinatorics::runs_with_at_most;
use oddcoin_model::error::Result;
use oddcoin_model::{Options, Puzzle, limits};

/// The bytes that a coin takes in each weighing, a case in a list, and a reading in a table.
const BYTES_A_LOAD: f64 = 12.0;
const BYTES_A_CASE: f64 = 64.0;
const BYTES_A_READING: f64 = 16.0;

/// Refuses a plan of so many rounds if its cases and its table would pass the limit.
pub(super) fn check(puzzle: &Puzzle, rounds: u32, options: &Options) -> Result<()> {
    if !options.has_memory_limit {
        return Ok(());
    }
    let (scales, cases) = (puzzle.scales(), puzzle.case_count() as f64);
    let (weighings, results) = (rounds * scales.at_once(), scales.kind.signs().len().max(2));
    let on_broken = weighings * scales.broken / scales.count;
    let runs_a_case = runs_with_at_most(scales.lies, weighings - on_broken, results as u128) as f64
        * (results as f64).powi(on_broken as i32);
    let rows = if options.is_summary { 0.0 } else { cases * runs_a_case };
    let for_a_weighing = f64::from(puzzle.all_coins()) * BYTES_A_LOAD + rows * BYTES_A_READING;
    let bytes = f64::from(weighings) * for_a_weighing + cases * BYTES_A_CASE;
    limits::check(bytes as u64, options.memory_limit, "bytes or so for the plan's cases and table")
}
