//! Fixed plans that are built from a formula or a small search, without listing the puzzle's cases.
//!
//! A plan is written as a code, in which each coin has a *word*: its loads in all the weighings. With one
//! fake, the run of results follows from the fake's word and its offset. So the task is to give the coins
//! words that can be told apart.
//!
//! This file has [`OneFake`], which recognises the puzzles with at most one fake and picks a
//! construction:
//!
//! - [`dyson`] is for a balance, and [`digits`] for a detector or a scale that shows a number. Each gives
//!   a plan, and also proves a lower bound that holds for all fixed plans.
//! - [`linear`] and [`sparse`] give only *drafts*, which are starting points for the annealer. The first
//!   is for a balance that may lie, and the second for limits on pans or uses.
//!
//! [`subsets`] and [`ratios`] are for several fakes, and are called from `fixed/direct.rs`. They prove no
//! bounds. The constructions do not enforce the limits on pans and uses, so callers check those on the
//! finished code.

mod digits;
mod dyson;
mod linear;
pub(super) mod ratios;
mod sparse;
pub(super) mod subsets;

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::CoinRanges;
use oddcoin_model::run::{Meter, Watch};
use oddcoin_model::{Coin, Puzzle};

use super::code::{Code, Column};
use crate::finding::Finding;
use crate::one_fake::suspects_of;
use crate::scope;

/// A coin's word in sparse form: the index of each weighing that it takes part in, with 1 for the left
/// pan or -1 for the right.
type Word = Vec<(usize, i32)>;

/// What the puzzle allows a coin to be if it is the fake. A `Genuine` coin is never the fake, and all the
/// others are *suspects*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Either,
    Light,
    Heavy,
    Genuine,
}

/// A puzzle with at most one fake to which the constructions apply, with its coins sorted into kinds.
pub struct OneFake<'a> {
    pub puzzle: &'a Puzzle,
    /// The coins of each kind.
    coins: [CoinRanges; 4],
    /// Whether there is a case without a fake.
    may_have_none: bool,
    /// Whether the answer must say if the fake is light or heavy.
    asks_direction: bool,
}

impl<'a> OneFake<'a> {
    /// Fails, with the reason, if the constructions do not apply to the puzzle.
    pub fn of(puzzle: &'a Puzzle) -> Result<Self> {
        Self::take(puzzle).map_err(refusal)
    }

