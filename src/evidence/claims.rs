//! Puts a solution together from a strategy that is verified here, and from bounds that are proved here.

use oddcoin_model::error::{Error, ErrorKind, Result};

use crate::proof::Proof;
use crate::{Minimize, Options, Puzzle, Reason, Solution, Status, format, solve};

/// Sets the status that a solution's figures justify. `is_least_average` says that no lower average exists.
fn judge(solution: &mut Solution, is_least_average: bool) -> Result<()> {
    let (bound, is_hopeless) = (solution.lower_bound, solution.reason.is_final());
    // The bounds that are joined here say nothing of whether a least average was checked.
    solution.bound_checked &= !is_least_average;
    let is_proved = match solution.weighings {
        Some(worst) if is_hopeless || worst < bound => {
            return Err(Error::internal("a verified strategy beats its lower bound"));
        }
        Some(worst) => is_least_average || worst == bound && solution.average.is_none(),
        None => is_hopeless || solution.within.is_some_and(|it| it < bound),
    };
    solution.status = Status::of(solution.weighings.is_some(), is_proved);
    Ok(())
}

fn has_least_average(solution: &Solution) -> bool {
    solution.status == Status::Optimal && solution.average.is_some()
}

fn raise_bound(solution: &mut Solution, (lower_bound, reason): (u32, &Reason), is_checked: bool) {
    if !solution.reason.is_final() && (reason.is_final() || lower_bound > solution.lower_bound) {
        (solution.lower_bound, solution.reason) = (lower_bound, reason.clone());
        solution.bound_checked = is_checked;
    }
}

/// The strategy of a result file, verified, without the status and the lower bound that the file states.
pub fn read_strategy(puzzle: &Puzzle, json: &str) -> Result<Solution> {
    without_claims(format::read_solution(puzzle, json)?)
}

/// A result file as far as its `proof`, if there is one, and a new search confirm it. If the file states
/// more than that, its claims come second.
pub fn read_confirmed(
    puzzle: &Puzzle,
    json: &str,
    proof: Option<&Proof>,
    options: &Options,
) -> Result<(Solution, Option<Claims>)> {
    let read = format::read_solution(puzzle, json)?;
    let (stated, mut kept) = (Claims::of(&read), without_claims(read)?);
    if let Some(proof) = proof {
        kept = with_proof(puzzle, kept, proof, options)?;
    }
    let found = confirmed(puzzle, kept, stated, options)?;
    let is_open = !stated.are_met_by(&found);
    Ok((found, is_open.then_some(stated)))
}

/// What is left of a result that was read back, without all that its strategy does not show.
fn without_claims(mut read: Solution) -> Result<Solution> {
    if read.strategy.is_none() {
        (read.weighings, read.average) = (None, None);
    }
    read.within = read.within.filter(|&most| read.weighings.is_none_or(|worst| worst <= most));
    (read.lower_bound, read.reason) = (0, Reason::Trivial);
    judge(&mut read, false).map(|()| read)
}

/// The shorter strategy and the higher bound of two solutions for the worst case.
pub fn joined(mut kept: Solution, other: &Solution) -> Result<Solution> {
    let is_better = |worst: u32| {
        kept.weighings.is_none_or(|it| worst < it) && kept.within.is_none_or(|it| worst <= it)
    };
    if other.weighings.is_some_and(is_better) {
        (kept.strategy, kept.weighings) = (other.strategy.clone(), other.weighings);
    }
    raise_bound(&mut kept, (other.lower_bound, &other.reason), other.bound_checked);
    judge(&mut kept, false).map(|()| kept)
}

pub(super) fn ensure_it_holds(puzzle: &Puzzle, proof: &Proof, options: &Options) -> Result<()> {
    proof
        .check(puzzle, options)?
        .map_err(|gap| Error::bad_input(format!("the proof does not hold: {gap}")))
}

/// The solution with what a proof shows. It is an error if the proof does not pass its check.
pub fn with_proof(
    puzzle: &Puzzle,
    mut kept: Solution,
    proof: &Proof,
    options: &Options,
) -> Result<Solution> {
    ensure_it_holds(puzzle, proof, options)?;
    let mut is_least_average = has_least_average(&kept);
    match (proof.least_total(), proof.weighings()) {
        (Some(total), within) => {
            let covers = within.is_none_or(|most| kept.within.is_some_and(|it| it <= most));
            is_least_average |= covers && kept.average.is_some_and(|it| it.total == total);
        }
        (None, Some(too_few)) => {
            raise_bound(&mut kept, (too_few.saturating_add(1), &Reason::Search), true)
        }
        (None, None) => {
            let bound = kept.within.map_or(0, |most| most.saturating_add(1));
            raise_bound(&mut kept, (bound, &Reason::Inseparable(None)), true);
        }
    }
    judge(&mut kept, is_least_average).map(|()| kept)
}

/// What a result file states.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Claims {
    /// The status that it states.
    pub status: Status,
    /// The worst case that it states.
    pub weighings: Option<u32>,
    /// The lower bound that it states.
    pub lower_bound: u32,
    total: Option<u128>,
}

impl Claims {
    fn of(read: &Solution) -> Self {
        let Solution { status, weighings, lower_bound, average, .. } = *read;
        Self { status, weighings, lower_bound, total: average.map(|it| it.total) }
    }

    /// Whether a solution says all that these do.
    fn are_met_by(self, found: &Solution) -> bool {
        let is_settled = matches!(self.status, Status::Optimal | Status::Impossible);
        let total = found.average.map(|it| it.total);
        (!is_settled || found.status == self.status)
            && (found.reason.is_final() || found.lower_bound >= self.lower_bound)
            && self.weighings.is_none_or(|stated| found.weighings.is_some_and(|it| it <= stated))
            && self.total.is_none_or(|stated| total.is_some_and(|it| it <= stated))
    }
}

/// The solution with as much of the claims as a new search confirms within the limits of `options`.
fn confirmed(
    puzzle: &Puzzle,
    mut kept: Solution,
    claims: Claims,
    options: &Options,
) -> Result<Solution> {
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
    let found = match solve(puzzle, &within.into_iter().fold(options, Options::weighings)) {
        Ok(found) => found,
        Err(error) if error.kind() == ErrorKind::Internal => return Err(error),
        // A puzzle that this search does not serve confirms nothing.
        Err(_) => return Ok(kept),
    };
    if is_bare {
        (kept.weighings, kept.average) = (found.weighings, found.average);
    }
    let is_least_average =
        has_least_average(&kept) || has_least_average(&found) && found.average == kept.average;
    raise_bound(&mut kept, (found.lower_bound, &found.reason), found.bound_checked);
    judge(&mut kept, is_least_average).map(|()| kept)
}
