//! Plans and lower bounds for one fake on a detector, or on a scale that shows a number.
//!
//! Each suspect gets a different number, and its loads are the digits of that number, one for each
//! weighing. The readings then spell out the fake's number, times its offset. For example, seven coins on
//! a detector get the numbers 1 to 7 in binary, and test `i` holds the coins whose bit `i` is set. If up
//! to `take` coins may be taken from a bag, the base is `take + 1`. With two pans the digits run from
//! `-take` to `take`.
//!
//! The lower bound counts words. A plan is right exactly if the suspects' words differ. If the direction
//! is unknown and there are two pans, no two words may be opposite either, since a light fake with the
//! word `x` shows the same as a heavy one with `-x`. The zero word is allowed only if a fake that is
//! never weighed can be answered for. The construction uses every word that these rules allow, so it
//! meets the bound.
//!
//! [`OneFake`] calls this only if all suspects are of one kind and the fake's offset has one size.

use itertools::Itertools;
use oddcoin_model::run::Meter;
use oddcoin_model::{Coin, Reason};

use super::{Kind, OneFake};
use crate::finding::Finding;
use crate::fixed::bounds::least_length;
use crate::fixed::code::{Code, Column, ranked_load};

/// The parameters that determine which numbers the suspects get.
struct Numbering {
    /// The kind of the suspects. A scale that only senses fakes treats them all as heavy.
    kind: Kind,
    has_two_pans: bool,
    /// The first number to hand out: 0 if one suspect may stay off the scale, and otherwise 1.
    first: u64,
    /// The number of suspects, be they bags or single coins.
    bags: u64,
    /// The largest useful load. It is 1 on a detector, where more coins of a bag show nothing more.
    take: u32,
}

impl Numbering {
    fn of(one_fake: &OneFake) -> Self {
        let kind = one_fake.only_kind().unwrap_or(Kind::Either);
        let may_skip =
            one_fake.may_skip_an_either() || kind != Kind::Either && !one_fake.may_have_none;
        let scale = one_fake.puzzle.scales().kind;
        Self {
            kind: if scale.senses() { Kind::Heavy } else { kind },
            has_two_pans: scale.has_two_pans(),
            first: (!may_skip).into(),
            bags: one_fake.count(kind),
            take: if scale.shows_number() { one_fake.puzzle.rules().take } else { 1 },
        }
    }

    /// The number of different digits, if loads go up to `take`.
    fn base(&self, take: u32) -> u64 {
        u64::from(take) * (1 + u64::from(self.has_two_pans)) + 1
    }

    /// The number of runs of results that a plan needs, and the number that `rounds` weighings with loads
    /// up to `take` can show. The all-zero run always counts as needed, whether or not a suspect may use
    /// it.
    fn runs(&self, take: u32, rounds: u32) -> (u128, u128) {
        let words = u128::from(self.base(take)).saturating_pow(rounds);
        let with_opposites = |count: u128| count.saturating_mul(2) - 1;
        let needed = u128::from(self.first + self.bags);
        match (self.kind, self.has_two_pans) {
            (Kind::Either, true) => (with_opposites(needed), words),
            (Kind::Either, false) => (with_opposites(needed), with_opposites(words)),
            _ => (needed, words),
        }
    }
}

/// The fewest rounds that have enough runs of results.
pub(super) fn bound(one_fake: &OneFake) -> Finding {
    let (numbering, answers) = (Numbering::of(one_fake), one_fake.answers());
    least_length(|rounds| match numbering.runs(numbering.take, rounds) {
        (_, outcomes) if answers > outcomes => Some(Reason::counting(answers, outcomes)),
        (needed, outcomes) => (needed > outcomes).then_some(Reason::volume(needed, outcomes)),
    })
}

fn suspects<'a>(one_fake: &'a OneFake) -> impl Iterator<Item = Coin> + 'a {
    one_fake.coins(one_fake.only_kind().unwrap_or(Kind::Either))
}

/// A draft for a detector that may lie up to `lies` times: a binary code with minimum Hamming distance
/// `2 * lies + 1`.
///
/// It goes through the words in numerical order, and takes each one that is far enough from all those
/// taken before. Such lexicographic codes (Levenshtein, 1960) include the Hamming codes. Returns `None`
/// if there are too few words, or if the table of all `2^rounds` words would cost too much.
pub(super) fn lexicographic_code(
    one_fake: &OneFake,
    rounds: u32,
    lies: u32,
    meter: &mut Meter,
) -> Option<Code> {
    let (numbering, mut is_near) = (Numbering::of(one_fake), Vec::new());
    meter.spend(1_usize.checked_shl(rounds).filter(|_| rounds < 28)? / 16).ok()?;
    is_near.resize(1 << rounds, false);
    // `changes` has the masks of up to `2 * lies` bits, which lead from a word to those too near it.
    let places = (0..rounds).powerset().take_while(|it| it.len() as u32 <= 2 * lies);
    let changes = places.map(|it| it.iter().map(|at| 1 << at).sum::<usize>()).collect_vec();
    let words = (0..is_near.len()).filter(|&word| {
        let is_free = !is_near[word] && meter.spend(changes.len() / 4).is_ok();
        changes.iter().take_while(|_| is_free).for_each(|change| is_near[word ^ change] = true);
        is_free
    });
    let mut words = words.skip(numbering.first as usize);
    let mut columns = Column::empty_rounds(rounds, one_fake.puzzle.coins());
    for coin in suspects(one_fake) {
        let word = words.next()?;
        (0..)
            .zip(&mut columns)
            .for_each(|(at, it)| it.loads[coin as usize] = (word >> at & 1) as i32);
    }
    Some(Code::new(columns))
}

/// The code of `rounds` rounds, in the smallest base that has enough numbers. `rounds` must be at least
/// the lower bound.
pub(super) fn code(one_fake: &OneFake, rounds: u32) -> Code {
    let numbering = Numbering::of(one_fake);
    let most = numbering.take;
    let is_enough = |(needed, outcomes)| needed <= outcomes;
    let take = (1..most).find(|&take| is_enough(numbering.runs(take, rounds))).unwrap_or(most);
    let base = numbering.base(take) as i64;
    let lowest_digit = if numbering.has_two_pans { -i64::from(take) } else { 0 };
    let mut columns = Column::empty_rounds(rounds, one_fake.puzzle.coins());
    let both_signs = numbering.has_two_pans && numbering.kind != Kind::Either;
    for (rank, coin) in (numbering.first as i64..).zip(suspects(one_fake)) {
        let mut number = ranked_load(rank, both_signs);
        for column in columns.iter_mut().rev() {
            let digit = (number - lowest_digit).rem_euclid(base) + lowest_digit;
            column.loads[coin as usize] = digit as i32;
            number = (number - digit) / base;
        }
    }
    Code::new(columns)
}
