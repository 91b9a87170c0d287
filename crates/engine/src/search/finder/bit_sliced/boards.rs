//! The lean of every case under a weighing, updated incrementally as single coins change sides.
//!
//! Annealing keeps asking how the three outcomes would change in size if one suspect moved. A [`Board`]
//! answers that without recounting from scratch. [`Sparse`] visits only the cases in which the suspect is
//! fake. [`Dense`] visits all cases, but 64 at a time, by *bit slicing* (see [`Planes`]).

use oddcoin_model::Weight;

use super::cases::Cases;

/// The numbers of cases in which the left pan is lighter, and heavier.
pub(super) type TiltCounts = [i32; 2];

/// The leans of a node's cases under the present weighing. Suspects are named by their positions.
pub(super) trait Board {
    /// The counts that would result if `change`, which is ±1 or ±2, were added to a suspect's load.
    fn probe(&self, suspect: usize, change: i8) -> TiltCounts;
    /// Makes that change. `tilts` must be what [`probe`](Self::probe) gave for it.
    fn shift(&mut self, suspect: usize, change: i8, tilts: TiltCounts);
    /// What the balance shows in this case.
    fn outcome(&self, case: usize) -> Weight;
    /// The steps that a probe costs.
    fn cost(&self) -> u64;
}

/// The board for suspects that are each fake in few of the cases. It lists those cases for each suspect.
pub(super) struct Sparse {
    /// A case in the high bits, and the suspect's offset in it in the low 8.
    entries: Vec<u64>,
    /// Where each suspect's entries begin. They end where those of the next begin.
    starts: Vec<u32>,
    leans: Vec<i8>,
    tilts: TiltCounts,
}

impl Sparse {
    pub fn new(cases: &Cases, suspects: usize, positions: &[u32]) -> Self {
        // A counting sort by suspect. The counts are stored two places up, so that filling in the entries
        // leaves each start in its own place.
        let mut starts = vec![0_u32; suspects + 2];
        cases.for_each_fake(positions, |_, suspect, _| starts[suspect + 2] += 1);
        (2..starts.len()).for_each(|suspect| starts[suspect] += starts[suspect - 1]);
        let mut entries = vec![0; starts[suspects + 1] as usize];
        cases.for_each_fake(positions, |case, suspect, offset| {
            entries[starts[suspect + 1] as usize] = (case as u64) << 8 | u64::from(offset as u8);
            starts[suspect + 1] += 1;
        });
        Self { entries, starts, leans: vec![0; cases.len()], tilts: [0, 0] }
    }

    #[inline]
    fn range(&self, suspect: usize) -> std::ops::Range<usize> {
        self.starts[suspect] as usize..self.starts[suspect + 1] as usize
    }
}

impl Board for Sparse {
    #[inline]
    fn probe(&self, suspect: usize, change: i8) -> TiltCounts {
        let [mut lighter, mut heavier] = self.tilts;
        for &entry in &self.entries[self.range(suspect)] {
            let old = self.leans[(entry >> 8) as usize];
            let new = old.wrapping_add((entry as i8).wrapping_mul(change));
            lighter += i32::from(new < 0) - i32::from(old < 0);
            heavier += i32::from(new > 0) - i32::from(old > 0);
        }
        [lighter, heavier]
    }

    #[inline]
    fn shift(&mut self, suspect: usize, change: i8, tilts: TiltCounts) {
        for &entry in &self.entries[self.range(suspect)] {
            let tilt = &mut self.leans[(entry >> 8) as usize];
            *tilt = tilt.wrapping_add((entry as i8).wrapping_mul(change));
        }
        self.tilts = tilts;
    }

    fn outcome(&self, case: usize) -> Weight {
        Weight::of(self.leans[case].into())
    }

    fn cost(&self) -> u64 {
        2 + (self.entries.len() / self.starts.len() / 4) as u64
    }
}

/// Sixty-four signed numbers of `BITS` bits in two's complement, stored as *bit planes*: word `i` holds bit
/// `i` of each. One operation on words then works on all 64 numbers.
#[derive(Clone, Copy)]
pub(super) struct Planes<const BITS: usize>([u64; BITS]);

