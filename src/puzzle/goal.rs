//! What each goal asks, and which answers a case accepts.

use std::str::FromStr;

use itertools::{Either, Itertools};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::file::from_word;
use super::{Pattern, Share, Shares, coalesced};
use crate::{Coin, CoinList, Error, Fake, Puzzle, Weight};

/// What a strategy must find out: the `find` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Goal {
    /// Which coins are light and which are heavy.
    #[default]
    FakesAndDirection,
    /// Which coins are fake.
    Fakes,
    /// Whether all the coins together are light, heavy or right.
    Direction,
    /// How many coins are fake.
    Count,
    /// Whether any coin is fake.
    AnyFake,
    /// Any one fake coin.
    OneFake,
    /// Any one genuine coin that is not a spare.
    OneGenuine,
    /// What each coin weighs.
    Weights,
}

/// A verdict. There is one kind for each [`Goal`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// Just these coins are fake.
    FakesAndDirection {
        /// The light ones.
        light: CoinList,
        /// The heavy ones.
        heavy: CoinList,
    },
    /// Just these coins are fake, whichever way.
    Fakes(CoinList),
    /// How all the coins together compare with their true weight.
    Direction(Weight),
    /// So many coins are fake.
    Count(u32),
    /// Whether any coin is fake.
    AnyFake(bool),
    /// This coin is fake; others may be too.
    OneFake(Coin),
    /// This coin is genuine.
    OneGenuine(Coin),
    /// What each coin weighs, without the spares.
    Weights(Vec<i64>),
}

/// The form of a goal, which is all that the engines know of it.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    /// Every fake, each with a label made from its offset. Labels never fall as offsets rise.
    Labels(fn(i32) -> i32),
    /// One fact, made from the number of fakes and the sum of their offsets.
    Fact(fn(i64, i64) -> i64),
    /// Any one coin that is fake, or that is genuine and no spare. A case may accept several
    /// answers, or none.
    Example { is_fake: bool },
}

impl Goal {
    pub(crate) fn question(self) -> Question {
        match self {
            Self::FakesAndDirection => Question::Labels(i32::signum),
            Self::Fakes => Question::Labels(|_| 1),
            Self::Weights => Question::Labels(|offset| offset),
            Self::Direction => Question::Fact(|_, total| total.signum()),
            Self::Count => Question::Fact(|fakes, _| fakes),
            Self::AnyFake => Question::Fact(|fakes, _| fakes.min(1)),
            Self::OneFake => Question::Example { is_fake: true },
            Self::OneGenuine => Question::Example { is_fake: false },
        }
    }
}

impl FromStr for Goal {
    type Err = Error;

    /// Reads the word that a puzzle file uses, such as `one-genuine`.
    fn from_str(word: &str) -> Result<Self, Error> {
        from_word(word)
    }
}

impl Answer {
    /// The goal that it answers.
    pub(crate) fn goal(&self) -> Goal {
        match self {
            Self::FakesAndDirection { .. } => Goal::FakesAndDirection,
            Self::Fakes(_) => Goal::Fakes,
            Self::Direction(_) => Goal::Direction,
            Self::Count(_) => Goal::Count,
            Self::AnyFake(_) => Goal::AnyFake,
            Self::OneFake(_) => Goal::OneFake,
            Self::OneGenuine(_) => Goal::OneGenuine,
            Self::Weights(_) => Goal::Weights,
        }
    }

    /// The coins of a verdict that lists the fakes.
    pub(crate) fn named_fakes(&self) -> Vec<Coin> {
        match self {
            Self::FakesAndDirection { light, heavy } => {
                light.iter().merge(heavy).copied().collect()
            }
            Self::Fakes(fakes) => fakes.to_vec(),
            Self::Direction(_) | Self::Count(_) | Self::AnyFake(_) | Self::Weights(_) => Vec::new(),
            Self::OneFake(_) | Self::OneGenuine(_) => Vec::new(),
        }
    }

