//! The refuter: goes through the plans of one length, round by round.
//!
//! Coins that the puzzle and the rounds so far have treated alike are interchangeable. A plan is also an
//! adaptive strategy for each of its *blocks*, the cases that fit one run of results so far. So it is
//! dropped as soon as the prover refutes one of those.

use std::ops::ControlFlow::{Break, Continue};
use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use oddcoin_model::puzzle::{CaseList, Errors, Feature};
use oddcoin_model::run::{Halt, Meter};
use oddcoin_model::{Case, Puzzle, Round};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{places, round_of};
use crate::finding::Ruling;
use crate::placements::{Placement, for_each_placement};
use crate::search::Adviser;

/// About the steps for following one case through a round.
const STEPS_A_CASE: usize = 30;

/// With more rounds to choose from, it would not get far.
const MOST_CHOICES: usize = 100_000;

type Choice = (Placement, Round);

/// All that decides how a plan can go on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Point {
    /// The blocks that have no answer yet, sorted.
    blocks: Vec<Vec<(Case, Errors)>>,
    /// For each coin, the rounds in which it may still take part, if they are limited.
    uses: Vec<Option<u32>>,
}

pub(super) struct Refuter<'a, 'game> {
    puzzle: &'a Puzzle,
    cases: &'a CaseList,
    adviser: &'a mut Adviser<'game>,
    start: Point,
    /// The rounds to try, by the sets of coins that are interchangeable.
    choices: FxHashMap<Vec<Vec<usize>>, Rc<[Choice]>>,
    /// The rounds that are too few from each point on.
    refuted: FxHashMap<Point, u32>,
    /// The cases that it may still remember.
    room: u64,
}

impl<'a, 'game> Refuter<'a, 'game> {
    pub fn new(
        puzzle: &'a Puzzle,
        cases: &'a CaseList,
        adviser: &'a mut Adviser<'game>,
        bytes: u64,
    ) -> Self {
        let all = cases.iter().map(|case| (case.to_vec(), Errors::default())).collect();
        let uses = vec![puzzle.rules().uses; puzzle.all_coins() as usize];
        let start = Point { blocks: open(puzzle, [all].into_iter()), uses };
        let room = bytes / (64 + 16 * u64::from(puzzle.most_fakes()));
        let (choices, refuted) = Default::default();
        Self { puzzle, cases, adviser, start, choices, refuted, room }
    }

    pub fn search(&mut self, rounds: u32, meter: &mut Meter) -> Ruling<Vec<Round>> {
        let groups = self.puzzle.groups().iter();
        let classes = groups.map(|it| it.coins().map(|coin| coin as usize).collect()).collect_vec();
        match self.extend(&self.start.clone(), &classes, rounds, meter) {
            Ok(Some(last_first)) => Ruling::Solved(last_first.into_iter().rev().collect()),
            Ok(None) => Ruling::Refuted,
            Err(Halt) => Ruling::Open,
        }
    }

    /// The rounds that settle all blocks, the last one first.
    fn extend(
        &mut self,
        point: &Point,
        classes: &[Vec<usize>],
        rounds: u32,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Round>>, Halt> {
        if point.blocks.is_empty() {
            return Ok(Some(Vec::new()));
        } else if rounds == 0 || self.refuted.get(point).is_some_and(|&known| rounds <= known) {
            return Ok(None);
        }
        let found = match self.has_refuted_block(point, rounds, meter)? {
            true => None,
            false => self.try_all(point, classes, rounds, meter)?,
        };
        let size = point.blocks.iter().map(|block| block.len() as u64).sum();
        if let Some(room) = self.room.checked_sub(size).filter(|_| found.is_none()) {
            self.room = room;
            self.refuted.insert(point.clone(), rounds);
        }
        Ok(found)
    }

    fn has_refuted_block(
        &mut self,
        point: &Point,
        rounds: u32,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        for block in point.blocks.iter().sorted_by_key(|block| std::cmp::Reverse(block.len())) {
            if self.adviser.refutes_cases(block, |coin| point.uses[coin as usize], rounds, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn try_all(
        &mut self,
        point: &Point,
        classes: &[Vec<usize>],
        rounds: u32,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Round>>, Halt> {
        if !self.choices.contains_key(classes) {
            let all = choices(self.puzzle, self.cases, classes, meter)?;
            if self.choices.values().map(|it| it.len()).sum::<usize>() > MOST_CHOICES {
                self.choices.clear();
            }
            self.choices.insert(classes.to_vec(), all.into());
        }
        for (placement, round) in Rc::clone(&self.choices[classes]).iter() {
            let Some(next) = after(self.puzzle, point, round, meter)? else { continue };
            let by_place = |class: &Vec<usize>| {
                let parts = class.chunk_by(|&a, &b| placement[a] == placement[b]);
                parts.map(<[usize]>::to_vec).collect_vec()
            };
            let classes = classes.iter().flat_map(by_place).collect_vec();
            if let Some(rest) = self.extend(&next, &classes, rounds - 1, meter)? {
                return Ok(Some([rest, vec![round.clone()]].concat()));
            }
        }
        Ok(None)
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
    round: &Round,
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
    Ok((blocks != point.blocks).then_some(Point { blocks, uses }))
}

/// The blocks that share no answer, in one order whichever way they came about.
fn open(
    puzzle: &Puzzle,
    blocks: impl Iterator<Item = Vec<(Case, Errors)>>,
) -> Vec<Vec<(Case, Errors)>> {
    let open = blocks.filter(|all| puzzle.shared_answer(all.iter().map(|it| &it.0[..])).is_none());
    open.map(|block| block.into_iter().sorted().dedup().collect_vec()).sorted().dedup().collect()
}
