//! A transposition table: a cache of what a search has learnt about the states that it has met.
//!
//! The table stays within a memory limit by forgetting entries that have not been used lately. Forgetting
//! is safe, since a search only has to work the entry out again. Whole keys are stored, and not just
//! their hashes, so one state is never mistaken for another and proofs may rely on the entries.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A map with two generations of entries, which approximates least-recently-used eviction.
///
/// New entries are young. When they fill half of the limit, the old generation is dropped and the young
/// one becomes old. An old entry that is looked up becomes young again. Each value is stored with the
/// number of bytes that its entry holds on the heap.
#[derive(Clone)]
pub(crate) struct Table<K, V> {
    young: FxHashMap<K, (V, usize)>,
    old: FxHashMap<K, (V, usize)>,
    young_bytes: usize,
    limit: usize,
}

impl<K: Hash + Eq + Clone, V> Table<K, V> {
    /// An empty table that may use about `limit` bytes.
    pub fn new(limit: u64) -> Self {
        let limit = usize::try_from(limit).unwrap_or(usize::MAX);
        Self { young: FxHashMap::default(), old: FxHashMap::default(), young_bytes: 0, limit }
    }

    /// Lowers the limit to `limit` bytes, if it was higher. The table is emptied unless all its entries
    /// are young and fit the new limit.
    pub fn shrink(&mut self, limit: u64) {
        self.limit = self.limit.min(limit.try_into().unwrap_or(usize::MAX));
        if !self.old.is_empty() || self.young_bytes > self.limit {
            *self = Self::new(self.limit as u64);
        }
    }

    /// An entry grows old only when a new one is added, so there are no old entries without young ones.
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

    /// Adds an entry. `bytes` is the heap memory that its key and value hold.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) -> &mut V {
        // The factor 3 allows for empty slots: a hash map is between a third and seven eighths full, and
        // takes more memory still while it grows.
        let in_all = bytes + 3 * size_of::<(K, V, usize)>();
        if self.young_bytes + in_all > self.limit / 2 {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        if !self.old.is_empty() {
            self.old.remove(&key);
        }
        self.young_bytes += in_all;
        &mut self.young.entry(key).insert_entry((value, bytes)).into_mut().0
    }

    /// Applies `change` to the value for `key`. A missing entry is first inserted with the default value.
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
    fn a_new_value_replaces_one_of_any_age() {
        let mut table = Table::new(10_000);
        for others in 0..100_u64 {
            table.insert(0, 0, 100);
            (1..=others).for_each(|key| _ = table.insert(key, 0, 100));
            table.insert(0, 1, 100);
            assert_eq!(table.get(&0).copied(), Some(1), "{others}");
        }
    }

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
