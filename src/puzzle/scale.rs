//! What the scales show: truly, and when they err.
//!
//! A coin's *load* is how many of it lie on the left pan, less those on the right. A weighing's
//! *lean* is the weight on its left pan, less that on the right. Every scale shows its lean, or
//! just the sign of it.

use std::collections::BTreeMap;
use std::str::FromStr;

use itertools::Itertools;
use num_integer::gcd;
use serde::{Deserialize, Serialize};

use super::CaseList;
use super::file::from_word;
use crate::{Coin, Error, Fake, Outcome, Puzzle, Reading, Weighing, Weight, limits};

/// The lean of a pan with more coins, where no weight is stated: more than all offsets together.
const FULLER_PAN: i64 = 1 << 62;

/// What a scale shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ScaleKind {
    /// Which of two pans is lighter.
    #[default]
    Balance,
    /// The weight on its one pan.
    Digital,
    /// The weight on the left pan minus that on the right.
    Difference,
}

impl ScaleKind {
    #[inline]
    pub(crate) fn has_two_pans(self) -> bool {
        match self {
            Self::Balance | Self::Difference => true,
            Self::Digital => false,
        }
    }

    /// What it shows for each sign that its lean can have, rising; none if it shows the number.
    #[inline]
    pub(crate) fn signs(self) -> &'static [Reading] {
        use Weight::{Even, Heavy, Light};
        match self {
            Self::Balance => &[Reading::Tilt(Light), Reading::Tilt(Even), Reading::Tilt(Heavy)],
            Self::Digital | Self::Difference => &[],
        }
    }

    #[inline]
    pub(crate) fn shows_number(self) -> bool {
        self.signs().is_empty()
    }

    /// What it truly shows, as a position in its [`signs`](Self::signs) or as the lean itself.
    #[inline]
    pub(crate) fn result(self, lean: i64) -> i64 {
        if self.shows_number() { lean } else { lean.signum() + i64::from(self.has_two_pans()) }
    }

    /// The reading for a [`result`](Self::result).
    #[inline]
    pub(crate) fn reading(self, result: i64) -> Reading {
        self.signs().get(result as usize).copied().unwrap_or(Reading::Number(result))
    }

    /// The sign so many steps on from `truth`, round in a circle. A number is never wrong.
    #[inline]
    pub(crate) fn turned(self, truth: Reading, steps: usize) -> Reading {
        let signs = self.signs();
        let position = signs.iter().position(|&sign| steps > 0 && sign == truth);
        position.map_or(truth, |position| signs[(position + steps) % signs.len()])
    }
}

/// The `[scale]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "one [scale] table")]
#[non_exhaustive]
pub struct Scales {
    /// What each scale shows.
    pub kind: ScaleKind,
    /// At most so many results of working scales are wrong.
    pub lies: u32,
    /// How many scales there are.
    pub count: u32,
    /// So many of them, nobody knows which, show whatever they like.
    pub broken: u32,
    /// Whether a round may use all the scales at once.
    pub together: bool,
}

impl Default for Scales {
    fn default() -> Self {
        Self { kind: ScaleKind::Balance, lies: 0, count: 1, broken: 0, together: false }
    }
}

impl Scales {
    /// Whether every result is true.
    pub(crate) fn is_honest(&self) -> bool {
        self.lies == 0 && self.broken == 0
    }

    /// The most weighings in one round.
    pub(crate) fn at_once(&self) -> u32 {
        if self.together { self.count } else { 1 }
    }

    /// The errors after one more on `scale`, if the lies cover them once the scales that erred
    /// most are taken to be the broken ones.
    pub(crate) fn after_error(&self, Errors(mut counts): Errors, scale: u32) -> Option<Errors> {
        if self.is_honest() {
            return None;
        }
        counts[scale as usize] = counts[scale as usize].saturating_add(1);
        let mut rising = counts;
        rising.sort_unstable();
        let working = rising.into_iter().rev().skip(self.broken as usize);
        (working.map(u32::from).sum::<u32>() <= self.lies).then_some(Errors(counts))
    }

    /// All that a scale may show, the `truth` first, each with the errors that it implies.
    pub(crate) fn may_show(
        &self,
        scale: u32,
        truth: Reading,
        errors: Errors,
    ) -> impl Iterator<Item = (Reading, Errors)> + use<> {
        let after_error = self.after_error(errors, scale);
        let wrong = self.kind.signs().iter().filter(move |&&sign| sign != truth);
        [(truth, errors)]
            .into_iter()
            .chain(wrong.map_while(move |&sign| Some((sign, after_error?))))
    }
}

/// For each scale, how many wrong results a case implies. A count stops at 255, far above `lies`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Errors(pub [u8; limits::SCALES as usize]);

/// What the coins' true weights ask of a weighing that is to tell anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counterweight {
    /// Nothing: they add the same to the reading in every case.
    None,
    /// Equally many coins on both pans: one coin more outweighs all offsets.
    EqualCounts,
    /// True weights that differ by at most so much, the most that offsets can make up for.
    Within(i64),
}

