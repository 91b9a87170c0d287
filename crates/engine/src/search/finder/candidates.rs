//! The moves that the finder tries in a state over groups, the most promising first.
//!
//! A state may have far too many moves to list, so they come from several sources:
//!
//! - the [halving](super::halving) move, for goals that ask for example coins;
//! - a complete search for a last move, where `has_last_move_search` offers one;
//! - for bags, the first move in the listing whose outcomes are small enough (*first fit*);
//! - all moves, sorted by how good they look, if they are few;
//! - random *coarse* moves, which cut each group into a few equal pieces;
//! - simulated annealing over the counts of a move, in [`climb`](super::climb).
//!
//! All of this is heuristic. A good move that is missed can cost a strategy, but no bound depends on it.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use num_integer::gcd;
use oddcoin_model::combinatorics::binomial;
use oddcoin_model::puzzle::{Part, Share};
use oddcoin_model::run::{Halt, Meter, Watch};
use rustc_hash::FxHashSet;

use super::climb::{Climber, DraftMove, rating};
use super::halving::halving;
use crate::search::bounds::{ANY_ROUNDS, demand, room, rules_out};
use crate::search::listing::{Tally, for_each_move, has_last_move_search, last_move};
use crate::search::rank::hardest_first;
use crate::search::state::{Child, Game, Move, State, children, outcomes};

/// The base budget for listing all moves of a state. If it runs out, moves are drawn at random instead.
const LISTING_STEPS: u64 = 6_000;
/// If [`move_count`] estimates more moves than this, the first try at listing them is skipped.
const MOST_MOVES_TO_LIST: f64 = 20_000.0;
/// The steps for the first fit of bags in the last round. It usually ends without backtracking.
const FIRST_FIT_STEPS: u64 = 6_000_000;
/// The coarse moves that are drawn and ranked at a time. The best quarter of them are tried.
const COARSE_BATCH: usize = 40;

/// A lazy supply of moves for one state.
pub(crate) struct Candidates<'a> {
    game: &'a Game<'a>,
    state: &'a State,
    watch: &'a Watch,
    tally: Tally<'a>,
    /// The rounds left after the move.
    pub rounds: u32,
    /// The rounds after the move that the heuristics plan for. Where the goal names all the fakes, this is
    /// at most the state's lower bound, so that spare rounds do not make every move look good enough.
    horizon: u32,
    rng: Rng,
    /// The next moves, with the best at the end.
    queue: Vec<Move>,
    /// Whether the queue will not be refilled again.
    is_exhausted: bool,
    tried: FxHashSet<Move>,
    /// How often the queue has been refilled.
    draws: u64,
}

impl<'a> Candidates<'a> {
    /// The moves for a state with `rounds` to go, this move included, and a lower bound of `least` rounds.
    pub fn new(
        game: &'a Game,
        state: &'a State,
        (rounds, least): (u32, u32),
        watch: &'a Watch,
        mut rng: Rng,
    ) -> Self {
        let rounds = if rounds == ANY_ROUNDS { rounds } else { rounds - 1 };
        let horizon = if game.names_all_fakes() { rounds.min(least) } else { rounds };
        let tally = Tally::new(game, state, horizon);
        let queue = halving(game, state, rounds, &mut rng).into_iter().collect();
        Self {
            game,
            state,
            watch,
            tally,
            rounds,
            horizon,
            rng,
            queue,
            is_exhausted: false,
            tried: FxHashSet::default(),
            draws: 0,
        }
    }

    /// The next move with its outcomes, the hardest first. The outcomes are in canonical form for
    /// strategies of at most `most_rounds`.
    ///
    /// `None` means that this draw gave no new move, or one that makes no progress or has an outcome that
    /// the bounds rule out. Later calls may still succeed, unless the moves
    /// [`are_used_up`](Self::are_used_up).
    pub fn next_with_children(
        &mut self,
        most_rounds: u32,
        meter: &mut Meter,
    ) -> Result<Option<(Move, Vec<Child>)>, Halt> {
        let game = self.game;
        meter.spend(10)?;
        let Some(mv) = self.next(meter)? else { return Ok(None) };
        let Some(outcomes) = outcomes(game, self.state, &mv, meter)? else { return Ok(None) };
        if outcomes.iter().any(|(_, outcome)| rules_out(game, outcome, self.rounds)) {
            return Ok(None);
        }
        let mut children = children(game, &mv, outcomes, most_rounds, meter)?;
        hardest_first(game, &mut children, self.rounds.min(30));
        Ok(Some((mv, children)))
    }

