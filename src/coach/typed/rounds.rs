//! Weighings and rounds: where one pan ends, and which scale is meant.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::coins::{Spelled, is_noun};
use super::lexer::{Kind, Token, is_spaced_dash, span};
use super::vocabulary::{KNOWN_GOOD, take_last};
use super::{Mistake, Parsed, Reader};
use crate::{CoinList, Round, Weighing};

/// A sentence that could be cut in more places than this is not read, which bounds the work.
pub(super) const MOST_TRIED: usize = 64;

pub(super) const UNPARTED: &str = "cannot tell where the left pan ends; write `v` between the pans";

/// The tokens of each pan, from the left.
pub(super) type Pans<'t> = SmallVec<[&'t [Token<'t>]; 2]>;

pub(super) fn is_separator(token: &Token) -> bool {
    token.kind == Kind::Bar || token.is("v vs versus against")
}

/// Takes `on scale 2` off the end.
pub(super) fn without_scale<'t>(
    tokens: &'t [Token<'t>],
) -> (&'t [Token<'t>], Option<&'t Token<'t>>) {
    match tokens {
        [rest @ .., on, scale, number] if !rest.is_empty() && on.is("on") && scale.is("scale") => {
            (rest, Some(number))
        }
        _ => (tokens, None),
    }
}

