//! A first strategy for puzzles in which any set of the coins may be the fakes. It runs once, before the
//! turns. It only finds a strategy, and proves nothing.
//!
//! In such a puzzle the fakes among some coins say nothing about the others. So the coins are split into
//! two parts, each part is searched as a puzzle of its own, and the two strategies run one after the other.
//! For example, 22 coins take twice the 7 weighings of 11 coins. The two searches are far smaller than one
//! for the whole.
//!
//! The second part's tree would be repeated below every verdict of the first. To save memory it is stored
//! once for each number of fakes in the first part, and each verdict refers to it with a renaming of the
//! coins.

use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Answer, Coin, Fake, Node, Puzzle, Step, Tree, Weighing, limits};

use super::entries::{Bounds, Search};
use super::finder::Effort;
use super::state::Witness;
use super::{quick_bound, run_turns};
use crate::portfolio::Turn;
use crate::scope;

/// Each part gets about the steps of the finder's first turn on the whole puzzle, divided by this.
const STEPS_DIVISOR: u64 = 16;

/// Whether every set of the coins may be the fakes.
fn allows_any_set(puzzle: &Puzzle) -> bool {
    Some(puzzle.case_count()) == 1_u128.checked_shl(puzzle.coins())
}

pub(super) fn serves(search: &Search) -> bool {
    let puzzle = search.game.puzzle;
    search.is_start()
        && allows_any_set(puzzle)
        && puzzle.case_count() <= limits::SUMMARY_VERDICTS.into()
        && puzzle.is_in(scope::parts)
}

pub(super) fn offer(search: &Search, bounds: &mut Bounds, turn: Turn) -> Result<()> {
    let (puzzle, watch) = (search.game.puzzle, bounds.watch);
    let steps = search.effort(bounds, turn).steps / STEPS_DIVISOR;
    if let Some((tree, depth)) = one_after_the_other(puzzle, steps, watch)? {
        bounds.offer_witness(Witness::whole(tree, depth, puzzle.case_count() as u64));
    }
    Ok(())
}

/// The tree and its depth, with about this many steps for each part.
fn one_after_the_other(puzzle: &Puzzle, steps: u64, watch: &Watch) -> Result<Option<(Tree, u32)>> {
    let (coins, spares) = (puzzle.coins(), puzzle.spares());
    let turns = |coins: u32| {
        Turn::all().take_while(|&turn| Effort::steps_for(1 << coins, turn) <= steps).count() as u32
    };
    let Ok(offset) = puzzle.offsets().all_equal_value() else { return Ok(None) };
    let part = |coins: u32| {
        puzzle.to_builder().coins(coins.into()).genuine(spares).build().ok().filter(allows_any_set)
    };
    let mut splits = Vec::new();
    // The split with the least lower bound is taken, and of several the most even one.
    for first in (1..=coins / 2).rev().take_while(|first| turns(coins - first) > 0) {
        let Some(parts) = part(first).zip(part(coins - first)).map(<[_; 2]>::from) else {
            continue;
        };
        let [one, other] = [quick_bound(&parts[0], watch)?, quick_bound(&parts[1], watch)?];
        splits.push((one.lower_bound + other.lower_bound, parts));
    }
    let Some((_, [first, second])) = splits.into_iter().min_by_key(|split| split.0) else {
        return Ok(None);
    };
    let Some((head, one)) = run_turns(&first, turns(first.coins()), watch)?.1 else {
        return Ok(None);
    };
    let (before, own) = (first.coins(), second.coins());
    let found = if own == before {
        Some((head.clone(), one.clone()))
    } else {
        run_turns(&second, turns(own), watch)?.1
    };
    let Some((tail, other)) = found else { return Ok(None) };

    // The second tree numbers its own coins first, then the spares, and then one placeholder for each of
    // the `known` fakes of the first part. Its verdicts name those placeholders as fakes too.
    let tails = (0..=before).map(|known| {
        let mut tree = TreeBuilder::default();
        copy(tail.root(), &|coin| coin, &mut tree, &|answer, tree| {
            let fakes =
                answer.named_fakes().into_iter().chain((own + spares..).take(known as usize));
            let case = fakes.map(|coin| Fake::new(coin, offset)).collect_vec();
            puzzle.answer(&case).into_iter().for_each(|answer| tree.answer(&answer));
        });
        Arc::new(tree.finish())
    });
    let (tails, mut tree) = (tails.collect_vec(), TreeBuilder::default());
    let renamed = |coin| if coin < before { coin } else { coin + own };
    copy(head.root(), &renamed, &mut tree, &|answer, tree| {
        let known = answer.named_fakes();
        let names = (before..coins + spares).chain(known.iter().copied());
        tree.graft_renamed(Arc::clone(&tails[known.len()]), names.collect());
    });
    Ok(Some((tree.finish(), one.depth + other.depth)))
}

/// Copies a tree with its coins renamed, and with whatever `end` writes for each verdict.
fn copy(
    node: Node,
    renamed: &impl Fn(Coin) -> Coin,
    tree: &mut TreeBuilder,
    end: &impl Fn(Answer, &mut TreeBuilder),
) {
    let round = match node.step() {
        Step::Answer(answer) => return end(answer, tree),
        Step::Weigh(round) => round,
    };
    let pan = |coins: &[Coin]| coins.iter().copied().map(renamed).collect_vec();
    let weighings =
        round.iter().map(|it| Weighing::new(pan(&it.left), pan(&it.right)).on(it.scale));
    let open = tree.weigh(&weighings.collect_vec());
    for (outcome, next) in node.branches() {
        tree.branch(&outcome);
        copy(next, renamed, tree, end);
    }
    tree.close(open);
}
