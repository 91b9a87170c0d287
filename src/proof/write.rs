//! Builds a proof: goes through each state's rounds as the checker will, and asks the search which
//! outcome to follow. As the search does, it drops a round half made once a part of an outcome is
//! refuted. The search knows stronger bounds than a proof may cite, so the writer goes on until
//! counting is enough.

use std::cmp::Reverse;

use itertools::Itertools;
use oddcoin_check::proof::answers::has_no_answer;
use oddcoin_check::proof::budget::{Budget, Halting, Stop};
use oddcoin_check::proof::counting::{Count, branching, floor};
use oddcoin_check::proof::file::{Argument, Bar, Body, Claim, Defeat, FORMAT, NEVER, TooFew};
use oddcoin_check::proof::rounds::{Next, for_each_round};
use oddcoin_check::proof::split::{Split, name, split};
use oddcoin_check::proof::state::{Pick, State};
use oddcoin_check::proof::terms::{Terms, Values};
use oddcoin_check::proof::{floors, total};
use oddcoin_engine::search::{Adviser, Query};
use oddcoin_model::error::Error;
use oddcoin_model::puzzle::Share;
use oddcoin_model::run::{Watch, on_threads};
use rustc_hash::{FxHashMap, FxHashSet};

use super::named::{greatest, is_in_share};
use super::simplify::simplify;
use super::twins;
use crate::{Puzzle, Reason, limits};

/// The weighings and patterns in one proof, together.
const MOST_ENTRIES: usize = 2_000_000;
/// The steps that the search gets for a part of an outcome.
const STEPS_FOR_A_PART: u64 = 300_000;
/// No round is hoped to have more outcomes than these.
const MOST_OUTCOMES: u128 = 200;

pub(super) struct Writer<'a, 'b> {
    pub puzzle: &'a Puzzle,
    pub terms: &'a Terms,
    values: Values,
    adviser: &'a mut Adviser<'b>,
    /// The claims that are made out, each with its number. They are numbered as they are begun.
    claims: Vec<(usize, Claim)>,
    begun: usize,
    /// The last claim on each state.
    numbers: FxHashMap<State, (usize, Bar)>,
    /// The parts of outcomes that the search did not refute.
    survivors: FxHashSet<(State, u32)>,
    entries: usize,
    depth: u32,
    /// The share of the first rounds that it keeps to.
    share: Option<(u32, u32)>,
}

/// Runs `job` with a writer for the puzzle.
pub(super) fn with_writer<T: Send>(
    puzzle: &Puzzle,
    watch: &Watch,
    job: impl FnOnce(Writer, &mut Budget) -> Halting<T> + Send,
) -> Halting<T> {
    // Setting up goes through all the patterns, which is not worth starting once the time is up.
    Budget::new(watch).spend(puzzle.shares().count())?;
    let with_adviser = |adviser: &mut Adviser| {
        let (terms, values) = (&Terms::of(puzzle), Values::of(puzzle));
        let (claims, begun, numbers, survivors, entries, depth, share) = Default::default();
        let writer = Writer {
            puzzle,
            terms,
            values,
            adviser,
            claims,
            begun,
            numbers,
            survivors,
            entries,
            depth,
            share,
        };
        job(writer, &mut Budget::new(watch))
    };
    on_threads(&watch.options, || Adviser::consult(puzzle, watch, with_adviser))
        .map_err(Stop::Refused)?
}

/// A proof that is not checked yet. A puzzle that is hopeless even if no coin wears out is far more quickly
/// shown to be so.
pub(super) fn proof(puzzle: &Puzzle, bar: Bar, reason: &Reason, watch: &Watch) -> Halting<Body> {
    if let Some(easier) = puzzle.without_wear().filter(|_| bar == Bar::HOPELESS) {
        let easier = &easier.map_err(Stop::Refused)?;
        let found = with_writer(easier, watch, |writer, budget| {
            let query = [writer.query(&State::of(easier))];
            let is_hopeless = writer.adviser.first_refuted(&query, None).ok_or(Stop::OutOfTime)?;
            is_hopeless.map(|_| writer.prove(bar, &Reason::Search, budget)).transpose()
        })?;
        if let Some(mut body) = found {
            let state = State::of(puzzle);
            let map =
                (0..).zip(&state.groups).map(|(at, group)| (at, at, group.size).into()).collect();
            let because = Argument::Contains { claim: body.claims.len() - 1, map };
            body.claims.push(Claim { state, weighings: None, total: None, because });
            return Ok(body);
        }
    }
    with_writer(puzzle, watch, |writer, budget| writer.prove(bar, reason, budget))
}

