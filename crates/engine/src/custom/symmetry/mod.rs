//! Tests a program's promise that the coins of a group are alike.
//!
//! The search tries only one of the placements that differ by a renaming, so its bounds are true only if
//! the promise is. A quick [`sample`] before the search catches most mistakes. Afterwards the [`full`]
//! check settles the matter, unless that would take too many calls of the program's methods.

pub(super) mod full;
pub(super) mod sample;

use std::ops::Range;

use itertools::Itertools;
use oddcoin_model::custom::problem::{Placed, Problem};
use oddcoin_model::error::Error;

use super::numbered::Numbered;

const ANSWERS: &str = "which cases share an answer";
const RESULTS: &str = "what a test shows, or whether it is allowed";

/// The coins of each group.
fn groups<C, T>(placed: &Placed<C, T>) -> impl Iterator<Item = Range<usize>> {
    placed.groups.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end))
}

/// The coins whose next one is of the same group.
pub(super) fn neighbours<C, T>(placed: &Placed<C, T>) -> impl Iterator<Item = usize> {
    groups(placed).flat_map(|coins| coins.start..coins.end.saturating_sub(1))
}

/// The refusal of a problem that treats a coin and the next one differently.
fn unlike(coin: usize, what: &str) -> Error {
    Error::bad_input(format!(
        "coins {coin} and {} are of one group, but exchanging them changes {what}",
        coin + 1
    ))
}

/// For each answer, the positions of the cases in which it is right; sorted.
fn agreeing<P: Problem>(numbered: &Numbered<P>, cases: &[u32]) -> Vec<Vec<usize>> {
    let right = cases.iter().enumerate().flat_map(|(at, &case)| {
        numbered.right[case as usize].iter().map(move |&answer| (answer, at))
    });
    right.into_group_map().into_values().sorted().dedup().collect()
}
