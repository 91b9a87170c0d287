//! What holds throughout a problem. It is found by trying every test in every case that can come about,
//! so that no bound rests on the program's word.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;
use oddcoin_model::custom::problem::{Offer, Problem};
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::{FxHashMap, FxHashSet};

use super::numbered::{Numbered, Test};
use super::symmetry::neighbours;

/// By default, nothing is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub is_complete: bool,
    /// The most readings of one test, if no test makes a wrong answer right. Then cases that share no
    /// answer need different runs of readings, which can be counted.
    pub branching: Option<u128>,
    /// Whether every test is always allowed, and leaves each case as it is. Then learning never hurts.
    pub is_steady: bool,
}

/// The numbered cases grow as they are met. Exchanging coins adds all their images, so one placement
/// stands for all that differ from it by a renaming within the groups.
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
        let ended = numbered.for_each_kind_of_test(|numbered, test| {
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
        numbered.right[next as usize].iter().all(|it| numbered.right[case as usize].contains(it))
    };
    let most = readings.values().map(FxHashSet::len).fold(2, usize::max) as u128;
    let branching = changes.iter().all(gains_no_answer).then_some(most);
    Ok(Survey { is_complete: true, branching, is_steady: is_steady && changes.is_empty() })
}
