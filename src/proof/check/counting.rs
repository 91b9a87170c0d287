//! The counting fact: a strategy needs a run of results for each answer that it gives.
//!
//! Where a number is too large, the answers are understated and the room is overstated.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use super::budget::{Budget, Halting};
use super::file::TooFew;
use super::state::{Pick, Picks, State, picked, tidy};
use super::terms::{Asked, Terms};
use super::weighings::{for_each_weighing, split};
use crate::combinatorics::binomial;

#[derive(Clone, Copy)]
pub(crate) struct Count {
    /// Every strategy gives so many different answers or more. It is 1 just if one fits all cases.
    pub answers: u128,
    /// No strategy within the weighings ends in more ways.
    pub room: u128,
}

impl Count {
    pub fn of(
        terms: Terms,
        state: &State,
        weighings: TooFew,
        budget: &mut Budget,
    ) -> Halting<Self> {
        let by_groups = terms.pan.is_some() || matches!(terms.asked(), Asked::Coin { .. });
        budget.spend(state.extent().saturating_mul(if by_groups {
            state.groups.len()
        } else {
            1
        }))?;
        let room = match weighings.or_else(|| most_weighings(state)) {
            Some(weighings) => room(terms, state, weighings, budget)?,
            None => u128::MAX,
        };
        Ok(Self { answers: answers(terms, state), room })
    }

    /// Whether the answers do not fit a room of 2 for each weighing, and no weighing of the state
    /// has three outcomes. A later weighing is one of those, made with fewer cases.
    pub fn refutes_with_two_outcomes(
        self,
        terms: Terms,
        state: &State,
        weighings: TooFew,
        budget: &mut Budget,
    ) -> Halting<bool> {
        let room = weighings.map_or(u128::MAX, |weighings| 2_u128.saturating_pow(weighings));
        let count = Self { room, ..self };
        if !count.refutes() {
            return Ok(false);
        }
        let listing = for_each_weighing(terms, state, budget, &mut |weighing, budget| {
            let outcomes = split(terms, state, weighing, budget)?.outcomes.len();
            Ok(if outcomes < 3 { Continue(()) } else { Break(()) })
        })?;
        Ok(listing.is_continue())
    }

    pub fn refutes(self) -> bool {
        self.answers > self.room
    }
}

fn answers(terms: Terms, state: &State) -> u128 {
    match terms.asked() {
        // Such an answer is itself a pattern, with what it says of each fake in place of the
        // offset.
        Asked::Labels(label) => {
            let labelled = |pattern: &Picks| {
                tidy(pattern.iter().map(|pick| Pick { value: label(pick.value), ..*pick }))
            };
            let answers = state.patterns.iter().map(labelled).sorted_unstable().dedup();
            answers.map(|answer| state.ways(&answer)).fold(0, u128::saturating_add)
        }
        Asked::Fact(fact) => {
            let facts = state.patterns.iter().map(|pattern| {
                let offsets = pattern.iter().map(|p| i128::from(p.value) * i128::from(p.count));
                fact(pattern.iter().map(|pick| i128::from(pick.count)).sum(), offsets.sum())
            });
            facts.unique().count() as u128
        }
        Asked::Coin { is_fake } => coins_to_name(is_fake, state),
    }
}

/// The coins of a group that are a right answer in a case of the pattern, where any one will do.
fn right_coins(is_fake: bool, state: &State, pattern: &[Pick], group: u32) -> u32 {
    match is_fake {
        true => picked(pattern, group),
        false if state.group(group).spare => 0,
        false => state.group(group).size - picked(pattern, group),
    }
}

/// Whether the goal asks for one coin, and the pattern's cases have none to name.
pub(crate) fn has_no_answer(terms: Terms, state: &State, pattern: &[Pick]) -> bool {
    let Asked::Coin { is_fake } = terms.asked() else { return false };
    (0..state.groups.len() as u32).all(|group| right_coins(is_fake, state, pattern, group) == 0)
}

/// The named coins must cover all cases between them, and each covers only so many.
fn coins_to_name(is_fake: bool, state: &State) -> u128 {
    let right = |pattern: &[Pick], group| right_coins(is_fake, state, pattern, group);
    let always_right = |(group, size)| state.patterns.iter().all(|p| right(p, group) == size);
    if (0..).zip(state.groups.iter().map(|group| group.size)).any(always_right) {
        return 1;
    }
    state.case_count().div_ceil(most_cases_of_a_coin(state, right).max(1)).max(2)
}

/// The most cases in which one coin has a property that `coins` of its group have in each pattern.
fn most_cases_of_a_coin(state: &State, coins: impl Fn(&[Pick], u32) -> u32) -> u128 {
    let ways = state.patterns.iter().map(|pattern| state.ways(pattern)).collect_vec();
    let of_group = |group: u32| {
        let patterns = state.patterns.iter().zip(&ways);
        let pairs =
            patterns.map(|(pattern, ways)| ways.saturating_mul(coins(pattern, group).into()));
        match pairs.fold(0, u128::saturating_add) {
            u128::MAX => u128::MAX,
            pairs => pairs / u128::from(state.group(group).size),
        }
    };
    (0..state.groups.len() as u32).map(of_group).max().unwrap_or(0)
}

/// Each weighing that tells anything costs a suspect one use, so limited uses limit the weighings.
fn most_weighings(state: &State) -> Option<u32> {
    let mut suspects =
        state.groups.iter().zip(state.suspects()).filter(|&(_, is_suspect)| is_suspect);
    suspects
        .try_fold(0_u32, |sum, (group, _)| sum.checked_add(group.size.checked_mul(group.uses?)?))
}

fn room(terms: Terms, state: &State, weighings: u32, budget: &mut Budget) -> Halting<u128> {
    let mut room = 3_u128.saturating_pow(weighings);
    if !terms.tiny {
        return Ok(room);
    }
    // Pans that tell anything hold equally many coins, so they tilt only with a fake on them.
    if let Some(pan) = terms.pan {
        // Only so many cases have a fake on the pans, and each case ends in one way.
        let tilting = most_cases_of_a_coin(state, picked).saturating_mul(2 * u128::from(pan));
        budget.spend(weighings as usize)?;
        let grown = |room: u128, _| room.saturating_add(room.saturating_mul(2).min(tilting));
        room = (0..weighings).fold(1, grown);
    }
    if let Some(most_tilts) = most_uses_of_the_fakes(state) {
        // A case sees no more tilts than its fakes have uses. 128 of them fill any count.
        let runs = (0..=most_tilts.min(weighings).min(128)).map(|tilts| {
            binomial(weighings.into(), tilts.into()).saturating_mul(2_u128.saturating_pow(tilts))
        });
        room = room.min(runs.fold(0, u128::saturating_add));
    }
    Ok(room)
}

fn most_uses_of_the_fakes(state: &State) -> Option<u32> {
    let uses = |sum: u32, pick: &Pick| {
        sum.checked_add(pick.count.checked_mul(state.group(pick.group).uses?)?)
    };
    let mut patterns = state.patterns.iter();
    patterns.try_fold(0, |most: u32, pattern| Some(most.max(pattern.iter().try_fold(0, uses)?)))
}
