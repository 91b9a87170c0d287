//! The prover: an exhaustive search that refutes a state, or solves it on the way.
//!
//! A state is refuted if a bound says so, or if every move has an outcome that is refuted with
//! one round fewer. Where counting is a good guide, most refutations are shallow while solutions
//! are large, so the search looks one round ahead, then two, and so on: iterative deepening (Korf,
//! 1985). Elsewhere it goes to the full depth at once, and learns from the parts of its [`moves`].

mod adviser;
mod dominance;
mod endless;
mod moves;
mod obstacles;
mod rows;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use adviser::{Adviser, Query};
use dominance::{Dominance, Lookup, Outline};
pub(crate) use endless::Endless;
use itertools::Itertools;
pub(crate) use obstacles::plain_obstacle;
use rows::RowProver;
use smallvec::SmallVec;

use super::bounds::{rules_out, with_an_error_fewer};
use super::listing::{has_shapes, last_move};
use super::rank::hardest_first;
use super::state::{Game, Move, State, Table, Witness, children, mirror_image, outcomes, verdict};
use crate::run::{Halt, Meter};
use crate::solution;

/// It is open if some move survives as far as the search has looked ahead.
type Ruling = solution::Ruling<Arc<Witness>>;

/// What a fast path says: a move that solves a state, that none does, or nothing.
type Short = solution::Ruling<Move>;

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
    rows: Option<RowProver<'a>>,
}

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game, bytes: u64) -> Self {
        let rows = RowProver::new(game, bytes / 2);
        let bytes = if rows.is_some() { bytes / 2 } else { bytes };
        Self {
            game,
            known: Table::new(bytes / 4 * 3),
            dominance: Dominance::new(game, bytes / 4),
            rows,
        }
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
                if let found @ Ruling::Solved(_) =
                    self.judge_move(state, mv.clone(), rounds, ahead, meter)? =>
            {
                found
            }
            _ if self.fails_with_an_error_fewer(state, rounds, ahead, meter)? => Ruling::Refuted,
            _ => moves::judge_all(self, state, rounds, ahead, meter)?,
        };
        self.remember(state, rounds, ahead, &ruling);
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
                known.witness = Some(Arc::clone(witness));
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
        let states = children.iter().map(|child| Cow::Borrowed(&child.state));
        let Some(rulings) = self.judge_each(states, (rounds - 1, ahead - 1), false, meter)? else {
            return Ok(Ruling::Refuted);
        };
        let witnesses = rulings.into_iter().map(|ruling| match ruling {
            Ruling::Solved(witness) => Some(witness),
            _ => None,
        });
        Ok(witnesses.collect::<Option<Vec<_>>>().map_or(Ruling::Open, |witnesses| {
            Ruling::Solved(Witness::weigh(mv, children.into_iter().zip(witnesses)))
        }))
    }

    /// The rulings on some outcomes, or `None` if one is refuted. All are looked up before any is
    /// searched.
    fn judge_each<'s>(
        &mut self,
        outcomes: impl Iterator<Item = Cow<'s, State>>,
        (rounds, ahead): (u32, u32),
        only_refuting: bool,
        meter: &mut Meter,
    ) -> Result<Option<SmallVec<[Ruling; 3]>>, Halt> {
        let (mut rulings, mut unknown) = (SmallVec::new(), SmallVec::<[_; 3]>::new());
        for state in outcomes {
            let ruling = self.recall(&state, (rounds, ahead), only_refuting, meter)?;
            match ruling {
                Some(Ruling::Refuted) => return Ok(None),
                Some(_) => {}
                None => unknown.push((rulings.len(), state)),
            }
            rulings.push(ruling.unwrap_or(Ruling::Open));
        }
        let first_look = if self.game.is_guided() { 1 } else { ahead };
        for look in [first_look, ahead].into_iter().dedup() {
            for (position, state) in &unknown {
                if let Ruling::Open = rulings[*position] {
                    rulings[*position] = self.judge(state, rounds, look, meter)?;
                }
                if let Ruling::Refuted = rulings[*position] {
                    return Ok(None);
                }
            }
        }
        Ok(Some(rulings))
    }
}
