//! A few fakes on a detector: words of which no two small sets have one union.
//!
//! The words are taken greedily, a whole orbit at a time under a random symmetry of the tests. One
//! word's clashes stand for its orbit's, and symmetric codes are among the largest that are known.

use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::Itertools;
use num_integer::gcd;
use oddcoin_model::Puzzle;
use oddcoin_model::combinatorics::binomial;
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashSet;

use super::code::{Code, Column};

/// The most sets of fakes whose unions are held.
const MOST_SETS: u128 = 5_000_000;
const MOST_RINGS: u32 = 4;
/// The steps for each set: under one symmetry, and in a turn. The other searches get nowhere with many
/// coins, so the turns are long.
const STEPS_A_SYMMETRY: u64 = 50;
const STEPS_A_TURN: u64 = 800;

/// Ever shorter codes, of these numbers of tests, until the turn is over.
pub(super) fn codes<'a>(
    puzzle: &Puzzle,
    tests: RangeInclusive<u32>,
    meter: &Meter<'a>,
) -> impl Iterator<Item = Code> + use<'a> {
    let (coins, fakes) = (puzzle.coins(), puzzle.most_fakes());
    let sets = Some(binomial(coins.into(), fakes.into()))
        .filter(|&sets| sets <= MOST_SETS && 2 * fakes <= coins)
        .map_or(0, |sets| sets as u64);
    let mut rng = Rng::with_seed(meter.watch.options.seed ^ meter.allowance);
    let mut meter = Meter::new(meter.watch, meter.allowance + STEPS_A_TURN * sets);
    let (least, most) = tests.into_inner();
    let longest = most.min(fakes * least).min(u64::BITS);
    let shorter = move |&tests: &u32| tests.checked_sub(1 + tests.saturating_sub(least) / 12);
    let lengths = std::iter::successors(Some(longest), shorter);
    lengths.take_while(move |&it| sets > 0 && it >= least.max(MOST_RINGS)).map_while(move |tests| {
        loop {
            let mut packing = Packing { fakes, sets: vec![(0, 0)], ..Packing::default() };
            let end = meter.spent() + STEPS_A_SYMMETRY * sets;
            if packing.fill(coins as usize, tests, end, &mut rng, &mut meter).ok()? {
                let mut columns = Column::in_turn(tests, coins);
                for (test, column) in columns.iter_mut().enumerate() {
                    let words = packing.words[..coins as usize].iter();
                    column.loads = words.map(|word| (word >> test & 1) as i32).collect();
                }
                return Some(Code::new(columns));
            }
        }
    })
}

/// A group of permutations of the tests: some rings of them turn together, and are read in strides.
fn symmetry(tests: u32, rng: &mut Rng) -> Vec<Vec<u32>> {
    let rings = rng.u32(1..=MOST_RINGS);
    let size = tests / rings;
    let stride = Some(rng.u32(1..=size)).filter(|&it| gcd(it, size) == 1).unwrap_or(1);
    let powers = std::iter::successors(Some(1), |it| Some(it * stride % size).filter(|&it| it > 1));
    let all = powers.cartesian_product(0..size).map(|(stride, turn)| {
        let image = |test| test / size * size + (test % size * stride + turn) % size;
        (0..tests).map(|test| if test < rings * size { image(test) } else { test }).collect()
    });
    all.collect()
}

#[derive(Default)]
struct Packing {
    fakes: u32,
    words: Vec<u64>,
    /// The union and the size of each set that one more fake can join.
    sets: Vec<(u64, u32)>,
    /// The unions of all the sets that are not empty.
    taken: FxHashSet<u64>,
}

impl Packing {
    /// Whether it gets to so many words before the meter shows `end`.
    fn fill(
        &mut self,
        wanted: usize,
        tests: u32,
        end: u64,
        rng: &mut Rng,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let group = symmetry(tests, rng);
        // A test tells most if half of the sets have a fake in it.
        let share = 1.0 - 0.5_f64.powf(1.0 / f64::from(self.fakes));
        let weight = (share * f64::from(tests) + 0.25 + rng.f64() / 2.0).max(1.0) as u32;
        while meter.spent() < end {
            let mut word = 0_u64;
            while word.count_ones() < weight {
                word |= 1 << rng.u32(..tests);
            }
            let clash = self.sets.iter().position(|set| self.taken.contains(&(set.0 | word)));
            meter.spend(10 + 2 * clash.unwrap_or(self.sets.len()))?;
            if clash.is_none() {
                let image =
                    |to: &Vec<u32>| (0..).zip(to).map(|(at, to)| (word >> at & 1) << to).sum();
                self.add(group.iter().map(image).unique(), meter)?;
            }
            if self.words.len() >= wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds all of these words, or none if they clash.
    fn add(&mut self, words: impl Iterator<Item = u64>, meter: &mut Meter) -> Result<(), Halt> {
        let (before, mut added) = ((self.words.len(), self.sets.len()), Vec::new());
        for word in words {
            meter.spend(100 + 8 * self.sets.len())?;
            self.words.push(word);
            for at in (0..self.sets.len()).rev() {
                let (union, size) = (self.sets[at].0 | word, self.sets[at].1 + 1);
                if !self.taken.insert(union) {
                    added.iter().for_each(|union| _ = self.taken.remove(union));
                    self.words.truncate(before.0);
                    self.sets.truncate(before.1);
                    return Ok(());
                }
                added.push(union);
                self.sets.extend((size < self.fakes).then_some((union, size)));
            }
        }
        Ok(())
    }
}
