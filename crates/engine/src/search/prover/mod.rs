//! The [`prover`] on grouped states. It decides whether a number of rounds is enough,
//! and so it both proves lower bounds and finds strategies. The search's entries call it through a
//! [`Team`], and the [adviser](super::adviser) calls it directly.
//!
//! This file supplies what the generic prover asks of a space. Listing a state's [`moves`] is costly, so it
//! first tries to decide the state in cheaper ways:
//!
//! - by [`dominance`], if a state with the same patterns and no larger groups is refuted;
//! - by the counting [bounds](super::bounds);
//! - by one of two fast paths, for states made of [`rows`] and for the [last weighing](last_move);
//! - by refuting the same cases with one wrong result fewer, in fewer rounds.
//!
//! Each of these is argued where it is coded, and is used only on puzzles in its scope. Where exchanging
//! light and heavy gives the same problem, a refutation is also stored for that mirror image.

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
use super::listing::{has_last_move_search, last_move};
use super::rank::hardest_first;
use super::state::{Game, Move, State, Witness, children, mirror_image, outcomes};
use crate::exact::prover::{self, Look, Provable};
use crate::finding;
use crate::table::Table;
use dominance::{Dominance, Lookup, Signature};
pub(crate) use endless::Endless;
pub(crate) use obstacles::obvious_obstacle;
use rows::RowProver;
use team::Seat;
pub(crate) use team::Team;

pub(crate) type Prover<'a> = prover::Prover<&'a Game<'a>>;
type Ruling = finding::Ruling<Arc<Witness>>;

/// A result that took fewer steps than this is cheaper to find again than to store or pass on.
const STEPS_WORTH_KEEPING: u64 = 2_000;
/// The base of the steps that an outcome may take before its move is first put off. It is doubled once for
/// each round that the state has left.
const FIRST_ALLOWANCE: u64 = 25_000;

/// A state, its rounds, and how many of those the search looks ahead.
type Question = (State, u32, u32);

/// What a prover has learnt during a shift, to be passed to the others of its [`team`].
#[derive(Default)]
struct News {
    rulings: Vec<(Question, Ruling)>,
    /// Partial moves of which every completion is refuted, from passes that ran out of steps.
    refuted_moves: Vec<(Question, Vec<Move>)>,
}

/// What a prover keeps besides its transposition table.
pub(crate) struct Memory<'a> {
    /// For each pass over a state's moves that ran out of steps: the partial moves of which it had refuted
    /// every completion.
    unfinished: Table<Question, FxHashSet<Move>>,
    dominance: Option<Dominance>,
    rows: Option<RowProver<'a>>,
    /// [`FIRST_ALLOWANCE`], except in tests.
    first_allowance: u64,
    seat: Seat,
    news: News,
}