    /// The same with another coin as its example, if it gives one.
    pub(crate) fn with_example(&self, renamed: impl FnOnce(Coin) -> Coin) -> Self {
        match *self {
            Self::OneFake(coin) => Self::OneFake(renamed(coin)),
            Self::OneGenuine(coin) => Self::OneGenuine(renamed(coin)),
            Self::FakesAndDirection { .. } | Self::Fakes(_) | Self::Weights(_) => self.clone(),
            Self::Direction(_) | Self::Count(_) | Self::AnyFake(_) => self.clone(),
        }
    }

    /// The coin that it gives as an [example](Question::Example).
    pub(crate) fn example(&self) -> Option<Coin> {
        match *self {
            Self::OneFake(coin) | Self::OneGenuine(coin) => Some(coin),
            Self::FakesAndDirection { .. } | Self::Fakes(_) | Self::Weights(_) => None,
            Self::Direction(_) | Self::Count(_) | Self::AnyFake(_) => None,
        }
    }
}

impl Puzzle {
    /// The answer for a case. Where the goal asks for an example it names that coin, or else the
    /// first that will do.
    pub(crate) fn answer(&self, case: &[Fake], example: Option<Coin>) -> Option<Answer> {
        let coins = |keep: fn(i32) -> bool| {
            case.iter().filter(move |fake| keep(fake.offset)).map(|fake| fake.coin).collect()
        };
        let example = || example.or_else(|| self.examples(case).next());
        Some(match self.goal() {
            Goal::FakesAndDirection => Answer::FakesAndDirection {
                light: coins(i32::is_negative),
                heavy: coins(i32::is_positive),
            },
            Goal::Fakes => Answer::Fakes(coins(|_| true)),
            Goal::Direction => {
                Answer::Direction(Weight::of(case.iter().map(|fake| i64::from(fake.offset)).sum()))
            }
            Goal::Count => Answer::Count(case.len() as u32),
            Goal::AnyFake => Answer::AnyFake(!case.is_empty()),
            Goal::OneFake => Answer::OneFake(example()?),
            Goal::OneGenuine => Answer::OneGenuine(example()?),
            Goal::Weights => Answer::Weights(self.weights_in(case)),
        })
    }

    /// The coins, rising, that may be given as an example in a case.
    pub(crate) fn examples(&self, case: &[Fake]) -> impl Iterator<Item = Coin> {
        let fakes = case.iter().map(|fake| fake.coin);
        match self.goal().question() {
            Question::Labels(_) | Question::Fact(_) => Either::Left(fakes.take(0)),
            Question::Example { is_fake: true } => Either::Left(fakes.take(case.len())),
            Question::Example { is_fake: false } => {
                Either::Right((0..self.coins()).filter(|&coin| self.is_example(coin, case)))
            }
        }
    }

    /// Whether a coin may be given as an example in a case.
    pub(crate) fn is_example(&self, coin: Coin, case: &[Fake]) -> bool {
        let is_fake = case.iter().any(|fake| fake.coin == coin);
        coin < self.coins() && self.goal().question().seeks_fake() == Some(is_fake)
    }

    /// Whether an answer is right in a [case](crate::Case).
    pub fn accepts(&self, answer: &Answer, case: &[Fake]) -> bool {
        answer.example().is_none_or(|coin| self.is_example(coin, case))
            && self.answer(case, answer.example()).as_ref() == Some(answer)
    }

