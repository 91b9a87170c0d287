//! Codes that are written down without a search through the coins. This file has those for one fake.

mod digits;
mod dyson;
pub(super) mod ratios;
mod sparse;
pub(super) mod subsets;

use fastrand::Rng;
use itertools::Itertools;

use super::code::Code;
use crate::engine::one_fake::suspects_of;
use crate::engine::scope;
use crate::error::{Error, Result};
use crate::puzzle::CoinRanges;
use crate::run::Watch;
use crate::solution::Finding;
use crate::{Coin, Puzzle};

/// What the puzzle allows a coin to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Either,
    Light,
    Heavy,
    Genuine,
}

/// A puzzle that the construction serves, with its coins sorted into kinds.
pub(crate) struct OneFake<'a> {
    pub puzzle: &'a Puzzle,
    /// The coins of each kind.
    coins: [CoinRanges; 4],
    may_have_none: bool,
    asks_direction: bool,
}

impl<'a> OneFake<'a> {
    /// Refuses, with the reason, a puzzle that the construction does not serve.
    pub fn of(puzzle: &'a Puzzle) -> Result<Self> {
        Self::take(puzzle).map_err(refusal)
    }

    fn take(puzzle: &'a Puzzle) -> Result<Self, &'static str> {
        let need = |holds: bool, obstacle| if holds { Ok(()) } else { Err(obstacle) };
        puzzle.check(scope::one_fake_plan)?;
        let (coins, may_have_none) = suspects_of(puzzle);
        need(!may_have_none || puzzle.answer(&[], None).is_some(), "the goal may have no answer")?;
        let question = puzzle.goal().question();
        let asks_direction = question.asks_directions();
        let one_fake = Self { puzzle, coins, may_have_none, asks_direction };
        let is_numbered = one_fake.is_numbered();
        need(puzzle.most_fakes() > 0, "no coin is fake")?;
        need(!is_numbered || one_fake.only_kind().is_some(), "the coins differ in direction")?;
        let has_one_size = puzzle.offsets().map(i32::abs).all_equal();
        let sizes_matter = is_numbered || question.asks_sizes();
        need(has_one_size || !sizes_matter, "the fake may have several sizes")?;
        Ok(one_fake)
    }

    /// Whether the coins get [`digits`], and not the words of a balance.
    fn is_numbered(&self) -> bool {
        self.puzzle.scales().kind.shows_number()
    }

    pub fn are_numbered_bags(&self) -> bool {
        self.is_numbered() && self.puzzle.rules().take > 1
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

    /// Whether a coin that may be either light or heavy can stay off the scale throughout.
    fn may_skip_an_either(&self) -> bool {
        self.count(Kind::Either) > 0 && !self.asks_direction && !self.may_have_none
    }

    /// A lower bound, which holds under any limits on pans and uses.
    pub fn bound(&self) -> Finding {
        if self.is_numbered() { digits::bound(self) } else { dyson::bound(self) }
    }

    /// That bound, and the length of a code within so many rounds, if no limit is in its way.
    pub fn outline(&self, within: u32, watch: &Watch) -> Result<Finding> {
        let (bound, rules) = (self.bound(), self.puzzle.rules());
        let rounds = within.min(bound.lower_bound + 1);
        let has_code = rounds >= bound.lower_bound
            && rules.pan.or(rules.uses).is_none()
            && (self.is_numbered() || dyson::Recipe::new(self, rounds, watch)?.is_some());
        Ok(Finding { planned: has_code.then_some(rounds), ..bound })
    }

    /// A start for the finder, if pans or uses are limited on a balance.
    pub(super) fn draft(&self, rounds: u32, rng: &mut Rng) -> Option<Code> {
        let rules = self.puzzle.rules();
        let is_limited = rules.pan.or(rules.uses).is_some();
        (is_limited && !self.is_numbered()).then(|| sparse::draft(self, rounds, rng))
    }

    /// A code of the bound's length, or failing that a little longer.
    ///
    /// There is none only for a few coins without spares. It may break limits on pans and uses.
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
