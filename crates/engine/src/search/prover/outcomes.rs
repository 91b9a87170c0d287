//! Judging one move by its outcomes, each within an allowance of steps.

use std::borrow::Cow;

use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter};
use smallvec::SmallVec;

use super::{Known, Prover, Ruling};
use crate::search::bounds::rules_out;
use crate::search::rank::hardest_first;
use crate::search::state::{Move, State, Witness, children, outcomes};

/// The rounds, how far ahead the search looks, and the steps that each outcome is given.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub rounds: u32,
    pub ahead: u32,
    pub allowance: u64,
}

impl Look {
    pub fn after_a_round(self) -> Self {
        Self { rounds: self.rounds - 1, ahead: self.ahead - 1, ..self }
    }
}

/// What is found of some outcomes.
pub(super) enum Judged {
    Survive(SmallVec<[Ruling; 3]>),
    OneIsRefuted,
    /// None is refuted so far, but one needs more steps.
    PutOff,
}

impl Prover<'_> {
    /// `None` if the move is put off.
    pub(super) fn judge_move(
        &mut self,
        state: &State,
        mv: Move,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling>, Halt> {
        let (game, look) = (self.game, look.after_a_round());
        let fits = |outcomes: &Vec<(_, State)>| {
            !outcomes.iter().any(|(_, outcome)| rules_out(game, outcome, look.rounds))
        };
        let Some(outcomes) = outcomes(game, state, &mv, meter)?.filter(fits) else {
            return Ok(Some(Ruling::Refuted));
        };
        let mut children = children(game, &mv, outcomes, look.rounds, meter)?;
        hardest_first(game, &mut children, look.rounds);
        let states = children.iter().map(|child| Cow::Borrowed(&child.state));
        let rulings = match self.judge_each(states, look, false, meter)? {
            Judged::Survive(rulings) => rulings,
            Judged::OneIsRefuted => return Ok(Some(Ruling::Refuted)),
            Judged::PutOff => return Ok(None),
        };
        let witnesses = rulings.into_iter().map(|ruling| match ruling {
            Ruling::Solved(witness) => Some(witness),
            Ruling::Refuted | Ruling::Open => None,
        });
        Ok(Some(witnesses.collect::<Option<Vec<_>>>().map_or(Ruling::Open, |witnesses| {
            Ruling::Solved(Witness::weigh(mv, children.into_iter().zip(witnesses)))
        })))
    }

    /// All the outcomes are looked up before any is searched.
    pub(super) fn judge_each<'s>(
        &mut self,
        outcomes: impl Iterator<Item = Cow<'s, State>>,
        look: Look,
        only_refuting: bool,
        meter: &mut Meter,
    ) -> Result<Judged, Halt> {
        let (mut rulings, mut unknown) = (SmallVec::new(), SmallVec::<[_; 3]>::new());
        for state in outcomes {
            let ruling = self.recall(&state, (look.rounds, look.ahead), only_refuting, meter)?;
            match ruling {
                Some(Ruling::Refuted) => return Ok(Judged::OneIsRefuted),
                Some(_) => {}
                None => unknown.push((rulings.len(), state)),
            }
            rulings.push(ruling.unwrap_or(Ruling::Open));
        }
        let first_look = if self.game.is_guided() { 1 } else { look.ahead };
        let mut is_put_off = false;
        for ahead in [first_look, look.ahead].into_iter().dedup() {
            for (position, state) in &unknown {
                if let Ruling::Open = rulings[*position] {
                    match self.judge_within(state, Look { ahead, ..look }, meter)? {
                        Some(Ruling::Refuted) => return Ok(Judged::OneIsRefuted),
                        Some(ruling) => rulings[*position] = ruling,
                        None => is_put_off = true,
                    }
                }
            }
        }
        Ok(if is_put_off { Judged::PutOff } else { Judged::Survive(rulings) })
    }

    /// The ruling, unless it takes more steps than the allowance.
    fn judge_within(
        &mut self,
        state: &State,
        Look { rounds, ahead, allowance }: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling>, Halt> {
        if ahead < rounds || allowance == u64::MAX {
            return self.judge(state, rounds, ahead, meter).map(Some);
        }
        let is_tried = |known: &mut Known| known.tried.0 == rounds && known.tried.1 >= allowance;
        if self.known.get(state).is_some_and(is_tried) {
            return Ok(None);
        }
        let ruling = meter.within(allowance, |meter| self.judge(state, rounds, ahead, meter))?;
        if ruling.is_none() {
            self.known.update(state, state.bytes(), |known| known.tried = (rounds, allowance));
        }
        Ok(ruling)
    }
}
