//! `solve` must agree with the oracle.

use oddcoin::{Engine, Minimize, Options, Status, solve};

use super::{Mix, Sample, samples};
use crate::oracle::Oracle;

pub(super) fn assert_agrees(Sample { puzzle, toml, least, .. }: Sample) {
    for engine in [Engine::Search, Engine::Auto] {
        let options = Options::default().engine(engine).threads(1);
        let run = |options: Options| {
            solve(&puzzle, &options).unwrap_or_else(|error| panic!("{error}\n{engine:?}\n{toml}"))
        };
        let best = run(options.clone());
        let status = if least.is_some() { Status::Optimal } else { Status::Impossible };
        assert_eq!((best.status, best.weighings), (status, least), "{engine:?}\n{toml}");
        if let Some(least) = least {
            let within = run(options.clone().weighings(least));
            assert_eq!(within.weighings, Some(least), "{engine:?}\n{toml}");
            assert!(within.lower_bound <= least, "{engine:?}\n{toml}");
        }
        if let Some(too_few) = least.map_or(Some(3), |least| least.checked_sub(1)) {
            let status = run(options.weighings(too_few)).status;
            assert_eq!(status, Status::Impossible, "{engine:?} within {too_few}\n{toml}");
        }
    }
}

#[test]
#[ignore = "a long sweep"]
fn on_one_honest_balance() {
    samples(1, Mix::ONE_BALANCE).take(2000).for_each(assert_agrees);
}

#[test]
#[ignore = "a long sweep"]
fn under_any_adaptive_rules() {
    samples(2, Mix::ADAPTIVE).take(700).for_each(assert_agrees);
}

#[test]
#[ignore = "a long sweep"]
fn on_fixed_plans() {
    samples(3, Mix { fixed: super::Chance::Always, ..Mix::ALL }).take(200).for_each(assert_agrees);
}

#[test]
#[ignore = "a long sweep"]
fn on_averages() {
    let options = Options::default().minimize(Minimize::Average).threads(1);
    let with_totals = samples(4, Mix::AVERAGES).filter_map(|sample| {
        let total = Oracle::new(&sample.plain).ok()?.least_total().ok()?;
        Some((sample, total.map(u128::from)))
    });
    for (Sample { puzzle, toml, .. }, total) in with_totals.take(400) {
        let best = solve(&puzzle, &options).unwrap_or_else(|error| panic!("{error}\n{toml}"));
        let status = if total.is_some() { Status::Optimal } else { Status::Impossible };
        assert_eq!((best.status, best.average.map(|mean| mean.total)), (status, total), "{toml}");
    }
}
