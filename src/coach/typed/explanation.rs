//! Chooses what to tell the user about a sentence that was not read.

use itertools::Itertools;

use super::lexer::{Kind, Token, span};
use super::rounds::UNPARTED;
use super::{Mistake, Reader, vocabulary};

/// So many unknown words, at most, are named in a message.
const WORDS_SHOWN: usize = 6;

impl Reader<'_> {
    /// The likeliest reason why a sentence was not read: the words in it that no rule knows, or
    /// else the `mistake` that the closest rule found.
    pub(super) fn explain(&self, tokens: &[Token], mistake: Mistake) -> Mistake {
        if let Some(quote) = tokens.iter().find(|it| it.kind == Kind::LoneQuote) {
            return quote.mistake("this quote is never closed");
        }
        let is_unknown = |it: &&Token| {
            let is_english = it.kind == Kind::Word && it.text.contains(char::is_lowercase);
            is_english && !self.is_listed(it) && !vocabulary::is_known(it)
        };
        let unknown = tokens.iter().filter(is_unknown).take(WORDS_SHOWN).collect_vec();
        let words = tokens.iter().filter(|it| it.kind == Kind::Word && !self.is_listed(it));
        let is_prose = mistake.error.message().starts_with(UNPARTED) && words.count() > 2;
        let is_named = |it: &Token| mistake.error.message().contains(&format!("`{}`", it.text));
        match unknown[..] {
            _ if mistake.is_too_large() => mistake,
            // Where coins have names, the word may be a slip in one, and the rule lists them.
            [word, ..] if is_named(word) && (tokens.len() == 1 || !self.puzzle.is_numbered()) => {
                mistake
            }
            [] if mistake.span == span(tokens) && is_prose => {
                Mistake::new(mistake.span, "this sentence has none of the forms that oddcoin reads")
            }
            [] => mistake,
            [first, ..] => {
                let words = unknown.iter().map(|it| format!("`{}`", it.text)).unique().join(", ");
                first.mistake(format!("oddcoin does not understand {words} here"))
            }
        }
    }
}
