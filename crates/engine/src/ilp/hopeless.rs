//! Puzzles that no number of weighings solves, which no one model can show.
//!
//! Call two cases alike if every weighing that the rules allow shows the same in both. Alike cases
//! end at the same leaf of any strategy, so they need a common answer. Conversely, unless the
//! coins' uses are limited, weighing on until only alike cases remain is a strategy.

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;
use oddcoin_model::{Reason, Weighing};

use super::instance::Instance;
use super::pans::Pans;
use crate::finding::Ruling;
use crate::sat;
use crate::sat::program::Program;

/// A case in which no answer is right.
pub(crate) fn unanswerable(instance: &Instance) -> Option<Reason> {
    let case = instance.right.iter().position(Vec::is_empty)?;
    Some(Reason::NoRightAnswer(instance.cases.get(case).to_vec()))
}

/// Alike cases without a common answer. None are claimed if `watch` stops the search for them.
pub(crate) fn inseparable(instance: &Instance, watch: &Watch) -> Result<Option<Reason>> {
    let open_parts = |cases: &[usize], weighing: &Weighing| {
        let parts = instance.puzzle.split(&instance.cases, cases, weighing).into_values();
        parts.filter(|part| !instance.share_an_answer(part))
    };
    let all = (0..instance.cases.len()).collect_vec();
    let mut open = Vec::from_iter((!instance.share_an_answer(&all)).then_some(all));
    // One coin against another is always allowed, and leaves the solver little to do.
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

/// The program "some weighing shows different results in these two cases". Since the pans may be
/// swapped, the first case may as well show the lower one.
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

/// If any strategy exists, one exists within so many weighings: drop each weighing whose result is
/// known beforehand, and every other one rules out a case.
pub(crate) fn longest_needed(Instance { puzzle, cases, .. }: &Instance) -> u64 {
    puzzle.most_telling_rounds(puzzle.all_coins()).min(cases.len() as u64 - 1)
}
