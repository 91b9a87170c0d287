//! Picks the weighing for each state of the one-fake construction, from the counts alone.
//!
//! This is a memoised branch-and-bound search over very few moves. In each state it tries a constant number
//! of weighings, which all split the cases nearly into thirds, so only a few states arise at each depth.
//! With few suspects it falls back on every weighing if those miss the lower bound.
//!
//! A weighing is taken only once all its outcomes have a strategy, so the result is right whichever
//! weighings are tried. That the near thirds meet the lower bound in all larger states is tested below, not
//! proved. Nothing relies on it: a strategy is called optimal only if its length equals the bound.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use oddcoin_model::Weight;
use rustc_hash::FxHashMap;

use super::counts::{Counts, FEW_SUSPECTS, Kinds, Split};

/// What the planned strategy from some state needs in the worst case.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub weighings: u32,
    /// The most coins on any pan.
    pub pan: u32,
}

/// The chosen weighing for each state that was met; `None` where no strategy exists.
#[derive(Debug, Default)]
pub struct Planner(FxHashMap<Counts, Option<(Split, Cost)>>);

impl Planner {
    /// Whether the planner tries every weighing, in this state and all after it, before it settles for more
    /// than the lower bound. Its number of weighings is then proved to be the least, and a failure proves
    /// that there is no strategy.
    pub fn is_exhaustive(counts: Counts) -> bool {
        counts.suspects.total() <= FEW_SUSPECTS
    }

    /// Plans a strategy, if there is one.
    pub fn plan(&mut self, counts: Counts) -> Option<Cost> {
        if counts.is_settled() {
            return Some(Cost::default());
        }
        let choice = self.0.get(&counts).copied().unwrap_or_else(|| {
            let choice = self.choose(counts);
            self.0.insert(counts, choice);
            choice
        });
        choice.map(|(_, cost)| cost)
    }

    /// The weighing to make in a state that a planned strategy reaches, unless it is settled.
    pub fn split(&self, counts: Counts) -> Option<Split> {
        (*self.0.get(&counts)?).map(|(split, _)| split)
    }

    fn choose(&mut self, counts: Counts) -> Option<(Split, Cost)> {
        let least = counts.lower_bound();
        match self.best_of(counts, near_thirds(counts)) {
            Some((split, cost)) if cost.weighings == least => Some((split, cost)),
            _ if Self::is_exhaustive(counts) => self.best_of(counts, every_split(counts)),
            best => best,
        }
    }

    /// The weighing among `splits` that opens the shortest strategy. They are tried in the order of their
    /// lower bounds, so the loop can end at the first whose bound is no better than the best so far.
    fn best_of(&mut self, counts: Counts, splits: Vec<Split>) -> Option<(Split, Cost)> {
        let least = counts.lower_bound();
        let mut best: Option<(Split, Cost)> = None;
        for (bound, split) in ranked(counts, splits) {
            if best.is_some_and(|(_, best)| best.weighings <= bound.max(least)) {
                break;
            }
            let alone = Cost { weighings: 1, pan: split.pan() };
            let cost = Weight::ALL.into_iter().try_fold(alone, |cost, tilt| {
                let rest = self.plan(counts.after(split, tilt))?;
                let weighings = cost.weighings.max(1 + rest.weighings);
                Some(Cost { weighings, pan: cost.pan.max(rest.pan) })
            });
            let options = best.into_iter().chain(cost.map(|cost| (split, cost)));
            best = options.min_by_key(|(_, cost)| cost.weighings);
        }
        best
    }
}

/// The weighings for which there is enough padding and whose outcomes all have fewer cases than the state.
/// Each comes with a lower bound on the strategies that open with it. They are sorted by that bound, and
/// then by least padding, smallest largest outcome and smallest pans.
fn ranked(counts: Counts, splits: Vec<Split>) -> impl Iterator<Item = (u32, Split)> {
    let ranked = splits.into_iter().filter_map(|split| {
        let outcomes = Weight::ALL.map(|tilt| counts.after(split, tilt));
        let largest = outcomes.iter().map(|outcome| outcome.cases()).max()?;
        let bound = 1 + outcomes.iter().map(|outcome| outcome.lower_bound()).max()?;
        let rank = (bound, split.padding(), largest, split.pan(), Reverse(split.left.total()));
        (split.padding() <= counts.genuine && largest < counts.cases()).then_some((rank, split))
    });
    ranked.sorted_by_key(|&(rank, _)| rank).map(|((bound, ..), split)| (bound, split))
}

