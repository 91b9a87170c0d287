//! Traces, of the construction and of the other engines.

use itertools::Itertools;
use oddcoin::{Options, Outcome, Puzzle, Scenario, Status, Step, Strategy, format, solve, trace};

use crate::random::{Mix, samples};

fn hiding(offsets: &[i64]) -> Scenario {
    (0..).zip(offsets).fold(Scenario::default(), |scenario, (coin, &offset)| match offset {
        ..0 => scenario.light(coin, Some(-offset as u32)),
        0 => scenario,
        1.. => scenario.heavy(coin, Some(offset as u32)),
    })
}

#[test]
fn a_trace_takes_a_path_of_the_whole_tree() {
    let (puzzle, options) = (Puzzle::builder(121).build().unwrap(), Options::default());
    let Some(Strategy::Tree(tree)) = solve(&puzzle, &options).unwrap().strategy else { panic!() };
    for coin in 0..121 {
        let run = trace(&puzzle, &Scenario::default().heavy(coin, None), &options).unwrap();
        let end = run.outcomes().fold(tree.root(), |node, shown| node.after(shown).unwrap());
        assert_eq!(end.step(), Step::Answer(run.answer.unwrap()));
    }
}

#[test]
fn the_most_coins_are_traced_without_a_tree() {
    let puzzle = Puzzle::builder(4_000_000_000).build().unwrap();
    for coin in [0, 1_333_333_333, 3_999_999_999] {
        let run = trace(&puzzle, &Scenario::default().light(coin, None), &Options::default());
        let run = run.unwrap();
        assert_eq!((run.solution.status, run.solution.weighings), (Status::Optimal, Some(21)));
        let verdict = format::answer(&puzzle, &run.answer.unwrap()).to_string();
        assert_eq!(verdict, format!("{} is light", coin + 1));
    }
}

#[test]
#[ignore = "a long sweep"]
fn random_puzzles_are_traced_through_lies_and_broken_scales() {
    for (turn, sample) in samples(4, Mix::ALL).take(300).enumerate() {
        let cases = sample.plain.cases();
        let case = &cases[turn % cases.len()];
        let scenario = (0..sample.plain.lies as u32).fold(hiding(case), Scenario::lie);
        let scenario = (0..sample.plain.broken as u32).fold(scenario, Scenario::broken);
        let run = trace(&sample.puzzle, &scenario, &Options::default().threads(1));
        let run = run.unwrap_or_else(|error| panic!("{error}\n{case:?}\n{}", sample.toml));
        let hidden = run.hidden.iter().map(|fake| i64::from(fake.offset)).collect_vec();
        assert_eq!(hidden, case.iter().copied().filter(|&offset| offset != 0).collect_vec());
        assert_eq!(run.answer.is_some(), sample.least.is_some(), "{}", sample.toml);
        assert!(run.outcomes().len() as u32 <= sample.least.unwrap_or(0), "{}", sample.toml);
    }
}

#[test]
fn a_lie_changes_its_own_result() {
    let puzzle = Puzzle::builder(4).lies(1).build().unwrap();
    // Rust 1.95 miscompiles a closure that is twice given the same empty value (rust-lang/rust#155241),
    // so this one makes its own scenario.
    let first = |lie: Option<u32>| -> Outcome {
        let scenario = lie.into_iter().fold(Scenario::default().light(0, None), Scenario::lie);
        let run = trace(&puzzle, &scenario, &Options::default()).unwrap();
        run.outcomes().next().unwrap().clone()
    };
    assert_ne!(first(Some(0)), first(None));
    assert_eq!(first(Some(1)), first(None));
}

#[test]
#[ignore = "a long sweep"]
fn wider_puzzles_are_traced_to_a_right_answer() {
    for (turn, sample) in samples(5, Mix::WIDER).take(300).enumerate() {
        let (puzzle, toml) = (&sample.puzzle, &sample.toml);
        let cases = puzzle.cases().unwrap().collect_vec();
        let fakes = cases[turn % cases.len()].iter();
        let scenario = fakes.fold(Scenario::default(), |it, fake| it.fake(fake.coin, None));
        let scenario = (0..sample.plain.lies as u32).fold(scenario, Scenario::lie);
        let scenario = if toml.contains("may_pass = true") { scenario.pass(0) } else { scenario };
        let run = trace(puzzle, &scenario, &Options::default().threads(1));
        let run = run.unwrap_or_else(|error| panic!("{error}\n{scenario:?}\n{toml}"));
        assert_eq!(run.answer.is_some(), sample.least.is_some(), "{toml}");
        assert!(run.answer.iter().all(|it| puzzle.accepts(it, &run.hidden)), "{toml}");
    }
}
