//! Where any set of the coins may be fake, two parts of them can be solved one after the other:
//! 22 coins take twice the 7 weighings of 11. The second part's tree is stored once for each
//! number of fakes in the first, and renamed for each set of them.

use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Answer, Coin, Fake, Node, Puzzle, Step, Tree, Weighing};

use super::{quick_bound, run_turns};
use crate::scope;

/// The most coins in a part. Fewer coins in all are solved as one.
const MOST_COINS: u32 = 16;
/// The turns of the search for one part.
const TURNS: u32 = 4;

/// The tree, and its depth.
pub(super) fn one_after_the_other(puzzle: &Puzzle, watch: &Watch) -> Result<Option<(Tree, u32)>> {
    let (coins, spares) = (puzzle.coins(), puzzle.spares());
    let is_free = |it: &Puzzle| it.case_count() == 1 << it.coins();
    let Ok(offset) = puzzle.offsets().all_equal_value() else { return Ok(None) };
    if !(MOST_COINS + 1..2 * MOST_COINS).contains(&coins)
        || !is_free(puzzle)
        || !puzzle.is_in(scope::parts)
    {
        return Ok(None);
    }
    let part = |coins: u32| {
        puzzle.to_builder().coins(coins.into()).genuine(spares).build().ok().filter(is_free)
    };
    let mut splits = Vec::new();
    for first in (coins - MOST_COINS..=coins / 2).rev() {
        let Some(parts) = part(first).zip(part(coins - first)).map(<[_; 2]>::from) else {
            continue;
        };
        let [one, other] = [quick_bound(&parts[0], watch)?, quick_bound(&parts[1], watch)?];
        splits.push((one.lower_bound + other.lower_bound, parts));
    }
    let Some((_, [first, second])) = splits.into_iter().min_by_key(|split| split.0) else {
        return Ok(None);
    };
    let Some((head, one)) = run_turns(&first, TURNS, watch)?.1 else { return Ok(None) };
    let (before, own) = (first.coins(), second.coins());
    let found = if own == before {
        Some((head.clone(), one.clone()))
    } else {
        run_turns(&second, TURNS, watch)?.1
    };
    let Some((tail, other)) = found else { return Ok(None) };

    // The second tree's coins are its own, the spares, and then the fakes of the first part.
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
