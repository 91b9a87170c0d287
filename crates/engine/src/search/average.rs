//! The least average, by branch and bound on the *total*: the rounds of all cases, added up.
//!
//! A state's total is its number of cases plus the totals of the outcomes of its best move. It is
//! at least the Huffman sum of its answers (Huffman, 1952), since a strategy is a prefix code for
//! them.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use oddcoin_model::combinatorics::huffman_sum;
use oddcoin_model::limits;
use oddcoin_model::run::{Halt, Meter, Watch};

use super::bounds::{ANY_ROUNDS, room, rules_out};
use super::listing::{Tally, for_each_move};
use super::state::{
    Game, Move, State, Witness, answer_count, children, families, outcomes, verdict,
};
use crate::table::Table;

/// The total of a state without a strategy. Sums of a few such still fit.
const NEVER: u128 = 1 << 100;
/// The most cases whose totals stay below that.
pub(crate) const MOST_CASES: u128 = 1 << 63;
/// With more answers than this, of unequal weights, the Huffman sum costs more than it saves.
const MOST_HUFFMAN_ANSWERS: u128 = 4_096;
/// Moves are collected and tried, the most promising first, in batches of this size.
const BATCH: usize = 1_024;

/// What is known of a state's total.
#[derive(Clone, Default)]
pub(crate) struct Total {
    pub least: u128,
    /// A strategy and its total.
    pub best: Option<(u128, Arc<Witness>)>,
}

impl Total {
    fn exact(&self) -> Option<&Arc<Witness>> {
        self.best.as_ref().filter(|(total, _)| *total == self.least).map(|(_, witness)| witness)
    }

    /// The total that a strategy must stay below to be of interest.
    fn bar(&self, limit: u128) -> u128 {
        self.best.as_ref().map_or(limit, |(total, _)| limit.min(*total))
    }
}

pub(crate) struct Averager<'a> {
    game: &'a Game<'a>,
    known: Table<(State, u32), Total>,
}

/// The least total of a state within so many rounds, or as much as is known when time runs out. Some
/// strategy is known to be of this `length`.
pub(crate) fn least_total(
    game: &Game,
    state: &State,
    (rounds, length): (u32, u32),
    bytes: u64,
    watch: &Watch,
) -> Total {
    let meter = &mut Meter::unlimited(watch);
    let mut averager = Averager::new(game, bytes);
    let mut total = averager.recall(state, rounds);
    let limit = state.case_count() * u128::from(length) + 1;
    averager.improve(state, (rounds, 0), limit, &mut total, meter).ok();
    // Among strategies of that total, one with a shorter worst case is better, if it is soon found.
    let meter = &mut Meter::new(watch, 1_000_000 + 2 * meter.spent());
    while let Some(fewer) = total.exact().and_then(|best| best.depth.checked_sub(1)) {
        let mut shorter = averager.recall(state, fewer);
        averager.improve(state, (fewer, 0), total.least + 1, &mut shorter, meter).ok();
        match shorter.best.filter(|(sum, _)| *sum == total.least) {
            None => break,
            best => total.best = best,
        }
    }
    total
}

impl<'a> Averager<'a> {
    pub fn new(game: &'a Game, bytes: u64) -> Self {
        Self { game, known: Table::new(bytes) }
    }

    /// A state's least total within so many rounds, or `limit` if that is less.
    pub fn least(
        &mut self,
        state: &State,
        rounds: u32,
        limit: u128,
        meter: &mut Meter,
    ) -> Result<u128, Halt> {
        let mut total = self.recall(state, rounds);
        self.improve(state, (rounds, 0), limit, &mut total, meter)?;
        Ok(total.least.min(limit))
    }

    fn recall(&mut self, state: &State, rounds: u32) -> Total {
        if let Some(verdict) = verdict(self.game, state) {
            return Total { least: 0, best: Some((0, Witness::stop(verdict))) };
        }
        let known = self.known.get(&(state.clone(), rounds)).cloned();
        known.unwrap_or_else(|| Total { least: bound(self.game, state, rounds), best: None })
    }

    /// Makes `total` exact, or shows that it is at least `limit`.
    fn improve(
        &mut self,
        state: &State,
        (rounds, made): (u32, u32),
        limit: u128,
        total: &mut Total,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        // The bound is often attained, and a search for just that is cut the most.
        for limit in [limit.min(total.least + 1), limit] {
            if total.least < total.bar(limit) {
                self.try_all_moves(state, (rounds, made), limit, total, meter)?;
                total.least = total.bar(limit);
                let bytes = state.bytes() + total.best.as_ref().map_or(0, |(_, best)| best.bytes());
                self.known.update(&(state.clone(), rounds), bytes, |known| *known = total.clone());
            }
        }
        Ok(())
    }

