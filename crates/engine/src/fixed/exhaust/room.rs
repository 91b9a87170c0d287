//! Cutting a weighing short: whether the cases still fit in the runs of results that remain.
//!
//! A hypothesis takes up every run that the remaining weighings could show under it: its volume.
//! Hypotheses of one block with different answers may share no run, so their volumes must fit side
//! by side. A case's result is known once its last fake is placed, so most weighings fail long
//! before they are complete.

use itertools::Itertools;
use oddcoin_model::Fake;
use oddcoin_model::combinatorics::runs_with_at_most;

use crate::fixed::cells::Cells;
use crate::fixed::code::{Column, Slot};
use crate::fixed::instance::Instance;
use crate::fixed::partition::{Hypothesis, Partition};

/// What is known in advance of the weighings ahead.
pub(super) struct Ahead<'a> {
    instance: &'a Instance<'a>,
    slots: &'a [Slot],
    results: u64,
    /// For each case, the place in the order of coins at which its result is known.
    known_at: Vec<u32>,
    /// For each case, its label from 1, or else a bit for each coin that is a right answer.
    right: Vec<u64>,
}

/// What a hypothesis claims of the part that each result leads to: volume, or in the last
/// weighing its answers. Nothing is claimed by 0.
struct Claim {
    case: u32,
    block: u32,
    if_true: u64,
    if_wrong: u64,
}

/// How the claims on one part add up.
#[derive(Clone, Copy)]
enum Rule {
    Volume { most: u64 },
    SameLabel,
    CommonBit,
}

/// The parts into which a weighing splits the blocks, as they fill.
pub(super) struct Room {
    rule: Rule,
    blocks: u64,
    /// Sorted by the place at which they are made.
    claims: Vec<Claim>,
    starts: Vec<usize>,
    parts: Cells<u64>,
    /// Each change to a part, with its value before.
    trail: Vec<(u64, u64)>,
}

impl<'a> Ahead<'a> {
    pub fn new(instance: &'a Instance, slots: &'a [Slot], order: &[usize]) -> Self {
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, &coin)| places[coin] = place);
        let known_at = |case: &[Fake]| match instance.is_weighted {
            true => order.len() as u32 - 1,
            false => case.iter().map(|fake| places[fake.coin as usize]).max().unwrap_or(0),
        };
        let right = match &instance.labels {
            Some(labels) => labels.of_case.iter().map(|&label| u64::from(label) + 1).collect(),
            None => instance.cases.iter().map(|case| right_coins(instance, case)).collect(),
        };
        let known_at = instance.cases.iter().map(known_at).collect();
        Self { instance, slots, results: instance.puzzle.most_readings(), known_at, right }
    }

    /// The runs that the weighings from this index on can show. A count that saturates is unsound
    /// to compare with, but nothing exceeds it.
    fn runs(&self, index: usize) -> u64 {
        self.results.saturating_pow((self.slots.len() - index) as u32)
    }

    fn volume(&self, index: usize, hypothesis: Hypothesis) -> u64 {
        if self.instance.puzzle.scales().is_honest() {
            return 1;
        }
        let slots = &self.slots[index..];
        let trusted = slots.iter().filter(|slot| hypothesis.trusts(slot.scale)).count() as u32;
        let free = u128::from(self.results).saturating_pow(slots.len() as u32 - trusted);
        free.saturating_mul(runs_with_at_most(hypothesis.lies.into(), trusted, self.results.into()))
            .try_into()
            .unwrap_or(u64::MAX)
    }

    /// For each label in the block, its hypothesis of the largest volume.
    fn rivals(&self, index: usize, block: &[Hypothesis]) -> impl Iterator<Item = Hypothesis> {
        let block = if self.instance.labels.is_some() { block } else { &[] };
        let label = |it: &Hypothesis| self.right[it.case as usize];
        let alike = block.chunk_by(move |a, b| label(a) == label(b));
        alike.filter_map(move |all| all.iter().copied().max_by_key(|&it| self.volume(index, it)))
    }

    /// Plotkin's bound (1960): two rivals must differ in more results than both may lie, and a
    /// weighing tells the most pairs apart when it splits them in even thirds, or halves if it has
    /// two results.
    fn are_too_close(&self, index: usize, block: &[Hypothesis]) -> bool {
        let weighings = (self.slots.len() - index) as u64;
        let most_lies_first = self.rivals(index, block).map(|it| it.lies).sorted_unstable().rev();
        let mut lies = 0;
        (1..).zip(most_lies_first).any(|(rivals, more): (u64, u16)| {
            lies += u64::from(more);
            let parted = rivals * rivals * (self.results - 1) / (2 * self.results);
            (rivals - 1) * lies + rivals * (rivals - 1) / 2 > weighings * parted
        })
    }

    /// Empty room for the weighing of this index, unless no weighing can do.
    pub fn room(&self, index: usize, partition: &Partition) -> Option<Room> {
        let scale = self.slots.get(index)?.scale;
        let is_last = index + 1 == self.slots.len();
        let mut claims = Vec::with_capacity(partition.size());
        for (number, block) in (0..).zip(partition.iter()) {
            let volumes = self.rivals(index, block).map(|rival| self.volume(index, rival));
            if volumes.fold(0, u64::saturating_add) > self.runs(index)
                || self.instance.puzzle.scales().lies > 0 && self.are_too_close(index, block)
            {
                return None;
            }
            let claim = |hypothesis: Hypothesis| {
                let value = |it: Hypothesis| match is_last {
                    true => self.right[it.case as usize],
                    false => self.volume(index + 1, it),
                };
                let if_wrong = hypothesis.after_error(scale).map_or(0, value);
                Claim { case: hypothesis.case, block: number, if_true: value(hypothesis), if_wrong }
            };
            if is_last {
                claims.extend(block.iter().copied().map(claim));
            } else {
                claims.extend(self.rivals(index, block).map(claim));
            }
        }
        let known_at = |claim: &Claim| self.known_at[claim.case as usize] as usize;
        claims.sort_unstable_by_key(known_at);
        let start = |place| claims.partition_point(|claim| known_at(claim) < place);
        let starts = (0..=self.instance.width).map(start).collect();
        let rule = match (is_last, &self.instance.labels) {
            (false, _) => Rule::Volume { most: self.runs(index + 1) },
            (true, Some(_)) => Rule::SameLabel,
            (true, None) => Rule::CommonBit,
        };
        let blocks = partition.iter().len() as u64;
        let parts = Cells::new(if self.instance.kind.shows_number() {
            u64::MAX
        } else {
            self.results * blocks
        });
        Some(Room { rule, blocks, claims, starts, parts, trail: Vec::new() })
    }
}

