//! Relaxing a rule never worsens a settled answer.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin::{Options, Puzzle, Status, solve};

use super::{Dice, Mix, samples};
use crate::oracle::{Plain, Sort, Source};

/// Loosens one rule of a puzzle, if it has that rule.
type Relaxation = fn(Plain) -> Option<Plain>;

const RELAXATIONS: [(&str, Relaxation); 7] = [
    ("a larger pan", |it| Some(Plain { pan: Some(it.pan? + 1), ..it })),
    ("more uses", |it| Some(Plain { uses: Some(it.uses? + 1), ..it })),
    ("one lie fewer", |it| Some(Plain { lies: it.lies.checked_sub(1)?, ..it })),
    ("another scale", |it| Some(Plain { scales: it.scales + 1, ..it })),
    ("a spare", |it| {
        let may_have_spares = it.weight.len() < 2 && !matches!(it.source, Source::Shuffled);
        may_have_spares.then_some(Plain { genuine: it.genuine + 1, ..it })
    }),
    ("a weaker goal", |it| {
        let goals = ["weights", "fakes-and-direction", "fakes", "count", "any-fake"];
        let weaker = goals.into_iter().skip_while(|&goal| goal != it.find).nth(1)?;
        Some(Plain { find: weaker, ..it })
    }),
    ("weighings as the results come", |it| it.fixed.then_some(Plain { fixed: false, ..it })),
];

/// The fewest rounds, or `u32::MAX` if no number is enough.
fn least(plain: &Plain) -> u32 {
    let solve = |puzzle| solve(&puzzle, &Options::default().threads(1));
    let best = Puzzle::from_toml(&plain.to_string()).and_then(solve);
    let best = best.unwrap_or_else(|error| panic!("{error}\n{plain}"));
    assert!(matches!(best.status, Status::Optimal | Status::Impossible), "{plain}");
    best.weighings.unwrap_or(u32::MAX)
}

/// The relaxations that made some puzzle easier.
fn helpful(puzzles: impl Iterator<Item = Plain>) -> Vec<&'static str> {
    let mut helpful = Vec::new();
    for strict in puzzles {
        let before = least(&strict);
        for (name, relax) in RELAXATIONS {
            let Some(after) = relax(strict.clone()).map(|loose| least(&loose)) else { continue };
            assert!(after <= before, "{name} takes {after} in place of {before}:\n{strict}");
            helpful.extend((after < before).then_some(name));
        }
    }
    helpful.into_iter().unique().collect()
}

#[test]
#[ignore = "a long sweep"]
fn in_small_puzzles_of_every_kind() {
    let helpful = helpful(samples(21, Mix::ALL).take(250).map(|sample| sample.plain));
    assert!(helpful.len() >= RELAXATIONS.len() - 1, "only these helped: {helpful:?}");
}

#[test]
fn in_puzzles_past_the_oracle() {
    let mut dice = Dice(Rng::with_seed(22));
    let puzzles = std::iter::repeat_with(|| {
        let mut plain = Plain::classic(dice.0.usize(7..=12));
        match dice.0.u32(..6) {
            0 => plain.pan = Some(dice.0.i64(1..=3)),
            1 => plain.uses = Some(dice.0.u8(2..=3)),
            2 => plain.lies = 1,
            3 => (plain.scales, plain.together) = (2, true),
            4 => plain.fixed = true,
            _ => {
                let two =
                    Sort { fewest: dice.pick(&[0, 2]), most: 2, off: vec![-1], ..Sort::default() };
                plain.source = Source::Sorts(vec![two]);
            }
        }
        plain
    });
    let helpful = helpful(puzzles.take(40));
    assert!(helpful.len() >= 4, "only these helped: {helpful:?}");
}
