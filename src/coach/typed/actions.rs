//! What a sentence says to do: `compare 1, 2 with 3, 4`, `put 1 on the left and 2 on the right`.

use itertools::Itertools;
use smallvec::smallvec;

use super::coins::is_noun;
use super::conditions::{Side, take_side};
use super::lexer::{Kind, Token, span};
use super::rounds::{Pans, is_separator};
use super::vocabulary::{
    self, COMPARE, DOER, FROM, IT_IS, MIRROR, NEXT, NOUN, ON, PAN, PUT, TAKE, WEIGH, take,
    take_sign,
};
use super::{Body, Mistake, Parsed, Reader};
use crate::{Puzzle, Round, Step, Weighing};

const COUNTS_COINS: &str = "this gives the sizes of the pans, and a weighing has to name its coins";

/// Takes words such as `Then,` off the front.
pub(super) fn take_lead(tokens: &mut &[Token]) {
    let mut rest = *tokens;
    while take(&mut rest, NEXT) {
        take_sign(&mut rest, ",");
    }
    if !rest.is_empty() {
        *tokens = rest;
    }
}

/// Takes a verb off the front, with its subject, and returns the list that it is from.
pub(super) fn take_verb(tokens: &mut &[Token]) -> Option<&'static str> {
    let mut rest = *tokens;
    if let [doer, after @ ..] = rest
        && !take(&mut rest, DOER)
        && doer.text == "I"
    {
        // `I` may be a coin's name, but no coin stands before a verb.
        rest = after;
    }
    take_lead(&mut rest);
    let verb = [WEIGH, COMPARE, PUT, TAKE].into_iter().find(|verb| take(&mut rest, verb))?;
    *tokens = Some(rest).filter(|rest| !rest.is_empty())?;
    Some(verb)
}

/// The side and the rest of `Left: 1 2`.
pub(super) fn starts_with_side<'t>(mut tokens: &'t [Token<'t>]) -> Option<(Side, &'t [Token<'t>])> {
    let side = take_side(&mut tokens)?;
    take_sign(&mut tokens, ":").then_some((side, tokens))
}

impl Reader<'_> {
    /// What a branch does.
    pub(super) fn body(&self, mut tokens: &[Token]) -> Parsed<Body> {
        let scales = self.puzzle.scales();
        if let [rest @ .., Token { kind: Kind::Colon, .. }] = tokens {
            tokens = rest;
        }
        take_lead(&mut tokens);
        let mut coin = tokens;
        // On one pan, a coin alone is a weighing.
        if (take(&mut coin, IT_IS) || scales.kind.has_two_pans())
            && let Some(verdict) = self.lone_fake(coin)
        {
            return Ok(Body::Verdict(verdict));
        }
        let is_mirror = matches!(tokens, [word] if word.is("mirror"));
        Ok(match tokens {
            [] => Body::Blank,
            [word] if word.is("impossible") && !word.is_name => Body::Impossible,
            _ if is_mirror && !scales.has_beam() => {
                let cause = "only a balance with two pans has an opposite tilt to mirror";
                return Err(Mistake::new(span(tokens), cause));
            }
            _ if is_mirror => Body::Mirror,
            _ if vocabulary::is(tokens, MIRROR) => {
                if !scales.has_beam() || self.only_direction().is_some() {
                    let cause =
                        "in this puzzle heavy and light cannot be swapped; write the branch out";
                    return Err(Mistake::new(span(tokens), cause));
                }
                Body::Mirror
            }
            _ => match self.action(tokens)? {
                Step::Weigh(round) => {
                    take(&mut tokens, NOUN);
                    self.may_name_fakes
                        .set(is_as_few_as_fakes(self.puzzle, &round) && self.is_bare_list(tokens));
                    Body::Weigh(round)
                }
                Step::Answer(answer) => Body::Verdict(answer),
            },
        })
    }

    /// A round or a verdict, in the plain grammar or in words.
    pub(super) fn action(&self, tokens: &[Token]) -> Parsed<Step> {
        if tokens.is_empty() {
            return Err(Mistake::new(0..0, "expected a weighing or a verdict"));
        }
        let plain = match self.step(tokens) {
            Err(mistake) if !mistake.is_too_large() => mistake,
            read => return read,
        };
        let mut rest = tokens;
        take_lead(&mut rest);
        let verb = take_verb(&mut rest);
        let round = match (self.worded_round(rest, verb), verb) {
            (Some(round), _) => round?,
            (None, Some(verb)) if verb != TAKE => self.round(without_brackets(rest))?,
            (None, None) if rest.len() < tokens.len() => return self.step(rest),
            (None, _) => return Err(plain),
        };
        if super::named_for_sizes(self.puzzle, &round).is_some() {
            return Err(Mistake::new(span(rest), COUNTS_COINS).with_model(self.puzzle));
        }
        Ok(Step::Weigh(round))
    }

    /// The round, if the tokens after a verb have one of the forms that the plain grammar lacks.
    fn worded_round(&self, tokens: &[Token], verb: Option<&str>) -> Option<Parsed<Round>> {
        let weighing = match (self.puzzle.scales().pans_of_each(), verb) {
            (1, Some(_)) => self.taken_from_bags(tokens)?,
            (2, _) => {
                let may_part = |at: usize| {
                    let word = &tokens[at..=at];
                    matches!(verb, Some(WEIGH | COMPARE)) && vocabulary::is(word, "with|and")
                        || verb == Some(COMPARE) && vocabulary::is(word, "to")
                };
                let equal = || self.equal_pans(tokens, may_part);
                let is_parted = tokens.iter().any(|it| is_separator(it) && !self.is_listed(it));
                let pans = placed(tokens).or_else(|| labelled(tokens));
                self.weighing(pans.or_else(|| (!is_parted).then(equal)?)?)
            }
            _ => return None,
        };
        Some(weighing.and_then(|weighing| self.alone(weighing, tokens)))
    }

    /// Reads `1 from bag 1, 2 coins from bag 2 and 3 from bag 3`.
    fn taken_from_bags(&self, tokens: &[Token]) -> Option<Parsed<Weighing>> {
        let mut coins = Vec::new();
        for item in tokens.split(|it| it.text == "," || it.is("and")).filter(|it| !it.is_empty()) {
            let [count, words @ .., noun, bag] = item else { return None };
            let count: u32 = count.text.parse().ok()?;
            let words = &words[usize::from(words.first().is_some_and(is_noun))..];
            let bag = self.spelled(bag).ok()?.into_iter().exactly_one().ok()?;
            if !vocabulary::is(words, FROM) || !noun.is("bag") {
                return None;
            } else if let Err(too_many) = self.count_named(count.into(), span(item)) {
                return Some(Err(too_many));
            }
            coins.extend(std::iter::repeat_n(bag, count as usize));
        }
        (!coins.is_empty()).then(|| Ok(Weighing::of_pans([coins])))
    }
}