    fn take(puzzle: &'a Puzzle) -> Result<Self, &'static str> {
        let need = |holds: bool, obstacle| if holds { Ok(()) } else { Err(obstacle) };
        puzzle.check(scope::one_fake_plan)?;
        let (coins, may_have_none) = suspects_of(puzzle);
        need(!may_have_none || puzzle.answer(&[]).is_some(), "the goal may have no answer")?;
        let question = puzzle.question();
        let asks_direction = question.asks_directions();
        let one_fake = Self { puzzle, coins, may_have_none, asks_direction };
        let is_numbered = one_fake.is_numbered();
        need(puzzle.most_fakes() > 0, "no coin is fake")?;
        need(!is_numbered || one_fake.only_kind().is_some(), "the coins differ in direction")?;
        let hides_direction = puzzle.scales().kind.senses() && asks_direction;
        need(
            !hides_direction || one_fake.count(Kind::Either) == 0,
            "the scale shows no direction",
        )?;
        let has_one_size = puzzle.offsets().map(i32::abs).all_equal();
        let sizes_matter = is_numbered || question.asks_sizes();
        need(has_one_size || !sizes_matter, "the fake may have several sizes")?;
        Ok(one_fake)
    }

    /// Whether the construction is that of [`digits`], as it is on every scale but a balance.
    fn is_numbered(&self) -> bool {
        !self.puzzle.scales().kind.tilts()
    }

    /// Whether the scale shows a number, and several coins may be taken from each bag.
    pub fn are_numbered_bags(&self) -> bool {
        self.puzzle.scales().kind.shows_number() && self.puzzle.rules().take > 1
    }

    fn coins(&self, kind: Kind) -> impl Iterator<Item = Coin> {
        self.coins[kind as usize].coins()
    }

    fn count(&self, kind: Kind) -> u64 {
        self.coins[kind as usize].len().into()
    }

    /// The kind of all the suspects, if they are alike.
    fn only_kind(&self) -> Option<Kind> {
        [Kind::Either, Kind::Light, Kind::Heavy]
            .into_iter()
            .filter(|&it| self.count(it) > 0)
            .exactly_one()
            .ok()
    }

    /// The number of different answers.
    fn answers(&self) -> u128 {
        let known = self.count(Kind::Light) + self.count(Kind::Heavy);
        let either = self.count(Kind::Either) << u32::from(self.asks_direction);
        u128::from(known + either + u64::from(self.may_have_none))
    }

    /// Whether one coin that may be either light or heavy can stay off the scale throughout. It is then
    /// named when no weighing shows anything. That does not reveal its direction, and looks the same as
    /// no fake at all.
    fn may_skip_an_either(&self) -> bool {
        self.count(Kind::Either) > 0 && !self.asks_direction && !self.may_have_none
    }

    /// A lower bound on the length of a fixed plan. It ignores limits on pans and uses, which can only
    /// make plans longer.
    pub fn bound(&self) -> Finding {
        if self.is_numbered() { digits::bound(self) } else { dyson::bound(self) }
    }

    /// The lower bound, and in `planned` a number of rounds, at most `within`, for which a code can be
    /// constructed. The code is not written out. Nothing is planned if pans or uses are limited, since
    /// only the finished code shows whether it keeps the limits.
    pub fn outline(&self, within: u32, watch: &Watch) -> Result<Finding> {
        let (bound, rules) = (self.bound(), self.puzzle.rules());
        let rounds = within.min(bound.lower_bound + 1);
        let has_code = rounds >= bound.lower_bound
            && rules.pan.or(rules.uses).is_none()
            && (self.is_numbered() || dyson::Recipe::new(self, rounds, watch)?.is_some());
        Ok(Finding { planned: has_code.then_some(rounds), ..bound })
    }

    /// A starting point for the annealer, for a scale that may lie up to `lies` times or for a balance
    /// with limits on pans or uses. The words are chosen to tell the cases apart, but the pans may be
    /// unequal or overfull. Returns `None` for other puzzles, or if no suitable words are found.
    pub(super) fn draft(
        &self,
        rounds: u32,
        lies: u32,
        seed: u64,
        mut meter: Meter,
    ) -> Option<Code> {
        let (rules, rng) = (self.puzzle.rules(), &mut Rng::with_seed(seed));
        if lies > 0 && self.is_numbered() {
            return digits::lexicographic_code(self, rounds, lies, &mut meter);
        } else if lies > 0 {
            let suspects = self.count(Kind::Light) + self.count(Kind::Heavy);
            let runs =
                suspects + 2 * self.count(Kind::Either) - u64::from(self.may_skip_an_either());
            let wanted = (runs as usize + usize::from(self.may_have_none), 2 * lies as usize + 1);
            let words = linear::words(rounds as usize, wanted, rng, &mut meter)?;
            return Some(self.with_words(rounds, words.into_iter()));
        }
        let is_limited = rules.pan.or(rules.uses).is_some() && !self.is_numbered();
        is_limited.then(|| self.with_words(rounds, sparse::words(rounds as usize, rng)))
    }

    /// Hands out `words`, of which no two may be equal or opposite.
    ///
    /// A coin of unknown direction takes a word for itself. Two coins of the same known direction share
    /// one: the second takes its opposite, so that they balance each other. One coin may be left off the
    /// scale, if there is sure to be a fake. If the words run out, the remaining coins stay off too.
    fn with_words(&self, rounds: u32, mut words: impl Iterator<Item = Word>) -> Code {
        let mut columns = Column::empty_rounds(rounds, self.puzzle.all_coins());
        let mut may_skip = !self.may_have_none;
        for kind in [Kind::Light, Kind::Heavy, Kind::Either] {
            let coins = self.coins(kind).collect_vec();
            let (sharing, skips) = match kind {
                Kind::Either => (1, self.may_skip_an_either()),
                _ => (2, coins.len() % 2 == 1),
            };
            let skipped = usize::from(skips && std::mem::take(&mut may_skip));
            for (coins, word) in coins[skipped..].chunks(sharing).zip(words.by_ref()) {
                for (&coin, sign) in coins.iter().zip([1, -1]) {
                    for &(at, side) in &word {
                        columns[at].loads[coin as usize] = sign * side;
                    }
                }
            }
        }
        Code::new(columns)
    }

    /// A code whose length is the lower bound, or failing that one round more. It may break limits on
    /// pans and uses.
    ///
    /// There is none only for a few coins without spares.
    pub(super) fn code(&self, watch: &Watch) -> Result<Option<Code>> {
        let least = self.bound().lower_bound;
        if self.is_numbered() {
            return Ok(Some(digits::code(self, least)));
        }
        for rounds in least..=least + 1 {
            if let Some(recipe) = dyson::Recipe::new(self, rounds, watch)? {
                return Ok(Some(recipe.code(self)));
            }
        }
        Ok(None)
    }
}

pub(super) fn refusal(obstacle: &str) -> Error {
    Error::unsupported(format!("no fixed plan can be constructed here: {obstacle}"))
}
