//! A strategy for a state, shared among all the places where the state comes up, and how it
//! unfolds into a tree over actual coins.

use std::sync::Arc;

use itertools::Itertools;

use super::State;
use super::answers::Verdict;
use super::game::Game;
use super::moves::{Move, Shown};
use super::reduce::Origins;
use super::split::Child;
use crate::puzzle::case_of;
use crate::strategy::TreeBuilder;
use crate::{Answer, Coin, Outcome, Tree, Weighing};

pub(crate) struct Witness {
    /// The most rounds on any path.
    pub depth: u32,
    /// The number of verdicts in the unfolded tree.
    pub verdicts: u64,
    step: Step,
}

enum Step {
    Stop(Verdict),
    Weigh(Move, Vec<Branch>),
    /// A tree over the state's coins, numbered group by group.
    Follow(Arc<Tree>),
}

struct Branch {
    shown: Shown,
    origins: Origins,
    sizes: Vec<u32>,
    next: Arc<Witness>,
}

/// The actual coins of each group of a state, sorted.
pub(crate) type Members = Vec<Vec<Coin>>;

impl Witness {
    pub fn stop(verdict: Verdict) -> Arc<Self> {
        Arc::new(Self { depth: 0, verdicts: 1, step: Step::Stop(verdict) })
    }

    pub fn follow(tree: Tree, depth: u32, verdicts: u64) -> Arc<Self> {
        Arc::new(Self { depth, verdicts, step: Step::Follow(Arc::new(tree)) })
    }

    pub fn weigh(mv: Move, then: impl IntoIterator<Item = (Child, Arc<Self>)>) -> Arc<Self> {
        let branch = |(Child { shown, state, origins }, next)| Branch {
            shown,
            origins,
            sizes: sizes(&state),
            next,
        };
        let branches = then.into_iter().map(branch).collect_vec();
        let depth = 1 + branches.iter().map(|branch| branch.next.depth).max().unwrap_or(0);
        let verdicts =
            branches.iter().map(|branch| branch.next.verdicts).fold(0, u64::saturating_add);
        Arc::new(Self { depth, verdicts, step: Step::Weigh(mv, branches) })
    }

    /// Roughly the memory that this one step holds, in bytes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match &self.step {
                Step::Weigh(mv, branches) => (64 + 36 * branches.len()) * (mv.parts.len() + 4),
                Step::Follow(_) => 40 * self.verdicts as usize,
                Step::Stop(_) => 0,
            }
    }

    pub fn unfold(&self, game: &Game, members: &Members) -> Tree {
        let mut tree = TreeBuilder::new();
        self.write(game, members, &mut tree);
        tree.finish()
    }

    fn write(&self, game: &Game, members: &Members, tree: &mut TreeBuilder) {
        let (mv, branches) = match &self.step {
            Step::Stop(verdict) => return tree.answer(&answer(game, verdict, members)),
            Step::Follow(shared) => {
                return tree.graft_renamed(Arc::clone(shared), members.concat());
            }
            Step::Weigh(mv, branches) => (mv, branches),
        };
        let parts = lay_out(mv, members);
        let round = round(game, mv, &parts);
        let open = tree.weigh(&round);
        for branch in branches {
            tree.branch(&readings(game, &round, mv.scale, branch.shown));
            branch.next.write(game, &gather(&parts, &branch.origins, &branch.sizes), tree);
        }
        tree.close(open);
    }
}

pub(crate) fn sizes(state: &State) -> Vec<u32> {
    state.groups.iter().map(|group| group.size).collect()
}

/// The actual coins of each part of a move. The first coins of a group go on the scale.
pub(crate) fn lay_out<'a>(mv: &Move, members: &'a Members) -> Vec<&'a [Coin]> {
    let mut dealt = Vec::with_capacity(3 * members.len());
    for (parts, coins) in mv.parts.iter().zip(members) {
        let (first, mut rest) = (dealt.len(), coins.as_slice());
        dealt.resize(first + parts.len(), rest);
        let order =
            |&part: &usize| (parts[part].load <= 0, parts[part].load == 0, parts[part].load.abs());
        for part in (0..parts.len()).sorted_by_key(order) {
            (dealt[first + part], rest) = rest.split_at(parts[part].count as usize);
        }
    }
    dealt
}

/// The members of a canonical state's groups, from the coins of the groups that it was made of.
pub(crate) fn gather(coins: &[impl AsRef<[Coin]>], origins: &Origins, sizes: &[u32]) -> Members {
    let mut members: Members = vec![Vec::new(); sizes.len()];
    for (coins, group) in coins.iter().zip(origins) {
        if let Some(group) = group.map(|group| group as usize) {
            members[group].extend(coins.as_ref().iter().take(sizes[group] as usize));
        }
    }
    for (coins, &size) in members.iter_mut().zip(sizes) {
        coins.sort();
        coins.truncate(size as usize);
    }
    members
}

fn round(game: &Game, mv: &Move, dealt: &[&[Coin]]) -> Vec<Weighing> {
    let mut pans = vec![[Vec::new(), Vec::new()]; game.at_once];
    for (part, coins) in mv.parts.iter().flatten().zip(dealt) {
        for (pans, load) in pans.iter_mut().zip(game.unpack(part.load)) {
            (0..load.abs()).for_each(|_| pans[usize::from(load < 0)].extend_from_slice(coins));
        }
    }
    let in_use =
        pans.into_iter().zip(mv.scale..).filter(|(pans, _)| pans.iter().any(|pan| !pan.is_empty()));
    in_use.map(|([left, right], scale)| Weighing::new(left, right).on(scale)).collect()
}

fn readings(game: &Game, round: &[Weighing], first_scale: u32, shown: Shown) -> Outcome {
    let results = round.iter().map(|weighing| {
        let slot = weighing.scale - first_scale;
        match game.kind.signs().len() as i64 {
            0 => game.puzzle.true_lean(weighing) + game.unpack(shown).nth(slot as _).unwrap_or(0),
            base => shown / base.pow(slot) % base,
        }
    });
    results.map(|result| game.kind.reading(result)).collect()
}

fn answer(game: &Game, Verdict { shares, example }: &Verdict, members: &Members) -> Answer {
    let case = case_of(shares, |group| members[group].iter().copied());
    let answer = game.puzzle.answer(&case, example.map(|group| members[group][0]));
    answer.expect("a state with a verdict has a coin to name")
}
