//! Builds a decision tree from a function that says what to weigh next.
//!
//! The tree is built depth first over the listed cases. At each node the cases that are still possible
//! are split by the result of the next weighing, until one answer is right in all of them. This assumes
//! one weighing in each round, and one possible result in each case, so the scale must be honest.
//!
//! It turns the solution of a 0-1 program into a strategy (`ilp`), turns a fixed plan into a tree
//! (`fixed/adaptive.rs`), and adapts the strategy of a related puzzle (`search/related.rs`).

use itertools::Itertools;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::CaseList;
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Puzzle, Reading, Strategy, Weighing};

/// The tree that follows `next`. It gives a verdict as soon as it can, and leaves out any weighing that
/// has the same result in all the remaining cases. It is an error if `next` returns `None` while the
/// remaining cases have no common answer.
pub(crate) fn grow(puzzle: &Puzzle, cases: &CaseList, next: &NextWeighing) -> Result<Strategy> {
    let mut tree = TreeBuilder::default();
    grow_subtree((puzzle, cases, next), &(0..cases.len()).collect_vec(), &[], &mut tree)?;
    Ok(Strategy::Tree(tree.finish()))
}

/// Takes the indices of the cases that are still possible and the results so far, and returns the next
/// weighing. The results include those of the weighings that were left out of the tree.
type NextWeighing<'a> = dyn Fn(&[usize], &[Reading]) -> Option<Weighing> + 'a;

fn grow_subtree(
    task @ (puzzle, cases, next): (&Puzzle, &CaseList, &NextWeighing),
    left: &[usize],
    results: &[Reading],
    tree: &mut TreeBuilder,
) -> Result<()> {
    if let Some(answer) = puzzle.shared_answer(left.iter().map(|&case| cases.get(case))) {
        tree.answer(&answer);
        return Ok(());
    }
    let weighing = next(left, results).ok_or_else(|| Error::internal("cases stay open"))?;
    let parts = puzzle.split(cases, left, &weighing);
    let open = (parts.len() > 1).then(|| tree.weigh(&[weighing]));
    for (reading, part) in parts {
        open.iter().for_each(|_| tree.branch(&[reading]));
        grow_subtree(task, &part, &[results, &[reading]].concat(), tree)?;
    }
    open.into_iter().for_each(|open| tree.close(open));
    Ok(())
}
