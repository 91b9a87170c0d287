//! Lower bounds for goals that name a few suspects, among which all the fakes that are asked for must be.
//! `answer_count` and the tally call them, for the puzzles in `scope::forced_suspects` and
//! `scope::forced_runs`.
//!
//! Cases *look alike* if they differ only in which of their fakes are asked for or may pass. They show the
//! same results for as long as no fake passes, so some run leads all of them to one verdict. That verdict
//! must name every coin that is asked for in any of them. Those coins are a *forced set*. If the set has as
//! many coins as may be named, the verdict is exactly that set, and counting such sets counts verdicts.
//!
//! For example, let two coins be equally light, of which only one is asked for, and let two suspects be
//! named. No weighing tells which of the two is asked for, so each pair of coins needs a verdict of its
//! own.
//!
//! Cases that look alike may have different numbers of lies left, since one may explain an earlier result
//! by a fake that passed, and another only by a lie. A run forces the verdict only if all of them can show
//! it. So together they count with the fewest lies that any of them has left.

use std::cmp::min_by_key;

use itertools::Itertools;
use oddcoin_model::combinatorics::binomial;
use oddcoin_model::puzzle::{Habit, Share, Shares, coalesced};

use super::{Game, State, Trust};

/// Some patterns that look alike, with the coins that they force into a verdict.
struct Forced {
    /// The number of forced coins in each group. The offsets and habits of these shares mean nothing.
    coins: Shares,
    /// The shares as the scale sees them, which are the same for all these patterns.
    weighed: Shares,
    /// The trust of the pattern with the fewest lies left.
    trust: Trust,
}

/// The forced sets that have the most coins, each listed once up to a renaming within groups. The list is
/// empty if more than half of the coins may be named, where the bound is not worth computing.
fn largest_forced(game: &Game, state: &State) -> Vec<Forced> {
    if game.most_suspects.is_none_or(|most| most > game.puzzle.coins_asked_about() / 2) {
        return Vec::new();
    }
    let as_weighed = |share: &Share| Share { habit: share.habit.as_weighed(), ..*share };
    let weighed = |shares: &[Share]| coalesced(shares.iter().map(as_weighed).sorted_unstable());
    let all = state.patterns().map(|it| (weighed(it.shares), it)).collect_vec();
    let all = all.iter().sorted_by_key(|it| &it.0).collect_vec();
    let forced = all.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        let is_asked = |share: &&Share| {
            let mut asked = alike.iter().flat_map(|it| it.1.shares).filter(|it| it.is_asked());
            asked.any(|it| Share { count: share.count, ..as_weighed(it) } == **share)
        };
        let weaker = |a, b| min_by_key(a, b, |&trust| game.trusts.tolerance(trust));
        let trust = alike.iter().map(|it| it.1.trust).fold(alike[0].1.trust, weaker);
        let weighed = alike[0].0.clone();
        let bare = |share: &Share| Share { offset: 1, habit: Habit::PLAIN, ..*share };
        Forced { coins: coalesced(weighed.iter().filter(is_asked).map(bare)), weighed, trust }
    });
    let mut largest = forced.max_set_by_key(|it| size(&it.coins));
    largest.sort_by(|a, b| a.coins.cmp(&b.coins));
    largest.dedup_by(|a, b| a.coins == b.coins);
    largest
}

fn size(shares: &[Share]) -> u32 {
    shares.iter().map(|share| share.count).sum()
}

/// A lower bound on the number of different verdicts that a strategy for the state gives.
pub(super) fn fewest_answers(game: &Game, state: &State) -> u128 {
    let (forced, most) = (largest_forced(game, state), game.most_suspects.unwrap_or(0).max(1));
    let Some(largest) = forced.first().map(|it| size(&it.coins)) else { return 1 };
    // Each forced set lies within some verdict, and a verdict of `most` coins contains at most
    // `binomial(most, largest)` of them. Besides, every suspect is in some verdict.
    let sets = forced.iter().map(|it| state.ways(&it.coins)).fold(0, u128::saturating_add);
    let holding = sets.div_ceil(binomial(most.into(), largest.into()).max(1));
    if largest != most {
        return holding.max(state.suspects().div_ceil(most).into());
    }
    // Each forced set fills a verdict, so the suspects that are in none of them need further verdicts.
    let in_no_set = |&group: &usize| {
        forced.iter().flat_map(|it| &it.coins).all(|share| share.group as usize != group)
    };
    let others: u32 =
        state.suspect_groups().filter(in_no_set).map(|it| state.groups[it].size).sum();
    holding.saturating_add(others.div_ceil(most).into())
}

/// A state of some of the cases, as the scale sees them, in which each case forces a different verdict. The
/// tally can count these cases as if each were an answer. It is `None` if there are no such cases, or if
/// the puzzle is not in `scope::forced_runs`.
pub(crate) fn forced_answers(game: &Game, state: &State) -> Option<State> {
    let mut forced = game.bounds.forced_runs.then(|| largest_forced(game, state))?;
    forced.retain(|it| {
        Some(size(&it.coins)) == game.most_suspects && it.coins.len() == it.weighed.len()
    });
    let mut cases = State::new(state.groups.clone());
    forced.into_iter().for_each(|it| cases.push_pattern(it.weighed, it.trust));
    (cases.pattern_count() > 0).then_some(cases)
}
