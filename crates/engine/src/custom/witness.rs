//! A strategy over numbered cases, and how it is put in the problem's own terms.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::custom::problem::Problem;
use oddcoin_model::custom::strategy::Strategy;
use oddcoin_model::run::Halt;
use rustc_hash::FxHashMap;

use super::space::{Move, Space, State, Test};

pub(super) struct Witness {
    /// The most tests on any path.
    pub depth: u32,
    step: Step,
}

enum Step {
    Stop(u32),
    Test(Test, Vec<(u32, Rc<Witness>)>),
}

pub(super) type Found = Result<Option<Rc<Witness>>, Halt>;

impl Witness {
    pub fn stop(answer: u32) -> Rc<Self> {
        Rc::new(Self { depth: 0, step: Step::Stop(answer) })
    }

    /// The move, if `solve` has a strategy for each of its outcomes.
    pub fn of(mv: Move, mut solve: impl FnMut(&State) -> Found) -> Found {
        let mut branches = Vec::with_capacity(mv.outcomes.len());
        for (reading, state) in &mv.outcomes {
            let Some(next) = solve(state)? else { return Ok(None) };
            branches.push((*reading, next));
        }
        let depth = 1 + branches.iter().map(|(_, next)| next.depth).fold(0, u32::max);
        Ok(Some(Rc::new(Self { depth, step: Step::Test(mv.test, branches) })))
    }

    /// `None` if the problem no longer makes a test that it made before.
    pub fn unfold<P: Problem>(
        &self,
        space: &Space<P>,
        done: &mut FxHashMap<*const Self, Arc<Strategy<P>>>,
    ) -> Option<Arc<Strategy<P>>> {
        if let Some(known) = done.get(&std::ptr::from_ref(self)) {
            return Some(Arc::clone(known));
        }
        let strategy = match &self.step {
            Step::Stop(answer) => Strategy::Answer(space.answers[*answer as usize].clone()),
            Step::Test(test, branches) => {
                let branches =
                    branches.iter().map(|(it, next)| (&space.readings[*it as usize], next));
                let branches = branches.sorted_by_key(|&(reading, _)| reading);
                let branches =
                    branches.map(|(it, next)| Some((it.clone(), next.unfold(space, done)?)));
                let branches = branches.collect::<Option<_>>()?;
                Strategy::Test(space.make(test)?, branches)
            }
        };
        Some(Arc::clone(done.entry(self).or_insert(Arc::new(strategy))))
    }
}