/// What some fakes add to the lean, given each coin's load.
#[inline]
pub(crate) fn lean_of(fakes: &[Fake], load: impl Fn(Coin) -> i64) -> i64 {
    fakes.iter().map(|fake| load(fake.coin) * i64::from(fake.offset)).sum()
}

impl Puzzle {
    /// What a working scale shows in a case.
    ///
    /// ```
    /// use oddcoin::{Fake, Puzzle, Weighing};
    ///
    /// let (puzzle, weighing) = (Puzzle::builder(12).build()?, Weighing::new([0], [1]));
    /// assert_eq!(puzzle.reading(&weighing, &[Fake::new(1, -1)]).to_string(), ">");
    /// # Ok::<(), oddcoin::Error>(())
    /// ```
    pub fn reading(&self, weighing: &Weighing, case: &[Fake]) -> Reading {
        self.reading_at(self.true_lean(weighing) + lean_of(case, |coin| weighing.load(coin)))
    }

    /// What a working scale shows at this lean.
    #[inline]
    pub(crate) fn reading_at(&self, lean: i64) -> Reading {
        self.scales().kind.reading(self.scales().kind.result(lean))
    }

    /// The positions of some of the cases, by what a working scale shows in them.
    pub(crate) fn split(
        &self,
        cases: &CaseList,
        some: &[usize],
        weighing: &Weighing,
    ) -> BTreeMap<Reading, Vec<usize>> {
        let (true_lean, mut parts) = (self.true_lean(weighing), BTreeMap::<_, Vec<_>>::new());
        for &case in some {
            let lean = true_lean + lean_of(cases.get(case), |coin| weighing.load(coin));
            parts.entry(self.reading_at(lean)).or_default().push(case);
        }
        parts
    }

    /// All that a round may show in a case, the truth first, each with the errors that it implies.
    pub(crate) fn outcomes(
        &self,
        round: &[Weighing],
        case: &[Fake],
        errors: Errors,
    ) -> Vec<(Outcome, Errors)> {
        round.iter().fold(vec![(Outcome::from_iter([]), errors)], |outcomes, weighing| {
            let truth = self.reading(weighing, case);
            let longer = outcomes.iter().flat_map(|(shown, errors)| {
                let readings = self.scales().may_show(weighing.scale, truth, *errors);
                readings.map(|(reading, errors)| (shown.with(reading), errors))
            });
            longer.collect()
        })
    }

    /// A weighing's lean if no coin is fake.
    pub(crate) fn true_lean(&self, Weighing { left, right, .. }: &Weighing) -> i64 {
        let surplus = left.len() as i64 - right.len() as i64;
        let weight = |pan: &[Coin]| pan.iter().filter_map(|&coin| self.weight(coin)).sum::<i64>();
        match self.groups().iter().map(|group| group.weight).all_equal_value() {
            Ok(Some(each)) => surplus * each,
            Ok(None) => surplus.signum() * FULLER_PAN,
            Err(_) => weight(left) - weight(right),
        }
    }

    /// The most by which the fakes of any one case can move a scale.
    pub(crate) fn reach(&self) -> i64 {
        i64::from(self.rules().most_load()) * self.largest_sum(i64::abs)
    }

    pub(crate) fn counterweight(&self) -> Counterweight {
        let weights = || self.groups().iter().filter_map(|group| group.weight);
        let (grid, reach) = (weights().map(i64::unsigned_abs).fold(0, gcd) as i64, self.reach());
        match self.scales().kind {
            ScaleKind::Digital | ScaleKind::Difference => Counterweight::None,
            ScaleKind::Balance if weights().all(|weight| weight == grid && weight > reach) => {
                Counterweight::EqualCounts
            }
            // Pans differ by a multiple of the grid, so on a coarse grid they must not differ.
            ScaleKind::Balance => Counterweight::Within(if grid > reach { 0 } else { reach }),
        }
    }

    /// No weighing has more different readings. A number moves in steps of the offsets' common
    /// divisor, between what the fakes can take away and what they can add.
    pub(crate) fn most_readings(&self) -> u64 {
        let spread = match self.scales().kind {
            ScaleKind::Balance => return 3,
            ScaleKind::Digital => self.largest_sum(|o| o.max(0)) + self.largest_sum(|o| -o.min(0)),
            ScaleKind::Difference => 2 * self.largest_sum(i64::abs),
        };
        let step = self.offsets().map(|offset| offset.unsigned_abs().into()).fold(0, gcd).max(1);
        (spread as u64 / step).saturating_mul(self.rules().most_load().into()).saturating_add(1)
    }
}

impl FromStr for ScaleKind {
    type Err = Error;

    /// Reads the word that a puzzle file uses, such as `digital`.
    fn from_str(word: &str) -> Result<Self, Error> {
        from_word(word)
    }
}
