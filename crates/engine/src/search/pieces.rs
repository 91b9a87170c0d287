//! Finds strategies that are too large to hold in memory. [`solve`](super::solve) comes here when the
//! caller wants only a summary. This proves no lower bound.
//!
//! The first rounds are chosen over groups, from the finder's most promising moves, down to states whose
//! strategies fit in memory. Each such subtree is a *piece*. It is found, verified and dropped, and only a
//! short record of it is kept, with the path that leads to it.
//!
//! Several outcomes of a move may be the same state with different coins, as the two tilts of a balance
//! often are. Their piece is found once, and then written out and verified for each of those *places*.

use indexmap::IndexMap;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::History;
use oddcoin_model::run::Watch;
use oddcoin_model::solution::Piece;
use oddcoin_model::{Outcome, Round, Strategy, limits};
use rustc_hash::FxBuildHasher;

use super::bounds::{ANY_ROUNDS, demand, least_rounds};
use super::finder::{Effort, find, promising_moves};
use super::state::{Child, Game, Members, Move, Position, State, gather, lay_out, readings, sizes};
use crate::finding::Keeper;
use crate::portfolio::{Bounds, Entry, Schedule, Task, Turn};

/// About the bytes that a verdict takes while its piece is found, besides those for its fakes.
const BYTES_A_VERDICT: u64 = 128;
const BYTES_A_FAKE: u64 = 32;
/// The memory limit decides how many verdicts a piece may have, but only between these two numbers.
const SMALLEST_PIECE_LIMIT: u64 = 10_000;
const LARGEST_PIECE_LIMIT: u64 = 2_500_000;

/// About the fewest verdicts of a strategy for the state.
pub(super) fn verdicts(game: &Game, state: &State) -> u128 {
    demand(game, state, least_rounds(game, state)).needed
}

/// One place where a state comes up: the rounds and outcomes that lead there, and the actual coins of its
/// groups.
type Place = (Vec<(Round, Outcome)>, Members);

/// The search for a strategy in pieces. Its one entry makes a pass over the whole strategy in each turn.
pub(super) struct PieceSearch<'a> {
    pub game: &'a Game<'a>,
    pub position: &'a Position,
    pub made: &'a History,
    pub watch: &'a Watch,
    pub keeper: &'a dyn Keeper,
    /// The length of a recipe that has been found already.
    pub to_beat: Option<u32>,
}

/// The settings of one attempt at the whole strategy.
#[derive(Clone, Copy)]
struct Pass {
    turn: Turn,
    /// Whether a state may take more rounds than were planned for it. This holds until there is a first
    /// strategy, unless the caller has set a limit.
    may_take_more_rounds: bool,
}

impl Task for PieceSearch<'_> {
    type Strategy = Vec<Piece>;

    fn entries() -> Vec<Entry<Self>> {
        vec![Entry::new(Schedule::Finder, "finder, in pieces", Self::make_a_pass)]
    }
}

impl PieceSearch<'_> {
    /// Tries for a strategy within the caller's limit, or else one round shorter than the best so far, or
    /// else at the lower bound.
    fn make_a_pass(&self, bounds: &mut Bounds<Vec<Piece>>, turn: Turn) -> Result<()> {
        let places = [(self.made.to_vec(), self.position.members.clone())];
        let shorter = bounds.length().map(|length| length - 1);
        let rounds = bounds.within.or(shorter).unwrap_or(bounds.lower_bound);
        let pass =
            Pass { turn, may_take_more_rounds: bounds.best.is_none() && bounds.within.is_none() };
        if let Some(pieces) = self.pieces_below(&self.position.state, &places, rounds, pass)? {
            let lengths =
                pieces.iter().map(|it| (it.path.len() - self.made.len()) as u32 + it.worst);
            let length = lengths.max().unwrap_or(0);
            if self.to_beat.is_none_or(|recipe| length < recipe) {
                bounds.offer(length, pieces);
            }
        }
        Ok(())
    }

    /// The verified pieces of a strategy for `state` in all its places, or `None` if none is found. A state
    /// that is small enough is one piece. For a larger one it tries a few moves, more in each turn.
    fn pieces_below(
        &self,
        state: &State,
        places: &[Place],
        rounds: u32,
        pass: Pass,
    ) -> Result<Option<Vec<Piece>>> {
        let (game, options) = (self.game, &self.watch.options);
        let bytes = BYTES_A_VERDICT + BYTES_A_FAKE * u64::from(game.puzzle.most_fakes());
        let (verdicts, least) = (verdicts(game, state), least_rounds(game, state));
        let rounds = if pass.may_take_more_rounds { rounds.max(least) } else { rounds };
        if least > rounds || places[0].0.len() as u32 + least > limits::WEIGHINGS {
            return Ok(None);
        } else if verdicts
            <= (options.memory_limit / bytes)
                .clamp(SMALLEST_PIECE_LIMIT, LARGEST_PIECE_LIMIT)
                .into()
        {
            return self.find_piece(state, places, rounds, pass);
        }
        let seed = pass.turn.seed(self.watch);
        let fitting = promising_moves(game, state, rounds, seed, self.watch)
            .take(1 + 2 * pass.turn.number as usize);
        let any = pass
            .may_take_more_rounds
            .then(|| promising_moves(game, state, ANY_ROUNDS, seed, self.watch).take(1));
        'moves: for (mv, children) in fitting.chain(any.into_iter().flatten()) {
            let mut pieces = Vec::new();
            for (state, places) in self.split(&mv, &children, places) {
                match self.pieces_below(state, &places, rounds - 1, pass)? {
                    Some(below) => pieces.extend(below),
                    None => continue 'moves,
                }
            }
            return Ok(Some(pieces));
        }
        Ok(None)
    }

    /// The places after a move, grouped by their states.
    fn split<'c>(
        &self,
        mv: &Move,
        children: &'c [Child],
        places: &[Place],
    ) -> IndexMap<&'c State, Vec<Place>, FxBuildHasher> {
        let mut after = IndexMap::<_, Vec<_>, _>::default();
        for (path, members) in places {
            let dealt = lay_out(mv, members);
            let round = mv.round(self.game, &dealt);
            for Child { shown, state, origins } in children {
                let last = (round.clone(), readings(self.game, &round, mv.setup, *shown));
                let members = gather(&dealt, origins, &sizes(state));
                after.entry(state).or_default().push(([&path[..], &[last]].concat(), members));
            }
        }
        after
    }

    /// Finds one strategy for the state, and has it verified in each of the places.
    fn find_piece(
        &self,
        state: &State,
        places: &[Place],
        rounds: u32,
        pass: Pass,
    ) -> Result<Option<Vec<Piece>>> {
        let effort = Effort::new(self.game, state, pass.turn, self.watch);
        let mut lengths =
            [rounds].into_iter().chain(pass.may_take_more_rounds.then_some(ANY_ROUNDS));
        let Some(found) = lengths.find_map(|it| find(self.game, state, it, &effort, self.watch))
        else {
            return Ok(None);
        };
        let checked = places.iter().map(|(path, members)| {
            let subtree = found.unfold(self.game, members, self.watch).map(Strategy::Tree);
            subtree.map_or(Ok(None), |subtree| self.keeper.check_piece(path, &subtree))
        });
        checked.collect()
    }
}
