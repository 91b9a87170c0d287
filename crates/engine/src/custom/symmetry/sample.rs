//! A randomised check that the coins of a group are alike, which runs before the search and is cheap for
//! any number of coins.
//!
//! It exchanges coins of one group and compares three things: which starting cases share an answer, whether
//! a placement is allowed, and the results of random placements. A difference proves that the promise is
//! broken. Finding none proves nothing, which is why the [`full`](super::full) check follows the search.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::custom::problem::{Offer, Placed, Problem};
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::{Halt, Meter};

use super::{ANSWERS, RESULTS, asymmetry_error, cases_by_answer, neighbours};
use crate::custom::numbered::{Numbered, Results, State, Test};

/// The number of random placements whose results are compared.
const SAMPLES: usize = 300;
/// The most starting cases in which each of those placements is tried.
const CASES_PER_SAMPLE: usize = 200;
/// The steps for checking that a renaming does not change whether a placement is allowed.
const STEPS_FOR_NAMES: u64 = 2_000_000;

/// Refuses a problem that is seen to treat two coins of a group differently.
pub fn check<P: Problem>(
    numbered: &mut Numbered<P>,
    start: &State,
    meter: &mut Meter,
) -> Result<()> {
    let Offer::Placed(placed) = numbered.offer else { return Ok(()) };
    let (coins, mut rng) = (placed.groups.iter().sum::<usize>(), Rng::with_seed(0));
    let pairs = neighbours(placed).collect_vec();
    let some = start.iter().copied().step_by(start.len().div_ceil(CASES_PER_SAMPLE)).collect_vec();
    for &coin in pairs.iter().take_while(|_| !meter.watch.must_stop()) {
        let mut image = |case| numbered.swapped(placed, case, coin, coin + 1);
        let images = start.iter().map(|&case| image(case)).collect_vec();
        if cases_by_answer(numbered, start) != cases_by_answer(numbered, &images) {
            return Err(asymmetry_error(coin, ANSWERS));
        }
    }
    if rules_depend_on_names(numbered, placed, &mut rng, meter) {
        let cause = "whether a test is allowed depends on which coins of a group it takes";
        return Err(Error::bad_input(format!("{cause}; use more groups, or list the tests")));
    }
    for &coin in pairs.iter().cycle().take(SAMPLES) {
        // Many rules allow only placements with equally many coins in each place, which a uniform draw
        // rarely gives. So half of the samples are of that kind, with `each` coins in every place.
        let each =
            rng.bool().then(|| rng.u32(..=(coins / usize::from(placed.places.max(1))) as u32));
        let place = |coin: u32| match each {
            Some(each) => coin
                .checked_div(each)
                .filter(|&it| it < placed.places.into())
                .map_or(0, |it| it as u8 + 1),
            None => rng.u8(..=placed.places),
        };
        let mut placement = (0..coins as u32).map(place).collect_vec();
        rng.shuffle(&mut placement);
        let direct = results(numbered, &Test::Placed(placement.clone()), &some, meter);
        placement.swap(coin, coin + 1);
        let images =
            some.iter().map(|&it| numbered.swapped(placed, it, coin, coin + 1)).collect_vec();
        let renamed = results(numbered, &Test::Placed(placement), &images, meter);
        let (Ok(direct), Ok(renamed)) = (direct, renamed) else { break };
        let mut back = |all: Results| -> Results {
            all.into_iter()
                .map(|(shown, it)| (shown, numbered.swapped(placed, it, coin, coin + 1)))
                .sorted()
                .collect()
        };
        if !renamed.into_iter().map(&mut back).eq(direct) {
            return Err(asymmetry_error(coin, RESULTS));
        }
    }
    Ok(())
}

/// Whether the rules are seen to allow a placement and refuse a random renaming of it, or the reverse. It
/// goes through the placements in order until `STEPS_FOR_NAMES` are spent.
fn rules_depend_on_names<P: Problem>(
    numbered: &mut Numbered<P>,
    placed: &Placed<P::Case, P::Test>,
    rng: &mut Rng,
    meter: &Meter,
) -> bool {
    let meter = &mut Meter::new(meter.watch, STEPS_FOR_NAMES);
    let differs = numbered.for_each_test_up_to_renaming(|numbered, test| {
        let Test::Placed(mut renamed) = test.clone() else { return Break(false) };
        let mut rest = &mut renamed[..];
        placed
            .groups
            .iter()
            .for_each(|&size| rng.shuffle(rest.split_off_mut(..size).unwrap_or_default()));
        match meter.spend(30 + 2 * renamed.len()) {
            Ok(())
                if numbered.make(&test).is_some()
                    == numbered.make(&Test::Placed(renamed)).is_some() =>
            {
                Continue(())
            }
            spent => Break(spent.is_ok()),
        }
    });
    differs == Break(true)
}

/// The results of a test in each of the cases, or an empty list if the rules refuse the test.
fn results<P: Problem>(
    numbered: &mut Numbered<P>,
    test: &Test,
    cases: &[u32],
    meter: &mut Meter,
) -> Result<Vec<Results>, Halt> {
    let mut all = Vec::new();
    numbered.for_each_result(test, cases, meter, |_, results| {
        all.push(results.clone());
        true
    })?;
    Ok(all)
}
