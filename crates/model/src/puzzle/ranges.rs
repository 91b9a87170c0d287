//! Sets of coins as ranges, so that a billion neighbours cost no more than one.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::Coin;

/// Ranges in ascending order that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CoinRanges(SmallVec<[Range<Coin>; 3]>);

impl CoinRanges {
    pub fn ranges(&self) -> &[Range<Coin>] {
        &self.0
    }

    pub fn coins(&self) -> impl Iterator<Item = Coin> + '_ {
        self.0.iter().cloned().flatten()
    }

    pub fn contains(&self, coin: Coin) -> bool {
        self.0.iter().any(|range| range.contains(&coin))
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds coins, of which there is at least one.
    pub fn insert(&mut self, coins: Range<Coin>) {
        let list = &mut self.0;
        let first = list.partition_point(|range| range.end < coins.start);
        let past = list.partition_point(|range| range.start <= coins.end);
        if first == past {
            return list.insert(first, coins);
        }
        list[first] = coins.start.min(list[first].start)..coins.end.max(list[past - 1].end);
        list.drain(first + 1..past);
    }

    pub fn without(&self, Self(cuts): &Self) -> Self {
        let mut rest = SmallVec::new();
        for range in &self.0 {
            let later = &cuts[cuts.partition_point(|cut| cut.end <= range.start)..];
            let inside = later.iter().take_while(|cut| cut.start < range.end);
            let inner_ends = inside.flat_map(|cut| [cut.start, cut.end]);
            let ends = [range.start].into_iter().chain(inner_ends).chain([range.end]);
            rest.extend(
                ends.tuples().map(|(start, end)| start..end).filter(|left| !left.is_empty()),
            );
        }
        Self(rest)
    }

    /// The union of sets that share no coin.
    pub fn join<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        sets.into_iter().flat_map(|set| set.0.iter().cloned()).collect()
    }

    /// Removes the first `count` coins, or as many as there are, and returns them.
    pub fn take(&mut self, count: u32) -> Self {
        let taken = self.slice(0, count);
        *self = self.slice(count, u32::MAX);
        taken
    }

    /// The `count` coins that follow the first `skipped`, or as many as there are.
    pub fn slice(&self, mut skipped: u32, mut count: u32) -> Self {
        let mut slice = SmallVec::new();
        for range in &self.0 {
            let start = range.start + skipped.min(range.end - range.start);
            let end = start + count.min(range.end - start);
            skipped -= start - range.start;
            count -= end - start;
            if start < end {
                slice.push(start..end);
            }
        }
        Self(slice)
    }
}

/// From ranges in any order that share no coin.
impl FromIterator<Range<Coin>> for CoinRanges {
    fn from_iter<I: IntoIterator<Item = Range<Coin>>>(ranges: I) -> Self {
        let mut ranges: SmallVec<[_; 8]> = ranges.into_iter().collect();
        ranges.sort_unstable_by_key(|range| range.start);
        let merged = ranges
            .into_iter()
            .coalesce(|a, b| if a.end == b.start { Ok(a.start..b.end) } else { Err((a, b)) });
        Self(merged.collect())
    }
}
