//! What is known, as counts of suspects; what a weighing does to it; and the lower bound.

use oddcoin_model::{Reason, Weight};

/// With at most so many suspects every weighing is tried. No weighing needs more padding, so
/// genuine coins are counted only this far.
pub(crate) const FEW: u32 = 8;

/// Suspects of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds<T> {
    /// May be light or heavy.
    pub either: T,
    /// May be light, but not heavy.
    pub light: T,
    /// May be heavy, but not light.
    pub heavy: T,
}

impl Kinds<u32> {
    pub fn total(self) -> u32 {
        self.either + self.light + self.heavy
    }
}

/// A weighing: the suspects on each pan. Genuine coins pad the emptier one.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub left: Kinds<u32>,
    pub right: Kinds<u32>,
}

impl Split {
    pub fn padding(self) -> u32 {
        self.left.total().abs_diff(self.right.total())
    }

    /// The coins on each pan, padding included.
    pub fn pan(self) -> u32 {
        self.left.total().max(self.right.total())
    }
}

/// A state of knowledge, up to the coins' names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counts {
    pub suspects: Kinds<u32>,
    /// Coins known to be genuine, up to [`FEW`].
    pub genuine: u32,
    pub may_be_none: bool,
    pub direction_asked: bool,
}

impl Counts {
    /// The cases that are left, whatever the fake's size.
    pub fn cases(self) -> u64 {
        u64::from(self.suspects.total())
            + u64::from(self.suspects.either)
            + u64::from(self.may_be_none)
    }

    fn answers(self) -> u64 {
        self.cases() - if self.direction_asked { 0 } else { u64::from(self.suspects.either) }
    }

    pub fn is_settled(self) -> bool {
        self.answers() <= 1
    }

    /// The runs of results that any strategy must keep apart.
    ///
    /// Pans of unequal size tell nothing, and on equal pans a fake shows its direction. So a coin's
    /// two cases share a run only if it is never weighed. That run is the one in which every
    /// weighing balances, and it is not free if there may be no fake.
    pub fn runs(self) -> u64 {
        let one_stays_off = !self.direction_asked && !self.may_be_none && self.suspects.either > 0;
        self.cases() - u64::from(one_stays_off)
    }

    /// The most runs of results that so many weighings can put to use.
    ///
    /// Without padding, the first weighing holds an even number of coins. If at most one suspect
    /// has a known direction, one tilt leaves a case for each of those coins and the other no more.
    /// A power of three is odd, so each tilt wastes a run.
    fn reach(self, weighings: u32) -> u64 {
        let Kinds { light, heavy, .. } = self.suspects;
        let wastes = weighings > 0 && self.genuine == 0 && light + heavy <= 1;
        3_u64.pow(weighings) - if wastes { 2 } else { 0 }
    }

    /// The weighings that counting proves necessary.
    pub fn lower_bound(self) -> u32 {
        let mut weighings = 0;
        while self.reach(weighings) < self.runs() {
            weighings += 1;
        }
        weighings
    }

    /// Why one weighing fewer than the [`lower_bound`](Self::lower_bound) is too few.
    pub fn reason(self) -> Reason {
        let Some(too_few) = self.lower_bound().checked_sub(1) else { return Reason::Trivial };
        let (answers, outcomes) = (self.answers().into(), 3_u128.pow(too_few));
        if answers > outcomes {
            Reason::counting(answers, outcomes)
        } else if self.answers() == self.runs() {
            Reason::first_weighing(answers, outcomes, outcomes / 3)
        } else {
            let needed = self.runs().into();
            let outcomes = if needed > outcomes { outcomes } else { self.reach(too_few).into() };
            Reason::volume(needed, outcomes)
        }
    }

    /// What is known once the left pan has turned out light, even or heavy.
    pub fn after(self, Split { left, right }: Split, tilt: Weight) -> Self {
        let tilted = |up: Kinds<u32>, down: Kinds<u32>| Kinds {
            either: 0,
            light: up.either + up.light,
            heavy: down.either + down.heavy,
        };
        let suspects = match tilt {
            Weight::Light => tilted(left, right),
            Weight::Heavy => tilted(right, left),
            Weight::Even => Kinds {
                either: self.suspects.either - left.either - right.either,
                light: self.suspects.light - left.light - right.light,
                heavy: self.suspects.heavy - left.heavy - right.heavy,
            },
        };
        let genuine = FEW.min(self.genuine + (self.suspects.total() - suspects.total()));
        Self { suspects, genuine, may_be_none: self.may_be_none && tilt == Weight::Even, ..self }
    }
}
