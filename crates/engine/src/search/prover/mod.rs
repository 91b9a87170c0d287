//! The [prover](crate::exact::prover) on grouped states: its bounds, and what it learns from a ruling.
//!
//! Before it lists a state's [`moves`], it tries to refute the state more cheaply:
//!
//! - by the counting [bounds](super::bounds);
//! - by [`dominance`], if a state with fewer coins in each group is refuted;
//! - by refuting the same cases with one wrong result fewer, in fewer rounds;
//! - with one of two tuned inner loops, for [`rows`] and for the [last weighing](last_move).

mod dominance;
mod endless;
mod moves;
mod obstacles;
mod rows;
mod team;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashSet;

use super::bounds::{rules_out, with_an_error_fewer};
use super::listing::{has_shapes, last_move};
use super::rank::hardest_first;
use super::state::{Game, Move, State, Witness, children, mirror_image, outcomes};
use crate::exact::prover::{self, Look, Provable};
use crate::finding;
use crate::table::Table;
use dominance::{Dominance, Lookup, Outline};
pub(crate) use endless::Endless;
pub(crate) use obstacles::plain_obstacle;
use rows::RowProver;
use team::Seat;
pub(crate) use team::Team;

pub(crate) type Prover<'a> = prover::Prover<&'a Game<'a>>;
type Ruling = finding::Ruling<Arc<Witness>>;

/// A result that took fewer steps than this is cheaper to find again than to store or pass on.
const NOTABLE_STEPS: u64 = 2_000;
/// The steps that an outcome is first allowed, before this is doubled for each round that is left.
const FIRST_ALLOWANCE: u64 = 25_000;

/// A state, its rounds, and how many of those the search looks ahead.
type Question = (State, u32, u32);

/// What a prover has learnt that the others of its [`team`] have not heard yet.
#[derive(Default)]
struct News {
    rulings: Vec<(Question, Ruling)>,
    closed: Vec<(Question, Vec<Move>)>,
}

/// What a prover keeps besides its transposition table.
pub(crate) struct Memory<'a> {
    /// For each pass over a state's moves that ran out of steps: the partial moves that it had refuted.
    unfinished: Table<Question, FxHashSet<Move>>,
    dominance: Option<Dominance>,
    rows: Option<RowProver<'a>>,
    first_allowance: u64,
    seat: Seat,
    news: News,
}

impl<'a> Provable for &'a Game<'a> {
    type Memory = Memory<'a>;

    fn deepens_gradually(self) -> bool {
        self.is_guided()
    }

    fn bound(
        prover: &mut Prover<'a>,
        state: &State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling>, Halt> {
        meter.spend(20 + 4 * state.shares().len())?;
        let look_up = |it: &mut Dominance| it.look_up(&Outline::of(state, look.rounds), look.ahead);
        Ok(match prover.memory.dominance.as_mut().map_or(Lookup::New, look_up) {
            Lookup::Refuted => Some(Ruling::Refuted),
            Lookup::Outlasts if look.is_only_refuting => Some(Ruling::Open),
            _ => rules_out(prover.space, state, look.rounds).then_some(Ruling::Refuted),
        })
    }

    fn search(
        prover: &mut Prover<'a>,
        state: &State,
        look @ Look { rounds, ahead, .. }: Look,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let before = meter.spent();
        let ruling = match prover.ask_inner_loops(state, look, meter)? {
            Ruling::Open if prover.fails_with_an_error_fewer(state, look, meter)? => {
                Ruling::Refuted
            }
            Ruling::Open => moves::judge_all(prover, state, rounds, ahead, meter)?,
            ruling => ruling,
        };
        if prover.memory.seat.has_company() && meter.spent() - before >= NOTABLE_STEPS {
            prover.memory.news.rulings.push(((state.clone(), rounds, ahead), ruling.clone()));
        }
        Ok(ruling)
    }

    fn learn(prover: &mut Prover<'a>, state: &State, look: Look, ruling: &Ruling) {
        let (game, is_refuted) = (prover.space, matches!(ruling, Ruling::Refuted));
        let image = (is_refuted && look.rounds > 1).then(|| mirror_image(game, state)).flatten();
        image.iter().for_each(|image| prover.store(image, look, ruling));
        let Some(dominance) = &mut prover.memory.dominance else { return };
        for outline in std::iter::once(state).chain(&image).map(|it| Outline::of(it, look.rounds)) {
            match ruling {
                Ruling::Refuted => dominance.add_refuted(game, &outline),
                Ruling::Open => dominance.add_survivor(&outline, look.ahead),
                Ruling::Solved(_) => dominance.add_survivor(&outline, u32::MAX),
            }
        }
    }
}

