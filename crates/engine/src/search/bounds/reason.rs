//! Chooses the reason that is shown to the user for a lower bound.
//!
//! The bound is already proved when this is called, so nothing here changes it. The simple arguments are
//! tried in turn, starting with plain counting. If none of them is enough, the reason is the search itself.

use std::ops::ControlFlow::{Break, Continue};

use oddcoin_model::Reason;
use oddcoin_model::run::{Meter, Watch};

use super::demand;
use super::handling::{placements_beyond, room_on_pans};
use crate::search::entries::OPENING_STEPS;
use crate::search::listing::{Tally, for_each_move};
use crate::search::state::{Game, State, answer_count, outcomes};

/// The simplest reason why `too_few` rounds are not enough, given that a bound or the prover has shown it.
pub(crate) fn reason_for(game: &Game, state: &State, too_few: u32, watch: &Watch) -> Reason {
    let (answers, outcomes) = (answer_count(game, state), game.capacity(too_few));
    let demand = demand(game, state, too_few);
    let room = room_on_pans(game).map_or(u64::MAX, |room| room * u64::from(too_few));
    if answers > outcomes {
        Reason::counting(answers, outcomes)
    } else if demand.is_unmet() {
        Reason::volume(demand.needed, demand.offered)
    } else if let Some(placements) = placements_beyond(game, state, room) {
        Reason::handling(placements, room)
    } else if too_few > 0 && no_first_move_fits(game, state, game.capacity(too_few - 1), watch) {
        Reason::first_weighing(answers, outcomes, game.capacity(too_few - 1))
    } else {
        Reason::Search
    }
}

/// Whether every move leaves more than `room` answers in some outcome. It is false if that cannot be shown
/// within [`OPENING_STEPS`].
fn no_first_move_fits(game: &Game, state: &State, room: u128, watch: &Watch) -> bool {
    let (tally, mut meter) = (Tally::of_answers(game, state), Meter::new(watch, OPENING_STEPS));
    let bin = room.try_into().unwrap_or(u64::MAX);
    let fits = |(_, outcome): &(_, State)| answer_count(game, outcome) <= room;
    answer_count(game, state) > room
        && for_each_move(game, state, &tally, bin, &mut meter, |mv, _, meter| {
            let outcomes = outcomes(game, state, mv, meter)?;
            let does_fit = outcomes.is_some_and(|all| all.iter().all(fits));
            Ok(if does_fit { Break(()) } else { Continue(()) })
        })
        .is_ok_and(|listed| listed.is_continue())
}
