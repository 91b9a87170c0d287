//! How far a code is from right, kept up to date as single cases change their runs of results.
//!
//! A run is one number. On a balance or a detector it has two bits for each of up to 32 results. Any other run is
//! hashed, and two that hash alike only look like a clash that is not there.

use itertools::Itertools;

use crate::fixed::cells::Cells;
use crate::fixed::code::Slot;
use crate::fixed::instance::{Instance, Labels};

/// The lower bit of each result.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// A count of clashes that is 0 just if every run has an answer.
pub(super) trait Clashes {
    /// Lets a case give a run, and returns the clashes that this adds.
    fn add(&mut self, run: u64, case: u32) -> i64;
    /// The reverse: returns the clashes that it takes away.
    fn remove(&mut self, run: u64, case: u32) -> i64;
    /// The steps that either takes.
    fn steps(&self) -> usize;
}

/// The pairs of cases with the same run, where each case has an answer of its own.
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

/// The pairs of cases with the same run and different answers.
pub(super) struct Rivals<'a> {
    labels: &'a Labels,
    all: Pairs,
    alike: Pairs,
}

impl<'a> Rivals<'a> {
    pub fn new(labels: &'a Labels, runs: u64) -> Self {
        let alike = Pairs(Cells::new(runs.saturating_mul(labels.count as u64)));
        Self { labels, all: Pairs(Cells::new(runs)), alike }
    }

    fn labelled(&self, run: u64, case: u32) -> u64 {
        let label = self.labels.of_case[case as usize];
        run.wrapping_mul(self.labels.count as u64).wrapping_add(label.into())
    }
}

impl Clashes for Rivals<'_> {
    fn add(&mut self, run: u64, case: u32) -> i64 {
        self.all.add(run, case) - self.alike.add(self.labelled(run, case), case)
    }

    fn remove(&mut self, run: u64, case: u32) -> i64 {
        self.all.remove(run, case) - self.alike.remove(self.labelled(run, case), case)
    }

    fn steps(&self) -> usize {
        self.all.steps() + self.alike.steps()
    }
}

/// Where the goal asks for examples: the cases in which each of the best choices for their run is wrong.
pub(super) struct Dissent<'a> {
    instance: &'a Instance<'a>,
    votes: Cells<Votes>,
}

/// The cases of one run, and for each coin those in which it is fake.
#[derive(Clone, Default, PartialEq)]
struct Votes {
    cases: i32,
    fake_in: Vec<i32>,
    dissent: i32,
}

impl<'a> Dissent<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self { instance, votes: Cells::new(u64::MAX) }
    }

    fn vote(&mut self, run: u64, case: u32, change: i32) -> i64 {
        let (puzzle, fakes) = (self.instance.puzzle, self.instance.cases.get(case as usize));
        let question = puzzle.question();
        self.votes.update(run, |votes| {
            let before = votes.dissent;
            votes.cases += change;
            votes.fake_in.resize(self.instance.width.min(puzzle.coins() as usize), 0);
            let asked = fakes.iter().filter(|fake| fake.habit.is_asked());
            asked.for_each(|fake| votes.fake_in[fake.coin as usize] += change);
            let seeks_fake = question.seeks_fake() == Some(true);
            let wrong = |&count: &i32| if seeks_fake { votes.cases - count } else { count };
            let coins = (0..).zip(&votes.fake_in).filter(|it| puzzle.is_about(it.0));
            votes.dissent = match question.examples() {
                1 if puzzle.about().is_none() => votes.fake_in.iter().map(wrong).min().unwrap_or(0),
                count => coins.map(|it| wrong(it.1)).k_smallest(count as usize).sum(),
            };
            if votes.cases == 0 {
                votes.fake_in.clear();
            }
            (votes.dissent - before).into()
        })
    }
}

impl Clashes for Dissent<'_> {
    fn add(&mut self, run: u64, case: u32) -> i64 {
        self.vote(run, case, 1)
    }

    fn remove(&mut self, run: u64, case: u32) -> i64 {
        -self.vote(run, case, -1)
    }

    fn steps(&self) -> usize {
        8 + self.instance.width.min(self.instance.puzzle.coins() as usize) / 8
    }
}

/// On unreliable scales: each case gives all the runs that errors can make of its true one.
pub(super) struct Blurred<T> {
    errors: Vec<u64>,
    has_two_results: bool,
    clashes: T,
}

impl<T> Blurred<T> {
    pub fn new(instance: &Instance, errors: &[Vec<u8>], clashes: T) -> Self {
        let packed = |error: &Vec<u8>| error.iter().rfold(0, |run, &by| run << 2 | u64::from(by));
        let has_two_results = instance.kind.signs().len() == 2;
        Self { errors: errors.iter().map(packed).collect(), has_two_results, clashes }
    }

    fn runs(errors: &[u64], has_two_results: bool, run: u64) -> impl Iterator<Item = u64> {
        errors.iter().map(move |&it| if has_two_results { run ^ it } else { turned(run, it) })
    }
}

/// Adds two runs, result by result, modulo 3.
fn turned(run: u64, error: u64) -> u64 {
    let [(one, two), (by_one, by_two)] = [run, error].map(|it| (it & LOW_BITS, it >> 1 & LOW_BITS));
    let differ = (one | by_two) ^ (two | by_one);
    ((two | by_two) ^ differ) | ((one | by_one) ^ differ) << 1
}

impl<T: Clashes> Clashes for Blurred<T> {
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

/// On unreliable scales: the results that pairs of cases with different answers lack to be told
/// apart. Both may lie, and they may blame different scales, so on the scales that neither blames
/// they must differ in more results than twice the lies.
pub(super) struct Distances<'a> {
    labels: &'a Labels,
    needed: u32,
    /// For each set of scales that two cases may blame, the results of the others.
    trusted: Vec<u64>,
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

    fn lack(&self, run: u64, case: u32) -> i64 {
        let own = self.labels.of_case[case as usize];
        let rivals = self.runs.iter().zip(&self.labels.of_case).filter(|&(_, &label)| label != own);
        let differences = rivals.filter_map(|(other, _)| Some(run ^ (*other)?));
        let lack = |bits: u64| {
            let on = |trusted: &u64| ((bits | bits >> 1) & trusted).count_ones();
            self.trusted.iter().map(|it| i64::from(self.needed.saturating_sub(on(it)))).sum::<i64>()
        };
        differences.map(lack).sum()
    }
}

impl Clashes for Distances<'_> {
    fn add(&mut self, run: u64, case: u32) -> i64 {
        self.runs[case as usize] = Some(run);
        self.lack(run, case)
    }

    fn remove(&mut self, run: u64, case: u32) -> i64 {
        self.runs[case as usize] = None;
        self.lack(run, case)
    }

    fn steps(&self) -> usize {
        1 + self.runs.len() * self.trusted.len() / 2
    }
}

#[cfg(test)]
mod tests {
    use super::turned;

    #[test]
    fn errors_turn_each_result_modulo_three() {
        for (result, by) in itertools::iproduct!(0..3, 0..3) {
            assert_eq!(turned(result << 62 | 2, by << 62 | 2), ((result + by) % 3) << 62 | 1);
        }
    }
}
