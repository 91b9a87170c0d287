//! The finder: tries promising moves, and gives up on a state once it has wasted its allowance.
//!
//! What it returns for a state depends only on the state, the rounds and the finder's settings.
//! So neither its table nor its threads can change the result.

mod anneal;
mod candidates;
mod climb;
mod halving;
mod listed;

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use oddcoin_model::limits;
use oddcoin_model::run::{Halt, Meter, Watch};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::bounds::{ANY_ROUNDS, least_rounds};
use super::state::{Child, Game, Move, State, Witness, answer_count, verdict};
use crate::portfolio::Turn;
use crate::scope;
use crate::table::Table;
use candidates::Candidates;

/// The finder may waste a turn's steps, and this many more for each answer that it has to reach.
const STEPS_AN_ANSWER: u64 = 300;
/// The most draws for a move that is wanted on its own.
const MOST_DRAWS: usize = 30;
/// The steps that a state one round from its end may waste.
const LEAST_ALLOWANCE: f64 = 20_000.0;
/// States with this many cases have their outcomes solved in parallel.
const PARALLEL_CASES: u128 = 1_000;

/// A state is listed once its patterns stand for fewer cases than this, on average.
const CASES_A_PATTERN: u128 = 30;
/// Smaller states are left to the search over groups, whose weighings are tidier.
const FEWEST_CASES: u128 = 7;
/// So many are first tried over groups, for the same reason.
const TIDY_CASES: u128 = 1_000;
/// So many cases are quickly listed; with few answers, one for so many steps of a turn.
const SHORT_LIST: u128 = 200_000;
const STEPS_A_LISTED_CASE: u64 = 4;
/// With more patterns than this, a state is listed anyway.
const MOST_PATTERNS: usize = 600;

/// When the finder leaves the search over groups for the one over [`listed`] cases.
#[derive(Clone, Copy, PartialEq)]
enum Lists {
    /// It stays with the groups, and gives up after so many steps in all.
    Never(u64),
    /// Once few coins are interchangeable any more.
    Late,
    AtOnce,
}

/// A strategy, or the steps that were wasted on looking for one.
pub(crate) type Attempt = Result<Arc<Witness>, u64>;

pub(crate) struct Finder<'a> {
    game: &'a Game<'a>,
    watch: &'a Watch,
    effort: &'a Effort,
    lists: Lists,
    /// The steps of the search over groups.
    spent: AtomicU64,
    /// The factor by which a state's allowance exceeds that of its outcomes.
    growth: f64,
    attempts: Mutex<Table<(State, u32), Attempt>>,
}

/// A strategy within `rounds`, wasting about as much as the `effort` allows on failures.
pub(crate) fn find(
    game: &Game,
    state: &State,
    rounds: u32,
    effort: &Effort,
    watch: &Watch,
) -> Option<Arc<Witness>> {
    let least = least_rounds(game, state);
    // Fakes that change could be turned round and round for ever.
    let rounds = if game.has_changes && rounds == ANY_ROUNDS { 4 * least + 8 } else { rounds };
    let levels = levels(game, rounds, least).max(1);
    let growth = (effort.steps as f64 / LEAST_ALLOWANCE).powf(1.0 / f64::from(levels));
    let attempt = |lists| {
        let (attempts, spent) = (Mutex::new(Table::new(effort.bytes)), AtomicU64::new(0));
        Finder { game, watch, effort, lists, spent, growth, attempts }
            .attempt(state, rounds, 0)
            .ok()
    };
    ways_to_list(game, state, effort).into_iter().find_map(attempt)
}

/// The searches that are tried, one after the other.
fn ways_to_list(game: &Game, state: &State, effort: &Effort) -> Vec<Lists> {
    let cases = state.case_count();
    if anneal::serves(game) || !listed::suits(game, state) {
        return vec![Lists::Late];
    }
    let over_groups = Lists::Never(effort.steps.saturating_mul(4));
    if !game.names_coins() {
        // Groups stay coarse, and a long list must wait for a turn that can pay for it.
        let is_short = cases <= u128::from(effort.steps / STEPS_A_LISTED_CASE);
        return [over_groups].into_iter().chain(is_short.then_some(Lists::AtOnce)).collect();
    } else if game.puzzle.most_fakes() == 1 {
        return vec![over_groups, Lists::AtOnce];
    }
    // Moves over groups ignore wear. Several scales cut the groups up at once, and small pans leave
    // long ways on which they hardly shrink.
    let has_small_pans = game.puzzle.rules().pan.is_some_and(|pan| pan < game.puzzle.coins() / 16);
    let lists_early = (game.slots > 1 || has_small_pans) && cases <= SHORT_LIST;
    let lists =
        if lists_early || !game.puzzle.is_in(scope::no_wear) { Lists::AtOnce } else { Lists::Late };
    if cases > TIDY_CASES { vec![lists] } else { vec![over_groups, lists] }
}

