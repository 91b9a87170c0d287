//! The main part of the annealer's cost: how far a code is from determining the answer.
//!
//! A plan is right if all the cases that can show the same run of results have a common answer. A *clash*
//! is one unit of failure to meet this, most simply a pair of cases with the same run and different
//! answers. Each type here counts clashes for one kind of puzzle, and updates the count when one case
//! changes its run.
//!
//! - [`Pairs`] is for honest scales, where every case has a different answer.
//! - [`RivalPairs`] is for honest scales, where every case has one answer but cases may share it.
//! - [`WrongExamples`] is for goals with several right answers, such as "name any genuine coin".
//! - [`WithErrors`] extends one of those to scales that may err, by listing all the errors.
//! - [`Distances`] handles such scales by Hamming distances, where the errors are too many to list.
//!
//! A run is encoded as one `u64`. On a balance or a detector, up to 32 results are packed into two bits
//! each. Any other run is hashed, and two runs with the same hash look like a clash although they are
//! none.

use itertools::Itertools;

use crate::fixed::cells::Cells;
use crate::fixed::code::Slot;
use crate::fixed::instance::{Instance, Labels};

/// A mask for the lower bit of each packed result.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// An incremental count of clashes, which is 0 exactly if every run has an answer.
pub(super) trait Clashes {
    /// Records that `case` gives `run`, and returns the number of clashes that this adds.
    fn add(&mut self, run: u64, case: u32) -> i64;
    /// Undoes an `add`, and returns the number of clashes that this removes.
    fn remove(&mut self, run: u64, case: u32) -> i64;
    /// The steps to charge to the budget for one `add` or `remove`.
    fn steps(&self) -> usize;
}

/// Counts the pairs of cases with the same run, by storing the number of cases for each run.
pub(super) struct Pairs(pub Cells<u32>);

impl Clashes for Pairs {
    #[inline]
    fn add(&mut self, run: u64, _: u32) -> i64 {
        self.0.update(run, |cases| std::mem::replace(cases, *cases + 1).into())
    }

    #[inline]
    fn remove(&mut self, run: u64, _: u32) -> i64 {
        self.0.update(run, |cases| i64::from(std::mem::replace(cases, *cases - 1)) - 1)
    }

    fn steps(&self) -> usize {
        if matches!(self.0, Cells::Dense(_)) { 1 } else { 4 }
    }
}

/// Counts the pairs of cases with the same run and different answers: all the pairs with the same run,
/// less those that also have the same answer.
pub(super) struct RivalPairs<'a> {
    labels: &'a Labels,
    all: Pairs,
    same_answer: Pairs,
}

impl<'a> RivalPairs<'a> {
    pub fn new(labels: &'a Labels, runs: u64) -> Self {
        let same_answer = Pairs(Cells::new(runs.saturating_mul(labels.count as u64 | 1)));
        Self { labels, all: Pairs(Cells::new(runs)), same_answer }
    }

    /// One key for the run together with the answer of the case. For very long runs the product wraps
    /// around. The factor is odd, so that even then no weighing's result is lost.
    fn labelled(&self, run: u64, case: u32) -> u64 {
        let label = self.labels.of_case[case as usize];
        run.wrapping_mul(self.labels.count as u64 | 1).wrapping_add(label.into())
    }
}

impl Clashes for RivalPairs<'_> {
    fn add(&mut self, run: u64, case: u32) -> i64 {
        self.all.add(run, case) - self.same_answer.add(self.labelled(run, case), case)
    }

    fn remove(&mut self, run: u64, case: u32) -> i64 {
        self.all.remove(run, case) - self.same_answer.remove(self.labelled(run, case), case)
    }

    fn steps(&self) -> usize {
        self.all.steps() + self.same_answer.steps()
    }
}

/// Counts clashes for a goal that asks for some examples of fake coins, or of genuine ones.
///
/// For each run it picks the coins that would be a wrong example in the fewest of that run's cases, as
/// many as the goal asks for. Each case in which a picked coin is wrong is a clash.
pub(super) struct WrongExamples<'a> {
    instance: &'a Instance<'a>,
    tally: Cells<Tally>,
}

/// The counts for one run.
#[derive(Clone, Default, PartialEq)]
struct Tally {
    /// The number of cases that give this run.
    cases: i32,
    /// For each coin, the number of those cases in which it is a fake that the goal asks about.
    fake_in: Vec<i32>,
    /// The clashes of this run.
    wrong_examples: i32,
}

impl<'a> WrongExamples<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self { instance, tally: Cells::new(u64::MAX) }
    }

    /// Adds a case to a run (`change` is 1) or removes it (-1), and returns the change in the clashes.
    fn count_case(&mut self, run: u64, case: u32, change: i32) -> i64 {
        let (puzzle, fakes) = (self.instance.puzzle, self.instance.cases.get(case as usize));
        let question = puzzle.question();
        self.tally.update(run, |tally| {
            let before = tally.wrong_examples;
            tally.cases += change;
            tally.fake_in.resize(self.instance.width.min(puzzle.coins() as usize), 0);
            let asked = fakes.iter().filter(|fake| fake.habit.is_asked());
            asked.for_each(|fake| tally.fake_in[fake.coin as usize] += change);
            let seeks_fake = question.seeks_fake() == Some(true);
            let wrong = |&count: &i32| if seeks_fake { tally.cases - count } else { count };
            let coins = (0..).zip(&tally.fake_in).filter(|it| puzzle.is_about(it.0));
            tally.wrong_examples = match question.examples() {
                1 if puzzle.about().is_none() => tally.fake_in.iter().map(wrong).min().unwrap_or(0),
                count => coins.map(|it| wrong(it.1)).k_smallest(count as usize).sum(),
            };
            // Restore the default value, so that the map drops the entry.
            if tally.cases == 0 {
                tally.fake_in.clear();
            }
            (tally.wrong_examples - before).into()
        })
    }
}

