//! The constructed plan for one fake among bags, as a tree for the puzzle that is not fixed.
//!
//! A search would have to place hundreds of bags one by one; the construction just numbers them.

use itertools::Itertools;

use super::code::Code;
use super::construct::OneFake;
use crate::Weighing;
use crate::engine::grow::grow;
use crate::engine::search;
use crate::error::Result;
use crate::run::Watch;
use crate::solution::Finding;

/// The tree, if no adaptive strategy is shorter.
pub(crate) fn as_tree(bags: &OneFake, watch: &Watch) -> Result<Option<Finding>> {
    let puzzle = bags.puzzle;
    let bound = search::quick_bound(puzzle, watch)?;
    let is_shortest = |code: &Code| code.length() == bound.lower_bound && code.keeps_limits(puzzle);
    let Some(code) = bags.code(watch)?.filter(is_shortest) else { return Ok(None) };
    code.check_size()?;
    let cases = puzzle.list_cases()?;
    // Each column is weighed with only the bags that are still suspect.
    let tree = grow(puzzle, &cases, &|left, results| {
        let column = code.columns().get(results.len())?;
        let suspects = left.iter().flat_map(|&case| cases.get(case)).map(|it| it.coin).unique();
        let loads = suspects.map(|coin| (coin, column.loads[coin as usize].into())).collect_vec();
        Some(Weighing::of_loads(loads.into_iter()))
    })?;
    Ok(Some(Finding { strategy: Some(tree), ..bound }))
}
