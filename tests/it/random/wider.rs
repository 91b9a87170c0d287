//! Detectors, counters, more pans, fakes with habits and goals with counts, beside all the other keys.

use itertools::Itertools;
use oddcoin::{Minimize, Options, Status, solve};

use super::agreement::assert_agrees;
use super::{Chance, Dice, Mix, Sample, samples};
use crate::oracle::{Oracle, Plain, Sort, Source};

impl Dice {
    /// Gives a puzzle some of those keys, and takes away what they exclude.
    pub(super) fn widened(&mut self, mut plain: Plain) -> Plain {
        for _ in 0..self.pick(&[1, 1, 2, 2, 3]) {
            match self.0.u32(..9) {
                0 => self.sensing_scale(&mut plain),
                1 => self.more_pans(&mut plain),
                2 | 3 => self.goal_with_a_count(&mut plain),
                4 if plain.find != "weights" => {
                    plain.about = Some(self.some_coins(plain.coins, 2)).filter(|it| !it.is_empty());
                }
                _ => self.habit(&mut plain),
            }
        }
        let asked_about = plain.about.as_ref().map_or(plain.coins, Vec::len);
        plain.how_many = plain.how_many.map(|count| count.min(asked_about));
        if matches!(&plain.source, Source::UnknownSizes(sorts) if sorts.len() == 1)
            && (plain.take, plain.coins.min(4), self.0.bool()) == (1, plain.coins, true)
        {
            plain.weight = (0..self.pick(&[1, plain.coins])).map(|_| self.0.i64(1..=3)).collect();
            plain.genuine *= usize::from(plain.weight.len() == 1);
        }
        plain
    }

    pub(super) fn sensing_scale(&mut self, plain: &mut Plain) {
        if plain.pans == 2 && !matches!(plain.source, Source::UnknownSizes(_)) {
            let is_honest = plain.lies + plain.broken == 0;
            plain.kind = if is_honest && self.one_in(3) { "counter" } else { "detector" };
        }
    }

    fn more_pans(&mut self, plain: &mut Plain) {
        (plain.kind, plain.lies, plain.broken, plain.scales, plain.take) = ("balance", 0, 0, 1, 1);
        (plain.pans, plain.shows_ties) = (self.pick(&[3, 3, 3, 4]), self.0.bool());
        let room = if plain.pans == 3 { 6_usize } else { 5 };
        if plain.weight.len() < 2 && !matches!(plain.source, Source::Shuffled) {
            plain.genuine = self.0.usize(..=room.saturating_sub(plain.coins));
        }
    }

    pub(super) fn goal_with_a_count(&mut self, plain: &mut Plain) {
        plain.find = self.pick(&["genuine-coins", "fake-coins", "suspects", "suspects"]);
        plain.how_many = Some(self.pick(&[1, 2, 2, 2, 3]));
    }

    fn habit(&mut self, plain: &mut Plain) {
        let (sorts, has_sizes) = match &mut plain.source {
            Source::Sorts(sorts) => (sorts, true),
            Source::UnknownSizes(sorts) => (sorts, false),
            Source::Shuffled | Source::Rows(_) => return,
        };
        let (count, mut is_shifty) = (sorts.len(), false);
        let sort = &mut sorts[self.0.usize(..count)];
        match self.0.u32(..7) {
            0 => sort.adjacent = Some(self.pick(&["row", "ring"])),
            1 | 2 if count > 1 => sort.is_unasked = true,
            1..=3 if has_sizes => (sort.may_pass, is_shifty) = (true, true),
            4.. if has_sizes => {
                let cycles: [&[i64]; 6] =
                    [&[-1, 0], &[0, -1], &[-1, 1], &[-1, 1, 0], &[1, 2], &[0, 0, 1]];
                let (off, cycles_from_first) = (self.pick(&cycles).to_vec(), Some(self.0.bool()));
                (*sort, is_shifty) = (Sort { off, cycles_from_first, ..sort.clone() }, true);
                if matches!(plain.find, "fakes-and-direction" | "direction" | "weights")
                    && !sort.is_unasked
                {
                    plain.find = "fakes";
                }
            }
            _ => {}
        }
        if is_shifty {
            (plain.take, plain.not_light, plain.not_heavy) = (1, vec![], vec![]);
        }
    }
}

const ADAPTIVE: Mix = Mix { fixed: Chance::Never, ..Mix::WIDER };

#[test]
#[ignore = "a long sweep"]
fn every_key_comes_up_in_puzzles_that_take_several_rounds() {
    let hard = samples(40, Mix::WIDER).take(700).filter(|it| it.least > Some(1)).collect_vec();
    let keys = "detector counter shown hidden row ring cycle first may_pass asked genuine-coins \
                fake-coins suspects about";
    for key in keys.split_whitespace() {
        assert!(hard.iter().filter(|it| it.toml.contains(key)).count() >= 4, "{key}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn solve_agrees_with_the_oracle_on_honest_scales() {
    samples(41, Mix { unreliable: Chance::Never, ..ADAPTIVE }).take(1500).for_each(assert_agrees);
}

#[test]
#[ignore = "a long sweep"]
fn solve_agrees_with_the_oracle_on_unreliable_scales() {
    samples(42, Mix { unreliable: Chance::Always, ..ADAPTIVE }).take(400).for_each(assert_agrees);
}

#[test]
#[ignore = "a long sweep"]
fn solve_agrees_with_the_oracle_on_fixed_plans() {
    samples(43, Mix { fixed: Chance::Always, ..Mix::WIDER }).take(400).for_each(assert_agrees);
}

#[test]
#[ignore = "a long sweep"]
fn solve_agrees_with_the_oracle_on_unknown_sizes_beside_weights() {
    let mix = Mix { unknown_sizes: Chance::Always, unreliable: Chance::Never, ..Mix::WIDER };
    samples(44, mix).filter(|it| !it.plain.weight.is_empty()).take(40).for_each(assert_agrees);
}

#[test]
#[ignore = "a long sweep"]
fn solve_agrees_with_the_oracle_on_averages() {
    let options = Options::default().minimize(Minimize::Average).threads(1);
    let samples = samples(45, Mix { is_wider: true, ..Mix::AVERAGES });
    let with_totals = samples.filter(|it| !it.toml.contains("may_pass")).filter_map(|sample| {
        let total = Oracle::new(&sample.plain).ok()?.least_total().ok()?;
        Some((sample, total.map(u128::from)))
    });
    for (Sample { puzzle, toml, .. }, total) in with_totals.take(400) {
        let best = solve(&puzzle, &options).unwrap_or_else(|error| panic!("{error}\n{toml}"));
        let status = if total.is_some() { Status::Optimal } else { Status::Impossible };
        assert_eq!((best.status, best.average.map(|mean| mean.total)), (status, total), "{toml}");
    }
}