    /// A move that has not been tried, or `None` if none turned up this time.
    fn next(&mut self, meter: &mut Meter) -> Result<Option<Move>, Halt> {
        if self.queue.is_empty() && !self.is_exhausted {
            self.refill(meter)?;
            self.draws += 1;
        }
        Ok(self.queue.pop().filter(|mv| self.is_exhausted || self.tried.insert(mv.clone())))
    }

    /// Whether no move is left.
    pub fn are_used_up(&self) -> bool {
        self.is_exhausted && self.queue.is_empty()
    }

    /// Queues moves from the first source that applies.
    fn refill(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let (game, state) = (self.game, self.state);
        if self.rounds == 0 && has_last_move_search(game, state) {
            self.is_exhausted = true;
            self.queue.extend(last_move(game, state, meter)?);
        } else if self.draws == 0 && game.puzzle.rules().take > 1 && self.first_fit(meter)? {
        } else if self.draws <= 1 && self.list_all(meter)? {
            self.is_exhausted = true;
        } else if self.rounds == 0 && !game.names_all_fakes() {
            self.is_exhausted = true;
            self.queue.extend(self.first_move(1, meter)?);
        } else if !game.names_all_fakes() && self.draws % 4 != 3 {
            self.draw_coarse(meter)?;
        } else {
            // Symmetric moves come first: their two tilts are one state, which is solved once.
            let is_symmetric = self.draws < 2 && game.is_plain_balance();
            let climber = Climber::new(game, state, &self.tally, self.horizon);
            self.queue.extend(climber.climb(self.target(), is_symmetric, &mut self.rng, meter)?);
        }
        Ok(())
    }

    /// The most that annealing should leave in one outcome, in the tally's measure. It starts near an even
    /// split, which leaves the later rounds the most slack. With each draw it rises towards all that those
    /// rounds can tell apart, but to no more than a quarter above the even split.
    fn target(&self) -> u64 {
        let (game, state) = (self.game, self.state);
        let even =
            demand(game, state, self.horizon.saturating_add(1)).needed.div_ceil(game.branching);
        let even = u64::try_from(even).unwrap_or(u64::MAX);
        let slack = room(game, state, self.horizon).saturating_sub(even).min(even / 4);
        even.saturating_add(slack / 10 * (2 + self.draws.min(8)) + slack % 10 * self.draws.min(1))
    }

    /// The first move in the listing that makes progress and leaves at most `room` in each outcome. As a
    /// last move it must also settle every outcome. The listing begins with moves that take few coins.
    fn first_move(&self, room: u64, meter: &mut Meter) -> Result<Option<Move>, Halt> {
        let (game, state) = (self.game, self.state);
        let found = for_each_move(game, state, &self.tally, room, meter, |mv, _, meter| {
            let rating = rating(game, state, mv, self.horizon, meter)?;
            let is_good = if self.horizon == 0 { rating == 0.0 } else { rating.is_finite() };
            Ok(if is_good { Break(mv.clone()) } else { Continue(()) })
        });
        Ok(found?.break_value())
    }

    /// Queues the move that takes from each bag the fewest coins that keep the outcomes small enough, or
    /// else, if the steps run out, the [`place_value_move`]. Returns whether a move is queued.
    fn first_fit(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        let steps = if self.horizon == 0 { FIRST_FIT_STEPS } else { 20 * LISTING_STEPS };
        let mut own = Meter::new(self.watch, steps);
        let found = self.first_move(room(self.game, self.state, self.horizon), &mut own);
        self.queue.extend(found.unwrap_or_else(|Halt| place_value_move(self.game, self.state)));
        meter.spend((own.spent() as usize).min(LISTING_STEPS as usize))?;
        Ok(!self.queue.is_empty())
    }

    /// Queues all the moves if they are few, and returns whether it did. On the second draw it accepts an
    /// estimate 100 times as large, and takes 8 times the steps.
    fn list_all(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        let (game, state, tally) = (self.game, self.state, &self.tally);
        if move_count(game, state) > MOST_MOVES_TO_LIST * 100_f64.powi(self.draws as i32) {
            return Ok(false);
        }
        let steps = (LISTING_STEPS + 100 * state.shares().len() as u64) << (3 * self.draws);
        let mut own = Meter::new(self.watch, steps);
        let is_tight = self.rounds == self.horizon;
        let room = room(game, state, if is_tight { self.rounds } else { ANY_ROUNDS });
        let mut moves = Vec::new();
        let listed = for_each_move::<()>(game, state, tally, room, &mut own, |mv, bins, meter| {
            meter.spend(4 * mv.parts.len())?;
            moves.push((tally.unevenness(bins), mv.clone()));
            Ok(Continue(()))
        });
        meter.spend(own.spent() as usize)?;
        if listed.is_ok() && !tally.predicts_difficulty() {
            for (rank, mv) in &mut moves {
                *rank = rating(game, state, mv, self.horizon, meter)?;
            }
        }
        if listed.is_ok() {
            moves.retain(|(_, mv)| !self.tried.contains(mv));
            self.enqueue(moves);
        }
        Ok(listed.is_ok())
    }

