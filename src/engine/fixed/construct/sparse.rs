//! One fake under limits on pans or uses: a draft of the words that weigh the coins least often.
//!
//! Its runs all differ, but its pans may be unequal or overfull, which is left to the finder.

use fastrand::Rng;
use itertools::Itertools;

use super::{Kind, OneFake};
use crate::engine::fixed::code::{Code, Column};

/// The limit on the words that are drawn from.
const MOST_WORDS: usize = 1_000_000;

/// The weighings in which a coin lies, each with its side.
type Word = Vec<(usize, i32)>;

pub(super) fn draft(one_fake: &OneFake, rounds: u32, rng: &mut Rng) -> Code {
    let mut columns = Column::in_turn(rounds, one_fake.puzzle.all_coins());
    let mut words = (1..=rounds as usize).flat_map(|uses| {
        let mut layer = words(rounds as usize, uses).take(MOST_WORDS).collect_vec();
        rng.shuffle(&mut layer);
        layer
    });
    let mut may_skip = !one_fake.may_have_none;
    for kind in [Kind::Light, Kind::Heavy, Kind::Either] {
        let coins = one_fake.coins(kind).collect_vec();
        let (sharing, skips) = match kind {
            Kind::Either => (1, one_fake.may_skip_an_either()),
            _ => (2, coins.len() % 2 == 1),
        };
        let skipped = usize::from(skips && std::mem::take(&mut may_skip));
        for (coins, word) in coins[skipped..].chunks(sharing).zip(words.by_ref()) {
            for (&coin, sign) in coins.iter().zip([1, -1]) {
                word.iter().for_each(|&(at, side)| columns[at].loads[coin as usize] = sign * side);
            }
        }
    }
    Code::new(columns)
}

/// One of each two opposite words that weigh a coin so often, first on the left and right in turn.
fn words(weighings: usize, uses: usize) -> impl Iterator<Item = Word> {
    let later_sides = (1..uses).map(|_| [1, -1]).multi_cartesian_product();
    let all = (0..weighings).combinations(uses).cartesian_product(later_sides);
    all.zip([1, -1].into_iter().cycle()).map(|((places, later_sides), sign)| {
        let sides = [1].into_iter().chain(later_sides).map(|side| sign * side);
        places.into_iter().zip(sides).collect()
    })
}
