//! A count that may follow the number of coins.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// A number of fakes or of spares: `3`, or `"n"` and `"n-2"` for one that follows the coins.
///
/// ```
/// use oddcoin::{Amount, Puzzle};
///
/// let family = Puzzle::builder(5).spares(Amount::AllBut(0)).fake_amounts(0.into(), "n-1".parse()?)?;
/// let eight = family.coins(8).fake_offsets([-1])?.build()?;
/// assert_eq!((eight.spares(), eight.case_count()), (8, 255));
/// # Ok::<(), oddcoin::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Amount {
    /// This number, however many coins there are.
    Exactly(u64),
    /// The number of coins, without the spares, minus this number; but at least 0.
    AllBut(u64),
}

impl Amount {
    #[doc(hidden)]
    pub fn among(self, coins: u64) -> u64 {
        match self {
            Self::Exactly(count) => count,
            Self::AllBut(fewer) => coins.saturating_sub(fewer),
        }
    }
}

impl Default for Amount {
    fn default() -> Self {
        Self::Exactly(0)
    }
}

impl From<u64> for Amount {
    fn from(count: u64) -> Self {
        Self::Exactly(count)
    }
}

const EXPECTED: &str =
    "a whole number from 0 up, or \"n\" or \"n-2\" to follow the number of coins";

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let amount = match text.split_once('-').map(|(n, fewer)| (n.trim(), fewer.trim())) {
            None if text.trim() == "n" => Some(Self::AllBut(0)),
            None => text.trim().parse().ok().map(Self::Exactly),
            Some((n, fewer)) => fewer.parse().ok().filter(|_| n == "n").map(Self::AllBut),
        };
        amount.ok_or_else(|| Error::bad_input(format!("expected {EXPECTED}")))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exactly(count) => write!(out, "{count}"),
            Self::AllBut(0) => write!(out, "n"),
            Self::AllBut(fewer) => write!(out, "n-{fewer}"),
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Exactly(count) => out.serialize_u64(*count),
            Self::AllBut(_) => out.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Visitor)
    }
}

struct Visitor;

impl de::Visitor<'_> for Visitor {
    type Value = Amount;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(EXPECTED)
    }

    fn visit_u64<E>(self, count: u64) -> Result<Amount, E> {
        Ok(count.into())
    }

    fn visit_i64<E: de::Error>(self, count: i64) -> Result<Amount, E> {
        let negative = |_| E::invalid_value(Unexpected::Signed(count), &self);
        u64::try_from(count).map(Amount::from).map_err(negative)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Amount, E> {
        let follows = text.parse().ok().filter(|amount| matches!(amount, Amount::AllBut(_)));
        follows.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}
