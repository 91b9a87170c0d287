//! Goals with few answers, on a group of more than `3 * fakes + 3` alike suspects.
//!
//! Only there does the search decide the last weighing by the shapes of its parts, and it takes
//! the lack of a shape as a refutation. The oracle can seldom finish such a puzzle, so it is asked
//! about one more round at a time, for as long as it can tell.

use oddcoin::{Engine, Options, Puzzle, Status, solve};

use super::{Chance, Dice, Mix, Sample, samples};
use crate::oracle::{Oracle, Plain, Sort, Source};

const FEW_ANSWERS: [&str; 5] = ["direction", "count", "any-fake", "one-fake", "one-genuine"];
const PUZZLES_OF_A_GOAL: usize = 50;
const MOST_ROUNDS: u32 = 4;

#[test]
#[ignore = "a long sweep"]
fn without_spares() {
    assert_agrees_under(|_, plain| plain);
}

#[test]
#[ignore = "a long sweep"]
fn with_spares() {
    assert_agrees_under(|dice, plain| Plain { genuine: dice.0.usize(1..=2), ..plain });
}

#[test]
#[ignore = "a long sweep"]
fn with_limited_uses() {
    assert_agrees_under(|dice, plain| Plain {
        uses: Some(dice.0.u8(1..=2)),
        genuine: dice.0.usize(..=2),
        ..plain
    });
}

#[test]
#[ignore = "a long sweep"]
fn with_a_lie() {
    assert_agrees_under(|dice, plain| Plain {
        lies: 1,
        genuine: dice.0.usize(..=1),
        uses: dice.one_in(4).then_some(3),
        ..plain
    });
}

#[test]
#[ignore = "a long sweep"]
fn shortcuts_do_not_change_what_the_oracle_says() {
    let mix = Mix { together: Chance::Never, ..Mix::ADAPTIVE };
    let mut compared = 0;
    for Sample { plain, least, .. } in samples(7, mix).take(300) {
        if let Ok(quicker) = Oracle::with_shortcuts(&plain).unwrap().least_worst() {
            assert_eq!(quicker, least, "{plain}");
            compared += 1;
        }
    }
    assert!(compared >= 250, "only {compared} puzzles were compared");
}

fn assert_agrees_under(rules: impl Fn(&mut Dice, Plain) -> Plain) {
    for (seed, find) in (0..).zip(FEW_ANSWERS) {
        let puzzles = Dice::draws(seed, PUZZLES_OF_A_GOAL, |dice| {
            let plain = Plain { find, ..dice.many_alike() };
            rules(dice, plain)
        });
        let solved = puzzles.iter().filter(|plain| assert_agrees_round_by_round(plain)).count();
        assert!(solved > 0, "the oracle solved no puzzle that asks for {find}");
    }
}

/// Returns whether the oracle got as far as a strategy.
fn assert_agrees_round_by_round(plain: &Plain) -> bool {
    let Ok(mut oracle) = Oracle::with_shortcuts(plain) else { return false };
    let puzzle = Puzzle::from_toml(&plain.to_string()).unwrap();
    for rounds in 1..=MOST_ROUNDS {
        let Ok(is_enough) = oracle.is_enough(rounds) else { break };
        let options = Options::default().engine(Engine::Search).threads(1);
        let run = |options| solve(&puzzle, &options).unwrap_or_else(|it| panic!("{it}\n{plain}"));
        let status = run(options.clone().weighings(rounds)).status;
        assert_eq!(status != Status::Impossible, is_enough, "within {rounds}\n{plain}");
        if is_enough {
            let best = run(options);
            let least = if oracle.is_enough(0).unwrap() { 0 } else { rounds };
            assert_eq!((best.status, best.weighings), (Status::Optimal, Some(least)), "{plain}");
            return true;
        }
    }
    false
}

impl Dice {
    /// The large group, and often a few other coins with fakes of their own.
    fn many_alike(&mut self) -> Plain {
        let counts = [(0, 1), (0, 1), (0, 1), (1, 1), (1, 1), (0, 2), (1, 2), (2, 2)];
        let (fewest, most) = self.pick(&counts);
        // Of fourteen, a large group is left even after all have been weighed.
        let alike = if most == 1 { self.pick(&[7, 7, 8, 9, 14]) } else { 10 };
        let others = if alike == 14 { 0 } else { self.pick(&[0, 1, 2, 2, 3]) };
        let offsets: [&[i64]; 5] = [&[-1], &[1], &[-1, 1], &[-1, 1], &[-1, 2]];
        let off = self.pick(&offsets).to_vec();
        let mut sorts =
            vec![Sort { fewest, most, off, among: Some((0..alike).collect()), ..Sort::default() }];
        let coins = alike + others;
        if others > 0 && !self.one_in(4) {
            sorts.push(Sort { among: Some((alike..coins).collect()), ..self.sort(others) });
        }
        Plain { source: Source::Sorts(sorts), ..Plain::classic(coins) }
    }
}
