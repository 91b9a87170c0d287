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
    /// The left pan, which is the only one of a digital scale, a detector or a counter.
    pub left: CoinList,
    /// The right pan.
    pub right: CoinList,
    /// The pans from the third to the last that holds a coin.
    #[doc(hidden)]
    pub further: Box<[CoinList]>,
}

impl Weighing {
    /// A weighing on the first scale.
    pub fn new(
        left: impl IntoIterator<Item = Coin>,
        right: impl IntoIterator<Item = Coin>,
    ) -> Self {
        let (left, right) = (left.into_iter().collect(), right.into_iter().collect());
        Self { scale: 0, left, right, further: Box::default() }
    }

    /// A weighing on the first scale, with any number of pans. The first two are `left` and `right`.
    pub fn of_pans(pans: impl IntoIterator<Item: IntoIterator<Item = Coin>>) -> Self {
        let mut pans = pans.into_iter().map(CoinList::from_iter);
        let (left, right) = (pans.next().unwrap_or_default(), pans.next().unwrap_or_default());
        let mut further = pans.collect_vec();
        while further.pop_if(|pan| pan.is_empty()).is_some() {}
        Self { scale: 0, left, right, further: further.into() }
    }

    /// The coins on a pan, counted from 0. A pan that the scale does not have is empty.
    pub fn pan(&self, pan: usize) -> &[Coin] {
        self.pans().nth(pan).map_or(&[], |coins| coins)
    }

    /// The left pan, the right one, and any further ones that are in use.
    #[inline]
    #[doc(hidden)]
    pub fn pans(&self) -> impl Iterator<Item = &CoinList> + Clone {
        [&self.left, &self.right].into_iter().chain(&self.further)
    }

    /// The coins of all pans.
    #[doc(hidden)]
    pub fn coins(&self) -> impl Iterator<Item = Coin> {
        self.pans().flatten().copied()
    }

    /// The same weighing on another scale, counted from 0.
    #[must_use]
    pub fn on(self, scale: u32) -> Self {
        Self { scale, ..self }
    }

    /// A weighing on the first scale that gives each of these coins its load.
    #[doc(hidden)]
    pub fn of_loads(loads: impl Iterator<Item = (Coin, i64)> + Clone) -> Self {
        let pan = |side: i64| {
            loads.clone().flat_map(move |(coin, load)| repeat_n(coin, (side * load).max(0) as _))
        };
        Self::new(pan(1), pan(-1))
    }

    /// How many of a coin lie on the left pan, less those on the right. On a further pan, which takes
    /// no bags, it is that pan's position.
    #[doc(hidden)]
    pub fn load(&self, coin: Coin) -> i64 {
        let count = |pan: &[Coin]| {
            pan.partition_point(|&c| c <= coin) as i64 - pan.partition_point(|&c| c < coin) as i64
        };
        let further = self.further.iter().zip(2..).map(|(pan, position)| count(pan) * position);
        count(&self.left) - count(&self.right) + further.sum::<i64>()
    }

    /// Whether a coin lies on any pan.
    #[doc(hidden)]
    pub fn holds(&self, coin: Coin) -> bool {
        self.pans().any(|pan| pan.binary_search(&coin).is_ok())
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
    #[doc(hidden)]
    pub const ALL: [Self; 3] = [Self::Light, Self::Even, Self::Heavy];

    /// The sign of a difference in weight.
    #[inline]
    #[doc(hidden)]
    pub fn of(difference: i64) -> Self {
        Self::ALL[(difference.signum() + 1) as usize]
    }
}

/// What one scale shows. It prints as `<`, `=`, `>`, the number, `yes`, `no`, or pans such as `1+3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reading {
    /// How a balance's left pan compares with its right. With more pans it can only be even, which
    /// says that no pan is shown as lightest.
    Tilt(Weight),
    /// The number on a digital scale, a difference scale or a counter.
    Number(i64),
    /// Whether a detector holds a fake.
    Detected(bool),
    /// The lightest of three or more pans, as a bit for each. The lowest bit is the first pan.
    Lightest(u16),
}

impl Reading {
    /// What a balance with more than two pans shows, given a bit for each that it marks.
    #[doc(hidden)]
    pub fn of_lightest(pans: u16) -> Self {
        if pans == 0 { Self::Tilt(Weight::Even) } else { Self::Lightest(pans) }
    }

    /// The reading packed into three words, as a `Tree` stores it.
    pub(crate) fn to_words(self) -> [u32; 3] {
        match self {
            Self::Tilt(tilt) => [0, tilt as u32, 0],
            Self::Number(number) => [1, number as u32, (number >> 32) as u32],
            Self::Detected(is_found) => [2, is_found.into(), 0],
            Self::Lightest(pans) => [3, pans.into(), 0],
        }
    }

    pub(crate) fn from_words([kind, low, high]: [u32; 3]) -> Self {
        match kind {
            0 => Self::Tilt(Weight::ALL[low as usize]),
            1 => Self::Number(i64::from(low) | i64::from(high) << 32),
            2 => Self::Detected(low == 1),
            _ => Self::Lightest(low as u16),
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tilt(tilt) => f.write_str(["<", "=", ">"][*tilt as usize]),
            Self::Number(number) => number.fmt(f),
            Self::Detected(is_found) => f.write_str(if *is_found { "yes" } else { "no" }),
            Self::Lightest(pans) => {
                (1..=u16::BITS).filter(|pan| pans >> (pan - 1) & 1 == 1).format("+").fmt(f)
            }
        }
    }
}

/// What a round shows: one reading for each of its weighings. It prints as `<,=`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome(SmallVec<[Reading; 1]>);

impl Outcome {
    /// These readings, and then one more.
    #[inline]
    #[doc(hidden)]
    pub fn with(&self, reading: Reading) -> Self {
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
pub type History = [(Round, Outcome)];

impl Weight {
    /// With light and heavy exchanged.
    #[doc(hidden)]
    pub fn mirrored(self) -> Self {
        Self::of(1 - self as i64)
    }
}

impl Outcome {
    /// With every tilt the other way.
    #[doc(hidden)]
    pub fn mirrored(&self) -> Self {
        let mirror = |&reading| match reading {
            Reading::Tilt(tilt) => Reading::Tilt(tilt.mirrored()),
            number => number,
        };
        self.iter().map(mirror).collect()
    }
}