/// Every way to put some suspects of each kind on the left pan and some on the right.
fn every_split(counts: Counts) -> Vec<Split> {
    let shares = |all: u32| iproduct!((0..=all).rev(), 0..=all).filter(move |(a, b)| a + b <= all);
    let Kinds { either, light, heavy } = counts.suspects;
    let splits = iproduct!(shares(either), shares(light), shares(heavy));
    splits.map(|(either, light, heavy)| split(either, light, heavy)).collect()
}

/// Weighings after which each tilt leaves about a third of the cases.
///
/// A coin of unknown direction on either pan adds one case to each tilt. So does a pair of light suspects,
/// or of heavy ones, on opposite pans. The `target`, within one of a third, is filled first with coins of
/// unknown direction, of which up to two are `held_back`, and then with such pairs. One unpaired light and
/// one unpaired heavy suspect may be added to either pan.
fn near_thirds(counts: Counts) -> Vec<Split> {
    const ODD: [(u32, u32); 3] = [(0, 0), (1, 0), (0, 1)];
    let Kinds { either, light, heavy } = counts.suspects;
    let third = (counts.runs() / 3) as u32;
    let choices = iproduct!(ODD, ODD, third.saturating_sub(1)..=third + 1, 0..=2);
    let splits = choices.filter_map(|(odd_light, odd_heavy, target, held_back)| {
        let unknown = either.min(target).checked_sub(held_back)?;
        let light_pairs = (light.checked_sub(odd_light.0 + odd_light.1)? / 2).min(target - unknown);
        let missing = target - unknown - light_pairs;
        let heavy_pairs = (heavy.checked_sub(odd_heavy.0 + odd_heavy.1)? / 2).min(missing);
        // The coins of unknown direction even out the pans as far as they can.
        let (odd_left, odd_right) = (odd_light.0 + odd_heavy.0, odd_light.1 + odd_heavy.1);
        let on_left = (unknown + odd_right).saturating_sub(odd_left).div_ceil(2).min(unknown);
        Some(split(
            (on_left, unknown - on_left),
            (light_pairs + odd_light.0, light_pairs + odd_light.1),
            (heavy_pairs + odd_heavy.0, heavy_pairs + odd_heavy.1),
        ))
    });
    splits.collect()
}

/// A split from each kind's numbers on the left and the right pan.
fn split(either: (u32, u32), light: (u32, u32), heavy: (u32, u32)) -> Split {
    Split {
        left: Kinds { either: either.0, light: light.0, heavy: heavy.0 },
        right: Kinds { either: either.1, light: light.1, heavy: heavy.1 },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the state with and without padding, a possibly missing fake and the direction asked.
    fn assert_meets_bound(planner: &mut Planner, suspects: Kinds<u32>) {
        let flags = [false, true];
        for (genuine, may_be_none, direction_asked) in iproduct!(0..=2, flags, flags) {
            let counts = Counts { suspects, genuine, may_be_none, direction_asked };
            if !Planner::is_exhaustive(counts) {
                let weighings = planner.plan(counts).map(|cost| cost.weighings);
                assert_eq!(weighings, Some(counts.lower_bound()), "{counts:?}");
            }
        }
    }

    #[test]
    fn every_small_mixture_meets_the_lower_bound() {
        let mut planner = Planner::default();
        for (either, light, heavy) in iproduct!(0..=14, 0..=28, 0..=28) {
            assert_meets_bound(&mut planner, Kinds { either, light, heavy });
        }
    }

    #[test]
    fn mixtures_that_nearly_fill_their_outcomes_meet_the_lower_bound() {
        let mut planner = Planner::default();
        for (weighings, slack, few, more) in iproduct!(4..=20, 0..=3, 0..=3, 0..=3) {
            let cases = 3_u32.pow(weighings) + 1 - slack;
            let rest = cases - few - more;
            for (either, light, heavy) in [
                (rest / 2, few, more),
                (few, cases - 2 * few - more, more),
                (few, more, cases - 2 * few - more),
                (cases / 6 + few - 1, cases / 3 + more, cases / 3 + 3 - slack - 2 * few - more),
            ] {
                assert_meets_bound(&mut planner, Kinds { either, light, heavy });
            }
        }
    }
}
