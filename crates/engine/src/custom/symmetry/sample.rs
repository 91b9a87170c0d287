//! The check of symmetry on some random placements, which is cheap for any number of coins.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::custom::problem::{Offer, Placed, Problem};
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::{Halt, Meter};

use super::{ANSWERS, RESULTS, agreeing, neighbours, unlike};
use crate::custom::numbered::{Numbered, Results, State, Test};

/// The placements on which the coins are checked to be interchangeable, and the cases for each.
const SAMPLES: usize = 300;
const CASES_A_SAMPLE: usize = 200;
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
    let some = start.iter().copied().step_by(start.len().div_ceil(CASES_A_SAMPLE)).collect_vec();
    for &coin in pairs.iter().take_while(|_| !meter.watch.must_stop()) {
        let mut image = |case| numbered.swapped(placed, case, coin, coin + 1);
        let images = start.iter().map(|&case| image(case)).collect_vec();
        if agreeing(numbered, start) != agreeing(numbered, &images) {
            return Err(unlike(coin, ANSWERS));
        }
    }
    if allows_by_names(numbered, placed, &mut rng, meter) {
        let cause = "whether a test is allowed depends on which coins of a group it takes";
        return Err(Error::bad_input(format!("{cause}; use more groups, or list the tests")));
    }
    for &coin in pairs.iter().cycle().take(SAMPLES) {
        // Most rules allow even places, so those are drawn as often as any.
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
            return Err(unlike(coin, RESULTS));
        }
    }
    Ok(())
}

/// Whether the rules take one of the first placements and refuse a renaming of it, or the reverse.
fn allows_by_names<P: Problem>(
    numbered: &mut Numbered<P>,
    placed: &Placed<P::Case, P::Test>,
    rng: &mut Rng,
    meter: &Meter,
) -> bool {
    let meter = &mut Meter::new(meter.watch, STEPS_FOR_NAMES);
    let differs = numbered.for_each_kind_of_test(|numbered, test| {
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
