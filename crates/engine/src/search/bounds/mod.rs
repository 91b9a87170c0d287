//! Lower bounds that need no search. Each compares the runs of results that a state's answers
//! need with those that so many rounds offer, since different answers never share a run.
//! Those of [`handling`] count the coins on the pans instead.

mod errors;
mod handling;
mod reason;
mod volume;

use std::convert::Infallible;
use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;
use oddcoin_model::combinatorics::{last_passing, runs_with_at_most};
use oddcoin_model::limits;
use oddcoin_model::run::{Meter, Watch};

use super::listing::{Tally, for_each_move};
use super::state::{Game, State, families, outcomes, verdict};
pub(crate) use crate::exact::ANY_ROUNDS;
pub(crate) use errors::{cost_of_an_error, with_an_error_fewer};
pub(crate) use handling::{are_pans_too_small, is_worn_out, room_on_pans};
pub(crate) use reason::reason_for;
use volume::runs_needed;

/// Runs of results that are needed, and those on offer. Where either is too large to count, the
/// first is understated and the second is `u128::MAX`.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub needed: u128,
    pub offered: u128,
}

impl Demand {
    pub fn is_unmet(self) -> bool {
        self.needed > self.offered
    }

    /// The share of the offer that is needed.
    pub fn pressure(self) -> f64 {
        self.needed as f64 / self.offered as f64
    }
}

/// The tightest of the bounds below.
pub(crate) fn demand(game: &Game, state: &State, rounds: u32) -> Demand {
    let needed = runs_needed(game, state, rounds);
    let counting = Demand { needed, offered: offer_with_small_pans(game, state, rounds) };
    if counting.is_unmet() || !game.bounds.few_uses {
        return counting;
    }
    let tighter = |a: Demand, b: Demand| {
        if a.is_unmet() || (!b.is_unmet() && a.pressure() >= b.pressure()) { a } else { b }
    };
    demands_with_few_uses(game, state, rounds).fold(counting, tighter)
}

/// Whether the bounds show that so many rounds are too few.
pub(crate) fn rules_out(game: &Game, state: &State, rounds: u32) -> bool {
    match rounds {
        0 => verdict(game, state).is_none(),
        ANY_ROUNDS => is_worn_out(game, state),
        _ => {
            demand(game, state, rounds).is_unmet()
                || are_pans_too_small(game, state, rounds)
                || is_worn_out(game, state)
        }
    }
}

/// The most that a tally may put in one outcome of a move with `rounds` left after it.
///
/// Those rounds cannot tell more apart. And on honest scales, an outcome that keeps all the cases
/// is no progress unless a fake changes, so no shortest strategy needs the move.
pub(crate) fn room(game: &Game, state: &State, rounds: u32) -> u64 {
    let mut room = if rounds == ANY_ROUNDS { u128::MAX } else { game.capacity(rounds) };
    if game.answers_are_cases && game.bounds.wasted_moves {
        room = room.min(state.case_count() - 1);
    }
    room.try_into().unwrap_or(u64::MAX)
}

/// The fewest rounds that the bounds allow, up to one past the limit on a strategy's length.
pub(crate) fn least_rounds(game: &Game, state: &State) -> u32 {
    // A number that is ruled out rules out all below it, so any boundary found here is sound.
    let is_needed = |rounds| Ok::<_, Infallible>(rules_out(game, state, rounds - 1));
    let Ok(least) = last_passing(0, limits::WEIGHINGS + 1, is_needed);
    least
}

/// Call a round's outcome *quiet* if it is what genuine coins would show. Only the cases with a
/// fake on the scale can leave the quiet outcome, and small pans hold the fakes of only so many.
fn offer_with_small_pans(game: &Game, state: &State, rounds: u32) -> u128 {
    let room = room_on_pans(game).filter(|_| game.bounds.small_pans);
    let Some(room) = room else { return game.capacity(rounds) };
    let most_cases = state.degrees().into_iter().fold(0, u128::max);
    let leaving = most_cases.saturating_mul(room.into());
    let mut offer: u128 = 1;
    for done in 0..rounds {
        let in_loud_outcomes = offer.saturating_mul(game.branching - 1);
        if in_loud_outcomes >= leaving {
            return offer.saturating_add(leaving.saturating_mul((rounds - done).into()));
        }
        offer = offer.saturating_add(in_loud_outcomes);
    }
    offer
}

/// A case whose fakes have `u` uses left among them shows at most `u` outcomes that are not quiet.
/// So for each `u`, the answers with such a case must fit the runs that have no more.
fn demands_with_few_uses(game: &Game, state: &State, rounds: u32) -> impl Iterator<Item = Demand> {
    let uses = |&pattern: &usize| {
        let shares = state.pattern(pattern).shares.iter();
        let of_share = shares
            .map(|s| u64::from(s.count) * u64::from(state.groups[s.group as usize].kind.uses));
        of_share.fold(0, u64::saturating_add)
    };
    let by_uses = families(game, state).into_iter().filter_map(|family| {
        let fewest =
            family.patterns.iter().map(uses).min().filter(|&uses| uses < u64::from(rounds))?;
        Some((fewest as u32, family.answers))
    });
    let mut needed: u128 = 0;
    by_uses.sorted_unstable().map(move |(uses, answers)| {
        needed = needed.saturating_add(answers);
        Demand { needed, offered: runs_with_at_most(uses, rounds, game.branching) }
    })
}

/// The most outcomes that any move has in a state, if that is quickly found. A later round is one
/// of these moves too, made with fewer cases, so it has no more.
pub(crate) fn most_outcomes(game: &Game, state: &State, watch: &Watch) -> Option<u128> {
    let (tally, mut meter) = (Tally::of_answers(game, state), Meter::new(watch, 5_000_000));
    let mut most = 2;
    let listed = for_each_move(game, state, &tally, u64::MAX, &mut meter, |mv, _, meter| {
        most = most.max(outcomes(game, state, mv, meter)?.map_or(0, |all| all.len() as u128));
        Ok(if most < game.branching { Continue(()) } else { Break(()) })
    });
    listed.ok().map(|_| most)
}
