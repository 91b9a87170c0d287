//! Every move of a state that can be part of a short enough strategy, by branch and bound over
//! the counts of each group's parts.
//!
//! A move is left out only if
//! - it breaks a rule;
//! - a scale in it is bound to tilt one way, which a strategy can assume without weighing, and it is
//!   not [needed](State::slack) to turn a fake that changes;
//! - of more than two pans, one holds two coins more than another, where one would do as well;
//! - it is another move with pans or scales renamed (see [`symmetry`]), or on a scale of which
//!   every case assumes the same as of the one before;
//! - it has genuine coins on both pans, which could as well stay off;
//! - the coins placed so far already overfill an outcome (see [`tally`]); or
//! - the [`Visitor`] rejects those coins.

mod examples;
mod last_move;
mod leans;
mod shapes;
mod symmetry;
mod tally;

use std::cmp::Ordering;
use std::ops::{ControlFlow, Range, RangeInclusive};

use itertools::{Either, Itertools};
use oddcoin_model::puzzle::{Counterweight, Part, Parts};
use oddcoin_model::run::{Halt, Meter};
use smallvec::smallvec;

use super::state::{AllPans, Game, LoadedScales, Move, Pans, State, empty_pans, place};
pub(crate) use crate::exact::Visit;
pub(crate) use last_move::{has_shapes, last_move};
use symmetry::Renamings;
pub(crate) use tally::{Bins, Entry, Tally};

/// With more groups than this there are too many moves to list, and the recursion would be deep.
const MOST_GROUPS: usize = 400;

/// With more ways than this to place a coin, the parts are too many and too small to screen.
const MOST_SCREENED: usize = 40;
const UNASKED: Limit = Limit { passed: 0, rejected: u32::MAX };

pub(crate) trait Visitor {
    type Found;

    fn visit(&mut self, mv: &Move, bins: &Bins, meter: &mut Meter) -> Visit<Self::Found>;

    /// Whether it has no use for the moves that begin so. `group` is the last that is placed.
    fn passes_over(&self, _begun: &Move, _group: usize) -> bool {
        false
    }

    /// Hears that the moves that begin so are listed, and the meter before and after that.
    fn has_listed(&mut self, _begun: &Move, _group: usize, _steps: Range<u64>) {}

    /// Whether it would like to see unfinished moves. It then gets the even ones first.
    fn screens(&self) -> bool {
        false
    }

    /// Whether no move is wanted that has these parts, or larger ones. `group` was placed last.
    fn rejects(&mut self, _begun: &Move, _group: usize, _: &mut Meter) -> Result<bool, Halt> {
        Ok(false)
    }
}

impl<T, F: FnMut(&Move, &Bins, &mut Meter) -> Visit<T>> Visitor for F {
    type Found = T;

    fn visit(&mut self, mv: &Move, bins: &Bins, meter: &mut Meter) -> Visit<T> {
        self(mv, bins, meter)
    }
}

/// Visits the moves that leave at most `room` in every bin, small ones first. It returns
/// `Continue` only once it has visited all of them.
pub(crate) fn for_each_move<T>(
    game: &Game,
    state: &State,
    tally: &Tally,
    room: u64,
    meter: &mut Meter,
    mut visit: impl FnMut(&Move, &Bins, &mut Meter) -> Visit<T>,
) -> Visit<T> {
    show_moves(game, state, tally, room, meter, &mut visit)
}

/// The same for any visitor.
pub(crate) fn show_moves<T>(
    game: &Game,
    state: &State,
    tally: &Tally,
    room: u64,
    meter: &mut Meter,
    visitor: &mut dyn Visitor<Found = T>,
) -> Visit<T> {
    if state.groups.len() > MOST_GROUPS {
        return Err(Halt);
    }
    let mut lister = Lister::new(game, state, tally, room, visitor);
    for setup in distinct_setups(game, state) {
        (lister.mv.setup, lister.pans) = (setup, empty_pans(game, setup));
        match lister.start_group(0, &Bins::new(game), Renamings::all(game, setup), meter) {
            Ok(()) => {}
            Err(Stop::Found(found)) => return Ok(ControlFlow::Break(found)),
            Err(Stop::Halt) => return Err(Halt),
        }
    }
    if game.has_all_loads { Ok(ControlFlow::Continue(())) } else { Err(Halt) }
}

/// The setups that a round may have, but for the scales of which every case assumes the same as of
/// the one before.
fn distinct_setups(game: &Game, state: &State) -> impl Iterator<Item = u32> {
    let is_repeat = |scale| state.patterns().all(|it| game.trusts.is_repeat(it.trust, scale));
    (0..game.setups()).filter(move |&scale| !is_repeat(scale))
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

/// What the visitor has said of one part alone, after the groups before its own.
#[derive(Clone, Copy)]
struct Limit {
    passed: u32,
    rejected: u32,
}

struct Lister<'a, T> {
    game: &'a Game<'a>,
    state: &'a State,
    tally: &'a Tally<'a>,
    room: u64,
    visitor: &'a mut dyn Visitor<Found = T>,
    /// By group and position of the load; none if the visitor does not screen.
    limits: Vec<Limit>,
    /// The entries whose outcome is known once each group is placed; last, those that need all.
    settled_by: Vec<Vec<&'a Entry>>,
    /// The groups from here on are genuine, and serve only to make the counts on the pans equal.
    first_filler: usize,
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
    /// Those that leave the earlier groups as they are.
    renamings: Renamings,
    /// If set, only the placements that keep the group in one part, or only the others.
    whole: Option<bool>,
}