/// The moves that the finder would try first with so many rounds to go, each with its outcomes.
pub(crate) fn promising_moves<'a>(
    game: &'a Game,
    state: &'a State,
    rounds: u32,
    seed: u64,
    watch: &'a Watch,
) -> impl Iterator<Item = (Move, Vec<Child>)> + use<'a> {
    let (rng, mut meter) = (Rng::with_seed(seed), Meter::unlimited(watch));
    let mut moves = Candidates::new(game, state, (rounds, least_rounds(game, state)), watch, rng);
    (0..MOST_DRAWS)
        .map_while(move |_| moves.next_with_children(ANY_ROUNDS, &mut meter).ok())
        .flatten()
}

pub(crate) struct Effort {
    pub steps: u64,
    bytes: u64,
    pub seed: u64,
}

impl Effort {
    pub fn steps_for(answers: u128, turn: Turn) -> u64 {
        let answers = answers.min(limits::LISTED_CASES.into()) as u64;
        turn.steps.saturating_add(turn.scaled(STEPS_AN_ANSWER * answers))
    }

    pub fn new(game: &Game, state: &State, turn: Turn, watch: &Watch) -> Self {
        Self {
            steps: Self::steps_for(answer_count(game, state), turn),
            bytes: watch.options.memory_limit / 8 * 3,
            seed: turn.seed(watch),
        }
    }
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
        if least > rounds || made + least > limits::WEIGHINGS {
            return Err(0);
        } else if self.must_stop() {
            return Err(u64::MAX / 4096);
        }
        let levels = levels(self.game, rounds, least);
        let allowance = (LEAST_ALLOWANCE * self.growth.powi(levels as i32)) as u64;
        let rng = Rng::with_seed(FxBuildHasher.hash_one((self.effort.seed, state)));
        let should_list = self.should_list(state);
        let attempt = if should_list && anneal::suits(self.game, state, rounds) {
            anneal::solve(self.game, state, rounds.min(least + 8), allowance, rng, self.watch)
        } else if should_list && listed::suits(self.game, state) {
            let rounds = rounds.min(limits::WEIGHINGS - made);
            listed::solve(self.game, state, rounds, allowance, rng, self.watch)
        } else {
            let moves = Candidates::new(self.game, state, (rounds, least), self.watch, rng);
            let after = moves.rounds;
            self.try_moves(state, moves, (after, made), allowance)
        };
        let bytes = state.bytes() + attempt.as_ref().map_or(0, |witness| witness.bytes());
        table().insert(key, attempt, bytes).clone()
    }

    fn must_stop(&self) -> bool {
        matches!(self.lists, Lists::Never(most) if self.spent.load(Ordering::Relaxed) > most)
            || self.watch.must_stop()
    }

    fn should_list(&self, state: &State) -> bool {
        let (cases, patterns) = (state.case_count(), state.pattern_count());
        let is_spread = cases < CASES_A_PATTERN * patterns as u128 || patterns > MOST_PATTERNS;
        match self.lists {
            Lists::Never(_) => false,
            Lists::Late => cases >= FEWEST_CASES && is_spread && self.game.names_coins(),
            Lists::AtOnce => true,
        }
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
        let most = if let Lists::Never(most) = self.lists { most } else { u64::MAX };
        let mut meter = Meter::new(self.watch, allowance.saturating_add(first_move).min(most));
        let mut wasted_below = 0;
        for tried in 0.. {
            if moves.are_used_up() || tried > 1 && meter.spent() + wasted_below > allowance {
                break;
            }
            match self.try_next(state, &mut moves, (after, made), &mut meter) {
                Ok(Ok(witness)) => return Ok(witness),
                Ok(Err(wasted)) => {
                    wasted_below = wasted.saturating_add(wasted_below).min(u64::MAX / 2)
                }
                Err(Halt) => break,
            }
            if wasted_below > allowance || self.must_stop() {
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
        let before = meter.spent();
        let next = moves.next_with_children(after, meter);
        self.spent.fetch_add(meter.spent() - before, Ordering::Relaxed);
        let Some((mv, children)) = next? else { return Ok(Err(0)) };
        // A count of all steps must not depend on the threads.
        let in_parallel =
            game.names_coins() && state.case_count() >= PARALLEL_CASES && self.lists == Lists::Late;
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
