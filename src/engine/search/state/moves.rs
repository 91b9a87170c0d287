//! A round up to interchangeable coins, and what its scales show.

use smallvec::{SmallVec, smallvec};

use super::State;
use super::game::{Game, Packed};
use super::trust::{RULED_OUT, Trust};
use crate::puzzle::{Counterweight, Part, Parts};

/// What a round shows: a digit for each scale, which is the position of its sign; or, where scales
/// show numbers, what the fakes add to their leans.
pub(crate) type Shown = i64;

/// A round: for each group of a state, how its coins are placed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    /// The scale of the first slot.
    pub scale: u32,
    pub parts: Vec<Parts>,
}

/// The coins on one scale.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pans {
    pub left: i64,
    pub right: i64,
    /// The true weight on the left pan, less that on the right.
    pub excess: i64,
}

impl Pans {
    /// A scale that is in use, with true weights that cancel.
    pub const EVEN: Self = Self { left: 1, right: 1, excess: 0 };
}

/// The pans of each slot.
pub(crate) type AllPans = SmallVec<[Pans; 2]>;

/// Puts `count` coins on the pans, or takes them off if it is negative.
#[inline]
pub(crate) fn place(game: &Game, pans: &mut [Pans], weight: u32, load: Packed, count: i64) {
    for (pans, load) in pans.iter_mut().zip(game.unpack(load)) {
        pans.left += load.max(0) * count;
        pans.right -= load.min(0) * count;
        pans.excess += load * count * i64::from(weight);
    }
}

impl Move {
    /// The move that leaves every coin off the scale.
    pub fn idle(state: &State, scale: u32) -> Self {
        let off = state.groups.iter().map(|group| smallvec![Part { count: group.size, load: 0 }]);
        Self { scale, parts: off.collect() }
    }

    pub fn pans(&self, game: &Game, state: &State) -> AllPans {
        let mut pans: AllPans = smallvec![Pans::default(); game.at_once];
        for (parts, group) in self.parts.iter().zip(&state.groups) {
            for part in parts {
                place(game, &mut pans, group.kind.weight, part.load, part.count.into());
            }
        }
        pans
    }

    /// The number of coins on the scales.
    pub fn coins(&self, game: &Game) -> i64 {
        let of_part = |part: &Part| game.unpack(part.load).map(i64::abs).sum::<i64>();
        self.parts.iter().flatten().map(|part| of_part(part) * i64::from(part.count)).sum()
    }

    /// Whether swapping the pans only renames coins within their groups.
    pub fn is_symmetric(&self) -> bool {
        let has_image =
            |parts: &Parts, part: &Part| parts.contains(&Part { load: -part.load, ..*part });
        self.parts.iter().all(|parts| parts.iter().all(|part| has_image(parts, part)))
    }

    /// Evens out `pans`, which hold the other groups, with the state's padding, if that is enough.
    pub fn pad(&mut self, game: &Game, state: &State, pans: &[Pans]) -> bool {
        let Counterweight::EqualCounts = game.counterweight else { return true };
        let take = i64::from(game.puzzle.rules().take);
        let lacking: i64 = pans.iter().map(|pans| pans.excess.abs()).sum();
        if lacking > i64::from(state.padding()) * take {
            return false;
        }
        let Some(parts) = self.parts.last_mut().filter(|_| state.is_padded) else { return true };
        parts.clear();
        // The padding's bags are emptied one after another, so one may serve two scales.
        let (mut room, mut unused) = (0, state.padding());
        for (slot, pans) in pans.iter().enumerate() {
            let (sign, mut lacking) = (-pans.excess.signum(), pans.excess.abs());
            if let Some(last) = parts.last_mut() {
                let shared = room.min(lacking);
                last.load += game.on_scale(slot, sign * shared);
                (room, lacking) = (room - shared, lacking - shared);
            }
            for (count, each) in [(lacking / take, take), (1, lacking % take)] {
                if count * each > 0 {
                    parts
                        .push(Part { count: count as u32, load: game.on_scale(slot, sign * each) });
                    (room, unused) = (take - each, unused - count as u32);
                }
            }
        }
        parts.extend((unused > 0).then_some(Part { count: unused, load: 0 }));
        true
    }
}

/// The scales of one round with their pans, which turn what fakes add to the lean into results.
pub(crate) struct LoadedScales<'a> {
    pub game: &'a Game<'a>,
    pub scale: u32,
    pub pans: &'a [Pans],
}

impl LoadedScales<'_> {
    /// What honest scales show.
    #[inline]
    pub fn truth(&self, lean: Packed) -> Shown {
        let (kind, base) = (self.game.kind, self.game.kind.signs().len() as i64);
        match self.pans {
            _ if kind.shows_number() => lean,
            [pans] => kind.result(lean + pans.excess),
            _ => {
                let slots = self.game.unpack(lean).zip(self.pans);
                let digits = slots.map(|(lean, pans)| kind.result(lean + pans.excess));
                digits.fold((0, 1), |(sum, unit), digit| (sum + digit * unit, unit * base)).0
            }
        }
    }

    /// Visits all that the scales may show for a case, with the trust that is then left to it.
    #[inline]
    pub fn for_each_shown(&self, lean: Packed, trust: Trust, mut visit: impl FnMut(Shown, Trust)) {
        if self.game.is_honest() {
            visit(self.truth(lean), trust);
        } else {
            self.falsify(0, self.truth(lean), trust, &mut visit);
        }
    }

    fn falsify(&self, slot: u32, shown: Shown, trust: Trust, visit: &mut impl FnMut(Shown, Trust)) {
        let Some(pans) = self.pans.get(slot as usize) else { return visit(shown, trust) };
        self.falsify(slot + 1, shown, trust, visit);
        let lowered = self.game.trusts.after_wrong(trust, self.scale + slot);
        if lowered != RULED_OUT && pans.left + pans.right > 0 {
            let base = self.game.kind.signs().len() as i64;
            let (unit, digit) = (base.pow(slot), shown / base.pow(slot) % base);
            for wrong in (digit + 1..base).chain(0..digit) {
                self.falsify(slot + 1, shown + (wrong - digit) * unit, lowered, visit);
            }
        }
    }
}