    fn try_all_moves(
        &mut self,
        state: &State,
        (rounds, made): (u32, u32),
        limit: u128,
        total: &mut Total,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if made == limits::WEIGHINGS {
            return Err(Halt);
        }
        let (game, cases) = (self.game, state.case_count());
        let after = if rounds == ANY_ROUNDS { rounds } else { rounds - 1 };
        let tally = Tally::of_answers(game, state);
        let mut room = room(game, state, after);
        if game.answers_are_cases && !game.has_changes {
            room = room.min(largest_outcome(game.branching, cases, total.bar(limit)) as u64);
        }
        let mut batch: Vec<(u128, Move)> = Vec::new();
        let mut try_batch =
            |batch: &mut Vec<(u128, Move)>, total: &mut Total, meter: &mut Meter| {
                batch.sort_by_cached_key(|(estimate, mv)| (*estimate, mv.coins(game)));
                for (estimate, mv) in batch.drain(..) {
                    if estimate < total.bar(limit) && total.exact().is_none() {
                        let found =
                            self.try_move(state, mv, (after, made + 1), total.bar(limit), meter)?;
                        total.best = found.or(total.best.take());
                    }
                }
                Ok(if total.exact().is_some() { Break(()) } else { Continue(()) })
            };
        let listed = for_each_move(game, state, &tally, room, meter, |mv, bins, meter| {
            let estimate = if game.answers_are_cases {
                tally.loads(bins).map(|load| even_huffman_sum(game.branching, load.into())).sum()
            } else {
                let Some(outcomes) = outcomes(game, state, mv, meter)? else {
                    return Ok(Continue(()));
                };
                outcomes.iter().map(|(_, outcome)| bound(game, outcome, after)).sum::<u128>()
            };
            if cases + estimate < total.bar(limit) {
                batch.push((cases + estimate, mv.clone()));
            }
            let is_full = batch.len() >= if limit == total.least + 1 { 4 } else { BATCH };
            if is_full { try_batch(&mut batch, total, meter) } else { Ok(Continue(())) }
        })?;
        if listed.is_continue() {
            try_batch(&mut batch, total, meter).map(drop)?;
        }
        Ok(())
    }

    /// The move's total and strategy, if that is below `limit`.
    fn try_move(
        &mut self,
        state: &State,
        mv: Move,
        depths: (u32, u32),
        limit: u128,
        meter: &mut Meter,
    ) -> Result<Option<(u128, Arc<Witness>)>, Halt> {
        let Some(outcomes) = outcomes(self.game, state, &mv, meter)? else { return Ok(None) };
        let children = children(self.game, &mv, outcomes, ANY_ROUNDS, meter)?;
        let least: Vec<u128> =
            children.iter().map(|c| self.recall(&c.state, depths.0).least).collect();
        let mut sum = state.case_count() + least.iter().sum::<u128>();
        let mut witnesses = Vec::new();
        for (child, least) in children.iter().zip(least) {
            if sum >= limit {
                return Ok(None);
            }
            let (others, mut total) = (sum - least, self.recall(&child.state, depths.0));
            self.improve(&child.state, depths, limit - others, &mut total, meter)?;
            let Some(witness) = total.exact() else { return Ok(None) };
            witnesses.push(Arc::clone(witness));
            sum = others + total.least;
        }
        Ok((sum < limit).then(|| (sum, Witness::weigh(mv, children.into_iter().zip(witnesses)))))
    }
}

/// A lower bound on a state's total.
fn bound(game: &Game, state: &State, rounds: u32) -> u128 {
    if verdict(game, state).is_some() {
        0
    } else if rules_out(game, state, rounds) {
        NEVER
    } else if game.answers_are_cases {
        even_huffman_sum(game.branching, state.case_count())
    } else if !game.has_one_answer_a_case() || answer_count(game, state) > MOST_HUFFMAN_ANSWERS {
        state.case_count()
    } else {
        let weights = families(game, state).into_iter().flat_map(|family| {
            let cases: u128 = family
                .patterns
                .iter()
                .map(|&pattern| state.ways(state.pattern(pattern).shares))
                .sum();
            std::iter::repeat_n(cases / family.answers, family.answers as usize)
        });
        huffman_sum(game.branching, weights)
    }
}

/// The [`huffman_sum`] for leaves of weight 1: all lie at two neighbouring depths.
fn even_huffman_sum(branching: u128, leaves: u128) -> u128 {
    let Some(depth) = leaves.checked_ilog(branching) else { return 0 };
    let beyond = leaves - branching.pow(depth);
    leaves * u128::from(depth) + beyond + beyond.div_ceil(branching - 1)
}

/// No outcome of a move whose total is below `limit` has more of the equally likely cases.
///
/// A Huffman sum lies on or above its convex hull, `hull`, so the other outcomes cost at least an
/// even split of the rest; and past an even share, that estimate grows with the large outcome.
fn largest_outcome(branching: u128, cases: u128, limit: u128) -> u128 {
    let b = branching as f64;
    let hull = |leaves: f64| {
        let lines = (0..64)
            .map(|depth| leaves * f64::from(depth) + (leaves - b.powi(depth)) * b / (b - 1.0));
        lines.take(2 + cases.ilog(branching) as usize).fold(0.0, f64::max)
    };
    let is_too_large = |size: u128| {
        let estimate = hull(size as f64) + (b - 1.0) * hull((cases - size) as f64 / (b - 1.0));
        (cases as f64 + estimate) * (1.0 - 1e-9) > (limit - 1) as f64
    };
    let (mut fits, mut too_large) = (cases.div_ceil(branching), cases);
    while fits + 1 < too_large {
        let middle = fits.midpoint(too_large);
        if is_too_large(middle) { too_large = middle } else { fits = middle }
    }
    fits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_is_huffmans_sum() {
        for (branching, leaves) in itertools::iproduct!(2..6, 0..100) {
            let by_heap = huffman_sum(branching, std::iter::repeat_n(1, leaves));
            assert_eq!(even_huffman_sum(branching, leaves as u128), by_heap);
        }
    }

    #[test]
    fn no_split_below_the_limit_has_a_larger_outcome() {
        for (a, b, c) in itertools::iproduct!(1..30, 1..30, 0..30) {
            let sums: u128 = [a, b, c].iter().map(|&leaves| even_huffman_sum(3, leaves)).sum();
            assert!(largest_outcome(3, a + b + c, a + b + c + sums + 1) >= a);
        }
    }
}
