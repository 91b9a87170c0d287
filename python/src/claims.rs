//! Putting a solution together from a strategy that was verified here, and bounds that were proved here.
//!
//! A result file and a worker's message both state a status and a lower bound. Neither is taken over.

use oddcoin::proof::Proof;
use oddcoin::{ErrorKind, Minimize, Options, Puzzle, Reason, Solution, Status};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::{PuzzleError, raised};

fn rules_out_all(reason: &Reason) -> bool {
    matches!(reason, Reason::NoRightAnswer(_) | Reason::Inseparable(_))
}

/// Sets the status that a solution's figures justify. `is_least_average` says that no lower average exists.
fn judge(solution: &mut Solution, is_least_average: bool) -> PyResult<()> {
    let (bound, is_hopeless) = (solution.lower_bound, rules_out_all(&solution.reason));
    solution.status = match solution.weighings {
        Some(worst) if is_hopeless || worst < bound => {
            let fault = "a fault in oddcoin: a verified strategy beats its lower bound";
            return Err(PyRuntimeError::new_err(fault));
        }
        Some(_) if is_least_average => Status::Optimal,
        Some(worst) if worst == bound && solution.average.is_none() => Status::Optimal,
        Some(_) => Status::Feasible,
        None if is_hopeless || solution.within.is_some_and(|it| it < bound) => Status::Impossible,
        None => Status::Unknown,
    };
    Ok(())
}

fn has_least_average(solution: &Solution) -> bool {
    solution.status == Status::Optimal && solution.average.is_some()
}

fn raise_bound(solution: &mut Solution, lower_bound: u32, reason: &Reason) {
    if !rules_out_all(&solution.reason)
        && (rules_out_all(reason) || lower_bound > solution.lower_bound)
    {
        (solution.lower_bound, solution.reason) = (lower_bound, reason.clone());
    }
}

/// What is left of a result that was read back, without all that its strategy does not show.
pub fn without_claims(mut read: Solution) -> PyResult<Solution> {
    if read.strategy.is_none() {
        (read.weighings, read.average) = (None, None);
    }
    read.within = read.within.filter(|&most| read.weighings.is_none_or(|worst| worst <= most));
    (read.lower_bound, read.reason) = (0, Reason::Trivial);
    judge(&mut read, false).map(|()| read)
}

/// The shorter strategy and the higher bound of two solutions for the worst case.
pub fn joined(mut kept: Solution, other: &Solution) -> PyResult<Solution> {
    let is_better = |worst: u32| {
        kept.weighings.is_none_or(|it| worst < it) && kept.within.is_none_or(|it| worst <= it)
    };
    if other.weighings.is_some_and(is_better) {
        (kept.strategy, kept.weighings) = (other.strategy.clone(), other.weighings);
    }
    raise_bound(&mut kept, other.lower_bound, &other.reason);
    judge(&mut kept, false).map(|()| kept)
}

/// A proof, whole or in parts, once it is seen to hold.
pub fn checked_proof(puzzle: &Puzzle, parts: &[String], options: &Options) -> PyResult<Proof> {
    let parts = parts.iter().map(|it| Proof::from_json(it)).collect::<Result<Vec<_>, _>>();
    let proof = match <[Proof; 1]>::try_from(parts.map_err(raised)?) {
        Ok([whole]) => whole,
        Err(parts) => Proof::join(parts).map_err(raised)?,
    };
    let verdict = proof.check(puzzle, options).map_err(raised)?;
    verdict.map_err(|gap| PuzzleError::new_err(format!("the proof does not hold: {gap}")))?;
    Ok(proof)
}

/// The solution with what a checked proof shows.
pub fn with_proof(mut kept: Solution, proof: &Proof) -> PyResult<Solution> {
    let mut is_least_average = has_least_average(&kept);
    match (proof.least_total(), proof.weighings()) {
        (Some(total), within) => {
            let covers = within.is_none_or(|most| kept.within.is_some_and(|it| it <= most));
            is_least_average |= covers && kept.average.is_some_and(|it| it.total == total);
        }
        (None, Some(too_few)) => raise_bound(&mut kept, too_few.saturating_add(1), &Reason::Search),
        (None, None) => {
            let bound = kept.within.map_or(0, |most| most.saturating_add(1));
            raise_bound(&mut kept, bound, &Reason::Inseparable(None));
        }
    }
    judge(&mut kept, is_least_average).map(|()| kept)
}

/// What a result file states.
#[derive(Clone, Copy)]
pub struct Claims {
    pub status: Status,
    pub weighings: Option<u32>,
    pub lower_bound: u32,
    total: Option<u128>,
}

impl Claims {
    pub fn of(read: &Solution) -> Self {
        let Solution { status, weighings, lower_bound, average, .. } = *read;
        Self { status, weighings, lower_bound, total: average.map(|it| it.total) }
    }

    /// Whether a solution says all that these do.
    pub fn are_met_by(self, found: &Solution) -> bool {
        let is_settled = matches!(self.status, Status::Optimal | Status::Impossible);
        let total = found.average.map(|it| it.total);
        (!is_settled || found.status == self.status)
            && (rules_out_all(&found.reason) || found.lower_bound >= self.lower_bound)
            && self.weighings.is_none_or(|stated| found.weighings.is_some_and(|it| it <= stated))
            && self.total.is_none_or(|stated| total.is_some_and(|it| it <= stated))
    }
}

/// The solution with as much of the claims as a new search confirms within the limits of `options`.
pub fn confirmed(
    puzzle: &Puzzle,
    mut kept: Solution,
    claims: Claims,
    options: &Options,
) -> PyResult<Solution> {
    if claims.are_met_by(&kept) {
        return Ok(kept);
    }
    // Without a strategy, the figures themselves must be found again.
    let is_bare = kept.strategy.is_none() && claims.status != Status::Unknown;
    let seeks_average = claims.total.is_some()
        && (is_bare || claims.status == Status::Optimal && !has_least_average(&kept));
    let within = match claims.lower_bound.checked_sub(1) {
        _ if is_bare || seeks_average => kept.within,
        None => return Ok(kept),
        too_few => too_few,
    };
    let aim = if seeks_average { Minimize::Average } else { Minimize::Worst };
    let options = options.clone().summary(true).minimize(aim);
    let found = match oddcoin::solve(puzzle, &within.into_iter().fold(options, Options::weighings))
    {
        Ok(found) => found,
        Err(error) if error.kind() == ErrorKind::Internal => return Err(raised(error)),
        // A puzzle that this search does not serve confirms nothing.
        Err(_) => return Ok(kept),
    };
    if is_bare {
        (kept.weighings, kept.average) = (found.weighings, found.average);
    }
    let is_least_average =
        has_least_average(&kept) || has_least_average(&found) && found.average == kept.average;
    raise_bound(&mut kept, found.lower_bound, &found.reason);
    judge(&mut kept, is_least_average).map(|()| kept)
}
