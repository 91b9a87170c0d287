//! Renamings of the pans and scales of one round. They rename its outcomes and change nothing else,
//! so of the moves that they turn into each other only the greatest, in a fixed order, is needed.

use std::cmp::Ordering;

use oddcoin_model::puzzle::Parts;
use smallvec::SmallVec;

use crate::search::state::{Game, Packed};

/// A set of renamings. Bit `2 * slot` swaps the pans of that slot, and the bit above it swaps the
/// slot with the next one. With more than two pans, bit 0 swaps the first two.
#[derive(Clone, Copy)]
pub(super) struct Renamings(u32);

impl Renamings {
    /// Scales that may be broken differ by what they have shown before, and stay in their places. An
    /// overloaded pan changes places only with another.
    pub fn all(game: &Game, setup: u32) -> Self {
        let of_slot = |slot| {
            let pans = game.kind.has_two_pans() && (slot == 0 || !game.has_many_pans);
            let scales = game.puzzle.scales().broken == 0
                && slot + 1 < game.slots
                && game.is_overloaded(setup, slot) == game.is_overloaded(setup, slot + 1);
            u32::from(pans) | u32::from(scales) << 1
        };
        Self((0..game.slots).map(|slot| of_slot(slot) << (2 * slot)).sum())
    }

    /// Those that leave a group's parts as they are, or `None` if one makes them greater.
    #[inline]
    pub fn keeping(self, game: &Game, parts: &Parts) -> Option<Self> {
        let sorted = |rename: &dyn Fn(Packed) -> Packed| {
            let mut keys: SmallVec<[_; 8]> =
                parts.iter().map(|p| (rename(p.load), p.count)).collect();
            keys.sort_unstable_by(|a, b| b.cmp(a));
            keys
        };
        let mut kept = self.0;
        for bit in (0..u32::BITS - self.0.leading_zeros()).filter(|bit| self.0 >> bit & 1 == 1) {
            match sorted(&|load| load).cmp(&sorted(&|load| renamed(game, load, bit))) {
                Ordering::Less => return None,
                Ordering::Equal => {}
                Ordering::Greater => kept ^= 1 << bit,
            }
        }
        Some(Self(kept))
    }
}

fn renamed(game: &Game, load: Packed, bit: u32) -> Packed {
    let slot = bit as usize / 2;
    let [own, next] = [slot, slot + 1].map(|slot| game.unpack(load).nth(slot).unwrap_or(0));
    match bit % 2 {
        0 if game.has_many_pans => load + own * (game.loads[1] - game.loads[2]),
        0 => load - 2 * game.on_scale(slot, own),
        _ => load + game.on_scale(slot, next - own) + game.on_scale(slot + 1, own - next),
    }
}
