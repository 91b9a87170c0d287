//! What people put in front of a sentence: a bullet, a number, or a heading such as `Step 2:`.

use super::lexer::{Kind, Token, is_spaced_dash, span};
use super::rounds::is_separator;
use super::vocabulary::{CASE, RANK, TURN, starts, take, take_sign};
use super::{Mistake, Parsed, Reader};

const BULLETS: [&str; 13] =
    ["-", "–", "—", "+", "*", "•", "◦", "▪", "‣", "·", "●", "○", "\u{f0b7}"];

/// What a margin says of its sentence.
#[derive(Clone, Copy, Default)]
pub(super) struct Margin {
    /// The number of the step.
    pub number: Option<u32>,
    /// Whether it marks one of several alternatives, as `Case 2:` and `2b.` do.
    pub is_case: bool,
    /// Whether it marks an item of a list, with a bullet or a letter.
    pub is_item: bool,
}

impl Margin {
    /// With what a margin before it says, such as a heading on a line of its own.
    pub fn after(self, earlier: Self) -> Self {
        Self {
            number: earlier.number.or(self.number),
            is_case: self.is_case || earlier.is_case,
            is_item: self.is_item || earlier.is_item,
        }
    }

    /// Refuses a weighing of a plan or a log that is marked as an alternative, and not as the step
    /// after the `last`. Markdown lets every item of a list have the number 1.
    pub fn check_order(self, last: &mut Option<Self>) -> Result<(), &'static str> {
        let before = last.replace(self);
        match before.and_then(|it| it.number).zip(self.number) {
            _ if self.is_case || self.is_item && before.is_some_and(|it| !it.is_item) => {
                Err("this is marked as one of several cases, but has no condition")
            }
            Some((before, own)) if own <= before && before > 1 => {
                Err("the weighings are not numbered in rising order")
            }
            _ => Ok(()),
        }
    }
}

