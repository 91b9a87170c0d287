//! An exact search for puzzles with a few coins, which states a plan as a covering problem for the SAT
//! solver.
//!
//! It lists every allowed round, and asks which of them to make, and how often. The order does not matter
//! in a fixed plan. Where each case has one answer, a plan is right exactly if it separates every two cases
//! with different answers. Each of the two may blame `broken` scales and `lies` further results. So
//! whichever `2 * broken` scales are set aside, their true results must differ in at least `2 * lies + 1`
//! weighings on the other scales. On honest scales this is plain set cover: some weighing must separate
//! each pair.
//!
//! The list is complete, apart from rounds that tell nothing or have the same effect as one that is kept.
//! An unsatisfiable program therefore proves that no plan of that length exists. The search declines a
//! puzzle if the list would be too long, or if some case does not have exactly one answer.
//!
//! It is an entry in the portfolio of `entries`. It complements `exhaust`, which prunes by counting, and so
//! is weak when the answers are few or the plan is long.

use itertools::{Itertools, iproduct};
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;

use super::code::{Code, Column, Slot};
use super::instance::Instance;
use crate::finding::Ruling;
use crate::sat;
use crate::sat::program::{Program, Sum};

/// The limit on the number of ways to load one scale, and on the number of rounds that are made from those.
const MOST_LOADINGS: usize = 7_000;
/// The limit on the cases, since each pair of them may need a constraint.
const MOST_CASES: usize = 130;
/// The limit on the scales, since a pair may need a constraint for each set of scales that it can blame.
const MOST_SCALES: u32 = 5;
/// The limit on the variables that stand for rounds.
const MOST_CHOICES: usize = 1_000;
/// The limit on those variables times the pairs of cases, which is roughly the size of the program.
const MOST_TERMS: usize = 1_000_000;

/// A weighing, and how it splits the cases.
#[derive(Clone)]
struct Split {
    column: Column,
    /// For each case, the first case with the same true result. Two weighings split the cases alike exactly
    /// if these lists are equal.
    parts: Vec<u32>,
}

/// Finds a code of at most `length` rounds, or proves that there is none. The ruling is open if the puzzle
/// is declined, or if the SAT solver uses up its budget of `conflicts`.
pub(super) fn search(
    instance: &Instance,
    length: u32,
    conflicts: u64,
    watch: &Watch,
) -> Result<Ruling<Code>> {
    let (scales, cases) = (instance.puzzle.scales(), instance.cases.len());
    // The number of weighings that must separate each pair. It never helps to repeat a round more often
    // than this.
    let needed = 2 * scales.lies as usize + 1;
    let most_choices = MOST_CHOICES.min(2 * MOST_TERMS / cases.pow(2));
    let rounds = rounds(instance).filter(|all| all.len() * needed <= most_choices);
    let Some((rounds, labels)) = rounds.zip(instance.labels.as_ref()) else {
        return Ok(Ruling::Open);
    };
    let mut program = Program::default();
    // Each round has a variable for each possible copy. A copy is made only if the one before it is, which
    // breaks the symmetry between them.
    let copies = iproduct!(0..rounds.len(), 0..needed);
    let made = copies
        .map(|(which, copy)| program.binary(format_args!("made_{which}_{copy}")))
        .collect_vec();
    for (&earlier, &later) in made.chunks(needed).flat_map(|copies| copies.iter().tuple_windows()) {
        program.clause("copies", [earlier, !later]);
    }
    // The sum over the rounds that are made, in which each copy of round `r` counts `worth[r]`.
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
    let pairs_to_separate = pairs.filter(|&(a, b)| labels.of_case[a] != labels.of_case[b]);
    let blamed_scales =
        (0..scales.count).combinations(scales.count.min(2 * scales.broken) as usize);
    let separations = pairs_to_separate.cartesian_product(blamed_scales).map(|((a, b), blamed)| {
        let parts =
            |it: &&Split| it.parts[a] != it.parts[b] && !blamed.contains(&it.column.slot.scale);
        rounds.iter().map(|round| round.iter().filter(parts).count().min(needed)).collect_vec()
    });
    for separation in separations.unique() {
        program.add("apart", total(&separation).at_least(needed as i64));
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

/// How many coins of one bag a round puts on all the scales together.
fn taken(round: &[Split], coin: usize) -> u32 {
    round.iter().map(|split| split.column.loads[coin].unsigned_abs()).sum()
}

/// Lists the allowed rounds, or returns `None` if they are too many.
///
/// Of the rounds with the same effect, only one is kept. The effect is how the weighings split the cases,
/// on which scales if some are broken, and which coins they use if uses are limited.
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

/// Lists the allowed weighings whose result is not the same in all cases, those with the fewest coins
/// first. Returns `None` if there are too many loadings to try.
///
/// Of the weighings that take the same coins and split the cases alike, only one is kept.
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
