//! Any subset of equal fakes, on a scale that shows a number (Lindström, 1965, with Conway and Guy's
//! amounts).
//!
//! Number the weighings from 1, and read each number as a set of bits. Each number `a` has some coins
//! of its own. What weighing `r` takes of them depends only on `r & a`, and is nothing unless that
//! has an odd number of bits. Now add up the readings of the subsets of `a`, with the even ones
//! negated. The coins of a smaller number cancel, as it lacks some bit of `a`; and each coin of `a`
//! counts with all that the odd subsets take of it, its *amount*. So if no two sets of amounts have
//! one sum, the fakes can be read off from the largest number down.

use itertools::Itertools;
use oddcoin_model::Puzzle;

use crate::fixed::code::{Code, Column};

/// The most weighings that it pays to write down.
const MOST_ROUNDS: u32 = 64;

pub(in crate::fixed) fn code(puzzle: &Puzzle) -> Option<Code> {
    let take = u64::from(puzzle.rules().most_load());
    let most = |number: u32| take << (number.count_ones() - 1);
    let fitting = |number| (1..).take_while(move |&count| distinct_sums(count)[0] <= most(number));
    let owners = (1..=MOST_ROUNDS).flat_map(|number| fitting(number).map(move |_| number));
    let owners = owners.take(puzzle.coins() as usize).collect_vec();
    let rounds = *owners.get(puzzle.coins() as usize - 1)?;
    let mut columns = Column::in_turn(rounds, puzzle.coins());
    let runs = owners.iter().dedup_with_count();
    let amounts = runs.flat_map(|(count, &owner)| few_coins(count, most(owner)));
    for (coin, (&owner, amount)) in owners.iter().zip(amounts).enumerate() {
        let odd =
            (1..=owner).filter(|&it| it & owner == it && it.count_ones() % 2 == 1).collect_vec();
        for (column, round) in columns.iter_mut().zip(1..) {
            let rank = odd.iter().position(|&it| it == round & owner);
            let share = rank.map_or(0, |rank| (amount + rank as u64) / odd.len() as u64);
            column.loads[coin] = share as i32;
        }
    }
    Some(Code::new(columns))
}

/// So many amounts up to `most`, rising, of which no two sets have one sum. Powers of two have the least
/// total, so it starts with as many of those as fit: they are the low bits of a sum, and the other
/// amounts leave those bits alone.
fn few_coins(count: usize, most: u64) -> Vec<u64> {
    let with_powers = |powers: usize| {
        let others = distinct_sums(count - powers).into_iter().rev().map(|it| it << powers);
        (0..powers).map(|bit| 1 << bit).chain(others).collect_vec()
    };
    let fitting = (1..count).rev().map(with_powers).find(|amounts| amounts[count - 1] <= most);
    fitting.unwrap_or_else(|| with_powers(0))
}

/// So many amounts, falling, of which no two sets have one sum (Conway and Guy, 1968; Bohman, 1996).
fn distinct_sums(count: usize) -> Vec<u64> {
    let mut sequence = vec![0_u64, 1];
    for last in 1..count {
        let back = (8 * last).isqrt().div_ceil(2);
        sequence.push(2 * sequence[last] - sequence[last - back]);
    }
    sequence[..count].iter().map(|it| sequence[count] - it).collect()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::{distinct_sums, few_coins};

    #[test]
    fn no_two_sets_of_amounts_have_one_sum() {
        let largest = (1..=10).map(|count| distinct_sums(count)[0]).collect_vec();
        assert_eq!(largest, [1, 2, 4, 7, 13, 24, 44, 84, 161, 309]);
        for most in [4484, 5000, 7000, 8192] {
            let amounts = few_coins(14, most);
            assert!(amounts.iter().all(|&amount| amount <= most));
            assert!(amounts.iter().powerset().map(|set| set.into_iter().sum::<u64>()).all_unique());
        }
    }
}
