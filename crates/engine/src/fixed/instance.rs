//! A puzzle with all its cases listed, in the form that the searches for codes and the counting bounds work
//! on.

use indexmap::IndexSet;
use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::{CaseList, Counterweight};
use oddcoin_model::{Puzzle, ScaleKind};

use super::code::{Column, Slot};

pub(super) struct Instance<'a> {
    pub puzzle: &'a Puzzle,
    pub cases: CaseList,
    /// The answer of each case, if every case has exactly one.
    pub labels: Option<Labels>,
    pub kind: ScaleKind,
    /// Whether the pan with more coins always sinks. A weighing with unequal pans then tells nothing.
    pub needs_equal_pans: bool,
    /// Whether the true weights bear on the results. Otherwise they are taken to be 0.
    pub is_weighted: bool,
    /// The number of coins in a column: the puzzle's coins, and as many of the spares as a plan can need.
    pub width: usize,
    /// The most coins of one bag that may lie on one pan.
    pub take: i32,
    /// For each coin, the cases in which it is fake, each with what the coin adds to the lean on the left
    /// pan.
    pub cases_of: Vec<Vec<(u32, i32)>>,
    /// In a [`coarse`](super::coarse) instance, each "coin" is a bundle, and these are the bundles' sizes.
    /// Otherwise it is empty.
    pub bundles: Vec<u32>,
}

/// The *label* of each case: its one right answer, as a number from 0.
pub(super) struct Labels {
    pub of_case: Vec<u32>,
    /// The number of different answers.
    pub count: usize,
}

impl Labels {
    /// Returns `None` if some case has several right answers, or none.
    fn new(puzzle: &Puzzle, cases: &CaseList) -> Option<Self> {
        let (question, mut answers) = (puzzle.simplest_question(), IndexSet::new());
        if puzzle.answers_are_cases(question) {
            return Some(Self { of_case: (0..cases.len() as u32).collect(), count: cases.len() });
        }
        let numbers = cases.iter().map(|case| {
            let count = question.examples() as usize;
            let has_one = question.seeks_fake().is_none()
                || puzzle.examples(case).take(count + 1).count() == count;
            has_one.then(|| answers.insert_full(puzzle.answer(case)).0 as u32)
        });
        Some(Self { of_case: numbers.collect::<Option<_>>()?, count: answers.len() })
    }
}

