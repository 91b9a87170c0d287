//! The weighings of a state, and their outcomes.
//!
//! A weighing is picks whose values are *loads*: the coins that a bag has on the left pan, less
//! those on the right. If a state has a strategy, it has one as short whose first weighing is
//! listed here and has two outcomes or more, because of what is left out:
//!
//! - Renaming coins within a group, or swapping the pans, turns a strategy into a strategy.
//! - Taking a coin off each pan changes no result and breaks no rule, if the two come from one
//!   bag, or are surely genuine and of one weight.
//! - A weighing that shows the same in all cases can be dropped. Such is any whose pans differ
//!   by more than the offsets can make up for.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;

use super::budget::{Budget, Halting, MOST_PICKS, Stop};
use super::file::Tilt;
use super::state::{Group, Pick, Picks, State, Transfer, picked, tidy};
use super::terms::Terms;
use crate::limits;

/// The one of a weighing and its mirror image that stands for both.
pub(crate) fn upright(weighing: &[Pick]) -> Picks {
    tidy(weighing.iter().map(|pick| Pick { value: -pick.value, ..*pick })).max(weighing.to_vec())
}

/// A coin's true weight; where offsets are tiny, only the number of coins matters.
fn weight(group: Group) -> i128 {
    group.weight.unwrap_or(1).into()
}

/// A state after a weighing.
pub(crate) struct Split {
    /// From the old groups to the new: one for each pick, then one for each group's remainder.
    pub transfers: Vec<Transfer>,
    /// The outcomes that can happen.
    pub outcomes: Vec<(Tilt, State)>,
}

pub(crate) fn split(
    terms: Terms,
    state: &State,
    weighing: &[Pick],
    budget: &mut Budget,
) -> Halting<Split> {
    budget.spend(state.groups.len().saturating_mul(1 + weighing.len()))?;
    let left_off = (0..).zip(&state.groups).map(|(group, Group { size, .. })| Pick {
        group,
        value: 0,
        count: size - picked(weighing, group),
    });
    let parts: Vec<Pick> =
        weighing.iter().copied().chain(left_off.filter(|part| part.count > 0)).collect();
    let transfers: Vec<Transfer> =
        (0..).zip(&parts).map(|(to, part)| (part.group, to, part.count).into()).collect();

    let on_left = |part: &Pick| i128::from(part.value) * i128::from(part.count);
    let excess: i128 =
        parts.iter().map(|part| on_left(part) * weight(state.group(part.group))).sum();
    let mut shown: [Vec<Picks>; 3] = Default::default();
    state.regroup(&transfers, budget, &mut |pattern| {
        let load = |fakes: &Pick| i128::from(parts[fakes.group as usize].value);
        let offsets: i128 = pattern.iter().map(|fakes| on_left(fakes) * load(fakes)).sum();
        let reading = if terms.tiny && excess != 0 { excess } else { excess + offsets };
        let patterns = &mut shown[(reading.signum() + 1) as usize];
        if patterns.len() == limits::PATTERNS {
            return Err(Stop::too_large("patterns in an outcome", limits::PATTERNS));
        }
        patterns.push(pattern);
        Ok(())
    })?;

    let worn = |part: &Pick| {
        let group = state.group(part.group);
        let uses = group.uses.map(|uses| uses.saturating_sub((part.value != 0).into()));
        Group { size: part.count, uses, ..group }
    };
    let possible = Tilt::ALL.into_iter().zip(shown).filter(|(_, patterns)| !patterns.is_empty());
    let outcomes = possible.map(|(tilt, mut patterns)| {
        patterns.sort_unstable();
        (tilt, State { groups: parts.iter().map(worn).collect(), patterns })
    });
    Ok(Split { outcomes: outcomes.collect(), transfers })
}

type Visit<'a> = dyn FnMut(&[Pick], &mut Budget) -> Halting<ControlFlow<()>> + 'a;

