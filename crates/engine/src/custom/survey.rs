//! Establishes the facts about a problem that the bounds need, by trying every test in every case that can
//! be reached. It is an entry of the portfolio, and until it is complete the searches do without those
//! facts.
//!
//! Counting is not sound for every problem. A test that repairs the fake, say, makes "all are genuine"
//! right in every case, so one run of readings serves any number of cases. But suppose that no test makes a
//! wrong answer right. Then the answer at the end of a run was right from the start in every case that
//! leads there, so cases that share no answer need different runs. With at most `b` readings for each test,
//! `t` tests have at most `b^t` runs.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;
use oddcoin_model::custom::problem::{Offer, Problem};
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::{FxHashMap, FxHashSet};

use super::numbered::{Numbered, Test};
use super::symmetry::neighbours;

/// What holds throughout a problem. The default claims nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub is_complete: bool,
    /// The most readings of one test, and at least 2. `None` unless it is known that no test makes a wrong
    /// answer right, which the counting bound needs.
    pub branching: Option<u128>,
    /// Whether every test is allowed in every case, and leaves the case as it is. Then making a test never
    /// makes the puzzle harder.
    pub is_steady: bool,
}

/// Tries the tests in all numbered cases, and then in the cases that this has added, until no new case
/// turns up.
///
/// Of the placements that differ by a renaming within the groups, only one is tried. That is enough if the
/// coins of a group are alike, because every renaming of each case is added too.
pub(super) fn survey<P: Problem>(
    numbered: &mut Numbered<P>,
    meter: &mut Meter,
) -> Result<Survey, Halt> {
    let (mut readings, mut done) = (FxHashMap::<Test, FxHashSet<u32>>::default(), 0);
    let (mut is_steady, mut changes) = (true, FxHashSet::default());
    while done < numbered.cases.len() as u32 {
        let new = (done..numbered.cases.len() as u32).collect_vec();
        done = numbered.cases.len() as u32;
        if let Offer::Placed(placed) = numbered.offer {
            for (&case, coin) in new.iter().cartesian_product(neighbours(placed).collect_vec()) {
                meter.spend(20)?;
                numbered.swapped(placed, case, coin, coin + 1);
            }
        }
        let ended = numbered.for_each_test_up_to_renaming(|numbered, test| {
            let mut shown = readings.remove(&test).unwrap_or_default();
            let tried = numbered.for_each_result(&test, &new, meter, |case, results| {
                shown.extend(results.iter().map(|&(reading, _)| reading));
                changes.extend(results.iter().map(|it| (case, it.1)).filter(|it| it.0 != it.1));
                is_steady &= !results.is_empty();
                true
            });
            readings.extend((!shown.is_empty()).then_some((test, shown)));
            if tried.is_ok() { Continue(()) } else { Break(Halt) }
        });
        ended.break_value().map_or(Ok(()), Err)?;
    }
    let gains_no_answer = |&(case, next): &(u32, u32)| {
        numbered.right_answers[next as usize]
            .iter()
            .all(|it| numbered.right_answers[case as usize].contains(it))
    };
    let most = readings.values().map(FxHashSet::len).fold(2, usize::max) as u128;
    let branching = changes.iter().all(gains_no_answer).then_some(most);
    Ok(Survey { is_complete: true, branching, is_steady: is_steady && changes.is_empty() })
}
