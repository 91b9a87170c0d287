//! A map from integer keys to values: a plain array if the range of keys is small, and a hash map
//! otherwise.
//!
//! The annealer and the exhaustive search keep tallies in it, such as one for each run of results.

use rustc_hash::FxHashMap;

/// The largest number of keys for which an array is allocated.
const MOST_DENSE: u64 = 1 << 22;

/// Every cell starts with the default value. The hash map stores only the cells that differ from it.
pub(super) enum Cells<T> {
    Dense(Vec<T>),
    Sparse(FxHashMap<u64, T>),
}

impl<T: Clone + Default + PartialEq> Cells<T> {
    /// Makes a cell for each key below `keys`. Pass `u64::MAX` if any key may occur.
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
