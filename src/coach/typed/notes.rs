//! What a reader could not read, passed over or guessed, and the refusals that follow from that.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use itertools::Itertools;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::words::spelt_out;

use super::Mistake;
use super::lines::raw_lines;

/// After so many sentences that cannot be read, the rest of a text is not tried.
pub(super) const MOST_UNREAD: usize = 200;
/// So many lines, at most, are named in one message.
const LINES_SHOWN: usize = 10;
/// So many characters of a sentence, at most, are quoted in a message.
const QUOTED_WIDTH: usize = 120;

const UNJUDGED_DIRECTIONS: &str =
    "The puzzle does not ask for directions, so those in the verdicts were not judged.";

/// Some words of a text.
#[derive(Clone)]
pub(super) struct Quote {
    /// The line on which they start, from 1.
    pub line: usize,
    pub span: Range<usize>,
}

/// Words that are not part of what was read.
#[derive(Clone)]
pub(super) struct Unread {
    quote: Quote,
    /// `None` where the fault lies with other words, such as those that a branch hangs from.
    mistake: Option<Mistake>,
}

impl Unread {
    pub fn new(quote: &Quote, cause: impl Into<String>) -> Self {
        Self { quote: quote.clone(), mistake: Some(Mistake::new(quote.span.clone(), cause)) }
    }
}

#[derive(Default)]
pub(in crate::coach) struct Notes {
    pub(super) unread: Vec<Unread>,
    /// Titles and sign-offs.
    skipped: Vec<Quote>,
    /// The header of a table, and the headings of its columns that were passed over.
    pub(super) columns: Option<(Quote, Vec<String>)>,
    /// A branch that was hung from the first weighing, but may be meant for a later one.
    pub(super) guess: Option<Unread>,
    /// The weighings that are only a few coins, as in `yes: 3`, and so may be meant as verdicts.
    pub(super) bare_lists: Vec<Quote>,
    /// The first verdict that gives a direction which the goal does not ask for.
    pub(super) direction: Option<Quote>,
}

impl Notes {
    pub(super) fn refuse(&mut self, quote: Quote, mistake: Mistake) {
        self.unread.push(Unread { quote, mistake: Some(mistake) });
    }

    /// Notes words that make sense, but not in their place.
    pub(super) fn reject(&mut self, quote: &Quote, cause: impl Into<String>) {
        self.unread.push(Unread::new(quote, cause));
    }

    /// Notes words that are left out because of a fault elsewhere.
    pub(super) fn leave(&mut self, quote: Quote) {
        self.unread.push(Unread { quote, mistake: None });
    }

    pub(super) fn skip(&mut self, quote: Quote) {
        self.skipped.push(quote);
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unread.is_empty()
    }

    pub fn has_unjudged_directions(&self) -> bool {
        self.direction.is_some()
    }

    /// Refuses a text that was not read in full. `reading` gives the part that was.
    pub(super) fn refuse_unread(
        &self,
        text: &str,
        reading: impl FnOnce() -> Option<String>,
    ) -> Result<()> {
        if self.is_complete() {
            return Ok(());
        }
        let unread = self.unread.iter().sorted_by_key(|it| it.quote.span.start).collect_vec();
        let mut quotes = String::from("\nThese words were not read:");
        for Unread { quote, .. } in unread.iter().take(LINES_SHOWN) {
            let words = text[quote.span.clone()].split_whitespace().join(" ");
            let shown = words.chars().take(QUOTED_WIDTH).collect::<String>();
            let more = if shown.len() < words.len() { " ..." } else { "" };
            _ = write!(quotes, "\n  line {}: {}{more}", quote.line, spelt_out(&shown));
        }
        if unread.len() > LINES_SHOWN {
            quotes += "\n  and more";
        }
        quotes +=
            "\nWrite them in the plain grammar, or put `#` in front of what is only a remark.";
        // The reading keeps the unread words as comments, so that the user can mend them there.
        let reading = reading().map(|mut reading| {
            for Unread { quote, .. } in &unread {
                for ((_, words), line) in raw_lines(&text[quote.span.clone()]).zip(quote.line..) {
                    _ = writeln!(reading, "# Not read, line {line}: {}", spelt_out(words.trim()));
                }
            }
            reading
        });
        let first = unread.iter().find_map(|it| it.mistake.clone());
        let first =
            first.unwrap_or(Mistake::new(unread[0].quote.span.clone(), "this has no place"));
        Err(not_judged(text, first, &quotes, reading))
    }

