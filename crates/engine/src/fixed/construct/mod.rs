//! Codes that are written down without a search through the coins. This file has those for one fake.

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

/// The weighings in which a coin lies, each with its side.
type Word = Vec<(usize, i32)>;

/// What the puzzle allows a coin to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Either,
    Light,
    Heavy,
    Genuine,
}

/// A puzzle that the construction serves, with its coins sorted into kinds.
pub struct OneFake<'a> {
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

    /// Whether the coins get [`digits`], and not the words of a balance.
    fn is_numbered(&self) -> bool {
        !self.puzzle.scales().kind.tilts()
    }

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

    /// A start for the finder, if a scale may tell so many `lies` or has limits on pans or uses. Its
    /// runs lie far enough apart, but its pans may be unequal or overfull.
    pub(super) fn draft(
        &self,
        rounds: u32,
        lies: u32,
        seed: u64,
        mut meter: Meter,
    ) -> Option<Code> {
        let (rules, rng) = (self.puzzle.rules(), &mut Rng::with_seed(seed));
        if lies > 0 && self.is_numbered() {
            return digits::far_apart(self, rounds, lies, &mut meter);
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

    /// Gives the coins these words and their opposites.
    fn with_words(&self, rounds: u32, mut words: impl Iterator<Item = Word>) -> Code {
        let mut columns = Column::in_turn(rounds, self.puzzle.all_coins());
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
