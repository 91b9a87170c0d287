//! Words for a draft plan for one fake on a balance, where pans are small or coins wear out.
//!
//! Such limits are easiest to keep if each coin is weighed as seldom as possible. So the words are listed
//! by their Hamming weight: first those that put a coin into one weighing, then into two, and so on.
//! `OneFake::draft` hands them to the coins, and the annealer then tries to repair the pans. Nothing is
//! proved here.

use fastrand::Rng;
use itertools::Itertools;

use super::Word;

/// The limit on the number of words of one Hamming weight that are listed and shuffled. It bounds the
/// memory.
const MOST_WORDS: usize = 1_000_000;

/// One word from each pair `x`, `-x`, by rising Hamming weight, and in random order within one weight.
pub(super) fn words(weighings: usize, rng: &mut Rng) -> impl Iterator<Item = Word> {
    (1..=weighings).flat_map(move |uses| {
        let mut layer = layer(weighings, uses).take(MOST_WORDS).collect_vec();
        rng.shuffle(&mut layer);
        layer
    })
}

/// One word from each pair `x`, `-x` that puts a coin into exactly `uses` weighings. The words start on
/// the left and the right pan in turn, which keeps the pans roughly equal.
fn layer(weighings: usize, uses: usize) -> impl Iterator<Item = Word> {
    let later_sides = (1..uses).map(|_| [1, -1]).multi_cartesian_product();
    let all = (0..weighings).combinations(uses).cartesian_product(later_sides);
    all.zip([1, -1].into_iter().cycle()).map(|((places, later_sides), sign)| {
        let sides = [1].into_iter().chain(later_sides).map(|side| sign * side);
        places.into_iter().zip(sides).collect()
    })
}
