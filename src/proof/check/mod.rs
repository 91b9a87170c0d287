//! The checker: all that a proof's reader has to trust. It uses nothing of the engines.

pub(super) mod budget;
pub(super) mod counting;
pub(super) mod file;
pub(super) mod state;
pub(super) mod terms;
pub(super) mod weighings;

use std::ops::ControlFlow::Continue;

use rustc_hash::FxHashSet;

use crate::Puzzle;
use budget::{Budget, Halting, Stop};
use counting::{Count, has_no_answer};
use file::{Argument, Body, Claim, Defeat, TooFew, implies, one_fewer};
use state::{Pick, State, Transfer};
use terms::Terms;
use weighings::{for_each_weighing, split, upright};

/// Passes if the last claim is about this puzzle, and each claim follows from those before it.
pub(super) fn check(puzzle: &Puzzle, proof: &Body, budget: &mut Budget) -> Halting {
    let Body { terms, claims } = proof;
    let is_offered = terms::ensure_offered(puzzle).is_ok();
    need(is_offered && *terms == Terms::of(puzzle), "it is for another goal, scale or rule")?;
    let is_about_puzzle = claims.last().is_some_and(|last| last.state == State::of(puzzle));
    need(is_about_puzzle, "its last claim is about other coins or cases than this puzzle's")?;
    for (position, Claim { state, weighings, because }) in claims.iter().enumerate() {
        let checker = Checker { terms: *terms, proved: &claims[..position] };
        need(state.is_well_formed(), "the state is malformed")
            .and_then(|()| checker.argument(state, *weighings, because, budget))
            .map_err(|stop| stop.within(|| format!("in claim {position}")))?;
    }
    Ok(())
}

fn need(holds: bool, flaw: &str) -> Halting {
    if holds { Ok(()) } else { Err(Stop::Flaw(flaw.to_owned())) }
}

fn as_in_file(weighing: &[Pick]) -> String {
    serde_json::json!(weighing).to_string()
}

struct Checker<'a> {
    terms: Terms,
    proved: &'a [Claim],
}

impl Checker<'_> {
    /// Passes if the argument shows that so many weighings are too few for the state.
    fn argument(
        &self,
        state: &State,
        weighings: TooFew,
        argument: &Argument,
        budget: &mut Budget,
    ) -> Halting {
        match argument {
            &Argument::Count(stated) => {
                let count @ Count { answers, room } =
                    Count::of(self.terms, state, weighings, budget)?;
                if stated != answers {
                    return Err(Stop::Flaw(format!("the count is {answers}, not {stated}")));
                } else if !count.refutes() {
                    return Err(Stop::Flaw(format!("a count of {answers} fits the room, {room}")));
                }
                Ok(())
            }
            &Argument::TwoOutcomes(stated) => {
                let count = Count::of(self.terms, state, weighings, budget)?;
                let holds = count.answers == stated
                    && count.refutes_with_two_outcomes(self.terms, state, weighings, budget)?;
                need(holds, "the count is wrong, or it fits, or some weighing has three outcomes")
            }
            &Argument::NoAnswer(position) => {
                budget.spend(state.extent().saturating_mul(state.groups.len()))?;
                let pattern = state.patterns.get(position);
                let holds = pattern.is_some_and(|it| has_no_answer(self.terms, state, it));
                need(holds, "that is not a pattern without a right answer")
            }
            Argument::Contains { claim, map } => {
                let Some(earlier) = self.proved.get(*claim) else {
                    return Err(Stop::Flaw(format!("claim {claim} is not an earlier one")));
                };
                need(implies(earlier.weighings, weighings), "the claim cited has fewer weighings")?;
                contains(state, &earlier.state, map, budget)
            }
            Argument::Every(defeats) => self.every_weighing(state, weighings, defeats, budget),
        }
    }

    fn every_weighing(
        &self,
        state: &State,
        weighings: TooFew,
        defeats: &[Defeat],
        budget: &mut Budget,
    ) -> Halting {
        let left = one_fewer(weighings)?;
        let without_weighing = Count::of(self.terms, state, Some(0), budget)?;
        need(without_weighing.refutes(), "one answer is right in every case")?;
        for defeat in defeats {
            budget.earn_for_a_weighing();
            self.defeat(state, left, defeat, budget)
                .map_err(|stop| stop.within(|| format!("after {}", as_in_file(&defeat.weigh))))?;
        }
        let listed: FxHashSet<_> = defeats.iter().map(|defeat| upright(&defeat.weigh)).collect();
        for_each_weighing(self.terms, state, budget, &mut |weighing, budget| {
            if listed.contains(weighing)
                || split(self.terms, state, weighing, budget)?.outcomes.len() == 1
            {
                return Ok(Continue(()));
            }
            Err(Stop::Flaw(format!("the weighing {} is left out", as_in_file(weighing))))
        })
        .map(drop)
    }

    fn defeat(&self, state: &State, left: TooFew, defeat: &Defeat, budget: &mut Budget) -> Halting {
        need(state.can_pick(&defeat.weigh), "the weighing is malformed")?;
        let outcomes = split(self.terms, state, &defeat.weigh, budget)?.outcomes;
        match outcomes.iter().find(|(tilt, _)| *tilt == defeat.shows) {
            Some((_, outcome)) => self.argument(outcome, left, &defeat.because, budget),
            None => Err(Stop::Flaw(format!("no case shows {}", defeat.shows.sign()))),
        }
    }
}

/// Passes if `inner` is `outer` with no more cases and no fewer uses, once its coins are moved as
/// `map` says. A strategy for `outer` would then serve `inner` too.
fn contains(outer: &State, inner: &State, map: &[Transfer], budget: &mut Budget) -> Halting {
    budget.spend(inner.groups.len() + outer.groups.len())?;
    let (mut sent, mut received) =
        (vec![0_u64; inner.groups.len()], vec![0_u64; outer.groups.len()]);
    for transfer in map {
        let (from, to) = (transfer.from as usize, transfer.to as usize);
        let is_alike =
            inner.groups.get(from).zip(outer.groups.get(to)).is_some_and(|(from, to)| {
                (from.weight, from.spare) == (to.weight, to.spare) && implies(from.uses, to.uses)
            });
        need(is_alike, "the map joins groups that are not alike")?;
        sent[from] += u64::from(transfer.count);
        received[to] += u64::from(transfer.count);
    }
    let is_all = |moved: Vec<u64>, state: &State| {
        moved.into_iter().eq(state.groups.iter().map(|group| u64::from(group.size)))
    };
    need(is_all(sent, inner) && is_all(received, outer), "the map must move each coin once")?;
    inner.regroup(map, budget, &mut |pattern| {
        need(outer.patterns.binary_search(&pattern).is_ok(), "the claim cited has further cases")
    })
}
