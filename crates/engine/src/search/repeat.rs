//! A first strategy for unreliable scales: follow one for an honest scale, and repeat each of its
//! weighings until only one true result is possible. It is long, but quick to make at any size,
//! because all the ways to the same weighing with the same trust share one subtree.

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
/// In a summary a shared subtree is replayed once. A repetition then takes as long as so many
/// verdicts, and so many cases in a repetition as long as one.
const VERDICTS_A_ROUND: u64 = 3;
const CASES_A_VERDICT: u64 = 8;
/// With fewer cases than this, the finder has a strategy for unreliable scales at once.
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

/// `None` if no repetition settles a weighing, or the tree takes too much memory or time.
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

/// What stands for one node of the honest tree, for each trust from [`FULL`] on.
type Subtrees = Vec<(Arc<Tree>, Size)>;

/// The true results that are still possible: each with its branch, and the trust that it leaves.
type Truths = SmallVec<[(usize, Reading, Trust); 3]>;

struct Writer<'a> {
    game: &'a Game<'a>,
    bytes: Meter<'a>,
    rounds: u64,
}

impl Writer<'_> {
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

    fn repeat(
        &mut self,
        weighing: &Weighing,
        truths: &Truths,
        below: &[Subtrees],
        tree: &mut TreeBuilder,
    ) -> Result<Size, Halt> {
        if let [(branch, _, trust)] = truths[..] {
            let (subtree, size) = &below[branch][usize::from(trust - FULL)];
            tree.graft_again(subtree);
            return Ok(*size);
        }
        let (trusts, signs) = (&self.game.trusts, self.game.kind.signs());
        let after = |scale: u32, shown: Reading| -> Truths {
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
