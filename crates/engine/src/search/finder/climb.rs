//! Simulated annealing over moves, for states that have too many moves to list. The finder's
//! [`candidates`](super::candidates) call it.
//!
//! A move says how many coins of each group have each load. One step shifts some coins of a group to
//! another load, say 5 of the 40 coins that were off the scale to the left pan, and then shifts others
//! until the pans can be evened out. Amounts are drawn at every order of magnitude, so a group of a million
//! coins needs few more steps than a group of ten.
//!
//! The cost of a move is the squared amount by which its outcomes exceed a target, where counting is a good
//! guide. Elsewhere it is the move's [`rating`]. The result is only a suggestion: the finder still has to
//! solve its outcomes.

use fastrand::Rng;
use oddcoin_model::puzzle::{Counterweight, Part};
use oddcoin_model::run::{Halt, Meter};

use crate::search::listing::{Bins, Entry, Tally};
use crate::search::rank::hardness;
use crate::search::state::{Game, LoadedScales, Move, Packed, Pans, State, outcomes};

/// A move under construction. Its pans may be uneven, and the padding lies off the scale.
#[derive(Clone)]
pub struct DraftMove<'a> {
    game: &'a Game<'a>,
    state: &'a State,
    pub mv: Move,
    /// The groups that have changed since this list was last cleared.
    changed: smallvec::SmallVec<[usize; 4]>,
}

impl<'a> DraftMove<'a> {
    /// The move with empty pans, in a random setup.
    pub fn new(game: &'a Game, state: &'a State, rng: &mut Rng) -> Self {
        let mv = Move::idle(state, rng.u32(..game.setups()));
        Self { game, state, mv, changed: smallvec::SmallVec::new() }
    }

    fn count(&self, group: usize, load: Packed) -> u32 {
        self.mv.parts[group].iter().find(|part| part.load == load).map_or(0, |part| part.count)
    }

    /// Moves up to `count` coins of a group from one load to another.
    pub fn shift(&mut self, group: usize, from: Packed, to: Packed, count: u32) {
        let count = count.min(self.count(group, from));
        if count == 0 || self.state.groups[group].kind.uses == 0 {
            return;
        }
        let parts = &mut self.mv.parts[group];
        for (load, change) in [(from, -(count as i32)), (to, count as i32)] {
            match parts.binary_search_by_key(&load, |part| part.load) {
                Ok(at) => parts[at].count = parts[at].count.wrapping_add_signed(change),
                Err(at) => parts.insert(at, Part { count, load }),
            }
        }
        parts.retain(|part| part.count > 0);
        if !self.changed.contains(&group) {
            self.changed.push(group);
        }
    }

    /// Shifts a random number of one group's coins to another load. A symmetric change does the same to
    /// both pans.
    fn mutate(&mut self, is_symmetric: bool, rng: &mut Rng) {
        let group = rng.usize(self.state.placed_groups());
        let Part { count, load: from } =
            self.mv.parts[group][rng.usize(..self.mv.parts[group].len())];
        let amount = 1 + log_uniform_below(count, rng);
        // Bags are better served by small loads.
        let loads = self.game.loads.len() as u32;
        let to = if loads > 16 { log_uniform_below(loads, rng) } else { rng.u32(..loads) };
        let to = self.game.loads[to as usize];
        if !is_symmetric {
            return self.shift(group, from, to, amount);
        }
        let amount = if from == 0 { amount.min(count / 2) } else { amount };
        for sign in [1, -1] {
            self.shift(group, sign * from, if from == 0 { sign } else { 0 }, amount);
        }
    }

    /// Shifts random coins until the padding can even out the pans, and returns the move with its padding.
    /// Gives `None` if a few shifts are not enough, or if the pans are too small for the move.
    pub fn even_out(&mut self, rng: &mut Rng) -> Option<Move> {
        let (game, state) = (self.game, self.state);
        let tolerance = match game.counterweight {
            Counterweight::None => i64::MAX,
            Counterweight::Within(tolerance) => tolerance,
            Counterweight::EqualCounts => {
                i64::from(state.padding()) * i64::from(game.puzzle.rules().take) / game.slots as i64
            }
        };
        for _ in 0..4 + 4 * game.slots {
            let pans = self.mv.pans(game, state);
            let Some(slot) = pans.iter().position(|pans| pans.excess.abs() > tolerance) else {
                let pan = game.puzzle.rules().pan.map_or(i64::MAX, i64::from);
                let mut mv = self.mv.clone();
                let fits = pans.iter().all(|pans| pans.left.max(pans.right) <= pan);
                return (fits && mv.pad(game, state, &pans)).then_some(mv);
            };
            let group = rng.usize(state.placed_groups());
            let from = self.mv.parts[group][rng.usize(..self.mv.parts[group].len())].load;
            let to = from - game.on_scale(slot, pans[slot].excess.signum());
            let weight = u64::from(state.groups[group].kind.weight.max(1));
            let coins = ((pans[slot].excess.abs() - tolerance) as u64).div_ceil(weight);
            if game.allows_load(to) {
                self.shift(group, from, to, coins.try_into().unwrap_or(u32::MAX));
            }
        }
        None
    }
}

