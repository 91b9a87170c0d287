//! What a program can do with a puzzle besides solving it: cases, cursors, its own strategies.

use itertools::Itertools;
use oddcoin::format::{self, Format};
use oddcoin::{
    Answer, Case, Cursor, ErrorKind, Fakes, Options, Outcome, Plan, Puzzle, Round, Status, Step,
    Strategy, Tree, Weighing, Weight, solve, solve_after, verify,
};

use crate::random::{Chance, Mix, Sample, samples};

const HONEST: Mix = Mix { unreliable: Chance::Never, ..Mix::ALL };

fn outcome(puzzle: &Puzzle, round: &Round, case: &Case) -> Outcome {
    round.iter().map(|weighing| puzzle.reading(weighing, case)).collect()
}

fn solved(seed: u64, mix: Mix) -> impl Iterator<Item = (Sample, Strategy)> {
    let with_strategy = |sample: Sample| {
        let strategy = solve(&sample.puzzle, &Options::default()).unwrap().strategy?;
        Some((sample, strategy))
    };
    samples(seed, mix).filter_map(with_strategy).take(60)
}

fn solved_with_wider(seed: u64) -> impl Iterator<Item = (Sample, Strategy)> {
    solved(seed, Mix::ADAPTIVE).chain(solved(seed, Mix { is_wider: true, ..Mix::ADAPTIVE }))
}

#[test]
fn a_cursor_leads_every_case_to_an_answer_that_it_accepts() {
    for (Sample { puzzle, toml, least, .. }, strategy) in solved(71, HONEST) {
        assert_eq!(Some(strategy.start().depth()), least, "{toml}");
        for case in puzzle.cases().unwrap() {
            let mut at = strategy.start();
            while let Step::Weigh(round) = at.step() {
                at = at.after(&outcome(&puzzle, &round, &case)).unwrap();
            }
            assert!(matches!(at.step(), Step::Answer(it) if puzzle.accepts(&it, &case)), "{toml}");
        }
    }
}

#[test]
fn the_cases_and_readings_are_those_of_the_oracle() {
    let known_sizes = Mix { unknown_sizes: Chance::Never, ..Mix::ALL };
    for Sample { plain, puzzle, toml, .. } in samples(72, known_sizes).take(100) {
        let weighing = match plain.kind {
            "digital" => Weighing::new([0], []),
            _ if plain.coins > 1 => Weighing::new([0], [1]),
            _ => continue,
        };
        let mut load = vec![0; plain.coins + plain.genuine];
        weighing.left.iter().for_each(|&coin| load[coin as usize] = 1);
        weighing.right.iter().for_each(|&coin| load[coin as usize] = -1);
        let ours = puzzle.cases().unwrap().counts_by(|case| puzzle.reading(&weighing, &case));
        let oracles = plain.cases().into_iter().counts_by(|case| plain.reading(&load, &case));
        assert!(ours.into_values().sorted().eq(oracles.into_values().sorted()), "{toml}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn a_tree_rebuilt_from_its_cursor_is_as_good() {
    fn rebuilt(at: Cursor) -> Tree {
        match at.step() {
            Step::Answer(answer) => Tree::answer(&answer),
            Step::Weigh(round) => {
                Tree::weigh(&round, at.branches().map(|(it, next)| (it, rebuilt(next)))).unwrap()
            }
        }
    }
    for (Sample { puzzle, toml, least, .. }, strategy) in solved_with_wider(73) {
        let replay = verify(&puzzle, &Strategy::Tree(rebuilt(strategy.start()))).unwrap();
        assert_eq!(replay.ok().map(|replay| replay.worst), least, "{toml}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn solving_on_from_the_worst_first_outcome_takes_one_round_fewer() {
    for (Sample { puzzle, toml, least, .. }, strategy) in solved_with_wider(74) {
        let Step::Weigh(round) = strategy.start().step() else { continue };
        let rest = |(outcome, _)| {
            let rest = solve_after(&puzzle, &[(round.clone(), outcome)], &Options::default());
            rest.map(|it| it.weighings.filter(|_| it.status == Status::Optimal)).unwrap().unwrap()
        };
        assert_eq!(strategy.start().branches().map(rest).max().map(|it| it + 1), least, "{toml}");
    }
}

#[test]
fn rounds_that_cannot_have_been_made_are_refused() {
    let puzzle = Puzzle::builder(6).pan(2).build().unwrap();
    let made = |coins: u32, tilt: Weight| {
        (Round::from(Weighing::new(0..coins, coins..2 * coins)), Outcome::from(tilt))
    };
    for (made, cause) in [
        (vec![made(3, Weight::Light)], "breaks a rule"),
        (vec![made(1, Weight::Light), made(1, Weight::Heavy)], "no case fits"),
        (vec![(made(1, Weight::Even).0, Outcome::from_iter([]))], "one reading for each"),
    ] {
        let error = solve_after(&puzzle, &made, &Options::default()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_plan_of_ones_own_is_verified_and_a_flaw_is_an_error() {
    let puzzle = Puzzle::builder(2).fakes(Fakes::exactly(1).light()).build().unwrap();
    let plan = |rows: &[(Weight, u32)]| {
        let row = |&(tilt, coin): &(Weight, u32)| {
            let answer = Answer::FakesAndDirection {
                light: [coin].into_iter().collect(),
                heavy: Default::default(),
            };
            (Outcome::from(tilt).to_vec(), answer)
        };
        Plan::new(vec![Weighing::new([0], [1]).into()], rows.iter().map(row).collect())
    };
    let [right, wrong] = [[1, 0], [0, 1]].map(|[up, down]| {
        Strategy::Plan(plan(&[(Weight::Heavy, up), (Weight::Light, down)]).unwrap())
    });
    assert_eq!(verify(&puzzle, &right).unwrap().unwrap().worst, 1);
    let flaw = verify(&puzzle, &wrong).unwrap().unwrap_err();
    let described = flaw.describe(&puzzle);
    assert_eq!(Box::<dyn std::error::Error>::from(flaw).to_string(), described);
    let twice = plan(&[(Weight::Light, 0), (Weight::Light, 1)]).unwrap_err();
    assert_eq!(twice.kind(), ErrorKind::BadInput);
}

#[test]
fn the_longest_strategy_needs_little_of_the_callers_stack() {
    let job = || {
        let light = Fakes::exactly(1).light();
        let puzzle = Puzzle::builder(2001).fakes(light).pan(1).build().unwrap();
        let solution = solve(&puzzle, &Options::default()).unwrap();
        let strategy = solution.strategy.clone().unwrap();
        assert_eq!(verify(&puzzle, &strategy).unwrap().unwrap().worst, 1000);
        for format in [Format::Text, Format::Json, Format::Dot] {
            let mut out = Vec::new();
            format::write(&puzzle, &solution, format, &mut out).unwrap();
            if format != Format::Dot {
                let (text, options) = (String::from_utf8(out).unwrap(), Options::default());
                assert!(oddcoin::coach::check(&puzzle, &text, &options).unwrap().is_right);
            }
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(job).unwrap().join().unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn the_cap_on_threads_holds_against_the_environment() {
    let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_oddcoin"))
        .args(["solve", "30000"])
        .env("RAYON_NUM_THREADS", "5000")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    // The output fills the pipe, so the process waits with its threads still there.
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    drop(child.stdout.take());
    child.wait().unwrap();
    assert!((256..260).contains(&threads), "{threads}");
}
