//! The search for a [puzzle of a program's own](oddcoin_model::custom). Such a puzzle's readings need not come
//! from sums of offsets, so its states list their cases, and its moves are found by asking the program.

mod average;
mod space;
mod survey;
mod symmetry;
mod witness;
mod worst;

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::custom::problem::{Offer, Problem};
use oddcoin_model::custom::strategy::Strategy;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::{Meter, Watch};
use oddcoin_model::{Minimize, Reason, limits};

use super::race::Race;
use super::table::Table;
use crate::finding::Finding;
use average::{Averager, Total};
use space::{Space, State};
pub use symmetry::full::Symmetry;
use witness::Witness;
use worst::{MOST_TESTS, Prover};

/// The steps of the first turn. Each turn has three times those of the one before.
const FIRST_STEPS: u64 = 2_000_000;
/// The survey is given up once it has met so many cases for each byte of memory.
const BYTES_A_CASE: u64 = 1_000;
const MOST_COINS: u32 = 1_000;

/// What the search came to.
pub struct Searched {
    pub bounds: Finding,
    /// The bounds are true if this holds.
    pub symmetry: Symmetry,
}

/// Takes each strategy within the tests asked for that is better than the one before. An error ends the
/// search.
pub(crate) type Keep<'a, P> = dyn FnMut(Arc<Strategy<P>>) -> Result<()> + 'a;

/// A case that is listed several times counts as often in an average.
pub fn search<P: Problem>(
    problem: &P,
    cases: &[P::Case],
    watch: &Watch,
    keep: &mut Keep<P>,
) -> Result<Searched> {
    let (options, offer) = (&watch.options, &problem.tests().0);
    if let Offer::Placed(placed) = offer {
        limits::check(
            placed.groups.iter().map(|&it| it as u128).sum::<u128>(),
            MOST_COINS,
            "coins to place",
        )?;
    }
    let space = &mut Space::new(problem, offer, options.memory_limit / 2);
    let listed = &cases.iter().map(|case| space.number(case.clone())).sorted().collect_vec();
    let start = &listed.iter().copied().dedup().collect_vec();
    symmetry::sample::check(space, start, &mut Meter::unlimited(watch))?;
    let mut prover = Prover::new(options.memory_limit / 4);
    let (mut finding, best) = take_turns(space, start, &mut prover, watch, keep)?.finish();
    if let Some(known) = best.as_ref().filter(|_| options.minimize == Minimize::Average) {
        let (survey, known_length) = (prover.survey, u128::from(known.depth));
        let mut averager = Averager { survey, known: Table::new(options.memory_limit / 4) };
        let tests = options.weighings.unwrap_or(u32::MAX);
        let (total, limit) = (&mut Total::default(), listed.len() as u128 * known_length + 1);
        space.keeps_repeats = true;
        if !space.has_choices {
            averager
                .improve(space, (listed, tests, 0), limit, total, &mut Meter::unlimited(watch))
                .ok();
        }
        if space.has_choices {
            let why = "nothing says how likely each result of a test is";
            return Err(Error::unsupported(format!("the average cannot be minimised here: {why}")));
        }
        finding.least_total = Some(total.least);
        total.best.iter().try_for_each(|best| hand_over(best, space, keep))?;
    }
    let symmetry = symmetry::full::check(space, &mut Meter::unlimited(watch))?;
    Ok(Searched { bounds: finding, symmetry })
}

fn hand_over<P: Problem>(witness: &Witness, space: &Space<P>, keep: &mut Keep<P>) -> Result<()> {
    witness.unfold(space, &mut Default::default()).map_or(Ok(()), keep)
}

/// The survey, the search for any strategy and the prover take turns, on growing budgets.
fn take_turns<'a, P: Problem>(
    space: &mut Space<P>,
    start: &State,
    prover: &mut Prover,
    watch: &'a Watch,
    keep: &mut Keep<P>,
) -> Result<Race<'a, Rc<Witness>>> {
    let mut offer = |race: &mut Race<_>, space: &Space<P>, witness: Rc<Witness>| {
        let (length, before) = (witness.depth, race.length());
        race.offer(length, Rc::clone(&witness));
        let is_wanted = race.length() != before && race.within.is_none_or(|most| length <= most);
        if is_wanted { hand_over(&witness, space, keep) } else { Ok(()) }
    };
    let (mut race, mut is_surveyed) = (Race::new(watch, watch.options.weighings), false);
    for steps in std::iter::successors(Some(FIRST_STEPS), |steps| Some(steps.saturating_mul(3))) {
        let meter = || Meter::new(watch, steps);
        let has_room = space.cases.len() as u64 * BYTES_A_CASE < watch.options.memory_limit;
        if !is_surveyed
            && has_room
            && let Ok(survey) = survey::survey(space, &mut meter())
        {
            (prover.survey, is_surveyed) = (survey, true);
        }
        if race.best.is_none() {
            match prover.at_all(space, start, &mut meter()) {
                Ok(Some(witness)) => offer(&mut race, space, witness)?,
                Ok(None) => race.rule_out_all(Reason::Inseparable(None)),
                Err(_) => {}
            }
        }
        // From below, and then from above.
        for is_from_below in [true, false] {
            let meter = &mut meter();
            while !race.is_over() {
                limits::check(race.lower_bound, MOST_TESTS, "tests or more")?;
                let from_above =
                    race.within.or(race.length().map(|it| it - 1)).filter(|_| !is_from_below);
                let tests = from_above.unwrap_or(race.lower_bound).min(MOST_TESTS);
                match prover.within(space, start, tests, meter) {
                    Ok(Some(witness)) => offer(&mut race, space, witness)?,
                    Ok(None) => {
                        race.raise(Finding::bound(tests + 1, reason(space, start, prover, tests)))
                    }
                    Err(_) => break,
                }
            }
        }
        if race.is_over() {
            break;
        }
    }
    Ok(race)
}

fn reason<P: Problem>(space: &Space<P>, start: &State, prover: &Prover, too_few: u32) -> Reason {
    let answers = space.rivals(start).len() as u128;
    match prover.survey.branching.map(|branching| branching.saturating_pow(too_few)) {
        Some(outcomes) if answers > outcomes => Reason::counting(answers, outcomes),
        _ => Reason::Search,
    }
}
