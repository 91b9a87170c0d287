//! A strategy for a puzzle of your own.

use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use super::problem::Problem;

/// What to do at one point of a strategy. Equal subtrees are shared.
pub enum Strategy<P: Problem> {
    /// Make this test, and go on with the branch of its reading. The branches are sorted by reading.
    Test(P::Test, Vec<(P::Reading, Arc<Self>)>),
    /// Stop with this answer.
    Answer(P::Answer),
}

impl<P: Problem> Strategy<P> {
    /// Follows the strategy to its answer, calling `make` to carry out each test. Returns `None` if `make`
    /// gives a reading that cannot happen.
    pub fn run(&self, mut make: impl FnMut(&P::Test) -> P::Reading) -> Option<&P::Answer> {
        let mut at = self;
        loop {
            match at {
                Self::Answer(answer) => return Some(answer),
                Self::Test(test, branches) => {
                    let shown = make(test);
                    at = &branches.iter().find(|(reading, _)| *reading == shown)?.1;
                }
            }
        }
    }
}

/// An indented tree, with each part as `{:?}` prints it.
impl<P: Problem<Test: Debug, Reading: Debug, Answer: Debug>> Display for Strategy<P> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut pending = vec![(0, None, self)];
        while let Some((level, reading, at)) = pending.pop() {
            write!(f, "{:1$}", "", 2 * level)?;
            reading.into_iter().try_for_each(|reading| write!(f, "{reading:?}: "))?;
            match at {
                Self::Answer(answer) => writeln!(f, "say {answer:?}")?,
                Self::Test(test, branches) => {
                    writeln!(f, "{test:?}")?;
                    pending
                        .extend(branches.iter().rev().map(|it| (level + 1, Some(&it.0), &*it.1)));
                }
            }
        }
        Ok(())
    }
}
