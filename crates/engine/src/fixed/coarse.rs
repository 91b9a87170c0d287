//! Finds plans for goals with few answers, such as counting the fakes, by annealing over *bundles* of coins
//! that are always weighed together.
//!
//! The coins are split at random into a few bundles of nearly equal size and a few single coins. A case
//! then only says which bundles hold the fakes, so the search hardly grows with the number of coins. For
//! example, two light fakes among 100 coins make 4,950 cases, but among four bundles they make only 10. The
//! plan annealer finds a code for the bundles, and every coin gets the word of its bundle.
//!
//! This is an entry in the portfolio of `entries`. It tries only a small part of all plans, so a failure
//! proves nothing.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::puzzle::{CaseList, Feature, Share};
use oddcoin_model::run::Meter;
use oddcoin_model::{Fake, Puzzle};

use super::anneal::{self, Origin};
use super::code::{Code, Column};
use super::instance::Instance;

/// The limit on the number of bundles, not counting the single coins. More bundles allow more plans, but
/// make more cases.
const MOST_BUNDLES: u32 = 14;
/// The limit on the number of coins that form a bundle on their own.
const MOST_SINGLES: u32 = 5;

/// Whether bundles are worth trying: there are enough coins, they are all interchangeable, and the goal
/// could be met without telling all of them apart.
pub(super) fn serves(puzzle: &Puzzle) -> bool {
    let question = puzzle.simplest_question();
    !question.names_all_fakes()
        && question.seeks_fake() != Some(true)
        && !puzzle.has(Feature::Weighted)
        && puzzle.how_many().is_none()
        && !puzzle.has(Feature::Unasked)
        && puzzle.coins() >= 8
        && puzzle.groups()[0].coins().eq(0..puzzle.coins())
}

/// Draws random bundles, and anneals for a code of at most `rounds` rounds over them.
pub(super) fn search(
    instance: &Instance,
    rounds: u32,
    seed: u64,
    mut meter: Meter,
) -> Option<Code> {
    let mut rng = Rng::with_seed(seed);
    let sizes = draw_bundles(instance.puzzle.coins(), &mut rng);
    // List every way to spread a pattern's fakes over the bundles, with no more fakes in a bundle than it
    // has coins.
    let mut cases = CaseList::default();
    for pattern in instance.puzzle.patterns() {
        let places = |share: &Share| {
            (0..sizes.len() as u32).combinations_with_replacement(share.count as usize)
        };
        for bundles in pattern.shares().iter().map(places).multi_cartesian_product() {
            meter.spend(10 + pattern.fake_count() as usize).ok()?;
            let fakes = pattern.shares().iter().zip(&bundles);
            let fakes = fakes
                .flat_map(|(share, bundles)| bundles.iter().map(|&bundle| Fake::of(bundle, share)));
            let has_room =
                |(bundle, fakes): (&u32, usize)| fakes <= sizes[*bundle as usize] as usize;
            if bundles.iter().flatten().counts().into_iter().all(has_room) {
                cases.push(&fakes.collect_vec());
            }
        }
    }
    let coarse = instance.in_bundles(sizes, cases);
    let code = anneal::search(&coarse, rounds, Origin::Empty, rng.u64(..), meter)?;
    Some(Code::new(code.columns().iter().map(|column| {
        let bundles = column.loads.iter().zip(&coarse.bundles);
        let loads = bundles.flat_map(|(&load, &size)| std::iter::repeat_n(load, size as usize));
        Column { slot: column.slot, loads: loads.pad_using(instance.width, |_| 0).collect() }
    })))
}

/// Draws the sizes of the bundles: some that differ by at most one coin, and then a few of size 1.
fn draw_bundles(coins: u32, rng: &mut Rng) -> Vec<u32> {
    let most = rng.u32(4..=MOST_BUNDLES).min(coins / 2);
    let bundles = rng.u32(2..=most);
    let singles = match rng.bool() {
        true => coins % bundles + bundles * rng.u32(..2),
        false => rng.u32(..=2),
    };
    let singles = singles.min(MOST_SINGLES).min(coins - bundles);
    (0..bundles)
        .map(|bundle| (coins - singles + bundle) / bundles)
        .chain((0..singles).map(|_| 1))
        .collect()
}