impl<'a> Prover<'a> {
    /// A prover whose tables together may fill this many bytes.
    pub fn of(game: &'a Game, bytes: u64) -> Self {
        let rows = RowProver::new(game, bytes / 8 * 7);
        let bytes = if rows.is_some() { bytes / 8 } else { bytes };
        let memory = Memory {
            unfinished: Table::new(bytes),
            dominance: Dominance::new(game, bytes),
            rows,
            first_allowance: FIRST_ALLOWANCE,
            seat: Seat::ALONE,
            news: News::default(),
        };
        let mut prover = Self::new(game, memory, bytes);
        prover.limit(bytes);
        prover
    }

    pub fn has_rows(&self) -> bool {
        self.memory.rows.is_some()
    }

    /// If the state is known to be refuted: the groups of a refuted state within it, each with its size.
    pub fn known_core(&mut self, state: &State, rounds: u32) -> Option<Vec<(usize, u32)>> {
        let Memory { rows, dominance, .. } = &mut self.memory;
        let smaller = rows.as_mut().and_then(|rows| rows.known_core(state, rounds));
        let smaller = smaller.or_else(|| dominance.as_mut()?.known_core(state, rounds));
        smaller.or_else(|| {
            let is_refuted =
                self.has_refuted(state, rounds) || rules_out(self.space, state, rounds);
            is_refuted
                .then(|| state.placed_groups().map(|at| (at, state.groups[at].size)).collect())
        })
    }

    /// Shares this many bytes out among the tables.
    fn limit(&mut self, bytes: u64) {
        self.shrink(bytes / 16 * 11);
        self.memory.unfinished.shrink(bytes / 16);
        self.memory.dominance.iter_mut().for_each(|it| it.shrink(bytes / 4));
    }

    /// A copy for a growing team. It has no tables of [`rows`], since those are never shared.
    fn twin(&self) -> Self {
        self.with_memory(Memory {
            unfinished: self.memory.unfinished.clone(),
            dominance: self.memory.dominance.clone(),
            rows: None,
            news: News::default(),
            ..self.memory
        })
    }

    fn read(&mut self, news: &News) {
        for ((state, rounds, ahead), ruling) in &news.rulings {
            self.remember(state, Look::new(*rounds, *ahead), ruling);
        }
        news.closed.iter().for_each(|(question, closed)| self.put_aside(question, closed));
    }

    /// Keeps the partial moves that a pass has refuted so far, for when the pass is resumed.
    fn put_aside(&mut self, question: &Question, more: &[Move]) {
        let unfinished = &mut self.memory.unfinished;
        let mut closed = unfinished.get(question).map(std::mem::take).unwrap_or_default();
        closed.extend(more.iter().cloned());
        let bytes = question.0.bytes() + closed.len() * 100 * question.0.groups.len();
        unfinished.insert(question.clone(), closed, bytes);
    }

    /// The ruling of a tuned inner loop. It is open if neither serves the state.
    fn ask_inner_loops(
        &mut self,
        state: &State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let first_move = match &mut self.memory.rows {
            Some(rows) if look.ahead >= look.rounds => {
                rows.first_move(state, look.rounds, meter)?
            }
            _ if look.rounds == 1 && has_shapes(self.space, state) => {
                let found = last_move(self.space, state, meter)?;
                found.map_or(finding::Ruling::Refuted, finding::Ruling::Solved)
            }
            _ => finding::Ruling::Open,
        };
        Ok(match first_move {
            finding::Ruling::Solved(mv) => {
                let found = self.try_move(state, mv, look, meter)?.and_then(Ruling::solved);
                found.map_or(Ruling::Open, Ruling::Solved)
            }
            finding::Ruling::Refuted => Ruling::Refuted,
            finding::Ruling::Open => Ruling::Open,
        })
    }

    /// Makes a move and judges it. It is `None` if the move is put off.
    fn try_move(
        &mut self,
        state: &State,
        mv: Move,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling>, Halt> {
        let (game, rounds) = (self.space, look.rounds - 1);
        // The bounds are asked first, as they are cheaper than putting the outcomes in canonical form.
        let fits = |all: &Vec<(_, State)>| !all.iter().any(|it| rules_out(game, &it.1, rounds));
        let Some(outcomes) = outcomes(game, state, &mv, meter)?.filter(fits) else {
            return Ok(Some(Ruling::Refuted));
        };
        let mut children = children(game, &mv, outcomes, rounds, meter)?;
        hardest_first(game, &mut children, rounds);
        self.judge_move((mv, children), look, meter)
    }

    fn fails_with_an_error_fewer(
        &mut self,
        state: &State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let eased = (!self.space.is_guided()).then(|| with_an_error_fewer(self.space, state));
        let Some((eased, saved)) = eased.flatten() else { return Ok(false) };
        meter.spend(60 + 12 * eased.shares().len())?;
        let look = Look::new(look.rounds.saturating_sub(saved), look.ahead);
        Ok(matches!(self.judge(&eased, look, meter)?, Ruling::Refuted))
    }
}
