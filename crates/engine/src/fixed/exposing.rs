//! An exact search for the question "is any coin fake?", meant for coins that mostly differ from each
//! other. It is called from `direct`, and both finds plans and proves lower bounds.
//!
//! A weighing *exposes* a case if it shows something other than the quiet result, the one for genuine
//! coins. On an honest scale that answers the question at once. So a strategy, adaptive or not, is just the
//! list of weighings that it makes while all results are quiet. If it is possible that no coin is fake, the
//! list must expose every case that has a fake. Finding the shortest list is a set cover problem, and this
//! module states it as a [`Space`] for the [prover](crate::exact::prover). A state is the set of weighings
//! chosen so far, and a move adds one.
//!
//! The cases may be far too many to look at in every state. So the search keeps a few *hard* cases, and
//! only asks for weighings that expose those. When it has such weighings it tests them on all the cases,
//! and a case that they miss becomes hard too. This is counterexample-guided search (Solar-Lezama and
//! others, 2006). Its refutations are sound, since a list that exposes all cases exposes the hard ones.

use std::cmp::Reverse;
use std::ops::ControlFlow::Break;

use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter, Watch};
use oddcoin_model::{Case, Puzzle};

use super::code::{Code, Column, Slot};
use super::instance::Instance;
use crate::exact::Space;
use crate::exact::prover::{Judgement, Look, Provable, Prover};
use crate::finding::Ruling;
use crate::portfolio::Turn;
use crate::scope;

/// This search gets this many extra steps for each pattern of the puzzle, because the other searches slow
/// down as the patterns grow in number.
const STEPS_PER_PATTERN: u64 = 1_500;

/// The steps that this search may take when it is offered `steps`. Returns `None` if it does not serve the
/// puzzle, or if the budget would not pay for listing all the cases and all the weighings.
pub(super) fn budget(puzzle: &Puzzle, steps: u64) -> Option<u64> {
    let loads = 2 + u64::from(puzzle.scales().kind.has_two_pans());
    let listed =
        u128::from(loads.saturating_pow(puzzle.all_coins())).saturating_add(puzzle.case_count());
    let steps = steps.saturating_add(STEPS_PER_PATTERN * puzzle.patterns().len() as u64);
    let serves = puzzle.is_in(scope::exposing)
        && listed.saturating_mul(10 * u128::from(puzzle.all_coins())) < u128::from(steps)
        && puzzle.patterns().iter().any(|it| it.fake_count() == 0);
    serves.then_some(steps)
}

/// The evidence for a proof file: a set of cases that no list of `rounds` weighings exposes in full.
/// Returns `None` unless the search refutes that length with the budget of a first turn, and that budget is
/// at most `most_steps`.
pub fn hard_cases(
    puzzle: &Puzzle,
    rounds: u32,
    most_steps: Option<u64>,
    watch: &Watch,
) -> Option<Vec<Case>> {
    let steps =
        budget(puzzle, Turn::FIRST.steps).filter(|&it| most_steps.is_none_or(|most| it <= most))?;
    let instance = &Instance::new(puzzle).ok()?;
    let space = &Exposing::new(instance);
    let mut prover = Prover::new(space, Vec::new(), watch.options.memory_limit / 8);
    let ruling = prover.settle(&Vec::new(), rounds, rounds, &mut Meter::new(watch, steps)).ok()?;
    let cases = prover.memory.iter().map(|hard| instance.cases.get(hard.case).to_vec());
    matches!(ruling, Ruling::Refuted).then(|| cases.collect())
}

/// Positions in [`Exposing::weighings`], sorted, since their order makes no difference.
type Chosen = Vec<usize>;

/// A case that some list of weighings has missed, with all the weighings that expose it.
pub(super) struct HardCase {
    /// Its position in the instance's list of cases.
    case: usize,
    /// A bit for each of [`Exposing::weighings`], set if that weighing exposes the case.
    bits: Vec<u64>,
}

impl HardCase {
    fn has(&self, weighing: usize) -> bool {
        self.bits[weighing / 64] >> (weighing % 64) & 1 == 1
    }

    fn count(&self) -> u32 {
        self.bits.iter().map(|word| word.count_ones()).sum()
    }
}

/// The set cover problem: the weighings to choose from, and the cases that they must expose.
pub(super) struct Exposing<'a> {
    instance: &'a Instance<'a>,
    /// The allowed weighings, each with its lean when no coin is fake. Of two that differ only by swapping
    /// the pans, one is listed.
    weighings: Vec<(Column, i64)>,
    /// The cases with a fake. Those with the fewest fakes come first, as they tend to be the hardest to
    /// expose.
    cases: Vec<usize>,
}

