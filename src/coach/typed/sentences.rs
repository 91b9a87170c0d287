//! Cuts a text into sentences, each of which has to be read in full.

use std::ops::Range;

use super::actions::starts_with_side;
use super::lexer::{Kind, Token, span};
use super::lines::{Indent, Line};
use super::margin::Margin;
use super::notes::{MOST_UNREAD, Notes, Quote};
use super::rounds::{MOST_TRIED, is_separator};
use super::vocabulary::{self, IF, OTHERWISE, starts};
use super::{Mistake, Parsed, Reader};

/// A sentence, or a part of one that makes a step of its own.
pub(super) struct Sentence<'s> {
    pub quote: Quote,
    /// The indentation of its line.
    pub indent: Indent,
    /// Whether it opens its line.
    pub is_first: bool,
    pub margin: Margin,
    /// At least one, without the margin and the full stop.
    pub tokens: &'s [Token<'s>],
}

impl Reader<'_> {
    /// Gives each sentence of a text to `read`, and notes those that it refuses. A title may stand
    /// before the first sentence that is read, and a sign-off after the last if the text `may_sign`.
    pub(super) fn each_sentence(
        &self,
        text: &str,
        may_sign: bool,
        mut read: impl FnMut(&Sentence) -> Parsed<()>,
    ) -> Parsed<Notes> {
        let (mut notes, mut lines) = (Notes::default(), self.lines(text, true).peekable());
        let (mut has_begun, mut has_halves, mut above) = (false, false, Vec::new());
        // A heading on a line of its own belongs to the next sentence.
        let (mut heading, mut sign_offs) = (None::<(Margin, Quote)>, Vec::new());
        while let Some(mut line) = lines.next() {
            if notes.unread.len() >= MOST_UNREAD {
                notes.leave(Quote { line: line.number, span: line.tokens[0].start..text.len() });
                break;
            }
            // In a text that writes its weighings otherwise, `Left:` and `Right:` may be branches.
            let is_half = |next: &Line| self.is_half(&line) && self.is_half(next);
            if let Some(next) = lines.next_if(|next| (has_halves || !has_begun) && is_half(next)) {
                let margin = next.tokens.len() - self.margin(&next.tokens)?.1.len();
                line.tokens.extend(&next.tokens[margin..]);
                has_halves = true;
            }
            for (position, range) in self.cuts(&line.tokens).into_iter().enumerate() {
                let whole = &line.tokens[range];
                let quote = Quote { line: line.number, span: span(whole) };
                let result = self.margin(whole).and_then(|(margin, tokens)| {
                    let margin = heading.take().map_or(margin, |(above, _)| margin.after(above));
                    let tokens = without_stop(tokens);
                    if tokens.is_empty() {
                        heading = Some((margin, quote.clone()));
                        return Ok(());
                    } else if position == 0
                        && self.is_bare_list(whole)
                        && self.is_unfinished(&above)
                    {
                        let cause = "this may go on from the line above; join the two lines";
                        return Err(Mistake::new(span(whole), cause));
                    }
                    let (quote, indent, is_first) = (quote.clone(), line.indent, position == 0);
                    read(&Sentence { quote, indent, is_first, margin, tokens })
                        .map_err(|mistake| self.explain(tokens, mistake))?;
                    if self.may_name_fakes.take() && has_begun {
                        notes.bare_lists.push(Quote { line: line.number, span: span(whole) });
                    }
                    has_begun = true;
                    sign_offs.drain(..).for_each(|(quote, mistake)| notes.refuse(quote, mistake));
                    Ok(())
                });
                match result {
                    Ok(()) => {}
                    Err(mistake) if mistake.is_too_large() => return Err(mistake),
                    Err(_) if !has_begun && vocabulary::is_title(whole) => notes.skip(quote),
                    Err(mistake) if may_sign && vocabulary::is_sign_off(whole) => {
                        sign_offs.push((quote, mistake));
                    }
                    Err(mistake) => notes.refuse(quote, mistake),
                }
                if self.has_unasked_direction.take() {
                    notes.direction.get_or_insert(Quote { line: line.number, span: span(whole) });
                }
            }
            above = line.tokens;
        }
        if let Some((_, quote)) = heading {
            notes.reject(&quote, "nothing follows this heading");
        }
        sign_offs.into_iter().for_each(|(quote, _)| notes.skip(quote));
        Ok(notes)
    }

    /// Whether a line gives one pan, as `Left: 1 2` does.
    fn is_half(&self, line: &Line) -> bool {
        let pan = self.margin(&line.tokens).ok().and_then(|(_, tokens)| starts_with_side(tokens));
        pan.is_some_and(|(_, coins)| self.is_bare_list(coins))
    }

    /// Whether the tokens are nothing but coins, with no sign between two pans.
    pub(super) fn is_bare_list(&self, tokens: &[Token]) -> bool {
        let is_link = |it: &Token| matches!(it.kind, Kind::Joint | Kind::Dash) || it.is("and");
        let is_item = |it: &Token| self.is_listed(it) && !is_separator(it);
        tokens.first().is_some_and(is_item)
            && without_stop(tokens).iter().all(|it| is_item(it) || is_link(it))
    }

    /// Whether a line ends in the coins of a weighing in words, which may have been wrapped.
    fn is_unfinished(&self, tokens: &[Token]) -> bool {
        let words = tokens.rsplit(|it| it.kind == Kind::Colon).next().unwrap_or_default();
        let verbs = [vocabulary::WEIGH, vocabulary::COMPARE];
        tokens.last().is_some_and(|it| self.is_listed(it))
            && (0..words.len()).any(|at| verbs.iter().any(|it| starts(&words[at..], it)))
    }

    /// The sentences of a line. Beside a full stop, these end one: a `;` where it cannot join a
    /// round, a comma before a new condition, and a comma or `then` between two weighings.
    fn cuts(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let scales = self.puzzle.scales();
        let opens_condition = |rest: &[Token]| starts(rest, IF) || starts(rest, OTHERWISE);
        // A margin is short. To give it the rest of the line for each sentence would take quadratic time.
        let after_margin = |at: usize| {
            let end = tokens.len().min(at + MOST_TRIED);
            end - self.margin(&tokens[at..end]).map_or(0, |(_, rest)| rest.len())
        };
        let is_mark = |it: &Token| matches!(it.kind, Kind::Stop | Kind::Semicolon | Kind::Joint);
        if !tokens.iter().any(|it| is_mark(it) || it.is("then if") && it.start > tokens[0].start) {
            return std::iter::once(0..tokens.len()).collect();
        }
        let (mut cuts, mut start, mut at) = (Vec::new(), 0, after_margin(0));
        // The commas since the last `v`, if the sentence has had one.
        let (mut first, mut commas, mut has_semicolon) = (at, None, false);
        while let [token, rest @ ..] = &tokens[at..] {
            let link = usize::from(starts(rest, "and|but"));
            let is_new_weighing = |commas: Option<u32>| {
                let mut later = rest.iter().take_while(|it| !matches!(it.text, "," | "."));
                commas == Some(0)
                    && scales.count == 1
                    && scales.pans == 2
                    && later.any(is_separator)
            };
            let skipped = match token.kind {
                _ if at == first => None,
                // In `1 v 2 2. 1 v 3`, the stop may end the number of a step.
                Kind::Stop => rest
                    .first()
                    .is_none_or(|next| {
                        !(token.touches(next) || next.is_number() && tokens[at - 1].is_number())
                    })
                    .then_some(1),
                // In `1 2; 3 4`, it may part the cells of a table.
                Kind::Semicolon if !has_semicolon && self.is_bare_list(&tokens[first..at]) => None,
                Kind::Semicolon if scales.count == 1 || opens_condition(rest) => Some(1),
                _ if vocabulary::is(&tokens[first..at], OTHERWISE) => None,
                Kind::Joint if token.text != "," => None,
                Kind::Joint if opens_condition(&rest[link..]) => Some(1 + link),
                Kind::Word if token.is("and but") && opens_condition(rest) => Some(1),
                _ if commas.is_none() || opens_condition(&tokens[first..]) => None,
                Kind::Joint if starts(&rest[link..], "then") || is_new_weighing(commas) => Some(1),
                Kind::Word if starts(&tokens[at..], "then|and then") => Some(0),
                _ => None,
            };
            if let Some(skipped) = skipped {
                cuts.push(start..at + usize::from(token.kind == Kind::Stop));
                start = at + skipped;
                at = after_margin(start);
                (first, commas, has_semicolon) = (at, None, false);
                continue;
            } else if is_separator(token) && !token.is_name {
                commas = Some(0);
            } else if token.text == "," {
                commas = commas.map(|count| count + 1);
            }
            has_semicolon |= token.kind == Kind::Semicolon;
            at += 1;
        }
        cuts.extend((start < tokens.len()).then_some(start..tokens.len()));
        cuts
    }
}

pub(super) fn without_stop<'s, 't>(tokens: &'s [Token<'t>]) -> &'s [Token<'t>] {
    match tokens {
        [rest @ .., Token { kind: Kind::Stop, .. }] if !rest.is_empty() => rest,
        _ => tokens,
    }
}
