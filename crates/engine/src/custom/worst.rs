//! Whether so many tests are enough for a state, and whether any number is.

use std::rc::Rc;

use oddcoin_model::custom::problem::Problem;
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashSet;

use super::space::{Move, Space, State};
use super::survey::Survey;
use super::witness::{Found, Witness};
use crate::table::Table;

/// The search recurses on the caller's stack, so it makes no more tests than these.
pub(super) const MOST_TESTS: u32 = 100;

#[derive(Clone, Default)]
struct Known {
    /// The fewest tests that are not refuted.
    least: u32,
    witness: Option<Rc<Witness>>,
}

pub(super) struct Prover {
    pub survey: Survey,
    known: Table<State, Known>,
}

/// One pass of the search for a strategy of any length.
#[derive(Default)]
struct Pass {
    visited: FxHashSet<State>,
    /// The states that it has solved; and whether it has given up on one for its depth.
    solved: usize,
    is_cut: bool,
}

impl Survey {
    /// Whether a state without a verdict has too many answers for the runs of so many tests.
    pub fn rules_out<P: Problem>(self, space: &Space<P>, state: &State, tests: u32) -> bool {
        let runs = self.branching.map_or(u128::MAX, |branching| branching.saturating_pow(tests));
        match tests {
            0 => space.verdict(state).is_none(),
            _ => state.len() as u128 > runs && space.rivals(state).len() as u128 > runs,
        }
    }
}

impl Prover {
    pub fn new(bytes: u64) -> Self {
        Self { survey: Survey::default(), known: Table::new(bytes) }
    }

    /// A strategy within so many tests, or that there is none.
    pub fn within<P: Problem>(
        &mut self,
        space: &mut Space<P>,
        state: &State,
        tests: u32,
        meter: &mut Meter,
    ) -> Found {
        meter.spend(10 + state.len())?;
        let (survey, known) = (self.survey, self.known.get(state).cloned().unwrap_or_default());
        if let Some(answer) = space.verdict(state) {
            return Ok(Some(Witness::stop(answer)));
        } else if let Some(witness) = known.witness.filter(|it| it.depth <= tests) {
            return Ok(Some(witness));
        } else if tests < known.least || survey.rules_out(space, state, tests) {
            return Ok(None);
        }
        let may_fit = |space: &Space<P>, mv: &Move| {
            !mv.outcomes.iter().any(|(_, outcome)| survey.rules_out(space, outcome, tests - 1))
        };
        let found = space.try_moves(state, meter, may_fit, |space, mv, meter| {
            Witness::of(mv, |outcome| self.within(space, outcome, tests - 1, meter))
        })?;
        self.known.update(state, bytes(state), |known| match &found {
            Some(witness) => known.witness = Some(Rc::clone(witness)),
            None => known.least = tests + 1,
        });
        Ok(found)
    }

    /// A strategy of any length, or that there is none.
    ///
    /// Tests may lead back to an earlier state, so a pass takes every state that it has met for unsolved
    /// until it is solved. Once a pass solves nothing new, nothing more can be.
    pub fn at_all<P: Problem>(
        &mut self,
        space: &mut Space<P>,
        state: &State,
        meter: &mut Meter,
    ) -> Found {
        loop {
            let pass = &mut Pass::default();
            match self.visit(space, state, 0, pass, meter)? {
                None if pass.solved > 0 && !self.survey.is_steady => {}
                None if pass.is_cut => return Err(Halt),
                found => return Ok(found),
            }
        }
    }

    fn visit<P: Problem>(
        &mut self,
        space: &mut Space<P>,
        state: &State,
        made: u32,
        pass: &mut Pass,
        meter: &mut Meter,
    ) -> Found {
        meter.spend(10 + 2 * state.len())?;
        let known = self.known.get(state).and_then(|known| known.witness.clone());
        if let Some(witness) = space.verdict(state).map(Witness::stop).or(known) {
            return Ok(Some(witness));
        }
        let Survey { branching, is_steady } = self.survey;
        let has_no_answer = |&case: &u32| space.right[case as usize].is_empty();
        if branching.is_some() && state.iter().any(has_no_answer) {
            return Ok(None);
        } else if made == MOST_TESTS {
            pass.is_cut = true;
            return Ok(None);
        } else if !is_steady && !pass.visited.insert(state.clone()) {
            return Ok(None);
        }
        let found = space.try_moves(
            state,
            meter,
            |_, _| true,
            |space, mv, meter| {
                let found =
                    Witness::of(mv, |outcome| self.visit(space, outcome, made + 1, pass, meter))?;
                // Where learning never hurts, any one move decides the matter.
                Ok((is_steady || found.is_some()).then_some(found))
            },
        )?;
        Ok(found.flatten().inspect(|witness| {
            pass.solved += 1;
            self.known
                .update(state, bytes(state), |known| known.witness = Some(Rc::clone(witness)));
        }))
    }
}

/// About the memory for a state and what is known of it.
pub(super) fn bytes(state: &State) -> usize {
    160 + 4 * state.len()
}
