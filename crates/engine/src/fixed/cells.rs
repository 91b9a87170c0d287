//! A map from numbers that is a plain array where the numbers are small.

use rustc_hash::FxHashMap;

const MOST_DENSE: u64 = 1 << 22;

/// Every cell starts with the default value.
pub(super) enum Cells<T> {
    Dense(Vec<T>),
    Sparse(FxHashMap<u64, T>),
}

impl<T: Clone + Default + PartialEq> Cells<T> {
    /// Cells for the keys below `keys`; `u64::MAX` stands for all.
    pub fn new(keys: u64) -> Self {
        if keys <= MOST_DENSE {
            Self::Dense(vec![T::default(); keys as usize])
        } else {
            Self::Sparse(FxHashMap::default())
        }
    }

    #[inline]
    pub fn update<R>(&mut self, key: u64, change: impl FnOnce(&mut T) -> R) -> R {
        match self {
            Self::Dense(cells) => change(&mut cells[key as usize]),
            Self::Sparse(cells) => {
                let cell = cells.entry(key).or_default();
                let result = change(cell);
                if *cell == T::default() {
                    cells.remove(&key);
                }
                result
            }
        }
    }
}
