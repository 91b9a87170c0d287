//! Lower bounds from how often coins must go on the scale, for puzzles with small pans or limited uses.
//! [`rules_out`](super::rules_out) calls them. They hold for the puzzles in `scope::handling`, where each
//! case has one answer and a coin that is off the scale has no bearing on the result.
//!
//! They are adversary arguments. The adversary picks some fakes as a *base*, and lets every weighing show
//! what it would if they were the only fakes. A *neighbour* of the base is a case with just one more fake.
//! It agrees with each result unless that further coin is on the scale. So it stays possible until the coin
//! has been weighed more often than the case can explain by wrong results. A strategy cannot stop while
//! neighbours with different answers are left, so it needs a certain number of *placements*, each of which
//! puts one coin on a pan in one round.
//!
//! For example, take one light fake among 20 coins, and pans that hold one coin each. The base has no
//! fakes, so every weighing balances. All coins but one must be weighed, which takes 19 placements and so
//! 10 weighings.

use itertools::Itertools;
use oddcoin_model::puzzle::{AnswerKey, Shares, fakes_in};

use crate::scope;
use crate::search::state::{Game, State};

/// The cases of one pattern, seen as neighbours of a base or as the base itself.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Neighbours {
    base: Shares,
    /// The group of the further fake, or `None` if the pattern is the base itself.
    group: Option<u32>,
    /// Whether the further fake is light.
    is_light: bool,
    answer: Option<AnswerKey>,
    /// The number of wrong results that such a case is sure to survive.
    tolerance: u32,
}

/// Lists each pattern once as a base, and once as a neighbour for each share from which a fake can be
/// removed. The list is sorted by base, then by group, and then by direction. So a base that is a pattern
/// comes before its neighbours.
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

/// The number of coins that all the pans together hold in one round, if it is limited.
pub(crate) fn room_on_pans(game: &Game) -> Option<u64> {
    let scales = game.puzzle.scales();
    let pans = u64::from(scales.at_once()) * scales.pans_of_each() as u64;
    Some(pans * u64::from(game.puzzle.rules().pan?))
}

/// The number of placements that the adversary can force with its best base, if that is more than `room`.
pub(crate) fn placements_beyond(game: &Game, state: &State, room: u64) -> Option<u64> {
    let all = neighbours_beyond(game, state, room);
    let of_bases = all.chunk_by(|a, b| a.base == b.base).map(|it| placements(game, state, it, 1));
    of_bases.max().filter(|&needed| needed > room)
}

/// Whether some base forces more placements than `rounds` rounds can usefully make.
///
/// A round makes at most [`room_on_pans`] placements. Two arguments show that the last rounds are worth
/// less:
/// - If the base is a case itself, it can explain its last few results as errors. The adversary can then
///   answer those rounds as a neighbour would, so the neighbours must be ruled out before them.
/// - A placement helps only if its neighbour is still possible and shows another outcome than the base
///   does. If answers name all the fakes, the neighbours in such an outcome have different answers, which
///   the remaining rounds must tell apart. So a late round can usefully weigh only a few coins.
///
/// A coin moves the scale in opposite ways as a light and as a heavy fake, so those two neighbours never
/// share such an outcome. The bound is therefore also tried with each direction counted on its own.
pub(crate) fn are_pans_too_small(game: &Game, state: &State, rounds: u32) -> bool {
    let Some(room) = room_on_pans(game) else { return false };
    let offer = UsefulPlacements::new(game, room, rounds);
    let has_both_directions = game.puzzle.is_in(scope::mirror)
        && !state.shares().iter().map(|share| share.offset < 0).all_equal();
    let most_directions = if offer.outcomes.is_some() && has_both_directions { 2 } else { 1 };
    let least_offer =
        offer.placements(most_directions, game.trusts.most_tolerance()) / most_directions;
    neighbours_beyond(game, state, least_offer).chunk_by(|a, b| a.base == b.base).any(|all| {
        let errors = if all[0].group.is_none() { all[0].tolerance } else { 0 };
        (1..=most_directions)
            .any(|it| placements(game, state, all, it) > offer.placements(it, errors))
    })
}

/// Counts the useful placements that `rounds` rounds can make, as argued at [`are_pans_too_small`].
struct UsefulPlacements<'a> {
    game: &'a Game<'a>,
    /// The number of coins that the pans hold in one round.
    room: u64,
    rounds: u32,
    /// The number of outcomes of a round other than the base's. It is `None` if the argument about telling
    /// neighbours apart does not apply. It is also `None` if that argument would limit even the first
    /// round, because the counting bound then says as much.
    outcomes: Option<u128>,
}

