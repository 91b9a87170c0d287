//! The cases of a puzzle, up to interchangeable coins.
//!
//! Coins that the puzzle says the same things of form a [`Group`]. A [`Pattern`] says how many
//! coins of each group have each offset, and stands for every way to pick them:
//!
//! ```text
//! 100 coins, four light       one group, one pattern {4 of group 0 are -1}: 3,921,225 cases
//! 12 coins, light or heavy    one group, the patterns {1 is -1} and {1 is +1}: 24 cases
//! ```
//!
//! A case fixes its pattern, so dropping equal patterns makes equal cases count once.

use itertools::Itertools;
use num_integer::gcd;
use smallvec::SmallVec;

use super::{Coin, Habit};
use crate::combinatorics::binomial;
use crate::puzzle::CoinRanges;

/// Interchangeable coins: renaming them among themselves leaves the puzzle as it is.
#[derive(Clone, Debug)]
pub struct Group {
    pub members: CoinRanges,
    pub size: u32,
    /// Their [mass](crate::Puzzle::mass), if the puzzle states a weight.
    pub weight: Option<i64>,
    pub is_spare: bool,
}

impl Group {
    pub fn coins(&self) -> impl Iterator<Item = Coin> + '_ {
        self.members.coins()
    }

    pub(super) fn first(&self) -> Coin {
        self.members.ranges()[0].start
    }
}

/// `count` coins of a group, at least one, are fakes with this current `offset` and this `habit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Share {
    pub group: u32,
    pub offset: i32,
    pub habit: Habit,
    pub count: u32,
}

impl Share {
    /// What each of them adds to the lean if it lies on the left pan.
    #[inline]
    pub fn push(&self) -> i64 {
        self.habit.push(self.offset)
    }

    #[inline]
    pub fn is_asked(&self) -> bool {
        self.habit.is_asked()
    }
}

/// Sorted, with one share for each group, offset and habit.
pub type Shares = SmallVec<[Share; 4]>;

/// The shares of each group that has any.
pub fn by_group(shares: &[Share]) -> impl Iterator<Item = (usize, &[Share])> {
    shares.chunk_by(|a, b| a.group == b.group).map(|shares| (shares[0].group as usize, shares))
}

/// The number of fakes in one group.
pub fn fakes_in(shares: &[Share], group: u32) -> u32 {
    shares.iter().filter(|share| share.group == group).map(|share| share.count).sum()
}

/// The number of fakes in one group that the goal asks for.
pub fn asked_in(shares: &[Share], group: u32) -> u32 {
    shares.iter().filter(|it| it.group == group && it.is_asked()).map(|share| share.count).sum()
}

/// Adds up neighbouring shares that differ only in their counts.
pub fn coalesced(shares: impl IntoIterator<Item = Share>) -> Shares {
    let added = shares.into_iter().coalesce(|a, b| {
        let alike = (a.group, a.offset, a.habit) == (b.group, b.offset, b.habit);
        if alike { Ok(Share { count: a.count + b.count, ..a }) } else { Err((a, b)) }
    });
    added.collect()
}

/// Moves the shares of the second group into the first, unless that would add a case, and returns whether it
/// did. Each group comes with its size, and each pattern with a tag that has to match too.
///
/// A pattern of the merged group stands for every way to divide its fakes between the two groups, so each of
/// those ways must be a pattern already.
#[inline]
pub fn merge_groups<T: Ord + Copy>(
    patterns: &mut Vec<(Shares, T)>,
    [into, from]: [(u32, u32); 2],
) -> bool {
    let touches = |shares: &Shares| shares.iter().any(|it| [into.0, from.0].contains(&it.group));
    let renamed =
        |it: &Share| Share { group: if it.group == from.0 { into.0 } else { it.group }, ..*it };
    let merged = patterns.iter().filter(|(shares, _)| touches(shares)).map(|(shares, tag)| {
        let mut shares: Shares = shares.iter().map(renamed).collect();
        shares.sort_unstable();
        (coalesced(shares), *tag)
    });
    let mut merged = merged.collect_vec();
    merged.sort_unstable();
    let is_whole = |equal: &[(Shares, T)]| {
        let counts = equal[0].0.iter().filter(|it| it.group == into.0).map(|it| it.count);
        divisions(&counts.collect::<SmallVec<[u32; 4]>>(), into.1, from.1) == equal.len()
    };
    if !merged.chunk_by(|a, b| a == b).all(is_whole) {
        return false;
    }
    merged.dedup();
    patterns.retain(|(shares, _)| !touches(shares));
    patterns.append(&mut merged);
    true
}

/// The number of ways to divide each of `counts` between two groups of `first` and `second` coins.
fn divisions(counts: &[u32], first: u32, second: u32) -> usize {
    let Some((&count, rest)) = counts.split_first() else { return 1 };
    let in_first = count.saturating_sub(second)..=count.min(first);
    in_first.map(|some| divisions(rest, first - some, second - (count - some))).sum()
}

/// The shares with light and heavy exchanged.
pub fn mirrored(shares: &[Share]) -> Shares {
    shares.iter().map(|share| Share { offset: -share.offset, ..*share }).sorted_unstable().collect()
}

/// The ways to pick the fakes of some shares from groups of these sizes, or `u128::MAX` if more.
#[inline]
pub fn ways(shares: &[Share], size: impl Fn(u32) -> u32) -> u128 {
    let (mut ways, mut group, mut free) = (1_u128, u32::MAX, 0);
    for share in shares {
        if share.group != group {
            (group, free) = (share.group, size(share.group));
        }
        if share.count != free {
            ways = ways.saturating_mul(binomial(free.into(), share.count.into()));
        }
        free -= share.count;
    }
    ways
}

/// The groups that are full of fakes in every one of these patterns, as `fakes_in` counts them.
pub fn surely_fake<'a>(
    mut patterns: impl Iterator<Item = &'a [Share]> + Clone,
    size: impl Fn(u32) -> u32,
    fakes_in: impl Fn(&[Share], u32) -> u32,
) -> impl Iterator<Item = u32> {
    let all = patterns.clone();
    let groups = by_group(patterns.next().unwrap_or_default()).map(|(group, _)| group as u32);
    groups.filter(move |&group| all.clone().all(|shares| fakes_in(shares, group) == size(group)))
}

/// All the cases with the same shares.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern(pub(super) Shares);

impl Pattern {
    pub fn shares(&self) -> &[Share] {
        &self.0
    }

    pub fn case_count(&self, groups: &[Group]) -> u128 {
        ways(&self.0, |group| groups[group as usize].size)
    }

    /// The number of fakes in each of its cases.
    pub fn fake_count(&self) -> u32 {
        self.0.iter().map(|share| share.count).sum()
    }

    pub(super) fn with(&self, added: &[Share]) -> Self {
        Self(coalesced(self.0.iter().chain(added).copied().sorted_unstable()))
    }

    /// The same pattern with its offsets divided by their greatest common divisor.
    pub(super) fn in_lowest_terms(mut self) -> Self {
        let sizes = self.0.iter().map(|share| u64::from(share.offset.unsigned_abs()));
        let divisor = sizes.fold(0, gcd) as i32;
        self.0.iter_mut().for_each(|share| share.offset /= divisor);
        self
    }
}
