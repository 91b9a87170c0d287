//! Decides whether any number of rounds is enough. This is far cheaper than finding the least number.
//!
//! For most puzzles *learning never hurts*: a strategy for a state also solves every state with only
//! some of its cases. Then a state is solvable just if all the outcomes of any one move are, provided
//! that the move makes progress. So the search follows a single move from each state, and a state with
//! neither a verdict nor such a move is a *dead end* for every strategy.
//!
//! Where a move may do harm, as when coins wear out, it tries all the moves. Where moves may also lead
//! back to an earlier state, it works in passes. A pass takes each state that it has met to be unsolved
//! until it has solved it. Once a pass solves nothing new, no further state can be solved.

use std::ops::ControlFlow::{Break, Continue};

use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashSet;

use super::{Space, Visit};
use crate::table::Table;

/// What the moves of a space may do to a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// They only rule out cases.
    OnlyLearning,
    /// They may also use something up, but never lead back to an earlier state.
    Wear,
    Any,
}

/// What this search needs to know of a space.
pub(crate) trait Unbounded: Space {
    fn effect(self) -> Effect;

    /// Whether a bound shows that no strategy solves the state.
    fn is_hopeless(self, state: &Self::State) -> bool;

    /// Visits the moves that make progress, which are those without an outcome that changes nothing.
    fn for_each_move<T>(
        self,
        state: &Self::State,
        meter: &mut Meter,
        visit: impl FnMut(Self::Move, &mut Meter) -> Visit<T>,
    ) -> Visit<T>;
}

/// A strategy, or the fact that there is none.
pub(crate) type Fate<S> = Result<<S as Space>::Strategy, DeadEnd<S>>;

/// The way to a state in which no move makes progress, where the search has just found one. It lists
/// each move with the position of the outcome to follow, the last move first.
pub(crate) type DeadEnd<S> = Option<Vec<(<S as Space>::Move, usize)>>;

pub(crate) struct Endless<S: Unbounded> {
    space: S,
    /// The value is `None` for a state that has no strategy.
    known: Table<S::State, Option<S::Strategy>>,
}

struct Pass<State> {
    visited: FxHashSet<State>,
    has_solved_more: bool,
    /// Whether it has given up on a state for its depth, so that its failure proves nothing.
    is_cut_short: bool,
}

impl<S: Unbounded> Endless<S> {
    pub fn new(space: S, bytes: u64) -> Self {
        Self { space, known: Table::new(bytes) }
    }

    pub fn decide(&mut self, state: &S::State, meter: &mut Meter) -> Result<Fate<S>, Halt> {
        loop {
            let (visited, has_solved_more, is_cut_short) = Default::default();
            let pass = &mut Pass { visited, has_solved_more, is_cut_short };
            match self.visit(state, 0, pass, meter)? {
                Err(_) if pass.has_solved_more && self.space.effect() == Effect::Any => {}
                Err(_) if pass.is_cut_short => return Err(Halt),
                fate => return Ok(fate),
            }
        }
    }

    /// `made` is the number of rounds on the way to the state.
    fn visit(
        &mut self,
        state: &S::State,
        made: u32,
        pass: &mut Pass<S::State>,
        meter: &mut Meter,
    ) -> Result<Fate<S>, Halt> {
        let (space, effect) = (self.space, self.space.effect());
        meter.spend(S::steps(state))?;
        if let Some(stop) = space.verdict(state) {
            return Ok(Ok(stop));
        } else if let Some(known) = self.known.get(state) {
            return Ok(known.clone().ok_or(None));
        } else if made == S::DEEPEST {
            pass.is_cut_short = true;
            return if effect == Effect::Any { Ok(Err(None)) } else { Err(Halt) };
        } else if space.is_hopeless(state)
            || effect == Effect::Any && !pass.visited.insert(state.clone())
        {
            return Ok(Err(None));
        }
        let fate = if effect == Effect::OnlyLearning {
            // The move is followed after the listing has returned, which keeps the stack shallow.
            match space.for_each_move(state, meter, |mv, _| Ok(Break(mv)))? {
                Break(mv) => self.follow(mv, made, pass, meter)?,
                Continue(()) => Err(Some(Vec::new())),
            }
        } else {
            let found = space.for_each_move(state, meter, |mv, meter| {
                Ok(self.follow(mv, made, pass, meter)?.map_or(Continue(()), Break))
            })?;
            found.break_value().ok_or(None)
        };
        // A failure that may rest on a state still being searched holds only for this pass.
        if fate.is_ok() || effect != Effect::Any {
            let strategy = fate.as_ref().ok();
            self.known.insert(state.clone(), strategy.cloned(), S::bytes(state, strategy));
        }
        pass.has_solved_more |= fate.is_ok();
        Ok(fate)
    }

    fn follow(
        &mut self,
        mv: S::Move,
        made: u32,
        pass: &mut Pass<S::State>,
        meter: &mut Meter,
    ) -> Result<Fate<S>, Halt> {
        let (mut then, mut failure) = (Vec::new(), None);
        for outcome in S::outcomes(&mv) {
            match self.visit(outcome, made + 1, pass, meter)? {
                Ok(strategy) => then.push(strategy),
                Err(way) => {
                    failure = Some(way);
                    break;
                }
            }
        }
        let Some(mut way) = failure else { return Ok(Ok(S::strategy(mv, then))) };
        if let Some(way) = &mut way {
            way.push((mv, then.len()));
        }
        Ok(Err(way))
    }
}
