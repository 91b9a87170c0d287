//! Recipes for puzzles whose trees are too large to hold.

use std::collections::HashMap;

use fastrand::Rng;
use oddcoin::coach::Session;
use oddcoin::{Fake, Fakes, Options, Puzzle, ScaleKind, Scenario, Step, Strategy, solve, trace};

use crate::support::{example, oddcoin};

/// The worst case of Hwang's binary splitting for at most `fakes` among `coins`.
fn hwang(coins: u32, fakes: u32, known: &mut HashMap<(u32, u32), u32>) -> u32 {
    if fakes == 0 || coins + 2 <= 2 * fakes {
        return if fakes == 0 { 0 } else { coins };
    } else if let Some(&tests) = known.get(&(coins, fakes)) {
        return tests;
    }
    let halvings = ((coins - fakes + 1) / fakes).max(1).ilog2();
    let after_yes = halvings + hwang(coins - 1, fakes - 1, known);
    let tests = 1 + after_yes.max(hwang(coins - (1 << halvings), fakes, known));
    *known.entry((coins, fakes)).or_insert(tests)
}

fn assert_as_short_as_hwang(sizes: &[(u32, u32)]) {
    for &(coins, fakes) in sizes {
        let tests = hwang(coins, fakes, &mut HashMap::new());
        let puzzle = Puzzle::builder(coins.into()).fakes(Fakes::between(0, u64::from(fakes)));
        let puzzle = puzzle.scale(ScaleKind::Detector).build().unwrap();
        let solution = solve(&puzzle, &Options::default().weighings(tests)).unwrap();
        assert!(
            matches!(solution.strategy, Some(Strategy::Recipe(_))),
            "{fakes} among {coins} in {tests}"
        );
    }
}

#[test]
fn a_detector_needs_no_more_than_binary_splitting() {
    assert_as_short_as_hwang(&[(1000, 3), (384, 4), (100, 10), (777, 6)]);
}

#[test]
#[ignore = "a long sweep"]
fn nor_does_it_at_other_sizes() {
    assert_as_short_as_hwang(&[
        (60, 20),
        (250, 17),
        (9999, 2),
        (4100, 5),
        (2000, 13),
        (10_000, 20),
    ]);
}

#[test]
fn the_cursor_follows_a_recipe_to_the_hidden_fakes() {
    let (puzzle, mut rng) = (example("ten-light-100"), Rng::with_seed(0));
    let strategy = solve(&puzzle, &Options::default().weighings(56)).unwrap().strategy.unwrap();
    for _ in 0..50 {
        let mut coins = rng.choose_multiple(0..100, 10);
        coins.sort_unstable();
        let (case, mut at) =
            (coins.iter().map(|&it| Fake::new(it, -1)).collect::<Vec<_>>(), strategy.start());
        while let Step::Weigh(round) = at.step() {
            at = at.after(&puzzle.reading(&round[0], &case).into()).unwrap();
        }
        assert!(matches!(at.step(), Step::Answer(answer) if puzzle.accepts(&answer, &case)));
    }
}

#[test]
fn a_trace_and_a_session_follow_a_recipe() {
    let puzzle = example("detector-three-1000");
    let scenario =
        [17, 400, 999].into_iter().fold(Scenario::default(), |it, coin| it.heavy(coin, None));
    let run = trace(&puzzle, &scenario, &Options::default()).unwrap();
    assert!(run.is_verified && run.solution.weighings == Some(29));

    let mut session =
        Session::new(&puzzle, &Options::default().time_limit(std::time::Duration::MAX)).unwrap();
    while let Some(Step::Weigh(round)) = session.hint().unwrap().step {
        let outcome = puzzle.reading(&round[0], &run.hidden).into();
        session.record(round, outcome).unwrap();
    }
    assert_eq!(session.hint().unwrap().step, run.answer.map(Step::Answer));
    assert!(session.made().len() <= 29);
}

#[test]
fn other_rules_and_goals_get_a_strategy_at_any_size() {
    for puzzle in [
        "100000 --fakes 2 --light --lies 1",
        "5000 --fakes 3 --scale detector --scales 3 --broken 1",
        "20000 --fakes 2 --light --pan 100",
        "10000 --fakes 2 --off either",
        "1000 --fakes 3 --scale detector --uses 100",
        "1000 --fakes 3 --scale counter",
    ] {
        let run = oddcoin(&format!("solve {puzzle} --weighings 1000 --format json"), "");
        assert!(run.status == 0 && run.out.contains(r#""situations":"#), "{puzzle}: {}", run.err);
    }
}
