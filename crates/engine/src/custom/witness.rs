//! A strategy as the searches build it, over the numbers of tests, readings and answers, and its
//! translation into the problem's own types.
//!
//! A state that is reached on several paths can share one strategy, so a witness is a directed acyclic
//! graph. The translation keeps that sharing, as the tree may be exponentially larger.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::custom::problem::Problem;
use oddcoin_model::custom::strategy::Strategy;
use rustc_hash::FxHashMap;

use super::numbered::{Move, Numbered, Test};

pub(super) struct Witness {
    /// The most tests on any path.
    pub depth: u32,
    step: Step,
}

enum Step {
    /// Gives the answer with this number.
    Stop(u32),
    /// Makes a test, and goes on by the number of its reading.
    Test(Test, Vec<(u32, Rc<Witness>)>),
}

impl Witness {
    pub fn stop(answer: u32) -> Rc<Self> {
        Rc::new(Self { depth: 0, step: Step::Stop(answer) })
    }

    /// The strategy that makes a move, and follows one of `then` for each outcome in order.
    pub fn test(mv: Move, then: Vec<Rc<Self>>) -> Rc<Self> {
        let depth = 1 + then.iter().map(|next| next.depth).fold(0, u32::max);
        let branches = mv.outcomes.iter().map(|&(reading, _)| reading).zip(then).collect();
        Rc::new(Self { depth, step: Step::Test(mv.test, branches) })
    }

    /// This strategy in the problem's own types. `done` holds the witnesses that are already translated, by
    /// their addresses. Gives `None` if the problem now refuses a test that it allowed before.
    pub fn unfold<P: Problem>(
        &self,
        numbered: &Numbered<P>,
        done: &mut FxHashMap<*const Self, Arc<Strategy<P>>>,
    ) -> Option<Arc<Strategy<P>>> {
        if let Some(known) = done.get(&std::ptr::from_ref(self)) {
            return Some(Arc::clone(known));
        }
        let strategy = match &self.step {
            Step::Stop(answer) => Strategy::Answer(numbered.answers[*answer as usize].clone()),
            Step::Test(test, branches) => {
                let branches =
                    branches.iter().map(|(it, next)| (&numbered.readings[*it as usize], next));
                let branches = branches.sorted_by_key(|&(reading, _)| reading);
                let branches =
                    branches.map(|(it, next)| Some((it.clone(), next.unfold(numbered, done)?)));
                let branches = branches.collect::<Option<_>>()?;
                Strategy::Test(numbered.make(test)?, branches)
            }
        };
        Some(Arc::clone(done.entry(self).or_insert(Arc::new(strategy))))
    }
}
