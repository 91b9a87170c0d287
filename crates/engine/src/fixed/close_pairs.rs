//! Lists the *close pairs* of an unfinished plan on unreliable scales: the pairs of cases with different
//! answers that wrong results can still confuse. The `greedy` finder picks its next weighings to separate
//! them.
//!
//! Each of the two cases may blame `broken` scales and `lies` further results. So a pair is close if, after
//! setting aside the `2 * broken` scales on which its true results differ most, at most `2 * lies`
//! differences remain.
//!
//! Comparing all pairs would be too slow, so the pigeonhole principle narrows them down. The weighings of
//! each scale are dealt in rotation into `2 * lies + 1` *blocks*. Provided that there are more than
//! `2 * broken` scales, a close pair differs in at most `2 * lies` results on some scale, and so agrees on
//! a whole block of that scale. It is therefore enough to sort the cases by each block in turn, and to
//! compare those that agree on it.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashSet;

use super::code::Column;
use super::instance::{Instance, Labels};

/// The number of results, at three bits each, that fit in a `u64`.
const RESULTS_PER_WORD: usize = 21;

/// The true runs of all cases so far. Each block of a run is packed into one `u64`, in which a result is
/// three bits with exactly one of them set.
pub(super) struct ClosePairs<'a> {
    instance: &'a Instance<'a>,
    labels: &'a Labels,
    /// The packed blocks of the first case, then those of the second, and so on.
    words: Vec<u64>,
    /// The number of weighings so far on each scale. If no scale is broken, all scales count as one.
    made: Vec<usize>,
    blocks_per_scale: usize,
}

impl<'a> ClosePairs<'a> {
    /// Returns `None` if the scales are honest, if some case does not have exactly one answer, or if two
    /// cases can blame all the scales between them.
    pub fn new(instance: &'a Instance) -> Option<Self> {
        let (scales, labels) = (instance.puzzle.scales(), instance.labels.as_ref()?);
        let made = vec![0; if scales.broken > 0 { scales.count as usize } else { 1 }];
        let blocks_per_scale = 2 * scales.lies as usize + 1;
        let words = || vec![0; instance.cases.len() * made.len() * blocks_per_scale];
        (!scales.is_honest() && 2 * scales.broken < scales.count).then(words).map(|words| Self {
            instance,
            labels,
            words,
            made,
            blocks_per_scale,
        })
    }

    fn blocks(&self) -> usize {
        self.made.len() * self.blocks_per_scale
    }

    /// Adds a weighing. Returns `None` if its block no longer fits in a `u64`.
    pub fn with(mut self, column: &Column) -> Option<Self> {
        let (scale, truth) =
            (column.slot.scale as usize % self.made.len(), self.instance.truth(column));
        let (blocks, block) = (
            self.blocks(),
            scale * self.blocks_per_scale + self.made[scale] % self.blocks_per_scale,
        );
        self.made[scale] += 1;
        for (run, case) in self.words.chunks_mut(blocks).zip(0..) {
            run[block] = run[block] << 3 | 1 << truth(case);
        }
        (self.made[scale] <= RESULTS_PER_WORD * self.blocks_per_scale).then_some(self)
    }

    fn run(&self, case: u32) -> &[u64] {
        &self.words[case as usize * self.blocks()..][..self.blocks()]
    }

    #[inline]
    fn are_close(&self, a: u32, b: u32) -> bool {
        let differ = |(a, b): (&u64, &u64)| (a & !b).count_ones();
        let (scales, mut words) =
            (self.instance.puzzle.scales(), self.run(a).iter().zip(self.run(b)));
        let by_scale =
            self.made.iter().map(|_| words.by_ref().take(self.blocks_per_scale).map(differ).sum());
        let mut by_scale: smallvec::SmallVec<[u32; 4]> = by_scale.collect();
        by_scale.sort_unstable();
        by_scale.iter().rev().skip(2 * scales.broken as usize).sum::<u32>() <= 2 * scales.lies
    }

    /// Lists all the close pairs if there are fewer than `most`, and otherwise a random sample of `most`.
    pub fn list(
        &self,
        most: usize,
        rng: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Vec<[u32; 2]>, Halt> {
        let (label, mut pairs) =
            (|case: u32| self.labels.of_case[case as usize], FxHashSet::default());
        let mut cases = (0..self.instance.cases.len() as u32).collect_vec();
        let mut blocks = (0..self.blocks()).collect_vec();
        rng.shuffle(&mut cases);
        rng.shuffle(&mut blocks);
        for block in blocks {
            let keyed = cases.iter().map(|&case| (self.run(case)[block], case));
            let keyed = keyed.sorted_by_key(|it| it.0).collect_vec();
            let mut agreeing = keyed.chunk_by(|a, b| a.0 == b.0).collect_vec();
            agreeing.retain(|cases| !cases.iter().map(|it| label(it.1)).all_equal());
            rng.shuffle(&mut agreeing);
            // Compare cases that are 1 apart in every set of agreeing cases, then those 2 apart, and so on.
            // This spreads a sample over all the sets, where finishing one set first might fill it from
            // that set alone.
            for gap in 1.. {
                agreeing.retain(|cases| gap < cases.len());
                if agreeing.is_empty() {
                    break;
                }
                for cases in &agreeing {
                    meter.spend(cases.len() - gap)?;
                    for (&(_, a), &(_, b)) in cases.iter().zip(&cases[gap..]) {
                        if label(a) != label(b) && self.are_close(a, b) {
                            pairs.insert([a.min(b), a.max(b)]);
                            if pairs.len() == most {
                                return Ok(pairs.into_iter().sorted().collect());
                            }
                        }
                    }
                }
            }
        }
        Ok(pairs.into_iter().sorted().collect())
    }
}
