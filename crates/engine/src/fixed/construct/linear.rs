//! One fake on a balance that may lie: the words of a linear code, such as Hamming's or Golay's.
//!
//! Two of its words differ by a third, so they lie far enough apart if none is near the empty word.
//! Each word comes with its opposite, which keeps the pans equal. The rows are drawn at random.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use oddcoin_model::run::Meter;

use super::Word;

/// The draws for one more row, after which the code is begun again.
const MOST_DRAWS: usize = 2_000;

/// One of each two opposite words, the lightest first, from a code of at least `count` words that
/// differ in `apart` weighings or more.
pub(super) fn words(
    weighings: usize,
    (count, apart): (usize, usize),
    rng: &mut Rng,
    meter: &mut Meter,
) -> Option<Vec<Word>> {
    let mut code = vec![vec![0; weighings]];
    while code.len() < count {
        meter.spend(MOST_DRAWS * weighings + code.len() * weighings).ok()?;
        let is_far = |row: &Vec<u8>| {
            code.iter().all(|word| sum(word, 1, row).filter(|&it| it != 0).count() >= apart)
        };
        let mut rows = (0..MOST_DRAWS).map(|_| (0..weighings).map(|_| rng.u8(..3)).collect());
        code = match rows.find(is_far) {
            Some(row) => {
                iproduct!(0..3, &code).map(|(times, it)| sum(it, times, &row).collect()).collect()
            }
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

/// A word plus so many times a row, modulo 3.
fn sum(word: &[u8], times: u8, row: &[u8]) -> impl Iterator<Item = u8> {
    word.iter().zip(row).map(move |(digit, other)| (digit + times * other) % 3)
}