impl<'a, T> Lister<'a, T> {
    fn new(
        game: &'a Game,
        state: &'a State,
        tally: &'a Tally,
        room: u64,
        visitor: &'a mut dyn Visitor<Found = T>,
    ) -> Self {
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
        let suspects = state.shares().iter().map(|share| share.group as usize + 1).max();
        let has_fillers =
            game.counterweight == Counterweight::EqualCounts && take == 1 && !game.has_many_pans;
        let first_filler = if has_fillers { suspects.unwrap_or(0) } else { placed };
        let mut reach_after = vec![tolerance + state.slack(game); state.groups.len()];
        for (before, group) in state.groups.iter().skip(1).enumerate().rev() {
            let coins = if group.kind.uses > 0 { i64::from(group.size) * take } else { 0 };
            reach_after[before] = reach_after[before + 1] + coins * i64::from(group.kind.weight);
        }
        // Only one scale alone is sure to be in use, and so to be able to show a wrong result.
        let in_use = if game.slots == 1 { Pans::EVEN } else { Pans::default() };
        let (even_pans, pans) =
            (smallvec![in_use; game.slots], smallvec![Pans::default(); game.slots]);
        let mv = Move { setup: 0, parts: vec![Parts::new(); state.groups.len()] };
        // With true weights, no result is known until all the coins are placed.
        let screens = visitor.screens() && tolerance == 0 && game.loads.len() <= MOST_SCREENED;
        let limits = vec![UNASKED; if screens { placed * game.loads.len() } else { 0 }];
        Self {
            game,
            state,
            tally,
            room,
            visitor,
            limits,
            settled_by,
            first_filler,
            reach_after,
            even_pans,
            mv,
            pans,
        }
    }

    fn start_group(
        &mut self,
        group: usize,
        bins: &Bins,
        renamings: Renamings,
        meter: &mut Meter,
    ) -> Result<(), Stop<T>> {
        if group == self.state.placed_groups().end {
            return self.finish(bins, meter);
        }
        self.limits_of(group).fill(UNASKED);
        let coins = self.state.groups[group].size;
        let rest = Rest { group, coins, from: 0, bins, renamings, whole: None };
        if self.limits.is_empty() {
            return self.place_rest(rest, meter);
        }
        // Moves that split few groups have small outcomes, which are quick to judge.
        self.place_rest(Rest { whole: Some(true), ..rest }, meter)?;
        self.place_rest(Rest { whole: Some(false), ..rest }, meter)
    }

    /// Gives some of the rest the next load that any of them get.
    fn place_rest(&mut self, rest: Rest, meter: &mut Meter) -> Result<(), Stop<T>> {
        let kind = self.state.groups[rest.group].kind;
        let loads = if kind.uses == 0 { &self.game.loads[..1] } else { &self.game.loads };
        for (position, &load) in loads.iter().enumerate().skip(rest.from) {
            meter.spend(2)?;
            let counts = self.counts(rest, position, position + 1 == loads.len());
            let fair = rest.coins / (loads.len() - position) as u32;
            let counts = match self.limits.is_empty() {
                true => Either::Left(counts.rev()),
                false => Either::Right(outward(counts, fair)),
            };
            for count in counts {
                if rest.whole.is_some_and(|it| it != (count == rest.coins))
                    || self.is_past_limits(rest, position, count)
                {
                    meter.spend(1)?;
                    continue;
                }
                self.mv.parts[rest.group].push(Part { count, load });
                place(self.game, &mut self.pans, kind.weight, load, count.into());
                self.go_on(
                    Rest { coins: rest.coins - count, from: position + 1, whole: None, ..rest },
                    meter,
                )?;
                place(self.game, &mut self.pans, kind.weight, load, -i64::from(count));
                self.mv.parts[rest.group].pop();
            }
        }
        Ok(())
    }

    fn limits_of(&mut self, group: usize) -> &mut [Limit] {
        let loads = self.game.loads.len();
        self.limits.get_mut(group * loads..(group + 1) * loads).unwrap_or_default()
    }

    /// Whether so many of the rest are too many for this load, or leave too many for later ones.
    #[inline]
    fn is_past_limits(&mut self, rest: Rest, position: usize, count: u32) -> bool {
        let [_, ..] = self.limits[..] else { return false };
        let limits = &self.limits_of(rest.group)[position..];
        let later: u64 = limits[1..].iter().map(|limit| u64::from(limit.rejected - 1)).sum();
        count >= limits[0].rejected || u64::from(rest.coins - count) > later
    }

