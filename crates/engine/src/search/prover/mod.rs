//! The prover: an exhaustive search that refutes a state, or solves it on the way.
//!
//! A state is refuted if a bound says so, or if every move has an outcome that is refuted with
//! one round fewer. Where counting is a good guide, most refutations are shallow while solutions
//! are large, so the search looks one round ahead, then two, and so on: iterative deepening (Korf,
//! 1985). Elsewhere it goes to the full depth at once, and learns from the parts of its [`moves`].

mod dominance;
mod endless;
mod moves;
mod obstacles;
mod outcomes;
mod rows;
mod team;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashSet;

use super::bounds::{rules_out, with_an_error_fewer};
use super::listing::{has_shapes, last_move};
use super::state::{Game, Move, State, Witness, mirror_image, verdict};
use crate::finding;
use crate::table::Table;
use dominance::{Dominance, Lookup, Outline};
pub(crate) use endless::Endless;
pub(crate) use obstacles::plain_obstacle;
use outcomes::{Judged, Look};
use rows::RowProver;
use team::Seat;
pub(crate) use team::Team;

/// It is open if some move survives as far as the search has looked ahead.
type Ruling = finding::Ruling<Arc<Witness>>;

/// What a fast path says: a move that solves a state, that none does, or nothing.
type Short = finding::Ruling<Move>;

/// What took fewer steps than these is not worth telling, or keeping apart from the tables.
const NOTABLE_STEPS: u64 = 2_000;
const FIRST_ALLOWANCE: u64 = 25_000;

#[derive(Clone, Default)]
struct Known {
    /// The fewest rounds that are not refuted.
    least: u32,
    witness: Option<Arc<Witness>>,
    /// Rounds, and a look-ahead at which the state is still open with them.
    open: (u32, u32),
    /// Rounds, and steps that were too few to settle them.
    tried: (u32, u64),
}

/// A state with its rounds, and how far ahead the search looks.
type Task = (State, u32, u32);

/// The begun moves, of a pass that was cut short, that cannot be finished without being refuted.
type Closed = FxHashSet<Move>;

/// What a prover has learnt that the others of its [`team`] have not heard yet.
#[derive(Default)]
struct News {
    rulings: Vec<(Task, Ruling)>,
    closed: Vec<(Task, Vec<Move>)>,
}

