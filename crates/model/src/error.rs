//! Why a request could not be served.

use std::fmt;
use std::ops::Range;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal: its cause and, where it stems from a text, its place there.
///
/// A puzzle without a strategy is not an error; see [`Status`](crate::Status).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    reading: Option<Box<str>>,
    keys: Option<Box<Keys>>,
}

/// The keys of a puzzle file that an error is about.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Keys {
    faulty: String,
    missing: Option<&'static str>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, ambiguous or contradicts itself.
    BadInput,
    /// The input is past a stated limit of size.
    TooLarge,
    /// The chosen engine, format or option does not serve this puzzle.
    Unsupported,
    /// The time limit was reached by a job that has no partial result.
    OutOfTime,
    /// A fault in oddcoin, such as a strategy that failed its verification.
    Internal,
}

/// A stretch of an input text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The byte offsets.
    pub span: Range<usize>,
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The character of that line at which it starts, from 1.
    pub column: usize,
}

impl Place {
    #[doc(hidden)]
    pub fn new(text: &str, span: Range<usize>) -> Self {
        let before = &text[..text.floor_char_boundary(span.start)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = before.matches('\n').count() + 1;
        Self { span, line, column: before[line_start..].chars().count() + 1 }
    }
}

impl Error {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, reading: None, keys: None }
    }

    #[doc(hidden)]
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    #[doc(hidden)]
    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    #[doc(hidden)]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    #[doc(hidden)]
    pub fn out_of_time(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::OutOfTime, message)
    }

    #[doc(hidden)]
    pub fn internal(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, format!("a fault in oddcoin, please report it: {message}"))
    }

    /// The JSON parser's error in users' words, at the last character that it read.
    #[doc(hidden)]
    pub fn in_json(text: &str, error: &serde_json::Error) -> Self {
        let (line, column, whole) = (error.line(), error.column(), error.to_string());
        let cause =
            whole.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&whole);
        let cause = match cause {
            _ if error.is_eof() => "the JSON ends too early".to_owned(),
            _ if error.is_syntax() => format!("this is not JSON: {cause}"),
            _ => ["u32", "u64", "u128", "i64"]
                .iter()
                .fold(cause.replace("expected f64", "expected a number"), |cause, rust| {
                    cause.replace(&format!("expected {rust}"), "expected a whole number")
                }),
        };
        let lines_before = text.split_inclusive('\n').take(line.saturating_sub(1));
        let offset = lines_before.map(str::len).sum::<usize>() + column.saturating_sub(1);
        let start = text.floor_char_boundary(offset);
        Self::bad_input(cause).at(text, start..text.ceil_char_boundary(start + 1))
    }

    /// The same error, located at the bytes `span` of `text`.
    #[doc(hidden)]
    pub fn at(self, text: &str, span: Range<usize>) -> Self {
        Self { place: Some(Place::new(text, span)), ..self }
    }

    /// The same error, with a further line of advice.
    #[doc(hidden)]
    pub fn with_advice(self, advice: &str) -> Self {
        Self { message: format!("{}\n{advice}", self.message), ..self }
    }

    /// The same error, with what was read of its text.
    #[doc(hidden)]
    pub fn with_reading(self, reading: Option<String>) -> Self {
        Self { reading: reading.map(String::into_boxed_str), ..self }
    }

    /// The same error, as one about the key with this dotted path. A position in a list is left out.
    pub(crate) fn about_key(self, path: &str) -> Self {
        let faulty = path.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').to_owned();
        let missing = self.missing_key();
        Self { keys: Some(Box::new(Keys { faulty, missing })), ..self }
    }

    /// The same error, noting that the faulty key needs `key`, which the puzzle lacks.
    pub(crate) fn for_want_of(mut self, key: &'static str) -> Self {
        self.keys.iter_mut().for_each(|keys| keys.missing = Some(key));
        self
    }

    /// For a puzzle that is refused: the key at fault, as a dotted path such as `fakes.0.count`.
    ///
    /// ```
    /// let error = oddcoin::Puzzle::from_toml("coins = 9\nscale.kind = 'digital'").unwrap_err();
    /// assert_eq!((error.key(), error.missing_key()), (Some("scale.kind"), Some("weight")));
    /// ```
    pub fn key(&self) -> Option<&str> {
        self.keys.as_ref().map(|keys| keys.faulty.as_str())
    }

    /// The key that the one at fault needs and the puzzle lacks, if that is the cause.
    pub fn missing_key(&self) -> Option<&'static str> {
        self.keys.as_ref()?.missing
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause in words, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where in the input text the cause lies.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// For a typed strategy or log that was not judged, the part that was read, in the plain
    /// grammar. The user can correct this text and have it judged in place of the original.
    /// The words that were not read follow as comments. It is `None` if no weighing was read.
    pub fn reading(&self) -> Option<&str> {
        self.reading.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column, .. }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
