//! What a scale truly shows under a weighing.

use crate::{Coin, Fake, Puzzle, Reading, ScaleKind, Weighing};

/// What a surplus of coins weighs where no weight is stated: more than all offsets together.
const FULLER_PAN: i64 = 1 << 62;

/// A weighing, laid out so that each coin is found at once.
pub(super) struct Load {
    pub scale: u32,
    pub kind: ScaleKind,
    /// The left pan's weight less the right one's, if no coin is fake.
    pub nominal: i64,
    /// For each coin, how many of it are on the left pan, less those on the right.
    net: Vec<i32>,
}

impl Load {
    pub fn empty(puzzle: &Puzzle) -> Self {
        let kind = puzzle.scales().kind;
        Self { scale: 0, kind, nominal: 0, net: vec![0; puzzle.all_coins() as usize] }
    }

    /// Puts a weighing on the empty scale.
    #[inline]
    pub fn put(&mut self, puzzle: &Puzzle, weighing: &Weighing) {
        let (left, right) = (&*weighing.left, &*weighing.right);
        left.iter().for_each(|&coin| self.net[coin as usize] += 1);
        right.iter().for_each(|&coin| self.net[coin as usize] -= 1);
        let weight = |pan: &[Coin]| pan.iter().filter_map(|&coin| puzzle.weight(coin)).sum::<i64>();
        self.scale = weighing.scale;
        self.nominal = match puzzle.weight(0) {
            Some(_) => weight(left) - weight(right),
            None => left.len().cmp(&right.len()) as i64 * FULLER_PAN,
        };
    }

    /// Puts coins without a stated weight on the empty scale. Tells whether there are some, and
    /// all are the puzzle's and distinct; if not, some may be left on it.
    #[inline]
    pub fn put_distinct(
        &mut self,
        mut left: impl ExactSizeIterator<Item = Coin>,
        mut right: impl ExactSizeIterator<Item = Coin>,
    ) -> bool {
        self.nominal = left.len().cmp(&right.len()) as i64 * FULLER_PAN;
        let mut put = |coin: Coin, side| {
            self.net.get_mut(coin as usize).is_some_and(|net| std::mem::replace(net, side) == 0)
        };
        left.len() + right.len() > 0
            && left.all(|coin| put(coin, 1))
            && right.all(|coin| put(coin, -1))
    }

    /// Takes a coin off, if the puzzle has it.
    #[inline]
    pub fn take_off(&mut self, coin: Coin) {
        if let Some(net) = self.net.get_mut(coin as usize) {
            *net = 0;
        }
    }

    /// Takes a whole weighing off again.
    #[inline]
    pub fn clear(&mut self, weighing: &Weighing) {
        weighing.left.iter().chain(&*weighing.right).for_each(|&coin| self.take_off(coin));
    }

    #[inline]
    pub fn net(&self, coin: Coin) -> i64 {
        self.net[coin as usize].into()
    }

    /// The left pan's weight less the right one's, in a case.
    #[inline]
    pub fn difference(&self, fakes: &[Fake]) -> i64 {
        let shift = |fake: &Fake| self.net(fake.coin) * i64::from(fake.offset);
        self.nominal + fakes.iter().map(shift).sum::<i64>()
    }

    pub fn reading(&self, difference: i64) -> Reading {
        super::meaning::reading(self.kind, difference)
    }
}