/// Visits the upright weighings that the rules allow, but for those that the module's notes
/// leave out at sight.
pub(crate) fn for_each_weighing(
    terms: Terms,
    state: &State,
    budget: &mut Budget,
    visit: &mut Visit,
) -> Halting<ControlFlow<()>> {
    let take = terms.take.min(terms.pan.unwrap_or(u32::MAX)) as i32;
    let offsets = |pattern: &Picks| -> i128 {
        pattern.iter().map(|fakes| i128::from(fakes.value.abs()) * i128::from(fakes.count)).sum()
    };
    let most_offsets = state.patterns.iter().map(offsets).max().unwrap_or(0);
    let mut margins = vec![if terms.tiny { 0 } else { most_offsets * i128::from(take) }];
    for &group in state.groups.iter().rev() {
        let whole_group = weight(group) * i128::from(group.size) * i128::from(take);
        margins.push(margins[margins.len() - 1] + whole_group);
    }
    margins.reverse();
    let suspects = state.suspects();
    Loader { terms, state, take, suspects, margins, loaded: Vec::new(), visit }.load(0, budget)
}

/// Fills the pans pick by pick, in rising order of group and load.
struct Loader<'a, 'b> {
    terms: Terms,
    state: &'a State,
    take: i32,
    suspects: Vec<bool>,
    /// For each group, the most that it, the later groups and the offsets can make up for.
    /// One more entry has the offsets alone.
    margins: Vec<i128>,
    loaded: Vec<Pick>,
    visit: &'a mut Visit<'b>,
}

impl Loader<'_, '_> {
    /// Visits `loaded` and all that extend it. Its left pan is truly heavier by `excess`.
    fn load(&mut self, excess: i128, budget: &mut Budget) -> Halting<ControlFlow<()>> {
        let is_close = excess.abs() <= self.margins[self.state.groups.len()];
        let is_listed = is_close && !self.loaded.is_empty() && upright(&self.loaded) == self.loaded;
        if is_listed && (self.visit)(&self.loaded, budget)?.is_break() {
            return Ok(Break(()));
        }
        if self.loaded.len() == MOST_PICKS {
            return Err(Stop::too_large("picks in a weighing", MOST_PICKS));
        }
        let last = self.loaded.last().map_or((0, -self.take - 1), |pick| (pick.group, pick.value));
        for group in last.0..self.state.groups.len() as u32 {
            let least = if group == last.0 { last.1 + 1 } else { -self.take };
            for value in (least..=self.take).filter(|&value| value != 0) {
                budget.spend(1 + self.loaded.len())?;
                let each = weight(self.state.group(group)) * i128::from(value);
                for count in self.counts(group, value, excess) {
                    budget.spend(1)?;
                    self.loaded.push(Pick { group, value, count: count as u32 });
                    if self.load(excess + each * count, budget)?.is_break() {
                        return Ok(Break(()));
                    }
                    self.loaded.pop();
                }
            }
        }
        Ok(Continue(()))
    }

    /// How many more coins of a group may get this load.
    fn counts(&self, group: u32, load: i32, excess: i128) -> RangeInclusive<i128> {
        let coins = self.state.group(group);
        let is_genuine = |group: u32| !self.suspects[group as usize];
        let on_pan = |sign: i32| self.loaded.iter().filter(move |pick| pick.value.signum() == sign);
        let cancels = |pick: &Pick| {
            is_genuine(group)
                && is_genuine(pick.group)
                && self.state.group(pick.group).weight == coins.weight
        };
        let is_barred = coins.uses == Some(0) || on_pan(-load.signum()).any(cancels);
        let mut most =
            if is_barred { 0 } else { (coins.size - picked(&self.loaded, group)).into() };
        if let Some(pan) = self.terms.pan {
            let held = on_pan(load.signum())
                .map(|pick| i128::from(pick.value.abs()) * i128::from(pick.count));
            most = i128::min(most, (i128::from(pan) - held.sum::<i128>()) / i128::from(load.abs()));
        }
        let each = weight(coins) * i128::from(load.abs());
        if each == 0 {
            return 1..=most;
        }
        // The pan may end up no further ahead or behind than all that follows can make up for.
        let ends_group = load == self.take || (load == -1 && is_genuine(group));
        let margin = self.margins[group as usize + usize::from(ends_group)];
        let ahead = excess * i128::from(load.signum());
        let fewest = -(ahead + margin).div_euclid(each);
        fewest.max(1)..=most.min((margin - ahead).div_euclid(each))
    }
}
