//! A code under change: its loads, the rules that they break, and the runs that they give.

use fastrand::Rng;
use oddcoin_model::run::Meter;

use super::clashes::Clashes;
use crate::fixed::code::{Code, Column, Slot};
use crate::fixed::instance::Instance;

/// The most weighings whose results fit one number exactly.
pub(super) const MOST_PACKED: usize = 32;

/// Using a coin too much opens up many words, so it counts for more than a coin on the wrong pan.
const OVERUSE: i64 = 4;

/// The loads, which may break the rules on the way to a code that keeps them.
pub(super) struct Loads<'a> {
    instance: &'a Instance<'a>,
    pub columns: Vec<Column>,
    /// For each weighing, the coins on the left and the right pan.
    pans: Vec<[i64; 2]>,
    /// For each round and coin, how many are taken from the bag.
    taken: Vec<i32>,
    /// For each coin, the rounds in which it takes part.
    uses: Vec<u32>,
}

impl<'a> Loads<'a> {
    pub fn empty(instance: &'a Instance, slots: &[Slot]) -> Self {
        Self {
            instance,
            columns: slots.iter().map(|&slot| Column::empty(slot, instance.width)).collect(),
            pans: vec![[0, 0]; slots.len()],
            taken: vec![0; slots.len() * instance.width],
            uses: vec![0; instance.width],
        }
    }

    pub fn code(&self) -> Code {
        Code::new(self.columns.iter().cloned())
    }

    /// Sets a load, and returns the change in how far the rules are broken.
    #[inline]
    pub fn set(&mut self, index: usize, coin: usize, load: i32) -> i64 {
        let cell = self.columns[index].slot.round * self.instance.width + coin;
        let before = self.breaches(index, coin, cell);
        let old = std::mem::replace(&mut self.columns[index].loads[coin], load);
        let size = self.instance.bundles.get(coin).map_or(1, |&size| size.into());
        self.pans[index][0] += size * i64::from(load.max(0) - old.max(0));
        self.pans[index][1] -= size * i64::from(load.min(0) - old.min(0));
        self.uses[coin] -= u32::from(self.taken[cell] > 0);
        self.taken[cell] += load.abs() - old.abs();
        self.uses[coin] += u32::from(self.taken[cell] > 0);
        self.breaches(index, coin, cell) - before
    }

    #[inline]
    fn breaches(&self, index: usize, coin: usize, cell: usize) -> i64 {
        let (instance, [left, right]) = (self.instance, self.pans[index]);
        let unequal = if instance.needs_equal_pans { (left - right).abs() } else { 0 };
        let overfull = (left - instance.pan()).max(0) + (right - instance.pan()).max(0);
        let overdrawn = (self.taken[cell] as u32).saturating_sub(instance.puzzle.rules().take);
        let overused = self.uses[coin].saturating_sub(instance.uses());
        let in_bundles = |&size: &u32| (unequal + overfull + i64::from(size) - 1) / i64::from(size);
        instance.bundles.first().map_or(unequal + overfull, in_bundles)
            + OVERUSE * i64::from(overdrawn + overused)
    }
}

/// The run of true results in each case. Where pans must be equal, they are taken to be.
pub(super) struct Runs<'a, T> {
    instance: &'a Instance<'a>,
    clashes: T,
    /// For each weighing and case, by how much the left pan is heavier.
    excess: Vec<i64>,
    runs: Vec<u64>,
    /// What each weighing's result is multiplied by in a run.
    places: Vec<u64>,
}

/// The bound on the numbers that stand for the runs of so many weighings.
pub(super) fn run_count(instance: &Instance, weighings: usize) -> u64 {
    if instance.kind.shows_number() { u64::MAX } else { 4_u64.saturating_pow(weighings as u32) }
}

impl<'a, T: Clashes> Runs<'a, T> {
    /// The runs of so many empty weighings, and their clashes.
    pub fn empty(
        instance: &'a Instance,
        weighings: usize,
        mut clashes: T,
        meter: &mut Meter,
    ) -> Option<(Self, i64)> {
        let is_packed = !instance.kind.shows_number() && weighings <= MOST_PACKED;
        let mut rng = Rng::with_seed(0);
        let place = |index: usize| if is_packed { 1_u64 << (2 * index) } else { rng.u64(..) | 1 };
        let places: Vec<u64> = (0..weighings).map(place).collect();
        let quiet = if is_packed { instance.kind.result(0) as u64 } else { 1 };
        let all_even = quiet * places.iter().copied().fold(0, u64::wrapping_add);
        let cases = instance.cases.len();
        let add =
            |case| meter.spend(clashes.steps() / 4).ok().map(|()| clashes.add(all_even, case));
        let count = (0..cases as u32).map(add).sum::<Option<_>>()?;
        let (excess, runs) = (vec![0; weighings * cases], vec![all_even; cases]);
        Some((Self { instance, clashes, excess, runs, places }, count))
    }

    /// Adds to a coin's load, and returns the change in the clashes.
    #[inline]
    pub fn shift(&mut self, index: usize, coin: usize, by: i32) -> i64 {
        let (instance, by) = (self.instance, i64::from(by));
        let mut change = 0;
        let weight = instance.weight(coin);
        if weight != 0 {
            (0..self.runs.len()).for_each(|case| change += self.tip(index, case, by * weight));
        }
        for &(case, offset) in &instance.cases_of[coin] {
            change += self.tip(index, case as usize, by * i64::from(offset));
        }
        change
    }

    #[inline]
    fn tip(&mut self, index: usize, case: usize, by: i64) -> i64 {
        let (kind, excess) = (self.instance.kind, &mut self.excess[index * self.runs.len() + case]);
        let change = kind.result(*excess + by) - kind.result(*excess);
        *excess += by;
        if change == 0 {
            return 0;
        }
        let run = &mut self.runs[case];
        let fewer = self.clashes.remove(*run, case as u32);
        *run = run.wrapping_add(self.places[index].wrapping_mul(change as u64));
        self.clashes.add(*run, case as u32) - fewer
    }

    /// The steps that a shift of this coin takes.
    #[inline]
    pub fn steps(&self, coin: usize) -> usize {
        let all = if self.instance.weight(coin) == 0 { 0 } else { self.runs.len() };
        (all + self.instance.cases_of[coin].len()) * self.clashes.steps()
    }
}
