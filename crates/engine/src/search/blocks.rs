//! A fallback strategy for puzzles in which coins wear out. It runs once, after the first turn, if nothing
//! has been found by then. It only finds strategies, and proves nothing.
//!
//! The coins are divided into blocks of nearly equal size. A small search finds a strategy that names all
//! the fakes in a block, using only that block's coins. The whole strategy runs it on one block after the
//! other, and stops as soon as the answer is known. A small block is easy to solve without wearing its
//! coins out, and leaves the other coins unused.
//!
//! The tree is written by following every case through it, so the cases must be few enough to list.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::{CaseList, Errors};
use oddcoin_model::run::{Halt, Meter, Watch};
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Coin, Node, Outcome, Step, Tree, Weighing};
use rustc_hash::FxHashMap;

use super::entries::{Bounds, Search};
use super::related::{can_follow, offer_if_it_fits};
use super::run_turns;
use super::state::{Game, Size, Trust, Witness};
use crate::portfolio::Turn;
use crate::scope;

/// About the memory for one round of the tree, which is counted against the memory limit.
const BYTES_A_ROUND: usize = 150;
/// The sizes of blocks that are tried, in this order. Larger blocks make shorter strategies.
const SIZES: [u32; 6] = [20, 12, 8, 6, 4, 3];

pub(super) fn serves(search: &Search) -> bool {
    let puzzle = search.game.puzzle;
    search.is_start()
        && puzzle.is_in(scope::blocks)
        && !puzzle.is_in(scope::no_wear)
        && can_follow(puzzle)
}

/// If the finder has found nothing, offers the strategy with the largest blocks that can be solved.
pub(super) fn offer(search: &Search, bounds: &mut Bounds, _: Turn) -> Result<()> {
    // This strategy is long, so it is not built if the caller allows at most twice the lower bound.
    let may_be_long = bounds.within.is_none_or(|most| most > 2 * bounds.lower_bound);
    for size in SIZES.into_iter().filter(|size| 2 * size <= search.game.puzzle.coins()) {
        if may_be_long && bounds.best.is_none() && !bounds.is_over() {
            offer_if_it_fits(bounds, with_blocks_of(search.game, size, bounds.watch)?);
        }
    }
    Ok(())
}

/// The strategy with blocks of at least `size` coins, if each block can be solved by itself. The blocks do
/// not use the spare coins, since those would wear out.
fn with_blocks_of(game: &Game, size: u32, watch: &Watch) -> Result<Option<Arc<Witness>>> {
    let (puzzle, count) = (game.puzzle, game.puzzle.coins() / size);
    let starts = (0..=count).map(|block| block * puzzle.coins() / count);
    let blocks = starts.tuple_windows().map(|(start, end)| start..end).collect_vec();
    let mut trees = BTreeMap::new();
    for size in blocks.iter().map(Range::len).unique() {
        let Ok(block) = puzzle.block(size as u64) else { return Ok(None) };
        let Some((tree, _)) = run_turns(&block, 1, watch)?.1 else { return Ok(None) };
        trees.insert(size, tree);
    }
    let blocks = blocks.into_iter().map(|coins| (trees[&coins.len()].root(), coins)).collect();
    let (cases, bytes) = (&puzzle.list_cases()?, Meter::new(watch, watch.options.memory_limit / 2));
    let mut writer = Writer { game, cases, blocks, written: FxHashMap::default(), bytes };
    let whole = writer.blocks_from(0, &(0..cases.len()).collect_vec(), Errors::default());
    Ok(whole.ok().map(|(tree, size)| Witness::whole(Tree::clone(&tree), size.depth, size.verdicts)))
}

/// One way that the present block may be: the indices of the cases that agree on it and on all earlier
/// blocks, and the wrong results that they must assume.
type BlockCase<'a> = (&'a [usize], Errors);

/// Joins the blocks' strategies into one tree.
struct Writer<'a> {
    game: &'a Game<'a>,
    cases: &'a CaseList,
    /// Each block's strategy, and its coins.
    blocks: Vec<(Node<'a>, Range<Coin>)>,
    /// The finished subtrees, by their first block, their first case and their trust, so that each is
    /// written once and then shared.
    written: FxHashMap<(usize, usize, Trust), (Arc<Tree>, Size)>,
    /// Counts bytes in place of steps, and halts at the memory limit.
    bytes: Meter<'a>,
}

