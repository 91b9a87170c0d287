//! Where a few suspects are to be named, the coins that a case *forces* into its answer.
//!
//! Cases that differ only in which fakes are asked for, or may pass, *look alike*: they show the same
//! for as long as no fake passes. So they end at one verdict, which names every coin that is asked for
//! in any of them. If those are as many as may be named, the verdict is that very set.
//!
//! Such cases may have different numbers of lies left, since one may put an earlier result down to a
//! fake that passed, and another only to a lie. A run of results forces the verdict only if all of them
//! can show it. So together they count with the fewest lies that any of them has left.

use std::cmp::min_by_key;

use itertools::Itertools;
use oddcoin_model::combinatorics::binomial;
use oddcoin_model::puzzle::{Habit, Share, Shares, coalesced};

use super::{Game, State, Trust};

/// A pattern as the scale sees it, with the coins that it forces: so many from each group.
struct Forced {
    coins: Shares,
    weighed: Shares,
    /// That of the case with the fewest lies left.
    trust: Trust,
}

/// One pattern for each of the largest sets that are forced. There are none where so many suspects may
/// be named that they would say nothing.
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

/// A lower bound on the different verdicts.
pub(super) fn fewest_answers(game: &Game, state: &State) -> u128 {
    let (forced, most) = (largest_forced(game, state), game.most_suspects.unwrap_or(0).max(1));
    let Some(largest) = forced.first().map(|it| size(&it.coins)) else { return 1 };
    // A verdict holds only so many of those sets, and every suspect is in some verdict.
    let sets = forced.iter().map(|it| state.ways(&it.coins)).fold(0, u128::saturating_add);
    let holding = sets.div_ceil(binomial(most.into(), largest.into()).max(1));
    if largest != most {
        return holding.max(state.suspects().div_ceil(most).into());
    }
    let in_no_set = |&group: &usize| {
        forced.iter().flat_map(|it| &it.coins).all(|share| share.group as usize != group)
    };
    let others: u32 =
        state.suspect_groups().filter(in_no_set).map(|it| state.groups[it].size).sum();
    holding.saturating_add(others.div_ceil(most).into())
}

/// Some of a state's cases, as the scale sees them, of which each has a verdict of its own.
pub(crate) fn forced_answers(game: &Game, state: &State) -> Option<State> {
    let mut forced = game.bounds.forced_runs.then(|| largest_forced(game, state))?;
    forced.retain(|it| {
        Some(size(&it.coins)) == game.most_suspects && it.coins.len() == it.weighed.len()
    });
    let mut cases = State::new(state.groups.clone());
    forced.into_iter().for_each(|it| cases.push_pattern(it.weighed, it.trust));
    (cases.pattern_count() > 0).then_some(cases)
}
