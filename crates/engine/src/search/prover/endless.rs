//! Whether any number of rounds is enough.
//!
//! While coins do not wear out, learning something never hurts: a strategy for a state solves all
//! that lie within it. So any one move that is progress decides the matter, and a state without a
//! verdict or such a move is a dead end for every strategy. With `uses`, all moves are tried.
//!
//! Fakes that change come back to where they were if a move is repeated often enough. So all the states
//! that moves lead to without teaching anything share their fate, and they are a dead end if none of them
//! has a move that teaches something.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use indexmap::IndexSet;
use oddcoin_model::run::{Halt, Meter};
use oddcoin_model::{Reason, limits};

use super::obstacles::twins;
use crate::scope;
use crate::search::bounds::{ANY_ROUNDS, least_rounds, room};
use crate::search::listing::{Tally, for_each_move};
use crate::search::state::{
    Game, Move, Position, State, Witness, children, gather, lay_out, outcomes, sizes, split_whole,
    verdict,
};
use crate::table::Table;

/// A strategy, or the reason that there is none.
pub(crate) type Fate = Result<Arc<Witness>, Reason>;

/// A browser's call stack is some thirty times smaller than that of a thread of ours.
const DEEPEST: u32 = if cfg!(target_family = "wasm") { 250 } else { limits::WEIGHINGS };

pub(crate) struct Endless<'a> {
    game: &'a Game<'a>,
    /// `None` for a state that has no strategy.
    known: Table<State, Option<Arc<Witness>>>,
    /// Where fakes change: the states without a dead end.
    has_way_on: Table<State, ()>,
}

impl<'a> Endless<'a> {
    pub fn new(game: &'a Game, bytes: u64) -> Self {
        Self { game, known: Table::new(bytes), has_way_on: Table::new(bytes) }
    }

    pub fn decide(&mut self, position: &Position, meter: &mut Meter) -> Result<Fate, Halt> {
        if !self.game.has_changes || !self.game.puzzle.is_in(scope::no_wear) {
            self.descend(position, 0, meter)
        } else if self.has_dead_end(&position.state, 0, meter)? {
            Ok(Err(Reason::Inseparable(None)))
        } else {
            // The other searches find a strategy.
            Err(Halt)
        }
    }

    pub fn is_hopeless(&mut self, position: &Position, meter: &mut Meter) -> Result<bool, Halt> {
        match self.game.has_changes && self.game.puzzle.is_in(scope::no_wear) {
            true => self.has_dead_end(&position.state, 0, meter),
            false => Ok(self.descend(position, 0, meter)?.is_err()),
        }
    }

    fn has_dead_end(&mut self, state: &State, made: u32, meter: &mut Meter) -> Result<bool, Halt> {
        let game = self.game;
        if verdict(game, state).is_some() || self.has_way_on.get(state).is_some() {
            return Ok(false);
        } else if made == DEEPEST {
            return Err(Halt);
        }
        let (mut alike, mut next) = (IndexSet::from([state.clone()]), 0);
        while let Some(turned) = &alike.get_index(next).cloned() {
            let tally = Tally::of_answers(game, turned);
            let found = for_each_move(game, turned, &tally, u64::MAX, meter, |mv, _, meter| {
                let split = split_whole(game, turned, mv, meter)?;
                let mut after = children(game, mv, split.outcomes, ANY_ROUNDS, meter)?;
                let Some(idle) = split.idle else { return Ok(Break(after)) };
                alike.insert(after.swap_remove(idle).state);
                Ok(Continue(()))
            })?;
            if let Break(after) = found {
                for child in &after {
                    if self.has_dead_end(&child.state, made + 1, meter)? {
                        return Ok(true);
                    }
                }
                self.has_way_on.insert(state.clone(), (), state.bytes());
                return Ok(false);
            }
            next += 1;
        }
        Ok(true)
    }

    fn descend(&mut self, position: &Position, made: u32, meter: &mut Meter) -> Result<Fate, Halt> {
        let (game, state) = (self.game, &position.state);
        if let Some(verdict) = verdict(game, state) {
            return Ok(Ok(Witness::stop(verdict)));
        }
        if let Some(known) = self.known.get(state) {
            return Ok(known.clone().ok_or(Reason::Inseparable(None)));
        }
        if made == DEEPEST {
            return Err(Halt);
        }
        let wears_out = !game.puzzle.is_in(scope::no_wear);
        let fate = if wears_out && least_rounds(game, state) > uses_left(state) {
            Err(Reason::Inseparable(None))
        } else {
            let (tally, room) = (Tally::of_answers(game, state), room(game, state, ANY_ROUNDS));
            let found = if wears_out {
                let found = for_each_move(game, state, &tally, room, meter, |mv, _, meter| {
                    let fate = self.follow(position, mv, made, meter)?;
                    Ok(fate.filter(Result::is_ok).map_or(Continue(()), Break))
                })?;
                found.break_value()
            } else {
                // The move is followed after the listing, whose many frames would pile up.
                let first = for_each_move(game, state, &tally, room, meter, |mv, _, meter| {
                    let progress = outcomes(game, state, mv, meter)?;
                    Ok(progress.map_or(Continue(()), |_| Break(mv.clone())))
                })?;
                match first {
                    Break(mv) => self.follow(position, &mv, made, meter)?,
                    Continue(()) => None,
                }
            };
            found.unwrap_or_else(|| Err(Reason::Inseparable(twins(game, position))))
        };
        let bytes = state.bytes() + fate.as_ref().map_or(0, |witness| witness.bytes());
        self.known.insert(state.clone(), fate.clone().ok(), bytes);
        Ok(fate)
    }

    /// `None` if the move is no progress.
    fn follow(
        &mut self,
        position: &Position,
        mv: &Move,
        made: u32,
        meter: &mut Meter,
    ) -> Result<Option<Fate>, Halt> {
        let Some(outcomes) = outcomes(self.game, &position.state, mv, meter)? else {
            return Ok(None);
        };
        let dealt = lay_out(mv, &position.members);
        let mut then = Vec::new();
        for child in children(self.game, mv, outcomes, ANY_ROUNDS, meter)? {
            let members = gather(&dealt, &child.origins, &sizes(&child.state));
            meter.spend(members.iter().map(Vec::len).sum())?;
            match self.descend(
                &Position { state: child.state.clone(), members },
                made + 1,
                meter,
            )? {
                Ok(witness) => then.push((child, witness)),
                Err(reason) => return Ok(Some(Err(reason))),
            }
        }
        Ok(Some(Ok(Witness::weigh(mv.clone(), then))))
    }
}

/// Each round that is progress uses up one use, so no shortest strategy has more rounds.
fn uses_left(state: &State) -> u32 {
    let of_groups = state.groups.iter().map(|group| group.size.saturating_mul(group.kind.uses));
    of_groups.fold(0, u32::saturating_add)
}
