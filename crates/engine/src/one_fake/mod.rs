//! The construction of a strategy for at most one fake on an honest balance, with its lower bound. Both
//! extend Dyson's (*The problem of the pennies*, 1946) to suspects of known direction, to spare genuine
//! coins, and to a fake that may be missing. `docs/one-fake.md` lists the puzzles that it serves.
//!
//! With one fake, all that matters is how many suspects may be light, heavy or either, and how many genuine
//! coins are at hand. `counts` holds those numbers and proves the lower bound from them. `planner` picks a
//! weighing for each set of counts that can arise, and `state` puts actual coins on the pans. So the length
//! of a strategy is known without writing its tree, and one path of it can be followed even for billions of
//! coins.
//!
//! The engine's entry point uses [`Construction`] for whole trees, and `trace` for one path. The library's
//! `one_fake` module drives a [`Planner`] and a [`State`] directly.

mod counts;
mod planner;
mod state;

use itertools::Itertools;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::Watch;
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{
    Answer, Coin, Fake, Puzzle, Reading, Reason, Strategy, Weighing, Weight, limits,
};

use crate::finding::Finding;
use crate::scope;
pub use planner::Planner;
use state::Layout;
pub(crate) use state::suspects_of;
pub use state::{State, by_direction};

/// A strategy for a puzzle, planned on counts and not yet written out.
pub struct Construction<'a> {
    puzzle: &'a Puzzle,
    pub start: State,
    planner: Planner,
    /// The strategy's worst case, if there is a strategy.
    weighings: Option<u32>,
}

impl<'a> Construction<'a> {
    /// Plans the strategy, or says why the construction does not serve the puzzle.
    pub fn new(puzzle: &'a Puzzle) -> Result<Self> {
        let refuse = |obstacle| {
            Err(Error::unsupported(format!(
                "the construction does not serve this puzzle: {obstacle}; use the search"
            )))
        };
        if let Err(obstacle) = puzzle.check(scope::one_fake_tree) {
            return refuse(obstacle);
        }
        let (coins, may_be_none) = suspects_of(puzzle);
        let start = State::new(coins, may_be_none, puzzle.question().asks_directions());
        let mut planner = Planner::default();
        let answerable = !start.may_be_none || puzzle.answer(&[]).is_some();
        let cost = planner.plan(start.counts()).filter(|_| answerable);
        // The planner ignores limits on pans and uses. A limit cannot make a strategy shorter, so a
        // shortest strategy that happens to keep it is still shortest.
        let (rules, needs) = (puzzle.rules(), cost.unwrap_or_default());
        if rules.pan.is_some_and(|pan| pan < needs.pan) {
            return refuse("it needs larger pans");
        }
        if rules.uses.is_some_and(|uses| uses < needs.weighings) {
            return refuse("it may weigh a coin every time");
        }
        Ok(Self { puzzle, start, planner, weighings: cost.map(|cost| cost.weighings) })
    }

    /// The lower bound with its reason, and the worst case of the planned strategy. The bound is the one
    /// from counting, unless the planner tried every weighing and so proved more.
    pub fn outline(&self) -> Finding {
        let counts = self.start.counts();
        let (counted, exhaustive) = (counts.lower_bound(), Planner::is_exhaustive(counts));
        let bound = match self.weighings {
            None if counts.may_be_none && self.puzzle.answer(&[]).is_none() => {
                Finding::bound(0, Reason::NoRightAnswer(Vec::new()))
            }
            None if exhaustive => Finding::bound(counted, self.inseparable()),
            Some(least) if exhaustive && least > counted => Finding::bound(least, Reason::Search),
            _ => Finding::bound(counted, counts.reason()),
        };
        Finding { planned: self.weighings, ..bound }
    }

    /// The [`outline`](Self::outline) with the whole tree, if that is within the weighings that the options
    /// allow.
    pub fn write(&self, watch: &Watch) -> Result<Finding> {
        let mut finding = self.outline();
        if finding
            .planned
            .take()
            .is_none_or(|it| watch.options.weighings.is_some_and(|most| it > most))
        {
            return Ok(finding);
        }
        limits::check_verdicts(self.start.counts().runs().into())?;
        watch.report(finding.lower_bound);
        let mut tree = TreeBuilder::default();
        let built = self.build(&self.start, &mut tree, watch);
        Ok(Finding { strategy: built.map(|()| Strategy::Tree(tree.finish())), ..finding })
    }

    /// The reason why no strategy exists, with two cases that need different answers and that no weighing
    /// tells apart. That happens only with fewer than three coins. Two coins allow one weighing and one
    /// coin allows none, so there is at most one weighing to check.
    fn inseparable(&self) -> Reason {
        let verdict = |case: &[Fake]| self.puzzle.answer(case);
        let only = (self.puzzle.all_coins() == 2).then(|| Weighing::new([0], [1]));
        let tilt = |case: &[Fake]| only.as_ref().map(|only| self.puzzle.reading(only, case));
        Reason::Inseparable(self.puzzle.list_cases().ok().and_then(|cases| {
            let distinct = cases.iter().unique_by(|case| (tilt(case), verdict(case))).collect_vec();
            let pair = distinct.into_iter().array_combinations().find(|[a, b]| tilt(a) == tilt(b));
            pair.map(|pair| pair.map(<[Fake]>::to_vec))
        }))
    }

    /// The next weighing, unless the answer is known.
    pub fn next<'s>(&self, state: &'s State) -> Option<Layout<'s>> {
        self.planner.split(state.counts()).map(|split| state.lay_out(split))
    }

    /// The verdict in a state that has no [`next`](Self::next) weighing.
    pub fn answer(&self, state: &State) -> Option<Answer> {
        let ways = [(state.light(), -1), (state.heavy(), 1)].into_iter();
        let mut fakes = ways.filter_map(|(coins, it)| Some(Fake::new(coins.coins().next()?, it)));
        self.puzzle.answer(fakes.next().as_slice())
    }

    /// Writes the tree from `state` on, unless the time runs out.
    fn build(&self, state: &State, tree: &mut TreeBuilder, watch: &Watch) -> Option<()> {
        /// Subtrees with smaller pans take too little time to be worth a look at the clock.
        const WATCHED_PAN: usize = 500;
        let Some(layout) = self.next(state) else {
            tree.answer(&self.answer(state)?);
            return Some(());
        };
        let [left, right]: [Vec<Coin>; 2] = layout.pans().map(|pan| pan.coins().collect());
        if left.len() > WATCHED_PAN && watch.must_stop() {
            return None;
        }
        let open = tree.weigh_pans(&left, &right);
        for tilt in Weight::ALL {
            if let Some(next) = layout.after(tilt) {
                tree.branch(&[Reading::Tilt(tilt)]);
                self.build(&next, tree, watch)?;
            }
        }
        tree.close(open);
        Some(())
    }
}
