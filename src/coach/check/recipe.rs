//! Judges a typed recipe.

use oddcoin_model::error::Result;
use oddcoin_model::run::on_threads;

use super::{Covers, Failure, Report, optimum};
use crate::coach::recipe::Typed;
use crate::{FlawKind, Options, Puzzle, Replay, Strategy, verify, words};

const RIGHT: &str =
    "Right: the recipe reaches a right verdict in every case, whichever coins of a pile are taken.";

/// What a right recipe takes, or else where it fails and a sentence that says how.
pub(super) fn judge(puzzle: &Puzzle, typed: &Typed) -> Result<Result<Replay, (Failure, String)>> {
    Ok(verify(puzzle, &Strategy::Recipe(typed.recipe.clone()))?.map_err(|flaw| {
        let (line, after) = match &flaw.kind {
            FlawKind::InRecipe { situation, outcome, .. } => {
                let after = outcome.as_ref().map(|it| format!(", after `{it}`"));
                (typed.line(situation.as_deref(), outcome.as_ref()), after)
            }
            _ => (typed.line(None, None), None),
        };
        let text = format!(
            "line {line}{}: {}.",
            after.unwrap_or_default(),
            words::flaw(puzzle, &flaw.kind)
        );
        (Failure { line, path: Vec::new(), cases: Vec::new(), losing_round: None }, text)
    }))
}

pub(super) fn check(
    puzzle: &Puzzle,
    typed: &Typed,
    options: &Options,
    tell: &(dyn Fn(&str) + Sync),
) -> Result<Report> {
    on_threads(options, || match judge(puzzle, typed)? {
        Err((failure, text)) => Ok(Report::wrong((failure, vec![format!("Wrong at {text}")]))),
        Ok(replay) => {
            tell(RIGHT);
            let figures = optimum::compare(puzzle, replay, None, options)?.lines;
            Ok(Report {
                covers: Some(Covers::Verdicts),
                ..Report::headed(RIGHT.to_owned(), replay, figures)
            })
        }
    })
}
