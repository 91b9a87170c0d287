//! Every move of a state that can be part of a short enough strategy, by branch and bound over
//! the counts of each group's parts.
//!
//! A move is left out only if
//! - it breaks a rule;
//! - a scale in it is bound to tilt one way, which a strategy can assume without weighing;
//! - it is another move with the pans swapped, which swaps its outcomes and nothing else; or
//! - the coins placed so far already overfill an outcome (see [`tally`]).

mod last_move;
mod leans;
mod tally;

use std::cmp::Ordering;
use std::ops::{ControlFlow, RangeInclusive};

pub(crate) use last_move::{has_shapes, last_move};
use smallvec::{SmallVec, smallvec};
pub(crate) use tally::{Bins, Entry, Tally};

use super::state::{AllPans, Game, LoadedScales, Move, Pans, State, place};
use crate::puzzle::{Counterweight, Part, Parts};
use crate::run::{Halt, Meter};

/// With more groups than this there are too many moves to list, and the recursion would be deep.
const MOST_GROUPS: usize = 400;

/// What a visitor returns: go on, stop with a result, or give up.
pub(crate) type Visit<T> = Result<ControlFlow<T>, Halt>;

/// Visits the moves that leave at most `room` in every bin, small ones first. It returns
/// `Continue` only once it has visited all of them.
pub(crate) fn for_each_move<T>(
    game: &Game,
    state: &State,
    tally: &Tally,
    room: u64,
    meter: &mut Meter,
    visit: impl FnMut(&Move, &Bins, &mut Meter) -> Visit<T>,
) -> Visit<T> {
    if state.groups.len() > MOST_GROUPS {
        return Err(Halt);
    }
    let mut lister = Lister::new(game, state, tally, room, visit);
    for scale in 0..game.scale_choices() {
        lister.mv.scale = scale;
        match lister.start_group(0, &Bins::new(game), true, meter) {
            Ok(()) => {}
            Err(Stop::Found(found)) => return Ok(ControlFlow::Break(found)),
            Err(Stop::Halt) => return Err(Halt),
        }
    }
    if game.has_all_loads { Ok(ControlFlow::Continue(())) } else { Err(Halt) }
}

enum Stop<T> {
    Found(T),
    Halt,
}

impl<T> From<Halt> for Stop<T> {
    fn from(_: Halt) -> Self {
        Self::Halt
    }
}

struct Lister<'a, F> {
    game: &'a Game<'a>,
    state: &'a State,
    tally: &'a Tally<'a>,
    room: u64,
    visit: F,
    /// The entries whose outcome is known once each group is placed; last, those that need all.
    settled_by: Vec<Vec<&'a Entry>>,
    /// For each group, the most by which the groups after it and the offsets can shift a balance.
    reach_after: Vec<i64>,
    /// The scales as they are for the tally while groups are missing: in use, and even.
    even_pans: AllPans,
    mv: Move,
    pans: AllPans,
}

/// The part of a group that is still to be placed.
#[derive(Clone, Copy)]
struct Rest<'a> {
    group: usize,
    coins: u32,
    /// The position in [`Game::loads`] of the first load that they may get.
    from: usize,
    /// The bins before this group.
    bins: &'a Bins,
    /// Whether swapping the pans leaves the earlier groups as they are.
    is_symmetric: bool,
}

impl<'a, T, F: FnMut(&Move, &Bins, &mut Meter) -> Visit<T>> Lister<'a, F> {
    fn new(game: &'a Game, state: &'a State, tally: &'a Tally, room: u64, visit: F) -> Self {
        let placed = state.placed_groups().end;
        let tolerance = match game.counterweight {
            Counterweight::Within(tolerance) => tolerance,
            Counterweight::None | Counterweight::EqualCounts => 0,
        };
        let mut settled_by = vec![Vec::new(); placed + 1];
        for entry in &tally.entries {
            let last = tally.groups(entry).last().unwrap_or(0);
            settled_by[if tolerance > 0 { placed } else { last }].push(entry);
        }
        let take = i64::from(game.puzzle.rules().take);
        let mut reach_after = vec![tolerance; state.groups.len()];
        for (before, group) in state.groups.iter().skip(1).enumerate().rev() {
            let coins = if group.kind.uses > 0 { i64::from(group.size) * take } else { 0 };
            reach_after[before] = reach_after[before + 1] + coins * i64::from(group.kind.weight);
        }
        // Only one scale alone is sure to be in use, and so to be able to show a wrong result.
        let in_use = if game.at_once == 1 { Pans::EVEN } else { Pans::default() };
        let (even_pans, pans) =
            (smallvec![in_use; game.at_once], smallvec![Pans::default(); game.at_once]);
        let mv = Move { scale: 0, parts: vec![Parts::new(); state.groups.len()] };
        Self { game, state, tally, room, visit, settled_by, reach_after, even_pans, mv, pans }
    }

    fn start_group(
        &mut self,
        group: usize,
        bins: &Bins,
        is_symmetric: bool,
        meter: &mut Meter,
    ) -> Result<(), Stop<T>> {
        if group == self.state.placed_groups().end {
            return self.finish(bins, meter);
        }
        let coins = self.state.groups[group].size;
        self.place_rest(Rest { group, coins, from: 0, bins, is_symmetric }, meter)
    }

