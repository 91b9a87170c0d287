//! Turns a code into a decision tree, for a puzzle that allows adaptive strategies.
//!
//! A fixed plan is also an adaptive strategy, and for some puzzles a good plan is much easier to get. With
//! one fake among hundreds of bags, for example, a search would have to choose an amount for each bag in
//! turn, while a construction just numbers the bags. So the adaptive search calls [`as_tree`], which takes
//! a code from the construction for one fake or from [`direct`]. The tree follows the code's columns, and
//! each branch ends as soon as its answer is known.
//!
//! The only lower bounds that arise here are those of `direct`, which hold for adaptive strategies too.

use itertools::Itertools;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::Knowledge;
use oddcoin_model::run::Watch;
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Puzzle, Strategy, Weighing, limits};

use super::code::{Code, Column};
use super::construct::OneFake;
use super::{Bounds, direct};
use crate::finding::Finding;
use crate::grow::grow;

/// Looks, with about `steps` steps, for a tree of fewer rounds than `length`, the length of the best
/// strategy so far. `lower_bound` is the best bound so far.
///
/// If a code is found, `planned` in the result is its length, even if the tree was too large or too slow to
/// build.
pub(crate) fn as_tree(
    puzzle: &Puzzle,
    (lower_bound, length): (u32, Option<u32>),
    steps: u64,
    watch: &Watch,
) -> Result<Finding> {
    let watch = &watch.silent();
    let mut bounds = Bounds::new(watch, watch.options.weighings);
    bounds.lower_bound = lower_bound;
    match OneFake::of(puzzle) {
        Ok(bags) if bags.are_numbered_bags() && length.is_none() => {
            let code = bags
                .code(watch)?
                .filter(|it| it.length() == lower_bound && it.keeps_limits(puzzle));
            code.into_iter().for_each(|code| bounds.offer(code.length(), code));
        }
        _ => direct::offer(puzzle, &mut bounds, length, steps)?,
    }
    let (bound, code) = bounds.finish();
    let Some(code) = code else { return Ok(bound) };
    code.check_size()?;
    let strategy = match puzzle.scales().kind.shows_number() {
        true => by_cases(puzzle, &code, watch)?,
        false => {
            let mut tree = TreeBuilder::default();
            by_patterns(puzzle, &Knowledge::new(puzzle)?, code.columns(), &mut tree)?;
            Some(Strategy::Tree(tree.finish()))
        }
    };
    Ok(Finding { strategy, planned: Some(code.length()), ..bound })
}

/// Builds the tree from the list of cases, for a scale that shows a number. Each weighing takes from its
/// column only the bags that are still suspect, since the others are known to be genuine. Returns `None` if
/// the cases are too many or the time runs out.
fn by_cases(puzzle: &Puzzle, code: &Code, watch: &Watch) -> Result<Option<Strategy>> {
    let most_cases = limits::LISTED_CASES / u64::from(puzzle.most_fakes().div_ceil(6));
    if puzzle.case_count() > most_cases.into() {
        return Ok(None);
    }
    let cases = puzzle.list_cases()?;
    let tree = grow(puzzle, &cases, &|left, results| {
        let column = code.columns().get(results.len()).filter(|_| !watch.is_overdue())?;
        let fakes = left.iter().flat_map(|&case| cases.get(case)).map(|it| it.coin);
        let suspects =
            fakes.filter(|&coin| column.loads[coin as usize] != 0).sorted_unstable().dedup();
        let loads = suspects.map(|coin| (coin, column.loads[coin as usize].into())).collect_vec();
        Some(Weighing::of_loads(loads.into_iter()))
    });
    if watch.is_overdue() { Ok(None) } else { tree.map(Some) }
}

/// Adds to `tree` the subtree that weighs `columns` in order, starting from what is `known`. It works on
/// patterns, so the cases are never listed.
fn by_patterns(
    puzzle: &Puzzle,
    known: &Knowledge,
    columns: &[Column],
    tree: &mut TreeBuilder,
) -> Result<()> {
    if let Some(answer) = known.verdict(puzzle) {
        tree.answer(&answer);
        return Ok(());
    }
    let (column, later) =
        columns.split_first().ok_or_else(|| Error::internal("cases stay open"))?;
    let round = [column.weighing()];
    let open = tree.weigh(&round);
    for (outcome, left) in known.split(puzzle, &round)? {
        tree.branch(&outcome);
        by_patterns(puzzle, &left, later, tree)?;
    }
    tree.close(open);
    Ok(())
}
