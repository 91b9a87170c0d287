//! Prunes the exhaustive search by counting: the open hypotheses must fit in the runs of results that
//! remain.
//!
//! The *volume* of a hypothesis is the number of runs that the remaining weighings could show under it. It
//! is 1 on honest scales, and larger if results may be wrong. Hypotheses of one block with different
//! answers may not share a run, so their volumes must add up to no more than the number of runs. This is
//! the sphere-packing bound. With two weighings left on an honest balance, for example, a block may hold at
//! most 9 answers, and the next weighing may send at most 3 of them to each result.
//!
//! The test is made while a weighing is still being built. The result in a case is known as soon as its
//! last fake has been given a load, and its volume is then added to the *part* of its block that shows this
//! result. A part that overflows cannot recover, so most weighings are rejected long before they are
//! complete.
//!
//! Volumes are counted only if each case has one answer. For the last weighing the test is different, and
//! serves every goal: the cases of each part must be able to share an answer.

use itertools::Itertools;
use oddcoin_model::Fake;
use oddcoin_model::combinatorics::runs_with_at_most;

use crate::fixed::cells::Cells;
use crate::fixed::code::{Column, Slot};
use crate::fixed::instance::Instance;
use crate::fixed::partition::{Hypothesis, Partition};

/// What can be worked out once for a layout, before any load is chosen.
pub(super) struct Lookahead<'a> {
    instance: &'a Instance<'a>,
    slots: &'a [Slot],
    /// The most results that one weighing can show.
    results: u64,
    /// For each case, the place in the order of coins at which its result becomes known. That is the place
    /// of its last fake, or the very last place if the true weights matter.
    known_at: Vec<u32>,
    /// The right answers of each case: its label plus 1 if there are labels, and otherwise the bit set from
    /// [`right_coins`].
    right: Vec<u64>,
}

/// What a hypothesis adds to the parts of its block: its volume after this weighing or, in the last
/// weighing, its right answers.
struct Claim {
    case: u32,
    block: u32,
    /// What it adds to the part of its true result.
    if_true: u64,
    /// What it adds to the part of each other result, or 0 if a wrong result would rule it out.
    if_wrong: u64,
}

/// How the claims on one part are combined, and when they no longer fit.
#[derive(Clone, Copy)]
enum Rule {
    /// The volumes may add up to at most `most`, the number of runs after this weighing.
    Volume { most: u64 },
    /// In the last weighing, all the labels must be equal.
    SameLabel,
    /// In the last weighing of a puzzle without labels, some coin must be right to name in all the cases.
    CommonBit,
}

/// The parts into which one weighing splits the blocks, and how full each is so far.
pub(super) struct Room {
    rule: Rule,
    blocks: u64,
    /// Sorted by the place in the order of coins at which the result of their case becomes known.
    claims: Vec<Claim>,
    /// For each place, where its claims start in `claims`.
    starts: Vec<usize>,
    /// The combined claims on each part, under the key `result * blocks + block`. An empty part holds 0.
    parts: Cells<u64>,
    /// The key and the previous value for each change to `parts`, so that backtracking can undo it.
    trail: Vec<(u64, u64)>,
}

impl<'a> Lookahead<'a> {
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

    /// The number of runs that the weighings from `index` on can show. If it saturates at `u64::MAX` it is
    /// too small, but no sum of volumes exceeds that value, so nothing is pruned by mistake.
    fn runs(&self, index: usize) -> u64 {
        self.results.saturating_pow((self.slots.len() - index) as u32)
    }

    /// The number of runs that the weighings from `index` on can show under a hypothesis: any results on
    /// its broken scales, and at most its remaining lies on the others.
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

    /// The *rivals* of a block: for each label, the hypothesis with the largest volume. No two rivals may
    /// share a run, whereas hypotheses with the same label may. Without labels there are no rivals.
    fn rivals(&self, index: usize, block: &[Hypothesis]) -> impl Iterator<Item = Hypothesis> {
        let block = if self.instance.labels.is_some() { block } else { &[] };
        let label = |it: &Hypothesis| self.right[it.case as usize];
        let alike = block.chunk_by(move |a, b| label(a) == label(b));
        alike.filter_map(move |all| all.iter().copied().max_by_key(|&it| self.volume(index, it)))
    }

    /// Whether Plotkin's bound (1960) shows that the weighings from `index` on cannot separate a block's
    /// rivals.
    ///
    /// Two rivals must differ in more results than they have lies left together. Summed over all pairs,
    /// that is the number of differences needed. One weighing supplies the most if it shares the rivals
    /// evenly among its results. The test is made for the two rivals with the most lies left, then for
    /// three, and so on.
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

    /// Prepares the empty parts for the weighing at `index`. Returns `None` if no weighing is left, or if
    /// some block is already too large for the weighings that are.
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

/// A bit set of the coins that may be named in this case, for a goal that asks for examples.
///
/// Coins are numbered modulo 64, and a case with more than 64 such coins gets all the bits. This can only
/// make cases seem to share an answer when they do not, so it prunes less and stays sound.
fn right_coins(instance: &Instance, case: &[Fake]) -> u64 {
    let mut examples = instance.puzzle.examples(case);
    let bits = examples.by_ref().take(64).fold(0, |bits, coin| bits | 1 << (coin % 64));
    if examples.next().is_some() { u64::MAX } else { bits }
}

impl Room {
    /// Adds the claims of the cases whose result becomes known at `place`, and returns whether they all
    /// fit. Either way, the caller undoes them with [`rewind`](Self::rewind).
    pub fn admit(&mut self, instance: &Instance, column: &Column, place: usize) -> bool {
        let claims = &self.claims[self.starts[place]..self.starts[place + 1]];
        if claims.is_empty() {
            return true;
        }
        let truth = instance.truth(column);
        let mut add = |claim: &Claim, shown: i64, value: u64| {
            // A reading so large that its key would overflow is let through. That only prunes less, since
            // the blocks are split exactly once the weighing is complete.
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

    /// The present point in the trail, to pass to [`rewind`](Self::rewind) later.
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