/// The part of a proof that defeats one share of the first rounds.
pub(super) fn part(puzzle: &Puzzle, bar: Bar, share: (u32, u32), watch: &Watch) -> Halting<Body> {
    with_writer(puzzle, watch, |writer, budget| {
        Writer { share: Some(share), ..writer }.prove(bar, &Reason::Search, budget)
    })
}

fn beaten() -> Stop {
    Stop::Refused(Error::internal("a weighing beats the lower bound"))
}

impl Writer<'_, '_> {
    fn prove(mut self, bar: Bar, reason: &Reason, budget: &mut Budget) -> Halting<Body> {
        let start = State::of(self.puzzle);
        let because = if self.share.is_some() {
            self.argue(&start, bar, budget)?
        } else if let Some(argument) = self.at_sight(&start, bar, budget)? {
            argument
        } else if let Some(argument) = self.by_outcomes(&start, bar, budget)? {
            argument
        } else if let Reason::Inseparable(Some(cases)) = reason {
            let (twins, map) = twins::state_of(self.puzzle, cases);
            self.cite_part(&twins, |group| map[group].to, budget)?
        } else if bar == Bar::HOPELESS && !self.only_learns(&start)
            || simplify(&start, budget)?.0.groups.len() < start.groups.len()
        {
            self.cite(&start, bar, budget)?
        } else {
            self.argue(&start, bar, budget)?
        };
        self.add(self.begun, start, bar, because);
        let positions: FxHashMap<_, _> = self.claims.iter().map(|it| it.0).zip(0..).collect();
        let claims = self
            .claims
            .into_iter()
            .map(|it| it.1)
            .update(|it| it.because.renumber(&|at| positions[&at]));
        Ok(Body { format: FORMAT, terms: self.terms.clone(), claims: claims.collect() })
    }

    fn add(&mut self, number: usize, state: State, bar: Bar, because: Argument) {
        let (weighings, total) = (bar.weighings, bar.stated_total());
        self.claims.push((number, Claim { state, weighings, total, because }));
    }

    /// An argument that looks at no round, if there is one.
    pub fn at_sight(
        &self,
        state: &State,
        bar: Bar,
        budget: &mut Budget,
    ) -> Halting<Option<Argument>> {
        let terms = self.terms;
        let count = Count::of(terms, state, bar.weighings, budget)?;
        let volume = Count::volume(terms, state, bar.weighings, budget)?;
        Ok(match floor(terms, state, bar, budget)? {
            _ if count.refutes() => Some(Argument::Count(count.needed)),
            _ if volume.refutes() => Some(Argument::Volume(volume.needed)),
            least if least >= bar.total => Some(Argument::Huffman(least)),
            _ => state
                .patterns
                .iter()
                .position(|it| has_no_answer(terms, state, it))
                .map(Argument::NoAnswer),
        })
    }

    /// The argument that no round has as many outcomes as the scales could show, if that is enough.
    pub fn by_outcomes(
        &self,
        state: &State,
        bar: Bar,
        budget: &mut Budget,
    ) -> Halting<Option<Argument>> {
        let (terms, weighings) = (self.terms, bar.weighings);
        let count = Count::of(terms, state, weighings, budget)?;
        let is_too_few = |&each: &u32| {
            weighings.is_some_and(|it| u128::from(each).saturating_pow(it) < count.needed)
        };
        let most = branching(terms, state).min(MOST_OUTCOMES) as u32;
        let Some(each) = (2..most).take_while(is_too_few).last() else { return Ok(None) };
        let holds = count.refutes_with_outcomes((terms, state), (each, weighings), budget)?;
        Ok(holds.then_some(Argument::Outcomes { count: count.needed, each }))
    }