    /// Queues moves by their rank, of which the lowest is tried first. Ties go to symmetric moves, and then
    /// to those with fewer coins.
    fn enqueue(&mut self, mut moves: Vec<(f64, Move)>) {
        moves.retain(|(rank, _)| rank.is_finite());
        moves.sort_by_cached_key(|(rank, mv)| {
            (rank.to_bits(), !mv.is_symmetric(), mv.coins(self.game))
        });
        self.queue.extend(moves.into_iter().rev().map(|(_, mv)| mv));
    }

    /// Draws moves that cut each group into one to four equal pieces and place each piece whole. A few
    /// coins may then be shifted to even out the pans. Goals with few answers are often solved by such
    /// moves, whatever the number of coins.
    fn draw_coarse(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let (game, state, rng) = (self.game, self.state, &mut self.rng);
        let mut moves: Vec<(f64, Move)> = Vec::new();
        for _ in 0..COARSE_BATCH {
            meter.spend(20 + 10 * state.groups.len())?;
            let mut draft = DraftMove::new(game, state, rng);
            let mut loads = game.loads[..game.loads.len().min(1 + 2 * game.slots)].to_vec();
            let pieces = rng.u32(1..=4);
            for group in state.placed_groups() {
                let size = state.groups[group].size;
                let pieces = if rng.u32(..3) == 0 { rng.u32(1..=4) } else { pieces };
                let piece =
                    if rng.u32(..8) == 0 { size.div_ceil(pieces) } else { (size / pieces).max(1) };
                rng.shuffle(&mut loads);
                for &load in loads.iter().cycle().take(pieces as usize) {
                    draft.shift(group, 0, load, piece);
                }
            }
            let is_new =
                |mv: &Move| !self.tried.contains(mv) && moves.iter().all(|(_, seen)| seen != mv);
            if let Some(mv) = draft.even_out(rng).filter(is_new) {
                moves.push((rating(game, state, &mv, self.horizon, meter)?, mv));
            }
        }
        self.enqueue(moves);
        self.queue.drain(..self.queue.len().saturating_sub(COARSE_BATCH / 4));
        Ok(())
    }
}

/// An estimate of the number of moves, to decide whether listing them is worth a try.
fn move_count(game: &Game, state: &State) -> f64 {
    let pan = game.puzzle.rules().pan.map_or(u64::MAX, |pan| 2 * u64::from(pan));
    let loads = game.loads.len() as u64 - 1;
    let groups = state.groups[state.placed_groups()].iter();
    let of_groups =
        groups.map(|group| binomial(u64::from(group.size).min(pan) + loads, loads) as f64);
    let with_small_pans = (state.groups.len() as f64 + 1.0).powf((pan as f64) * game.slots as f64);
    let evening = if game.is_balance() { state.groups[0].size } else { 1 };
    of_groups.product::<f64>().min(with_small_pans) / f64::from(evening)
}

/// For a scale that shows a number: the move that takes 1, `base`, `base`², … coins from the bags, so that
/// each bag's offset is one digit of the reading. Bags that would need more coins than the rules allow stay
/// off the scale.
fn place_value_move(game: &Game, state: &State) -> Option<Move> {
    let offsets = || state.shares().iter().map(Share::push).chain([0]);
    let grid = offsets().map(i64::unsigned_abs).fold(0, gcd).max(1) as i64;
    let base = (offsets().max()? - offsets().min()?) / grid + 1;
    let take = i64::from(game.puzzle.rules().take);
    let mut loads = std::iter::successors(Some(1), |load: &i64| load.checked_mul(base));
    let mut mv = Move::idle(state, 0);
    for (parts, group) in mv.parts.iter_mut().zip(&state.groups) {
        let fitting = loads.by_ref().take(group.size as usize).take_while(|&load| load <= take);
        *parts = fitting.map(|load| Part { count: 1, load }).collect();
        let rest = group.size - parts.len() as u32;
        parts.extend((rest > 0).then_some(Part { count: rest, load: 0 }));
    }
    let rules = game.puzzle.rules();
    (game.kind.shows_number()
        && rules.uses.is_none()
        && rules.pan.is_none_or(|pan| mv.coins(game) <= i64::from(pan)))
    .then_some(mv)
}
