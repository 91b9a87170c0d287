//! One fake on a scale that shows a number: each bag gets a number, and a weighing takes one digit.
//!
//! The readings spell out the fake's word times its offset. So a plan is right just if the words
//! differ. If the direction is unknown and there are two pans, no two may be opposite either.

use super::{Kind, OneFake};
use crate::Reason;
use crate::engine::fixed::bounds::least_length;
use crate::engine::fixed::code::{Code, Column, ranked_load};
use crate::solution::Finding;

struct Numbering {
    kind: Kind,
    has_two_pans: bool,
    /// 0 if some bag may stay off the scale, and otherwise 1.
    first: u64,
    bags: u64,
}

impl Numbering {
    fn of(one_fake: &OneFake) -> Self {
        let kind = one_fake.only_kind().unwrap_or(Kind::Either);
        let may_skip =
            one_fake.may_skip_an_either() || kind != Kind::Either && !one_fake.may_have_none;
        let has_two_pans = one_fake.puzzle.scales().kind.has_two_pans();
        Self { kind, has_two_pans, first: (!may_skip).into(), bags: one_fake.count(kind) }
    }

    fn base(&self, take: u32) -> u64 {
        u64::from(take) * (1 + u64::from(self.has_two_pans)) + 1
    }

    /// The runs of results that the bags and the run of no fake take up, and those within reach.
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

pub(super) fn bound(one_fake: &OneFake) -> Finding {
    let (numbering, answers) = (Numbering::of(one_fake), one_fake.answers());
    least_length(|rounds| match numbering.runs(one_fake.puzzle.rules().take, rounds) {
        (_, outcomes) if answers > outcomes => Some(Reason::Counting { answers, outcomes }),
        (needed, outcomes) => (needed > outcomes).then_some(Reason::Volume { needed, outcomes }),
    })
}

/// The code in the smallest base that does it in so many rounds, which the bound must allow.
pub(super) fn code(one_fake: &OneFake, rounds: u32) -> Code {
    let (numbering, most) = (Numbering::of(one_fake), one_fake.puzzle.rules().take);
    let is_enough = |(needed, outcomes)| needed <= outcomes;
    let take = (1..most).find(|&take| is_enough(numbering.runs(take, rounds))).unwrap_or(most);
    let base = numbering.base(take) as i64;
    let lowest_digit = if numbering.has_two_pans { -i64::from(take) } else { 0 };
    let mut columns = Column::in_turn(rounds, one_fake.puzzle.coins());
    let both_signs = numbering.has_two_pans && numbering.kind != Kind::Either;
    for (rank, coin) in (numbering.first as i64..).zip(one_fake.coins(numbering.kind)) {
        let mut number = ranked_load(rank, both_signs);
        for column in columns.iter_mut().rev() {
            let digit = (number - lowest_digit).rem_euclid(base) + lowest_digit;
            column.loads[coin as usize] = digit as i32;
            number = (number - digit) / base;
        }
    }
    Code::new(columns)
}
