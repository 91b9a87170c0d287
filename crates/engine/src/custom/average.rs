//! The least total of tests over all cases, by branch and bound with Huffman's sum.

use std::cell::Cell;
use std::rc::Rc;

use oddcoin_model::combinatorics::huffman_sum;
use oddcoin_model::custom::problem::Problem;
use oddcoin_model::run::{Halt, Meter};

use super::space::{Move, Space, State};
use super::survey::Survey;
use super::witness::Witness;
use super::worst::{MOST_TESTS, bytes};
use crate::table::Table;

/// The total of a state without a strategy. Sums of many such still fit.
const NEVER: u128 = 1 << 90;

#[derive(Clone, Default)]
pub(super) struct Total {
    /// No strategy has less. If there is a `best` one and the search has ended, it has just that.
    pub least: u128,
    pub best: Option<Rc<Witness>>,
}

pub(super) struct Averager {
    pub survey: Survey,
    pub known: Table<(State, u32), Total>,
}

/// A lower bound on a state's total within so many tests.
fn bound<P: Problem>(survey: Survey, space: &Space<P>, state: &State, tests: u32) -> u128 {
    if space.verdict(state).is_some() {
        return 0;
    } else if survey.rules_out(space, state, tests) {
        return NEVER;
    }
    let coded = survey.branching.map(|it| huffman_sum(it, space.rivals(state).into_iter()));
    coded.unwrap_or(0).max(state.len() as u128)
}

impl Averager {
    /// Makes the `total` of a state exact, or shows that it is at least `limit`. So many tests are left, or
    /// `u32::MAX` for any number, and so many are made. If time runs out, it keeps the best
    /// strategy so far.
    pub fn improve<P: Problem>(
        &mut self,
        space: &mut Space<P>,
        (state, tests, made): (&State, u32, u32),
        limit: u128,
        total: &mut Total,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (survey, key, cases) = (self.survey, (state.clone(), tests), state.len() as u128);
        let first = || Total {
            least: bound(survey, space, state, tests),
            best: space.verdict(state).map(Witness::stop),
        };
        *total = self.known.get(&key).cloned().unwrap_or_else(first);
        if total.best.is_some() || total.least >= limit {
            return Ok(());
        } else if made == MOST_TESTS {
            return Err(Halt);
        }
        let (bar, floor) = (Cell::new(limit), total.least);
        let after = if tests == u32::MAX { tests } else { tests - 1 };
        let estimate = |space: &Space<P>, mv: &Move| {
            cases + mv.outcomes.iter().map(|it| bound(survey, space, &it.1, after)).sum::<u128>()
        };
        let may_win = |space: &Space<P>, mv: &Move| estimate(space, mv) < bar.get();
        space.try_moves(state, meter, may_win, |space, mv, meter| {
            let mut sum = estimate(space, &mv);
            let found = Witness::of(mv, |outcome| {
                let (others, own) =
                    (sum - bound(survey, space, outcome, after), &mut Total::default());
                self.improve(
                    space,
                    (outcome, after, made + 1),
                    bar.get().saturating_sub(others),
                    own,
                    meter,
                )?;
                sum = others + own.least;
                Ok(own.best.take().filter(|_| sum < bar.get()))
            })?;
            if found.is_some() {
                total.best = found;
                bar.set(sum);
            }
            Ok((bar.get() == floor).then_some(()))
        })?;
        total.least = bar.get();
        self.known.insert(key, total.clone(), bytes(state));
        Ok(())
    }
}
