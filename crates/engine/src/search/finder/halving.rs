//! Binary search for one fake or for some genuine coins. Its move is the first of the finder's
//! [`candidates`](super::candidates) where the goal asks only for such examples.
//!
//! Take a set of coins that is sure to hold a sought coin, if there is any, and weigh half of it against
//! the other half. Say that 9 coins hold some light fakes, and 4 are weighed against 4. If one pan rises,
//! it holds a fake. If they balance, both pans hold a fake or neither does, so either pan together with the
//! ninth coin holds one.
//!
//! That argument needs all fakes to be off in one known direction. Elsewhere the move is only a guess.
//! Nothing rests on it, since the finder works out the outcomes of this move like those of any other.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::puzzle::fakes_in;

use super::climb::DraftMove;
use crate::scope;
use crate::search::state::{Game, Move, Pattern, State};

/// The halving move, if repeated halving would need at most `rounds` more rounds after it.
pub(crate) fn halving(game: &Game, state: &State, rounds: u32, rng: &mut Rng) -> Option<Move> {
    if game.names_all_fakes() || !game.puzzle.is_in(scope::halving) {
        return None;
    }
    // The number of coins that must still be identified.
    let lacking = game.most_suspects.map_or(1, |most| state.suspects() - most);
    let groups = match lacking {
        1 => hitting_groups(game.question.seeks_fake().unwrap_or(true), state),
        _ => vec![purest_group(state, lacking, rounds)?],
    };
    let coins: u32 = groups.iter().map(|&group| state.groups[group].size).sum();
    if coins < 2 || lacking == 1 && (coins - 1).ilog2() > rounds {
        return None;
    }
    let mut draft = DraftMove::new(game, state, rng);
    // For the left and the right pan: its sign, and the coins that it still needs. On a scale with one pan,
    // the second half stays off.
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
    draft.even_out(rng)
}

/// Where `lacking` more genuine coins must be found: the group that needs the fewest halvings to be rid of
/// its fakes, among those that would then still have `lacking` coins. The better half of a group holds at
/// most half of its fakes, so `f` fakes are gone after `log2(f) + 1` halvings, rounded down.
fn purest_group(state: &State, lacking: u32, rounds: u32) -> Option<usize> {
    let fakes = state.most_fakes();
    let halvings = |group: usize| fakes[group].ilog2() + 1;
    let is_enough = |&it: &usize| state.groups[it].size.unbounded_shr(halvings(it)) >= lacking;
    let groups = state.suspect_groups().filter(is_enough);
    groups.min_by_key(|&it| halvings(it)).filter(|&it| halvings(it) - 1 <= rounds)
}

/// Groups that together hold a coin of the sought kind in every case that has one, largest first.
///
/// This is a minimal hitting set. It starts from all groups and drops each one that the others make
/// unnecessary, beginning with the largest so that few coins remain.
fn hitting_groups(seeks_fake: bool, state: &State) -> Vec<usize> {
    let holds = |pattern: Pattern, group: usize| {
        let fakes = fakes_in(pattern.shares, group as u32);
        if seeks_fake { fakes > 0 } else { fakes < state.groups[group].size }
    };
    let mut groups = state.placed_groups().rev().collect_vec();
    groups.sort_by_key(|&group| Reverse(state.groups[group].size));
    // For each pattern, the number of groups not yet dropped that hold a sought coin.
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
