//! What a puzzle can learn from easier ones: their bounds, and their strategies where those serve.

use std::sync::Arc;

use super::state::Witness;
use super::worst::Race;
use super::{bound_within, parts, run_turns};
use crate::engine::scope;
use crate::error::Result;
use crate::run::Watch;
use crate::solution::Finding;
use crate::{Puzzle, Reason, Round, Step, Tree};

/// The bounds that the puzzle inherits, with so many steps of the prover for each.
pub(super) fn bounds(puzzle: &Puzzle, steps: u64, watch: &Watch) -> Result<Vec<Finding>> {
    // Every strategy that keeps the limits is also one for the puzzle without them.
    let unlimited = puzzle.without_limits().map(|it| bound_within(&it?, steps, watch));
    let honest = puzzle.with_honest_scales().map(|it| bound_within(&it?, steps, watch));
    let honest = honest.map(|bound| Ok(allowing_for_errors(puzzle, bound?)));
    unlimited.into_iter().chain(honest).collect()
}

/// A bound for honest scales, raised by the rounds that wrong results cost (Singleton, 1964).
///
/// A broken scale can do all that one more lie can. Now cut a strategy for `e` lies short by one
/// round, and take the cases that are left at some point with a lie to spare. All of them fit any
/// result of the last weighing, so they share an answer: the cut strategy copes with `e - 1` lies.
/// Where each case has one answer it may be cut by two rounds, as any two such cases both fit the
/// run that is true first for one and then for the other. A round on several scales may need a lie
/// on each, so there the bound is only inherited.
fn allowing_for_errors(puzzle: &Puzzle, honest: Finding) -> Finding {
    let (scales, weighings) = (puzzle.scales(), honest.lower_bound);
    if honest.reason.is_final() || weighings == 0 {
        return honest;
    }
    let errors = scales.lies + scales.broken;
    let each = match puzzle.simplest_question().seeks_fake() {
        _ if !puzzle.is_in(scope::cost_of_errors) => 0,
        Some(_) => 1,
        None => 2,
    };
    Finding::bound(weighings + each * errors, Reason::Errors { honest: weighings, each })
}

/// Gives the race what it can learn before its first turn.
pub(super) fn advise(puzzle: &Puzzle, race: &mut Race) -> Result<()> {
    let watch = &race.watch.silent();
    if !race.is_over()
        && let Some((tree, depth)) = parts::one_after_the_other(puzzle, watch)?
    {
        race.offer_witness(Witness::whole(tree, depth, puzzle.case_count() as u64));
    }
    if let Some(unlimited) = puzzle.without_limits().filter(|_| !race.is_over()).transpose()?
        && may_not_bind(puzzle, race.lower_bound)
    {
        let (bound, found) = run_turns(&unlimited, 1, watch)?;
        race.raise(bound);
        let kept = found.filter(|(tree, witness)| keeps_limits(puzzle, tree, witness));
        kept.into_iter()
            .for_each(|(tree, it)| race.offer_witness(Witness::whole(tree, it.depth, it.verdicts)));
    }
    Ok(())
}

/// Whether a strategy of so many rounds has a fair chance to keep the limits unasked.
fn may_not_bind(puzzle: &Puzzle, rounds: u32) -> bool {
    let rules = puzzle.rules();
    rules.uses.is_none_or(|uses| uses >= rounds)
        && rules.pan.is_none_or(|pan| pan >= puzzle.coins() / 2)
}

fn keeps_limits(puzzle: &Puzzle, tree: &Tree, witness: &Arc<Witness>) -> bool {
    let (rules, mut path) = (puzzle.rules(), Vec::<Round>::new());
    let may_wear_out = rules.uses.is_some_and(|uses| uses < witness.depth);
    let most_coins = u64::from(puzzle.all_coins()) * u64::from(rules.take);
    if !may_wear_out && rules.pan.is_none_or(|pan| u64::from(pan) >= most_coins) {
        return true;
    }
    tree.root().preorder(usize::MAX).all(|(level, _, node)| {
        let Step::Weigh(round) = node.step() else { return true };
        path.truncate(if may_wear_out { level } else { 0 });
        let is_kept = puzzle.breach(path.iter(), &round).is_none();
        path.push(round);
        is_kept
    })
}
