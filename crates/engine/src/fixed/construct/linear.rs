//! Words for a draft plan for one fake on a balance that may lie, taken from a ternary linear code.
//!
//! To survive `e` lies, the runs of any two answers must differ in at least `2e + 1` weighings. That is
//! the minimum distance of an error-correcting code, such as a Hamming or Golay code. In a linear code
//! the difference of two words is itself a word, so it is enough that every nonzero word has that many
//! nonzero digits. A linear code also contains `-x` with each word `x`, as it must where a coin may be
//! light or heavy.
//!
//! The generator matrix is built greedily from random rows. `OneFake::draft` hands the words to the
//! coins, and the annealer then tries to even out the pans. A failure proves nothing.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use oddcoin_model::run::Meter;

use super::Word;

/// The number of random candidates for the next generator row. If none fits, the code is started afresh.
const MOST_DRAWS: usize = 2_000;

/// Finds a code of length `weighings` with at least `count` words and minimum distance `min_distance`.
/// Returns one word from each pair `x`, `-x`, by rising Hamming weight, or `None` if the `meter` runs
/// out.
pub(super) fn words(
    weighings: usize,
    (count, min_distance): (usize, usize),
    rng: &mut Rng,
    meter: &mut Meter,
) -> Option<Vec<Word>> {
    let mut code = vec![vec![0; weighings]];
    while code.len() < count {
        meter.spend(MOST_DRAWS * weighings + code.len() * weighings).ok()?;
        // A new row adds the words `word + row` and `word + 2 * row`. The latter are the opposites of the
        // former, so they need no test of their own.
        let is_far = |row: &Vec<u8>| {
            code.iter().all(|word| {
                add_multiple(word, 1, row).filter(|&it| it != 0).count() >= min_distance
            })
        };
        let mut rows = (0..MOST_DRAWS).map(|_| (0..weighings).map(|_| rng.u8(..3)).collect());
        code = match rows.find(is_far) {
            Some(row) => iproduct!(0..3, &code)
                .map(|(times, it)| add_multiple(it, times, &row).collect())
                .collect(),
            None => vec![vec![0; weighings]],
        };
    }
    let words = code.into_iter().map(|word| {
        let places = word.into_iter().enumerate().filter(|place| place.1 != 0);
        places.map(|(at, digit)| (at, if digit == 1 { 1 } else { -1 })).collect_vec()
    });
    let starts_left = |word: &Word| word.first().is_some_and(|place| place.1 == 1);
    Some(words.filter(starts_left).sorted_by_key(Vec::len).collect())
}

/// The digits of `word + times * row`, modulo 3.
fn add_multiple(word: &[u8], times: u8, row: &[u8]) -> impl Iterator<Item = u8> {
    word.iter().zip(row).map(move |(digit, other)| (digit + times * other) % 3)
}