    /// Shows the visitor each of a group's parts alone, which it need hear of only once for each
    /// size, and then all of them.
    fn is_rejected(&mut self, rest: Rest, meter: &mut Meter) -> Result<bool, Halt> {
        let (group, parts) = (rest.group, self.mv.parts[rest.group].clone());
        for &part in &parts {
            let position = self.game.loads.iter().take_while(|&&load| load != part.load).count();
            let limit = self.limits_of(group)[position];
            if part.count > limit.passed {
                self.mv.parts[group] = smallvec![part];
                let is_rejected =
                    part.count >= limit.rejected || self.visitor.rejects(&self.mv, group, meter)?;
                self.mv.parts[group].clone_from(&parts);
                if is_rejected {
                    self.limits_of(group)[position].rejected = limit.rejected.min(part.count);
                    return Ok(true);
                }
                self.limits_of(group)[position].passed = part.count;
            }
        }
        let is_whole = rest.coins == 0 && group + 1 == self.state.placed_groups().end;
        Ok(parts.len() > 1 && !is_whole && self.visitor.rejects(&self.mv, group, meter)?)
    }

    /// How many of the rest may get one load, if the others get later ones, so that no pan
    /// overflows and every balance can still come close enough to even.
    fn counts(&self, rest: Rest, position: usize, is_last: bool) -> RangeInclusive<u32> {
        let (load, later) = (self.game.loads[position], self.game.range_after(position));
        let coins = i64::from(rest.coins);
        let (mut fewest, mut most) = (if is_last { coins } else { 1 }, coins);
        // Keeps the counts for which `count * factor + constant <= 0`.
        let mut require = |factor: i64, constant: i64| match factor.cmp(&0) {
            Ordering::Greater => most = most.min((-constant).div_euclid(factor)),
            Ordering::Less => fewest = fewest.max(-(-constant).div_euclid(-factor)),
            Ordering::Equal if constant > 0 => most = 0,
            Ordering::Equal => {}
        };
        let weight = i64::from(self.state.groups[rest.group].kind.weight);
        let pan = self.game.puzzle.rules().pan.map(i64::from);
        for ((pans, value), &(lowest, highest)) in
            self.pans.iter().zip(self.game.unpack(load)).zip(later)
        {
            if let Some(pan) = pan {
                require(value.abs(), if value > 0 { pans.left } else { pans.right } - pan);
            }
            if rest.group >= self.first_filler && value != 0 {
                require(1, value * pans.excess);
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
        let renamings = match rest.coins {
            0 => rest.renamings.keeping(self.game, &self.mv.parts[rest.group]),
            _ => Some(rest.renamings),
        };
        let Some(renamings) = renamings else { return Ok(()) };
        if rest.coins > 0 && rest.from + 1 == self.game.loads.len() {
            return self.place_rest(rest, meter);
        }
        if rest.coins == 0 && self.visitor.passes_over(&self.mv, rest.group) {
            return Ok(());
        }
        let (mut bins, before) = (rest.bins.clone(), meter.spent());
        if rest.coins == 0 {
            self.tally.close(rest.group, &self.mv.parts[rest.group], &mut bins);
        }
        let fits = self.add_settled(rest.group, &self.even_pans, &mut bins, meter)?;
        meter.spend(bins.upkeep())?;
        if !fits || !self.limits.is_empty() && self.is_rejected(rest, meter)? {
            Ok(())
        } else if rest.coins > 0 {
            self.place_rest(rest, meter)
        } else {
            self.start_group(rest.group + 1, &bins, renamings, meter)?;
            self.visitor.has_listed(&self.mv, rest.group, before..meter.spent());
            Ok(())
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
        let scales = LoadedScales { game: self.game, setup: self.mv.setup, pans };
        for entry in &self.settled_by[group] {
            self.tally.add(entry, &self.mv.parts, &scales, bins, meter)?;
            if !self.tally.fits(bins, self.room) {
                return Ok(false);
            }
        }
        Ok(self.tally.fits(bins, self.room) && self.tally.may_clear_enough(bins, &self.mv.parts))
    }

    fn finish(&mut self, bins: &Bins, meter: &mut Meter) -> Result<(), Stop<T>> {
        let tolerance = self.reach_after.last().copied().unwrap_or(0);
        let is_close = |pans: &Pans| self.state.is_padded || pans.excess.abs() <= tolerance;
        let mut bins = bins.clone();
        if self.pans.iter().all(|pans| pans.left + pans.right == 0)
            || self.game.is_balance() && !self.pans.iter().all(is_close)
            || !self.add_settled(self.state.placed_groups().end, &self.pans, &mut bins, meter)?
            || !self.mv.pad(self.game, self.state, &self.pans)
        {
            return Ok(());
        }
        let visit = self.visitor.visit(&self.mv, &bins, meter)?;
        self.mv.parts[self.state.placed_groups().end..].iter_mut().for_each(Parts::clear);
        match visit {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(found) => Err(Stop::Found(found)),
        }
    }
}

/// The counts from the one nearest to `middle` outward.
fn outward(counts: RangeInclusive<u32>, middle: u32) -> impl Iterator<Item = u32> {
    let (fewest, most) = counts.into_inner();
    (fewest..=most.min(middle)).rev().interleave(fewest.max(middle + 1)..=most)
}
