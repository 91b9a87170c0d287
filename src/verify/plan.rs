//! A fixed plan, walked as the tree that its sorted table spells out.

use super::load::Load;
use super::walk::{Cases, Checked, Parts, Point, Tally, Walk, split_by_round};
use crate::{Cursor, FlawKind, Plan, Step, Weighing};

/// A point in a plan, with the rounds still to be made laid out.
type Rest<'a> = (Cursor<'a>, &'a [Vec<Load>]);

pub(super) fn replay(
    walk: &mut Walk,
    plan: &Plan,
    start: Cursor,
    cases: impl Cases,
) -> Checked<Tally> {
    plan.rounds().iter().try_for_each(|round| walk.umpire.admit(round))?;
    let laid_out = |weighing: &Weighing| {
        let mut load = Load::empty(walk.puzzle);
        load.put(walk.puzzle, weighing);
        load
    };
    let rounds: Vec<Vec<Load>> =
        plan.rounds().iter().map(|round| round.iter().map(laid_out).collect()).collect();
    cases.go_on(walk, (start, &rounds[..]))
}

impl Point for Rest<'_> {
    fn replay(self, walk: &mut Walk, cases: impl Cases) -> Checked<Tally> {
        let (at, loads) = self;
        let Some((round, later)) = loads.split_first() else {
            let Step::Answer(answer) = at.step() else {
                return Err(FlawKind::EmptyWeighing.into());
            };
            return walk.conclude(&cases, &answer);
        };
        let branches: Parts<_, _> =
            at.branches().map(|(shown, next)| (shown, (next, later))).collect();
        let (count, puzzle) = (cases.count(), walk.puzzle);
        let parts =
            split_by_round(cases, round, branches.len(), |cases, load| cases.split(puzzle, load))?;
        walk.follow(count, parts, &branches)
    }
}
