//! The star bound for two fakes on a scale that shows a number (Aigner, 1986).
//!
//! A *star* is a set of cases that share one fake, and whose second fakes are off by as much as that one.
//! A weighing shows one of three numbers in such cases. But the shared fake is either on the scale or off
//! it, so one star can show only the middle number and *one* of the other two.
//!
//! Now follow any strategy of `w` weighings. Choose `j` of the `w` positions, and look at the runs of
//! results that leave the middle at just those. There are `2^j` such runs, and each star can reach only one
//! of them. So `t` stars with the same three numbers reach at most the sum of `C(w, j) min(t, 2^j)` runs,
//! and cases with different answers need different runs.

use oddcoin_model::closed::ScaleKind::*;
use oddcoin_model::combinatorics::binomial;
use smallvec::SmallVec;

use super::counting::Count;
use super::state::{Pick, State};
use super::terms::{Asked, Terms};

/// The cases with one fake in each of two groups. Each coin of the smaller group makes one star.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stars {
    /// What the two fakes add to a reading, the lesser first. This decides the three numbers.
    pushes: [i64; 2],
    /// The cases in each star.
    length: u32,
    count: u32,
}

impl Stars {
    /// The stars of two fakes, each given by what it adds to a reading and the size of its group.
    #[inline]
    pub fn new((one, a): (i64, u32), (other, b): (i64, u32)) -> Option<Self> {
        let pushes = [one.min(other), one.max(other)];
        (one.abs() == other.abs()).then_some(Self { pushes, length: a.max(b), count: a.min(b) })
    }
}

/// Whether each coin is only on the scale or off it, and different pairs of fakes are different answers.
pub fn apply(terms: &Terms) -> bool {
    let has_one_pan = match terms.scale.kind.closed() {
        Digital | Counter => true,
        Balance | Difference | Detector => false,
    };
    has_one_pan
        && (terms.scale.count, terms.take) == (1, 1)
        && terms.fakes.is_empty()
        && matches!(terms.asked(), Asked::Labels(_))
}

/// Some stars of the state that do not fit the runs of this many weighings, if there are any.
pub fn excess(terms: &Terms, state: &State, weighings: u32) -> Option<Count> {
    if !apply(terms) {
        return None;
    }
    let side = |pick: &Pick| (terms.push(pick.value) as i64, state.group(pick.group).size);
    let pairs = state.patterns.iter().filter_map(|pattern| match &pattern[..] {
        [a, b] if a.group != b.group && (a.count, b.count) == (1, 1) => {
            Some((Stars::new(side(a), side(b))?, a.group, b.group))
        }
        _ => None,
    });
    // Two patterns on the same groups may have the same answers, so only one of them counts.
    let mut pairs: SmallVec<[_; 16]> = pairs.collect();
    pairs.sort_unstable();
    pairs.dedup();
    let mut all: SmallVec<[_; 16]> = pairs.into_iter().map(|(stars, ..)| stars).collect();
    excess_of(&mut all, |stars| runs(stars, weighings))
}

/// Looks for a set of stars with more cases than the runs that it can reach. The bound holds for every
/// subset, so among stars with the same three numbers it tries each prefix, with the longest stars first.
#[inline]
pub(crate) fn excess_of(all: &mut [Stars], mut runs: impl FnMut(u64) -> u128) -> Option<Count> {
    all.sort_unstable_by(|a, b| b.cmp(a));
    all.chunk_by(|a, b| a.pushes == b.pushes).find_map(|alike| {
        let (mut stars, mut needed) = (0, 0);
        alike.iter().find_map(|it| {
            stars += u64::from(it.count);
            needed += u128::from(it.count) * u128::from(it.length);
            Some(Count { needed, room: runs(stars) }).filter(|count| count.refutes())
        })
    })
}

/// The most runs of results that this many stars can reach.
pub(crate) fn runs(stars: u64, weighings: u32) -> u128 {
    // From 128 weighings on, the sum is past any count.
    let of_size = |j: u32| {
        let reached = 1_u64.checked_shl(j).map_or(stars, |runs| runs.min(stars));
        binomial(weighings.into(), j.into()).saturating_mul(reached.into())
    };
    (0..=weighings.min(128)).map(of_size).fold(0, u128::saturating_add)
}
