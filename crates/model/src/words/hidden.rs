//! Characters of a name that would change how the text around it is shown.

use std::borrow::Cow;

use unicode_bidi::{BidiClass, bidi_class};

const LEFT_TO_RIGHT_MARK: char = '\u{200e}';

/// Whether it reorders or breaks a line, or is no character at all to XML.
fn is_hidden(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// The text with those spelt as JSON and TOML spell them, such as `\u202e`.
pub fn spelt_out(text: &str) -> Cow<'_, str> {
    let spelt = |c: char| if is_hidden(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    if text.contains(is_hidden) {
        Cow::Owned(text.chars().map(spelt).collect())
    } else {
        text.into()
    }
}

/// A line for a picture, with marks that keep its words in order around names that run from right to left.
pub fn left_to_right(line: &str) -> Cow<'_, str> {
    let runs_left = |c: char| matches!(bidi_class(c), BidiClass::R | BidiClass::AL | BidiClass::AN);
    if !line.contains(runs_left) {
        return line.into();
    }
    let mut marked = String::from(LEFT_TO_RIGHT_MARK);
    let (mut is_quoted, mut is_escaped, mut is_turned) = (false, false, false);
    for c in line.chars() {
        if c == ' ' && !is_quoted && std::mem::take(&mut is_turned) {
            marked.push(LEFT_TO_RIGHT_MARK);
        }
        marked.push(c);
        is_quoted ^= c == '"' && !is_escaped;
        (is_escaped, is_turned) = (c == '\\' && !is_escaped, is_turned || runs_left(c));
    }
    marked.push(LEFT_TO_RIGHT_MARK);
    marked.into()
}
