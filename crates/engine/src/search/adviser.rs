//! The provers, as the writer of proofs and the search for general plans consult them.

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::{Errors, Share};
use oddcoin_model::run::{Halt, Meter, Watch};
use oddcoin_model::{Case, Coin, Fake, Puzzle};

use super::average::Averager;
use super::bounds::ANY_ROUNDS;
use super::prover::{Endless, Prover};
use super::state::{Game, Group, Kind, Position, State, reduce};
use crate::finding::Ruling;

/// A state in the search's own form.
pub struct Query(State);

pub struct Adviser<'a> {
    game: &'a Game<'a>,
    prover: Prover<'a>,
    endless: Endless<'a>,
    averager: Averager<'a>,
    meter: Meter<'a>,
}

impl Adviser<'_> {
    /// Runs `job` with an adviser for the states of a puzzle.
    pub fn consult<T>(
        puzzle: &Puzzle,
        watch: &Watch,
        job: impl FnOnce(&mut Adviser) -> T,
    ) -> Result<T> {
        let (game, bytes) = (&Game::new(puzzle)?, watch.options.memory_limit / 2);
        let (prover, endless) = (Prover::new(game, bytes), Endless::new(game, bytes));
        Ok(job(&mut Adviser {
            game,
            prover,
            endless,
            averager: Averager::new(game, bytes),
            meter: Meter::unlimited(watch),
        }))
    }

    /// Whether no adaptive strategy settles these cases in so many rounds, when each coin has so many
    /// uses left.
    pub fn refutes_cases(
        &mut self,
        cases: &[(Case, Errors)],
        uses: impl Fn(Coin) -> Option<u32>,
        rounds: u32,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let (game, puzzle) = (self.game, self.game.puzzle);
        let alone = |coin| Group { size: 1, kind: Kind::new(game, puzzle.mass(coin), uses(coin)) };
        let mut state = State::new((0..puzzle.all_coins()).map(alone).collect());
        let share = |&Fake { coin, offset, habit, .. }: &Fake| Share {
            group: coin,
            offset,
            habit,
            count: 1,
        };
        for (case, trust) in cases.iter().map(|(case, it)| (case, game.trusts.after(*it))).unique()
        {
            state.push_pattern(case.iter().map(share), trust);
        }
        meter.spend(100 + 40 * (state.groups.len() + state.shares().len()))?;
        state.forget_wear(rounds);
        let ruling = self.prover.settle(&reduce(game, &state).0, rounds, rounds, meter)?;
        Ok(matches!(ruling, Ruling::Refuted))
    }

    /// The state with these groups of coins, each as its size, weight and uses left, and these patterns.
    pub fn query(
        &self,
        groups: impl Iterator<Item = (u32, Option<i64>, Option<u32>)>,
        patterns: impl Iterator<Item = (impl Iterator<Item = Share>, Errors)>,
    ) -> Query {
        let group = |(size, weight, uses)| Group { size, kind: Kind::new(self.game, weight, uses) };
        let mut state = State::new(groups.map(group).collect());
        let patterns =
            patterns.map(|(shares, wrong)| (shares.collect_vec(), self.game.trusts.after(wrong)));
        patterns.unique().for_each(|(shares, trust)| state.push_pattern(shares, trust));
        Query(reduce(self.game, &state).0)
    }

    /// Whether so many steps show that so many rounds are too few.
    pub fn soon_refutes(&mut self, Query(state): &Query, rounds: u32, steps: u64) -> bool {
        let meter = &mut Meter::new(self.meter.watch, steps);
        matches!(self.prover.settle(state, rounds, rounds, meter), Ok(Ruling::Refuted))
    }

    /// A state's least total within so many rounds, or `limit` if that is less. `None` if time runs out.
    pub fn least_total(
        &mut self,
        Query(state): &Query,
        rounds: Option<u32>,
        limit: u128,
    ) -> Option<u128> {
        self.averager.least(state, rounds.unwrap_or(ANY_ROUNDS), limit, &mut self.meter).ok()
    }

    /// The position of a state for which so many rounds, or any number, are too few: the one that
    /// takes the least looking ahead. `Some(None)` if all can be solved; `None` if time runs out.
    pub fn first_refuted(
        &mut self,
        queries: &[Query],
        rounds: Option<u32>,
    ) -> Option<Option<usize>> {
        for horizon in 1..=rounds.unwrap_or(1).max(1) {
            for (position, Query(state)) in queries.iter().enumerate() {
                if self.refutes(state, rounds, horizon).ok()? {
                    return Some(Some(position));
                }
            }
        }
        Some(None)
    }

    fn refutes(&mut self, state: &State, rounds: Option<u32>, horizon: u32) -> Result<bool, Halt> {
        if let Some(rounds) = rounds {
            let ruling = self.prover.settle(state, rounds, horizon, &mut self.meter)?;
            return Ok(matches!(ruling, Ruling::Refuted));
        }
        // Actual coins only serve to word the reason, so any will do.
        let members = state.groups.iter().map(|group| (0..group.size).collect()).collect();
        let position = Position { state: state.clone(), members };
        self.endless.is_hopeless(&position, &mut self.meter)
    }
}
