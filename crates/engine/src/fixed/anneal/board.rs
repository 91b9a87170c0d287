//! The annealer's current code, with the tables that let it update the cost after one load has changed.
//!
//! [`Loads`] holds the code and counts its *violations*: unequal pans where they must be equal, overfull
//! pans, and coins that are used too much. [`Runs`] holds the run of results that each case gives, and
//! passes each change of a run on to a counter of [clashes](super::clashes). Both return the change in
//! their part of the cost, and the annealer keeps the totals.

use fastrand::Rng;
use oddcoin_model::run::Meter;

use super::clashes::Clashes;
use crate::fixed::code::{Code, Column, Slot};
use crate::fixed::instance::Instance;

/// The most weighings whose results fit into a `u64`, at two bits each.
pub(super) const MOST_PACKED: usize = 32;

/// The violations that it counts to exceed `uses` or `take` by one, where a surplus coin on a pan counts
/// 1. Overusing a coin gives it many more words to choose from, so it has to cost more.
const OVERUSE_WEIGHT: i64 = 4;

/// The load of each coin in each weighing. The loads may break the rules during the search.
pub(super) struct Loads<'a> {
    instance: &'a Instance<'a>,
    pub columns: Vec<Column>,
    /// For each weighing, the numbers of coins on the left and the right pan.
    pans: Vec<[i64; 2]>,
    /// For each round and coin, the number of coins that the round takes from that bag.
    taken: Vec<i32>,
    /// For each coin, the number of rounds in which it takes part.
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

    /// Sets the load of `coin` in the weighing `index`, and returns the change in the violations.
    #[inline]
    pub fn set(&mut self, index: usize, coin: usize, load: i32) -> i64 {
        let cell = self.columns[index].slot.round * self.instance.width + coin;
        let before = self.violations(index, coin, cell);
        let old = std::mem::replace(&mut self.columns[index].loads[coin], load);
        let size = self.instance.bundles.get(coin).map_or(1, |&size| size.into());
        self.pans[index][0] += size * i64::from(load.max(0) - old.max(0));
        self.pans[index][1] -= size * i64::from(load.min(0) - old.min(0));
        self.uses[coin] -= u32::from(self.taken[cell] > 0);
        self.taken[cell] += load.abs() - old.abs();
        self.uses[coin] += u32::from(self.taken[cell] > 0);
        self.violations(index, coin, cell) - before
    }

    /// The violations that one load can affect: those of its weighing and those of its coin. `cell` is
    /// its index in `taken`. If the coins are bundles, the surplus on the pans is counted in units of the
    /// first bundle's size, rounded up.
    #[inline]
    fn violations(&self, index: usize, coin: usize, cell: usize) -> i64 {
        let (instance, [left, right]) = (self.instance, self.pans[index]);
        let unequal = if instance.needs_equal_pans { (left - right).abs() } else { 0 };
        let overfull = (left - instance.pan()).max(0) + (right - instance.pan()).max(0);
        let overdrawn = (self.taken[cell] as u32).saturating_sub(instance.puzzle.rules().take);
        let overused = self.uses[coin].saturating_sub(instance.uses());
        let in_bundles = |&size: &u32| (unequal + overfull + i64::from(size) - 1) / i64::from(size);
        instance.bundles.first().map_or(unequal + overfull, in_bundles)
            + OVERUSE_WEIGHT * i64::from(overdrawn + overused)
    }
}

/// The run of true results in each case, encoded as one number: the sum of each result times the
/// multiplier of its weighing.
///
/// Where pans must hold equally many coins, the results are computed as if they did. [`Loads`] charges
/// for the difference.
pub(super) struct Runs<'a, T> {
    instance: &'a Instance<'a>,
    clashes: T,
    /// For each weighing and case, the lean. True weights are left out unless they bear on the results.
    leans: Vec<i64>,
    runs: Vec<u64>,
    /// For each weighing, its multiplier. These are the powers of 4 if the results can be packed into two
    /// bits each. Otherwise they are random odd numbers, which makes the run a hash.
    multipliers: Vec<u64>,
}

/// An upper bound on the numbers that encode runs of this many weighings. `u64::MAX` stands for no bound.
pub(super) fn run_count(instance: &Instance, weighings: usize) -> u64 {
    if instance.kind.shows_number() { u64::MAX } else { 4_u64.saturating_pow(weighings as u32) }
}

impl<'a, T: Clashes> Runs<'a, T> {
    /// The runs for `weighings` empty weighings, and their number of clashes. Returns `None` if the
    /// `meter` runs out.
    pub fn empty(
        instance: &'a Instance,
        weighings: usize,
        mut clashes: T,
        meter: &mut Meter,
    ) -> Option<(Self, i64)> {
        let is_packed = !instance.kind.shows_number() && weighings <= MOST_PACKED;
        let mut rng = Rng::with_seed(0);
        let multiplier =
            |index: usize| if is_packed { 1_u64 << (2 * index) } else { rng.u64(..) | 1 };
        let multipliers: Vec<u64> = (0..weighings).map(multiplier).collect();
        let quiet = if is_packed { instance.kind.result(0) as u64 } else { 1 };
        let quiet_run = quiet * multipliers.iter().copied().fold(0, u64::wrapping_add);
        let cases = instance.cases.len();
        let add =
            |case| meter.spend(clashes.steps() / 4).ok().map(|()| clashes.add(quiet_run, case));
        let count = (0..cases as u32).map(add).sum::<Option<_>>()?;
        let (leans, runs) = (vec![0; weighings * cases], vec![quiet_run; cases]);
        Some((Self { instance, clashes, leans, runs, multipliers }, count))
    }

    /// Adds `by` to the load of `coin` in the weighing `index`, and returns the change in the clashes.
    #[inline]
    pub fn shift(&mut self, index: usize, coin: usize, by: i32) -> i64 {
        let (instance, by) = (self.instance, i64::from(by));
        let mut change = 0;
        let weight = instance.weight(coin);
        if weight != 0 {
            (0..self.runs.len())
                .for_each(|case| change += self.add_to_lean(index, case, by * weight));
        }
        for &(case, offset) in &instance.cases_of[coin] {
            change += self.add_to_lean(index, case as usize, by * i64::from(offset));
        }
        change
    }

    /// Adds `by` to the lean of one weighing in one case, and returns the change in the clashes.
    #[inline]
    fn add_to_lean(&mut self, index: usize, case: usize, by: i64) -> i64 {
        let (kind, leans) = (self.instance.kind, &mut self.leans[index * self.runs.len() + case]);
        let change = kind.result(*leans + by) - kind.result(*leans);
        *leans += by;
        if change == 0 {
            return 0;
        }
        let run = &mut self.runs[case];
        let fewer = self.clashes.remove(*run, case as u32);
        *run = run.wrapping_add(self.multipliers[index].wrapping_mul(change as u64));
        self.clashes.add(*run, case as u32) - fewer
    }

    /// The steps to charge to the budget for one [`shift`](Self::shift) of this coin.
    #[inline]
    pub fn steps(&self, coin: usize) -> usize {
        let all = if self.instance.weight(coin) == 0 { 0 } else { self.runs.len() };
        (all + self.instance.cases_of[coin].len()) * self.clashes.steps()
    }
}
