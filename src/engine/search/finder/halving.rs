//! Halving: a quick way to some strategy where one fake, or one genuine coin, is sought.
//!
//! Take coins that are sure to hold such a coin, if there is any, and weigh half of them against
//! the other half. Where all fakes are off in one known direction, one pan is then sure to hold
//! one, with the odd coin if the pans were even. Elsewhere it is a guess, like any other move.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;

use super::climb::Draft;
use crate::engine::scope;
use crate::engine::search::state::{Game, Move, Pattern, State};
use crate::puzzle::fakes_in;

/// The halving move, if repeating it would end with at most `rounds` more after it.
pub(crate) fn halving(game: &Game, state: &State, rounds: u32, rng: &mut Rng) -> Option<Move> {
    if game.names_coins() || !game.puzzle.is_in(scope::halving) {
        return None;
    }
    let groups = sure_groups(game.question.seeks_fake().unwrap_or(true), state);
    let coins: u32 = groups.iter().map(|&group| state.groups[group].size).sum();
    if coins < 2 || (coins - 1).ilog2() > rounds {
        return None;
    }
    let mut draft = Draft::new(game, state, rng);
    let mut lacking = [(1, coins / 2), (-1, coins / 2)];
    for group in groups {
        let mut free = state.groups[group].size;
        for (sign, lacking) in &mut lacking {
            let (load, count) = (game.on_scale(0, *sign), free.min(*lacking));
            if game.allows_load(load) {
                draft.shift(group, 0, load, count);
            }
            (free, *lacking) = (free - count, *lacking - count);
        }
    }
    draft.evened(rng)
}

/// Groups that hold a coin of the sought kind in every case that has one, largest first. None of
/// them can be spared.
fn sure_groups(seeks_fake: bool, state: &State) -> Vec<usize> {
    let holds = |pattern: Pattern, group: usize| {
        let fakes = fakes_in(pattern.shares, group as u32);
        if seeks_fake { fakes > 0 } else { fakes < state.groups[group].size }
    };
    let mut groups = state.placed_groups().rev().collect_vec();
    groups.sort_by_key(|&group| Reverse(state.groups[group].size));
    let holders = |pattern| groups.iter().filter(|&&group| holds(pattern, group)).count();
    let mut holders = state.patterns().map(holders).collect_vec();
    groups.retain(|&group| {
        let is_needed =
            state.patterns().zip(&holders).any(|(pattern, &n)| n == 1 && holds(pattern, group));
        if !is_needed {
            state
                .patterns()
                .zip(&mut holders)
                .for_each(|(pattern, n)| *n -= usize::from(holds(pattern, group)));
        }
        is_needed
    });
    groups
}
