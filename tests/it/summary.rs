//! A summary is verified without being kept, and says what the whole solution does.

use std::time::Duration;

use oddcoin::{ErrorKind, Fakes, Goal, Options, Puzzle, Solution, Status, solve};

use crate::random::{Chance, Mix, plain_and_wider};
use crate::support::example;

/// So little that a strategy of over 10,000 verdicts is cut into pieces.
const LITTLE_MEMORY: u64 = 200_000;

#[track_caller]
fn assert_agrees(puzzle: &Puzzle, options: Options) {
    let figures = |it: &Solution| (it.status, it.weighings, it.lower_bound);
    let whole = solve(puzzle, &Options::default()).unwrap();
    let summary = solve(puzzle, &options.summary(true)).unwrap();
    assert_eq!(figures(&summary), figures(&whole), "{}", puzzle.to_toml());
    assert!(summary.strategy.is_none());
}

#[test]
fn pieces_agree_with_the_whole() {
    for name in ["two-light-344", "three-light-50", "three-light-30-one-lie"] {
        assert_agrees(&example(name), Options::default().memory_limit(LITTLE_MEMORY));
    }
}

#[test]
fn pieces_keep_within_the_weighings_asked_for() {
    let options = Options::default().summary(true).memory_limit(LITTLE_MEMORY);
    let within = |most| solve(&example("two-light-344"), &options.clone().weighings(most)).unwrap();
    assert_eq!(within(10).weighings, Some(10));
    assert_eq!(within(9).status, Status::Impossible);
}

#[test]
fn past_all_limits_a_recipe_and_the_bound_are_still_given() {
    let puzzle = Puzzle::builder(1_000).fakes(Fakes::exactly(10).light()).build().unwrap();
    let summary = solve(&puzzle, &Options::default().summary(true).weighings(200)).unwrap();
    assert_eq!(summary.status, Status::Feasible);
    assert!(3_u128.pow(summary.lower_bound) >= puzzle.case_count());
}

#[test]
fn a_strategy_too_large_to_hold_does_not_end_the_search() {
    let puzzle = Puzzle::builder(100).fakes(Fakes::between(0, 5)).find(Goal::Count);
    let options = Options::default().summary(true).time_limit(Duration::from_secs(2));
    assert!(solve(&puzzle.build().unwrap(), &options).unwrap().lower_bound >= 2);
}

#[test]
#[ignore = "a long sweep"]
fn plans_without_their_tables_agree_with_the_whole() {
    for sample in plain_and_wider(23, Mix { fixed: Chance::Always, ..Mix::ALL }, 100) {
        assert_agrees(&sample.puzzle, Options::default().threads(1));
    }
}

#[test]
fn a_plan_is_verified_in_less_memory_than_its_table_takes() {
    let puzzle = Puzzle::builder(20_000).fixed(true).build().unwrap();
    let options = Options::default().memory_limit(8_000_000);
    assert_eq!(solve(&puzzle, &options).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_agrees(&puzzle, options);
}