pub(crate) struct Prover<'a> {
    game: &'a Game<'a>,
    known: Table<State, Known>,
    unfinished: Table<Task, Closed>,
    dominance: Option<Dominance>,
    rows: Option<RowProver<'a>>,
    /// The steps that an outcome is first given, doubled for each round.
    first_allowance: u64,
    seat: Seat,
    news: News,
}

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game, bytes: u64) -> Self {
        let rows = RowProver::new(game, bytes / 8 * 7);
        let bytes = if rows.is_some() { bytes / 8 } else { bytes };
        let mut prover = Self {
            game,
            known: Table::new(bytes),
            unfinished: Table::new(bytes),
            dominance: Dominance::new(game, bytes),
            rows,
            first_allowance: FIRST_ALLOWANCE,
            seat: Seat::ALONE,
            news: News::default(),
        };
        prover.limit(bytes);
        prover
    }

    /// Shares so much memory out among the tables.
    fn limit(&mut self, bytes: u64) {
        self.known.shrink(bytes / 16 * 11);
        self.unfinished.shrink(bytes / 16);
        self.dominance.iter_mut().for_each(|it| it.shrink(bytes / 4));
    }

    /// Another prover that knows as much, but for the [`rows`].
    fn twin(&self) -> Self {
        Self {
            known: self.known.clone(),
            unfinished: self.unfinished.clone(),
            dominance: self.dominance.clone(),
            rows: None,
            news: News::default(),
            ..*self
        }
    }

    fn read(&mut self, news: &News) {
        for ((state, rounds, ahead), ruling) in &news.rulings {
            self.remember(state, *rounds, *ahead, ruling);
        }
        news.closed.iter().for_each(|(task, closed)| self.put_aside(task, closed));
    }

    /// Keeps what a pass has done so far, for when it is taken up again.
    fn put_aside(&mut self, task: &Task, more: &[Move]) {
        let mut closed = self.unfinished.get(task).map(std::mem::take).unwrap_or_default();
        closed.extend(more.iter().cloned());
        let bytes = task.0.bytes() + closed.len() * 100 * task.0.groups.len();
        self.unfinished.insert(task.clone(), closed, bytes);
    }

    /// Looks further and further ahead, up to `horizon` rounds, until the state is decided.
    pub fn settle(
        &mut self,
        state: &State,
        rounds: u32,
        horizon: u32,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let mut ahead = if self.game.is_guided() { 1 } else { horizon.min(rounds).max(1) };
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
        match self.recall(state, (rounds, ahead), false, meter)? {
            Some(ruling) => Ok(ruling),
            None => self.expand(state, rounds, ahead, meter),
        }
    }

    /// The ruling, if it takes no search. If `only_refuting`, a state that is unlikely to be
    /// refuted is left open.
    fn recall(
        &mut self,
        state: &State,
        (rounds, ahead): (u32, u32),
        only_refuting: bool,
        meter: &mut Meter,
    ) -> Result<Option<Ruling>, Halt> {
        meter.spend(20 + 2 * state.shares().len())?;
        if let Some(known) = self.known.get(state) {
            if let Some(witness) = known.witness.as_ref().filter(|witness| witness.depth <= rounds)
            {
                return Ok(Some(Ruling::Solved(Arc::clone(witness))));
            } else if rounds < known.least {
                return Ok(Some(Ruling::Refuted));
            } else if known.open.0 == rounds && ahead <= known.open.1 {
                return Ok(Some(Ruling::Open));
            }
        }
        if let Some(verdict) = verdict(self.game, state) {
            return Ok(Some(Ruling::Solved(Witness::stop(verdict))));
        }
        meter.spend(20 + 4 * state.shares().len())?;
        let look_up = |it: &mut Dominance| it.look_up(&Outline::of(state, rounds), ahead);
        Ok(match self.dominance.as_mut().map_or(Lookup::New, look_up) {
            Lookup::Refuted => Some(Ruling::Refuted),
            Lookup::Outlasts if only_refuting => Some(Ruling::Open),
            _ if rules_out(self.game, state, rounds) => Some(Ruling::Refuted),
            Lookup::Outlasts | Lookup::New => (ahead == 0).then_some(Ruling::Open),
        })
    }

    /// Searches the moves of a state that has no verdict, and remembers the ruling.
    fn expand(
        &mut self,
        state: &State,
        rounds: u32,
        ahead: u32,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let before = meter.spent();
        let short_cut = match &mut self.rows {
            Some(rows) if ahead >= rounds => rows.first_move(state, rounds, meter)?,
            _ if rounds == 1 && has_shapes(self.game, state) => {
                last_move(self.game, state, meter)?.map_or(Short::Refuted, Short::Solved)
            }
            _ => Short::Open,
        };
        let ruling = match short_cut {
            Short::Refuted => Ruling::Refuted,
            Short::Solved(mv)
                if let Some(found @ Ruling::Solved(_)) = self.judge_move(
                    state,
                    mv.clone(),
                    Look { rounds, ahead, allowance: u64::MAX },
                    meter,
                )? =>
            {
                found
            }
            _ if self.fails_with_an_error_fewer(state, rounds, ahead, meter)? => Ruling::Refuted,
            _ => moves::judge_all(self, state, rounds, ahead, meter)?,
        };
        self.remember(state, rounds, ahead, &ruling);
        if self.seat.has_company() && meter.spent() - before >= NOTABLE_STEPS {
            self.news.rulings.push(((state.clone(), rounds, ahead), ruling.clone()));
        }
        Ok(ruling)
    }

    fn fails_with_an_error_fewer(
        &mut self,
        state: &State,
        rounds: u32,
        ahead: u32,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let eased = (!self.game.is_guided()).then(|| with_an_error_fewer(self.game, state));
        let Some((eased, saved)) = eased.flatten() else { return Ok(false) };
        meter.spend(60 + 12 * eased.shares().len())?;
        Ok(matches!(
            self.judge(&eased, rounds.saturating_sub(saved), ahead, meter)?,
            Ruling::Refuted
        ))
    }

    fn remember(&mut self, state: &State, rounds: u32, ahead: u32, ruling: &Ruling) {
        let bytes = state.bytes();
        if let Some(dominance) = &mut self.dominance {
            match ruling {
                Ruling::Open => dominance.add_survivor(&Outline::of(state, rounds), ahead),
                Ruling::Solved(_) => dominance.add_survivor(&Outline::of(state, rounds), u32::MAX),
                Ruling::Refuted => {}
            }
        }
        match ruling {
            Ruling::Open => self.known.update(state, bytes, |known| known.open = (rounds, ahead)),
            Ruling::Solved(witness) => self.known.update(state, bytes + witness.bytes(), |known| {
                known.witness.take_if(|old| old.depth > witness.depth);
                known.witness.get_or_insert_with(|| Arc::clone(witness));
            }),
            Ruling::Refuted => {
                let image = (rounds > 1).then(|| mirror_image(self.game, state)).flatten();
                for state in std::iter::once(state).chain(&image) {
                    self.known
                        .update(state, bytes, |known| known.least = known.least.max(rounds + 1));
                    if let Some(dominance) = &mut self.dominance {
                        dominance.add_refuted(self.game, &Outline::of(state, rounds));
                    }
                }
            }
        }
    }
}
