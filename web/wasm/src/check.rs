//! A typed strategy, judged.

use oddcoin::{Options, Puzzle, coach};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::view::{self, ReadingView, RoundView};

/// Whether a strategy is right, and where it fails if it is not.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    is_right: bool,
    /// Whether it is right, and none of its claims stayed unconfirmed.
    is_confirmed: bool,
    text: String,
    /// What was passed over or guessed in reading it.
    notes: Vec<String>,
    /// The line at which it fails, from 1.
    line: Option<usize>,
    /// The rounds that lead there.
    path: Vec<Stage>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Stage {
    line: usize,
    round: RoundView,
    readings: Vec<ReadingView>,
    /// Whether it is the first round after which success was out of reach.
    is_losing: bool,
}

/// Judges a typed strategy, or a result in JSON.
#[wasm_bindgen]
pub fn check(toml: &str, strategy: &str) -> Result<Ts<Judgement>> {
    let puzzle = Puzzle::from_toml(toml)?;
    let report = coach::check(&puzzle, strategy, &Options::default())?;
    let path = report.failure.iter().flat_map(|failure| {
        failure.path.iter().enumerate().map(|(position, stage)| Stage {
            line: stage.line,
            round: view::round(&puzzle, &stage.round),
            readings: view::readings(&puzzle, &stage.outcome),
            is_losing: failure.losing_round == Some(position),
        })
    });
    let text = report.to_string();
    let findings = text.lines().filter(|line| !report.notes.iter().any(|note| note == line));
    let judgement = Judgement {
        is_right: report.is_right,
        is_confirmed: report.is_confirmed(),
        text: Vec::from_iter(findings).join("\n"),
        notes: report.notes.clone(),
        line: report.failure.as_ref().map(|failure| failure.line),
        path: path.collect(),
    };
    Ok(judgement.into_ts()?)
}

/// A typed strategy in the plain grammar, with the line that each part came from.
#[wasm_bindgen(js_name = asRead)]
pub fn as_read(toml: &str, strategy: &str) -> Result<String> {
    Ok(coach::as_read(&Puzzle::from_toml(toml)?, strategy)?)
}
