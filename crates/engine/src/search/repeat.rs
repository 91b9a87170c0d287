//! A first strategy for unreliable scales, in the manner of a repetition code. It runs once, before the
//! turns. It only finds a strategy, and proves nothing.
//!
//! It follows a strategy for an honest scale, and repeats each weighing until only one true result is
//! possible. For example, with one lie, two equal results settle a weighing. If they differ, the lie is
//! spent, so a third settles it and no later weighing needs repeating.
//!
//! The strategy is long, but quick to make at any size. What follows a weighing depends only on the node of
//! the honest tree and on the trust that is left, so all the paths that agree on those share one subtree.
//! Repeating needs coins that do not wear out, and fakes that weigh the same each time.

use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::{Halt, Meter, Watch};
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Node, Reading, Step, Tree, Weighing};
use smallvec::SmallVec;

use super::entries::{Bounds, Search};
use super::related::offer_if_it_fits;
use super::run_turns;
use super::state::{FULL, Game, RULED_OUT, Size, Trust, Witness};
use crate::portfolio::Turn;
use crate::scope;

/// About the memory for one repetition, besides its coins.
const BYTES_A_ROUND: usize = 120;
/// For a summary, the verifier replays a shared subtree only once, so the count of verdicts overstates its
/// work. That work is estimated in verdicts instead. Each stored round counts as this many.
const VERDICTS_A_ROUND: u64 = 3;
/// In the same estimate, taking this many cases through one round counts as one verdict.
const CASES_A_VERDICT: u64 = 8;
/// With fewer cases than this the construction is skipped, as the finder soon has a strategy of its own.
const FEWEST_CASES: u128 = 500;

pub(super) fn serves(search: &Search) -> bool {
    let puzzle = search.game.puzzle;
    search.is_start()
        && !search.game.is_honest()
        && puzzle.case_count() >= FEWEST_CASES
        && puzzle.is_in(scope::no_wear)
        && puzzle.is_in(scope::steady)
}

pub(super) fn offer(search: &Search, bounds: &mut Bounds, _: Turn) -> Result<()> {
    let (game, watch) = (search.game, bounds.watch);
    // The repetitions choose the scale, so the honest strategy keeps to one.
    let honest = game.puzzle.to_builder().lies(0).broken(0).together(false).scales(1).build()?;
    let found = run_turns(&honest, 1, watch)?.1;
    offer_if_it_fits(bounds, found.and_then(|(tree, _)| with_repetitions(game, &tree, watch)));
    Ok(())
}

/// The honest tree with its weighings repeated. It returns `None` if no repetition settles some weighing,
/// or if the tree takes too much memory or time.
fn with_repetitions(game: &Game, honest: &Tree, watch: &Watch) -> Option<Arc<Witness>> {
    let bytes = Meter::new(watch, watch.options.memory_limit / 2);
    let mut writer = Writer { game, bytes, rounds: 0 };
    let (tree, size) = writer.subtrees(honest.root()).ok()?.swap_remove(0);
    let weighed = (game.puzzle.case_count() as u64).saturating_mul(size.depth.into());
    let verdicts = match watch.options.is_summary {
        true => size.verdicts.min(VERDICTS_A_ROUND * writer.rounds + weighed / CASES_A_VERDICT),
        false => size.verdicts,
    };
    Some(Witness::whole(Arc::unwrap_or_clone(tree), size.depth, verdicts))
}

/// The subtrees that replace one node of the honest tree: one for each trust, from [`FULL`] on.
type Subtrees = Vec<(Arc<Tree>, Size)>;

/// The results of a weighing that may still be the true one. Each comes with the index of its branch in the
/// honest tree, and with the trust that is left if it is true.
type TrueResults = SmallVec<[(usize, Reading, Trust); 3]>;

struct Writer<'a> {
    game: &'a Game<'a>,
    /// Counts bytes in place of steps, and halts at the memory limit.
    bytes: Meter<'a>,
    /// The rounds that have been written. A shared subtree counts once.
    rounds: u64,
}

impl Writer<'_> {
    /// Builds the subtrees for a node from those of its branches.
    fn subtrees(&mut self, node: Node) -> Result<Subtrees, Halt> {
        let trusts = FULL..self.game.trusts.end();
        let weighing = match node.step() {
            Step::Weigh(round) => round[0].clone(),
            Step::Answer(answer) => {
                let end = (Arc::new(Tree::answer(&answer)), Size::VERDICT);
                return Ok(vec![end; trusts.len()]);
            }
        };
        let below: Vec<_> = node.branches().map(|it| self.subtrees(it.1)).try_collect()?;
        let subtrees = trusts.map(|trust| {
            let truths = node.branches().enumerate().map(|(at, (shown, _))| (at, shown[0], trust));
            let mut tree = TreeBuilder::default();
            let size = self.repeat(&weighing, &truths.collect(), &below, &mut tree)?;
            Ok((Arc::new(tree.finish()), size))
        });
        subtrees.collect()
    }

    /// Writes repetitions of a weighing until one of `truths` is left, and then attaches that branch's
    /// subtree from `below`. Each repetition uses the first scale on which every result makes progress.
    fn repeat(
        &mut self,
        weighing: &Weighing,
        truths: &TrueResults,
        below: &[Subtrees],
        tree: &mut TreeBuilder,
    ) -> Result<Size, Halt> {
        if let [(branch, _, trust)] = truths[..] {
            let (subtree, size) = &below[branch][usize::from(trust - FULL)];
            tree.graft_again(subtree);
            return Ok(*size);
        }
        let (trusts, signs) = (&self.game.trusts, self.game.kind.signs());
        let after = |scale: u32, shown: Reading| -> TrueResults {
            let all = truths.iter().map(|&(branch, truth, trust)| {
                (
                    branch,
                    truth,
                    if truth == shown { trust } else { trusts.after_wrong(trust, scale) },
                )
            });
            all.filter(|&(.., trust)| trust != RULED_OUT).collect()
        };
        let is_progress = |&scale: &u32| signs.iter().all(|&shown| after(scale, shown) != *truths);
        let scale = (0..self.game.puzzle.scales().count).find(is_progress).ok_or(Halt)?;
        self.bytes.spend(BYTES_A_ROUND + 4 * (weighing.left.len() + weighing.right.len()))?;
        self.rounds += 1;
        let open = tree.weigh(&[weighing.clone().on(scale)]);
        let mut size = Size::default();
        for (shown, left) in signs.iter().map(|&it| (it, after(scale, it))) {
            if !left.is_empty() {
                tree.branch(&[shown]);
                size.add_branch(self.repeat(weighing, &left, below, tree)?);
            }
        }
        tree.close(open);
        Ok(size)
    }
}
