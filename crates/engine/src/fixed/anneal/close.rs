//! Lists the pairs of cases that a code leaves too close when one of its weighings is taken out. They are all
//! that [`focus`](super::focus) needs to know to anneal that weighing.
//!
//! Two cases with different answers must differ in `2 * lies + 1` results, on the scales that remain when any
//! `2 * broken` are set aside. Deal the other weighings into `2 * lies + 1` *blocks*. A pair that differs in
//! fewer results agrees on a whole block. So it is enough to hash the cases by each block in turn, and to
//! compare those that agree on it.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter};

use crate::fixed::code::Slot;
use crate::fixed::instance::{Instance, Labels};

/// The most weighings whose results fit into a `u128`, at two bits each.
pub(super) const MOST_PACKED: usize = 64;
const LOW_BITS: u128 = u128::MAX / 3;
const NO_CASE: u32 = u32::MAX;

/// Two cases, and the number of further results in which they have to differ.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub cases: [u32; 2],
    pub lacking: u32,
}

/// The true run of results of each case.
pub(super) struct Runs<'a> {
    instance: &'a Instance<'a>,
    labels: &'a Labels,
    /// For each weighing and case, what the fakes add to the lean.
    leans: Vec<i32>,
    /// The sum of each result times its weighing's multiplier. The multipliers are the powers of 4 if the
    /// results can be packed. Otherwise they are random, which serves only honest scales.
    runs: Vec<u128>,
    multipliers: Vec<u128>,
    /// For each set of scales that two cases may blame, whether each weighing is on another scale.
    pub trusted: Vec<Vec<bool>>,
    /// A hash table with chaining: the last case in each bucket, and for each case the one before it.
    heads: Vec<u32>,
    earlier: Vec<u32>,
}

impl<'a> Runs<'a> {
    /// The runs for empty weighings.
    pub fn new(instance: &'a Instance, labels: &'a Labels, slots: &[Slot]) -> Self {
        let (cases, scales, mut rng) =
            (instance.cases.len(), instance.puzzle.scales(), Rng::with_seed(0));
        let is_packed = !instance.kind.shows_number() && slots.len() <= MOST_PACKED;
        let multiplier =
            |index: usize| if is_packed { 1_u128 << (2 * index) } else { rng.u128(..) | 1 };
        let multipliers: Vec<u128> = (0..slots.len()).map(multiplier).collect();
        let quiet = multipliers.iter().fold(0, |run: u128, it| {
            run.wrapping_add(it.wrapping_mul(instance.kind.result(0) as u128))
        });
        let blamed = (0..scales.count).combinations(scales.count.min(2 * scales.broken) as usize);
        Self {
            instance,
            labels,
            leans: vec![0; slots.len() * cases],
            runs: vec![quiet; cases],
            multipliers,
            trusted: blamed
                .map(|blamed| slots.iter().map(|it| !blamed.contains(&it.scale)).collect())
                .collect(),
            heads: vec![NO_CASE; (2 * cases).next_power_of_two()],
            earlier: vec![NO_CASE; cases],
        }
    }

    #[inline]
    pub fn lean(&self, index: usize, case: u32) -> i32 {
        self.leans[index * self.runs.len() + case as usize]
    }

    /// Adds `by` to the load of `coin` in the weighing `index`.
    pub fn shift(&mut self, index: usize, coin: usize, by: i32) {
        let (kind, multiplier) = (self.instance.kind, self.multipliers[index]);
        let leans = &mut self.leans[index * self.runs.len()..];
        for &(case, offset) in &self.instance.cases_of[coin] {
            let (lean, run) = (&mut leans[case as usize], &mut self.runs[case as usize]);
            let before = kind.result((*lean).into());
            *lean += by * offset;
            *run = run.wrapping_add(
                multiplier.wrapping_mul((kind.result((*lean).into()) - before) as u128),
            );
        }
    }

    /// Adds to `pairs` those that are too close on the scales `trusted[choice]` without the weighing `index`.
    /// Returns false if it has left some out, because there are more than `most`.
    pub fn list(
        &mut self,
        (choice, index): (usize, usize),
        pairs: &mut Vec<Pair>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let (scales, cases) = (self.instance.puzzle.scales(), self.runs.len());
        if scales.is_honest() {
            let (kind, multiplier, leans) = (
                self.instance.kind,
                self.multipliers[index],
                &self.leans[index * cases..][..cases],
            );
            let key = |case: usize| {
                self.runs[case]
                    .wrapping_sub(multiplier.wrapping_mul(kind.result(leans[case].into()) as u128))
            };
            let table = (&mut self.heads[..], &mut self.earlier[..], &self.labels.of_case[..]);
            return collide(table, key, |_, _| Some(1), (pairs, most), meter);
        }
        let blocks = 2 * scales.lies as usize + 1;
        let others =
            self.trusted[choice].iter().positions(|&it| it).filter(|&it| it != index).collect_vec();
        let mask =
            |block| others.iter().skip(block).step_by(blocks).map(|it| 3_u128 << (2 * it)).sum();
        let masks: Vec<u128> = (0..blocks).map(mask).collect();
        let all = masks.iter().sum::<u128>() & LOW_BITS;
        for (block, mask) in masks.iter().enumerate() {
            let lacking = |a: usize, b: usize| {
                let differing = self.runs[a] ^ self.runs[b];
                let lacking = (blocks as u32)
                    .checked_sub(((differing | differing >> 1) & all).count_ones())?;
                // A pair that agrees on an earlier block has been listed already.
                (lacking > 0 && masks[..block].iter().all(|it| differing & it != 0))
                    .then_some(lacking)
            };
            let table = (&mut self.heads[..], &mut self.earlier[..], &self.labels.of_case[..]);
            if !collide(table, |case| self.runs[case] & mask, lacking, (pairs, most), meter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Lists the pairs of cases with equal keys and different labels that are `lacking` some results, up to `most`.
/// Returns whether it listed them all.
#[inline]
fn collide(
    (heads, earlier, labels): (&mut [u32], &mut [u32], &[u32]),
    key: impl Fn(usize) -> u128,
    lacking: impl Fn(usize, usize) -> Option<u32>,
    (pairs, most): (&mut Vec<Pair>, usize),
    meter: &mut Meter,
) -> Result<bool, Halt> {
    heads.fill(NO_CASE);
    let shift = u64::BITS - heads.len().ilog2();
    for case in 0..earlier.len() {
        let own = key(case);
        let hash =
            (own as u64 ^ ((own >> 64) as u64).rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut other = std::mem::replace(&mut heads[(hash >> shift) as usize], case as u32);
        earlier[case] = other;
        let mut steps = 1;
        while other != NO_CASE {
            if key(other as usize) == own
                && let Some(lacking) = lacking(case, other as usize)
                && labels[case] != labels[other as usize]
            {
                pairs.push(Pair { cases: [case as u32, other], lacking });
            }
            (other, steps) = (earlier[other as usize], steps + 1);
        }
        meter.spend(steps)?;
        if pairs.len() > most {
            return Ok(false);
        }
    }
    Ok(true)
}
