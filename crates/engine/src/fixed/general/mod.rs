//! Plans for any puzzle: fakes that change or pass, and balances with many pans.
//!
//! It knows a puzzle only through the model: what a round may show in a case, and what the case becomes.
//! As for codes, a finder and a refuter take turns.

mod anneal;
mod exhaust;

use itertools::Itertools;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::{CaseList, Errors};
use oddcoin_model::run::{Meter, Watch};
use oddcoin_model::{Fake, Plan, Puzzle, Reading, Reason, Round, Strategy, Weighing, limits};
use rayon::prelude::*;

use super::{CHAINS, FIRST_BUDGET, TURNS};
use crate::finding::{Draft, Finding, Keeper, Ruling};
use crate::race::Race;
use crate::search::{self, Adviser};
use exhaust::Refuter;

/// The limit on the runs of results of all the cases together.
const MOST_RUNS: usize = 2_000_000;
/// Each step of the refuter asks the model and the prover, so it needs more of them.
const REFUTER_SHARE: u64 = 4;

pub(super) fn solve(puzzle: &Puzzle, watch: &Watch, keeper: &dyn Keeper) -> Result<Finding> {
    let mut race = Race::new(watch, watch.options.weighings);
    race.raise(search::quick_bound(puzzle, watch)?);
    if race.is_over() {
        return Ok(race.finish().0);
    }
    limits::check(puzzle.case_count(), MOST_RUNS as u64, "cases in a plan of this kind")?;
    let cases = &puzzle.list_cases()?;
    let write = |rounds: &Vec<Round>, watch: &Watch| {
        with_table(puzzle, cases, rounds, watch).map(|plan| plan.map(Strategy::Plan))
    };
    let submit = |length, rounds: &Vec<Round>| {
        keeper.offer(length, &|watch| Ok(write(rounds, watch)?.map(Draft::Whole)))
    };
    let mut race = Race { submit: Some(&submit), ..race };
    Adviser::consult(&*puzzle.adaptive()?, watch, |adviser| {
        let mut refuter = Refuter::new(puzzle, cases, adviser, watch.options.memory_limit / 4);
        (0..TURNS).try_for_each(|turn| take_turn(puzzle, cases, &mut refuter, &mut race, turn))
    })??;
    let (bound, best) = race.finish_unkept();
    let strategy = best.map_or(Ok(None), |rounds| write(&rounds, watch))?;
    Ok(Finding { strategy, ..bound })
}

fn take_turn(
    puzzle: &Puzzle,
    cases: &CaseList,
    refuter: &mut Refuter,
    race: &mut Race<Vec<Round>>,
    turn: u32,
) -> Result<()> {
    race.submit_best();
    let (watch, steps) = (race.watch, (8 * FIRST_BUDGET) << turn);
    let meter = &mut Meter::new(watch, REFUTER_SHARE * steps);
    // Each round uses a coin.
    let longest = puzzle.rules().uses.map(|uses| uses.saturating_mul(puzzle.all_coins()));
    while !race.is_over() {
        limits::check_length(race.lower_bound)?;
        match refuter.search(race.lower_bound, meter) {
            Ruling::Solved(rounds) => race.offer(rounds.len() as u32, rounds),
            Ruling::Refuted if longest.is_some_and(|it| race.lower_bound >= it) => {
                race.rule_out_all(Reason::Inseparable(None));
            }
            Ruling::Refuted => race.raise(Finding::bound(race.lower_bound + 1, Reason::Search)),
            Ruling::Open => break,
        }
    }
    while !race.is_over() {
        let longer = race.lower_bound + (1 + race.lower_bound / 4) * (turn + 1);
        let rounds = race.within.or(race.length().map(|it| it - 1)).unwrap_or(longer);
        let chain = |chain: u64| {
            let seed = watch.options.seed.wrapping_add(u64::from(turn) * CHAINS + chain);
            let rounds = rounds.min(2 * longer).min(limits::WEIGHINGS);
            anneal::search(puzzle, cases, rounds, seed, Meter::new(watch, steps))
        };
        let Some(found) = (0..CHAINS).into_par_iter().find_map_first(chain) else { break };
        race.offer(found.len() as u32, found);
    }
    if !race.is_over() {
        race.raise(search::bound_within(puzzle, steps, watch)?);
    }
    Ok(())
}

/// The places that a round has for a coin.
fn places(puzzle: &Puzzle) -> u8 {
    (puzzle.scales().at_once() as usize * puzzle.scales().pans_of_each()) as u8
}

/// The round with each coin in its place, on the scales from this one on.
fn round_of(puzzle: &Puzzle, placement: &[u8], first_scale: u32) -> Round {
    let pans = puzzle.scales().pans_of_each() as u8;
    let coins = |place: u8| placement.iter().positions(move |&it| it == place).map(|it| it as u32);
    let scale = |at: u8| Weighing::of_pans((1..=pans).map(|pan| coins(at * pans + pan)));
    let all = (0..places(puzzle) / pans).map(|at| scale(at).on(first_scale + u32::from(at)));
    all.filter(|weighing| weighing.coins().next().is_some()).collect()
}

/// Every run of results that a case can give, each as `add` makes it from the readings; `None` if they
/// are too many.
fn runs<T: Clone + Default>(
    puzzle: &Puzzle,
    rounds: &[Round],
    case: &[Fake],
    add: impl Fn(T, &Reading) -> T + Copy,
) -> Option<Vec<T>> {
    let (mut case, mut runs) = (case.to_vec(), vec![(T::default(), Errors::default())]);
    for round in rounds {
        for (run, errors) in std::mem::take(&mut runs) {
            let outcomes = puzzle.outcomes(round, &case, errors).into_iter();
            runs.extend(
                outcomes.map(|(shown, errors)| (shown.iter().fold(run.clone(), add), errors)),
            );
        }
        case = (runs.len() <= MOST_RUNS).then(|| puzzle.case_after(round, &case))?;
    }
    Some(runs.into_iter().map(|(run, _)| run).collect())
}

/// The plan, unless `watch` is overdue first.
fn with_table(
    puzzle: &Puzzle,
    cases: &CaseList,
    rounds: &[Round],
    watch: &Watch,
) -> Result<Option<Plan>> {
    let add = |run: Vec<Reading>, reading: &Reading| [&run[..], &[*reading]].concat();
    let mut rows = Vec::new();
    for case in cases.iter() {
        if watch.is_overdue() {
            return Ok(None);
        }
        let runs = runs(puzzle, rounds, case, add).filter(|_| rows.len() <= MOST_RUNS);
        let runs = runs.ok_or_else(|| Error::too_large("the plan's table has too many rows"))?;
        rows.extend(runs.into_iter().map(|run| (run, case)));
    }
    rows.sort_unstable();
    let table = rows.chunk_by(|a, b| a.0 == b.0).map(|same_run| {
        let answer = puzzle.shared_answer(same_run.iter().map(|&(_, case)| case));
        let answer = answer.ok_or_else(|| Error::internal("a run of results has no answer"))?;
        Ok((same_run[0].0.clone(), answer))
    });
    Plan::new(rounds.to_vec(), table.try_collect()?).map(Some)
}
