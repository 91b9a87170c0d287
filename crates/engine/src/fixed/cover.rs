//! A second refuter, for a few coins: a plan as a choice from all the rounds there are.
//!
//! Each two cases with different answers must be told apart by more weighings than twice the lies,
//! on the scales that neither blames. That is a covering problem, which SAT settles well just where
//! counting is weak: when the answers are few, or the plan is long.

use itertools::{Itertools, iproduct};
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;

use super::code::{Code, Column, Slot};
use super::instance::Instance;
use crate::finding::Ruling;
use crate::sat;
use crate::sat::program::{Program, Sum};

/// The limit on the ways to load a scale, and on the ways to combine those into a round.
const MOST_LOADINGS: usize = 7_000;
const MOST_CASES: usize = 130;
const MOST_SCALES: u32 = 5;
/// The limit on the variables that stand for rounds.
const MOST_CHOICES: usize = 1_000;
/// The limit on those variables times the pairs of cases.
const MOST_TERMS: usize = 1_000_000;

/// A weighing, with the first case that gives the same result for each case.
#[derive(Clone)]
struct Split {
    column: Column,
    parts: Vec<u32>,
}

/// Looks for a code of at most so many rounds, within a number of the solver's conflicts.
pub(super) fn search(
    instance: &Instance,
    length: u32,
    conflicts: u64,
    watch: &Watch,
) -> Result<Ruling<Code>> {
    let (scales, cases) = (instance.puzzle.scales(), instance.cases.len());
    // No pair needs more copies of a round than this.
    let needed = 2 * scales.lies as usize + 1;
    let most_choices = MOST_CHOICES.min(2 * MOST_TERMS / cases.pow(2));
    let rounds = rounds(instance).filter(|all| all.len() * needed <= most_choices);
    let Some((rounds, labels)) = rounds.zip(instance.labels.as_ref()) else {
        return Ok(Ruling::Open);
    };
    let mut program = Program::default();
    let copies = iproduct!(0..rounds.len(), 0..needed);
    let made = copies
        .map(|(which, copy)| program.binary(format_args!("made_{which}_{copy}")))
        .collect_vec();
    for (&earlier, &later) in made.chunks(needed).flat_map(|copies| copies.iter().tuple_windows()) {
        program.clause("copies", [earlier, !later]);
    }
    let total = |worth: &[usize]| {
        let terms = made.iter().enumerate().map(|(at, &it)| (it, worth[at / needed] as i64));
        Sum::weighted(terms.filter(|&(_, worth)| worth > 0))
    };
    program.add("length", Sum::of(made.iter().copied()).at_most(length.into()));
    for (uses, coin) in iproduct!(instance.puzzle.rules().uses, 0..instance.width) {
        let holding = rounds.iter().map(|round| taken(round, coin).min(1) as usize).collect_vec();
        program.add("uses", total(&holding).at_most(uses.into()));
    }
    let pairs = (0..cases).flat_map(|a| (0..a).map(move |b| (a, b)));
    let rivals = pairs.filter(|&(a, b)| labels.of_case[a] != labels.of_case[b]);
    let blames = (0..scales.count).combinations(scales.count.min(2 * scales.broken) as usize);
    let partings = rivals.cartesian_product(blames).map(|((a, b), blamed)| {
        let parts =
            |it: &&Split| it.parts[a] != it.parts[b] && !blamed.contains(&it.column.slot.scale);
        rounds.iter().map(|round| round.iter().filter(parts).count().min(needed)).collect_vec()
    });
    for parting in partings.unique() {
        program.add("apart", total(&parting).at_least(needed as i64));
    }
    sat::solve(&program, watch, Some(conflicts))?.try_map(|assignment| {
        let chosen = made.iter().positions(|&it| assignment.holds(it)).enumerate();
        let splits = chosen.flat_map(|(round, at)| iproduct!([round], rounds[at / needed].clone()));
        Ok(Code::new(splits.map(|(round, Split { mut column, .. })| {
            column.slot.round = round;
            column
        })))
    })
}

/// How many coins of a bag lie on the scales.
fn taken(round: &[Split], coin: usize) -> u32 {
    round.iter().map(|split| split.column.loads[coin].unsigned_abs()).sum()
}

/// The allowed rounds, unless they are too many. Of those with the same effect, one is kept.
fn rounds(instance: &Instance) -> Option<Vec<Vec<Split>>> {
    let (scales, rules) = (instance.puzzle.scales(), instance.puzzle.rules());
    if instance.cases.len() > MOST_CASES || scales.count > MOST_SCALES {
        return None;
    }
    let weighings = weighings(instance)?;
    let mut rounds = vec![Vec::new()];
    for scale in 0..if scales.broken > 0 { scales.count } else { scales.at_once() } {
        let open = if scales.together { &rounds[..] } else { &rounds[..1] };
        let longer = iproduct!(open, &weighings).map(|(round, split)| {
            let mut split = split.clone();
            split.column.slot.scale = scale;
            [&round[..], &[split]].concat()
        });
        let keeps_take =
            |it: &Vec<Split>| (0..instance.width).all(|coin| taken(it, coin) <= rules.take);
        rounds.extend(longer.filter(keeps_take).take(MOST_LOADINGS).collect_vec());
        if rounds.len() > MOST_LOADINGS {
            return None;
        }
    }
    let effect = |round: &Vec<Split>| {
        let splits =
            round.iter().map(|it| (it.column.slot.scale * scales.broken, it.parts.clone()));
        let used = |_| (0..instance.width).map(|coin| taken(round, coin) > 0).collect_vec();
        (splits.sorted().collect_vec(), rules.uses.map(used))
    };
    Some(rounds.into_iter().unique_by(effect).collect())
}

/// The allowed weighings that tell something, fewest coins first, unless they are too many.
/// Of those that take the same coins and split the cases alike, one is kept.
fn weighings(instance: &Instance) -> Option<Vec<Split>> {
    let loads = if instance.kind.has_two_pans() { -instance.take } else { 0 }..=instance.take;
    if loads.clone().count().saturating_pow(instance.width as u32) > MOST_LOADINGS {
        return None;
    }
    let all = (0..instance.width).map(|_| loads.clone()).multi_cartesian_product();
    let allowed = all.filter(|loads| instance.allows(loads.iter().map(|&load| load.into())));
    let coins = |loads: &Vec<i32>| loads.iter().map(|load| load.abs()).sum::<i32>();
    let splits = allowed.sorted_by_key(coins).map(|loads| {
        let column = Column { slot: Slot { round: 0, scale: 0 }, loads };
        let results = (0..instance.cases.len() as u32).map(instance.truth(&column)).collect_vec();
        let first_alike =
            |result| results.iter().take_while(|&other| other != result).count() as u32;
        Split { parts: results.iter().map(first_alike).collect(), column }
    });
    let effect = |it: &Split| {
        (it.parts.clone(), it.column.loads.iter().map(|load| load.abs()).collect_vec())
    };
    Some(splits.filter(|split| !split.parts.iter().all_equal()).unique_by(effect).collect())
}
