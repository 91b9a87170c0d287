//! A symmetry to impose on a code: turning the weighings and the coins round together.
//!
//! ```text
//! coin 1   + 0 -        Each word is the one before, turned by one place. Such codes are
//! coin 2   - + 0        far fewer, and their clashes come and go in whole orbits, so the
//! coin 3   0 - +        tightest codes are often found among them first.
//! ```

use fastrand::Rng;

use crate::fixed::instance::Instance;

/// A coin in the weighing of an index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    pub index: usize,
    pub coin: usize,
}

/// Turns the first so many weighings and coins, each in blocks of `order`. The others stay.
pub(super) struct Rotation {
    order: usize,
    weighings: usize,
    coins: usize,
}

impl Rotation {
    pub const NONE: Self = Self { order: 1, weighings: 0, coins: 0 };

    /// One that leaves little in place, if the coins are all interchangeable.
    pub fn random(instance: &Instance, weighings: usize, rng: &mut Rng) -> Self {
        let coins = instance.puzzle.coins() as usize;
        let are_alike = instance.puzzle.groups()[0].size as usize == coins;
        let fits = |order: &usize| are_alike && weighings % order <= 1 && coins % order <= 3;
        let orders: Vec<usize> = (2..=weighings.min(coins)).filter(fits).collect();
        if orders.is_empty() {
            return Self::NONE;
        }
        let order = orders[rng.u32(..orders.len() as u32) as usize];
        Self { order, weighings: weighings - weighings % order, coins: coins - coins % order }
    }

    pub fn order(&self) -> usize {
        self.order
    }

    /// The cells that must hold the same load as this one, itself included.
    #[inline]
    pub fn orbit(&self, first: Cell) -> impl Iterator<Item = Cell> {
        let turn = |place: usize, turned: usize| match place < turned {
            true if (place + 1).is_multiple_of(self.order) => place + 1 - self.order,
            true => place + 1,
            false => place,
        };
        std::iter::successors(Some(first), move |cell| {
            let next =
                Cell { index: turn(cell.index, self.weighings), coin: turn(cell.coin, self.coins) };
            (next != first).then_some(next)
        })
    }
}
