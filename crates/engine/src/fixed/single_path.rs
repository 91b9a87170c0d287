//! Whether any coin is fake, among a few coins that all differ.
//!
//! Any result other than that of genuine coins settles it, so a strategy is a single path: some
//! weighings, of which one *exposes* each case. That holds for adaptive strategies too. The search
//! takes a case that is not yet exposed and tries each weighing that would do it. It looks only at a
//! few hard cases, and adds one whenever weighings that expose all those miss another.

use std::cmp::Reverse;

use itertools::Itertools;
use oddcoin_model::Puzzle;
use oddcoin_model::run::{Halt, Meter};

use super::code::{Code, Column, Slot};
use super::instance::Instance;
use crate::scope;

/// Every weighing is listed, so the coins must be few.
const MOST_COINS: u32 = 11;
/// Fewer patterns are no burden to the other searches.
const FEWEST_PATTERNS: usize = 1_000;

pub(super) fn serves(puzzle: &Puzzle) -> bool {
    puzzle.is_in(scope::single_path)
        && puzzle.all_coins() <= MOST_COINS
        && puzzle.patterns().len() >= FEWEST_PATTERNS
        && puzzle.patterns().iter().any(|pattern| pattern.fake_count() == 0)
}

/// A bit for each weighing that exposes a case.
struct Exposers(Vec<u64>);

impl Exposers {
    fn has(&self, weighing: usize) -> bool {
        self.0[weighing / 64] >> (weighing % 64) & 1 == 1
    }
}

pub(super) struct SinglePath<'a> {
    instance: &'a Instance<'a>,
    /// One of each two weighings that differ by swapping the pans, and its lean without fakes.
    weighings: Vec<(Column, i64)>,
    /// The cases with a fake, those with the fewest first.
    cases: Vec<usize>,
    hard: Vec<Exposers>,
    path: Vec<usize>,
}

impl<'a> SinglePath<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let lowest = if instance.kind.has_two_pans() { -1 } else { 0 };
        let all = (0..instance.width).map(|_| lowest..=1).multi_cartesian_product();
        let allowed = all.filter(|loads| {
            loads.iter().find(|&&load| load != 0) == Some(&1)
                && instance.allows(loads.iter().map(|&load| load.into()))
        });
        let weighings = allowed.map(|loads| {
            let lean = loads
                .iter()
                .enumerate()
                .map(|(coin, &it)| instance.weight(coin) * i64::from(it))
                .sum();
            (Column { slot: Slot { round: 0, scale: 0 }, loads }, lean)
        });
        let fakes = |&case: &usize| instance.cases.get(case).len();
        let cases =
            (0..instance.cases.len()).filter(|it| fakes(it) > 0).sorted_by_key(fakes).collect();
        Self { instance, weighings: weighings.collect(), cases, hard: Vec::new(), path: Vec::new() }
    }

    /// A code of at most so many rounds, or that there is none.
    pub fn search(&mut self, rounds: u32, meter: &mut Meter) -> Result<Option<Code>, Halt> {
        let is_found = self.extend(rounds, meter)?;
        let column = |(round, at): (usize, usize)| Column {
            slot: Slot { round, scale: 0 },
            ..self.weighings[at].0.clone()
        };
        Ok(is_found.then(|| Code::new(self.path.iter().copied().enumerate().map(column))))
    }

    fn exposes(&self, (column, lean): &(Column, i64), case: usize) -> bool {
        let (kind, fakes) = (self.instance.kind, self.instance.cases.get(case));
        kind.result(lean + column.shift(fakes)) != kind.result(*lean)
    }

    /// Whether the path exposes every case. If not, one that it misses counts as hard from now on.
    fn is_complete(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        let is_missed =
            |&case: &usize| !self.path.iter().any(|&at| self.exposes(&self.weighings[at], case));
        let Some(position) = self.cases.iter().position(is_missed) else { return Ok(true) };
        meter.spend(position + self.weighings.len())?;
        let word = |some: &[(Column, i64)]| {
            some.iter()
                .rfold(0, |bits, it| bits << 1 | u64::from(self.exposes(it, self.cases[position])))
        };
        self.hard.push(Exposers(self.weighings.chunks(64).map(word).collect()));
        Ok(false)
    }

    fn extend(&mut self, rounds: u32, meter: &mut Meter) -> Result<bool, Halt> {
        loop {
            meter.spend(10 + self.hard.len() / 4)?;
            let is_open = |case: &&Exposers| !self.path.iter().any(|&at| case.has(at));
            let open = self.hard.iter().filter(is_open).collect_vec();
            let Some(first) = open.first() else {
                if self.is_complete(meter)? {
                    return Ok(true);
                }
                continue;
            };
            let options = match rounds {
                0 => return Ok(false),
                1 => {
                    meter.spend(first.0.len())?;
                    let common = |word: usize| {
                        open.iter().try_fold(u64::MAX, |bits, it| {
                            Some(bits & it.0[word]).filter(|&it| it != 0)
                        })
                    };
                    let found = (0..first.0.len())
                        .find_map(|word| Some(64 * word + common(word)?.trailing_zeros() as usize));
                    let Some(last) = found else { return Ok(false) };
                    self.path.push(last);
                    if self.is_complete(meter)? {
                        return Ok(true);
                    }
                    self.path.pop();
                    continue;
                }
                _ => {
                    meter.spend(self.weighings.len() * open.len() / 16)?;
                    let count =
                        |case: &&&Exposers| case.0.iter().map(|it| it.count_ones()).sum::<u32>();
                    let hardest = open.iter().min_by_key(count).unwrap_or(first);
                    let exposed =
                        |&at: &usize| Reverse(open.iter().filter(|it| it.has(at)).count());
                    (0..self.weighings.len())
                        .filter(|&at| hardest.has(at))
                        .sorted_by_cached_key(exposed)
                }
            };
            for weighing in options {
                self.path.push(weighing);
                if self.extend(rounds - 1, meter)? {
                    return Ok(true);
                }
                self.path.pop();
            }
            return Ok(false);
        }
    }
}