    /// An answer that is right in all these cases.
    pub(crate) fn shared_answer<'a>(
        &self,
        cases: impl Iterator<Item = &'a [Fake]> + Clone,
    ) -> Option<Answer> {
        let first = cases.clone().next()?;
        let example = match self.goal().question() {
            Question::Labels(_) | Question::Fact(_) => {
                let fits = |it: &Answer| cases.clone().skip(1).all(|case| self.accepts(it, case));
                return self.answer(first, None).filter(fits);
            }
            Question::Example { is_fake: true } => (self.examples(first))
                .find(|&coin| cases.clone().all(|case| self.is_example(coin, case))),
            Question::Example { is_fake: false } => {
                let suspects: FxHashSet<Coin> = cases.flatten().map(|fake| fake.coin).collect();
                (0..self.coins()).find(|coin| !suspects.contains(coin))
            }
        };
        self.answer(first, Some(example?))
    }

    /// Whether each case has an answer of its own: no label joins two shares, or two patterns.
    pub(crate) fn answers_are_cases(&self, question: Question) -> bool {
        let labels = self.patterns().iter().map(|it| question.distinct_labels(it.shares()));
        labels.collect::<Option<Vec<_>>>().is_some_and(|all| all.iter().all_unique())
    }

    /// The goal's form, or a simpler one with the same strategies: to name one fake, where there
    /// is always just one, is to name them all.
    pub(crate) fn simplest_question(&self) -> Question {
        let question = self.goal().question();
        let is_always_one = self.patterns().iter().map(Pattern::fake_count).all(|fakes| fakes == 1);
        let names_all = question.seeks_fake() == Some(true) && is_always_one;
        if names_all { Goal::Fakes.question() } else { question }
    }
}

/// What the cases of a pattern answer, up to a renaming within groups. Patterns with different
/// keys share no answer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AnswerKey {
    /// The shares, with labels in place of offsets.
    Labels(Shares),
    Fact(i64),
}

impl Question {
    /// What an answer says of a fake with this offset, if it names all the fakes.
    pub fn label(self, offset: i32) -> Option<i32> {
        match self {
            Self::Labels(label) => Some(label(offset)),
            Self::Fact(_) | Self::Example { .. } => None,
        }
    }

    pub fn names_all_fakes(self) -> bool {
        self.label(1).is_some()
    }

    pub fn asks_directions(self) -> bool {
        self.label(-1) != self.label(1)
    }

    pub fn asks_sizes(self) -> bool {
        self.label(1) != self.label(2)
    }

    /// Whether the coin to name is a fake, if the goal asks for an example.
    pub fn seeks_fake(self) -> Option<bool> {
        match self {
            Self::Example { is_fake } => Some(is_fake),
            Self::Labels(_) | Self::Fact(_) => None,
        }
    }

    /// There is none where the goal asks for an example.
    #[inline]
    pub fn key(self, shares: &[Share]) -> Option<AnswerKey> {
        let sum =
            |each: fn(&Share) -> i64| shares.iter().map(|s| each(s) * i64::from(s.count)).sum();
        match self {
            Self::Labels(label) => Some(AnswerKey::Labels(coalesced(
                shares.iter().map(|share| Share { offset: label(share.offset), ..*share }),
            ))),
            Self::Fact(fact) => Some(AnswerKey::Fact(fact(sum(|_| 1), sum(|s| s.offset.into())))),
            Self::Example { .. } => None,
        }
    }

    /// The shares with labels in place of offsets, if each case of them has an answer of its own.
    pub fn distinct_labels(self, shares: &[Share]) -> Option<Shares> {
        match self.key(shares)? {
            AnswerKey::Labels(labels) => (labels.len() == shares.len()).then_some(labels),
            AnswerKey::Fact(_) => None,
        }
    }

    /// Whether all the cases of these patterns have one and the same answer, given each group's
    /// size. Labels must fill their groups, or else a renaming would give another answer.
    #[inline]
    pub fn has_one_answer<'a>(
        self,
        mut patterns: impl Iterator<Item = &'a [Share]>,
        size: impl Fn(u32) -> u32,
    ) -> bool {
        let first = patterns.next().and_then(|shares| self.key(shares));
        let is_single = first.as_ref().is_some_and(|key| match key {
            AnswerKey::Labels(labels) => labels.iter().all(|it| it.count == size(it.group)),
            AnswerKey::Fact(_) => true,
        });
        is_single && patterns.map(|shares| self.key(shares)).all(|key| key == first)
    }
}