    /// Refers to a claim on the simplified state, which is added unless it is there.
    fn cite(&mut self, state: &State, bar: Bar, budget: &mut Budget) -> Halting<Argument> {
        let (mut simple, mut map) = simplify(state, budget)?;
        if bar == Bar::HOPELESS && !self.only_learns(state) && self.claim_on(&simple, bar).is_none()
        {
            (simple, map) = simplify(&self.hopeless_core(state.clone())?, budget)?;
        }
        let state = simple;
        if let Some(claim) = self.claim_on(&state, bar) {
            return Ok(Argument::Contains { claim, map });
        } else if self.depth == limits::WEIGHINGS {
            return Err(Stop::too_large("weighings in a row", limits::WEIGHINGS as usize));
        }
        let claim = self.begun;
        (self.begun, self.depth) = (claim + 1, self.depth + 1);
        self.entries += state.patterns.len();
        if bar == Bar::HOPELESS {
            // Where fakes change, rounds may lead back here.
            self.numbers.insert(state.clone(), (claim, bar));
        }
        let because = match self.at_sight(&state, bar, budget)? {
            Some(argument) => argument,
            None => self.argue(&state, bar, budget)?,
        };
        self.depth -= 1;
        self.numbers.insert(state.clone(), (claim, bar));
        self.add(claim, state, bar, because);
        Ok(Argument::Contains { claim, map })
    }

    /// Whether a round can change nothing but what is known.
    fn only_learns(&self, state: &State) -> bool {
        self.terms.is_steady() && state.groups.iter().all(|it| it.uses.is_none())
    }

    /// A hopeless state without the patterns that it can spare, so that few such states come up.
    fn hopeless_core(&mut self, mut state: State) -> Halting<State> {
        let sizes = std::iter::successors(Some(state.patterns.len() / 2), |size| Some(size / 2));
        for size in sizes.take_while(|&size| size > 0) {
            let mut start = 0;
            while start + size <= state.patterns.len() && size < state.patterns.len() {
                let mut fewer = state.clone();
                fewer.patterns.drain(start..start + size);
                let query = [self.query(&fewer)];
                match self.adviser.first_refuted(&query, None).ok_or(Stop::OutOfTime)? {
                    Some(_) => state = fewer,
                    None => start += size,
                }
            }
        }
        Ok(state)
    }

    fn claim_on(&self, state: &State, bar: Bar) -> Option<usize> {
        self.numbers.get(state).filter(|it| it.1.implies(bar)).map(|it| it.0)
    }

    fn argue(&mut self, state: &State, bar: Bar, budget: &mut Budget) -> Halting<Argument> {
        let (terms, cases) = (self.terms, state.case_count());
        if bar == Bar::HOPELESS
            && self.only_learns(state)
            && let Some(argument) = self.narrow(state, budget)?
        {
            return Ok(argument);
        }
        let (after, mut defeats) = (bar.after_a_round()?, Vec::new());
        let _ = for_each_round(terms, state, budget, &mut |(round, placed), budget| {
            let split = split(terms, state, (round, placed), budget)?;
            let floors = floors(terms, &split, bar, budget)?;
            if split.is_idle || total(cases, &floors) >= bar.total {
                return Ok(Next::Skip);
            }
            let placed = Some(placed).filter(|&it| it < state.groups.len());
            if let Some(share) = self.share.filter(|_| self.depth == 0)
                && (placed.is_some() || !is_in_share(&greatest(terms, round, budget)?, share))
            {
                return Ok(Next::Finish);
            }
            let hard = match (placed, bar.stated_total(), after.weighings) {
                (None, Some(total), _) => {
                    self.shortfalls(&split, floors, total - cases, after, budget)?
                }
                (None, None, _) => vec![(self.refuted(&split, after.weighings, budget)?, NEVER)],
                (Some(_), None, Some(left @ 1..)) => {
                    Vec::from_iter(self.refuted_part(&split, left, budget)?.map(|it| (it, NEVER)))
                }
                (Some(_), ..) => Vec::new(),
            };
            for &(outcome, total) in &hard {
                let ((shown, outcome), bar) = (&split.outcomes[outcome], Bar { total, ..after });
                let (weigh, shows) = (round.to_vec(), name(terms, shown));
                let because = self.cite(outcome, bar, budget)?;
                defeats.push(Defeat { weigh, placed, shows, total: bar.stated_total(), because });
                budget.earn_for_a_weighing();
                self.entries += 1;
            }
            if self.entries > MOST_ENTRIES {
                return Err(Stop::too_large("weighings and patterns", MOST_ENTRIES));
            }
            Ok(if hard.is_empty() { Next::Finish } else { Next::Skip })
        })?;
        Ok(Argument::Every(defeats))
    }

