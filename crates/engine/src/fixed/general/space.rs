//! The exact search of `general`: a plan that is built round by round, stated as a [`Space`] for the
//! [prover](crate::exact::prover). It finds plans, and proves that none of a given length exists.
//!
//! A *block* is the set of cases that fit one run of results so far, and it is *open* if they share no
//! answer. A plan cannot depend on results, so a state lists all the open blocks together, and a move,
//! which adds a round, leads to a single new state. The plan is complete when no block is open.
//!
//! These rules prune the search without losing a shortest plan:
//!
//! - The rest of a plan is also an adaptive strategy for each block. So a state is refuted as soon as the
//!   prover for adaptive strategies refutes one of its blocks.
//! - Coins that the puzzle and the rounds so far have treated alike are interchangeable. So of the rounds
//!   that differ only by renaming such coins, one is tried.
//! - Of the rounds that have the same effect, one is tried. See [`choices`].
//! - A round that leaves all the blocks as they are is skipped, since a plan works as well without it.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use oddcoin_model::puzzle::{CaseList, Errors, Feature};
use oddcoin_model::run::{Halt, Meter};
use oddcoin_model::{Case, Puzzle, Round};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{places, round_of};
use crate::exact::Space;
use crate::exact::prover::{Judgement, Look, Provable, Prover};
use crate::finding::Ruling;
use crate::placements::{Placement, for_each_placement};
use crate::search::Adviser;

/// About how many steps it takes to follow one case through a round.
const STEPS_PER_CASE: usize = 30;

/// The search gives up on a state with more rounds to choose from than this, since it would not get far.
/// The cache of choices is also emptied when it holds more than this many.
const MOST_CHOICES: usize = 100_000;

/// A round, both as a placement of the coins and as weighings.
type Choice = (Placement, Round);

/// All that decides how an unfinished plan can go on.
#[derive(Clone)]
pub(super) struct PlanState {
    /// The open blocks, sorted. Each member is a case as it is now, after any changes of its fakes, with
    /// the errors that it must assume.
    blocks: Vec<Vec<(Case, Errors)>>,
    /// For each coin, the number of rounds in which it may still take part, if that is limited.
    uses: Vec<Option<u32>>,
    /// The sets of interchangeable coins. They only save work, so states are compared without them.
    classes: Vec<Vec<usize>>,
}

impl PartialEq for PlanState {
    fn eq(&self, other: &Self) -> bool {
        (&self.blocks, &self.uses) == (&other.blocks, &other.uses)
    }
}

impl Eq for PlanState {}

impl Hash for PlanState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.blocks, &self.uses).hash(hasher);
    }
}

/// The space of all plans for a puzzle.
#[derive(Clone, Copy)]
pub(super) struct Plans<'a> {
    pub puzzle: &'a Puzzle,
    pub cases: &'a CaseList,
}

/// What the search keeps from one state to the next.
pub(super) struct Memory<'a> {
    /// The prover for adaptive strategies, which is asked about single blocks.
    pub adviser: Adviser<'a>,
    /// A cache of the rounds to try, for each division of the coins into interchangeable sets.
    pub choices: FxHashMap<Vec<Vec<usize>>, Arc<[Choice]>>,
}

impl Plans<'_> {
    /// The state before the first round.
    pub fn start(self) -> PlanState {
        let all = self.cases.iter().map(|case| (case.to_vec(), Errors::default())).collect();
        let groups = self.puzzle.groups().iter();
        PlanState {
            blocks: open(self.puzzle, [all].into_iter()),
            uses: vec![self.puzzle.rules().uses; self.puzzle.all_coins() as usize],
            classes: groups.map(|it| it.coins().map(|coin| coin as usize).collect()).collect(),
        }
    }
}

impl Space for Plans<'_> {
    type State = PlanState;
    type Move = (Round, PlanState);
    type Strategy = Vec<Round>;

    fn verdict(self, state: &PlanState) -> Option<Vec<Round>> {
        state.blocks.is_empty().then(Vec::new)
    }

    fn outcomes((_, after): &Self::Move) -> impl Iterator<Item = &PlanState> {
        std::iter::once(after)
    }

    fn strategy((round, _): Self::Move, then: Vec<Vec<Round>>) -> Vec<Round> {
        std::iter::once(round).chain(then.into_iter().flatten()).collect()
    }

    fn length(rounds: &Vec<Round>) -> u32 {
        rounds.len() as u32
    }

    fn steps(state: &PlanState) -> usize {
        state.blocks.iter().map(Vec::len).sum()
    }

    fn bytes(state: &PlanState, _: Option<&Vec<Round>>) -> usize {
        state.blocks.iter().flatten().map(|it| size_of_val(it) + 16 + size_of_val(&it.0[..])).sum()
    }
}

impl<'a> Provable for Plans<'a> {
    type Memory = Memory<'a>;

    fn bound(
        _: &mut Prover<Self>,
        _: &PlanState,
        look: Look,
        _: &mut Meter,
    ) -> Result<Option<Ruling<Vec<Round>>>, Halt> {
        Ok((look.rounds == 0).then_some(Ruling::Refuted))
    }

