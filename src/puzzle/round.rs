//! Weighings, and what they show.

use std::fmt;
use std::iter::repeat_n;
use std::ops::Deref;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::Coin;

/// Coins in rising order. A coin repeats when several are taken from its bag.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CoinList(SmallVec<[Coin; 6]>);

impl CoinList {
    #[inline]
    pub(crate) fn from_sorted(coins: &[Coin]) -> Self {
        Self(SmallVec::from_slice(coins))
    }
}

impl Deref for CoinList {
    type Target = [Coin];

    #[inline]
    fn deref(&self) -> &[Coin] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a CoinList {
    type Item = &'a Coin;
    type IntoIter = std::slice::Iter<'a, Coin>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl FromIterator<Coin> for CoinList {
    fn from_iter<I: IntoIterator<Item = Coin>>(coins: I) -> Self {
        let mut coins: SmallVec<_> = coins.into_iter().collect();
        coins.sort_unstable();
        Self(coins)
    }
}

/// What lies on one scale.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Weighing {
    /// Which scale, from 0.
    pub scale: u32,
    /// The left pan, which is a digital scale's only one.
    pub left: CoinList,
    /// The right pan.
    pub right: CoinList,
}

impl Weighing {
    /// A weighing on the first scale.
    pub fn new(
        left: impl IntoIterator<Item = Coin>,
        right: impl IntoIterator<Item = Coin>,
    ) -> Self {
        Self { scale: 0, left: left.into_iter().collect(), right: right.into_iter().collect() }
    }

    /// The same weighing on another scale, counted from 0.
    #[must_use]
    pub fn on(self, scale: u32) -> Self {
        Self { scale, ..self }
    }

    /// A weighing on the first scale that gives each of these coins its load.
    pub(crate) fn of_loads(loads: impl Iterator<Item = (Coin, i64)> + Clone) -> Self {
        let pan = |side: i64| {
            loads.clone().flat_map(move |(coin, load)| repeat_n(coin, (side * load).max(0) as _))
        };
        Self::new(pan(1), pan(-1))
    }

    /// How many of a coin lie on the left pan, less those on the right.
    pub(crate) fn load(&self, coin: Coin) -> i64 {
        let count = |pan: &[Coin]| {
            pan.partition_point(|&c| c <= coin) as i64 - pan.partition_point(|&c| c < coin) as i64
        };
        count(&self.left) - count(&self.right)
    }

    /// Whether a coin lies on either pan.
    pub(crate) fn holds(&self, coin: Coin) -> bool {
        self.left.binary_search(&coin).is_ok() || self.right.binary_search(&coin).is_ok()
    }
}

/// Weighings made at the same time: just one, unless the scales are used `together`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Round(SmallVec<[Weighing; 1]>);

impl Deref for Round {
    type Target = [Weighing];

    #[inline]
    fn deref(&self) -> &[Weighing] {
        &self.0
    }
}

impl From<Weighing> for Round {
    #[inline]
    fn from(weighing: Weighing) -> Self {
        Self(SmallVec::from_buf([weighing]))
    }
}

impl FromIterator<Weighing> for Round {
    fn from_iter<I: IntoIterator<Item = Weighing>>(weighings: I) -> Self {
        Self(weighings.into_iter().collect())
    }
}

/// How one thing compares with another: the left pan with the right, or a coin with a genuine one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Weight {
    /// It is lighter.
    Light,
    /// They weigh the same.
    Even,
    /// It is heavier.
    Heavy,
}

impl Weight {
    /// In rising order, so that `weight as usize` is a position in it.
    pub(crate) const ALL: [Self; 3] = [Self::Light, Self::Even, Self::Heavy];

    /// The sign of a difference in weight.
    #[inline]
    pub(crate) fn of(difference: i64) -> Self {
        Self::ALL[(difference.signum() + 1) as usize]
    }
}

/// What one scale shows. It prints as `<`, `=`, `>` or the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reading {
    /// How a balance's left pan compares with its right.
    Tilt(Weight),
    /// The number on a digital or difference scale.
    Number(i64),
}

impl Reading {
    /// As a tree stores it.
    pub(crate) fn to_words(self) -> [u32; 3] {
        match self {
            Self::Tilt(tilt) => [0, tilt as u32, 0],
            Self::Number(number) => [1, number as u32, (number >> 32) as u32],
        }
    }

    pub(crate) fn from_words([kind, low, high]: [u32; 3]) -> Self {
        match kind {
            0 => Self::Tilt(Weight::ALL[low as usize]),
            _ => Self::Number(i64::from(low) | i64::from(high) << 32),
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tilt(tilt) => f.write_str(["<", "=", ">"][*tilt as usize]),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// What a round shows: one reading for each of its weighings. It prints as `<,=`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome(SmallVec<[Reading; 1]>);

impl Outcome {
    /// These readings, and then one more.
    #[inline]
    pub(crate) fn with(&self, reading: Reading) -> Self {
        self.iter().copied().chain([reading]).collect()
    }
}

impl Deref for Outcome {
    type Target = [Reading];

    #[inline]
    fn deref(&self) -> &[Reading] {
        &self.0
    }
}

impl From<Reading> for Outcome {
    #[inline]
    fn from(reading: Reading) -> Self {
        Self(smallvec![reading])
    }
}

impl From<Weight> for Outcome {
    #[inline]
    fn from(tilt: Weight) -> Self {
        Self(SmallVec::from_buf([Reading::Tilt(tilt)]))
    }
}

impl FromIterator<Reading> for Outcome {
    fn from_iter<I: IntoIterator<Item = Reading>>(readings: I) -> Self {
        Self(readings.into_iter().collect())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().format(",").fmt(f)
    }
}

/// The rounds made so far, each with what it showed.
pub(crate) type History = [(Round, Outcome)];
