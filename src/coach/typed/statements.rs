//! A strategy as a run of statements: each a condition, and what is done after it.

use itertools::Itertools;
use oddcoin_model::english::with_commas;

use super::actions::take_lead;
use super::conditions::Condition;
use super::lexer::{Kind, Token, is_spaced_dash, span};
use super::lines::Indent;
use super::margin::Margin;
use super::notes::{Notes, Quote};
use super::plan::plan;
use super::rounds::MOST_TRIED;
use super::sentences::Sentence;
use super::vocabulary::{self, IF, OTHERWISE, take};
use super::{Body, Mistake, Parsed, Reader, Script};
use crate::limits;

/// The most lines in a strategy.
pub(super) const MOST_LINES: usize = 5_000_000;

pub(super) const NEEDS_RESULT: &str = "expected the result that leads here, as in `<: 1 v 2`";

pub(super) struct Statement {
    pub quote: Quote,
    /// The line of its body, which may come after that of its condition.
    pub line: usize,
    pub indent: Indent,
    /// Whether it opens its line, so that the indentation is its own.
    pub is_first: bool,
    pub margin: Margin,
    pub condition: Option<Condition>,
    /// `None` for a line that was not read, which keeps the lines below it from hanging elsewhere.
    pub body: Option<Body>,
    /// At least the number of coins that its body names.
    pub size: u64,
}

impl Statement {
    pub fn weighs(&self) -> bool {
        matches!(self.body, Some(Body::Weigh(_)))
    }

    pub fn too_deep(&self) -> Mistake {
        let most = with_commas(limits::WEIGHINGS);
        Mistake::too_large(self.quote.span.clone(), format!("a strategy may take {most} weighings"))
    }

    pub fn too_long(&self) -> Mistake {
        let most = with_commas(MOST_LINES as u64);
        Mistake::too_large(self.quote.span.clone(), format!("a strategy may have {most} lines"))
    }
}

pub(super) fn repeats(earlier: usize) -> String {
    format!("line {earlier} already says what follows this result")
}

