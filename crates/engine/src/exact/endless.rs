//! Decides whether any number of rounds is enough. This is far cheaper than finding the least number. It
//! returns either a strategy, which may be long, or the proof that there is none. The portfolios need it
//! because raising the lower bound one round at a time would never end on an impossible puzzle.
//!
//! For most puzzles *learning never hurts*: a strategy for a state also solves every state with only some
//! of its cases. Then a state is solvable if and only if all the outcomes of any one move are, provided
//! that the move makes progress. So the search follows a single move from each state, and a state with
//! neither a verdict nor such a move is a *dead end* for every strategy.
//!
//! Where a move may do harm, as when coins wear out, it tries all the moves. Where moves may also lead back
//! to an earlier state, it computes a least fixed point in passes. Within a pass, a state that is met again
//! counts as unsolved unless it has been solved in the meantime. Once a pass solves nothing new, no further
//! state can be solved.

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
    /// They may do anything, even lead back to an earlier state.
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
pub(crate) type Decision<S> = Result<<S as Space>::Strategy, PathToDeadEnd<S>>;

/// The path to a state in which no move makes progress. It lists each move with the index of the outcome to
/// follow, the last move first. It is `None` if the failure came from the table or a bound, or from trying
/// all the moves.
pub(crate) type PathToDeadEnd<S> = Option<Vec<(<S as Space>::Move, usize)>>;

/// The search, with its transposition table.
pub(crate) struct Endless<S: Unbounded> {
    space: S,
    /// The value is `None` for a state that has no strategy.
    known: Table<S::State, Option<S::Strategy>>,
}

/// One depth-first traversal from the start. Only [`Effect::Any`] needs more than one.
struct Pass<State> {
    visited: FxHashSet<State>,
    /// Whether this pass has solved a state that the table did not have as solved.
    has_solved_more: bool,
    /// Whether this pass has given up on a state at [`Space::DEEPEST`], so that its failure proves nothing.
    has_hit_depth_limit: bool,
}

impl<S: Unbounded> Endless<S> {
    pub fn new(space: S, bytes: u64) -> Self {
        Self { space, known: Table::new(bytes) }
    }

    /// Decides whether the state has a strategy. It halts if the steps run out or the search gets too deep.
    pub fn decide(&mut self, state: &S::State, meter: &mut Meter) -> Result<Decision<S>, Halt> {
        loop {
            let (visited, has_solved_more, has_hit_depth_limit) = Default::default();
            let pass = &mut Pass { visited, has_solved_more, has_hit_depth_limit };
            match self.visit(state, 0, pass, meter)? {
                Err(_) if pass.has_solved_more && self.space.effect() == Effect::Any => {}
                Err(_) if pass.has_hit_depth_limit => return Err(Halt),
                decision => return Ok(decision),
            }
        }
    }

    /// Decides one state within a pass. `made` is the number of rounds on the way to the state.
    fn visit(
        &mut self,
        state: &S::State,
        made: u32,
        pass: &mut Pass<S::State>,
        meter: &mut Meter,
    ) -> Result<Decision<S>, Halt> {
        let (space, effect) = (self.space, self.space.effect());
        meter.spend(S::steps(state))?;
        if let Some(stop) = space.verdict(state) {
            return Ok(Ok(stop));
        } else if let Some(known) = self.known.get(state) {
            return Ok(known.clone().ok_or(None));
        } else if made == S::DEEPEST {
            pass.has_hit_depth_limit = true;
            return if effect == Effect::Any { Ok(Err(None)) } else { Err(Halt) };
        } else if space.is_hopeless(state)
            || effect == Effect::Any && !pass.visited.insert(state.clone())
        {
            return Ok(Err(None));
        }
        let decision = if effect == Effect::OnlyLearning {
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
        if decision.is_ok() || effect != Effect::Any {
            let strategy = decision.as_ref().ok();
            self.known.insert(state.clone(), strategy.cloned(), S::bytes(state, strategy));
        }
        pass.has_solved_more |= decision.is_ok();
        Ok(decision)
    }

    /// Visits the outcomes of a move until one fails. If none does, it joins their strategies.
    fn follow(
        &mut self,
        mv: S::Move,
        made: u32,
        pass: &mut Pass<S::State>,
        meter: &mut Meter,
    ) -> Result<Decision<S>, Halt> {
        let (mut then, mut failure) = (Vec::new(), None);
        for outcome in S::outcomes(&mv) {
            match self.visit(outcome, made + 1, pass, meter)? {
                Ok(strategy) => then.push(strategy),
                Err(path) => {
                    failure = Some(path);
                    break;
                }
            }
        }
        let Some(mut path) = failure else { return Ok(Ok(S::strategy(mv, then))) };
        if let Some(path) = &mut path {
            path.push((mv, then.len()));
        }
        Ok(Err(path))
    }
}