impl<const BITS: usize> Planes<BITS> {
    pub const ZERO: Self = Self([0; BITS]);

    /// Stores a value at a position that still holds 0.
    #[inline]
    pub fn set(&mut self, position: usize, value: i8) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            *plane |= u64::from((value >> bit) as u8 & 1) << position;
        }
    }

    /// Adds `other` times `factor`, which is ±1 or ±2, as a ripple-carry adder does. To double, it reads
    /// the plane below. To negate, it inverts the bits and starts with a carry.
    #[inline(always)]
    pub fn plus(self, other: &Self, factor: i8) -> Self {
        let negate = (i64::from(factor) >> 63) as u64;
        let single = 0_u64.wrapping_sub(u64::from(factor as u8 & 1));
        let (mut sum, mut carry, mut lower) = (self.0, negate, 0);
        for (plane, &same) in sum.iter_mut().zip(&other.0) {
            let added = (same & single | lower & !single) ^ negate;
            let half = *plane ^ added;
            (*plane, carry) = (half ^ carry, *plane & added | half & carry);
            lower = same;
        }
        Self(sum)
    }

    #[inline(always)]
    pub fn nonzero(&self) -> u64 {
        self.0.iter().fold(0, |any, plane| any | plane)
    }

    /// Bit masks of the numbers that are negative, zero and positive.
    #[inline(always)]
    pub fn signs(&self) -> [u64; 3] {
        let (negative, nonzero) = (self.0[BITS - 1], self.nonzero());
        [negative, !nonzero, nonzero & !negative]
    }

    /// How many of the numbers in the mask `live` are negative, and how many positive.
    #[inline(always)]
    pub fn tilts(&self, live: u64) -> TiltCounts {
        let [negative, _, positive] = self.signs();
        [(negative & live).count_ones() as i32, (positive & live).count_ones() as i32]
    }
}

/// The board for suspects that are each fake in many of the cases. It holds bit planes of all cases.
pub(super) struct Dense<const BITS: usize> {
    /// For each suspect in turn, its offset in every case.
    columns: Vec<Planes<BITS>>,
    leans: Vec<Planes<BITS>>,
}

impl<const BITS: usize> Dense<BITS> {
    /// Whether this board is expected to beat [`Sparse`]. It compares the words of all columns with the
    /// entries of all lists, and takes an entry to cost as much as two words.
    pub fn is_faster(cases: &Cases, suspects: usize) -> bool {
        cases.len().div_ceil(64) * BITS * suspects <= 2 * cases.fakes()
    }

    pub fn new(cases: &Cases, suspects: usize, positions: &[u32]) -> Self {
        let words = cases.len().div_ceil(64);
        let mut columns = vec![Planes::ZERO; words * suspects];
        cases.for_each_fake(positions, |case, suspect, offset| {
            columns[suspect * words + case / 64].set(case % 64, offset);
        });
        Self { columns, leans: vec![Planes::ZERO; words] }
    }
}

impl<const BITS: usize> Board for Dense<BITS> {
    #[inline(always)]
    fn probe(&self, suspect: usize, change: i8) -> TiltCounts {
        let mut tilts = [0, 0];
        for (word, offsets) in self.leans.iter().zip(&self.columns[suspect * self.leans.len()..]) {
            let [lighter, heavier] = word.plus(offsets, change).tilts(u64::MAX);
            tilts = [tilts[0] + lighter, tilts[1] + heavier];
        }
        tilts
    }

    #[inline(always)]
    fn shift(&mut self, suspect: usize, change: i8, _: TiltCounts) {
        let column = &self.columns[suspect * self.leans.len()..];
        for (word, offsets) in self.leans.iter_mut().zip(column) {
            *word = word.plus(offsets, change);
        }
    }

    #[inline]
    fn outcome(&self, case: usize) -> Weight {
        let [negative, _, positive] =
            self.leans[case / 64].signs().map(|bits| bits >> (case % 64) & 1);
        Weight::ALL[(1 + positive - negative) as usize]
    }

    fn cost(&self) -> u64 {
        2 + (self.leans.len() * BITS / 8) as u64
    }
}