impl<'a> Provable for &'a Game<'a> {
    type Memory = Memory<'a>;

    fn deepens_gradually(self) -> bool {
        self.counting_is_tight()
    }

    fn bound(
        prover: &mut Prover<'a>,
        state: &State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling>, Halt> {
        meter.spend(20 + 4 * state.shares().len())?;
        let look_up =
            |it: &mut Dominance| it.look_up(&Signature::of(state, look.rounds), look.ahead);
        Ok(match prover.memory.dominance.as_mut().map_or(Lookup::New, look_up) {
            Lookup::Refuted => Some(Ruling::Refuted),
            // A larger state has survived such a look, so this one is unlikely to be refuted. Leaving it
            // open is always sound.
            Lookup::Survives if look.is_only_refuting => Some(Ruling::Open),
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
        let ruling = match prover.try_fast_paths(state, look, meter)? {
            Ruling::Open if prover.fails_with_an_error_fewer(state, look, meter)? => {
                Ruling::Refuted
            }
            Ruling::Open => moves::judge_all(prover, state, rounds, ahead, meter)?,
            ruling => ruling,
        };
        if prover.memory.seat.has_teammates() && meter.spent() - before >= STEPS_WORTH_KEEPING {
            prover.memory.news.rulings.push(((state.clone(), rounds, ahead), ruling.clone()));
        }
        Ok(ruling)
    }

    fn learn(prover: &mut Prover<'a>, state: &State, look: Look, ruling: &Ruling) {
        let (game, is_refuted) = (prover.space, matches!(ruling, Ruling::Refuted));
        let image = (is_refuted && look.rounds > 1).then(|| mirror_image(game, state)).flatten();
        image.iter().for_each(|image| prover.store(image, look, ruling));
        let Some(dominance) = &mut prover.memory.dominance else { return };
        for signature in
            std::iter::once(state).chain(&image).map(|it| Signature::of(it, look.rounds))
        {
            match ruling {
                Ruling::Refuted => dominance.add_refuted(game, &signature),
                Ruling::Open => dominance.add_survivor(&signature, look.ahead),
                Ruling::Solved(_) => dominance.add_survivor(&signature, u32::MAX),
            }
        }
    }
}

impl<'a> Prover<'a> {
    /// A prover whose tables together may fill this many bytes. If the fast path for rows serves the
    /// puzzle, it gets most of them.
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
        prover.limit_memory(bytes);
        prover
    }

    pub fn has_rows(&self) -> bool {
        self.memory.rows.is_some()
    }

    /// The *core* of a state that is known to be refuted: a refuted state within it, as positions of its
    /// groups, each with the number of coins taken from it. The core may be the whole state. This searches
    /// nothing.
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
    fn limit_memory(&mut self, bytes: u64) {
        self.shrink(bytes / 16 * 11);
        self.memory.unfinished.shrink(bytes / 16);
        self.memory.dominance.iter_mut().for_each(|it| it.shrink(bytes / 4));
    }

    /// A copy for a growing team. It has no tables of [`rows`], since those are never shared.
    fn copy_for_team(&self) -> Self {
        self.with_memory(Memory {
            unfinished: self.memory.unfinished.clone(),
            dominance: self.memory.dominance.clone(),
            rows: None,
            news: News::default(),
            ..self.memory
        })
    }

    /// Adds what a teammate has learnt to this prover's tables.
    fn take_in(&mut self, news: &News) {
        for ((state, rounds, ahead), ruling) in &news.rulings {
            self.remember(state, Look::new(*rounds, *ahead), ruling);
        }
        news.refuted_moves
            .iter()
            .for_each(|(question, refuted_moves)| self.save_progress(question, refuted_moves));
    }

    /// Keeps the partial moves that a pass has refuted so far, for when the pass is resumed.
    fn save_progress(&mut self, question: &Question, more: &[Move]) {
        let unfinished = &mut self.memory.unfinished;
        let mut refuted_moves = unfinished.get(question).map(std::mem::take).unwrap_or_default();
        refuted_moves.extend(more.iter().cloned());
        let bytes = question.0.bytes() + refuted_moves.len() * 100 * question.0.groups.len();
        unfinished.insert(question.clone(), refuted_moves, bytes);
    }

    /// The ruling of the fast path for rows, or of that for the last weighing. It is open if neither serves
    /// the state. They return only a first move, which is then judged like any other to get its strategy.
    fn try_fast_paths(
        &mut self,
        state: &State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        let first_move = match &mut self.memory.rows {
            Some(rows) if look.ahead >= look.rounds => {
                rows.first_move(state, look.rounds, meter)?
            }
            _ if look.rounds == 1 && has_last_move_search(self.space, state) => {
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

    /// Makes a move and judges it. A move without progress counts as refuted, since no shortest strategy
    /// needs it. It returns `None` if the move is put off.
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

    /// Whether the state is refuted by way of a smaller one. A strategy that is cut short by `saved` rounds
    /// still copes with one wrong result fewer (see `bounds/errors.rs`). So if that easier state is refuted
    /// in the fewer rounds, this one is refuted too. It is tried only where counting is a poor guide.
    fn fails_with_an_error_fewer(
        &mut self,
        state: &State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let eased =
            (!self.space.counting_is_tight()).then(|| with_an_error_fewer(self.space, state));
        let Some((eased, saved)) = eased.flatten() else { return Ok(false) };
        meter.spend(60 + 12 * eased.shares().len())?;
        let look = Look::new(look.rounds.saturating_sub(saved), look.ahead);
        Ok(matches!(self.judge(&eased, look, meter)?, Ruling::Refuted))
    }
}