impl Reader<'_> {
    /// The margin that some tokens start with, and the tokens after it.
    pub(super) fn margin<'t>(&self, all: &'t [Token<'t>]) -> Parsed<(Margin, &'t [Token<'t>])> {
        let bullet = Margin { is_item: self.has_bullet(all), ..Margin::default() };
        let tokens = &all[usize::from(bullet.is_item)..];
        let (number, tokens) = self.number(tokens)?.unwrap_or((Margin::default(), tokens));
        let (heading, tokens) = self.heading(tokens).unwrap_or((Margin::default(), tokens));
        Ok((heading.after(number).after(bullet), tokens))
    }

    fn has_bullet(&self, tokens: &[Token]) -> bool {
        let [bullet, next, rest @ ..] = tokens else { return false };
        let kind = self.puzzle.scales().kind;
        let may_be_negative =
            kind.shows_number() && (kind.has_two_pans() || self.puzzle.weight(0).is_none());
        let may_be_minus = may_be_negative
            && bullet.kind == Kind::Dash
            && next.is_number()
            && rest.first().is_none_or(|it| it.kind == Kind::Colon);
        BULLETS.contains(&bullet.text) && !bullet.is_name && !bullet.touches(next) && !may_be_minus
    }

    /// Reads `1.`, `b)`, `(2)`, `1.2` or `3rd:`.
    fn number<'t>(&self, tokens: &'t [Token<'t>]) -> Parsed<Option<(Margin, &'t [Token<'t>])>> {
        let mut rest = tokens;
        let is_bracketed = take_sign(&mut rest, "(");
        if let [rank, after @ ..] = tokens
            && is_rank(rank)
            && !starts(after, TURN)
            && (after.first().is_some_and(|it| it.text == ":") || !starts(tokens, RANK))
        {
            rest = after;
            take_sign(&mut rest, ":");
            return Ok(Some((Margin::default(), rest)));
        }
        let Some(margin) = label(&mut rest) else { return Ok(None) };
        let [mark, next, after @ ..] = rest else { return Ok(None) };
        let is_ended = match mark.text {
            ")" if is_bracketed => {
                let is_alike = tokens[1].is_number() == next.is_number() && self.is_listed(next);
                if is_alike && next.kind == Kind::Word && self.is_listed(&tokens[1]) {
                    let advice = "this may be a coin or the line's number; number a line as `1.`";
                    return Err(Mistake::new(span(&tokens[..3]), advice));
                }
                next.kind == Kind::Word && !is_separator(next)
            }
            _ if is_bracketed => false,
            ")" => true,
            "." => !mark.touches(next) || !next.is_number(),
            // On other scales, `1:` is a reading.
            ":" => {
                let is_label = tokens[0].touches(mark) && !mark.touches(next) && !after.is_empty();
                self.puzzle.scales().has_beam() && margin.number.is_some() && is_label
            }
            _ => false,
        };
        // `1.2` needs no mark to end it, if a word follows.
        let is_dotted = tokens.len() - rest.len() > 2 && mark.text.starts_with(char::is_alphabetic);
        Ok((is_ended || is_dotted).then(|| (margin, &rest[usize::from(is_ended)..])))
    }

    /// Reads `Weighing [2]:`, `Case 1a.`, `W2:` or `First weighing:`.
    pub(super) fn heading<'t>(&self, tokens: &'t [Token<'t>]) -> Option<(Margin, &'t [Token<'t>])> {
        let word = tokens.first().filter(|it| it.kind == Kind::Word && !it.is_number())?;
        let mut rest = tokens;
        let is_case = take(&mut rest, CASE);
        let mut needs_colon = false;
        let margin = if is_case || take(&mut rest, TURN) {
            bracketed_label(&mut rest)?
        } else if take(&mut rest, "weigh|test") {
            needs_colon = true;
            bracketed_label(&mut rest).filter(|it| it.number.is_some())?
        } else if is_rank(word) && starts(&tokens[1..], TURN) {
            rest = &tokens[2..];
            Margin::default()
        } else {
            let number = word.text.strip_prefix(['W', 'w']).filter(|_| !word.is_name)?.parse();
            (rest, needs_colon) = (&tokens[1..], true);
            Margin { number: Some(number.ok()?), ..Margin::default() }
        };
        let mark = rest.first().map(|it| it.kind);
        let is_marked = matches!(mark, Some(Kind::Colon | Kind::Stop | Kind::Close))
            || is_spaced_dash(tokens, tokens.len() - rest.len());
        rest = &rest[usize::from(is_marked)..];
        let is_heading = match needs_colon {
            // `Weigh 3: 29` and `Test 3: yes` give a result, and `Weigh 3: 4` two pans.
            true => {
                let may_be_pan = rest.len() == 1 && self.puzzle.scales().kind.has_two_pans();
                mark == Some(Kind::Colon) && !may_be_pan && self.condition(rest).is_err()
            }
            // `Weighing 1 v 2` and `Weighing 1 2 v 3 4` have no number.
            false => {
                let is_word = |it: &Token| it.kind == Kind::Word && !self.is_listed(it);
                is_marked || rest.first().is_none_or(|it| is_word(it) && !word.is("weighing"))
            }
        };
        is_heading.then_some((Margin { is_case: is_case || margin.is_case, ..margin }, rest))
    }
}

/// Whether a word is such as `second` or `2nd`.
pub(super) fn is_rank(word: &Token) -> bool {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.text.strip_suffix(end));
    digits.is_some_and(|it| it.parse::<u32>().is_ok()) && !word.is_name || starts(&[*word], RANK)
}

/// Takes a label off the front, which may stand in brackets.
fn bracketed_label(tokens: &mut &[Token]) -> Option<Margin> {
    let is_bracketed = take_sign(tokens, "[");
    label(tokens).filter(|_| !is_bracketed || take_sign(tokens, "]"))
}

/// Takes a label such as `2`, `b`, `iv`, `2b` or `1.2.3` off the front.
fn label(tokens: &mut &[Token]) -> Option<Margin> {
    let is_part = |token: &Token| {
        let letters = token.text.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_short = letters.len() < 2 && letters.bytes().all(|b| b.is_ascii_alphabetic());
        token.kind == Kind::Word && is_short || token.is("ii iii iv")
    };
    let goes_on = |[before, stop, next]: &&[Token; 3]| {
        stop.text == "." && before.touches(stop) && stop.touches(next) && is_part(next)
    };
    let first = *tokens.first().filter(|it| is_part(it))?;
    let more = tokens.array_windows().step_by(2).take_while(goes_on).count();
    *tokens = &tokens[1 + 2 * more..];
    let is_case =
        more > 0 || !first.is_number() && first.text.starts_with(|c: char| c.is_ascii_digit());
    Some(Margin { number: first.text.parse().ok(), is_case, is_item: !first.is_number() })
}