impl Reader<'_> {
    /// The weighings of a round, each of which has some token.
    pub(super) fn parts<'t>(&self, tokens: &'t [Token<'t>]) -> Parsed<Vec<&'t [Token<'t>]>> {
        let parts = tokens.split(|token| token.kind == Kind::Semicolon).collect_vec();
        let cause = if parts.iter().any(|part| part.is_empty()) {
            "expected a weighing on each side of `;`"
        } else if parts.len() > 1 && self.puzzle.scales().count == 1 {
            "write one weighing a line; `;` is for several scales that are used at once"
        } else {
            return Ok(parts);
        };
        Err(Mistake::new(span(tokens), cause))
    }

    /// Weighings joined by `;`.
    pub(super) fn round(&self, tokens: &[Token]) -> Parsed<Round> {
        let parts = self.parts(tokens)?;
        let weighings = parts.iter().enumerate().map(|(position, part)| {
            let (pans, scale) = without_scale(part);
            let weighing = self.weighing(self.pans(pans)?)?;
            Ok(weighing.on(self.scale(scale, part, (position, parts.len()))?))
        });
        weighings.collect()
    }

    /// The scale that is named, or else the one at the weighing's position in its round.
    pub(super) fn scale(
        &self,
        number: Option<&Token>,
        weighing: &[Token],
        (position, in_round): (usize, usize),
    ) -> Parsed<u32> {
        let scales = self.puzzle.scales();
        let Some(number) = number else {
            if scales.broken > 0 && in_round < scales.count as usize {
                let advice = "a scale may be broken, so say which one this is: add `on scale 1`";
                return Err(Mistake::new(span(weighing), advice));
            }
            return Ok(position as u32 % scales.count);
        };
        let scale = number.text.parse().ok().filter(|scale| (1..=scales.count).contains(scale));
        let cause = || format!("expected a scale from 1 to {}", scales.count);
        Ok(scale.ok_or_else(|| number.mistake(cause()))? - 1)
    }

    /// A weighing as a round of its own, where no scale is named.
    pub(super) fn alone(&self, weighing: Weighing, tokens: &[Token]) -> Parsed<Round> {
        Ok(weighing.on(self.scale(None, tokens, (0, 1))?).into())
    }

    pub(super) fn weighing(&self, mut pans: Pans) -> Parsed<Weighing> {
        // In `against 3 (known good)` the number may be a count, and small letters may be a word.
        // Either would most likely leave the pans unequal.
        let mut must_be_equal = false;
        for pan in &mut pans {
            must_be_equal |= pan.len() > 3 && take_last(pan, KNOWN_GOOD)
                || matches!(pan, [word] if self.is_small_run(word));
        }
        let with_model = |mistake: Mistake| mistake.with_model(self.puzzle);
        let together = pans.iter().map(|pan| self.run_together(pan)).collect::<Option<_>>();
        let coins: SmallVec<[CoinList; 2]> = match together {
            Some(coins) if pans.iter().map(|pan| pan[0].text.len()).all_equal() => coins,
            _ => (0..pans.len()).map(|at| self.pan(&pans, at).map_err(with_model)).try_collect()?,
        };
        self.check_one_notation(&pans)?;
        if must_be_equal && !coins.iter().map(|pan| pan.len()).all_equal() {
            let cause = "the pans are unequal; if that is meant, write each coin and nothing else";
            return Err(Mistake::new(span(&pans.concat()), cause));
        }
        Ok(Weighing::of_pans(coins.iter().map(|pan| pan.iter().copied())))
    }

    fn pan(&self, pans: &Pans, at: usize) -> Parsed<CoinList> {
        if matches!(pans[at], [word] if word.is("nothing")) {
            return Ok(CoinList::default());
        }
        let is_noun = matches!(pans[at], [word] if is_noun(word) && !self.is_listed(word));
        let coins = if is_noun { CoinList::default() } else { self.coins(pans[at])? };
        if coins.is_empty() {
            let side = if pans.len() == 2 { ["the left", "the right"][at] } else { "this" };
            let cause =
                format!("{side} pan is not empty, and names no coins; an empty one is `nothing`");
            return Err(Mistake::new(span(pans[at]), cause));
        }
        Ok(coins)
    }

    /// Parts the pans.
    pub(super) fn pans<'t>(&self, tokens: &'t [Token<'t>]) -> Parsed<Pans<'t>> {
        if let pans @ 3.. = self.puzzle.scales().pans as usize {
            return self.many_pans(tokens, pans);
        }
        match (self.separator(tokens)?, self.puzzle.scales().kind.has_two_pans()) {
            (None, false) => Ok(smallvec![tokens]),
            (Some(at), false) => Err(tokens[at].mistake("this scale has one pan")),
            (Some(at), _) => around(tokens, at),
            (None, _) => {
                let pans = two_words(tokens).filter(|pans| !self.is_english(pans));
                let pans = pans.or_else(|| self.equal_pans(tokens, |at| self.may_part(tokens, at)));
                pans.ok_or_else(|| match tokens.iter().find(|token| token.kind == Kind::Sign) {
                    Some(sign) => sign.mistake("expected a weighing, without its result"),
                    None => Mistake::new(span(tokens), UNPARTED).with_model(self.puzzle),
                })
            }
        }
    }

    /// Whether two words without a `v` are more like English than like pans, as `THE END` is.
    fn is_english(&self, pans: &Pans) -> bool {
        let [[left], [right]] = pans[..] else { return false };
        let shares = |(left, right): (Spelled, Spelled)| {
            left.len() + right.len() > 2 && left.iter().any(|coin| right.contains(coin))
        };
        let coins = self.spelled(left).ok().zip(self.spelled(right).ok());
        coins.is_some_and(shares) && self.puzzle.rules().take <= 1
    }

    /// Whether a sign may stand for `v`. A dash may not where it could make a range, and no sign may
    /// in what could be a date or a time, such as `3/4`.
    fn may_part(&self, tokens: &[Token], at: usize) -> bool {
        let [before, sign, after] = &tokens[at - 1..at + 2] else { return false };
        let is_spaced = !before.touches(sign) && !sign.touches(after);
        match sign.kind {
            Kind::Dash if is_spaced_dash(tokens, at) => tokens.len() > 3,
            Kind::Dash => self.spelled(before).is_ok_and(|coins| coins.len() > 1),
            Kind::Colon | Kind::Mark if matches!(sign.text, ":" | "/" | "^") => {
                is_spaced || tokens.len() > 3 || !before.is_number()
            }
            Kind::Joint => (before.kind, sign.text, after.kind) == (Kind::Close, ",", Kind::Open),
            _ => false,
        }
    }

    /// The pans, if exactly one of the places that `may_part` them gives pans of equal size.
    pub(super) fn equal_pans<'t>(
        &self,
        tokens: &'t [Token<'t>],
        may_part: impl Fn(usize) -> bool,
    ) -> Option<Pans<'t>> {
        let places = (1..tokens.len().saturating_sub(1)).filter(|&at| may_part(at)).collect_vec();
        let is_equal = |pans: &Pans| {
            self.weighing(pans.clone()).is_ok_and(|it| it.left.len() == it.right.len())
        };
        let tried = places.iter().filter(|_| places.len() <= MOST_TRIED);
        tried.filter_map(|&at| around(tokens, at).ok()).filter(is_equal).exactly_one().ok()
    }

    /// So many pans, parted by bars if there are any, and else by words.
    fn many_pans<'t>(&self, tokens: &'t [Token<'t>], count: usize) -> Parsed<Pans<'t>> {
        let has_bars = tokens.iter().any(|token| token.kind == Kind::Bar);
        let parts =
            |token: &Token| if has_bars { token.kind == Kind::Bar } else { is_separator(token) };
        let pans: Pans = tokens.split(parts).collect();
        if pans.len() == count && pans.iter().all(|pan| !pan.is_empty()) {
            return Ok(pans);
        }
        let cause =
            format!("expected {count} pans with `v` between them; `nothing` is an empty one");
        Err(Mistake::new(span(tokens), cause))
    }

    /// The position of the word between the pans. A `v` that could be a coin is that word only
    /// if nothing else can be.
    fn separator(&self, tokens: &[Token]) -> Parsed<Option<usize>> {
        let (maybe, sure): (Vec<_>, Vec<_>) =
            tokens.iter().positions(is_separator).partition(|&at| self.is_listed(&tokens[at]));
        let stands_apart = |&at: &usize| {
            let sides = [at.checked_sub(1).map(|before| &tokens[before]), tokens.get(at + 1)];
            let is_tied =
                |side: &Token| matches!(side.kind, Kind::Dash | Kind::Times | Kind::Joint);
            sides.iter().all(|side| side.is_some_and(|side| !is_tied(side)))
        };
        let (candidates, cause) = match self.puzzle.scales().kind.has_two_pans() {
            _ if !sure.is_empty() => (sure, "a weighing has two pans at most"),
            false => return Ok(None),
            true => (
                maybe.into_iter().filter(stands_apart).collect(),
                "this may be a coin or part the pans; write `|` between the pans",
            ),
        };
        match candidates[..] {
            [_, second, ..] => Err(tokens[second].mistake(cause)),
            _ => Ok(candidates.first().copied()),
        }
    }
}

/// The pans on each side of a token.
pub(super) fn around<'t>(tokens: &'t [Token<'t>], at: usize) -> Parsed<Pans<'t>> {
    let pans: Pans = smallvec![&tokens[..at], &tokens[at + 1..]];
    if pans.iter().any(|pan| pan.is_empty()) {
        return Err(tokens[at].mistake("expected coins on each side of this, or `nothing`"));
    }
    Ok(pans)
}

/// The pans of exactly two words. A bracket counts as one word.
fn two_words<'t>(tokens: &'t [Token<'t>]) -> Option<Pans<'t>> {
    let mut depth = 0;
    let gaps = tokens.iter().tuple_windows().positions(|(before, after)| {
        depth += i32::from(before.kind == Kind::Open) - i32::from(before.kind == Kind::Close);
        let between_brackets = (before.kind, after.kind) == (Kind::Close, Kind::Open);
        depth == 0 && (before.end() < after.start || between_brackets)
    });
    let (left, right) = tokens.split_at(gaps.exactly_one().ok()? + 1);
    let ends = [left.last()?, right.first()?];
    ends.iter()
        .all(|end| matches!(end.kind, Kind::Word | Kind::Quoted | Kind::Open | Kind::Close))
        .then(|| smallvec![left, right])
}
