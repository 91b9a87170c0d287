//! Typed strategies, logs, sessions and games.

mod agreement;
mod assist;
mod check;
mod claims;
mod commands;
mod deduce;
mod filter;
mod game;
mod grammar;
mod sheets;
mod typed_files;
mod wording;

use oddcoin::coach::{self, Report};
use oddcoin::{Options, Puzzle, Round, Step};

const TWELVE: &str = "coins = 12";
const NINE_LIGHT: &str = "coins = 9\n[[fakes]]\noff = 'light'";

fn puzzle(toml: &str) -> Puzzle {
    Puzzle::from_toml(toml).unwrap()
}

/// Options whose time limit a busy machine does not reach.
fn options() -> Options {
    Options::default().threads(1).time_limit(std::time::Duration::from_secs(600))
}

fn checked(toml: &str, text: &str) -> Report {
    coach::check(&puzzle(toml), text, &options()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn round(puzzle: &Puzzle, line: &str) -> Round {
    match coach::read_step(puzzle, line).unwrap() {
        Step::Weigh(round) => round,
        Step::Answer(answer) => panic!("`{line}` was read as {answer:?}"),
    }
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
