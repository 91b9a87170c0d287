//! The finder: tries promising moves, and gives up on a state once it has wasted its allowance.
//!
//! What it returns for a state depends only on the state, the rounds and the finder's settings.
//! So neither its table nor its threads can change the result.

mod anneal;
mod candidates;
mod climb;
mod halving;

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::bounds::{ANY_ROUNDS, least_rounds, rules_out};
use super::rank::hardest_first;
use super::state::{Child, Game, Move, State, Table, Witness, children, outcomes, verdict};
use crate::limits;
use crate::run::{Halt, Meter, Watch};
use candidates::Candidates;

/// The steps that a state one round from its end may waste.
const LEAST_ALLOWANCE: f64 = 20_000.0;
/// States with this many cases have their outcomes solved in parallel.
const PARALLEL_CASES: u128 = 1_000;

/// A strategy, or the steps that were wasted on looking for one.
pub(crate) type Attempt = Result<Arc<Witness>, u64>;

pub(crate) struct Finder<'a> {
    game: &'a Game<'a>,
    watch: &'a Watch,
    seed: u64,
    /// The factor by which a state's allowance exceeds that of its outcomes.
    growth: f64,
    attempts: Mutex<Table<(State, u32), Attempt>>,
}

/// A strategy within `rounds`, wasting at most about `steps` on failures.
pub(crate) fn find(
    game: &Game,
    state: &State,
    rounds: u32,
    effort: &Effort,
    watch: &Watch,
) -> Option<Arc<Witness>> {
    let levels = levels(game, rounds, least_rounds(game, state)).max(1);
    let growth = (effort.steps as f64 / LEAST_ALLOWANCE).powf(1.0 / f64::from(levels));
    let attempts = Mutex::new(Table::new(effort.bytes));
    Finder { game, watch, seed: effort.seed, growth, attempts }.attempt(state, rounds, 0).ok()
}

pub(crate) struct Effort {
    pub steps: u64,
    pub bytes: u64,
    pub seed: u64,
}

/// The rounds over which the search below a state spreads its effort.
fn levels(game: &Game, rounds: u32, least: u32) -> u32 {
    if game.names_coins() || rounds == ANY_ROUNDS { rounds.min(least + 2) } else { rounds }
}

impl Finder<'_> {
    fn attempt(&self, state: &State, rounds: u32, made: u32) -> Attempt {
        if let Some(verdict) = verdict(self.game, state) {
            return Ok(Witness::stop(verdict));
        }
        let key = (state.clone(), rounds);
        let table = || self.attempts.lock().expect("no thread panics with the table");
        if let Some(attempt) = table().get(&key) {
            return attempt.clone();
        }
        let least = least_rounds(self.game, state);
        if least > rounds || made + least > limits::WEIGHINGS || self.watch.must_stop() {
            return Err(0);
        }
        let levels = levels(self.game, rounds, least);
        let allowance = (LEAST_ALLOWANCE * self.growth.powi(levels as i32)) as u64;
        let rng = Rng::with_seed(FxBuildHasher.hash_one((self.seed, state)));
        let attempt = if anneal::suits(self.game, state, rounds) {
            anneal::solve(self.game, state, rounds.min(least + 8), allowance, rng, self.watch)
        } else {
            let after = if rounds == ANY_ROUNDS { rounds } else { rounds - 1 };
            let horizon = if self.game.names_coins() { after.min(least) } else { after };
            let moves = Candidates::new(self.game, state, (after, horizon), self.watch, rng);
            self.try_moves(state, moves, (after, made), allowance)
        };
        let bytes = state.bytes() + attempt.as_ref().map_or(0, |witness| witness.bytes());
        table().insert(key, attempt, bytes).clone()
    }

    /// `after` rounds are left after the move, and `made` came before it.
    fn try_moves(
        &self,
        state: &State,
        mut moves: Candidates,
        (after, made): (u32, u32),
        allowance: u64,
    ) -> Attempt {
        // Coming up with the first move is not waste, so it may take longer.
        let first_move = 5_000_000 + 20_000 * state.shares().len() as u64;
        let mut meter = Meter::new(self.watch, allowance.saturating_add(first_move));
        let mut wasted_below = 0;
        for tried in 0.. {
            if moves.are_used_up() || tried > 1 && meter.spent() + wasted_below > allowance {
                break;
            }
            match self.try_next(state, &mut moves, (after, made), &mut meter) {
                Ok(Ok(witness)) => return Ok(witness),
                Ok(Err(wasted)) => wasted_below += wasted,
                Err(Halt) => break,
            }
            if wasted_below > allowance {
                break;
            }
        }
        Err(meter.spent() + wasted_below)
    }

    fn try_next(
        &self,
        state: &State,
        moves: &mut Candidates,
        (after, made): (u32, u32),
        meter: &mut Meter,
    ) -> Result<Attempt, Halt> {
        let game = self.game;
        meter.spend(10)?;
        let Some(mv) = moves.next(meter)? else { return Ok(Err(0)) };
        let Some(outcomes) = outcomes(game, state, &mv, meter)? else { return Ok(Err(0)) };
        if outcomes.iter().any(|(_, outcome)| rules_out(game, outcome, after)) {
            return Ok(Err(0));
        }
        let mut children = children(game, &mv, outcomes, meter)?;
        hardest_first(game, &mut children, after.min(limits::WEIGHINGS).min(30));
        let in_parallel = game.names_coins() && state.case_count() >= PARALLEL_CASES;
        Ok(self.solve_children(mv, children, (after, made + 1), in_parallel))
    }

    /// Solves each different child once. The first failure in their order is the one reported.
    fn solve_children(
        &self,
        mv: Move,
        children: Vec<Child>,
        (rounds, made): (u32, u32),
        in_parallel: bool,
    ) -> Attempt {
        let is_repeat = |at: usize| at > 0 && children[at - 1].state == children[at].state;
        let first_failure = AtomicUsize::new(usize::MAX);
        let solve = |at: usize| {
            (!is_repeat(at) && at < first_failure.load(Ordering::Relaxed)).then(|| {
                let attempt = self.attempt(&children[at].state, rounds, made);
                if attempt.is_err() {
                    first_failure.fetch_min(at, Ordering::Relaxed);
                }
                attempt
            })
        };
        let attempts: Vec<Option<Attempt>> = if in_parallel {
            (0..children.len()).into_par_iter().map(solve).collect()
        } else {
            (0..children.len()).map(solve).collect()
        };
        let mut witnesses: Vec<Arc<Witness>> = Vec::with_capacity(children.len());
        for attempt in attempts {
            witnesses.push(attempt.unwrap_or_else(|| witnesses.last().cloned().ok_or(0))?);
        }
        Ok(Witness::weigh(mv, children.into_iter().zip(witnesses)))
    }
}
