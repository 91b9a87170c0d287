//! A plan that is being built round by round, as a [`Space`] for the [prover](crate::exact::prover).
//!
//! A plan cannot depend on results, so each move has a single outcome. Its state lists all the *blocks*
//! that are still open: the cases that fit one run of results so far, and share no answer.
//!
//! The rest of a plan is also an adaptive strategy for each block, so a state is refuted as soon as the
//! grouped prover refutes one of its blocks. Coins that the puzzle and the rounds so far have treated
//! alike are interchangeable, so only one of the rounds that differ by renaming them is tried.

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

/// About the steps for following one case through a round.
const STEPS_A_CASE: usize = 30;

/// With more rounds to choose from, it would not get far.
const MOST_CHOICES: usize = 100_000;

type Choice = (Placement, Round);

/// All that decides how a plan can go on.
#[derive(Clone)]
pub(super) struct Point {
    /// The blocks that have no answer yet, sorted.
    blocks: Vec<Vec<(Case, Errors)>>,
    /// For each coin, the rounds in which it may still take part, if they are limited.
    uses: Vec<Option<u32>>,
    /// The sets of interchangeable coins. They only save work, so states are compared without them.
    classes: Vec<Vec<usize>>,
}

impl PartialEq for Point {
    fn eq(&self, other: &Self) -> bool {
        (&self.blocks, &self.uses) == (&other.blocks, &other.uses)
    }
}

impl Eq for Point {}

impl Hash for Point {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.blocks, &self.uses).hash(hasher);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plans<'a> {
    pub puzzle: &'a Puzzle,
    pub cases: &'a CaseList,
}

pub(super) struct Memory<'a> {
    pub adviser: Adviser<'a>,
    /// The rounds to try, by the sets of coins that are interchangeable.
    pub choices: FxHashMap<Vec<Vec<usize>>, Arc<[Choice]>>,
}

impl Plans<'_> {
    /// The state before the first round.
    pub fn start(self) -> Point {
        let all = self.cases.iter().map(|case| (case.to_vec(), Errors::default())).collect();
        let groups = self.puzzle.groups().iter();
        Point {
            blocks: open(self.puzzle, [all].into_iter()),
            uses: vec![self.puzzle.rules().uses; self.puzzle.all_coins() as usize],
            classes: groups.map(|it| it.coins().map(|coin| coin as usize).collect()).collect(),
        }
    }
}

impl Space for Plans<'_> {
    type State = Point;
    type Move = (Round, Point);
    type Strategy = Vec<Round>;

    fn verdict(self, point: &Point) -> Option<Vec<Round>> {
        point.blocks.is_empty().then(Vec::new)
    }

    fn outcomes((_, after): &Self::Move) -> impl Iterator<Item = &Point> {
        std::iter::once(after)
    }

    fn strategy((round, _): Self::Move, then: Vec<Vec<Round>>) -> Vec<Round> {
        std::iter::once(round).chain(then.into_iter().flatten()).collect()
    }

    fn length(rounds: &Vec<Round>) -> u32 {
        rounds.len() as u32
    }

    fn steps(point: &Point) -> usize {
        point.blocks.iter().map(Vec::len).sum()
    }

    fn bytes(point: &Point, _: Option<&Vec<Round>>) -> usize {
        point.blocks.iter().flatten().map(|it| size_of_val(it) + 16 + size_of_val(&it.0[..])).sum()
    }
}

impl<'a> Provable for Plans<'a> {
    type Memory = Memory<'a>;

    fn bound(
        _: &mut Prover<Self>,
        _: &Point,
        look: Look,
        _: &mut Meter,
    ) -> Result<Option<Ruling<Vec<Round>>>, Halt> {
        Ok((look.rounds == 0).then_some(Ruling::Refuted))
    }

    fn search(
        prover: &mut Prover<Self>,
        point: &Point,
        look: Look,
        meter: &mut Meter,
    ) -> Judgement<Self> {
        let (Self { puzzle, cases }, memory) = (prover.space, &mut prover.memory);
        for block in point.blocks.iter().sorted_by_key(|block| Reverse(block.len())) {
            if memory.adviser.refutes_cases(
                block,
                |coin| point.uses[coin as usize],
                look.rounds,
                meter,
            )? {
                return Ok(Ruling::Refuted);
            }
        }
        if !memory.choices.contains_key(&point.classes) {
            let all = choices(puzzle, cases, &point.classes, meter)?;
            if memory.choices.values().map(|it| it.len()).sum::<usize>() > MOST_CHOICES {
                memory.choices.clear();
            }
            memory.choices.insert(point.classes.clone(), all.into());
        }
        for choice in Arc::clone(&memory.choices[&point.classes]).iter() {
            if let Some(next) = after(puzzle, point, choice, meter)?
                && let Break(ruling) = prover.visit_move((choice.1.clone(), next), look, meter)?
            {
                return Ok(ruling);
            }
        }
        Ok(Ruling::Refuted)
    }
}

/// The rounds that keep the limit on pans. Of those that split the cases alike and take the same coins,
/// one is kept. Which coins they take matters only if they wear out or change.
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

/// The point after a round, unless that breaks a rule or changes no block.
fn after(
    puzzle: &Puzzle,
    point: &Point,
    (placement, round): &Choice,
    meter: &mut Meter,
) -> Result<Option<Point>, Halt> {
    let mut uses = point.uses.clone();
    for coin in round.iter().flat_map(|weighing| weighing.coins()) {
        match &mut uses[coin as usize] {
            Some(0) => return Ok(None),
            left => left.iter_mut().for_each(|left| *left -= 1),
        }
    }
    let mut blocks = Vec::new();
    for block in &point.blocks {
        meter.spend(STEPS_A_CASE * block.len())?;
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
    let classes = point.classes.iter().flat_map(by_place).collect();
    Ok((blocks != point.blocks).then_some(Point { blocks, uses, classes }))
}

/// The blocks that share no answer, in one order whichever way they came about.
fn open(
    puzzle: &Puzzle,
    blocks: impl Iterator<Item = Vec<(Case, Errors)>>,
) -> Vec<Vec<(Case, Errors)>> {
    let open = blocks.filter(|all| puzzle.shared_answer(all.iter().map(|it| &it.0[..])).is_none());
    open.map(|block| block.into_iter().sorted().dedup().collect_vec()).sorted().dedup().collect()
}