/// A random number below `bound`, roughly log-uniform: a random power of two first scales the bound down.
fn log_uniform_below(bound: u32, rng: &mut Rng) -> u32 {
    let halvings = rng.u32(..=bound.ilog2());
    rng.u32(..bound >> halvings)
}

/// Anneals the moves of one state.
pub(crate) struct Climber<'a> {
    game: &'a Game<'a>,
    state: &'a State,
    tally: &'a Tally<'a>,
    /// The rounds left after the move, or a guess at them.
    rounds: u32,
    /// For each group, the positions of the tally's entries that depend on it, so that a step recounts only
    /// those. `None` if the tally is a poor guide or cannot be updated group by group; each move is then
    /// rated from its outcomes.
    entries_of: Option<Vec<Vec<usize>>>,
}

impl<'a> Climber<'a> {
    pub fn new(game: &'a Game, state: &'a State, tally: &'a Tally, rounds: u32) -> Self {
        let predicts_difficulty = tally.predicts_difficulty() && game.has_even_pans();
        let entries_of = predicts_difficulty.then(|| {
            let mut entries_of = vec![Vec::new(); state.groups.len()];
            for (position, entry) in tally.entries.iter().enumerate() {
                tally.groups(entry).for_each(|group| entries_of[group].push(position));
            }
            entries_of
        });
        Self { game, state, tally, rounds, entries_of }
    }

    /// Anneals from empty pans, and returns the best move that it meets. Where the tally guides it, it
    /// stops at the first move that leaves at most `target` in each outcome.
    pub fn climb(
        &self,
        target: u64,
        is_symmetric: bool,
        rng: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        let mut draft = DraftMove::new(self.game, self.state, rng);
        let mut bins = Bins::new(self.game);
        self.add(self.tally.entries.iter(), &draft.mv, &mut bins, meter)?;
        let (mut cost, mut best) = (f64::INFINITY, (f64::INFINITY, None));
        let scale =
            self.state.groups.iter().map(|group| 1 + group.size.ilog2() as usize).sum::<usize>();
        let steps = (150 + 25 * scale) * self.game.slots;
        for step in 0..steps {
            meter.spend(10 + 4 * self.state.groups.len())?;
            let mut next = draft.clone();
            next.changed.clear();
            (0..rng.u32(1..=2)).for_each(|_| next.mutate(is_symmetric, rng));
            let Some(mv) = next.even_out(rng).filter(|_| !next.changed.is_empty()) else {
                continue;
            };
            let mut next_bins = bins.clone();
            let next_cost = match &self.entries_of {
                Some(entries_of) => {
                    self.update(entries_of, &draft.mv, &next, &mut next_bins, meter)?;
                    if self.tally.fits(&next_bins, target) {
                        return Ok(Some(mv));
                    }
                    let excess = |load: u64| load.saturating_sub(target) as f64;
                    self.tally.loads(&next_bins).map(|load| excess(load).powi(2)).sum()
                }
                None => rating(self.game, self.state, &mv, self.rounds, meter)?,
            };
            // The Metropolis rule on the relative rise in cost: a rise by the fraction `r` is accepted with
            // probability `exp(-r / t)`, where `t` falls linearly from `temperature` to 0.
            let temperature = if self.entries_of.is_some() { 1.0 } else { 0.02 };
            let allowed = 1.0 - temperature * (1.0 - step as f64 / steps as f64) * rng.f64().ln();
            if next_cost <= cost * allowed {
                (draft, bins, cost) = (next, next_bins, next_cost);
                if cost < best.0 {
                    best = (cost, Some(mv));
                }
            }
        }
        Ok(best.1)
    }

    /// Recounts the entries of the changed groups.
    fn update(
        &self,
        entries_of: &[Vec<usize>],
        old: &Move,
        new: &DraftMove,
        bins: &mut Bins,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let mut touched: Vec<usize> =
            new.changed.iter().flat_map(|&g| &entries_of[g]).copied().collect();
        touched.sort_unstable();
        touched.dedup();
        let entries = touched.iter().map(|&position| &self.tally.entries[position]);
        let mut before = Bins::new(self.game);
        self.add(entries.clone(), old, &mut before, meter)?;
        bins.subtract(&before);
        self.add(entries, &new.mv, bins, meter)
    }

    /// Adds these entries to `bins`, as if every scale were in use and its pans even.
    fn add<'e>(
        &self,
        mut entries: impl Iterator<Item = &'e Entry>,
        mv: &Move,
        bins: &mut Bins,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let pans = &[Pans::EVEN; oddcoin_model::limits::SCALES as usize][..self.game.slots];
        let scales = LoadedScales { game: self.game, setup: mv.setup, pans };
        entries.try_for_each(|entry| self.tally.add(entry, &mv.parts, &scales, bins, meter))
    }
}

/// How hard a move's outcomes look. Lower is better, and a move that makes no progress rates infinite. The
/// fourth power lets the hardest outcome dominate the sum.
pub(crate) fn rating(
    game: &Game,
    state: &State,
    mv: &Move,
    rounds: u32,
    meter: &mut Meter,
) -> Result<f64, Halt> {
    Ok(outcomes(game, state, mv, meter)?.map_or(f64::INFINITY, |outcomes| {
        outcomes.iter().map(|(_, outcome)| hardness(game, outcome, rounds).powi(4)).sum()
    }))
}