/// A bit for each coin that is a right answer. A shared or a needless bit only cuts less.
fn right_coins(instance: &Instance, case: &[Fake]) -> u64 {
    let mut examples = instance.puzzle.examples(case);
    let bits = examples.by_ref().take(64).fold(0, |bits, coin| bits | 1 << (coin % 64));
    if examples.next().is_some() { u64::MAX } else { bits }
}

impl Room {
    /// Makes the claims of the cases whose result is known at this place; says whether they fit.
    pub fn admit(&mut self, instance: &Instance, column: &Column, place: usize) -> bool {
        let claims = &self.claims[self.starts[place]..self.starts[place + 1]];
        if claims.is_empty() {
            return true;
        }
        let truth = instance.truth(column);
        let mut add = |claim: &Claim, shown: i64, value: u64| {
            // Readings too large for a key of their own go unchecked until the weighing is whole.
            let key = shown.checked_mul(self.blocks as i64);
            let Some(key) = key.and_then(|key| key.checked_add(claim.block.into())) else {
                return true;
            };
            self.parts.update(key as u64, |part| {
                self.trail.push((key as u64, *part));
                self.rule.add(part, value)
            })
        };
        claims.iter().all(|claim| {
            let result = truth(claim.case);
            let mut wrong =
                (0..instance.kind.signs().len() as i64).filter(|&shown| shown != result);
            add(claim, result, claim.if_true)
                && (claim.if_wrong == 0 || wrong.all(|shown| add(claim, shown, claim.if_wrong)))
        })
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Takes back the claims made since the mark.
    pub fn rewind(&mut self, mark: usize) {
        for (key, before) in self.trail.drain(mark..).rev() {
            self.parts.update(key, |part| *part = before);
        }
    }
}

impl Rule {
    /// Adds a claim to a part, and says whether it fits.
    #[inline]
    fn add(self, part: &mut u64, claim: u64) -> bool {
        let before = if *part == 0 { claim } else { *part };
        *part = match self {
            Self::Volume { .. } => part.saturating_add(claim),
            Self::SameLabel => claim,
            Self::CommonBit => before & claim,
        };
        match self {
            Self::Volume { most } => *part <= most,
            Self::SameLabel => before == claim,
            Self::CommonBit => *part != 0,
        }
    }
}
