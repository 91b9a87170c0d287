//! Bounds from how often coins must go on the scale, where pans are small or coins wear out.
//!
//! Take some fakes as a *base*, and let every weighing show what it would if they were the only
//! ones. A case with just one more fake then agrees with each result, unless that coin is on the
//! scale. So the case stays possible until the coin has been weighed more often than the case can
//! put down to errors.

use itertools::Itertools;

use crate::engine::scope;
use crate::engine::search::state::{Game, State};
use crate::puzzle::{AnswerKey, Shares, fakes_in};

/// The cases of one pattern that have one more fake than a base, or none more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Neighbours {
    base: Shares,
    /// The group of the further fake.
    group: Option<u32>,
    answer: Option<AnswerKey>,
    /// The wrong results that leave such a case possible.
    tolerance: u32,
}

/// Sorted by base, and then by group.
fn neighbours(game: &Game, state: &State) -> Vec<Neighbours> {
    let mut all = Vec::new();
    for pattern in state.patterns() {
        let (shares, tolerance) = (pattern.shares, game.trusts.tolerance(pattern.trust));
        let mut add = |base, group| {
            all.push(Neighbours { base, group, answer: game.question.key(shares), tolerance });
        };
        add(shares.into(), None);
        for (position, share) in shares.iter().enumerate() {
            let mut base: Shares = shares.into();
            base[position].count -= 1;
            base.retain(|share| share.count > 0);
            add(base, Some(share.group));
        }
    }
    all.sort_unstable();
    all
}

/// The coins that the pans take in one round, if they are limited.
pub(crate) fn room_on_pans(game: &Game) -> Option<u64> {
    let pans = game.at_once as u64 * if game.kind.has_two_pans() { 2 } else { 1 };
    Some(pans * u64::from(game.puzzle.rules().pan?))
}

/// How many times coins must be put on a pan, on the worst path, if that is more than `room`.
pub(crate) fn placements_beyond(game: &Game, state: &State, room: u64) -> Option<u64> {
    let coins: u64 = state.groups[state.placed_groups()].iter().map(|it| u64::from(it.size)).sum();
    if coins * u64::from(game.trusts.most_tolerance() + 1) <= room
        || !game.puzzle.is_in(scope::handling)
        || !game.has_one_answer_a_case()
    {
        return None;
    }
    let all = neighbours(game, state);
    let of_bases = all.chunk_by(|a, b| a.base == b.base).map(|it| placements(game, state, it));
    of_bases.max().filter(|&needed| needed > room)
}

/// The placements after which the neighbours of one base that are left may share an answer.
fn placements(game: &Game, state: &State, all: &[Neighbours]) -> u64 {
    // For each group: its coins outside the base, and the weighings that rule one of them out.
    let costs = |spared: &Option<AnswerKey>| {
        let of_groups = all.chunk_by(|a, b| a.group == b.group).filter_map(|equal| {
            let (group, rivals) = (equal[0].group?, equal.iter().filter(|it| it.answer != *spared));
            let coins = state.groups[group as usize].size - fakes_in(&equal[0].base, group);
            Some((u64::from(coins), u64::from(rivals.map(|it| it.tolerance).max()? + 1)))
        });
        of_groups.fold((0, 0), |(sum, most), (coins, each)| (sum + coins * each, each.max(most)))
    };
    if all[0].group.is_none() {
        // The base is a case itself, and no result rules it out.
        costs(&all[0].answer).0
    } else if game.names_coins() {
        // Each further fake makes another answer, and one of them may stay.
        let (sum, most) = costs(&None);
        sum - most
    } else {
        all.iter().map(|it| &it.answer).dedup().map(|it| costs(it).0).min().unwrap_or(0)
    }
}

/// Whether two neighbours with different answers can never be told apart: their further fakes have
/// so few uses left that each case can put its share of the results that differ down to errors.
pub(crate) fn is_worn_out(game: &Game, state: &State) -> bool {
    let scales_a_use = game.puzzle.rules().take.min(game.at_once as u32);
    let weighings =
        |group: u32| state.groups[group as usize].kind.uses.saturating_mul(scales_a_use);
    let mut groups = 0..state.placed_groups().end as u32;
    if game.puzzle.rules().uses.is_none()
        || groups.all(|group| weighings(group) > 2 * game.trusts.most_tolerance())
        || !game.puzzle.is_in(scope::handling)
        || !game.has_one_answer_a_case()
    {
        return false;
    }
    // Within one group, the two cases can have the same further coin.
    let are_stuck = |(a, b): (&Neighbours, &Neighbours)| {
        let differing = [a.group, b.group].into_iter().flatten().dedup().map(weighings);
        a.answer != b.answer && differing.fold(0, u32::saturating_add) <= a.tolerance + b.tolerance
    };
    let all = neighbours(game, state);
    all.chunk_by(|a, b| a.base == b.base).any(|it| it.iter().tuple_combinations().any(are_stuck))
}
