//! What `check` and `deduce` print of a text that they do not judge.

use oddcoin::Error;
use oddcoin::format::Format;
use serde_json::json;

use crate::exit::{Ending, Exit, print};
use crate::source::Source;

const PREFACE: &str = "# Not judged. This is what was read. Correct it, and try again with it.";

/// Prints a text as it was read, for `--show`.
pub fn show(source: &Source, read: Result<String, Error>) -> Ending {
    match read {
        Ok(read) => print(|out| write!(out, "{read}")).map(|()| Exit::Yes),
        Err(error) => refuse(source, error, Format::Text, ""),
    }
}

/// Fails with an error, after printing the part of the text that was read. In JSON, the key that
/// would hold the `answer` is null.
pub fn refuse(source: &Source, error: Error, format: Format, answer: &str) -> Ending {
    if let Some(reading) = error.reading() {
        print(|out| match format {
            Format::Json => {
                let json = json!({answer: null, "text": error.to_string(), "reading": reading});
                writeln!(out, "{json}")
            }
            _ => write!(out, "{PREFACE}\n{reading}"),
        })?;
    }
    Err(source.blame(error))
}
