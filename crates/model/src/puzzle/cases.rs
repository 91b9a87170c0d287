//! Single cases, and the list of all of them.

use itertools::Itertools;

use super::{Coin, Habit, Puzzle, Share};
use crate::english::with_commas;
use crate::error::{Error, Result};
use crate::limits;
use crate::puzzle::by_group;

/// The most fakes that a list of cases may hold, summed over its cases. It limits the list's memory.
const LISTED_FAKES: u64 = 8 * limits::LISTED_CASES;

/// A coin that is off its true weight. One from [`Puzzle::cases`] also knows whether it changes, may
/// pass as genuine or is not asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Fake {
    /// The coin.
    pub coin: Coin,
    /// How far it is off; below 0 if it is light. If it changes, this is for its next weighing.
    pub offset: i32,
    #[doc(hidden)]
    pub habit: Habit,
}

impl Fake {
    /// A coin that is off its true weight by `offset`.
    pub fn new(coin: Coin, offset: i32) -> Self {
        Self { coin, offset, habit: Habit::PLAIN }
    }

    /// What it adds to the lean if it lies on the left pan.
    #[inline]
    #[doc(hidden)]
    pub fn push(&self) -> i64 {
        self.habit.push(self.offset)
    }

    /// One of the fakes of a share.
    #[inline]
    #[doc(hidden)]
    pub fn of(coin: Coin, share: &Share) -> Self {
        Self { coin, offset: share.offset, habit: share.habit }
    }
}

/// One way that the coins may be: its fakes, sorted by coin.
pub type Case = Vec<Fake>;

/// Many cases in one allocation.
#[derive(Clone, Debug)]
pub struct CaseList {
    fakes: Vec<Fake>,
    /// Where each case starts, and where the last one ends.
    starts: Vec<u32>,
}

impl Default for CaseList {
    fn default() -> Self {
        Self { fakes: Vec::new(), starts: vec![0] }
    }
}

impl CaseList {
    /// Adds a case, whose fakes may come in any order.
    pub fn push(&mut self, fakes: &[Fake]) {
        let start = self.fakes.len();
        self.fakes.extend_from_slice(fakes);
        self.fakes[start..].sort_unstable();
        self.starts.push(self.fakes.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The fakes of a case, sorted by coin.
    #[inline]
    pub fn get(&self, case: usize) -> &[Fake] {
        &self.fakes[self.starts[case] as usize..self.starts[case + 1] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Fake]> + Clone {
        (0..self.len()).map(|case| self.get(case))
    }
}

/// The case of a pattern whose fakes are the first coins of each group, in the given order. Those
/// that are asked for come first.
pub fn case_of<I: Iterator<Item = Coin>>(
    shares: &[Share],
    mut coins: impl FnMut(usize) -> I,
) -> Case {
    let mut case = Case::new();
    for (group, shares) in by_group(shares) {
        let [asked, others] =
            [true, false].map(|wanted| shares.iter().filter(move |it| it.is_asked() == wanted));
        let fakes = asked.chain(others).flat_map(|it| std::iter::repeat_n(it, it.count as _));
        case.extend(fakes.zip(coins(group)).map(|(share, coin)| Fake::of(coin, share)));
    }
    case.sort_unstable();
    case
}

/// Visits every case of a pattern, with its fakes in the order of the shares.
pub fn for_each_case(
    shares: &[Share],
    groups: &[impl AsRef<[Coin]>],
    mut visit: impl FnMut(&[Fake]),
) {
    // For each fake: its group's coins, its share, and how many of that share come before it.
    let fakes = shares.iter().flat_map(|share| {
        (0..share.count as usize)
            .map(move |nth| (groups[share.group as usize].as_ref(), share, nth))
    });
    let (fakes, mut chosen, mut positions) = (fakes.collect_vec(), Case::new(), Vec::new());
    let mut from = 0;
    loop {
        if let Some(&(coins, share, nth)) = fakes.get(chosen.len()) {
            let earlier_shares = &chosen[..chosen.len() - nth];
            let is_free = |&at: &usize| earlier_shares.iter().all(|fake| fake.coin != coins[at]);
            let mut positions_left = from..coins.len() + nth + 1 - share.count as usize;
            if let Some(position) = positions_left.find(is_free) {
                chosen.push(Fake::of(coins[position], share));
                positions.push(position);
                from = if nth + 1 == share.count as usize { 0 } else { position + 1 };
                continue;
            }
        } else {
            visit(&chosen);
        }
        let Some((last, _)) = positions.pop().zip(chosen.pop()) else { return };
        from = last + 1;
    }
}

impl Puzzle {
    /// The number of fakes in all the cases together, if they are few enough to be listed.
    fn listed_fakes(&self) -> Option<usize> {
        let fakes = self.patterns.iter().try_fold(0_u128, |sum, pattern| {
            let count = pattern.fake_count();
            let in_pattern = pattern.case_count(&self.groups).checked_mul(count.into())?;
            sum.checked_add(in_pattern).filter(|_| count <= limits::WEIGHINGS)
        })?;
        let most = u128::from(limits::LISTED_CASES);
        let fits = self.case_count() <= most && self.all_coins() <= limits::STRATEGY_COINS;
        (fits && fakes <= LISTED_FAKES.into()).then_some(fakes as usize)
    }

    /// Every case, unless they are too many to list. With unknown sizes, a case comes once for
    /// each size, or ratio of sizes, that a weighing could tell from the others.
    ///
    /// ```
    /// let puzzle = oddcoin::Puzzle::builder(3).build()?;
    /// assert_eq!(puzzle.cases()?.filter(|case| case[0].offset < 0).count(), 3);
    /// # Ok::<(), oddcoin::Error>(())
    /// ```
    pub fn cases(&self) -> Result<impl ExactSizeIterator<Item = Case> + use<>> {
        let list = self.list_cases()?;
        let as_stated = |fake: &Fake| Fake { habit: fake.habit.as_stated(), ..*fake };
        Ok((0..list.len()).map(move |case| list.get(case).iter().map(as_stated).collect()))
    }

    /// Every case, pattern by pattern.
    #[doc(hidden)]
    pub fn list_cases(&self) -> Result<CaseList> {
        let fakes = self.listed_fakes().ok_or_else(|| {
            Error::too_large(format!(
                "the puzzle's {} cases are too many to list: the limit is {}, with {} fakes in \
                 all and {} in each",
                with_commas(self.case_count()),
                with_commas(limits::LISTED_CASES),
                with_commas(LISTED_FAKES),
                with_commas(limits::WEIGHINGS)
            ))
        })?;
        let coins: Vec<Vec<Coin>> = self.groups.iter().map(|c| c.coins().collect()).collect();
        let mut list = CaseList::default();
        list.fakes.reserve_exact(fakes);
        for pattern in &self.patterns {
            for_each_case(pattern.shares(), &coins, |case| list.push(case));
        }
        Ok(list)
    }
}
