//! Decides whether [any number of rounds](crate::exact::endless) is enough for a grouped state. The
//! search's entries use it to prove a puzzle impossible, or to get a first strategy.
//!
//! Unless coins wear out or fakes change, a move only rules out cases, so one move from each state decides
//! it. Where coins wear out, every move is tried.
//!
//! Fakes that change need more care, since a round that rules out nothing still changes the state. Such a
//! fake goes through a cycle, so repeating a move often enough brings every fake back to where it was.
//! Hence, if coins do not wear out, all the states that can be reached without learning anything can be
//! reached from each other. They are all solvable or all not, and [`Cycling`] treats them as one state.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use indexmap::IndexSet;
use oddcoin_model::Reason;
use oddcoin_model::run::{Halt, Meter};

use super::obstacles::inseparable_cases;
use crate::exact::endless::{self, Effect, Unbounded};
use crate::exact::{ANY_ROUNDS, Space, Visit};
use crate::scope;
use crate::search::bounds::{least_rounds, room};
use crate::search::listing::{Tally, for_each_move};
use crate::search::state::{
    Child, Expanded, Game, Position, State, Witness, children, gather, lay_out, outcomes, sizes,
    split_whole, verdict,
};

/// The search that suits the puzzle.
pub(crate) enum Endless<'a> {
    Plain(endless::Endless<&'a Game<'a>>),
    /// For fakes that change, on coins that do not wear out. It builds no strategy, so it can only refute.
    /// The other searches find a strategy if there is one.
    Cycling(endless::Endless<Cycling<'a>>),
}

impl<'a> Endless<'a> {
    pub fn new(game: &'a Game, bytes: u64) -> Self {
        match game.has_changes && game.puzzle.is_in(scope::no_wear) {
            true => Self::Cycling(endless::Endless::new(Cycling(game), bytes)),
            false => Self::Plain(endless::Endless::new(game, bytes)),
        }
    }

    /// A strategy, or the reason that there is none. It halts if the steps run out, and also if the search
    /// for changing fakes finds the state solvable, since that has no strategy to return.
    pub fn decide(
        &mut self,
        game: &Game,
        start: &Position,
        meter: &mut Meter,
    ) -> Result<Result<Arc<Witness>, Reason>, Halt> {
        let path = match self {
            Self::Plain(search) => match search.decide(&start.state, meter)? {
                Ok(witness) => return Ok(Ok(witness)),
                Err(path) => path,
            },
            Self::Cycling(search) => match search.decide(&start.state, meter)? {
                Ok(()) => return Err(Halt),
                Err(_) => None,
            },
        };
        // The path to the dead end is replayed with the actual coins, to name two cases that are left
        // there.
        let dead_end = path.map(|path| path.into_iter().rfold(start.clone(), after));
        Ok(Err(Reason::Inseparable(dead_end.and_then(|it| inseparable_cases(game, &it)))))
    }

    /// Whether no number of rounds is enough for the state.
    pub fn is_hopeless(&mut self, state: &State, meter: &mut Meter) -> Result<bool, Halt> {
        Ok(match self {
            Self::Plain(search) => search.decide(state, meter)?.is_err(),
            Self::Cycling(search) => search.decide(state, meter)?.is_err(),
        })
    }
}

/// The position after one outcome of a move.
fn after(before: Position, ((mv, mut children), outcome): (Expanded, usize)) -> Position {
    let Child { state, origins, .. } = children.swap_remove(outcome);
    Position { members: gather(&lay_out(&mv, &before.members), &origins, &sizes(&state)), state }
}

impl Unbounded for &Game<'_> {
    fn effect(self) -> Effect {
        if self.puzzle.is_in(scope::no_wear) { Effect::OnlyLearning } else { Effect::Wear }
    }

    /// Each round that makes progress uses up one use of some coin. So a state is hopeless if it needs more
    /// rounds than all its coins have uses left.
    fn is_hopeless(self, state: &State) -> bool {
        let uses = state.groups.iter().map(|group| group.size.saturating_mul(group.kind.uses));
        self.effect() == Effect::Wear
            && least_rounds(self, state) > uses.fold(0, u32::saturating_add)
    }

    fn for_each_move<T>(
        self,
        state: &State,
        meter: &mut Meter,
        mut visit: impl FnMut(Expanded, &mut Meter) -> Visit<T>,
    ) -> Visit<T> {
        let (tally, room) = (Tally::of_answers(self, state), room(self, state, ANY_ROUNDS));
        for_each_move(self, state, &tally, room, meter, |mv, _, meter| {
            let Some(outcomes) = outcomes(self, state, mv, meter)? else { return Ok(Continue(())) };
            visit((mv.clone(), children(self, mv, outcomes, ANY_ROUNDS, meter)?), meter)
        })
    }
}

/// The space in which a move is any number of rounds that teach nothing, and then one that does.
#[derive(Clone, Copy)]
pub(crate) struct Cycling<'a>(&'a Game<'a>);

impl Space for Cycling<'_> {
    type State = State;
    type Move = Vec<Child>;
    type Strategy = ();

    const DEEPEST: u32 = <&Game>::DEEPEST;

    fn verdict(self, state: &State) -> Option<()> {
        verdict(self.0, state).map(drop)
    }

    fn outcomes(children: &Vec<Child>) -> impl Iterator<Item = &State> {
        children.iter().map(|child| &child.state)
    }

    fn strategy(_: Vec<Child>, _: Vec<()>) {}

    fn length((): &()) -> u32 {
        0
    }

    fn steps(state: &State) -> usize {
        <&Game>::steps(state)
    }

    fn bytes(state: &State, _: Option<&()>) -> usize {
        state.bytes()
    }
}

impl Unbounded for Cycling<'_> {
    fn effect(self) -> Effect {
        Effect::OnlyLearning
    }

    fn is_hopeless(self, _: &State) -> bool {
        false
    }

    /// Searches breadth first through the states that can be reached without learning anything. It visits
    /// their moves in which every outcome teaches something.
    fn for_each_move<T>(
        self,
        state: &State,
        meter: &mut Meter,
        mut visit: impl FnMut(Vec<Child>, &mut Meter) -> Visit<T>,
    ) -> Visit<T> {
        let (game, mut reached, mut next) = (self.0, IndexSet::from([state.clone()]), 0);
        while let Some(current) = &reached.get_index(next).cloned() {
            let tally = Tally::of_answers(game, current);
            let found = for_each_move(game, current, &tally, u64::MAX, meter, |mv, _, meter| {
                let split = split_whole(game, current, mv, meter)?;
                let mut after = children(game, mv, split.outcomes, ANY_ROUNDS, meter)?;
                let Some(idle) = split.idle else { return visit(after, meter) };
                reached.insert(after.swap_remove(idle).state);
                Ok(Continue(()))
            })?;
            if let Break(found) = found {
                return Ok(Break(found));
            }
            next += 1;
        }
        Ok(Continue(()))
    }
}
