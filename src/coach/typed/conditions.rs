//! What a sentence says that a scale shows: `it tips left`, `9 and 10 are not equal`.

use itertools::Itertools;

use super::lexer::{Kind, Token, span};
use super::results::{self, check_length};
use super::vocabulary::{self as words, starts, take, take_last, take_sign};
use super::{Mistake, Parsed, Reader};
use crate::{CoinList, Outcome, Reading, Round, Weighing, Weight};

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Results(Outcome),
    /// The left pan is lighter, even or heavier; or, if that is negated, either of the other two.
    Tilt {
        tilt: Weight,
        is_negated: bool,
    },
    /// The same, said of some coins and perhaps of those that they are compared with.
    Coins {
        coins: Box<[CoinList; 2]>,
        tilt: Weight,
        is_negated: bool,
    },
    /// `the same`, which is an even balance unless it may mean "as before".
    Same,
    /// The pans tip the way that they did before, or else the other way.
    AsBefore(bool),
    /// Any result that has no branch yet.
    Otherwise,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

/// The ways that the left pan has gone in earlier weighings.
#[derive(Clone, Copy, Default)]
pub(super) struct Tilts {
    has_risen: bool,
    has_sunk: bool,
}

impl Tilts {
    pub const UNKNOWN: Self = Self { has_risen: true, has_sunk: true };

    pub fn and(self, outcome: &Outcome) -> Self {
        let has = |tilt| outcome.contains(&Reading::Tilt(tilt));
        Self {
            has_risen: self.has_risen || has(Weight::Light),
            has_sunk: self.has_sunk || has(Weight::Heavy),
        }
    }
}

const SAY_WHICH: &str = "say which pan sank, as in `left is heavier`, or that they balance";

impl Condition {
    /// The tilt, if no weighing is needed to tell it.
    pub fn plain_tilt(&self) -> Option<Weight> {
        match *self {
            Self::Tilt { tilt, is_negated: false } => Some(tilt),
            _ => None,
        }
    }

    /// The weighing that it spells out, as in `1 2 are heavier than 3 4`.
    pub fn weighing(&self) -> Option<Weighing> {
        let Self::Coins { coins, .. } = self else { return None };
        let pans = coins.iter().map(|pan| pan.iter().copied());
        (!coins[1].is_empty()).then(|| Weighing::of_pans(pans))
    }

    /// The outcomes of a round that it stands for. The caller deals with `Otherwise`.
    pub fn outcomes(&self, round: &Round, before: Tilts) -> Result<Vec<Outcome>, String> {
        let (tilt, is_negated) = match (self, before.has_risen, before.has_sunk) {
            (Self::Results(results), ..) => {
                return check_length(results, round.len()).map(|()| vec![results.clone()]);
            }
            (&Self::Tilt { tilt, is_negated }, ..) => (tilt, is_negated),
            (Self::Coins { coins, tilt, is_negated }, ..) => {
                let misfit = "these coins are not a pan of the weighing that this result follows";
                (of_left_pan(&round[0], coins, *tilt).ok_or(misfit)?, *is_negated)
            }
            (Self::Same, false, false) => (Weight::Even, false),
            (Self::Same, ..) => {
                return Err(format!("this may mean even, or as before; {SAY_WHICH}"));
            }
            (&Self::AsBefore(is_same), has_risen, has_sunk) if has_risen != has_sunk => {
                (if has_risen == is_same { Weight::Light } else { Weight::Heavy }, false)
            }
            (Self::AsBefore(_) | Self::Otherwise, ..) => return Err(SAY_WHICH.to_owned()),
        };
        check_length(&[Reading::Tilt(tilt)], round.len())?;
        let tilts = Weight::ALL.into_iter().filter(|&it| (it == tilt) != is_negated);
        Ok(tilts.map(Outcome::from).collect())
    }

    /// The outcome of a round that was made.
    pub fn outcome(&self, round: &Round, before: Tilts) -> Result<Outcome, String> {
        self.outcomes(round, before)?.into_iter().exactly_one().map_err(|_| SAY_WHICH.to_owned())
    }
}

/// What the left pan does when some coins do this, if they are exactly a pan of the weighing. Coins
/// that balance may also be both pans.
fn of_left_pan(weighing: &Weighing, [own, other]: &[CoinList; 2], tilt: Weight) -> Option<Weight> {
    let Weighing { left, right, .. } = weighing;
    let is_on = |near, far| own == near && (other.is_empty() || other == far);
    match tilt {
        Weight::Even if other.is_empty() => {
            own.iter().copied().eq(weighing.coins().sorted()).then_some(tilt)
        }
        _ if is_on(left, right) => Some(tilt),
        _ => is_on(right, left).then(|| tilt.mirrored()),
    }
}

/// Takes words such as `the left pan` off the front.
pub(super) fn take_side(tokens: &mut &[Token]) -> Option<Side> {
    let mut rest = *tokens;
    take(&mut rest, "the");
    let sides = [(words::LEFT, Side::Left), (words::RIGHT, Side::Right)];
    let (_, side) = sides.into_iter().find(|(phrases, _)| take(&mut rest, phrases))?;
    take(&mut rest, words::PAN);
    *tokens = rest;
    Some(side)
}

/// Takes words such as `the scale` off the front, and says whether they were there.
fn take_scale(tokens: &mut &[Token]) -> bool {
    let mut rest = *tokens;
    let is_there =
        take(&mut rest, words::SCALE) || take(&mut rest, "the") && take(&mut rest, words::SCALE);
    if is_there {
        *tokens = rest;
    }
    is_there
}

