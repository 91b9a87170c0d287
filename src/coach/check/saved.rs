//! Judges a file in JSON: a result, or a proof.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Report;
use super::optimum::{Comparison, compare};
use crate::error::{Error, Result};
use crate::format::SavedResult;
use crate::proof::Proof;
use crate::run::on_threads;
use crate::{Options, Puzzle, Replay, Status, format, verify, words};

/// How far a stated average may lie from the true one.
const ROUNDING: f64 = 1e-6;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Whether a text opens as a JSON object, and not with a pan in braces.
pub(super) fn is_json(text: &str) -> bool {
    let Some(inside) = text.trim_start_matches(BYTE_ORDER_MARK).trim_start().strip_prefix('{')
    else {
        return false;
    };
    match inside.trim_start().strip_prefix('"').and_then(|key| key.split_once('"')) {
        Some((_, after_key)) => after_key.trim_start().starts_with(':'),
        None => matches!(inside.trim(), "" | "}"),
    }
}

fn is_proof(json: &str) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        proof: Option<IgnoredAny>,
    }
    serde_json::from_str(json).is_ok_and(|keys: Keys| keys.proof.is_some())
}

pub(super) fn check(puzzle: &Puzzle, json: &str, options: &Options) -> Result<Report> {
    if let Some(rest) = json.strip_prefix(BYTE_ORDER_MARK) {
        // As many spaces as the mark has bytes keep the span of an error true.
        return check(puzzle, &format!("   {rest}"), options);
    } else if is_proof(json) {
        let proof = Proof::from_json(json)?;
        let (is_right, text) = match proof.check(puzzle, options)? {
            Ok(()) => (true, format!("Right: the proof shows that {proof}.")),
            Err(gap) => (false, format!("Wrong: the proof does not hold: {gap}.")),
        };
        return Ok(Report::plain(is_right, text));
    }
    check_result(puzzle, &format::read_result(puzzle, json)?, options)
}

/// Replays the strategy, and holds the stated figures against the replay and against a new solve.
fn check_result(puzzle: &Puzzle, saved: &SavedResult, options: &Options) -> Result<Report> {
    let strategy = saved.strategy.as_ref().ok_or_else(|| no_strategy(saved.status))?;
    let replay = match on_threads(options, || verify(puzzle, strategy))? {
        Ok(replay) => replay,
        Err(flaw) => return Ok(Report::plain(false, format!("Wrong. {flaw}"))),
    };
    let fault = match misstatement(saved, replay) {
        Some(fault) => fault,
        None => {
            let comparison = compare(puzzle, replay, options)?;
            match false_claim(saved, &comparison) {
                Some(fault) => fault,
                None => return Ok(Report::right(replay, comparison.lines)),
            }
        }
    };
    let worst = words::weighings(puzzle, replay.worst);
    let mean = replay.average.map(|mean| format!(", {} on average", words::average(mean)));
    let mean = mean.unwrap_or_default();
    let text = format!("Wrong. The strategy works and takes {worst} at worst{mean}; but {fault}.");
    Ok(Report::plain(false, text))
}

fn no_strategy(status: Status) -> Error {
    Error::bad_input(match status {
        Status::Impossible => {
            "the result holds no strategy to check; that none exists can be checked only from a \
             proof file"
        }
        Status::Unknown => "the result holds no strategy to check, as none was found",
        _ => "the result holds no strategy to check; it is only a summary",
    })
}

/// A figure that the replay contradicts.
fn misstatement(saved: &SavedResult, replay: Replay) -> Option<String> {
    let (worst, bound) = (replay.worst, saved.lower_bound);
    let mean = replay.average.map(|average| average.value());
    Some(match (saved.status, saved.weighings, saved.average, saved.within) {
        (Status::Impossible | Status::Unknown, ..) => {
            "the result's status says that there is no strategy".into()
        }
        (_, None, ..) => "the result does not state `weighings`".into(),
        (_, Some(stated), ..) if stated != worst => {
            format!("the result states {stated} as the worst case")
        }
        _ if bound > worst => format!("the result states a lower bound of {bound}"),
        (.., Some(most)) if most < worst => {
            format!("the result states that it stays within {most}")
        }
        (_, _, Some(stated), _) if mean.is_none_or(|mean| (mean - stated).abs() >= ROUNDING) => {
            format!("the result states an average of {stated}")
        }
        (Status::Optimal, _, None, _) if bound < worst => {
            format!("the result claims to be optimal with a lower bound of only {bound}")
        }
        _ => return None,
    })
}

/// A claim that a better strategy disproves.
fn false_claim(saved: &SavedResult, comparison: &Comparison) -> Option<String> {
    let bound = saved.lower_bound;
    if let Some(enough) = comparison.shortest.filter(|&enough| enough < bound) {
        return Some(format!(
            "the result states a lower bound of {bound}, and {enough} are enough"
        ));
    }
    let claims_least =
        saved.status == Status::Optimal && saved.average.is_some() && saved.within.is_none();
    let better = words::average(comparison.better_average.filter(|_| claims_least)?);
    Some(format!("the result calls that average optimal, and {better} can be had"))
}
