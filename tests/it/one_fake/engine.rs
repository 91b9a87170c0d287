//! The construction as an engine.

use itertools::iproduct;
use oddcoin::{
    Engine, ErrorKind, Fakes, Goal, Options, Puzzle, PuzzleBuilder, Reason, Solution, Status, solve,
};

use crate::oracle::{Oracle, Plain, Sort, Source};
use crate::random::{Mix, samples};

fn construct(puzzle: &Puzzle) -> Result<Solution, oddcoin::Error> {
    solve(puzzle, &Options::default().engine(Engine::Construct))
}

fn assert_least(solution: &Solution, least: Option<u32>, toml: &str) {
    let status = if least.is_some() { Status::Optimal } else { Status::Impossible };
    assert_eq!((solution.status, solution.weighings), (status, least), "{toml}");
}

/// Every mixture of up to `most` coins: of open direction, light only, heavy only, and spares.
fn mixtures(most: usize) -> impl Iterator<Item = Plain> {
    let goals = ["fakes-and-direction", "fakes", "one-fake"];
    let all = iproduct!(0..=most, 0..=most, 0..=most, 0..=2, 0..=1, goals);
    all.filter_map(move |(either, light, heavy, genuine, fewest, find)| {
        let coins = either + light + heavy;
        (coins > 0 && coins + genuine <= most).then(|| Plain {
            genuine,
            find,
            not_heavy: (0..light).collect(),
            not_light: (light..light + heavy).collect(),
            source: Source::Sorts(vec![Sort {
                fewest,
                most: 1,
                off: vec![-1, 1],
                ..Sort::default()
            }]),
            ..Plain::classic(coins)
        })
    })
}

#[test]
#[ignore = "a long sweep"]
fn every_small_mixture_agrees_with_the_oracle() {
    for plain in mixtures(7) {
        let toml = plain.to_string();
        let least = Oracle::new(&plain).and_then(|mut oracle| oracle.least_worst()).unwrap();
        assert_least(&construct(&Puzzle::from_toml(&toml).unwrap()).unwrap(), least, &toml);
    }
}

#[test]
fn larger_mixtures_are_verified_and_proved_optimal() {
    for plain in mixtures(16).filter(|plain| plain.coins > 7 && plain.find != "one-fake").step_by(5)
    {
        let toml = plain.to_string();
        let solution = construct(&Puzzle::from_toml(&toml).unwrap()).unwrap();
        assert_eq!(solution.status, Status::Optimal, "{toml}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn a_random_puzzle_is_refused_or_agrees_with_the_oracle() {
    let mut served = 0;
    for sample in samples(2, Mix::ONE_BALANCE).take(500).chain(samples(3, Mix::ADAPTIVE).take(500))
    {
        match construct(&sample.puzzle) {
            Ok(solution) => {
                assert_least(&solution, sample.least, &sample.toml);
                served += 1;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported, "{}", sample.toml),
        }
    }
    assert!(served > 30, "only {served} puzzles were served");
}

#[test]
fn a_refusal_says_why() {
    let twelve = || Puzzle::builder(12);
    let refused: [(PuzzleBuilder, &str); 8] = [
        (twelve().fakes(Fakes::between(1, 2)), "more than one fake"),
        (twelve().find(Goal::Direction), "goal"),
        (twelve().lies(1), "honest"),
        (twelve().take(2), "bags"),
        (twelve().pan(3), "pans"),
        (twelve().uses(2), "every time"),
        (twelve().weight(1).off_by_one(), "unequal pans"),
        (twelve().weights(11..=22), "weights differ"),
    ];
    for (puzzle, cause) in refused {
        let error = construct(&puzzle.build().unwrap()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    let unbound = twelve().pan(4).uses(3).weight(10).scales(2).build().unwrap();
    assert_eq!(construct(&unbound).unwrap().weighings, Some(3));
}

#[test]
fn the_reason_is_the_simplest_that_holds() {
    let reason = |puzzle: PuzzleBuilder| construct(&puzzle.build().unwrap()).unwrap().reason;
    let coin_only = |coins| Puzzle::builder(coins).find(Goal::Fakes);
    assert!(matches!(
        reason(Puzzle::builder(14)),
        Reason::Counting { answers: 28, outcomes: 27, .. }
    ));
    assert!(matches!(
        reason(Puzzle::builder(40)),
        Reason::FirstWeighing { answers: 80, room: 27, .. }
    ));
    assert!(matches!(reason(coin_only(14)), Reason::Volume { needed: 27, outcomes: 25, .. }));
    assert!(matches!(reason(coin_only(15)), Reason::Volume { needed: 29, outcomes: 27, .. }));
    assert!(matches!(reason(Puzzle::builder(2)), Reason::Inseparable(Some(_))));
    assert_eq!(reason(coin_only(1)), Reason::Trivial);
}
