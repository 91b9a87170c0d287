//! The cases of one node of the annealer, in a flat array with the same number of slots for each case.

use itertools::Itertools;
use oddcoin_model::puzzle::{Share, for_each_case};
use oddcoin_model::{Coin, Weight};

use crate::search::state::State;

/// One fake: its coin in the high 24 bits, and its offset in the low 8. A case with fewer fakes than slots
/// is filled up with 0, which is no fake since an offset is never 0.
type Slot = u32;

pub(super) struct Cases {
    /// `width` slots for each case, sorted by coin.
    slots: Vec<Slot>,
    width: usize,
}

impl Cases {
    /// The cases of a state whose coins are numbered group by group.
    pub fn of(state: &State) -> Self {
        let fakes = |shares: &[Share]| shares.iter().map(|share| share.count as usize).sum();
        let width = state.patterns().map(|pattern| fakes(pattern.shares)).fold(1, usize::max);
        let mut cases =
            Self { slots: Vec::with_capacity(width * state.case_count() as usize), width };
        let mut coins = 0..;
        let groups = state.groups.iter().map(|it| coins.by_ref().take(it.size as _).collect_vec());
        let groups = groups.collect_vec();
        for pattern in state.patterns() {
            for_each_case(pattern.shares, &groups, |case| {
                let start = cases.slots.len();
                cases.slots.extend(case.iter().map(|it| it.coin << 8 | u32::from(it.offset as u8)));
                cases.slots[start..].sort_unstable();
                cases.slots.resize(start + width, 0);
            });
        }
        cases
    }

    pub fn len(&self) -> usize {
        self.slots.len() / self.width
    }

    /// An upper bound on the number of fakes, summed over all cases.
    pub fn fakes(&self) -> usize {
        self.slots.len()
    }

    /// A case's fakes, each with its offset.
    #[inline]
    pub fn get(&self, case: usize) -> impl Iterator<Item = (Coin, i8)> {
        let slots = &self.slots[case * self.width..][..self.width];
        slots.iter().take_while(|&&slot| slot != 0).map(|&slot| (slot >> 8, slot as i8))
    }

    /// Visits each fake of each case, with the case's number, the coin's entry in `positions`, and the
    /// offset.
    #[inline]
    pub fn for_each_fake(&self, positions: &[u32], mut visit: impl FnMut(usize, usize, i8)) {
        for (case, slots) in self.slots.chunks_exact(self.width).enumerate() {
            for &slot in slots.iter().filter(|&&slot| slot != 0) {
                visit(case, positions[(slot >> 8) as usize] as usize, slot as i8);
            }
        }
    }

    /// Returns those of the `earlier` suspects that are fake in some case, and notes in `positions` where
    /// each stands in that list. The others are added to `genuine`.
    pub fn suspects(
        &self,
        earlier: &[Coin],
        positions: &mut [u32],
        genuine: &mut Vec<Coin>,
    ) -> Vec<Coin> {
        earlier.iter().for_each(|&coin| positions[coin as usize] = u32::MAX);
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            positions[(slot >> 8) as usize] = 0;
        }
        let mut suspects = Vec::with_capacity(earlier.len());
        for &coin in earlier {
            if positions[coin as usize] == 0 {
                positions[coin as usize] = suspects.len() as u32;
                suspects.push(coin);
            } else {
                genuine.push(coin);
            }
        }
        suspects
    }

    /// The cases of each outcome.
    pub fn split(&self, outcome: impl Fn(usize) -> Weight) -> [(Weight, Self); 3] {
        let room = self.slots.len() / 3 + self.slots.len() / 16 + self.width;
        let mut parts = Weight::ALL
            .map(|tilt| (tilt, Self { slots: Vec::with_capacity(room), width: self.width }));
        for (case, slots) in self.slots.chunks_exact(self.width).enumerate() {
            parts[outcome(case) as usize].1.slots.extend(slots.iter().copied());
        }
        parts
    }
}
