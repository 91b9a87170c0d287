//! The pairs of cases with different answers that errors can still confuse.
//!
//! Such a pair differs in at most `2 * lies` results on some scale, unless `2 * broken` scales are
//! all there are. So if each scale's weighings are dealt into `2 * lies + 1` blocks, the two agree on
//! a whole block, and sorting by each block in turn brings them together.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashSet;

use super::code::Column;
use super::instance::{Instance, Labels};

const RESULTS_A_WORD: usize = 21;

/// The runs of all cases, as a word for each block. A result is one of three bits.
pub(super) struct ClosePairs<'a> {
    instance: &'a Instance<'a>,
    labels: &'a Labels,
    /// By case and block.
    words: Vec<u64>,
    /// For each scale that counts, its weighings so far.
    made: Vec<usize>,
    blocks_a_scale: usize,
}

impl<'a> ClosePairs<'a> {
    /// `None` on honest scales, where a case has several answers, or where no scale can be trusted.
    pub fn new(instance: &'a Instance) -> Option<Self> {
        let (scales, labels) = (instance.puzzle.scales(), instance.labels.as_ref()?);
        let made = vec![0; if scales.broken > 0 { scales.count as usize } else { 1 }];
        let blocks_a_scale = 2 * scales.lies as usize + 1;
        let words = || vec![0; instance.cases.len() * made.len() * blocks_a_scale];
        (!scales.is_honest() && 2 * scales.broken < scales.count).then(words).map(|words| Self {
            instance,
            labels,
            words,
            made,
            blocks_a_scale,
        })
    }

    fn blocks(&self) -> usize {
        self.made.len() * self.blocks_a_scale
    }

    /// Adds a weighing, unless the words are full.
    pub fn with(mut self, column: &Column) -> Option<Self> {
        let (scale, truth) =
            (column.slot.scale as usize % self.made.len(), self.instance.truth(column));
        let (blocks, block) =
            (self.blocks(), scale * self.blocks_a_scale + self.made[scale] % self.blocks_a_scale);
        self.made[scale] += 1;
        for (run, case) in self.words.chunks_mut(blocks).zip(0..) {
            run[block] = run[block] << 3 | 1 << truth(case);
        }
        (self.made[scale] <= RESULTS_A_WORD * self.blocks_a_scale).then_some(self)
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
            self.made.iter().map(|_| words.by_ref().take(self.blocks_a_scale).map(differ).sum());
        let mut by_scale: smallvec::SmallVec<[u32; 4]> = by_scale.collect();
        by_scale.sort_unstable();
        by_scale.iter().rev().skip(2 * scales.broken as usize).sum::<u32>() <= 2 * scales.lies
    }

    /// All the pairs if they are fewer than `most`, and otherwise so many drawn from all over.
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
