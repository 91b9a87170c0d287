//! A lower bound on the number of answers, for goals that ask for some fakes but not all of them.
//! `answer_count` calls it for the puzzles in `scope::cover`.
//!
//! Take one coin from each answer that a strategy gives. Every case ends at an answer that names only its
//! fakes, so every case has a fake among the coins taken. Those coins are a *cover* of the cases, usually
//! called a hitting set. So a strategy has at least as many answers as the smallest cover has coins. For
//! example, if any two of `n` coins may be the fakes, a cover needs `n - 1` coins, because two coins
//! outside it could be the fakes.
//!
//! The smallest cover is sought by branch and bound.

use itertools::Itertools;
use oddcoin_model::puzzle::{Share, asked_in, by_group};

use super::{PerGroup, State, Trust};

/// Limits the nodes of the branch and bound. Beyond it the bound is weaker, but still sound.
const MOST_BRANCHES: u32 = 300;

/// A lower bound on the number of coins in a cover.
pub(super) fn fewest_coins(state: &State) -> u128 {
    // A coin covers only the cases in which it is fake, so at most as many as the largest degree.
    let by_degree = state.case_count().div_ceil(state.degrees().into_iter().fold(1, u128::max));
    let mut search = CoverSearch { state, unnamed: sizes(state), branches: 0, best: u64::MAX };
    search.cover_from(0, 0);
    if search.best == u64::MAX { by_degree } else { by_degree.max(search.best.into()) }
}

/// Greedily picks cases that share no fake that is asked for, and adds up the `worth` of their trusts. If
/// an answer must name a fake, no two of these cases share an answer. The volume bound uses this, with the
/// number of runs that a case takes up as its worth.
pub(crate) fn disjoint_cases(state: &State, worth: impl Fn(Trust) -> u128) -> u128 {
    let (mut free, mut total) = (sizes(state), 0_u128);
    let patterns = state.patterns().map(|it| (worth(it.trust), it.shares));
    for (worth, shares) in patterns.sorted_by_key(|&(worth, _)| std::cmp::Reverse(worth)) {
        let cases = fakes(shares).map(|(group, fakes)| free[group] / fakes).min().unwrap_or(0);
        fakes(shares).for_each(|(group, fakes)| free[group] -= cases * fakes);
        total = total.saturating_add(worth.saturating_mul(cases.into()));
    }
    total
}

fn sizes(state: &State) -> PerGroup<u32> {
    state.groups.iter().map(|group| group.size).collect()
}

/// The groups that hold the fakes of a pattern that are asked for, each with their number.
fn fakes(shares: &[Share]) -> impl Iterator<Item = (usize, u32)> {
    let all = by_group(shares).map(|(group, shares)| (group, asked_in(shares, group as u32)));
    all.filter(|&(_, fakes)| fakes > 0)
}

/// The branch and bound for a smallest cover.
struct CoverSearch<'a> {
    state: &'a State,
    /// For each group, the coins that are not in the cover.
    unnamed: PerGroup<u32>,
    branches: u32,
    /// The fewest coins at the end of any branch. A branch that [`MOST_BRANCHES`] cuts short counts with
    /// the coins that it has so far, so this never exceeds the size of a smallest cover in the end.
    best: u64,
}

impl CoverSearch<'_> {
    /// Covers the patterns from index `first` on, with `named` coins in the cover so far.
    ///
    /// All the cases of a pattern are covered exactly if one of its groups has fewer coins outside the
    /// cover than the pattern has fakes in it. So this takes the first pattern that is not covered, and
    /// branches on which group that is.
    fn cover_from(&mut self, first: usize, named: u64) {
        if named >= self.best {
            return;
        }
        let state = self.state;
        let is_open = |&at: &usize| {
            fakes(state.pattern(at).shares).all(|(group, fakes)| fakes <= self.unnamed[group])
        };
        let open = (first..state.pattern_count()).find(is_open);
        let Some(open) = open.filter(|_| self.branches < MOST_BRANCHES) else {
            self.best = named;
            return;
        };
        self.branches += 1;
        for (group, fakes) in fakes(state.pattern(open).shares) {
            let before = std::mem::replace(&mut self.unnamed[group], fakes - 1);
            self.cover_from(open + 1, named + u64::from(before + 1 - fakes));
            self.unnamed[group] = before;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::state::{Game, Position};
    use oddcoin_model::Puzzle;

    #[test]
    fn a_cover_is_as_small_as_trying_every_set_of_coins_shows() {
        for sorts in [
            "count = 2",
            "count = [2, 3]",
            "among = [1, 2, 3]\n[[fakes]]\namong = [3, 4, 5, 6, 7]",
            "count = 2\namong = [1, 2, 3, 4, 5]\n[[fakes]]\ncount = 2\namong = [4, 5, 6, 7]",
        ] {
            let toml = format!("coins = 7\nfind = 'one-fake'\n[[fakes]]\n{sorts}");
            let puzzle = Puzzle::from_toml(&toml).unwrap();
            let covers = |coins: &Vec<u32>| {
                puzzle.cases().unwrap().all(|case| case.iter().any(|it| coins.contains(&it.coin)))
            };
            let least = (0..7).powerset().find(covers).unwrap().len();
            let state = Position::after(&Game::new(&puzzle).unwrap(), &[]).unwrap().state;
            assert_eq!(fewest_coins(&state), least as u128, "{toml}");
        }
    }
}
