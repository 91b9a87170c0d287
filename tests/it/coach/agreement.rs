//! `solve`, `trace` and hints choose alike, and go on where a strategy is too large to hold.

use oddcoin::coach::Session;
use oddcoin::{Fakes, Puzzle, Scenario, Status, Step, Weight, format, solve, trace};

use super::{assert_says, options};
use crate::support::example;

#[test]
fn a_trace_and_its_hints_follow_the_strategy_of_solve() {
    for (name, fakes) in [
        ("thirty-nine", &[16][..]),
        ("one-lie-9", &[3]),
        ("small-pans-25", &[20]),
        ("two-light-66", &[4, 40]),
        ("three-light-35", &[0, 17, 34]),
        ("any-light-11", &[2, 3, 7, 9]),
    ] {
        let puzzle = &example(name);
        let scenario = fakes.iter().fold(Scenario::default(), |it, &coin| it.light(coin, None));
        let run = trace(puzzle, &scenario, &options()).unwrap();
        let mut text = Vec::new();
        format::write_trace(puzzle, &run, &mut text).unwrap();
        let text = String::from_utf8(text).unwrap();

        let strategy = solve(puzzle, &options()).unwrap().strategy.unwrap();
        let (mut at, mut session) = (strategy.start(), Session::new(puzzle, &options()).unwrap());
        for (number, outcome) in (1..).zip(run.outcomes()) {
            let Step::Weigh(round) = at.step() else { panic!("{name}: the trace is too long") };
            assert_says(&text, &format!("weighing {number}: {}\n", format::round(puzzle, &round)));
            assert_eq!(session.hint().unwrap().step, Some(at.step()), "{name}, {number}");
            session.record(round, outcome.clone()).unwrap();
            at = at.after(outcome).unwrap();
        }
        assert_eq!(Some(at.step()), run.answer.map(Step::Answer), "{name}");
    }
}

#[test]
fn a_trace_and_the_hints_follow_one_recipe_where_a_tree_is_too_large() {
    let puzzle = &Puzzle::builder(1_000).fakes(Fakes::exactly(3).light()).build().unwrap();
    let scenario = Scenario::default().light(6, None).light(499, None).light(998, None);
    let run = trace(puzzle, &scenario, &options()).unwrap();
    let verdict = format::answer(puzzle, run.answer.as_ref().unwrap()).to_string();
    assert_eq!((run.is_verified, &verdict[..]), (true, "7 500 999 are light"));

    let mut session = Session::new(puzzle, &options()).unwrap();
    let hint = session.hint().unwrap();
    assert_eq!((hint.status, hint.weighings), (Status::Feasible, run.solution.weighings));
    let Some(Step::Weigh(round)) = hint.step else { panic!("no weighing is proposed") };
    let mut text = Vec::new();
    format::write_trace(puzzle, &run, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_says(&text, &format!("weighing 1: {}\n", format::round(puzzle, &round)));
    session.record(round, Weight::Even.into()).unwrap();
    assert!(matches!(session.hint().unwrap().step, Some(Step::Weigh(_))));
}
