//! What the first weighings of a plan leave undecided. The `greedy` and `exhaust` searches both build on
//! it.
//!
//! A *hypothesis* is a case together with an assumption about the scales: which are broken, and how many
//! lies are left. A *block* is the set of hypotheses that fit one run of results so far. A block is
//! settled, and dropped, once one answer is right in all its cases. The plan is complete when no block is
//! left.
//!
//! Each weighing splits every block by its result. For one light coin among four, weighing coin 1 against
//! coin 2 settles the two runs that tilt, and leaves one block with coins 3 and 4. On unreliable scales the
//! blocks overlap, since a hypothesis also fits a wrong result if it can blame a lie or a broken scale.

use itertools::Itertools;
use oddcoin_model::run::Watch;

use super::code::Column;
use super::instance::Instance;

/// The limit on the hypotheses that are held at once.
const MOST_HYPOTHESES: usize = 20_000_000;

/// A case, with an assumption about which scales are broken and how many lies are left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hypothesis {
    pub case: u32,
    /// How many more results may be wrong.
    pub lies: u16,
    /// A bit for each broken scale.
    broken: u16,
}

impl Hypothesis {
    pub fn trusts(self, scale: u32) -> bool {
        self.broken >> scale & 1 == 0
    }

    /// The hypothesis after `scale` shows a wrong result, or `None` if that rules it out. A wrong result
    /// uses up a lie, unless the scale is broken.
    pub fn after_error(self, scale: u32) -> Option<Self> {
        Some(Self { lies: self.lies.checked_sub(self.trusts(scale).into())?, ..self })
    }

    /// The hypothesis after `scale` shows a true or a wrong result, or `None` if that rules it out.
    pub fn after(self, scale: u32, is_true: bool) -> Option<Self> {
        if is_true { Some(self) } else { self.after_error(scale) }
    }
}

/// The blocks that are not yet settled. Within a block, hypotheses with the same label lie next to each
/// other.
pub(super) struct Partition {
    /// The hypotheses of all the blocks, one block after another.
    members: Vec<Hypothesis>,
    /// Where each block starts in `members`, and where the last one ends.
    starts: Vec<usize>,
    /// Whether it was started from some pairs of cases. It then follows only the results that are true in
    /// at least one case of a block.
    is_of_pairs: bool,
}

impl Partition {
    fn none(is_of_pairs: bool) -> Self {
        Self { members: Vec::new(), starts: vec![0], is_of_pairs }
    }

    /// The partition before any weighing, with all hypotheses in one block. Returns `None` if they are too
    /// many.
    pub fn start(instance: &Instance) -> Option<Self> {
        let mut cases = (0..instance.cases.len() as u32).collect_vec();
        if let Some(labels) = &instance.labels {
            cases.sort_by_key(|&case| labels.of_case[case as usize]);
        }
        Self::none(false).with(instance, &[cases])
    }

    /// Like [`start`](Self::start), but with a separate block for each of these pairs of cases.
    pub fn of_pairs(instance: &Instance, pairs: &[[u32; 2]]) -> Option<Self> {
        Self::none(true).with(instance, pairs)
    }

    /// Adds a block for each list of cases, with a hypothesis for each case and each choice of broken
    /// scales.
    fn with(mut self, instance: &Instance, blocks: &[impl AsRef<[u32]>]) -> Option<Self> {
        let scales = instance.puzzle.scales();
        let faults = (0..1_u32 << scales.count).filter(|set| set.count_ones() == scales.broken);
        let (faults, lies) = (faults.map(|set| set as u16).collect_vec(), scales.lies as u16);
        for cases in blocks.iter().map(AsRef::as_ref) {
            if self.size() + cases.len() * faults.len() > MOST_HYPOTHESES {
                return None;
            }
            let all = cases.iter().cartesian_product(&faults);
            self.add(instance, all.map(|(&case, &broken)| Hypothesis { case, lies, broken }));
        }
        Some(self)
    }

    /// Adds a block, unless it is settled.
    fn add(&mut self, instance: &Instance, block: impl Iterator<Item = Hypothesis>) {
        let start = self.members.len();
        self.members.extend(block);
        let cases = self.members[start..].iter().map(|member| member.case);
        if cases.len() == 0 || instance.share_an_answer(cases) {
            self.members.truncate(start);
        } else {
            self.starts.push(self.members.len());
        }
    }

    /// The blocks after one more weighing, unless they are too large or the time is up.
    pub fn split(&self, instance: &Instance, column: &Column, watch: &Watch) -> Option<Self> {
        let (truth, scale) = (instance.truth(column), column.slot.scale);
        let mut parts = Self::none(self.is_of_pairs);
        let mut results = Vec::new();
        for (position, block) in self.iter().enumerate() {
            if position % 64 == 63 && (parts.size() > MOST_HYPOTHESES || watch.must_stop()) {
                return None;
            }
            results.clear();
            results.extend(block.iter().map(|&member| (truth(member.case), member)));
            if instance.kind.shows_number() {
                results.sort_by_key(|&(reading, _)| reading);
                for part in results.chunk_by(|a, b| a.0 == b.0) {
                    parts.add(instance, part.iter().map(|&(_, member)| member));
                }
            } else {
                // A result that is wrong for the whole block can be skipped. A result that is true for some
                // of the block keeps all the same hypotheses, with at least as many lies left.
                let counts =
                    |shown: &i64| !self.is_of_pairs || results.iter().any(|it| it.0 == *shown);
                for shown in (0..instance.kind.signs().len() as i64).filter(counts) {
                    let fitting =
                        results.iter().filter_map(|(is, it)| it.after(scale, *is == shown));
                    parts.add(instance, fitting);
                }
            }
        }
        (parts.size() <= MOST_HYPOTHESES).then_some(parts)
    }

    /// Whether some block has two hypotheses that trust the weighing's scale and expect different results.
    pub fn disagree_on(&self, instance: &Instance, column: &Column) -> bool {
        let truth = instance.truth(column);
        self.iter().any(|block| {
            let trusting = block.iter().filter(|member| member.trusts(column.slot.scale));
            !trusting.map(|member| truth(member.case)).all_equal()
        })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Hypothesis]> {
        self.starts.windows(2).map(|ends| &self.members[ends[0]..ends[1]])
    }

    /// The number of hypotheses in all the blocks.
    pub fn size(&self) -> usize {
        self.members.len()
    }

    /// Whether every run of results has an answer.
    pub fn is_settled(&self) -> bool {
        self.members.is_empty()
    }
}
