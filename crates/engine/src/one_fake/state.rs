//! The one-fake construction on actual coins: which coins are still suspect, and which of them go on the
//! pans for a weighing that the planner gives as counts.
//!
//! Sets of coins are held as ranges, and a weighing takes consecutive suspects of each kind. So a state
//! stays small however many coins it has.

use std::ops::Range;

use oddcoin_model::puzzle::CoinRanges;
use oddcoin_model::{Coin, Puzzle, Weight};

use super::counts::{Counts, FEW_SUSPECTS, Kinds, Split};

/// The suspects, and some coins to pad a pan with.
#[derive(Clone, Debug)]
pub struct State {
    suspects: Kinds<CoinRanges>,
    /// Up to `FEW_SUSPECTS` coins known to be genuine.
    genuine: CoinRanges,
    pub may_be_none: bool,
    direction_asked: bool,
}

/// A weighing that has been laid out and awaits its result.
pub struct Layout<'a> {
    before: &'a State,
    split: Split,
    left: Kinds<CoinRanges>,
    right: Kinds<CoinRanges>,
    aside: Kinds<CoinRanges>,
}

/// Sorts coins into four sets: those that may be light or heavy, only light, only heavy, and neither. The
/// input is disjoint ranges, each with whether its coins may be light and whether they may be heavy.
pub fn by_direction(
    coins: impl Iterator<Item = (Range<Coin>, [bool; 2])> + Clone,
) -> [CoinRanges; 4] {
    let those = |wanted| coins.clone().filter(|(_, it)| *it == wanted).map(|(it, _)| it).collect();
    [[true, true], [true, false], [false, true], [false, false]].map(those)
}

/// A puzzle's coins [`by_direction`], however it states its cases, and whether it has a case without a
/// fake.
pub(crate) fn suspects_of(puzzle: &Puzzle) -> ([CoinRanges; 4], bool) {
    let mut ways = vec![[false; 2]; puzzle.groups().len()];
    for share in puzzle.patterns().iter().flat_map(|pattern| pattern.shares()) {
        ways[share.group as usize][usize::from(share.offset > 0)] = true;
    }
    let coins = (puzzle.groups().iter().zip(&ways))
        .flat_map(|(it, &ways)| it.members.ranges().iter().map(move |range| (range.clone(), ways)));
    (by_direction(coins), puzzle.patterns().iter().any(|pattern| pattern.shares().is_empty()))
}

impl State {
    /// The state with these coins, in the four sets that [`by_direction`] gives.
    pub fn new(coins: [CoinRanges; 4], may_be_none: bool, direction_asked: bool) -> Self {
        let [either, light, heavy, genuine] = coins;
        let suspects = Kinds { either, light, heavy };
        Self { suspects, genuine: genuine.slice(0, FEW_SUSPECTS), may_be_none, direction_asked }
    }

    /// The coins that may be light.
    pub fn light(&self) -> CoinRanges {
        CoinRanges::join([&self.suspects.either, &self.suspects.light])
    }

    /// The coins that may be heavy.
    pub fn heavy(&self) -> CoinRanges {
        CoinRanges::join([&self.suspects.either, &self.suspects.heavy])
    }

    /// The cases that are left. Fakes that differ only in how far they are off count as one case.
    pub fn cases(&self) -> u64 {
        self.counts().cases()
    }

    pub fn counts(&self) -> Counts {
        let Kinds { either, light, heavy } = &self.suspects;
        Counts {
            suspects: Kinds { either: either.len(), light: light.len(), heavy: heavy.len() },
            genuine: self.genuine.len(),
            may_be_none: self.may_be_none,
            direction_asked: self.direction_asked,
        }
    }

    /// Puts the first suspects of each kind on the left pan, and the next on the right.
    pub fn lay_out(&self, split: Split) -> Layout<'_> {
        let deal = |group: &CoinRanges, left, right| {
            [group.slice(0, left), group.slice(left, right), group.slice(left + right, u32::MAX)]
        };
        let Split { left, right } = split;
        let [left_either, right_either, either] =
            deal(&self.suspects.either, left.either, right.either);
        let [left_light, right_light, light] = deal(&self.suspects.light, left.light, right.light);
        let [left_heavy, right_heavy, heavy] = deal(&self.suspects.heavy, left.heavy, right.heavy);
        Layout {
            before: self,
            split,
            left: Kinds { either: left_either, light: left_light, heavy: left_heavy },
            right: Kinds { either: right_either, light: right_light, heavy: right_heavy },
            aside: Kinds { either, light, heavy },
        }
    }
}

impl Kinds<CoinRanges> {
    fn groups(&self) -> [&CoinRanges; 3] {
        [&self.either, &self.light, &self.heavy]
    }
}

impl Layout<'_> {
    /// The left and the right pan, with their padding.
    pub fn pans(&self) -> [CoinRanges; 2] {
        [(&self.left, self.split.left), (&self.right, self.split.right)].map(|(pan, counts)| {
            let padding = self.before.genuine.slice(0, self.split.pan() - counts.total());
            CoinRanges::join(pan.groups().into_iter().chain([&padding]))
        })
    }

    /// What is known once the left pan has turned out light, even or heavy, if that can happen.
    pub fn after(&self, tilt: Weight) -> Option<State> {
        let Self { before, left, right, aside, .. } = self;
        let (up, down) = if tilt == Weight::Heavy { (right, left) } else { (left, right) };
        let (suspects, cleared): (_, &[&CoinRanges]) = if tilt == Weight::Even {
            let suspects = aside.clone();
            (suspects, &[&up.either, &up.light, &up.heavy, &down.either, &down.light, &down.heavy])
        } else {
            let light = CoinRanges::join([&up.either, &up.light]);
            let heavy = CoinRanges::join([&down.either, &down.heavy]);
            let suspects = Kinds { either: CoinRanges::default(), light, heavy };
            (suspects, &[&up.heavy, &down.light, &aside.either, &aside.light, &aside.heavy])
        };
        // Keep the genuine coins that are already held and only top them up, so that the same few coins
        // serve as padding throughout.
        let genuine = match FEW_SUSPECTS - before.genuine.len() {
            0 => before.genuine.clone(),
            lacking => {
                let more = CoinRanges::join(cleared.iter().copied()).slice(0, lacking);
                CoinRanges::join([&before.genuine, &more])
            }
        };
        let may_be_none = before.may_be_none && tilt == Weight::Even;
        let state = State { suspects, genuine, may_be_none, ..**before };
        (state.cases() > 0).then_some(state)
    }
}
