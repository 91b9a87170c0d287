//! A solution as text that a person can follow, and that reads back as a typed strategy.
//!
//! All that is not the strategy is a `#` comment. [`words`] has the syntax of rounds and verdicts.
//!
//! ```text
//! a tree                                          a fixed plan
//!
//! 1 v 2  # suspects: 1-3 light                    weighing 1: 1 v 2
//!   <: 1 is light
//!   =: 3 is light                                 <: 1 is light
//!   >: 2 is light                                 =: 3 is light
//!                                                 >: 2 is light
//! ```

mod recipe;
mod trace;
mod tree;

use std::io::{self, Write};

use itertools::Itertools;
use oddcoin_model::closed::Strategy;

use crate::{Plan, Puzzle, Recipe, Round, Solution, words};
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
    if let Some(rounds) = &solution.plan {
        writeln!(out)?;
        write_rounds(puzzle, rounds, out)?;
        writeln!(
            out,
            "\n# The table of verdicts is left out. `deduce --plan` gives the verdict for any results."
        )?;
    }
    let Some(strategy) = &solution.strategy else { return Ok(0) };
    let remarks = match strategy.closed() {
        Strategy::Tree(_) => Vec::new(),
        Strategy::Plan(plan) => recipe::arithmetic(puzzle, plan),
        Strategy::Recipe(_) => recipe::rule(puzzle).iter().map(ToString::to_string).collect(),
    };
    remarks.iter().try_for_each(|line| writeln!(out, "# {line}"))?;
    writeln!(out)?;
    match strategy.closed() {
        Strategy::Recipe(recipe) => recipe::write(puzzle, recipe, most_lines, out),
        Strategy::Tree(tree) => tree::write(puzzle, tree.root(), most_lines, out),
        Strategy::Plan(plan) => write_plan(puzzle, plan, most_lines, out),
    }
}

/// A recipe alone, without the comments above it.
pub(crate) fn recipe_text(puzzle: &Puzzle, recipe: &Recipe) -> String {
    let mut text = Vec::new();
    recipe::write(puzzle, recipe, usize::MAX, &mut text).expect("writing to memory does not fail");
    String::from_utf8_lossy(&text).into_owned()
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
    match solution.strategy.as_ref().map(crate::Strategy::closed) {
        Some(Strategy::Recipe(_)) => writeln!(out, "# {}", words::recipe::legend(puzzle)),
        Some(_) if solution.weighings != Some(0) => writeln!(out, "# {}", words::legend(puzzle)),
        None if solution.plan.is_some() => writeln!(out, "# {}", words::legend(puzzle)),
        _ => Ok(()),
    }
}

fn write_rounds(puzzle: &Puzzle, rounds: &[Round], out: &mut dyn Write) -> io::Result<()> {
    let unit = words::unit(puzzle);
    (1..)
        .zip(rounds)
        .try_for_each(|(number, it)| writeln!(out, "{unit} {number}: {}", words::round(puzzle, it)))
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
    write_rounds(puzzle, rounds, out)?;
    writeln!(out)?;
    let room = most_lines.saturating_sub(rounds.len() + 1);
    for (run, answer) in plan.table().take(room) {
        writeln!(out, "{}: {}", plan.outcomes(run).format(" "), words::answer(puzzle, answer))?;
    }
    Ok(plan.table().len().saturating_sub(room))
}
