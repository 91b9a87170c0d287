//! One fake under limits on pans or uses: the words that weigh the coins least often.

use fastrand::Rng;
use itertools::Itertools;

use super::Word;

/// The limit on the words that are drawn from.
const MOST_WORDS: usize = 1_000_000;

/// One of each two opposite words, the lightest first.
pub(super) fn words(weighings: usize, rng: &mut Rng) -> impl Iterator<Item = Word> {
    (1..=weighings).flat_map(move |uses| {
        let mut layer = layer(weighings, uses).take(MOST_WORDS).collect_vec();
        rng.shuffle(&mut layer);
        layer
    })
}

/// Those that weigh a coin so often, first on the left and right in turn.
fn layer(weighings: usize, uses: usize) -> impl Iterator<Item = Word> {
    let later_sides = (1..uses).map(|_| [1, -1]).multi_cartesian_product();
    let all = (0..weighings).combinations(uses).cartesian_product(later_sides);
    all.zip([1, -1].into_iter().cycle()).map(|((places, later_sides), sign)| {
        let sides = [1].into_iter().chain(later_sides).map(|side| sign * side);
        places.into_iter().zip(sides).collect()
    })
}
