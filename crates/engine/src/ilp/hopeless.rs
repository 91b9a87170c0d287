//! Proves that no number of weighings solves a puzzle.
//!
//! A program without a solution rules out only one length. Without these tests, [`solve`](super::solve)
//! would go on to longer and longer programs for an impossible puzzle.
//!
//! Call two cases *indistinguishable* if every weighing that the rules allow shows the same result in
//! both. Such cases end at the same leaf of any strategy, so a class of them without a common answer
//! makes the puzzle impossible. Conversely, if every class has a common answer and the coins' uses are
//! not limited, there is a strategy: keep weighing until only one class remains. If uses are limited,
//! [`longest_needed`] ends the search.

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;
use oddcoin_model::{Reason, Weighing};

use super::instance::Instance;
use super::pans::Pans;
use crate::finding::Ruling;
use crate::sat;
use crate::sat::program::Program;

/// Finds a case in which no answer is right.
pub(crate) fn unanswerable(instance: &Instance) -> Option<Reason> {
    let case = instance.right.iter().position(Vec::is_empty)?;
    Some(Reason::NoRightAnswer(instance.cases.get(case).to_vec()))
}

/// Finds a class of indistinguishable cases without a common answer. Returns `None` if there is none, or
/// if `watch` stops the search.
///
/// This is partition refinement. `open` holds the sets of cases that no weighing so far has split and
/// that have no common answer. For each, the SAT solver looks for a weighing that separates its first
/// case from another. If there is none, the whole set is indistinguishable.
pub(crate) fn inseparable(instance: &Instance, watch: &Watch) -> Result<Option<Reason>> {
    let open_parts = |cases: &[usize], weighing: &Weighing| {
        let parts = instance.puzzle.split(&instance.cases, cases, weighing).into_values();
        parts.filter(|part| !instance.share_an_answer(part))
    };
    let all = (0..instance.cases.len()).collect_vec();
    let mut open = Vec::from_iter((!instance.share_an_answer(&all)).then_some(all));
    // One coin against another is always allowed. Splitting by such weighings first saves most SAT calls.
    for coin in (1..instance.puzzle.all_coins()).take_while(|_| !watch.must_stop()) {
        let weighing = Weighing::new([0], [coin]);
        open = open.iter().flat_map(|cases| open_parts(cases, &weighing)).collect();
    }
    'open: while let Some(cases) = open.pop() {
        for &other in &cases[1..] {
            let (program, pans) = tell_apart(instance, cases[0], other);
            match sat::solve(&program, watch, None)? {
                Ruling::Solved(assignment) => {
                    open.extend(open_parts(&cases, &pans.read(&assignment)));
                    continue 'open;
                }
                Ruling::Refuted => {}
                Ruling::Open => return Ok(None),
            }
        }
        let mut pairs = cases.iter().copied().array_combinations();
        let pair = pairs.find(|pair: &[usize; 2]| !instance.share_an_answer(pair));
        let pair = pair.map(|pair| pair.map(|case| instance.cases.get(case).to_vec()));
        return Ok(Some(Reason::Inseparable(pair)));
    }
    Ok(None)
}

/// The program "some weighing shows different results in these two cases".
///
/// Since the pans may be swapped, the first case can be taken to show the lower result. So either it
/// shows `<` and the second does not, or it does not show `>` and the second does.
fn tell_apart(instance: &Instance, first: usize, second: usize) -> (Program, Pans) {
    let mut program = Program::default();
    let pans = Pans::new(&mut program, instance, instance.puzzle.rules().most_load(), "probe");
    pans.equal_pans_where_needed(&mut program, instance);
    let first_is_light = program.binary(format_args!("first_is_light"));
    for (condition, divide) in [(first_is_light, -1), (!first_is_light, 0)] {
        program.add("lower", pans.lean(instance, first).at_most(divide).when([condition]));
        program.add("higher", pans.lean(instance, second).at_least(divide + 1).when([condition]));
    }
    (program, pans)
}

/// A number of weighings that is enough if any number is.
///
/// Drop from a strategy each weighing whose result is known beforehand. Each remaining one rules out at
/// least one case, so a path has fewer weighings than there are cases. A limit on uses may bound the
/// length further.
pub(crate) fn longest_needed(Instance { puzzle, cases, .. }: &Instance) -> u64 {
    puzzle.most_useful_rounds(puzzle.all_coins()).min(cases.len() as u64 - 1)
}