    /// Refuses a text of which anything was passed over or guessed.
    pub(super) fn refuse_loose(&self, text: &str, reading: impl FnOnce() -> String) -> Result<()> {
        let strict = |quote: &Quote, what| {
            Mistake::new(
                quote.span.clone(),
                format!("a strict reading passes over nothing, {what}"),
            )
        };
        let skipped = self.skipped.first().map(|it| strict(it, "so put `#` in front of this"));
        let columns =
            self.columns.as_ref().map(|it| strict(&it.0, "and this table has more columns"));
        let direction =
            self.direction.as_ref().map(|it| strict(it, "and no direction is asked for"));
        let guess = self.guess.as_ref().and_then(|it| it.mistake.clone());
        match skipped.or(columns).or(direction).or(guess) {
            Some(first) => Err(not_judged(text, first, "", Some(reading() + &self.as_comments()))),
            None => Ok(()),
        }
    }

    /// The refusal that takes the place of "wrong", where the fault may lie with a guess.
    pub fn doubt(&self, text: &str, reading: impl FnOnce() -> String) -> Option<Error> {
        let guess = self.guess.as_ref()?.mistake.clone()?;
        Some(not_judged(text, guess, "", Some(reading() + &self.as_comments())))
    }

    /// Refuses a strategy in which a bare list of coins was read as a weighing on one of the
    /// `needless` lines, where the verdict is already known. It was most likely meant as that verdict.
    pub fn refuse_bare_verdict(
        &self,
        text: &str,
        needless: &BTreeSet<usize>,
        reading: impl FnOnce() -> String,
    ) -> Result<()> {
        let Some(quote) = self.bare_lists.iter().find(|it| needless.contains(&it.line)) else {
            return Ok(());
        };
        let cause =
            "this may be a verdict or a weighing; write `is fake` after it, or `weigh` in front";
        Err(not_judged(text, Mistake::new(quote.span.clone(), cause), "", Some(reading())))
    }

    /// A sentence for each kind of note.
    pub fn sentences(&self) -> Vec<String> {
        let lines = self.skipped.iter().map(|it| it.line).dedup().collect_vec();
        let skipped = (!lines.is_empty()).then(|| {
            let noun = if lines.len() == 1 { "line" } else { "lines" };
            let more = if lines.len() > LINES_SHOWN { ", ..." } else { "" };
            let lines = lines.iter().take(LINES_SHOWN).join(", ");
            format!("Passed over as a title or sign-off: {noun} {lines}{more}.")
        });
        let columns = self.columns.as_ref().map(|(_, headings)| {
            let noun = if headings.len() == 1 { "column" } else { "columns" };
            let headings = headings.iter().map(|it| format!("`{}`", spelt_out(it))).join(", ");
            format!("Passed over: the {noun} {headings}.")
        });
        let guess = self.guess.as_ref().map(|Unread { quote, .. }| {
            format!("The branch on line {} was taken to follow the first weighing.", quote.line)
        });
        let direction = self.direction.as_ref().map(|_| UNJUDGED_DIRECTIONS.to_owned());
        [skipped, columns, guess, direction].into_iter().flatten().collect()
    }

    pub(super) fn as_comments(&self) -> String {
        self.sentences().iter().map(|note| format!("# {note}\n")).collect()
    }
}

fn not_judged(text: &str, first: Mistake, more: &str, reading: Option<String>) -> Error {
    let message = format!("Not judged: {}.{more}", first.error.message());
    Error::bad_input(message).at(text, first.span).with_reading(reading)
}