    /// Where no number of weighings is enough and a round only teaches, one round does for all: the
    /// state contains its hopeless outcome. `None` if every round is idle.
    fn narrow(&mut self, state: &State, budget: &mut Budget) -> Halting<Option<Argument>> {
        let (terms, mut first) = (self.terms, None);
        let _ = for_each_round(terms, state, budget, &mut |round, budget| {
            let split = split(terms, state, round, budget)?;
            let next = if split.is_idle { Next::Skip } else { Next::Finish };
            first = (round.1 == state.groups.len() && !split.is_idle).then_some(split);
            Ok(if first.is_some() { Next::Stop } else { next })
        })?;
        let Some(split) = first else { return Ok(None) };
        let outcome = &split.outcomes[self.refuted(&split, None, budget)?].1;
        self.cite_part(outcome, |group| split.transfers[group].from, budget).map(Some)
    }

    /// Refers to a hopeless part of a state's cases, each of whose groups lies in the group `home`.
    fn cite_part(
        &mut self,
        part: &State,
        home: impl Fn(usize) -> u32,
        budget: &mut Budget,
    ) -> Halting<Argument> {
        let mut argument = self.cite(part, Bar::HOPELESS, budget)?;
        if let Argument::Contains { map, .. } = &mut argument {
            map.iter_mut().for_each(|transfer| transfer.to = home(transfer.to as usize));
        }
        Ok(argument)
    }

    /// The outcomes, simplified and the largest first, each with its position.
    fn simplified(split: &Split, budget: &mut Budget) -> Halting<Vec<(usize, State)>> {
        let all = split
            .outcomes
            .iter()
            .enumerate()
            .sorted_by_cached_key(|it| Reverse(it.1.1.case_count()));
        all.map(|(at, (_, state))| Ok((at, simplify(state, budget)?.0))).collect()
    }

    fn with_a_claim(&self, outcomes: &[(usize, State)], weighings: TooFew) -> Option<usize> {
        outcomes
            .iter()
            .find(|it| self.claim_on(&it.1, Bar::too_few(weighings)).is_some())
            .map(|it| it.0)
    }

    /// The position of an outcome for which the weighings are too few, at best one with a claim.
    pub fn refuted(
        &mut self,
        split: &Split,
        weighings: TooFew,
        budget: &mut Budget,
    ) -> Halting<usize> {
        let outcomes = Self::simplified(split, budget)?;
        if let Some(known) = self.with_a_claim(&outcomes, weighings) {
            return Ok(known);
        }
        let queries = outcomes.iter().map(|it| self.query(&it.1)).collect_vec();
        let refuted = self.adviser.first_refuted(&queries, weighings).ok_or(Stop::OutOfTime)?;
        refuted.map(|at| outcomes[at].0).ok_or_else(beaten)
    }

    /// The same among the parts of outcomes, if the search soon finds one.
    fn refuted_part(
        &mut self,
        split: &Split,
        weighings: u32,
        budget: &mut Budget,
    ) -> Halting<Option<usize>> {
        let parts = Self::simplified(split, budget)?;
        if let Some(known) = self.with_a_claim(&parts, Some(weighings)) {
            return Ok(Some(known));
        }
        for (at, part) in parts {
            let task = (part, weighings);
            if !self.survivors.contains(&task) {
                let query = self.query(&task.0);
                if self.adviser.soon_refutes(&query, weighings, STEPS_FOR_A_PART) {
                    return Ok(Some(at));
                }
                self.entries += 1;
                self.survivors.insert(task);
            }
        }
        Ok(None)
    }

    /// Outcomes with totals above their `floors`, so that all add up to `wanted`.
    fn shortfalls(
        &mut self,
        split: &Split,
        floors: Vec<u128>,
        wanted: u128,
        after: Bar,
        budget: &mut Budget,
    ) -> Halting<Vec<(usize, u128)>> {
        let (mut missing, mut raised) = (wanted - floors.iter().sum::<u128>(), Vec::new());
        for (at, outcome) in Self::simplified(split, budget)? {
            let (query, limit) = (self.query(&outcome), floors[at] + missing);
            let least =
                self.adviser.least_total(&query, after.weighings, limit).ok_or(Stop::OutOfTime)?;
            if least > floors[at] {
                raised.push((at, least));
                missing = limit - least;
            }
            if missing == 0 {
                return Ok(raised);
            }
        }
        Err(beaten())
    }

    fn query(&self, state: &State) -> Query {
        let groups = state.groups.iter().map(|it| (it.size, it.weight.map(i64::from), it.uses));
        let share = |&Pick { group, value, count }: &Pick| {
            let (offset, habit) = self.values.fake(self.puzzle, value);
            Share { group, offset, habit, count }
        };
        self.adviser.query(groups, state.patterns.iter().map(|it| (it.iter().map(share), it.wrong)))
    }
}