impl Reader<'_> {
    /// As much of a strategy as can be read from its sentences.
    pub(super) fn script(&self, text: &str) -> Parsed<(Option<Script>, Notes)> {
        let mut statements = Vec::<Statement>::new();
        // The conditions that have nothing after them, not even a colon.
        let mut dangling = Vec::new();
        let mut notes = self.each_sentence(text, true, |sentence| {
            let Sentence { ref quote, indent, is_first, margin, tokens } = *sentence;
            if statements.is_empty() && self.define_groups(tokens) {
                return Ok(());
            }
            let (quote, line) = (quote.clone(), quote.line);
            let named = self.named.get();
            let read = self.statement(tokens);
            let size = self.named.get() - named + tokens.len() as u64;
            let (condition, body) = (None, None);
            let mut statement =
                Statement { quote, line, indent, is_first, margin, condition, body, size };
            let (condition, body) = match (read, statements.last_mut()) {
                (Ok((None, body)), Some(last))
                    if matches!(last.body, Some(Body::Blank))
                        && indent.narrow >= last.indent.narrow =>
                {
                    (last.body, last.line, last.size) = (Some(body), line, size);
                    last.quote.span.end = statement.quote.span.end;
                    dangling.pop_if(|at| *at + 1 == statements.len());
                    return Ok(());
                }
                (Ok((None, body @ Body::Weigh(_))), None) => (None, body),
                (Ok((None, body @ Body::Verdict(_))), None) if tokens.len() > 1 => (None, body),
                (Ok(_), None) => {
                    let cause = "a strategy starts with a weighing, not a result";
                    return Err(Mistake::new(span(tokens), cause).with_model(self.puzzle));
                }
                (Ok(read), Some(_)) => read,
                (Err(mistake), last) => {
                    if is_first && last.is_some() {
                        statements.push(statement);
                    }
                    return Err(mistake);
                }
            };
            if statements.len() == MOST_LINES {
                return Err(statement.too_long());
            } else if matches!(body, Body::Blank) && tokens[tokens.len() - 1].kind == Kind::Word {
                dangling.push(statements.len());
            }
            (statement.condition, statement.body) = (condition, Some(body));
            statements.push(statement);
            Ok(())
        })?;
        for at in dangling {
            statements[at].body = None;
            notes.reject(&statements[at].quote, "nothing says what to do after this result");
        }
        let read = statements.iter().filter(|it| it.body.is_some());
        let script = match read.take_while(|it| it.condition.is_none() && it.weighs()).count() {
            _ if statements.is_empty() => None,
            0 | 1 => Some(Script::Tree(self.tree(&statements, &mut notes)?)),
            _ => Some(plan(statements, &mut notes)?),
        };
        Ok((script, notes))
    }

    /// Reads a sentence as a body alone, or else as a condition and a body, if exactly one place
    /// parts it into those.
    fn statement(&self, mut tokens: &[Token]) -> Parsed<(Option<Condition>, Body)> {
        if let Some(colon) = tokens.iter().position(|it| it.kind == Kind::Colon)
            && let Ok(condition) = self.condition(&tokens[..colon])
        {
            return Ok((Some(condition), self.consequence(&tokens[colon..])?));
        }
        let mut closest = match self.body(tokens) {
            Err(mistake) if !mistake.is_too_large() => mistake,
            body => return Ok((None, body?)),
        };
        take_lead(&mut tokens);
        let mut rest = tokens;
        let is_otherwise = take(&mut rest, OTHERWISE);
        let otherwise = is_otherwise.then(|| Ok((Condition::Otherwise, self.consequence(rest)?)));
        let has_if = take(&mut tokens, IF);
        let cuts = (1..=tokens.len()).filter(|&at| self.may_end_condition(tokens, at, has_if));
        let cuts = cuts.take(MOST_TRIED + 1).collect_vec();
        let tried = cuts.iter().filter(|_| cuts.len() <= MOST_TRIED).filter_map(|&at| {
            let condition = self.condition(&tokens[..at]).ok()?;
            Some(self.consequence(&tokens[at..]).map(|body| (condition, body)))
        });
        let (readings, mistakes): (Vec<_>, Vec<_>) =
            otherwise.into_iter().chain(tried).partition_result();
        if let Some(mistake) = mistakes.into_iter().next_back() {
            closest = mistake;
        } else if has_if && !tokens.is_empty() {
            let cause = "this condition names no result that can be read here";
            closest = Mistake::new(span(tokens), cause);
        }
        match readings.into_iter().at_most_one() {
            Ok(Some((condition, body))) => Ok((Some(condition), body)),
            Ok(None) => Err(closest),
            Err(_) => {
                let cause = "cannot tell where the condition ends; write `:` after it";
                Err(Mistake::new(span(tokens), cause))
            }
        }
    }

    /// Whether a condition may end before the token at a position. Without `if` it needs a mark,
    /// unless it is a sign, and it cannot be a bare number, which may be a coin.
    fn may_end_condition(&self, tokens: &[Token], at: usize, has_if: bool) -> bool {
        let (last, next) = (&tokens[at - 1], tokens.get(at));
        let is_marked = next.is_none_or(is_mark) || is_spaced_dash(tokens, at);
        if has_if {
            return is_marked
                || !self.is_listed(last)
                || next.is_some_and(|it| !self.is_listed(it));
        }
        let is_signs = last.kind == Kind::Sign && next.is_some_and(|it| it.kind != Kind::Sign);
        is_signs || is_marked && (self.puzzle.scales().has_beam() || !tokens[0].is_number())
    }

    /// The body that follows a condition, with the marks and the heading between the two.
    fn consequence(&self, mut tokens: &[Token]) -> Parsed<Body> {
        if let [mark, rest @ ..] = tokens
            && (is_mark(mark)
                || mark.kind == Kind::Dash && rest.first().is_some_and(|it| !mark.touches(it)))
        {
            tokens = rest;
        }
        if vocabulary::is(tokens, "then") {
            return Ok(Body::Blank);
        }
        // A heading with nothing after it, as in `if so, step 3`, is a jump.
        let headed = self.heading(tokens).map(|(_, rest)| rest).filter(|rest| !rest.is_empty());
        self.body(headed.unwrap_or(tokens))
    }
}

fn is_mark(token: &Token) -> bool {
    token.kind == Kind::Colon || matches!(token.text, "," | "?")
}
