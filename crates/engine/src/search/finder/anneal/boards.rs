//! The tilt of every case under a weighing, kept up as single coins change sides.

use oddcoin_model::Weight;

use super::cases::Cases;

/// The numbers of cases in which the left pan is lighter, and heavier.
pub(super) type Tilts = [i32; 2];

pub(super) trait Board {
    /// The tilts if a suspect moved so many places towards the left pan: ±1 or ±2.
    fn probe(&self, suspect: usize, change: i8) -> Tilts;
    /// Makes that move, which was probed to give `tilts`.
    fn shift(&mut self, suspect: usize, change: i8, tilts: Tilts);
    fn outcome(&self, case: usize) -> Weight;
    /// The steps that a probe costs.
    fn cost(&self) -> u64;
}

/// For suspects that are each in a small share of the cases: a list of its cases for each.
pub(super) struct Sparse {
    /// A case in the high bits, and the suspect's offset in it in the low 8.
    entries: Vec<u64>,
    starts: Vec<u32>,
    by_case: Vec<i8>,
    tilts: Tilts,
}

impl Sparse {
    pub fn new(cases: &Cases, suspects: usize, positions: &[u32]) -> Self {
        let mut starts = vec![0_u32; suspects + 2];
        cases.for_each_fake(positions, |_, suspect, _| starts[suspect + 2] += 1);
        (2..starts.len()).for_each(|suspect| starts[suspect] += starts[suspect - 1]);
        let mut entries = vec![0; starts[suspects + 1] as usize];
        cases.for_each_fake(positions, |case, suspect, offset| {
            entries[starts[suspect + 1] as usize] = (case as u64) << 8 | u64::from(offset as u8);
            starts[suspect + 1] += 1;
        });
        Self { entries, starts, by_case: vec![0; cases.len()], tilts: [0, 0] }
    }

    #[inline]
    fn range(&self, suspect: usize) -> std::ops::Range<usize> {
        self.starts[suspect] as usize..self.starts[suspect + 1] as usize
    }
}

impl Board for Sparse {
    #[inline]
    fn probe(&self, suspect: usize, change: i8) -> Tilts {
        let [mut lighter, mut heavier] = self.tilts;
        for &entry in &self.entries[self.range(suspect)] {
            let old = self.by_case[(entry >> 8) as usize];
            let new = old.wrapping_add((entry as i8).wrapping_mul(change));
            lighter += i32::from(new < 0) - i32::from(old < 0);
            heavier += i32::from(new > 0) - i32::from(old > 0);
        }
        [lighter, heavier]
    }

    #[inline]
    fn shift(&mut self, suspect: usize, change: i8, tilts: Tilts) {
        for &entry in &self.entries[self.range(suspect)] {
            let tilt = &mut self.by_case[(entry >> 8) as usize];
            *tilt = tilt.wrapping_add((entry as i8).wrapping_mul(change));
        }
        self.tilts = tilts;
    }

    fn outcome(&self, case: usize) -> Weight {
        Weight::of(self.by_case[case].into())
    }

    fn cost(&self) -> u64 {
        2 + (self.entries.len() / self.starts.len() / 4) as u64
    }
}

/// Sixty-four small signed numbers, bit by bit: word `i` holds bit `i` of each.
#[derive(Clone, Copy)]
pub(super) struct Planes<const BITS: usize>([u64; BITS]);

impl<const BITS: usize> Planes<BITS> {
    pub const ZERO: Self = Self([0; BITS]);

    #[inline]
    pub fn set(&mut self, position: usize, value: i8) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            *plane |= u64::from((value >> bit) as u8 & 1) << position;
        }
    }

    /// Adds `other` times ±1 or ±2, as a ripple-carry adder does.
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

    /// The numbers that are negative, zero and positive.
    #[inline(always)]
    pub fn signs(&self) -> [u64; 3] {
        let (negative, nonzero) = (self.0[BITS - 1], self.nonzero());
        [negative, !nonzero, nonzero & !negative]
    }

    /// The tilts among the `live` numbers.
    #[inline(always)]
    pub fn tilts(&self, live: u64) -> Tilts {
        let [negative, _, positive] = self.signs();
        [(negative & live).count_ones() as i32, (positive & live).count_ones() as i32]
    }
}

/// For suspects that are each in a large share of the cases: its offset in every case for each.
pub(super) struct Dense<const BITS: usize> {
    columns: Vec<Planes<BITS>>,
    by_case: Vec<Planes<BITS>>,
}

impl<const BITS: usize> Dense<BITS> {
    /// A word of cases costs about as much as `BITS` entries of a list.
    pub fn is_faster(cases: &Cases, suspects: usize) -> bool {
        cases.len().div_ceil(64) * BITS * suspects <= 2 * cases.fakes()
    }

    pub fn new(cases: &Cases, suspects: usize, positions: &[u32]) -> Self {
        let words = cases.len().div_ceil(64);
        let mut columns = vec![Planes::ZERO; words * suspects];
        cases.for_each_fake(positions, |case, suspect, offset| {
            columns[suspect * words + case / 64].set(case % 64, offset);
        });
        Self { columns, by_case: vec![Planes::ZERO; words] }
    }
}

impl<const BITS: usize> Board for Dense<BITS> {
    #[inline(always)]
    fn probe(&self, suspect: usize, change: i8) -> Tilts {
        let mut tilts = [0, 0];
        for (word, offsets) in
            self.by_case.iter().zip(&self.columns[suspect * self.by_case.len()..])
        {
            let [lighter, heavier] = word.plus(offsets, change).tilts(u64::MAX);
            tilts = [tilts[0] + lighter, tilts[1] + heavier];
        }
        tilts
    }

    #[inline(always)]
    fn shift(&mut self, suspect: usize, change: i8, _: Tilts) {
        let column = &self.columns[suspect * self.by_case.len()..];
        for (word, offsets) in self.by_case.iter_mut().zip(column) {
            *word = word.plus(offsets, change);
        }
    }

    #[inline]
    fn outcome(&self, case: usize) -> Weight {
        let [negative, _, positive] =
            self.by_case[case / 64].signs().map(|bits| bits >> (case % 64) & 1);
        Weight::ALL[(1 + positive - negative) as usize]
    }

    fn cost(&self) -> u64 {
        2 + (self.by_case.len() * BITS / 8) as u64
    }
}
