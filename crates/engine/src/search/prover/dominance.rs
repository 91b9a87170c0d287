//! Dominance: a state that contains a refuted one is refuted too.
//!
//! A state contains another if it has the same patterns and no smaller groups. Its surplus coins
//! are then genuine in the smaller state's cases, so any strategy for it solves the smaller state
//! with those coins added to the padding. That is no help if the smaller state was refuted with at
//! least that much padding, or with all that it could use.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use oddcoin_model::puzzle::Share;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use crate::scope;
use crate::search::state::{Game, State};
use crate::table::Table;

/// The states that are kept of each shape, on either side.
const KEPT: usize = 256;

/// The sizes of a shape's groups, and last a figure by which a state is harder, too, if it is higher.
type Sizes = SmallVec<[u32; 16]>;

/// A state with so many rounds, as its sizes and all the rest.
pub(super) struct Outline {
    shape: (Shape, u32),
    sizes: Sizes,
    padding: u32,
}

/// Each group's kind, and then each pattern's trust and shares, as numbers.
type Shape = Vec<u32>;

/// Rows of sizes, of which none covers another.
#[derive(Clone, Default)]
struct Known {
    /// The last figure falls as the coins rise with which the state stays refuted.
    refuted: Vec<u32>,
    /// The states that have outlasted a look; the last figure is how far ahead.
    survivors: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct Dominance(Table<(Shape, u32), Known>);

impl Dominance {
    /// `None` where the argument fails, as a surplus coin could be a counterweight.
    pub fn new(game: &Game, bytes: u64) -> Option<Self> {
        game.puzzle.is_in(scope::dominance).then(|| Self(Table::new(bytes)))
    }

    pub fn shrink(&mut self, bytes: u64) {
        self.0.shrink(bytes);
    }

    pub fn add_refuted(&mut self, game: &Game, outline: &Outline) {
        let suspects: u32 = outline.sizes.iter().sum();
        // Where coins wear out, a state has padding only if that is all that it could ever use.
        let enough = if game.puzzle.is_in(scope::no_wear) {
            suspects.saturating_mul(game.padding_a_suspect())
        } else {
            1
        };
        let lacks_padding = game.is_balance() && outline.padding < enough;
        let new = outline.row(if lacks_padding { outline.scarcity() } else { 0 });
        self.0.update(&outline.shape, outline.bytes(), |known| {
            add(&mut known.refuted, &new, |old| within(&new, old));
        });
    }

    pub fn add_survivor(&mut self, outline: &Outline, ahead: u32) {
        let new = outline.row(ahead);
        self.0.update(&outline.shape, outline.bytes(), |known| {
            add(&mut known.survivors, &new, |old| within(old, &new));
        });
    }

    /// The groups of a refuted state that this one contains, each with its size there.
    pub fn known_core(&mut self, state: &State, rounds: u32) -> Option<Vec<(usize, u32)>> {
        let outline = Outline::of(state, rounds);
        let (known, hard) = (self.0.get(&outline.shape)?, outline.row(outline.scarcity()));
        let sizes =
            known.refuted.chunks_exact(hard.len()).find(|refuted| within(refuted, &hard))?;
        Some(
            order_by_shape(state)
                .into_iter()
                .zip(sizes)
                .map(|(at, &size)| (at as usize, size))
                .collect(),
        )
    }

