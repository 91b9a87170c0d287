//! Where a strategy is wrong.

use std::fmt;

use itertools::Itertools;
use oddcoin_model::{FlawKind, Outcome, Puzzle, words};

/// Why a strategy is wrong. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    /// The outcomes that lead to the flaw, one for each round. For a missing or an impossible
    /// branch, the last is that branch's. Empty for a recipe, and where a fixed plan breaks a rule.
    pub path: Vec<Outcome>,
    /// What is wrong there.
    pub kind: FlawKind,
    text: String,
}

impl Flaw {
    pub(super) fn new(puzzle: &Puzzle, path: Vec<Outcome>, kind: FlawKind) -> Self {
        let flaw = Self { path, kind, text: String::new() };
        Self { text: flaw.describe(puzzle), ..flaw }
    }

    /// The flaw as a sentence, with the names that `puzzle` gives its coins.
    pub fn describe(&self, puzzle: &Puzzle) -> String {
        let cause = words::flaw(puzzle, &self.kind);
        if let FlawKind::InRecipe { situation: Some(name), outcome, .. } = &self.kind {
            let after = outcome.as_ref().map_or(String::new(), |it| format!(", after `{it}`"));
            return format!("In situation {name}{after}: {cause}.");
        }
        match self.path.as_slice() {
            [] => format!("At the start: {cause}."),
            path => format!("After `{}`: {cause}.", path.iter().format(" ")),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Flaw {}
