//! The prover: an exhaustive search that refutes a state, or solves it on the way.
//!
//! A state is refuted if a bound says so, or if every move has an outcome that is refuted with
//! one round fewer. Most refutations are shallow while most solutions are large, so the search
//! looks one round ahead, then two, and so on: iterative deepening (Korf, 1985).

mod adviser;
mod dominance;
mod endless;
mod obstacles;

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

pub(crate) use adviser::{Adviser, Query};
use dominance::Dominance;
pub(crate) use endless::Endless;
pub(crate) use obstacles::plain_obstacle;

use super::bounds::{room, rules_out};
use super::listing::{Tally, for_each_move, has_shapes, last_move};
use super::rank::hardest_first;
use super::state::{Game, Move, State, Table, Witness, children, mirror_image, outcomes, verdict};
use crate::run::{Halt, Meter};
use crate::solution;

/// Moves are collected and tried, the most even first, in batches that grow to this size.
const LARGEST_BATCH: usize = 2_048;

/// It is open if some move survives as far as the search has looked ahead.
type Ruling = solution::Ruling<Arc<Witness>>;

#[derive(Default)]
struct Known {
    /// The fewest rounds that are not refuted.
    least: u32,
    witness: Option<Arc<Witness>>,
    /// Rounds, and a look-ahead at which the state is still open with them.
    open: (u32, u32),
}

pub(crate) struct Prover<'a> {
    game: &'a Game<'a>,
    known: Table<State, Known>,
    dominance: Option<Dominance>,
}

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game, bytes: u64) -> Self {
        Self { game, known: Table::new(bytes / 4 * 3), dominance: Dominance::new(game, bytes / 4) }
    }

    /// Looks further and further ahead, up to `horizon` rounds, until the state is decided.
    pub fn settle(
        &mut self,
        state: &State,
        rounds: u32,
        horizon: u32,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let mut ahead = 1;
        loop {
            match self.judge(state, rounds, ahead, meter)? {
                Ruling::Open if ahead < horizon.min(rounds) => ahead += 1 + ahead / 4,
                ruling => return Ok(ruling),
            }
        }
    }

    fn judge(
        &mut self,
        state: &State,
        rounds: u32,
        ahead: u32,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        meter.spend(20 + 2 * state.shares().len())?;
        if let Some(verdict) = verdict(self.game, state) {
            return Ok(Ruling::Solved(Witness::stop(verdict)));
        }
        if let Some(ruling) = self.recall(state, rounds, ahead) {
            return Ok(ruling);
        }
        let ruling = if rounds == 1 && has_shapes(self.game, state) {
            match last_move(self.game, state, meter)? {
                Some(mv) => self.judge_move(state, mv, rounds, ahead, meter)?,
                None => Ruling::Refuted,
            }
        } else {
            self.judge_all_moves(state, rounds, ahead, meter)?
        };
        self.remember(state, rounds, ahead, &ruling);
        Ok(ruling)
    }

    /// The ruling, if it takes no search.
    fn recall(&mut self, state: &State, rounds: u32, ahead: u32) -> Option<Ruling> {
        if let Some(known) = self.known.get(state) {
            if let Some(witness) = known.witness.as_ref().filter(|witness| witness.depth <= rounds)
            {
                return Some(Ruling::Solved(Arc::clone(witness)));
            } else if rounds < known.least {
                return Some(Ruling::Refuted);
            } else if known.open.0 == rounds && ahead <= known.open.1 {
                return Some(Ruling::Open);
            }
        }
        let is_refuted = rules_out(self.game, state, rounds)
            || self.dominance.as_mut().is_some_and(|dominance| dominance.refutes(state, rounds));
        if is_refuted { Some(Ruling::Refuted) } else { (ahead == 0).then_some(Ruling::Open) }
    }

    fn remember(&mut self, state: &State, rounds: u32, ahead: u32, ruling: &Ruling) {
        let bytes = state.bytes();
        match ruling {
            Ruling::Open => self.known.update(state, bytes, |known| known.open = (rounds, ahead)),
            Ruling::Solved(witness) => self.known.update(state, bytes + witness.bytes(), |known| {
                known.witness = Some(Arc::clone(witness));
            }),
            Ruling::Refuted => {
                let image = (rounds > 1).then(|| mirror_image(self.game, state)).flatten();
                for state in std::iter::once(state).chain(&image) {
                    self.known
                        .update(state, bytes, |known| known.least = known.least.max(rounds + 1));
                    if let Some(dominance) = &mut self.dominance {
                        dominance.add(self.game, state, rounds);
                    }
                }
            }
        }
    }

    fn judge_all_moves(
        &mut self,
        state: &State,
        rounds: u32,
        ahead: u32,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let game = self.game;
        let tally = Tally::new(game, state, rounds - 1);
        let mut batch: Vec<(f64, Move)> = Vec::new();
        let mut batch_size = if ahead.min(rounds) == 1 { 1 } else { 16 * rounds as usize };
        let mut judge_batch = |batch: &mut Vec<(f64, Move)>, meter: &mut Meter| {
            batch.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, mv) in batch.drain(..) {
                match self.judge_move(state, mv, rounds, ahead, meter)? {
                    Ruling::Refuted => {}
                    ruling => return Ok(Break(ruling)),
                }
            }
            Ok(Continue(()))
        };
        let room = room(game, state, rounds - 1);
        let listed = for_each_move(game, state, &tally, room, meter, |mv, bins, meter| {
            meter.spend(4 * mv.parts.len())?;
            batch.push((tally.unevenness(bins), mv.clone()));
            if batch.len() < batch_size {
                return Ok(Continue(()));
            }
            batch_size = LARGEST_BATCH.min(2 * batch_size);
            judge_batch(&mut batch, meter)
        })?;
        let judged = if listed.is_break() { listed } else { judge_batch(&mut batch, meter)? };
        Ok(judged.break_value().unwrap_or(Ruling::Refuted))
    }

    fn judge_move(
        &mut self,
        state: &State,
        mv: Move,
        rounds: u32,
        ahead: u32,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let game = self.game;
        let fits = |outcomes: &Vec<(_, State)>| {
            !outcomes.iter().any(|(_, outcome)| rules_out(game, outcome, rounds - 1))
        };
        let Some(outcomes) = outcomes(game, state, &mv, meter)?.filter(fits) else {
            return Ok(Ruling::Refuted);
        };
        let mut children = children(game, &mv, outcomes, meter)?;
        hardest_first(game, &mut children, rounds - 1);
        // All outcomes get a glance before any gets a long look.
        let mut rulings = vec![Ruling::Open; children.len()];
        for look in itertools::Itertools::dedup([0, (ahead - 1).min(1), ahead - 1].into_iter()) {
            for (child, ruling) in children.iter().zip(&mut rulings) {
                if let Ruling::Open = ruling {
                    *ruling = self.judge(&child.state, rounds - 1, look, meter)?;
                }
                if let Ruling::Refuted = ruling {
                    return Ok(Ruling::Refuted);
                }
            }
        }
        let witnesses = rulings.into_iter().map(|ruling| match ruling {
            Ruling::Solved(witness) => Some(witness),
            _ => None,
        });
        Ok(witnesses.collect::<Option<Vec<_>>>().map_or(Ruling::Open, |witnesses| {
            Ruling::Solved(Witness::weigh(mv, children.into_iter().zip(witnesses)))
        }))
    }
}