impl<'a> Exposing<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let lowest = if instance.kind.has_two_pans() { -1 } else { 0 };
        let all = (0..instance.width).map(|_| lowest..=1).multi_cartesian_product();
        let allowed = all.filter(|loads| {
            loads.iter().find(|&&load| load != 0) == Some(&1)
                && instance.allows(loads.iter().map(|&load| load.into()))
        });
        let weighings = allowed.map(|loads| {
            let weights = loads.iter().enumerate();
            let lean = weights.map(|(coin, &it)| instance.weight(coin) * i64::from(it)).sum();
            (Column { slot: Slot { round: 0, scale: 0 }, loads }, lean)
        });
        let fakes = |&case: &usize| instance.cases.get(case).len();
        let cases = (0..instance.cases.len()).filter(|it| fakes(it) > 0).sorted_by_key(fakes);
        Self { instance, weighings: weighings.collect(), cases: cases.collect() }
    }

    pub fn code(&self, chosen: &Chosen) -> Code {
        Code::new(chosen.iter().enumerate().map(|(round, &at)| Column {
            slot: Slot { round, scale: 0 },
            ..self.weighings[at].0.clone()
        }))
    }

    fn exposes(&self, (column, lean): &(Column, i64), case: usize) -> bool {
        let (kind, fakes) = (self.instance.kind, self.instance.cases.get(case));
        kind.result(lean + column.shift(fakes)) != kind.result(*lean)
    }

    /// The first case that none of the chosen weighings exposes, if there is one.
    fn counterexample(&self, chosen: &Chosen, meter: &mut Meter) -> Result<Option<HardCase>, Halt> {
        let is_missed =
            |&case: &usize| !chosen.iter().any(|&at| self.exposes(&self.weighings[at], case));
        let Some(position) = self.cases.iter().position(is_missed) else { return Ok(None) };
        meter.spend(position + self.weighings.len())?;
        let bit = |weighing| u64::from(self.exposes(weighing, self.cases[position]));
        let words = self
            .weighings
            .chunks(64)
            .map(|some| some.iter().rfold(0, |bits, it| bits << 1 | bit(it)));
        Ok(Some(HardCase { case: self.cases[position], bits: words.collect() }))
    }

    /// Looks for one weighing that completes `chosen`. It must expose all the hard cases that are still
    /// open, so the candidates are found by intersecting their bit sets. Each candidate that misses some
    /// other case adds a hard case.
    fn last_weighing(
        &self,
        hard: &mut Vec<HardCase>,
        chosen: &Chosen,
        meter: &mut Meter,
    ) -> Result<Ruling<Vec<usize>>, Halt> {
        loop {
            meter.spend(self.weighings.len() / 64)?;
            let Some(last) = exposing_all(&open(hard, chosen)) else { return Ok(Ruling::Refuted) };
            match self.counterexample(&with(chosen, last), meter)? {
                Some(missed) => hard.push(missed),
                None => return Ok(Ruling::Solved(vec![last])),
            }
        }
    }
}

/// The hard cases that the chosen weighings do not expose.
fn open<'h>(hard: &'h [HardCase], chosen: &Chosen) -> Vec<&'h HardCase> {
    hard.iter().filter(|case| !chosen.iter().any(|&at| case.has(at))).collect()
}

/// The chosen weighings and one more, still sorted.
fn with(chosen: &Chosen, weighing: usize) -> Chosen {
    chosen.iter().copied().merge([weighing]).collect()
}

/// The first weighing that exposes all these cases.
fn exposing_all(cases: &[&HardCase]) -> Option<usize> {
    let common = |word: usize| {
        cases.iter().try_fold(u64::MAX, |bits, it| Some(bits & it.bits[word]).filter(|&it| it != 0))
    };
    (0..cases[0].bits.len())
        .find_map(|word| Some(64 * word + common(word)?.trailing_zeros() as usize))
}

impl Space for &Exposing<'_> {
    type State = Chosen;
    /// A weighing, and the state after adding it.
    type Move = (usize, Chosen);
    /// The weighings that are still to be added.
    type Strategy = Vec<usize>;

    /// Never gives a verdict. Testing all the cases takes many steps, so it is left to [`Provable::bound`],
    /// which has a meter to count them.
    fn verdict(self, _: &Chosen) -> Option<Vec<usize>> {
        None
    }

    fn outcomes((_, after): &Self::Move) -> impl Iterator<Item = &Chosen> {
        std::iter::once(after)
    }

    fn strategy((weighing, _): Self::Move, then: Vec<Vec<usize>>) -> Vec<usize> {
        [&[weighing], &then[0][..]].concat()
    }

    fn length(strategy: &Vec<usize>) -> u32 {
        strategy.len() as u32
    }

    fn steps(_: &Chosen) -> usize {
        10
    }

    fn bytes(chosen: &Chosen, _: Option<&Vec<usize>>) -> usize {
        size_of_val(&chosen[..])
    }
}

impl Provable for &Exposing<'_> {
    /// The hard cases.
    type Memory = Vec<HardCase>;

    fn bound(
        prover: &mut Prover<Self>,
        chosen: &Chosen,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling<Vec<usize>>>, Halt> {
        meter.spend(prover.memory.len() / 4)?;
        if open(&prover.memory, chosen).is_empty() {
            match prover.space.counterexample(chosen, meter)? {
                Some(missed) => prover.memory.push(missed),
                None => return Ok(Some(Ruling::Solved(Vec::new()))),
            }
        }
        Ok((look.rounds == 0).then_some(Ruling::Refuted))
    }

    /// Branches on the open hard case that the fewest weighings expose. Every solution contains one of
    /// those weighings, so no others need be tried. Those that expose the most open cases are tried first.
    fn search(
        prover: &mut Prover<Self>,
        chosen: &Chosen,
        look: Look,
        meter: &mut Meter,
    ) -> Judgement<Self> {
        let weighings = prover.space.weighings.len();
        if look.rounds == 1 {
            return prover.space.last_weighing(&mut prover.memory, chosen, meter);
        }
        let open = open(&prover.memory, chosen);
        meter.spend(weighings * open.len() / 16)?;
        let hardest =
            open.iter().min_by_key(|case| case.count()).expect("the bound leaves a case open");
        let exposed = |&at: &usize| Reverse(open.iter().filter(|case| case.has(at)).count());
        for weighing in (0..weighings).filter(|&at| hardest.has(at)).sorted_by_cached_key(exposed) {
            if let Break(ruling) =
                prover.visit_move((weighing, with(chosen, weighing)), look, meter)?
            {
                return Ok(ruling);
            }
        }
        Ok(Ruling::Refuted)
    }
}