/// What a condition speaks of.
enum Subject<'t> {
    Scale,
    Side(Side),
    Coins(&'t [Token<'t>]),
}

impl Reader<'_> {
    /// The condition that all of the tokens make, without its `if`.
    pub(super) fn condition(&self, tokens: &[Token]) -> Parsed<Condition> {
        let mut rest = tokens;
        if take(&mut rest, words::RESULT) || take(&mut rest, "the result") {
            _ = take_sign(&mut rest, ":") || take(&mut rest, "is|was");
        }
        let expected = || Mistake::new(span(tokens), "expected a result");
        if rest.last().is_none_or(|it| it.kind == Kind::Joint) {
            return Err(expected());
        }
        let plain = match self.readings(rest) {
            Ok(outcome) if outcome.is_empty() => expected(),
            Ok(outcome) => return Ok(Condition::Results(outcome)),
            Err(mistake) => mistake,
        };
        if self.puzzle.scales().has_beam() {
            return self.tilt_in_words(rest).ok_or(plain);
        }
        let kind = self.puzzle.scales().kind;
        // `weighed 3` and `test 3` name a coin, where `it weighed 3` gives a reading.
        let has_subject = take_scale(&mut rest);
        let may_show = kind.shows_number() && (has_subject || !starts(rest, words::WEIGH));
        let has_verb = take(&mut rest, "is|was") || may_show && take(&mut rest, words::SHOWS);
        if kind.shows_number() {
            take_last(&mut rest, words::GRAMS);
        }
        let is_said = has_verb || !has_subject || kind.senses();
        let outcome = self.outcome(rest, 1).ok().filter(|_| is_said && rest[0].text != ",");
        outcome.map(Condition::Results).ok_or(plain)
    }

    /// What a sentence says of a balance with two pans.
    pub(super) fn tilt_in_words<'t>(&self, mut tokens: &'t [Token<'t>]) -> Option<Condition> {
        let rest = &mut tokens;
        let subject = take_subject(rest);
        take(rest, words::IS);
        let is_negated = take(rest, words::NOT);
        take(rest, "go");
        if let Subject::Scale = subject {
            return of_scale(rest, is_negated).filter(|_| rest.is_empty());
        }
        // `7 is light` is a verdict, so only a side is called light or heavy.
        let is_side = matches!(subject, Subject::Side(_));
        let is_sign = rest.first()?.kind == Kind::Sign;
        let tilt = match () {
            () if is_sign => results::tilt(rest.split_off_first()?)?,
            () if take(rest, words::HEAVIER) || is_side && take(rest, "heavy") => Weight::Heavy,
            () if take(rest, words::LIGHTER) || is_side && take(rest, "light") => Weight::Light,
            () if take(rest, words::EVEN) => Weight::Even,
            () if take(rest, words::SAME) && starts(rest, "as") => Weight::Even,
            () => return None,
        };
        let compares =
            take(rest, words::THAN) || is_sign || tilt == Weight::Even && !rest.is_empty();
        match subject {
            Subject::Side(side) => {
                if compares || tilt == Weight::Even {
                    take_side(rest).filter(|&other| other != side)?;
                }
                let tilt = if side == Side::Left { tilt } else { tilt.mirrored() };
                rest.is_empty().then_some(Condition::Tilt { tilt, is_negated })
            }
            Subject::Coins(own) if compares != rest.is_empty() => {
                let pans = [own, *rest].into_iter().filter(|pan| !pan.is_empty()).collect();
                let Weighing { left, right, .. } = self.weighing(pans).ok()?;
                Some(Condition::Coins { coins: Box::new([left, right]), tilt, is_negated })
            }
            Subject::Coins(_) | Subject::Scale => None,
        }
    }
}

/// Takes the subject off the front. A condition that has none speaks of the scale.
fn take_subject<'t>(tokens: &mut &'t [Token<'t>]) -> Subject<'t> {
    use words::{EVEN, HEAVIER, IS, LIGHTER, NOT, SAME, TIPS, UNEVEN};
    if let Some(side) = take_side(tokens) {
        return Subject::Side(side);
    } else if take_scale(tokens) {
        return Subject::Scale;
    }
    let is_verb = |&at: &usize| {
        let verbs = [IS, NOT, EVEN, SAME, UNEVEN, TIPS, HEAVIER, LIGHTER];
        tokens[at].kind == Kind::Sign || verbs.iter().any(|it| starts(&tokens[at..], it))
    };
    let (coins, rest) = tokens.split_at((0..tokens.len()).find(is_verb).unwrap_or(0));
    *tokens = rest;
    if coins.is_empty() { Subject::Scale } else { Subject::Coins(coins) }
}

/// What is said of the scale as a whole. `it is heavier` names no pan, and is not read.
fn of_scale(tokens: &mut &[Token], is_negated: bool) -> Option<Condition> {
    let even = |is_negated| Some(Condition::Tilt { tilt: Weight::Even, is_negated });
    if take(tokens, words::EVEN) {
        return even(is_negated);
    } else if take(tokens, words::SAME) {
        return (!is_negated).then_some(Condition::Same);
    } else if take(tokens, words::UNEVEN) {
        return even(!is_negated);
    } else if !take(tokens, words::TIPS) {
        return None;
    } else if tokens.is_empty() {
        return even(!is_negated);
    }
    let is_same = take(tokens, words::SAME_WAY);
    if is_same || take(tokens, words::OTHER_WAY) {
        return (!is_negated).then_some(Condition::AsBefore(is_same));
    }
    take(tokens, words::TOWARDS);
    let tilt = if take_side(tokens)? == Side::Left { Weight::Heavy } else { Weight::Light };
    Some(Condition::Tilt { tilt, is_negated })
}
