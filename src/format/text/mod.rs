//! A solution as text that a person can follow, and that reads back as a typed strategy.
//!
//! All that is not the strategy is a `#` comment. [`words`] has the syntax of rounds and verdicts.
//!
//! ```text
//! a tree                                          a fixed plan
//!
//! 1 v 2  # suspects: 1-3 light                    1 v 2
//!   <: 1 is light
//!   =: 3 is light                                 <: 1 is light
//!   >: 2 is light                                 =: 3 is light
//!                                                 >: 2 is light
//! ```

mod trace;
mod tree;

use std::io::{self, Write};

use itertools::Itertools;
use oddcoin_model::closed::Strategy;

use crate::{Plan, Puzzle, Solution, words};
pub use trace::write_trace;

/// Writes a solution as [`Format::Text`](super::Format::Text) does, but only the top of a strategy
/// that takes more than `most_lines`. Returns the number of lines left out.
///
/// ```
/// use oddcoin::{Options, Puzzle, format, solve};
///
/// let puzzle = Puzzle::builder(12).build()?;
/// let solution = solve(&puzzle, &Options::default())?;
/// assert_eq!(format::write_abridged(&puzzle, &solution, 20, &mut Vec::new())?, 24);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_abridged(
    puzzle: &Puzzle,
    solution: &Solution,
    most_lines: usize,
    out: &mut dyn Write,
) -> io::Result<usize> {
    write_header(puzzle, solution, out)?;
    let Some(strategy) = &solution.strategy else { return Ok(0) };
    writeln!(out)?;
    match strategy.closed() {
        Strategy::Tree(tree) => tree::write(puzzle, tree.root(), most_lines, out),
        Strategy::Plan(plan) => write_plan(puzzle, plan, most_lines, out),
    }
}

/// The puzzle, the result and its reason, as comments.
pub(super) fn write_summary(
    puzzle: &Puzzle,
    solution: &Solution,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "# {}", words::statement(puzzle))?;
    writeln!(out, "# {}", words::headline(puzzle, solution))?;
    writeln!(out, "# {}", words::reason(puzzle, solution))
}

fn write_header(puzzle: &Puzzle, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
    write_summary(puzzle, solution, out)?;
    let weighs = solution.strategy.is_some() && solution.weighings != Some(0);
    if weighs { writeln!(out, "# {}", words::legend(puzzle)) } else { Ok(()) }
}

fn write_plan(
    puzzle: &Puzzle,
    plan: &Plan,
    most_lines: usize,
    out: &mut dyn Write,
) -> io::Result<usize> {
    let rounds = plan.rounds();
    if let ([], Some((_, answer))) = (rounds, plan.table().next()) {
        return writeln!(out, "{}", words::answer(puzzle, answer)).map(|()| 0);
    }
    rounds.iter().try_for_each(|round| writeln!(out, "{}", words::round(puzzle, round)))?;
    writeln!(out)?;
    let room = most_lines.saturating_sub(rounds.len() + 1);
    for (run, answer) in plan.table().take(room) {
        writeln!(out, "{}: {}", plan.outcomes(run).format(" "), words::answer(puzzle, answer))?;
    }
    Ok(plan.table().len().saturating_sub(room))
}