    /// Gives some of the rest the next load that any of them get.
    fn place_rest(&mut self, rest: Rest, meter: &mut Meter) -> Result<(), Stop<T>> {
        let kind = self.state.groups[rest.group].kind;
        let loads = if kind.uses == 0 { &self.game.loads[..1] } else { &self.game.loads };
        for (position, &load) in loads.iter().enumerate().skip(rest.from) {
            meter.spend(2)?;
            for count in self.counts(rest, load, &loads[position + 1..]).rev() {
                self.mv.parts[rest.group].push(Part { count, load });
                place(self.game, &mut self.pans, kind.weight, load, count.into());
                self.go_on(Rest { coins: rest.coins - count, from: position + 1, ..rest }, meter)?;
                place(self.game, &mut self.pans, kind.weight, load, -i64::from(count));
                self.mv.parts[rest.group].pop();
            }
        }
        Ok(())
    }

    /// How many of the rest may get `load`, if the others get `later` loads, so that no pan
    /// overflows and every balance can still come close enough to even.
    fn counts(&self, rest: Rest, load: i64, later: &[i64]) -> RangeInclusive<u32> {
        let coins = i64::from(rest.coins);
        let (mut fewest, mut most) = (if later.is_empty() { coins } else { 1 }, coins);
        // Keeps the counts for which `count * factor + constant <= 0`.
        let mut require = |factor: i64, constant: i64| match factor.cmp(&0) {
            Ordering::Greater => most = most.min((-constant).div_euclid(factor)),
            Ordering::Less => fewest = fewest.max(-(-constant).div_euclid(-factor)),
            Ordering::Equal if constant > 0 => most = 0,
            Ordering::Equal => {}
        };
        let weight = i64::from(self.state.groups[rest.group].kind.weight);
        let take = i64::from(self.game.puzzle.rules().take);
        let (lowest, highest) = match later {
            &[only] if self.game.at_once == 1 => (only, only),
            _ => (-take, take),
        };
        let pan = self.game.puzzle.rules().pan.map(i64::from);
        for (pans, value) in self.pans.iter().zip(self.game.unpack(load)) {
            if let Some(pan) = pan {
                require(value.abs(), if value > 0 { pans.left } else { pans.right } - pan);
            }
            if self.game.is_balance() {
                let reach = self.reach_after[rest.group];
                require((value - lowest) * weight, pans.excess + coins * lowest * weight - reach);
                require(
                    (highest - value) * weight,
                    -pans.excess - coins * highest * weight - reach,
                );
            }
        }
        if let (Some(pan), 0) = (pan, load) {
            let room: i64 = self.pans.iter().map(|pans| 2 * pan - pans.left - pans.right).sum();
            require(-1, coins - room);
        }
        fewest.min(coins + 1) as u32..=most.max(0) as u32
    }

    /// Goes on to the group's next part, or to the next group, unless an outcome is overfull.
    fn go_on(&mut self, rest: Rest, meter: &mut Meter) -> Result<(), Stop<T>> {
        meter.spend(4)?;
        let mut is_symmetric = false;
        if rest.coins == 0 && rest.is_symmetric && self.game.kind.has_two_pans() {
            match compare_with_swapped(&self.mv.parts[rest.group]) {
                Ordering::Less => return Ok(()),
                order => is_symmetric = order.is_eq(),
            }
        }
        if rest.coins > 0 && rest.from + 1 == self.game.loads.len() {
            return self.place_rest(rest, meter);
        }
        let mut bins = rest.bins.clone();
        let fits = self.add_settled(rest.group, &self.even_pans, &mut bins, meter)?;
        meter.spend(bins.upkeep())?;
        if !fits {
            Ok(())
        } else if rest.coins > 0 {
            self.place_rest(rest, meter)
        } else {
            self.start_group(rest.group + 1, &bins, is_symmetric, meter)
        }
    }

    /// Adds the entries that a group settles, and tells whether they fit.
    fn add_settled(
        &self,
        group: usize,
        pans: &[Pans],
        bins: &mut Bins,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let scales = LoadedScales { game: self.game, scale: self.mv.scale, pans };
        for entry in &self.settled_by[group] {
            self.tally.add(entry, &self.mv.parts, &scales, bins, meter)?;
            if !self.tally.fits(bins, self.room) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn finish(&mut self, bins: &Bins, meter: &mut Meter) -> Result<(), Stop<T>> {
        let tolerance = self.reach_after.last().copied().unwrap_or(0);
        let is_close = |pans: &Pans| self.state.is_padded || pans.excess.abs() <= tolerance;
        let mut bins = bins.clone();
        if self.pans.iter().all(|pans| pans.left + pans.right == 0)
            || self.game.is_balance() && !self.pans.iter().all(is_close)
            || !self.mv.pad(self.game, self.state, &self.pans)
            || !self.add_settled(self.state.placed_groups().end, &self.pans, &mut bins, meter)?
        {
            return Ok(());
        }
        match (self.visit)(&self.mv, &bins, meter)? {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(found) => Err(Stop::Found(found)),
        }
    }
}

/// Compares a group's parts with the same parts on swapped pans, in some fixed order.
fn compare_with_swapped(parts: &Parts) -> Ordering {
    let sorted = |sign: i64| {
        let mut keys: SmallVec<[_; 4]> = parts.iter().map(|p| (-sign * p.load, p.count)).collect();
        keys.sort_unstable();
        keys.into_iter().map(|(load, count)| (-load, count))
    };
    sorted(1).cmp(sorted(-1))
}
