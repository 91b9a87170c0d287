//! Guesses at which states are hard and which moves are good. They only order the search.

use std::cmp::Reverse;

use super::bounds::demand;
use super::state::{Child, Game, State, answer_count, verdict};

/// How hard a state looks, with about so many rounds left. It is 0 once there is a verdict.
pub(crate) fn hardness(game: &Game, state: &State, rounds: u32) -> f64 {
    if verdict(game, state).is_some() {
        0.0
    } else if game.names_coins() {
        demand(game, state, rounds).pressure()
    } else {
        // Few answers say little. What makes such a state hard is having many kinds of case.
        let size = (state.case_count() as f64).powf(0.25);
        (state.pattern_count() as f64).sqrt() * size * answer_count(game, state) as f64
    }
}

/// Puts first the outcome that is most likely to defeat the move.
pub(crate) fn hardest_first(game: &Game, children: &mut [Child], rounds: u32) {
    children.sort_by_cached_key(|child| Reverse(hardness(game, &child.state, rounds).to_bits()));
}
