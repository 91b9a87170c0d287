//! What is known about one fake, as counts of suspects, and the lower bound that follows from the counts.
//!
//! The bound compares the runs of results that the cases need ([`Counts::runs`]) with those that a strategy
//! can put to use (`Counts::usable_runs`). For example, 13 coins that may each be light or heavy are 26
//! cases. Three weighings have 27 runs, but without a genuine coin only 25 of them can be used, so it takes
//! four to find the fake and its direction.
//!
//! The arguments need one honest balance on which only pans with equally many coins tell anything.
//! `scope::one_fake_tree` ensures that.

use oddcoin_model::{Reason, Weight};

/// With at most this many suspects, the planner may try every weighing. None of those weighings needs more
/// padding than this, so genuine coins are counted only this far.
pub(crate) const FEW_SUSPECTS: u32 = 8;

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
    /// The genuine coins that the emptier pan needs.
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
    /// The coins known to be genuine, counted up to `FEW_SUSPECTS`.
    pub genuine: u32,
    /// Whether it is still possible that no coin is fake.
    pub may_be_none: bool,
    pub direction_asked: bool,
}

impl Counts {
    /// The cases that are left. Fakes that differ only in how far they are off count as one case, since a
    /// balance shows the same for them.
    pub fn cases(self) -> u64 {
        u64::from(self.suspects.total())
            + u64::from(self.suspects.either)
            + u64::from(self.may_be_none)
    }

    /// The different answers that are left. A coin's two directions are one answer if the direction is not
    /// asked.
    fn answers(self) -> u64 {
        self.cases() - if self.direction_asked { 0 } else { u64::from(self.suspects.either) }
    }

    pub fn is_settled(self) -> bool {
        self.answers() <= 1
    }

    /// The number of different runs of results that any strategy needs.
    ///
    /// Cases with different answers need different runs. The two cases of one coin may have the same
    /// answer, but they tilt the balance in opposite ways as soon as the coin is weighed. So they share a
    /// run only if the coin is never weighed on it. That is the run in which every weighing balances. It
    /// can serve only one coin, and none if it is needed for the case without a fake.
    pub fn runs(self) -> u64 {
        let one_stays_off = !self.direction_asked && !self.may_be_none && self.suspects.either > 0;
        self.cases() - u64::from(one_stays_off)
    }

    /// An upper bound on the runs of results that a strategy with this many `weighings` can put to use.
    ///
    /// There are 3^w runs, but two are lost if there is no genuine coin and at most one suspect has a known
    /// direction. The first weighing then holds an even number of suspects, say 2k. One tilt leaves 2k
    /// cases, one for each of those coins, and the other leaves no more. These cases have different
    /// answers, so 2k is at most 3^(w-1). That number is odd, so each tilt leaves a run unused.
    fn usable_runs(self, weighings: u32) -> u64 {
        let Kinds { light, heavy, .. } = self.suspects;
        let wastes = weighings > 0 && self.genuine == 0 && light + heavy <= 1;
        3_u64.pow(weighings) - if wastes { 2 } else { 0 }
    }

    /// The weighings that counting proves necessary.
    pub fn lower_bound(self) -> u32 {
        let mut weighings = 0;
        while self.usable_runs(weighings) < self.runs() {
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
            let outcomes =
                if needed > outcomes { outcomes } else { self.usable_runs(too_few).into() };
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
        let genuine = FEW_SUSPECTS.min(self.genuine + (self.suspects.total() - suspects.total()));
        Self { suspects, genuine, may_be_none: self.may_be_none && tilt == Weight::Even, ..self }
    }
}
