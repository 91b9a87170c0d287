//! `solve` must agree with the oracle on kinds of puzzle that `samples` never draws.

use super::agreement::assert_agrees;
use super::{Dice, GOALS, Sample};
use crate::oracle::{Oracle, Plain, Sort, Source};

#[test]
fn on_two_broken_scales() {
    assert_all_agree(Dice::draws(5, 110, Dice::two_broken_scales), 10);
}

#[test]
fn on_bags_of_unknown_sizes() {
    assert_all_agree(Dice::draws(6, 300, Dice::bags_of_unknown_sizes), 50);
}

/// Checks the puzzles that are not too hard for the oracle, of which enough must need a search.
fn assert_all_agree(puzzles: Vec<Plain>, fewest_long: usize) {
    let mut long = 0;
    for plain in puzzles {
        let oracle =
            if plain.fixed || plain.together { Oracle::new } else { Oracle::with_shortcuts };
        if let Ok(least) = oracle(&plain).and_then(|mut oracle| oracle.least_worst()) {
            long += usize::from(least > Some(1));
            assert_agrees(Sample::new(plain, least));
        }
    }
    assert!(long >= fewest_long, "only {long} puzzles take several rounds");
}

impl Dice {
    fn two_broken_scales(&mut self) -> Plain {
        let coins = self.0.usize(2..=4);
        Plain {
            find: self.pick(&GOALS[..GOALS.len() - 1]),
            source: Source::Sorts(vec![self.sort(coins)]),
            genuine: self.pick(&[0, 0, 1]),
            scales: self.pick(&[3, 4, 5, 5, 5, 5, 5, 6]),
            broken: 2,
            together: self.one_in(8),
            fixed: self.one_in(8),
            ..Plain::classic(coins)
        }
    }

    fn bags_of_unknown_sizes(&mut self) -> Plain {
        let coins = self.0.usize(2..=4);
        let sort = |dice: &mut Self, off: i64| {
            let (fewest, most) = dice.pick(&[(1, 1), (1, 1), (1, 1), (0, 1), (0, 1), (1, 2)]);
            let among = dice.one_in(3).then(|| dice.some_coins(coins, 2));
            Sort { fewest, most, off: vec![off], among }
        };
        let second = self.pick(&[-1, 1, 1]);
        Plain {
            find: self.pick(&GOALS[..GOALS.len() - 1]),
            source: Source::UnknownSizes(vec![sort(self, -1), sort(self, second)]),
            genuine: self.pick(&[0, 1]),
            take: self.pick(&[2, 2, 3]),
            fixed: self.one_in(6),
            pan: self.one_in(5).then(|| self.0.i64(2..=3)),
            uses: self.one_in(5).then(|| self.0.u8(1..=2)),
            ..Plain::classic(coins)
        }
    }
}
