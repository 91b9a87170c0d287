//! Checks a program's promise that the coins of a group are alike: that renaming them in a case and in a
//! placement renames the results and changes nothing else.
//!
//! The search tries only one of the placements that differ by a renaming, so its lower bounds are true only
//! if the promise is. A quick [`sample`] before the search catches most mistakes. Afterwards the [`full`]
//! check settles the matter, unless that would take too many calls of the program's methods.

pub(super) mod full;
pub(super) mod sample;

use std::ops::Range;

use itertools::Itertools;
use oddcoin_model::custom::problem::{Placed, Problem};
use oddcoin_model::error::Error;

use super::numbered::Numbered;

/// The two ways to break the promise, as the error message words them.
const ANSWERS: &str = "which cases share an answer";
const RESULTS: &str = "what a test shows, or whether it is allowed";

/// The coins of each group.
fn groups<C, T>(placed: &Placed<C, T>) -> impl Iterator<Item = Range<usize>> {
    placed.groups.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end))
}

/// Each coin `c` for which `c + 1` is in the same group. Exchanging such pairs generates every renaming
/// within the groups.
pub(super) fn neighbours<C, T>(placed: &Placed<C, T>) -> impl Iterator<Item = usize> {
    groups(placed).flat_map(|coins| coins.start..coins.end.saturating_sub(1))
}

/// The error for a problem that treats `coin` and the next one differently.
fn asymmetry_error(coin: usize, what: &str) -> Error {
    Error::bad_input(format!(
        "coins {coin} and {} are of one group, but exchanging them changes {what}",
        coin + 1
    ))
}

/// For each answer, the positions in `cases` at which it is right, as a sorted list without repeats.
///
/// The answers themselves are left out, since a renaming of the coins changes them: "coin 1 is fake"
/// becomes "coin 2 is fake". It only has to preserve which cases share an answer.
fn cases_by_answer<P: Problem>(numbered: &Numbered<P>, cases: &[u32]) -> Vec<Vec<usize>> {
    let right_answers = cases.iter().enumerate().flat_map(|(at, &case)| {
        numbered.right_answers[case as usize].iter().map(move |&answer| (answer, at))
    });
    right_answers.into_group_map().into_values().sorted().dedup().collect()
}
