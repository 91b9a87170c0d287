//! Cuts a line of text into tokens.

use std::ops::Range;

use logos::Logos;

use super::Mistake;

/// What a token is. Whatever is no sign of the grammar belongs to a word.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}\u{200b}]+")]
pub(super) enum Kind {
    #[regex(r"#([^0-9\r\n][^\r\n]*)?", allow_greedy = true)]
    Comment,
    /// A number after `#`.
    #[regex("#[0-9]+")]
    Numbered,
    #[regex(r##"[^\s\u{feff}\u{200b}#"|<=>:,+\&;*×()\[\]{}.!?/^\-–—−→⇒]+"##)]
    Word,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    Quoted,
    /// A quote that is never closed. It takes the rest of its line, which is then scanned only once.
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*\\?"#)]
    LoneQuote,
    #[regex(r"\||<-+>|[vV][./][sS]\.?", priority = 3)]
    Bar,
    #[regex("[<=>]")]
    Sign,
    #[regex(":|-+>|→|⇒")]
    Colon,
    #[token(";")]
    Semicolon,
    /// What may stand between coins, like a space.
    #[regex(r"[,+\&]")]
    Joint,
    #[regex("[*×]")]
    Times,
    /// Markdown's mark for bold type.
    #[token("**")]
    Bold,
    /// No rule reads this, but its `**` must not be taken for bold type.
    #[regex(r"[0-9]+\*\*[0-9]+")]
    Power,
    #[regex(r"-+|[–—−]|\.\.\.?")]
    Dash,
    #[regex(r"\.|!+")]
    Stop,
    /// What may part two pans, or end a question.
    #[regex("[?/^]")]
    Mark,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// Whether it is one of the names that the puzzle lists.
    pub is_name: bool,
}

impl Token<'_> {
    pub fn is_number(&self) -> bool {
        self.kind == Kind::Word && self.text.bytes().all(|b| b.is_ascii_digit())
    }

    /// Whether no space parts it from the next token.
    pub fn touches(&self, next: &Token) -> bool {
        self.end() == next.start
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is one of these words, which are parted by spaces, in any case of letters.
    pub fn is(&self, words: &str) -> bool {
        self.kind == Kind::Word
            && self.text.starts_with(|c: char| c.is_ascii_alphabetic())
            && words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.start..self.end(), message)
    }
}

/// The bytes that cover the tokens, in whatever order they are given.
pub(super) fn span(tokens: &[Token]) -> Range<usize> {
    let start = tokens.iter().map(|token| token.start).min();
    start.unwrap_or(0)..tokens.iter().map(Token::end).max().unwrap_or(0)
}

/// The tokens of a piece of text that begins at the byte `start` of the whole.
pub(super) fn tokens(piece: &str, start: usize) -> impl Iterator<Item = Token<'_>> {
    Kind::lexer(piece).spanned().map(move |(kind, span)| Token {
        kind: kind.unwrap_or(Kind::LoneQuote),
        start: start + span.start,
        text: &piece[span],
        is_name: false,
    })
}

/// Whether the token at a position is a dash with a space on each side.
pub(super) fn is_spaced_dash(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.get(at.wrapping_sub(1)..at + 2), Some([before, dash, after])
        if dash.kind == Kind::Dash && !dash.text.starts_with('.')
            && !before.touches(dash) && !dash.touches(after))
}
