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
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::file::Weight;
use super::{Coin, sizes};
use crate::combinatorics::binomial;
use crate::english::with_commas;
use crate::error::{Error, Result};
use crate::limits;
use crate::puzzle::CoinRanges;

/// Interchangeable coins: renaming them among themselves leaves the puzzle as it is.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub members: CoinRanges,
    pub size: u32,
    /// Their true weight, if the puzzle states one.
    pub weight: Option<i64>,
    pub is_spare: bool,
}

impl Group {
    pub fn coins(&self) -> impl Iterator<Item = Coin> + '_ {
        self.members.coins()
    }

    fn first(&self) -> Coin {
        self.members.ranges()[0].start
    }
}

/// So many coins of a group are off by so much. Neither is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Share {
    pub group: u32,
    pub offset: i32,
    pub count: u32,
}

/// Sorted, with one share for each group and offset.
pub(crate) type Shares = SmallVec<[Share; 4]>;

/// The shares of each group that has any.
pub(crate) fn by_group(shares: &[Share]) -> impl Iterator<Item = (usize, &[Share])> {
    shares.chunk_by(|a, b| a.group == b.group).map(|shares| (shares[0].group as usize, shares))
}

/// The fakes that lie in one group.
pub(crate) fn fakes_in(shares: &[Share], group: u32) -> u32 {
    shares.iter().filter(|share| share.group == group).map(|share| share.count).sum()
}

/// Adds up neighbouring shares of the same group and offset.
pub(crate) fn coalesced(shares: impl IntoIterator<Item = Share>) -> Shares {
    let added = shares.into_iter().coalesce(|a, b| {
        let alike = (a.group, a.offset) == (b.group, b.offset);
        if alike { Ok(Share { count: a.count + b.count, ..a }) } else { Err((a, b)) }
    });
    added.collect()
}

/// The shares with light and heavy exchanged.
pub(crate) fn mirrored(shares: &[Share]) -> Shares {
    shares.iter().map(|share| Share { offset: -share.offset, ..*share }).sorted_unstable().collect()
}

/// The ways to pick the fakes of some shares from groups of these sizes, or `u128::MAX` if more.
#[inline]
pub(crate) fn ways(shares: &[Share], size: impl Fn(u32) -> u32) -> u128 {
    let (mut ways, mut group, mut free) = (1_u128, u32::MAX, 0);
    for share in shares {
        if share.group != group {
            (group, free) = (share.group, size(share.group));
        }
        ways = ways.saturating_mul(binomial(free.into(), share.count.into()));
        free -= share.count;
    }
    ways
}

/// The groups whose coins are all fake in every one of these patterns.
pub(crate) fn surely_fake<'a>(
    mut patterns: impl Iterator<Item = &'a [Share]> + Clone,
    size: impl Fn(u32) -> u32,
) -> impl Iterator<Item = u32> {
    let all = patterns.clone();
    let groups = by_group(patterns.next().unwrap_or_default()).map(|(group, _)| group as u32);
    groups.filter(move |&group| all.clone().all(|shares| fakes_in(shares, group) == size(group)))
}

/// All the cases with the same shares.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pattern(Shares);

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

    fn with(&self, added: &[Share]) -> Self {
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

/// What the puzzle says of single coins. The lists are sorted.
pub(super) struct Marks<'a> {
    pub coins: u32,
    pub spares: u32,
    pub weight: Option<&'a Weight>,
    pub not_light: Vec<Coin>,
    pub not_heavy: Vec<Coin>,
}

impl Marks<'_> {
    fn allows(&self, coin: Coin, offset: i32) -> bool {
        let barred = if offset < 0 { &self.not_light } else { &self.not_heavy };
        barred.binary_search(&coin).is_err()
    }
}

/// A `[[fakes]]` table.
#[derive(Clone, Debug)]
pub(crate) struct CheckedSort {
    pub fewest: u32,
    pub most: u32,
    pub offsets: Vec<i32>,
    /// Sorted.
    pub among: Option<Vec<Coin>>,
}

