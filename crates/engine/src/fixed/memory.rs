//! Estimates the memory that a plan needs, so that a puzzle can be refused before it exceeds the user's
//! limit. The estimate is rough, and no lower bound or plan depends on it for being right.

use oddcoin_model::combinatorics::runs_with_at_most;
use oddcoin_model::error::Result;
use oddcoin_model::{Options, Puzzle, limits};

/// The estimated bytes for one coin in one weighing.
const BYTES_PER_LOAD: f64 = 12.0;
/// The estimated bytes for one case in the list of cases.
const BYTES_PER_CASE: f64 = 64.0;
/// The estimated bytes for one reading in the plan's table.
const BYTES_PER_READING: f64 = 16.0;

/// Whether a plan is of no use without its table.
pub(super) fn needs_table(options: &Options) -> bool {
    !options.is_summary && options.most_rows.is_none()
}

/// Returns an error if the user has set a memory limit, and a plan of `rounds` rounds, with its cases and
/// any table, would exceed it.
pub(super) fn check(
    puzzle: &Puzzle,
    rounds: u32,
    has_table: bool,
    options: &Options,
) -> Result<()> {
    if !options.has_memory_limit {
        return Ok(());
    }
    let (scales, cases) = (puzzle.scales(), puzzle.case_count() as f64);
    let (weighings, results) = (rounds * scales.at_once(), scales.kind.signs().len().max(2));
    let on_broken = weighings * scales.broken / scales.count;
    // The table has a row for each run that a case can show: any results on the broken scales, and at most
    // `lies` wrong ones on the others.
    let runs_a_case = runs_with_at_most(scales.lies, weighings - on_broken, results as u128) as f64
        * (results as f64).powi(on_broken as i32);
    let rows = if has_table { cases * runs_a_case } else { 0.0 };
    let for_a_weighing = f64::from(puzzle.all_coins()) * BYTES_PER_LOAD + rows * BYTES_PER_READING;
    let bytes = f64::from(weighings) * for_a_weighing + cases * BYTES_PER_CASE;
    limits::check(bytes as u64, options.memory_limit, "bytes or so for the plan's cases and table")
}
