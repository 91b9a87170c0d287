//! The prover: a depth-first search that decides whether a number of rounds is enough for a state.
//!
//! A state is *refuted* if a lower bound says so, or if every move has an outcome that is refuted with one
//! round fewer. It is *solved* if it has a verdict, or if some move has only solved outcomes. Both follow
//! from the definition of a strategy, so the search is sound as long as its [`Provable`] space has sound
//! bounds and leaves out only moves that no shortest strategy needs.
//!
//! Where the counting bound is nearly tight, most refutations are shallow while solutions are large. There
//! the search looks one round ahead, then two, and so on: iterative deepening (Korf, 1985). A state that is
//! neither solved nor refuted as far as the search has looked is *open*.
//!
//! A space may also limit the steps for each outcome of a move, by an *allowance*. A move with an outcome
//! that needs more is *put off*, and the space must come back to it before it calls the state refuted.

use std::borrow::Cow;
use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter};
use smallvec::SmallVec;

use super::{Space, Visit};
use crate::finding::Ruling;
use crate::table::Table;

/// The ruling on a state, unless the steps run out.
pub(crate) type Judgement<S> = Result<Ruling<<S as Space>::Strategy>, Halt>;

/// What the prover needs to know of a space: its bounds, and how to go through its moves.
pub(crate) trait Provable: Space {
    /// Whatever the space learns or sets aside during a search, besides the prover's own table.
    type Memory;

    /// Whether the prover should use iterative deepening.
    fn deepens_gradually(self) -> bool {
        false
    }

    /// The ruling on a state without a verdict, if it takes no search. With no rounds left it must
    /// be [`Ruling::Refuted`].
    fn bound(
        prover: &mut Prover<Self>,
        state: &Self::State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling<Self::Strategy>>, Halt>;

    /// Searches a state that no table or bound has decided. It passes the moves to [`Prover::judge_move`]
    /// until one is not refuted.
    fn search(
        prover: &mut Prover<Self>,
        state: &Self::State,
        look: Look,
        meter: &mut Meter,
    ) -> Judgement<Self>;

    /// Is called with each ruling that the prover remembers, so that the space can draw conclusions for
    /// other states.
    fn learn(_: &mut Prover<Self>, _: &Self::State, _: Look, _: &Ruling<Self::Strategy>) {}
}

/// The question that is asked of a state, and the limits on the search for its answer.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// The rounds that a strategy may make.
    pub rounds: u32,
    /// The search depth: how many of those rounds the search goes through before it leaves a state open.
    pub ahead: u32,
    /// The steps that each outcome of a move may take before the move is put off.
    pub allowance: u64,
    /// Whether only a refutation is of use, so that a state which looks solvable may be left open.
    pub is_only_refuting: bool,
}

impl Look {
    pub fn new(rounds: u32, ahead: u32) -> Self {
        Self { rounds, ahead, allowance: u64::MAX, is_only_refuting: false }
    }

    /// The look at the outcomes of a move.
    pub fn after_a_round(self) -> Self {
        Self { rounds: self.rounds - 1, ahead: self.ahead - 1, ..self }
    }
}

/// The result of judging all the outcomes of a move.
pub(crate) enum Judged<T> {
    /// None is refuted. Each is solved or open, and these are their rulings in order.
    Survive(SmallVec<[Ruling<T>; 3]>),
    OneIsRefuted,
    /// None is refuted so far, but one needs more steps than its allowance.
    Deferred,
}

/// An entry of the transposition table.
#[derive(Clone)]
struct Known<T> {
    /// Every smaller number of rounds is refuted.
    least: u32,
    /// The shortest strategy found.
    strategy: Option<T>,
    /// The `rounds` and the `ahead` of the last look that left the state open.
    open: (u32, u32),
    /// The `rounds` and the `allowance` of the last look that ran out of steps. It is not tried again until
    /// the allowance has grown.
    out_of_steps: (u32, u64),
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self { least: 0, strategy: None, open: (0, 0), out_of_steps: (0, 0) }
    }
}