impl<'a> Instance<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Result<Self> {
        let (cases, rules, kind) = (puzzle.list_cases()?, puzzle.rules(), puzzle.scales().kind);
        let (needs_equal_pans, is_weighted, useful_spares) = match puzzle.counterweight() {
            Counterweight::None => (false, false, 0),
            // Spares on both pans cancel out, so they are needed only on the emptier pan, at most one for
            // each coin opposite. If uses are limited, a fresh spare for each use of a coin is enough.
            Counterweight::EqualCounts => {
                (true, false, puzzle.coins().saturating_mul(rules.uses.unwrap_or(1)))
            }
            Counterweight::Within(_) => (false, true, u32::MAX),
        };
        let width = (puzzle.coins() + puzzle.spares().min(useful_spares)) as usize;
        let cases_of = cases_of(&cases, width);
        let (take, labels) = (rules.most_load() as i32, Labels::new(puzzle, &cases));
        Ok(Self {
            puzzle,
            cases,
            labels,
            kind,
            needs_equal_pans,
            is_weighted,
            width,
            take,
            cases_of,
            bundles: Vec::new(),
        })
    }

    /// The instance whose coins are bundles of these sizes. A bundle may appear in one of the `cases`
    /// several times, once for each fake that it holds.
    pub fn in_bundles(&self, bundles: Vec<u32>, cases: CaseList) -> Self {
        let (labels, cases_of) =
            (Labels::new(self.puzzle, &cases), cases_of(&cases, bundles.len()));
        Self { width: bundles.len(), take: 1, cases, labels, cases_of, bundles, ..*self }
    }

    /// The limit on the coins on one pan, or `i64::MAX` if there is none.
    pub fn pan(&self) -> i64 {
        self.puzzle.rules().pan.map_or(i64::MAX, i64::from)
    }

    /// Whether a weighing with these loads keeps the limit on pans, and has equal pans if it needs them.
    pub fn allows(&self, loads: impl Iterator<Item = i64> + Clone) -> bool {
        let [left, right]: [i64; 2] =
            [1, -1].map(|side| loads.clone().map(|it| (side * it).max(0)).sum());
        left.max(right) <= self.pan() && (left == right || !self.needs_equal_pans)
    }

    /// The most rounds in which a coin may take part.
    pub fn uses(&self) -> u32 {
        self.puzzle.rules().uses.unwrap_or(u32::MAX)
    }

    /// A coin's true weight where that bears on the results, and otherwise 0.
    #[inline]
    pub fn weight(&self, coin: usize) -> i64 {
        if self.is_weighted { self.puzzle.mass(coin as u32).unwrap_or(0) } else { 0 }
    }

    /// A function from a case's position to the weighing's true result in that case, as a number.
    pub fn truth(&self, column: &Column) -> impl Fn(u32) -> i64 {
        let loads = column.loads.iter().enumerate().filter(|_| self.is_weighted);
        let nominal: i64 = loads.map(|(coin, &load)| self.weight(coin) * i64::from(load)).sum();
        move |case| self.kind.result(nominal + column.shift(self.cases.get(case as usize)))
    }

    /// Whether one answer is right in all these cases.
    pub fn share_an_answer(&self, cases: impl Iterator<Item = u32> + Clone) -> bool {
        match &self.labels {
            Some(labels) => cases.map(|case| labels.of_case[case as usize]).all_equal(),
            None => {
                let cases = cases.map(|case| self.cases.get(case as usize));
                self.puzzle.shared_answer(cases).is_some()
            }
        }
    }

    /// The *layouts* of a plan of `rounds` rounds: the essentially different ways to assign its weighings
    /// to scales. The most even one comes first.
    ///
    /// The rounds of a plan can be reordered and the scales are interchangeable, so all that matters is how
    /// often each scale is used. Each layout uses scale 0 most, then scale 1, and so on. There is only one
    /// layout if no scale is broken, or if the scales are used together in every round.
    pub fn layouts(&self, rounds: u32) -> Box<dyn Iterator<Item = Vec<Slot>>> {
        let scales = self.puzzle.scales();
        if scales.together || scales.broken == 0 {
            let slots = (0..rounds as usize).cartesian_product(0..scales.at_once());
            return Box::new(
                [slots.map(|(round, scale)| Slot { round, scale }).collect()].into_iter(),
            );
        }
        Box::new(partitions(rounds, scales.count, rounds).map(|parts| {
            let scales = (0..).zip(parts).flat_map(|(scale, part)| vec![scale; part as usize]);
            scales.enumerate().map(|(round, scale)| Slot { round, scale }).collect()
        }))
    }

    /// The first of the [`layouts`](Self::layouts).
    pub fn even_layout(&self, rounds: u32) -> Vec<Slot> {
        self.layouts(rounds).next().unwrap_or_default()
    }
}

fn cases_of(cases: &CaseList, coins: usize) -> Vec<Vec<(u32, i32)>> {
    let mut cases_of = vec![Vec::new(); coins];
    for (case, fakes) in (0..).zip(cases.iter()) {
        fakes.iter().for_each(|fake| cases_of[fake.coin as usize].push((case, fake.push() as i32)));
    }
    cases_of
}

/// The integer partitions of `sum` into at most `parts` parts, none above `largest`. Each lists its largest
/// part first.
fn partitions(sum: u32, parts: u32, largest: u32) -> Box<dyn Iterator<Item = Vec<u32>>> {
    if sum == 0 {
        return Box::new([Vec::new()].into_iter());
    }
    Box::new((sum.div_ceil(parts)..=largest.min(sum)).flat_map(move |first| {
        partitions(sum - first, parts - 1, first).map(move |rest| [vec![first], rest].concat())
    }))
}

#[cfg(test)]
mod tests {
    use super::partitions;

    #[test]
    fn partitions_start_with_the_most_even() {
        let all: Vec<_> = partitions(5, 3, 5).collect();
        assert_eq!(all, [vec![2, 2, 1], vec![3, 1, 1], vec![3, 2], vec![4, 1], vec![5]]);
    }
}