/// Whether a round has so few coins that a list of them could be meant as the fakes.
pub(super) fn is_as_few_as_fakes(puzzle: &Puzzle, round: &Round) -> bool {
    round.len() == 1 && round[0].coins().count() <= puzzle.most_fakes() as usize
}

/// The arguments of `weigh([1, 2], [3, 4])`.
fn without_brackets<'s, 't>(tokens: &'s [Token<'t>]) -> &'s [Token<'t>] {
    match tokens {
        [open, inside @ .., close] if [open.text, close.text] == ["(", ")"] => {
            if inside.first().is_some_and(|it| it.text == "[") { inside } else { tokens }
        }
        _ => tokens,
    }
}

/// Two lists of coins in the order of their sides, if those are opposite.
fn in_order<'t>(pans: [(Side, &'t [Token<'t>]); 2]) -> Option<Pans<'t>> {
    match pans {
        [(_, []), _] | [_, (_, [])] => None,
        [(Side::Left, left), (Side::Right, right)] | [(Side::Right, right), (Side::Left, left)] => {
            Some(smallvec![left, right])
        }
        _ => None,
    }
}

/// The pans of `1 2 on the left and 3 4 on the right`, or `1 on one side and 2 on the other`.
fn placed<'t>(tokens: &'t [Token<'t>]) -> Option<Pans<'t>> {
    let mut rest = tokens;
    let mut half = |unnamed: &str, its_side: Side| {
        take_sign(&mut rest, ",");
        take(&mut rest, "and|against");
        let coins =
            rest.split_off(..(0..rest.len()).find(|&at| vocabulary::starts(&rest[at..], ON))?)?;
        take(&mut rest, ON);
        let is_unnamed = take(&mut rest, unnamed);
        let side = if is_unnamed { its_side } else { take_side(&mut rest)? };
        take(&mut rest, PAN);
        Some((side, coins))
    };
    let pans = [half("one", Side::Left)?, half("the other", Side::Right)?];
    in_order(pans).filter(|_| rest.is_empty())
}

/// The pans of `Left: 1 2, Right: 3 4`.
fn labelled<'t>(tokens: &'t [Token<'t>]) -> Option<Pans<'t>> {
    let (side, rest) = starts_with_side(tokens)?;
    let (end, second) =
        (0..rest.len()).find_map(|at| Some((at, starts_with_side(&rest[at..])?)))?;
    in_order([(side, &rest[..end]), second])
}
