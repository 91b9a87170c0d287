//! The exhaustive check that the coins of a group are alike. It runs after the search, on every placement
//! and in every case that the search has met.
//!
//! Exchanges of neighbouring coins (adjacent transpositions) generate all renamings within the groups. So
//! it is enough to check two things. Each such exchange must preserve the results and which cases share an
//! answer. And the program's `swap` of any other two coins must equal the matching sequence of such
//! exchanges. A test that the search skipped then leads to a renaming of the states that some tried test
//! leads to, and those are exactly as hard. So the lower bounds hold for all tests.

use std::ops::ControlFlow::{Break, Continue};

use indexmap::IndexSet;
use itertools::Itertools;
use oddcoin_model::combinatorics::binomial;
use oddcoin_model::custom::problem::{Offer, Placed, Problem};
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ANSWERS, RESULTS, asymmetry_error, cases_by_answer, groups, neighbours};
use crate::custom::numbered::{Numbered, Results, STEPS_PER_CALL, Test};
use crate::placements::Placement;

/// What is known of the program's promise that the coins of a group are alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symmetry {
    /// It holds, or none was made.
    Holds,
    /// The check would take more calls than the problem allows.
    TooCostly,
    /// The run was stopped before the check ended.
    Unfinished,
}

/// Why the check ends early.
enum Stop {
    /// The promise is neither confirmed nor refuted.
    Open(Symmetry),
    /// A counterexample was found.
    Broken(Error),
}

impl From<Halt> for Stop {
    fn from(Halt: Halt) -> Self {
        Self::Open(Symmetry::Unfinished)
    }
}

/// Refuses a problem that treats two coins of a group differently.
pub fn check<P: Problem>(numbered: &mut Numbered<P>, meter: &mut Meter) -> Result<Symmetry> {
    let placed = match numbered.offer {
        Offer::Placed(placed) if neighbours(placed).next().is_some() => placed,
        _ => return Ok(Symmetry::Holds),
    };
    let checked = affordable_cases(numbered, placed, meter).and_then(|cases| {
        check_cases(numbered, placed, cases, meter)?;
        check_results(numbered, placed, cases, meter)
    });
    match checked {
        Err(Stop::Open(symmetry)) => Ok(symmetry),
        // A problem may give up answering once the run is stopped, so that what it said proves nothing.
        _ if meter.watch.must_stop() => Ok(Symmetry::Unfinished),
        Ok(()) => Ok(Symmetry::Holds),
        Err(Stop::Broken(error)) => Err(error),
    }
}

/// Numbers every renaming of the cases that have been met, and returns how many cases that makes. It stops
/// with `TooCostly` as soon as checking them would take more calls than the problem allows.
fn affordable_cases<P: Problem>(
    numbered: &mut Numbered<P>,
    placed: &Placed<P::Case, P::Test>,
    meter: &mut Meter,
) -> Result<u32, Stop> {
    let (coins, most_calls) = (placed.groups.iter().sum::<usize>(), u128::from(placed.most_calls));
    let placements = (u128::from(placed.places) + 1).saturating_pow(coins as u32);
    if placements > most_calls {
        return Err(Stop::Open(Symmetry::TooCostly));
    }
    // Each case is tried with each test that is allowed, and with each exchange of two coins.
    let calls_per_case = allowed_placements(numbered, placed, meter)? + (coins * coins / 2) as u128;
    let mut done = 0;
    while done < numbered.cases.len() as u32 {
        if placements + calls_per_case * numbered.cases.len() as u128 > most_calls {
            return Err(Stop::Open(Symmetry::TooCostly));
        }
        meter.spend(STEPS_PER_CALL * coins)?;
        neighbours(placed).for_each(|coin| _ = numbered.swapped(placed, done, coin, coin + 1));
        done += 1;
    }
    Ok(done)
}

/// The number of placements that the rules allow, if the promise holds.
fn allowed_placements<P: Problem>(
    numbered: &mut Numbered<P>,
    placed: &Placed<P::Case, P::Test>,
    meter: &mut Meter,
) -> Result<u128, Halt> {
    let renamings = |placement: &[u8]| {
        let mut ways = 1;
        for coins in groups(placed) {
            let mut free = coins.len();
            for count in placement[coins].iter().counts().into_values() {
                ways *= binomial(free as u64, count as u64);
                free -= count;
            }
        }
        ways
    };
    let mut allowed = 0;
    let ended = numbered.for_each_test_up_to_renaming(|numbered, test| {
        if let (Test::Placed(placement), Some(_)) = (&test, numbered.make(&test)) {
            allowed += renamings(placement);
        }
        meter.spend(STEPS_PER_CALL).map_or_else(Break, Continue)
    });
    ended.break_value().map_or(Ok(allowed), Err)
}

