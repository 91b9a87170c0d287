//! Bounds from how often coins must go on the scale, where pans are small or coins wear out.
//!
//! Take some fakes as a *base*, and let every weighing show what it would if they were the only
//! ones. A case with just one more fake then agrees with each result, unless that coin is on the
//! scale. So the case stays possible until the coin has been weighed more often than the case can
//! put down to errors.

use itertools::Itertools;
use oddcoin_model::puzzle::{AnswerKey, Shares, fakes_in};

use crate::scope;
use crate::search::state::{Game, State};

/// The cases of one pattern that have one more fake than a base, or none more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Neighbours {
    base: Shares,
    /// The group of the further fake.
    group: Option<u32>,
    is_light: bool,
    answer: Option<AnswerKey>,
    /// The wrong results that leave such a case possible.
    tolerance: u32,
}

/// Sorted by base, then by group, and then by direction.
fn neighbours(game: &Game, state: &State) -> Vec<Neighbours> {
    let mut all = Vec::new();
    for pattern in state.patterns() {
        let (shares, tolerance) = (pattern.shares, game.trusts.tolerance(pattern.trust));
        let mut add = |base, group, is_light| {
            let answer = game.question.key(shares);
            all.push(Neighbours { base, group, is_light, answer, tolerance });
        };
        add(shares.into(), None, false);
        for (position, share) in shares.iter().enumerate() {
            let mut base: Shares = shares.into();
            base[position].count -= 1;
            base.retain(|share| share.count > 0);
            add(base, Some(share.group), share.offset < 0);
        }
    }
    all.sort_unstable();
    all
}

/// The coins that the pans take in one round, if they are limited.
pub(crate) fn room_on_pans(game: &Game) -> Option<u64> {
    let scales = game.puzzle.scales();
    let pans = u64::from(scales.at_once()) * scales.pans_of_each() as u64;
    Some(pans * u64::from(game.puzzle.rules().pan?))
}

/// How many times coins must be put on a pan, on the worst path, if that is more than `room`.
pub(crate) fn placements_beyond(game: &Game, state: &State, room: u64) -> Option<u64> {
    let all = neighbours_beyond(game, state, room);
    let of_bases = all.chunk_by(|a, b| a.base == b.base).map(|it| placements(game, state, it, 1));
    of_bases.max().filter(|&needed| needed > room)
}

/// Whether the pans hold too few coins in so many rounds, of which the last are of less use.
///
/// A base that is a case itself can put its last few results down to errors, so the others must be
/// ruled out before those.
///
/// And a placement only counts if its case is still possible and shows something other than the base
/// does. Where answers name the fakes, the cases that then show the same have different answers, which
/// the rounds that are left must tell apart. A light and a heavy coin move the scale opposite ways, so
/// each direction may also be counted on its own.
pub(crate) fn are_pans_too_small(game: &Game, state: &State, rounds: u32) -> bool {
    let Some(room) = room_on_pans(game) else { return false };
    let offer = Offer::new(game, room, rounds);
    let has_both_directions = game.puzzle.is_in(scope::mirror)
        && !state.shares().iter().map(|share| share.offset < 0).all_equal();
    let most_directions = if offer.outcomes.is_some() && has_both_directions { 2 } else { 1 };
    let poorest = offer.placements(most_directions, game.trusts.most_tolerance()) / most_directions;
    neighbours_beyond(game, state, poorest).chunk_by(|a, b| a.base == b.base).any(|all| {
        let errors = if all[0].group.is_none() { all[0].tolerance } else { 0 };
        (1..=most_directions)
            .any(|it| placements(game, state, all, it) > offer.placements(it, errors))
    })
}

/// The placements that some rounds can make count.
struct Offer<'a> {
    game: &'a Game<'a>,
    /// The coins on the pans in one round.
    room: u64,
    rounds: u32,
    /// The outcomes that differ from the base's, where the cases in each must be told apart. It is
    /// left out where that limits every round, as counting then says as much.
    outcomes: Option<u128>,
}

impl<'a> Offer<'a> {
    fn new(game: &'a Game, room: u64, rounds: u32) -> Self {
        // Where true weights count, what the base shows may be no outcome of any case.
        let outcomes = game.branching - u128::from(game.is_odd_in_offsets());
        let applies = game.names_coins()
            && game.puzzle.rules().take == 1
            && outcomes.saturating_mul(game.capacity(rounds - 1)) > room.into();
        Self { game, room, rounds, outcomes: applies.then_some(outcomes) }
    }

    /// With a coin counted for so many directions, against a base that outlasts so many errors.
    fn placements(&self, directions: u64, errors: u32) -> u64 {
        let (full, rounds_left) =
            (self.room * directions, errors / self.game.puzzle.scales().at_once()..self.rounds);
        let unused = rounds_left.clone().map_while(|left| {
            u128::from(full).checked_sub(self.outcomes?.saturating_mul(self.game.capacity(left)))
        });
        full * rounds_left.len() as u64 - unused.sum::<u128>() as u64
    }
}

/// The neighbours, or none if it is plain that `room` placements are enough for them.
fn neighbours_beyond(game: &Game, state: &State, room: u64) -> Vec<Neighbours> {
    let coins: u64 = state.groups[state.placed_groups()].iter().map(|it| u64::from(it.size)).sum();
    let may_pass =
        coins * u64::from(game.trusts.most_tolerance() + 1) > room && game.bounds.handling;
    if may_pass { neighbours(game, state) } else { Vec::new() }
}

/// The placements after which the neighbours of one base that are left may share an answer. With
/// two `directions`, a coin's are counted for each.
fn placements(game: &Game, state: &State, all: &[Neighbours], directions: u64) -> u64 {
    let go_together = |a: &Neighbours, b: &Neighbours| {
        a.group == b.group && (directions == 1 || a.is_light == b.is_light)
    };
    // For each group: its coins outside the base, and the weighings that rule one of them out.
    let costs = |spared: &Option<AnswerKey>| {
        let of_groups = all.chunk_by(go_together).filter_map(|equal| {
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
        sum.saturating_sub(most * directions)
    } else {
        all.iter().map(|it| &it.answer).dedup().map(|it| costs(it).0).min().unwrap_or(0)
    }
}

/// Whether two neighbours with different answers can never be told apart: their further fakes have
/// so few uses left that each case can put its share of the results that differ down to errors.
pub(crate) fn is_worn_out(game: &Game, state: &State) -> bool {
    let scales_a_use = game.puzzle.rules().take.min(game.puzzle.scales().at_once());
    let weighings =
        |group: u32| state.groups[group as usize].kind.uses.saturating_mul(scales_a_use);
    let mut groups = 0..state.placed_groups().end as u32;
    if game.puzzle.rules().uses.is_none()
        || groups.all(|group| weighings(group) > 2 * game.trusts.most_tolerance())
        || !game.bounds.handling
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
