//! `solve` must agree with the oracle on kinds of puzzle that `samples` never draws.

use super::agreement::assert_agrees;
use super::{Dice, GOALS, Sample};
use crate::oracle::{Oracle, Plain, Sort, Source};

#[test]
fn on_two_broken_scales() {
    assert_all_agree(Dice::draws(5, 110, Dice::two_broken_scales), 10);
}

#[test]
#[ignore = "a long sweep"]
fn on_bags_of_unknown_sizes() {
    assert_all_agree(Dice::draws(6, 300, Dice::bags_of_unknown_sizes), 50);
}

#[test]
fn on_several_fakes_and_a_scale_that_shows_numbers() {
    assert_all_agree(Dice::draws(7, 150, Dice::numbers), 40);
}

#[test]
fn on_small_pans_and_wear_with_lies() {
    assert_all_agree(Dice::draws(8, 150, Dice::much_handling), 30);
}

#[test]
fn on_plans_for_unreliable_scales() {
    assert_all_agree(Dice::draws(9, 100, Dice::unreliable_plan), 15);
}

#[test]
fn on_labels_and_equal_coins() {
    assert_all_agree(Dice::draws(10, 80, Dice::any_surprise), 15);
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

    fn alike(&mut self, counts: &[(usize, usize)]) -> Source {
        let ((fewest, most), off) = (self.pick(counts), self.pick(&[&[-1][..], &[1], &[-1, 1]]));
        Source::Sorts(vec![Sort { fewest, most, off: off.to_vec(), ..Sort::default() }])
    }

    fn numbers(&mut self) -> Plain {
        let take = self.pick(&[1, 1, 1, 2, 4]);
        let coins = self.0.usize(3..=if take == 1 { 7 } else { 4 });
        Plain {
            find: self.pick(&[GOALS[0], GOALS[0], GOALS[1], GOALS[3], GOALS[5]]),
            source: self.alike(&[(2, 2), (2, 2), (0, 2), (1, 2), (0, 3), (0, coins)]),
            kind: self.pick(&["digital", "digital", "difference"]),
            weight: vec![10],
            take,
            fixed: self.one_in(5),
            ..Plain::classic(coins)
        }
    }

    fn much_handling(&mut self) -> Plain {
        let (coins, has_small_pans) = (self.0.usize(3..=6), self.0.bool());
        Plain {
            find: self.pick(&GOALS[..GOALS.len() - 1]),
            source: self.alike(&[(1, 1), (0, 1), (2, 2), (0, 2)]),
            genuine: self.pick(&[0, 0, 1]),
            lies: self.pick(&[0, 1, 1]),
            pan: has_small_pans.then_some(1),
            uses: (!has_small_pans).then(|| self.0.u8(2..=4)),
            ..Plain::classic(coins)
        }
    }

    fn unreliable_plan(&mut self) -> Plain {
        let coins = self.0.usize(2..=4);
        let (lies, broken, scales) = self.pick(&[(1, 0, 1), (2, 0, 1), (0, 1, 3), (0, 1, 4)]);
        Plain {
            find: self.pick(&GOALS[..GOALS.len() - 1]),
            source: self.alike(&[(1, 1), (0, 1), (1, 2)]),
            genuine: self.pick(&[0, 1]),
            lies,
            broken,
            scales,
            fixed: true,
            ..Plain::classic(coins)
        }
    }

    fn any_surprise(&mut self) -> Plain {
        let plain = if self.0.bool() {
            let coins = self.0.usize(3..=5);
            let weight = (0..coins).map(|_| self.0.i64(1..=7)).collect();
            Plain { source: Source::Shuffled, weight, ..Plain::classic(coins) }
        } else {
            let coins = self.0.usize(3..=7);
            Plain { source: self.alike(&[(0, coins - 1), (0, 3)]), ..Plain::classic(coins) }
        };
        let pan = self.one_in(4).then_some(2);
        Plain { find: "any-fake", fixed: self.one_in(3), pan, ..plain }
    }

    fn bags_of_unknown_sizes(&mut self) -> Plain {
        let coins = self.0.usize(2..=4);
        let sort = |dice: &mut Self, off: i64| {
            let (fewest, most) = dice.pick(&[(1, 1), (1, 1), (1, 1), (0, 1), (0, 1), (1, 2)]);
            let among = dice.one_in(3).then(|| dice.some_coins(coins, 2));
            Sort { fewest, most, off: vec![off], among, ..Sort::default() }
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
