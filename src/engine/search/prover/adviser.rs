//! The provers, as the writer of proofs consults them. Nothing that they say is trusted there.

use super::Prover;
use super::endless::Endless;
use crate::Puzzle;
use crate::engine::search::state::{FULL, Game, Group, Kind, Position, State, reduce};
use crate::error::Result;
use crate::puzzle::Share;
use crate::run::{Halt, Meter, Watch};
use crate::solution::Ruling;

/// A state in the search's own form.
pub(crate) struct Query(State);

pub(crate) struct Adviser<'a> {
    game: &'a Game<'a>,
    prover: Prover<'a>,
    endless: Endless<'a>,
    meter: Meter<'a>,
}

impl Adviser<'_> {
    /// Runs `job` with an adviser for the states of a puzzle on honest scales.
    pub fn consult<T>(
        puzzle: &Puzzle,
        watch: &Watch,
        job: impl FnOnce(&mut Adviser) -> T,
    ) -> Result<T> {
        let (game, bytes) = (&Game::new(puzzle)?, watch.options.memory_limit / 2);
        let (prover, endless) = (Prover::new(game, bytes), Endless::new(game, bytes));
        Ok(job(&mut Adviser { game, prover, endless, meter: Meter::unlimited(watch) }))
    }

    /// The state with these groups of coins, each as its size, weight, uses left and whether it is
    /// spare, and these patterns.
    pub fn query(
        &self,
        groups: impl Iterator<Item = (u32, Option<i64>, Option<u32>, bool)>,
        patterns: impl Iterator<Item = impl Iterator<Item = Share>>,
    ) -> Query {
        let group = |(size, weight, uses, is_spare)| Group {
            size,
            kind: Kind::new(self.game, weight, uses, is_spare),
        };
        let mut state = State::new(groups.map(group).collect());
        patterns.for_each(|shares| state.push_pattern(shares, FULL));
        Query(reduce(self.game, &state).0)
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
        Ok(self.endless.decide(&position, &mut self.meter)?.is_err())
    }
}