    fn search(
        prover: &mut Prover<Self>,
        state: &PlanState,
        look: Look,
        meter: &mut Meter,
    ) -> Judgement<Self> {
        let (Self { puzzle, cases }, memory) = (prover.space, &mut prover.memory);
        for block in state.blocks.iter().sorted_by_key(|block| Reverse(block.len())) {
            if memory.adviser.refutes_cases(
                block,
                |coin| state.uses[coin as usize],
                look.rounds,
                meter,
            )? {
                return Ok(Ruling::Refuted);
            }
        }
        if !memory.choices.contains_key(&state.classes) {
            let all = choices(puzzle, cases, &state.classes, meter)?;
            if memory.choices.values().map(|it| it.len()).sum::<usize>() > MOST_CHOICES {
                memory.choices.clear();
            }
            memory.choices.insert(state.classes.clone(), all.into());
        }
        for choice in Arc::clone(&memory.choices[&state.classes]).iter() {
            if let Some(next) = after(puzzle, state, choice, meter)?
                && let Break(ruling) = prover.visit_move((choice.1.clone(), next), look, meter)?
            {
                return Ok(ruling);
            }
        }
        Ok(Ruling::Refuted)
    }
}

/// Lists the rounds that the rules allow, up to a renaming of the coins within `classes`. The limit on uses
/// depends on the state, and is checked later by [`after`].
///
/// Of the rounds that split the cases alike, one is kept. If uses are limited, they must also take the same
/// coins to count as alike. If fakes change, all rounds are kept, since the cases will then differ from
/// those that are compared here.
fn choices(
    puzzle: &Puzzle,
    cases: &CaseList,
    classes: &[Vec<usize>],
    meter: &mut Meter,
) -> Result<Vec<Choice>, Halt> {
    let (scales, changes) = (puzzle.scales(), puzzle.has(Feature::Changing));
    let first_scales = if scales.broken > 0 && !scales.together { scales.count } else { 1 };
    let (mut all, mut effects) = (Vec::new(), FxHashSet::default());
    let listed = for_each_placement(classes, places(puzzle), &mut |placement| {
        if all.len() > MOST_CHOICES || meter.spend(20 + 4 * placement.len() + cases.len()).is_err()
        {
            return Break(Halt);
        }
        let round = round_of(puzzle, placement, 0);
        let mut is_new = || {
            let mut readings = IndexSet::new();
            let truths = round.iter().cartesian_product(cases.iter()).map(|(weighing, case)| {
                let truths = puzzle.truths_in(weighing, case).into_iter();
                let numbers = truths.map(|it| readings.insert_full((weighing.scale, it)).0);
                (weighing.scale, numbers.sorted().collect_vec())
            });
            let coins =
                puzzle.rules().uses.map(|_| placement.iter().map(|&it| it > 0).collect_vec());
            effects.insert((truths.collect_vec(), coins))
        };
        if puzzle.breach(std::iter::empty(), &round).is_none() && (changes || is_new()) {
            all.extend(
                (0..first_scales).map(|it| (placement.to_vec(), round_of(puzzle, placement, it))),
            );
        }
        Continue(())
    });
    listed.break_value().map_or(Ok(all), Err)
}

/// The state after a round. Returns `None` if the round needs a coin that has no uses left, or changes no
/// block.
fn after(
    puzzle: &Puzzle,
    state: &PlanState,
    (placement, round): &Choice,
    meter: &mut Meter,
) -> Result<Option<PlanState>, Halt> {
    let mut uses = state.uses.clone();
    for coin in round.iter().flat_map(|weighing| weighing.coins()) {
        match &mut uses[coin as usize] {
            Some(0) => return Ok(None),
            left => left.iter_mut().for_each(|left| *left -= 1),
        }
    }
    let mut blocks = Vec::new();
    for block in &state.blocks {
        meter.spend(STEPS_PER_CASE * block.len())?;
        let shown = block.iter().flat_map(|(case, errors)| {
            let (outcomes, next) =
                (puzzle.outcomes(round, case, *errors), puzzle.case_after(round, case));
            outcomes.into_iter().map(move |(shown, errors)| (shown, (next.clone(), errors)))
        });
        blocks.extend(shown.into_group_map().into_values());
    }
    let blocks = open(puzzle, blocks.into_iter());
    let by_place = |class: &Vec<usize>| {
        class.chunk_by(|&a, &b| placement[a] == placement[b]).map(<[usize]>::to_vec).collect_vec()
    };
    let classes = state.classes.iter().flat_map(by_place).collect();
    Ok((blocks != state.blocks).then_some(PlanState { blocks, uses, classes }))
}

/// Keeps the blocks that share no answer. They are sorted and freed of duplicates, so that equal states
/// compare equal however they were reached.
fn open(
    puzzle: &Puzzle,
    blocks: impl Iterator<Item = Vec<(Case, Errors)>>,
) -> Vec<Vec<(Case, Errors)>> {
    let open = blocks.filter(|all| puzzle.shared_answer(all.iter().map(|it| &it.0[..])).is_none());
    open.map(|block| block.into_iter().sorted().dedup().collect_vec()).sorted().dedup().collect()
}