impl CheckedSort {
    fn admits(&self, coin: Coin) -> bool {
        self.among.as_ref().is_none_or(|among| among.binary_search(&coin).is_ok())
    }
}

pub(super) enum Source<'a> {
    Sorts(Vec<CheckedSort>),
    UnknownSizes { sorts: Vec<CheckedSort>, take: u32 },
    Shuffle(&'a [i64]),
    Rows(&'a [Vec<i64>]),
}

pub(super) fn derive(marks: &Marks, source: &Source) -> Result<(Vec<Group>, Vec<Pattern>)> {
    let groups = groups(marks, source);
    let mut found = PatternSet::default();
    match source {
        Source::Sorts(sorts) => found = of_sorts(marks, &groups, sorts)?,
        Source::UnknownSizes { sorts, take } => {
            for sized in sizes::with_every_ratio(sorts, *take)? {
                for pattern in of_sorts(marks, &groups, &sized)?.patterns {
                    found.insert(pattern.in_lowest_terms())?;
                }
            }
        }
        Source::Rows(rows) => {
            for row in *rows {
                found.insert_row(marks, &groups, row)?;
            }
        }
        Source::Shuffle(weights) => {
            let mut order: Vec<i64> = weights.iter().copied().sorted().collect();
            let (mut free, mut orders) = (order.len() as u64, 1_u128);
            for equal in order.chunk_by(|a, b| a == b) {
                orders = orders.saturating_mul(binomial(free, equal.len() as u64));
                free -= equal.len() as u64;
            }
            if orders > limits::PATTERNS as u128 {
                return Err(too_many_patterns());
            }
            for _ in 0..orders {
                let row: Vec<i64> = order.iter().zip(*weights).map(|(a, b)| a - b).collect();
                found.insert_row(marks, &groups, &row)?;
                next_order(&mut order);
            }
        }
    }
    Ok((groups, found.patterns.into_iter().sorted_unstable().collect()))
}

/// Steps to the next arrangement in dictionary order; the last one stays.
fn next_order(order: &mut [i64]) {
    let Some(rise) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else { return };
    let larger = rise + order[rise + 1..].partition_point(|&weight| weight > order[rise]);
    order.swap(rise, larger);
    order[rise + 1..].reverse();
}

/// Groups the coins by all that the puzzle says of them. Only the coins that it names are visited.
fn groups(marks: &Marks, source: &Source) -> Vec<Group> {
    let sorts = match source {
        Source::Sorts(sorts) | Source::UnknownSizes { sorts, .. } => sorts.as_slice(),
        Source::Shuffle(_) | Source::Rows(_) => &[],
    };
    let stands_alone = |coin: Coin| match source {
        Source::Rows(rows) => rows.iter().any(|row| row[coin as usize] != 0),
        Source::Shuffle(_) => true,
        Source::Sorts(_) | Source::UnknownSizes { .. } => false,
    };
    let all_differ = matches!(marks.weight, Some(Weight::List(_))) || sorts.is_empty();
    let listed = sorts.iter().flat_map(|sort| sort.among.iter().flatten());
    let named = listed.chain(&marks.not_light).chain(&marks.not_heavy).copied();
    let every =
        0..if all_differ && marks.coins <= limits::STRATEGY_COINS { marks.coins } else { 0 };
    let cuts = named.flat_map(|coin| [coin, coin + 1]).chain(every);
    let cuts = cuts.chain([0, marks.coins, marks.coins + marks.spares]).sorted_unstable().dedup();

    let mut groups: Vec<Group> = Vec::new();
    let mut positions = FxHashMap::default();
    for (start, end) in cuts.tuple_windows() {
        let is_spare = start >= marks.coins;
        let weight = marks.weight.and_then(|weight| weight.of(start));
        let traits = (!is_spare).then(|| {
            let admitted: Vec<bool> = sorts.iter().map(|sort| sort.admits(start)).collect();
            let allowed = [-1, 1].map(|offset| marks.allows(start, offset));
            (weight, admitted, allowed, stands_alone(start).then_some(start))
        });
        let position = *positions.entry(traits).or_insert_with(|| {
            groups.push(Group { members: CoinRanges::default(), size: 0, weight, is_spare });
            groups.len() - 1
        });
        let group = &mut groups[position];
        group.size += end - start;
        group.members.insert(start..end);
    }
    groups
}

fn too_many_patterns() -> Error {
    Error::too_large(format!(
        "the puzzle has more than {} cases that differ by more than a renaming of \
         interchangeable coins, which is the limit",
        with_commas(limits::PATTERNS as u64)
    ))
}

/// Distinct patterns, with a cap on their number and on the work of finding them.
#[derive(Default)]
struct PatternSet {
    patterns: FxHashSet<Pattern>,
    shares_seen: usize,
}

impl PatternSet {
    fn insert(&mut self, pattern: Pattern) -> Result<()> {
        self.shares_seen += pattern.0.len();
        self.patterns.insert(pattern);
        if self.patterns.len() > limits::PATTERNS || self.shares_seen > 20 * limits::PATTERNS {
            return Err(too_many_patterns());
        }
        Ok(())
    }

    /// Adds one case, each of whose fakes is a group of its own.
    fn insert_row(&mut self, marks: &Marks, groups: &[Group], offsets: &[i64]) -> Result<()> {
        let mut shares = SmallVec::new();
        for (group, coins) in (0..).zip(groups).filter(|(_, coins)| !coins.is_spare) {
            match offsets[coins.first() as usize] as i32 {
                0 => {}
                offset if !marks.allows(coins.first(), offset) => return Ok(()),
                offset => shares.push(Share { group, offset, count: 1 }),
            }
        }
        self.insert(Pattern(shares))
    }
}

fn of_sorts(marks: &Marks, groups: &[Group], sorts: &[CheckedSort]) -> Result<PatternSet> {
    let mut found = PatternSet::default();
    found.insert(Pattern::default())?;
    for sort in sorts {
        let mut extended = PatternSet::default();
        for (pattern, &offset) in found.patterns.iter().cartesian_product(&sort.offsets) {
            let open = (0..).zip(groups).filter(|(_, group)| {
                !group.is_spare && sort.admits(group.first()) && marks.allows(group.first(), offset)
            });
            let room = open.map(|(group, coins)| Share {
                group,
                offset,
                count: coins.size - fakes_in(&pattern.0, group),
            });
            let room: Vec<Share> = room.filter(|share| share.count > 0).collect();
            let free = room.iter().map(|share| share.count).sum();
            let mut add = |shares: &[Share]| extended.insert(pattern.with(shares));
            spread(&room, free, (sort.fewest, sort.most), &mut Vec::new(), &mut add)?;
        }
        found = extended;
    }
    Ok(found)
}

/// Visits every way to take from `fewest` to `most` fakes out of `room`, which holds `free` coins.
fn spread(
    room: &[Share],
    mut free: u32,
    (fewest, most): (u32, u32),
    taken: &mut Vec<Share>,
    visit: &mut impl FnMut(&[Share]) -> Result<()>,
) -> Result<()> {
    if fewest == 0 {
        visit(taken)?;
    }
    if taken.len() > limits::WEIGHINGS as usize {
        return Err(too_many_patterns());
    }
    for (position, share) in room.iter().enumerate() {
        if most == 0 || free < fewest {
            break;
        }
        free -= share.count;
        for count in fewest.saturating_sub(free).max(1)..=share.count.min(most) {
            taken.push(Share { count, ..*share });
            let rest = (fewest.saturating_sub(count), most - count);
            spread(&room[position + 1..], free, rest, taken, visit)?;
            taken.pop();
        }
    }
    Ok(())
}
