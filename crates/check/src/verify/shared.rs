//! The replays of subtrees that a strategy shares among many paths.
//!
//! Unless uses are limited, a replay depends only on the subtree and on the cases that reach it, with
//! their wrong results. Both are kept whole, so no replay is ever taken for another.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::walk::Tally;

/// The most words that are kept of all cases together. Past it, subtrees are replayed again.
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