/// Checks that `swap` renames the cases consistently, and that this keeps their answers.
fn check_cases<P: Problem>(
    numbered: &mut Numbered<P>,
    placed: &Placed<P::Case, P::Test>,
    cases: u32,
    meter: &mut Meter,
) -> Result<(), Stop> {
    for (a, b) in groups(placed).flat_map(Itertools::tuple_combinations) {
        for case in 0..cases {
            meter.spend(STEPS_PER_CALL)?;
            let image = numbered.swapped(placed, case, a, b);
            // An exchange of neighbours must undo itself. Any other must be undone by three exchanges of
            // closer coins, so by induction it is a sequence of exchanges of neighbours.
            let undoing = match b - a {
                1 => &[(a, b)][..],
                _ => &[(b - 1, b), (a, b - 1), (b - 1, b)],
            };
            if undoing.iter().fold(image, |it, &(a, b)| numbered.swapped(placed, it, a, b)) != case
            {
                return Err(Stop::Broken(Error::bad_input(format!(
                    "`swap` does not exchange coins {a} and {b} in some case"
                ))));
            }
        }
    }
    let all = (0..cases).collect_vec();
    let sharing = cases_by_answer(numbered, &all);
    for coin in neighbours(placed) {
        let images =
            all.iter().map(|&it| numbered.swapped(placed, it, coin, coin + 1)).collect_vec();
        if cases_by_answer(numbered, &images) != sharing {
            return Err(Stop::Broken(asymmetry_error(coin, ANSWERS)));
        }
    }
    Ok(())
}

/// Checks that exchanging two neighbours, in a case and in a placement, exchanges them in the results.
///
/// A placement is read as a number, in which each coin's place is a digit, and the placements are taken in
/// rising order. Each is compared with those that one exchange turns it into and that are no larger, itself
/// included. So every such pair is compared when its later member is reached.
fn check_results<P: Problem>(
    numbered: &mut Numbered<P>,
    placed: &Placed<P::Case, P::Test>,
    cases: u32,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let (coins, base) = (placed.groups.iter().sum::<usize>(), u64::from(placed.places) + 1);
    let powers = (0..=coins as u32).map(|coin| base.pow(coin)).collect_vec();
    let mut image = |case, coin| numbered.swapped(placed, case, coin, coin + 1) as usize;
    let exchanges = neighbours(placed)
        .map(|coin| (coin, (0..cases).map(|case| image(case, coin)).collect_vec()))
        .collect_vec();
    let mut known = KnownResults::default();
    // For each placement that is allowed, the position of its results in each case.
    let mut rows = FxHashMap::<u64, Vec<u32>>::default();
    for number in 0..powers[coins] {
        let placement: Placement =
            powers[..coins].iter().map(|power| (number / power % base) as u8).collect();
        meter.spend(STEPS_PER_CALL)?;
        if let Some(test) = numbered.make(&Test::Placed(placement.clone())) {
            meter.spend(STEPS_PER_CALL * cases as usize)?;
            let row = (0..cases).map(|case| known.position(numbered.ask(case, &test)));
            rows.insert(number, row.collect());
        }
        for &(coin, ref images) in &exchanges {
            let Some(rise) = placement[coin + 1].checked_sub(placement[coin]) else { continue };
            let earlier = number - u64::from(rise) * (powers[coin + 1] - powers[coin]);
            let is_alike = match (rows.get(&number), rows.get(&earlier)) {
                (Some(row), Some(other)) => row.iter().zip(images).all(|(&results, &image)| {
                    known.exchanged(numbered, placed, results, coin) == other[image]
                }),
                (row, other) => row.is_none() && other.is_none(),
            };
            if !is_alike {
                return Err(Stop::Broken(asymmetry_error(coin, RESULTS)));
            }
        }
    }
    Ok(())
}

/// Interns the different results that have been seen, to save memory: they are usually far fewer than the
/// placements times the cases.
#[derive(Default)]
struct KnownResults {
    all: IndexSet<Results, FxBuildHasher>,
    /// A cache of [`exchanged`](Self::exchanged), by position and coin.
    images: FxHashMap<(u32, usize), u32>,
}

impl KnownResults {
    fn position(&mut self, results: Results) -> u32 {
        self.all.insert_full(results).0 as u32
    }

    /// The position of these results with a coin and the next one exchanged.
    fn exchanged<P: Problem>(
        &mut self,
        numbered: &mut Numbered<P>,
        placed: &Placed<P::Case, P::Test>,
        position: u32,
        coin: usize,
    ) -> u32 {
        if let Some(&known) = self.images.get(&(position, coin)) {
            return known;
        }
        let results = self.all[position as usize].iter();
        let image =
            results.map(|&(shown, it)| (shown, numbered.swapped(placed, it, coin, coin + 1)));
        let image = self.position(image.sorted_unstable().collect());
        *self.images.entry((position, coin)).or_insert(image)
    }
}
