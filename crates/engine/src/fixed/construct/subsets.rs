//! Plans that identify any set of fakes with one common offset, on a scale that shows a number
//! (Lindström, 1965, with Conway and Guy's sets of distinct subset sums).
//!
//! Number the weighings from 1, and read each number as the set of its binary digits. Each number `a`
//! *owns* some coins. The load of such a coin in weighing `r` depends only on `r & a`, and is 0 unless
//! `r & a` has an odd number of bits. The coin's loads in the weighings that are subsets of `a` add up to
//! its *amount*. The coins of one owner get amounts whose subset sums all differ.
//!
//! To decode, go from the largest owner down, so that the fakes of larger owners are known and can be
//! subtracted. For the owner `a`, add the readings of its subsets of odd size, and subtract those of even
//! size. A coin of a smaller owner cancels out: that owner lacks some bit of `a`, and weighings that
//! differ only in this bit give the coin the same load but have opposite signs. What remains is the sum
//! of the amounts of `a`'s fakes, which identifies them.
//!
//! For example, with single coins the numbers 1 and 2 own one coin each, and 3 owns two, with the amounts
//! 1 and 2. So three weighings suffice for four coins.
//!
//! It is called from `fixed/direct.rs`. It only gives a plan, which need not be a shortest one.

use itertools::Itertools;
use oddcoin_model::Puzzle;

use crate::fixed::code::{Code, Column};

/// The length of the longest plan that is constructed.
const MOST_ROUNDS: u32 = 64;

/// The plan for all the puzzle's coins, or `None` if it would need more than [`MOST_ROUNDS`] weighings.
pub(in crate::fixed) fn code(puzzle: &Puzzle) -> Option<Code> {
    let take = u64::from(puzzle.rules().most_load());
    // The largest amount that an owner can give a coin: a full load in each of its subsets of odd size.
    let most = |number: u32| take << (number.count_ones() - 1);
    let fitting = |number| (1..).take_while(move |&count| distinct_sums(count)[0] <= most(number));
    let owners = (1..=MOST_ROUNDS).flat_map(|number| fitting(number).map(move |_| number));
    let owners = owners.take(puzzle.coins() as usize).collect_vec();
    let rounds = *owners.get(puzzle.coins() as usize - 1)?;
    let mut columns = Column::empty_rounds(rounds, puzzle.coins());
    let runs = owners.iter().dedup_with_count();
    let amounts = runs.flat_map(|(count, &owner)| small_amounts(count, most(owner)));
    for (coin, (&owner, amount)) in owners.iter().zip(amounts).enumerate() {
        let odd =
            (1..=owner).filter(|&it| it & owner == it && it.count_ones() % 2 == 1).collect_vec();
        for (column, round) in columns.iter_mut().zip(1..) {
            // Spread the amount as evenly as possible over the subsets of odd size.
            let rank = odd.iter().position(|&it| it == round & owner);
            let share = rank.map_or(0, |rank| (amount + rank as u64) / odd.len() as u64);
            column.loads[coin] = share as i32;
        }
    }
    Some(Code::new(columns))
}

/// `count` amounts up to `most`, in rising order, whose subset sums all differ.
///
/// Powers of two have the least total, so it starts with as many of those as fit. The other amounts are
/// multiples of the next power of two. The low bits of a sum therefore identify the powers, and the high
/// bits identify the rest.
fn small_amounts(count: usize, most: u64) -> Vec<u64> {
    let with_powers = |powers: usize| {
        let others = distinct_sums(count - powers).into_iter().rev().map(|it| it << powers);
        (0..powers).map(|bit| 1 << bit).chain(others).collect_vec()
    };
    let fitting = (1..count).rev().map(with_powers).find(|amounts| amounts[count - 1] <= most);
    fitting.unwrap_or_else(|| with_powers(0))
}

/// `count` amounts, in falling order, whose subset sums all differ, and whose largest is small: for
/// example 7, 6, 5 and 3. They come from the sequence of Conway and Guy (1968), and Bohman (1996) proved
/// that the sums differ.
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

    use super::{distinct_sums, small_amounts};

    #[test]
    fn no_two_sets_of_amounts_have_one_sum() {
        let largest = (1..=10).map(|count| distinct_sums(count)[0]).collect_vec();
        assert_eq!(largest, [1, 2, 4, 7, 13, 24, 44, 84, 161, 309]);
        for most in [4484, 5000, 7000, 8192] {
            let amounts = small_amounts(14, most);
            assert!(amounts.iter().all(|&amount| amount <= most));
            assert!(amounts.iter().powerset().map(|set| set.into_iter().sum::<u64>()).all_unique());
        }
    }
}
