//! Plans for goals with few answers, found over a few *bundles* of coins that are always weighed together.
//!
//! A case then only says which bundles hold the fakes, so the search hardly grows with the coins.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::puzzle::{CaseList, Feature, Share};
use oddcoin_model::run::Meter;
use oddcoin_model::{Fake, Puzzle};

use super::anneal::{self, Origin};
use super::code::{Code, Column};
use super::instance::Instance;

const MOST_BUNDLES: u32 = 14;
/// So many coins at most stay on their own.
const MOST_SINGLES: u32 = 5;

/// Whether all the coins are alike, and the goal could be met without telling them apart.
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

/// Draws some bundles, and looks for a code of at most so many rounds over them.
pub(super) fn search(
    instance: &Instance,
    rounds: u32,
    seed: u64,
    mut meter: Meter,
) -> Option<Code> {
    let mut rng = Rng::with_seed(seed);
    let sizes = draw_bundles(instance.puzzle.coins(), &mut rng);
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

/// Bundles that are equal, or nearly so, and a few single coins.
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