/// The search, with its transposition table.
pub(crate) struct Prover<S: Provable> {
    pub space: S,
    pub memory: S::Memory,
    known: Table<S::State, Known<S::Strategy>>,
}

impl<S: Provable> Prover<S> {
    /// A prover whose table may fill this many bytes.
    pub fn new(space: S, memory: S::Memory, bytes: u64) -> Self {
        Self { space, memory, known: Table::new(bytes) }
    }

    /// A new prover with the given memory and a copy of this one's table.
    pub fn with_memory(&self, memory: S::Memory) -> Self {
        Self { space: self.space, memory, known: self.known.clone() }
    }

    /// Lowers the table's memory limit. That may empty it.
    pub fn shrink(&mut self, bytes: u64) {
        self.known.shrink(bytes);
    }

    /// Whether the table has the state as refuted.
    pub fn has_refuted(&mut self, state: &S::State, rounds: u32) -> bool {
        self.known.get(state).is_some_and(|known| rounds < known.least)
    }

    /// Decides a state, or leaves it open once it has looked `horizon` rounds ahead.
    pub fn settle(
        &mut self,
        state: &S::State,
        rounds: u32,
        horizon: u32,
        meter: &mut Meter,
    ) -> Judgement<S> {
        let horizon = horizon.min(rounds);
        let mut ahead = if self.space.deepens_gradually() { 1 } else { horizon.max(1) };
        loop {
            match self.judge(state, Look::new(rounds, ahead), meter)? {
                Ruling::Open if ahead < horizon => ahead += 1 + ahead / 4,
                ruling => return Ok(ruling),
            }
        }
    }

    /// The ruling on a state from a single search to depth `look.ahead`. The allowance and
    /// `is_only_refuting` are dropped here, since they apply to the caller's outcomes and not to those
    /// further down.
    pub fn judge(&mut self, state: &S::State, look: Look, meter: &mut Meter) -> Judgement<S> {
        let look = Look::new(look.rounds, look.ahead);
        if let Some(ruling) = self.recall(state, look, meter)? {
            return Ok(ruling);
        }
        let ruling = S::search(self, state, look, meter)?;
        self.remember(state, look, &ruling);
        Ok(ruling)
    }

