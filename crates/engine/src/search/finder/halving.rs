//! Halving: a quick way to some strategy where one fake, or some genuine coins, are sought.
//!
//! Take coins that are sure to hold such a coin, if there is any, and weigh half of them against
//! the other half. Where all fakes are off in one known direction, one pan is then sure to hold
//! one, with the odd coin if the pans were even. Elsewhere it is a guess, like any other move.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::puzzle::fakes_in;

use super::climb::Draft;
use crate::scope;
use crate::search::state::{Game, Move, Pattern, State};

/// The halving move, if repeating it would end with at most `rounds` more after it.
pub(crate) fn halving(game: &Game, state: &State, rounds: u32, rng: &mut Rng) -> Option<Move> {
    if game.names_coins() || !game.puzzle.is_in(scope::halving) {
        return None;
    }
    let lacking = game.most_suspects.map_or(1, |most| state.suspects() - most);
    let groups = match lacking {
        1 => sure_groups(game.question.seeks_fake().unwrap_or(true), state),
        _ => vec![purest_group(state, lacking, rounds)?],
    };
    let coins: u32 = groups.iter().map(|&group| state.groups[group].size).sum();
    if coins < 2 || lacking == 1 && (coins - 1).ilog2() > rounds {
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

/// Where several genuine coins are `lacking`: a group that halving leaves with so many and no fake. The
/// better half of a group holds at most half of its fakes.
fn purest_group(state: &State, lacking: u32, rounds: u32) -> Option<usize> {
    let fakes = state.most_fakes();
    let halvings = |group: usize| fakes[group].ilog2() + 1;
    let is_enough = |&it: &usize| state.groups[it].size.unbounded_shr(halvings(it)) >= lacking;
    let groups = state.suspect_groups().filter(is_enough);
    groups.min_by_key(|&it| halvings(it)).filter(|&it| halvings(it) - 1 <= rounds)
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
