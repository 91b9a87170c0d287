//! Problems that treat the coins of a group differently, in ways that a sample is likely to miss.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use oddcoin::custom::{Problem, Tests, solve};
use oddcoin::{Options, Status};

const COINS: usize = 13;
const SPECIAL: [usize; 5] = [1, 4, 5, 9, 11];

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    /// With the special coins on it, the detector names the fake.
    TellingPan,
    /// It does so only once it has been used.
    TellingPanLater,
    /// It refuses the special coins.
    BarredPan,
    /// `swap` exchanges only neighbours.
    LazySwap,
}

/// One fake on a detector. A case also says whether the detector has been used.
struct Detector {
    fault: Fault,
    most_calls: u64,
}

fn detector(fault: Fault) -> Detector {
    Detector { fault, most_calls: 1_000_000 }
}

impl Problem for Detector {
    type Case = (usize, bool);
    type Test = Vec<usize>;
    type Reading = usize;
    type Answer = usize;

    fn cases(&self) -> Vec<Self::Case> {
        (0..COINS).map(|fake| (fake, false)).collect()
    }

    fn tests(&self) -> Tests<'_, Self::Case, Self::Test> {
        let swap = |&(fake, is_used): &Self::Case, a: usize, b: usize| {
            let is_lazy = self.fault == Fault::LazySwap && a.abs_diff(b) > 1;
            (if (fake == a || fake == b) && !is_lazy { a + b - fake } else { fake }, is_used)
        };
        let test = |places: &[Vec<usize>]| {
            Some(places[0].clone()).filter(|pan| self.fault != Fault::BarredPan || pan != &SPECIAL)
        };
        Tests::placements(&[COINS], 1, swap, test).check_up_to(self.most_calls)
    }

    fn results(&self, &(fake, is_used): &Self::Case, pan: &Self::Test) -> Vec<(usize, Self::Case)> {
        let tells =
            self.fault == Fault::TellingPan || self.fault == Fault::TellingPanLater && is_used;
        let reading = if tells && pan == &SPECIAL { fake } else { pan.contains(&fake).into() };
        vec![(reading, (fake, true))]
    }

    fn answers(&self, &(fake, _): &Self::Case) -> Vec<usize> {
        vec![fake]
    }
}

#[test]
fn one_unlike_placement_in_thousands_is_found() {
    for (fault, cause) in [
        (Fault::TellingPan, "changes what a test shows"),
        (Fault::TellingPanLater, "changes what a test shows"),
        (Fault::BarredPan, "whether it is allowed"),
        (Fault::LazySwap, "`swap` does not exchange coins 0 and 2"),
    ] {
        let error = solve(&detector(fault), &Options::default()).err().expect(cause);
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_solution_says_whether_its_symmetry_was_only_sampled() {
    // There are 8,192 placements and 26 cases.
    for (most_calls, is_assumed) in [(1_000, true), (200_000, true), (250_000, false)] {
        let problem = Detector { fault: Fault::None, most_calls };
        let solution = solve(&problem, &Options::default()).unwrap();
        assert_eq!((solution.status, solution.weighings), (Status::Optimal, Some(4)));
        assert_eq!(solution.assumes_symmetry, is_assumed, "{most_calls}");
    }
}

#[test]
fn a_run_that_is_stopped_before_the_check_keeps_its_strategy_and_claims_nothing() {
    let flag = Arc::new(AtomicBool::new(false));
    let options = Options::default().interrupt(Arc::clone(&flag)).on_progress(move |it| {
        flag.fetch_or(it.best == Some(it.lower_bound), Ordering::Relaxed);
    });
    let solution = solve(&detector(Fault::TellingPan), &options).unwrap();
    let found = (solution.status, solution.weighings, solution.lower_bound);
    assert_eq!(found, (Status::Feasible, Some(4), 0));
}