impl Writer<'_> {
    /// The subtree for the cases `left`, which agree on all earlier blocks.
    fn blocks_from(
        &mut self,
        block: usize,
        left: &[usize],
        errors: Errors,
    ) -> Result<(Arc<Tree>, Size), Halt> {
        let (key, cases) = ((block, left[0], self.game.trusts.after(errors)), self.cases);
        if let Some(subtree) = self.written.get(&key) {
            return Ok(subtree.clone());
        }
        let mut tree = TreeBuilder::default();
        let size = match self.game.puzzle.shared_answer(left.iter().map(|&it| cases.get(it))) {
            Some(answer) => {
                tree.answer(&answer);
                Size::VERDICT
            }
            None => {
                let (root, coins) = self.blocks.get(block).cloned().ok_or(Halt)?;
                let inside = |&case: &usize| {
                    cases.get(case).iter().filter(|it| coins.contains(&it.coin)).collect_vec()
                };
                let sorted = left.iter().copied().sorted_by_cached_key(inside).collect_vec();
                let alike = sorted.chunk_by(|a, b| inside(a) == inside(b));
                self.follow(block, root, &alike.map(|it| (it, errors)).collect_vec(), &mut tree)?
            }
        };
        Ok(self.written.entry(key).or_insert((Arc::new(tree.finish()), size)).clone())
    }

    /// Follows a block's strategy from `node` until only one way for the block to be is left, and then goes
    /// on to the next block. If some result of a round would change nothing, the round is skipped and that
    /// result is assumed: the strategy has to cope with it anyway.
    fn follow(
        &mut self,
        block: usize,
        node: Node,
        left: &[BlockCase],
        tree: &mut TreeBuilder,
    ) -> Result<Size, Halt> {
        if let [(cases, errors)] = *left {
            let (subtree, size) = self.blocks_from(block + 1, cases, errors)?;
            tree.graft_again(&subtree);
            return Ok(size);
        }
        let Step::Weigh(round) = node.step() else { return Err(Halt) };
        let pan =
            |coins: &[Coin]| coins.iter().map(|it| it + self.blocks[block].1.start).collect_vec();
        let moved = |it: &Weighing| Weighing::new(pan(&it.left), pan(&it.right)).on(it.scale);
        let round = round.iter().map(moved).collect_vec();
        let mut parts = BTreeMap::<Outcome, Vec<BlockCase>>::new();
        for &(cases, errors) in left {
            for (shown, errors) in
                self.game.puzzle.outcomes(&round, self.cases.get(cases[0]), errors)
            {
                parts.entry(shown).or_default().push((cases, errors));
            }
        }
        let trust = |it: &BlockCase| self.game.trusts.after(it.1);
        let is_idle = |part: &[BlockCase]| part.iter().map(trust).eq(left.iter().map(trust));
        if let Some((shown, _)) = parts.iter().find(|(_, part)| is_idle(part)) {
            return self.follow(block, node.after(shown).ok_or(Halt)?, left, tree);
        }
        self.bytes.spend(BYTES_A_ROUND)?;
        let (open, mut size) = (tree.weigh(&round), Size::default());
        for (shown, part) in &parts {
            tree.branch(shown);
            size.add_branch(self.follow(block, node.after(shown).ok_or(Halt)?, part, tree)?);
        }
        tree.close(open);
        Ok(size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::set_up;
    use oddcoin_check::verify::verify;
    use oddcoin_model::{Fakes, Goal, Options, Puzzle, Strategy};

    fn assert_blocks_solve(puzzle: &Puzzle) {
        let watch = Watch::new(&Options::default());
        let (game, position) = set_up(puzzle, &[], &watch).unwrap();
        let witness = with_blocks_of(&game, 4, &watch).unwrap().unwrap();
        let strategy = Strategy::Tree(witness.unfold(&game, &position.members, &watch).unwrap());
        assert_eq!(verify(puzzle, &strategy).unwrap().unwrap().worst, witness.depth);
    }

    #[test]
    fn blocks_serve_named_coins_and_several_sorts_of_fake() {
        let (coins, light) = (Puzzle::builder(13).uses(6), || Fakes::exactly(1).light());
        for puzzle in [
            coins.clone().not_light([2]).not_heavy([13]),
            coins.clone().fakes(light().among(3..=12)),
            coins.fakes(light().among(1..=6)).fakes(light().among(7..=13)),
        ] {
            assert_blocks_solve(&puzzle.build().unwrap());
        }
    }

    #[test]
    fn blocks_make_a_right_strategy_of_the_stated_length() {
        let goals = [Goal::FakesAndDirection, Goal::Count, Goal::OneFake, Goal::OneGenuine];
        let fakes = [Fakes::between(1, 2).light(), Fakes::exactly(1)];
        let scales = [(1, 0, 0, false), (1, 1, 0, false), (3, 0, 1, false), (2, 0, 0, true)];
        for (goal, fakes, (count, lies, broken, together)) in
            itertools::iproduct!(goals, fakes, scales)
        {
            let builder = Puzzle::builder(13).fakes(fakes).find(goal).uses(6).scales(count);
            let puzzle = builder.lies(lies).broken(broken).together(together).build().unwrap();
            assert_blocks_solve(&puzzle);
        }
    }
}
