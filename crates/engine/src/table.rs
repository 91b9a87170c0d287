//! A transposition table that stays within a number of bytes.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Two generations of entries. When the young one has filled half the limit, the old one is
/// dropped; an old entry that is asked for becomes young again. Whole keys are kept, not hashes,
/// so an entry is never mistaken for another.
#[derive(Clone)]
pub(crate) struct Table<K, V> {
    young: FxHashMap<K, (V, usize)>,
    old: FxHashMap<K, (V, usize)>,
    young_bytes: usize,
    limit: usize,
}

impl<K: Hash + Eq + Clone, V> Table<K, V> {
    pub fn new(limit: u64) -> Self {
        let limit = usize::try_from(limit).unwrap_or(usize::MAX);
        Self { young: FxHashMap::default(), old: FxHashMap::default(), young_bytes: 0, limit }
    }

    /// Lowers the limit, and forgets what passes it.
    pub fn shrink(&mut self, limit: u64) {
        self.limit = self.limit.min(limit.try_into().unwrap_or(usize::MAX));
        if !self.old.is_empty() || self.young_bytes > self.limit {
            *self = Self::new(self.limit as u64);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.young.is_empty()
    }

    pub fn get(&mut self, key: &K) -> Option<&mut V> {
        if !self.old.is_empty()
            && let Some((key, (value, bytes))) = self.old.remove_entry(key)
        {
            self.insert(key, value, bytes);
        }
        self.young.get_mut(key).map(|(value, _)| value)
    }

    /// Adds an entry whose key and value hold `bytes` besides their own size.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) -> &mut V {
        // A hash map is between a third and seven eighths full, and larger still while it grows.
        let in_all = bytes + 3 * size_of::<(K, V, usize)>();
        if self.young_bytes + in_all > self.limit / 2 {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += in_all;
        &mut self.young.entry(key).insert_entry((value, bytes)).into_mut().0
    }

    /// Changes the entry for `key`, which starts from the default.
    pub fn update(&mut self, key: &K, bytes: usize, change: impl FnOnce(&mut V))
    where
        V: Default,
    {
        match self.get(key) {
            Some(value) => change(value),
            None => change(self.insert(key.clone(), V::default(), bytes)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn a_full_table_evicts_what_was_not_asked_for() {
        let mut table = Table::new(100_000);
        for key in 0..10_000_u64 {
            table.insert(key, key, 100);
            assert_eq!(table.get(&0).copied(), Some(0));
        }
        assert_eq!(table.get(&1), None);
        assert!(table.young.len() + table.old.len() < 1_000);
    }
}