impl Clashes for WrongExamples<'_> {
    fn add(&mut self, run: u64, case: u32) -> i64 {
        self.count_case(run, case, 1)
    }

    fn remove(&mut self, run: u64, case: u32) -> i64 {
        -self.count_case(run, case, -1)
    }

    fn steps(&self) -> usize {
        8 + self.instance.width.min(self.instance.puzzle.coins() as usize) / 8
    }
}

/// Counts clashes on unreliable scales. It enters each case into the inner counter once for every run
/// that errors can make of its true run.
pub(super) struct WithErrors<T> {
    /// The error patterns, packed like runs. Each is added to the true run result by result, modulo the
    /// number of results that the scale has.
    errors: Vec<u64>,
    has_two_results: bool,
    clashes: T,
}

impl<T> WithErrors<T> {
    pub fn new(instance: &Instance, errors: &[Vec<u8>], clashes: T) -> Self {
        let packed = |error: &Vec<u8>| error.iter().rfold(0, |run, &by| run << 2 | u64::from(by));
        let has_two_results = instance.kind.signs().len() == 2;
        Self { errors: errors.iter().map(packed).collect(), has_two_results, clashes }
    }

    fn runs(errors: &[u64], has_two_results: bool, run: u64) -> impl Iterator<Item = u64> {
        errors
            .iter()
            .map(move |&it| if has_two_results { run ^ it } else { add_modulo_three(run, it) })
    }
}

/// Adds two packed runs, result by result, modulo 3.
fn add_modulo_three(run: u64, error: u64) -> u64 {
    let [(one, two), (by_one, by_two)] = [run, error].map(|it| (it & LOW_BITS, it >> 1 & LOW_BITS));
    let differ = (one | by_two) ^ (two | by_one);
    ((two | by_two) ^ differ) | ((one | by_one) ^ differ) << 1
}

impl<T: Clashes> Clashes for WithErrors<T> {
    fn add(&mut self, run: u64, case: u32) -> i64 {
        Self::runs(&self.errors, self.has_two_results, run)
            .map(|it| self.clashes.add(it, case))
            .sum()
    }

    fn remove(&mut self, run: u64, case: u32) -> i64 {
        Self::runs(&self.errors, self.has_two_results, run)
            .map(|it| self.clashes.remove(it, case))
            .sum()
    }

    fn steps(&self) -> usize {
        self.errors.len() * self.clashes.steps()
    }
}

/// Counts clashes on unreliable scales by Hamming distance, as for an error-correcting code.
///
/// Two cases with different answers must never show the same run. Each may assume lies and broken scales
/// of its own. So on the scales that neither takes to be broken, their true runs must differ in at least
/// `2 * lies + 1` results. Each result by which a pair falls short of that, for each choice of broken
/// scales, is a clash.
pub(super) struct Distances<'a> {
    labels: &'a Labels,
    /// The distance that is required, `2 * lies + 1`.
    needed: u32,
    /// For each set of scales that two cases together may take to be broken, a mask with the lower bit of
    /// each result from the other scales.
    trusted: Vec<u64>,
    /// The true run of each case, or `None` while the case is removed.
    runs: Vec<Option<u64>>,
}

impl<'a> Distances<'a> {
    pub fn new(instance: &Instance, labels: &'a Labels, slots: &[Slot]) -> Self {
        let scales = instance.puzzle.scales();
        let blamed = (0..scales.count).combinations(scales.count.min(2 * scales.broken) as usize);
        let others = |blamed: Vec<u32>| {
            slots.iter().rfold(0, |bits, slot| bits << 2 | u64::from(!blamed.contains(&slot.scale)))
        };
        let (trusted, runs) = (blamed.map(others).collect(), vec![None; instance.cases.len()]);
        Self { labels, needed: 2 * scales.lies + 1, trusted, runs }
    }

    /// The clashes between `case`, if it gives `run`, and all the cases with other answers.
    fn shortfall(&self, run: u64, case: u32) -> i64 {
        let own = self.labels.of_case[case as usize];
        let rivals = self.runs.iter().zip(&self.labels.of_case).filter(|&(_, &label)| label != own);
        let differences = rivals.filter_map(|(other, _)| Some(run ^ (*other)?));
        let shortfall = |bits: u64| {
            let on = |trusted: &u64| ((bits | bits >> 1) & trusted).count_ones();
            self.trusted.iter().map(|it| i64::from(self.needed.saturating_sub(on(it)))).sum::<i64>()
        };
        differences.map(shortfall).sum()
    }
}

impl Clashes for Distances<'_> {
    fn add(&mut self, run: u64, case: u32) -> i64 {
        self.runs[case as usize] = Some(run);
        self.shortfall(run, case)
    }

    fn remove(&mut self, run: u64, case: u32) -> i64 {
        self.runs[case as usize] = None;
        self.shortfall(run, case)
    }

    fn steps(&self) -> usize {
        1 + self.runs.len() * self.trusted.len() / 2
    }
}

#[cfg(test)]
mod tests {
    use super::add_modulo_three;

    #[test]
    fn errors_turn_each_result_modulo_three() {
        for (result, by) in itertools::iproduct!(0..3, 0..3) {
            assert_eq!(
                add_modulo_three(result << 62 | 2, by << 62 | 2),
                ((result + by) % 3) << 62 | 1
            );
        }
    }
}