impl<'a> UsefulPlacements<'a> {
    fn new(game: &'a Game, room: u64, rounds: u32) -> Self {
        // The base's own outcome is subtracted only where that is known to be safe. If true weights do not
        // cancel, for example, the base may show an outcome that no case has and that `branching` omits.
        let outcomes = game.branching - u128::from(game.is_odd_in_offsets());
        let applies = game.names_all_fakes()
            && game.puzzle.rules().take == 1
            && outcomes.saturating_mul(game.capacity(rounds - 1)) > room.into();
        Self { game, room, rounds, outcomes: applies.then_some(outcomes) }
    }

    /// The most useful placements, if each coin counts for `directions` directions and the base survives
    /// `errors` wrong results.
    fn placements(&self, directions: u64, errors: u32) -> u64 {
        let (full, rounds_left) =
            (self.room * directions, errors / self.game.puzzle.scales().at_once()..self.rounds);
        let unused = rounds_left.clone().map_while(|left| {
            u128::from(full).checked_sub(self.outcomes?.saturating_mul(self.game.capacity(left)))
        });
        full * rounds_left.len() as u64 - unused.sum::<u128>() as u64
    }
}

/// The [`neighbours`], or an empty list if the puzzle is out of scope or if `room` placements are enough to
/// rule out a fake at every coin.
fn neighbours_beyond(game: &Game, state: &State, room: u64) -> Vec<Neighbours> {
    let coins: u64 = state.groups[state.placed_groups()].iter().map(|it| u64::from(it.size)).sum();
    let may_exceed =
        coins * u64::from(game.trusts.most_tolerance() + 1) > room && game.bounds.handling;
    if may_exceed { neighbours(game, state) } else { Vec::new() }
}

/// A lower bound on the placements that are needed until the remaining neighbours of one base share an
/// answer. `all` holds the entries for that base. If `directions` is 2, a coin's placements count once for
/// its light neighbours and once for its heavy ones.
fn placements(game: &Game, state: &State, all: &[Neighbours], directions: u64) -> u64 {
    let go_together = |a: &Neighbours, b: &Neighbours| {
        a.group == b.group && (directions == 1 || a.is_light == b.is_light)
    };
    // The placements that rule out all the neighbours whose answer is not `spared`, and the most that one
    // coin needs. Each coin outside the base needs one more than its neighbours' largest tolerance.
    let costs = |spared: &Option<AnswerKey>| {
        let of_groups = all.chunk_by(go_together).filter_map(|equal| {
            let (group, rivals) = (equal[0].group?, equal.iter().filter(|it| it.answer != *spared));
            let coins = state.groups[group as usize].size - fakes_in(&equal[0].base, group);
            Some((u64::from(coins), u64::from(rivals.map(|it| it.tolerance).max()? + 1)))
        });
        of_groups.fold((0, 0), |(sum, most), (coins, each)| (sum + coins * each, each.max(most)))
    };
    if all[0].group.is_none() {
        // The base is a case itself and is never ruled out, so every other answer must be.
        costs(&all[0].answer).0
    } else if game.names_all_fakes() {
        // Each further coin makes a different answer, so only one coin may be left unsettled.
        let (sum, most) = costs(&None);
        sum.saturating_sub(most * directions)
    } else {
        // Any one answer may remain, so the cheapest choice gives the bound.
        all.iter().map(|it| &it.answer).dedup().map(|it| costs(it).0).min().unwrap_or(0)
    }
}

/// Whether the limit on uses makes the state unsolvable in any number of rounds.
///
/// Two cases with the same base show different results only in weighings that hold one of their further
/// fakes. If those coins have so few uses left that the two cases together can explain all these results as
/// errors, the adversary keeps both possible for ever. If their answers differ, no strategy succeeds.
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
    // If both further fakes are in one group, they can be the same coin, so its weighings count only once.
    let are_stuck = |(a, b): (&Neighbours, &Neighbours)| {
        let differing = [a.group, b.group].into_iter().flatten().dedup().map(weighings);
        a.answer != b.answer && differing.fold(0, u32::saturating_add) <= a.tolerance + b.tolerance
    };
    let all = neighbours(game, state);
    all.chunk_by(|a, b| a.base == b.base).any(|it| it.iter().tuple_combinations().any(are_stuck))
}