    /// Whether the state is refuted. Otherwise, whether one that contains it has outlasted a look
    /// so far ahead. That is only a hint, as the larger state may have had more padding.
    pub fn look_up(&mut self, outline: &Outline, ahead: u32) -> Lookup {
        let Some(known) = self.0.get(&outline.shape) else { return Lookup::New };
        let (hard, easy) = (outline.row(outline.scarcity()), outline.row(ahead));
        if known.refuted.rchunks_exact(hard.len()).any(|refuted| within(refuted, &hard)) {
            Lookup::Refuted
        } else if known.survivors.rchunks_exact(easy.len()).any(|it| within(&easy, it)) {
            Lookup::Outlasts
        } else {
            Lookup::New
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lookup {
    Refuted,
    Outlasts,
    New,
}

/// Adds a row, in place of those that it makes needless and, if need be, of the oldest.
fn add(rows: &mut Vec<u32>, new: &[u32], is_needless: impl Fn(&[u32]) -> bool) {
    let (width, mut kept) = (new.len(), 0);
    let first = if rows.len() >= KEPT * width { width } else { 0 };
    for start in (first..rows.len()).step_by(width) {
        if !is_needless(&rows[start..start + width]) {
            rows.copy_within(start..start + width, kept);
            kept += width;
        }
    }
    rows.truncate(kept);
    rows.extend_from_slice(new);
}

#[inline]
fn within(smaller: &[u32], larger: &[u32]) -> bool {
    smaller.iter().zip(larger).all(|(a, b)| a <= b)
}

impl Outline {
    pub fn of(state: &State, rounds: u32) -> Self {
        let order = order_by_shape(state);
        let mut positions: Sizes = smallvec![0; order.len()];
        (0..).zip(&order).for_each(|(position, &group)| positions[group as usize] = position);
        let groups = order.iter().map(|&group| state.groups[group as usize]);
        let mut shape = Vec::with_capacity(5 * (order.len() + state.shares().len()) + 3);
        shape.push(order.len() as u32);
        shape.extend(groups.clone().flat_map(|it| [it.kind.weight, it.kind.uses]));
        let patterns = state.patterns().map(|pattern| {
            let moved =
                |it: &Share| [positions[it.group as usize], it.offset as u32, it.count, it.habit.0];
            let mut shares: SmallVec<[[u32; 4]; 4]> = pattern.shares.iter().map(moved).collect();
            shares.sort_unstable();
            (shares, pattern.trust)
        });
        let mut patterns: SmallVec<[_; 16]> = patterns.collect();
        patterns.sort_unstable();
        for (shares, trust) in &patterns {
            shape.push((shares.len() as u32) << 16 | u32::from(*trust));
            shape.extend_from_slice(shares.as_flattened());
        }
        let sizes = groups.map(|group| group.size).collect();
        Self { shape: (shape, rounds), sizes, padding: state.padding() }
    }

    fn row(&self, last: u32) -> Sizes {
        let mut row = self.sizes.clone();
        row.push(last);
        row
    }

    /// It is higher for fewer coins, suspects and padding together.
    fn scarcity(&self) -> u32 {
        u32::MAX - self.sizes.iter().sum::<u32>() - self.padding
    }

    /// About the memory for a shape and what is kept of it.
    fn bytes(&self) -> usize {
        4 * self.shape.0.len() + KEPT / 2 * self.sizes.len()
    }
}

/// An order of the placed groups that goes by their sizes only to break ties, so that states which
/// differ in nothing else have one shape. Each group is followed by those that it shares cases with.
fn order_by_shape(state: &State) -> Sizes {
    let mut order: Sizes = (0..state.placed_groups().end as u32).collect();
    let of_kind = |&group: &u32| (0, FxBuildHasher.hash_one(state.groups[group as usize].kind));
    let mut keys: SmallVec<[(u32, u64); 16]> = order.iter().map(of_kind).collect();
    for pattern in state.patterns() {
        for share in pattern.shares {
            let role = (
                share.offset ^ share.habit.0 as i32,
                share.count,
                pattern.trust,
                pattern.shares.len(),
            );
            let key = &mut keys[share.group as usize].1;
            *key = key.wrapping_add(FxBuildHasher.hash_one(role));
        }
    }
    for next in 0..order.len().min(32) {
        let best = (next..order.len()).min_by_key(|&at| Reverse(keys[order[at] as usize]));
        order[next..=best.unwrap_or(next)].rotate_right(1);
        let has_it =
            |shares: &&[Share]| shares.len() > 1 && shares.iter().any(|it| it.group == order[next]);
        for share in state.patterns().map(|pattern| pattern.shares).filter(has_it).flatten() {
            keys[share.group as usize].0 |= 1 << (31 - next);
        }
    }
    order
}
