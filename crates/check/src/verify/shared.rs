//! A cache (memoization) for the replays of subtrees that a strategy reaches by many paths.
//!
//! Unless uses are limited, a replay depends only on the subtree and on the cases that reach it, with their
//! wrong results. The key holds both in full, not as a hash, so a hit is always the same replay.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::walk::Tally;

/// The cache's size limit in 32-bit words. Once it is full, further subtrees are replayed each time.
const MOST_WORDS: usize = 32 << 20;

/// A subtree's address, and its cases written out.
pub(super) type Visit = (usize, Vec<u32>);

#[derive(Default)]
pub(super) struct Replays(Mutex<(FxHashMap<Visit, Tally>, usize)>);

impl Replays {
    pub fn get(&self, visit: &Visit) -> Option<Tally> {
        self.0.lock().ok()?.0.get(visit).copied()
    }

    pub fn insert(&self, visit: Visit, tally: Tally) {
        if let Ok((tallies, words)) = self.0.lock().as_deref_mut()
            && *words < MOST_WORDS
        {
            *words += visit.1.len() + 32;
            tallies.insert(visit, tally);
        }
    }
}
