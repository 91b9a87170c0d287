//! What sets a fake apart besides its offset: it may change, pass as genuine, or not be asked for.

use indexmap::IndexSet;

use super::{History, Share};
use crate::{Case, Fake, Puzzle, Weighing};

/// A bit set: the low four bits are flags. The bits above them hold 0 for a fake that never changes, and
/// otherwise 1 plus its index in `Phases`. For most fakes all bits are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Habit(pub u32);

impl Habit {
    pub const PLAIN: Self = Self(0);
    /// Its table says `asked = false`.
    pub const UNASKED: Self = Self(1);
    pub const MAY_PASS: Self = Self(2);
    /// The goal is `about` other coins.
    pub const ASIDE: Self = Self(4);
    /// The scale only detects or counts the fake, whatever its offset.
    pub const SENSED: Self = Self(8);
    const FLAG_BITS: u32 = 4;

    pub fn with(self, flag: Self, is_set: bool) -> Self {
        Self(if is_set { self.0 | flag.0 } else { self.0 & !flag.0 })
    }

    #[inline]
    pub fn is_asked(self) -> bool {
        self.0 & (Self::UNASKED.0 | Self::ASIDE.0) == 0
    }

    #[inline]
    pub fn may_pass(self) -> bool {
        self.0 & Self::MAY_PASS.0 != 0
    }

    #[inline]
    pub fn changes(self) -> bool {
        self.phase().is_some()
    }

    /// The habit without the flags that have no effect on a reading, provided that the fake does not pass.
    pub fn as_weighed(self) -> Self {
        Self(self.0 & !(Self::UNASKED.0 | Self::ASIDE.0 | Self::MAY_PASS.0))
    }

    /// The habit as its `[[fakes]]` table states it, without the flags that come from `about` and the
    /// scale.
    pub fn as_stated(self) -> Self {
        Self(self.0 & !(Self::ASIDE.0 | Self::SENSED.0))
    }

    /// What one such fake on the left pan adds to the lean.
    #[inline]
    pub fn push(self, offset: i32) -> i64 {
        if self.0 & Self::SENSED.0 == 0 { offset.into() } else { (offset != 0).into() }
    }

    #[inline]
    fn phase(self) -> Option<usize> {
        ((self.0 >> Self::FLAG_BITS) as usize).checked_sub(1)
    }

    fn in_phase(self, phase: usize) -> Self {
        Self(self.0 & ((1 << Self::FLAG_BITS) - 1) | (phase as u32 + 1) << Self::FLAG_BITS)
    }
}

/// The *phases* of all cycles. A phase is a rotation of a cycle that starts with the fake's next offset:
/// the cycle `[-1, 0, 1]` has the phases `[-1, 0, 1]`, `[0, 1, -1]` and `[1, -1, 0]`. `next` gives the
/// index of the phase that follows each one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phases {
    cycles: IndexSet<Vec<i32>>,
    next: Vec<usize>,
}

impl Phases {
    /// Registers the phases of `cycle`, and returns the offset and habit of a fake at each place in it.
    pub fn add(&mut self, cycle: &[i32], habit: Habit) -> Vec<(i32, Habit)> {
        let turned = |by: usize| [&cycle[by..], &cycle[..by]].concat();
        let phases: Vec<_> =
            (0..cycle.len()).map(|by| self.cycles.insert_full(turned(by)).0).collect();
        self.next.resize(self.cycles.len(), 0);
        for (at, &phase) in phases.iter().enumerate() {
            self.next[phase] = phases[(at + 1) % phases.len()];
        }
        cycle.iter().zip(phases).map(|(&offset, phase)| (offset, habit.in_phase(phase))).collect()
    }
}

impl Puzzle {
    /// A changing fake's offsets at its next weighings, which then repeat.
    #[doc(hidden)]
    pub fn cycle(&self, habit: Habit) -> Option<&[i32]> {
        self.phases.cycles.get_index(habit.phase()?).map(Vec::as_slice)
    }

    /// What a fake's offset and habit are after a round in which it lies on a scale.
    #[doc(hidden)]
    pub fn turned(&self, offset: i32, habit: Habit) -> (i32, Habit) {
        let next = habit.phase().and_then(|phase| self.phases.next.get(phase));
        next.map_or((offset, habit), |&next| (self.phases.cycles[next][0], habit.in_phase(next)))
    }

    /// The same for some fakes that are alike.
    #[doc(hidden)]
    pub fn turned_share(&self, share: Share) -> Share {
        let (offset, habit) = self.turned(share.offset, share.habit);
        Share { offset, habit, ..share }
    }

    /// What a case becomes in a round.
    #[doc(hidden)]
    pub fn case_after(&self, round: &[Weighing], case: &[Fake]) -> Case {
        let after = |&Fake { coin, offset, habit }: &Fake| {
            let is_turned = habit.changes() && round.iter().any(|it| it.holds(coin));
            let (offset, habit) =
                if is_turned { self.turned(offset, habit) } else { (offset, habit) };
            Fake { coin, offset, habit }
        };
        case.iter().map(after).collect()
    }

    /// What a case was before these rounds.
    #[doc(hidden)]
    pub fn case_before(&self, made: &History, case: &[Fake]) -> Case {
        let before = |fake: &Fake| {
            let Some(cycle) = self.cycle(fake.habit) else { return *fake };
            let turns = made.iter().filter(|(round, _)| round.iter().any(|it| it.holds(fake.coin)));
            let on_to_the_start = 0..cycle.len() - turns.count() % cycle.len();
            let (offset, habit) =
                on_to_the_start.fold((fake.offset, fake.habit), |it, _| self.turned(it.0, it.1));
            Fake { offset, habit, ..*fake }
        };
        case.iter().map(before).collect()
    }

    /// Every offset that such fakes ever have.
    pub(crate) fn offsets_of<'a>(&'a self, share: &'a Share) -> &'a [i32] {
        self.cycle(share.habit).unwrap_or(std::slice::from_ref(&share.offset))
    }

    /// Completes a caller's case with the flags `ASIDE` and `SENSED`, which follow from the puzzle.
    #[doc(hidden)]
    pub fn in_context(&self, case: &[Fake]) -> Case {
        let habit = |fake: &Fake| {
            let habit = fake.habit.with(Habit::ASIDE, !self.is_about(fake.coin));
            habit.with(Habit::SENSED, self.scales().kind.senses())
        };
        case.iter().map(|fake| Fake { habit: habit(fake), ..*fake }).collect()
    }
}
