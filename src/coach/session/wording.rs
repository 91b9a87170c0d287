//! What a dialogue at a scale adds to the typed grammar, and what it takes away.

use oddcoin_model::english::plural;
use oddcoin_model::error::{Error, Result};

use crate::coach::{Told, read_told};
use crate::{Outcome, Puzzle, Reading, Round, Weighing, Weight};

/// Reads a line as [`read_told`] does, but refuses a result that stands alone and names coins.
///
/// `7 is light` could say that the pan with coin 7 rose, or that 7 is the fake, even in a puzzle
/// that asks for another kind of verdict. A result names no coin if it fits empty pans too.
pub(super) fn told(puzzle: &Puzzle, line: &str, awaited: Option<&Round>) -> Result<Told> {
    let told = read_told(puzzle, line, awaited)?;
    let empty: Round = told.round.iter().map(|it| Weighing::new([], []).on(it.scale)).collect();
    match read_told(puzzle, line, Some(&empty)) {
        Ok(again) if again.outcome == told.outcome => Ok(told),
        _ => Err(Error::bad_input(
            "a result that names coins could be meant as a verdict: say what the scale showed, or \
             type a weighing with its result",
        )),
    }
}

/// The words and numbers of a line, up to its comment.
fn words_of(line: &str) -> impl Iterator<Item = &str> {
    let said = line.split_once("# ").map_or(line, |(said, _)| said);
    said.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Says which pan `up` and `down` were taken to be said of, if the line names none.
pub(super) fn pan_meant(line: &str, outcome: &Outcome) -> Option<String> {
    let says = |word: &str| words_of(line).any(|it| it.eq_ignore_ascii_case(word));
    let ways = [("down", Weight::Light), ("up", Weight::Heavy)];
    let (way, _) = ways
        .into_iter()
        .find(|&(way, tilt)| says(way) && outcome.contains(&Reading::Tilt(tilt)))?;
    (!says("left") && !says("right"))
        .then(|| format!("`{way}` means that the right pan went {way}."))
}

/// If the line is `correct N RESULT`: the position of the Nth of so many rounds, and the result.
/// Spaces stand for the first two words, so that the place of an error is its place in the line.
pub(super) fn correction(line: &str, made: usize) -> Option<Result<(usize, String)>> {
    let line_start = line.trim_start();
    let (command, rest) = line_start.split_once(char::is_whitespace).unwrap_or((line_start, ""));
    if !command.eq_ignore_ascii_case("correct") {
        return None;
    }
    let rest = rest.trim_start();
    let (number, result) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(0));
    let result = result.strip_prefix(':').unwrap_or(result);
    Some(match number.parse::<usize>() {
        Ok(number) if (1..=made).contains(&number) => {
            Ok((number - 1, " ".repeat(line.len() - result.len()) + result))
        }
        Ok(number) => Err(Error::bad_input(format!(
            "there is no result {number}, with {} so far",
            plural(made as u64, "result")
        ))),
        Err(_) => Err(Error::bad_input(
            "expected the number of a weighing and then its result, as in `correct 1 <`",
        )),
    })
}
