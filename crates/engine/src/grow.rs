//! From a rule that says what to weigh next, on one honest scale, to the tree that follows it.

use itertools::Itertools;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::CaseList;
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Puzzle, Reading, Strategy, Weighing};

/// `next` is given the positions of the cases that are left, and the results so far. The tree
/// answers as soon as it can, and passes over a weighing whose result is known beforehand.
pub(crate) fn grow(puzzle: &Puzzle, cases: &CaseList, next: &Rule) -> Result<Strategy> {
    let mut tree = TreeBuilder::default();
    node((puzzle, cases, next), &(0..cases.len()).collect_vec(), &[], &mut tree)?;
    Ok(Strategy::Tree(tree.finish()))
}

type Rule<'a> = dyn Fn(&[usize], &[Reading]) -> Option<Weighing> + 'a;

fn node(
    task @ (puzzle, cases, next): (&Puzzle, &CaseList, &Rule),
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
        node(task, &part, &[results, &[reading]].concat(), tree)?;
    }
    open.into_iter().for_each(|open| tree.close(open));
    Ok(())
}