    /// The ruling from the table, a verdict or a bound, if there is one.
    fn recall(
        &mut self,
        state: &S::State,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling<S::Strategy>>, Halt> {
        meter.spend(S::steps(state))?;
        if let Some(known) = self.known.get(state) {
            if let Some(found) = known.strategy.as_ref().filter(|it| S::length(it) <= look.rounds) {
                return Ok(Some(Ruling::Solved(found.clone())));
            } else if look.rounds < known.least {
                return Ok(Some(Ruling::Refuted));
            } else if known.open.0 == look.rounds && look.ahead <= known.open.1 && look.rounds > 0 {
                return Ok(Some(Ruling::Open));
            }
        }
        if let Some(stop) = self.space.verdict(state) {
            return Ok(Some(Ruling::Solved(stop)));
        }
        Ok(S::bound(self, state, look, meter)?.or((look.ahead == 0).then_some(Ruling::Open)))
    }

    /// Stores a ruling, and tells the space of it.
    pub fn remember(&mut self, state: &S::State, look: Look, ruling: &Ruling<S::Strategy>) {
        self.store(state, look, ruling);
        S::learn(self, state, look, ruling);
    }

    /// Stores a ruling in the table, without telling the space.
    pub fn store(&mut self, state: &S::State, look: Look, ruling: &Ruling<S::Strategy>) {
        let strategy = if let Ruling::Solved(found) = ruling { Some(found) } else { None };
        self.known.update(state, S::bytes(state, strategy), |known| match ruling {
            Ruling::Open => known.open = (look.rounds, look.ahead),
            Ruling::Refuted => known.least = known.least.max(look.rounds + 1),
            Ruling::Solved(found) => {
                known.strategy.take_if(|old| S::length(old) > S::length(found));
                known.strategy.get_or_insert_with(|| found.clone());
            }
        });
    }

    /// The ruling on a move. `look` is that of the state in which the move is made. It returns `None` if
    /// the move is put off, which cannot happen without an allowance.
    pub fn judge_move(
        &mut self,
        mv: S::Move,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling<S::Strategy>>, Halt> {
        let outcomes = S::outcomes(&mv).map(Cow::Borrowed);
        let rulings = match self.judge_each(outcomes, look.after_a_round(), meter)? {
            Judged::Survive(rulings) => rulings,
            Judged::OneIsRefuted => return Ok(Some(Ruling::Refuted)),
            Judged::Deferred => return Ok(None),
        };
        let then: Option<Vec<_>> = rulings.into_iter().map(Ruling::solved).collect();
        Ok(Some(then.map_or(Ruling::Open, |then| Ruling::Solved(S::strategy(mv, then)))))
    }

    /// [`Self::judge_move`] in the form of a visitor of moves: it goes on after a refuted move, and stops
    /// at any other. It is for spaces that set no allowance.
    pub fn visit_move(
        &mut self,
        mv: S::Move,
        look: Look,
        meter: &mut Meter,
    ) -> Visit<Ruling<S::Strategy>> {
        Ok(match self.judge_move(mv, look, meter)?.ok_or(Halt)? {
            Ruling::Refuted => Continue(()),
            ruling => Break(ruling),
        })
    }

    /// Judges states until one is refuted. All are looked up before any is searched, since a refutation
    /// that is already known saves every search.
    pub fn judge_each<'s>(
        &mut self,
        states: impl Iterator<Item = Cow<'s, S::State>>,
        look: Look,
        meter: &mut Meter,
    ) -> Result<Judged<S::Strategy>, Halt> {
        let (mut rulings, mut unknown) = (SmallVec::new(), SmallVec::<[_; 3]>::new());
        for state in states {
            let ruling = self.recall(&state, look, meter)?;
            match ruling {
                Some(Ruling::Refuted) => return Ok(Judged::OneIsRefuted),
                Some(_) => {}
                None => unknown.push((rulings.len(), state)),
            }
            rulings.push(ruling.unwrap_or(Ruling::Open));
        }
        // With iterative deepening, every state gets a look one round ahead before any gets the full one.
        let first_look = if self.space.deepens_gradually() { 1 } else { look.ahead };
        let mut is_put_off = false;
        for ahead in [first_look, look.ahead].into_iter().dedup() {
            for (position, state) in &unknown {
                if let Ruling::Open = rulings[*position] {
                    match self.judge_within_allowance(state, Look { ahead, ..look }, meter)? {
                        Some(Ruling::Refuted) => return Ok(Judged::OneIsRefuted),
                        Some(ruling) => rulings[*position] = ruling,
                        None => is_put_off = true,
                    }
                }
            }
        }
        Ok(if is_put_off { Judged::Deferred } else { Judged::Survive(rulings) })
    }

    /// The ruling on a state, or `None` if it takes more steps than the allowance. The allowance applies
    /// only to a look that goes through all the rounds.
    fn judge_within_allowance(
        &mut self,
        state: &S::State,
        look @ Look { rounds, ahead, allowance, .. }: Look,
        meter: &mut Meter,
    ) -> Result<Option<Ruling<S::Strategy>>, Halt> {
        if ahead < rounds || allowance == u64::MAX {
            return self.judge(state, look, meter).map(Some);
        }
        let has_failed =
            |it: &mut Known<_>| it.out_of_steps.0 == rounds && it.out_of_steps.1 >= allowance;
        if self.known.get(state).is_some_and(has_failed) {
            return Ok(None);
        }
        let ruling = meter.within(allowance, |meter| self.judge(state, look, meter))?;
        if ruling.is_none() {
            self.known
                .update(state, S::bytes(state, None), |it| it.out_of_steps = (rounds, allowance));
        }
        Ok(ruling)
    }
}
