//! One weighing for a few equal fakes among bags: amounts of which no two small sets have one sum.
//!
//! The amounts are chosen from the largest down, since large ones keep sets of different sizes apart.
//! Sets of numbers are bits, so one shift finds all the amounts that one sum rules out.

use oddcoin_model::Puzzle;
use oddcoin_model::run::{Halt, Meter};

use super::code::{Code, Column};

/// The largest sum that is tabulated, and the most bags.
const LARGEST_SUM: usize = 1 << 14;
const MOST_BAGS: u32 = 64;
/// The steps for each try at smaller amounts.
const STEPS_TO_SHRINK: u64 = 1_000_000;

/// The weighing, with the largest amount as small as is quickly found.
pub(super) fn code(puzzle: &Puzzle, meter: &mut Meter) -> Option<Code> {
    let (bags, fakes) = (puzzle.coins() as usize, puzzle.most_fakes() as usize);
    let most = (puzzle.rules().most_load() as usize).min(LARGEST_SUM / fakes);
    if puzzle.coins() > MOST_BAGS || puzzle.case_count() > (most * fakes + 1) as u128 {
        return None;
    }
    let (mut best, mut stride) = (search(bags, fakes, most, meter)?, most / 2);
    while stride > 0 {
        let fewer = best[0].saturating_sub(stride);
        match search(bags, fakes, fewer, &mut Meter::new(meter.watch, STEPS_TO_SHRINK)) {
            Some(smaller) => best = smaller,
            None => stride /= 2,
        }
    }
    let mut columns = Column::in_turn(1, puzzle.coins());
    columns[0].loads = best.into_iter().rev().map(|amount| amount as i32).collect();
    Some(Code::new(columns))
}

/// Falling amounts, from `most` down.
fn search(bags: usize, fakes: usize, most: usize, meter: &mut Meter) -> Option<Vec<usize>> {
    let (words, spare_words) = (most / 64 + 1, most * fakes / 64 + 2);
    let mut free = vec![0; words];
    (1..=most).for_each(|amount| free[amount / 64] |= 1 << (amount % 64));
    let mut search = Search {
        bags,
        amounts: Vec::new(),
        sums: vec![(0, 0)],
        fakes,
        taken: vec![0; words + spare_words],
        free: vec![free; bags + 1],
    };
    search.taken[0] = 1;
    search.extend(meter).ok()?.then_some(search.amounts)
}

struct Search {
    bags: usize,
    fakes: usize,
    amounts: Vec<usize>,
    /// The sum and the size of each set that one more fake can join.
    sums: Vec<(usize, usize)>,
    /// The sums of all the sets.
    taken: Vec<u64>,
    /// For each number of amounts chosen, those that could come next.
    free: Vec<Vec<u64>>,
}

impl Search {
    fn extend(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
        let (chosen, sets) = (self.amounts.len(), self.sums.len());
        if chosen == self.bags {
            return Ok(true);
        }
        let count: u32 = self.free[chosen].iter().map(|word| word.count_ones()).sum();
        for _ in self.bags - chosen..=count as usize {
            let word = self.free[chosen].iter().rposition(|&bits| bits != 0).unwrap_or(0);
            let amount = 64 * word + self.free[chosen][word].ilog2() as usize;
            self.free[chosen][word] ^= 1 << (amount % 64);
            self.toggle(amount, sets);
            self.amounts.push(amount);
            for at in 0..sets {
                let (sum, size) = self.sums[at];
                self.sums.extend((size + 1 < self.fakes).then_some((sum + amount, size + 1)));
            }
            meter.spend(4 + self.sums.len() * (word + 2) / 6)?;
            self.rule_out(chosen);
            if self.extend(meter)? {
                return Ok(true);
            }
            self.amounts.pop();
            self.sums.truncate(sets);
            self.toggle(amount, sets);
        }
        Ok(false)
    }

    /// Marks the sums that an amount makes with the first so many sets, or clears them again.
    fn toggle(&mut self, amount: usize, sets: usize) {
        for sum in self.sums[..sets].iter().map(|&(sum, _)| sum + amount) {
            self.taken[sum / 64] ^= 1 << (sum % 64);
        }
    }

    /// Finds the amounts that are still free after one more was chosen.
    fn rule_out(&mut self, chosen: usize) {
        let (earlier, later) = self.free.split_at_mut(chosen + 1);
        for (at, (free, &before)) in later[0].iter_mut().zip(&earlier[chosen]).enumerate() {
            *free = before;
            for &(sum, _) in self.sums.iter().take_while(|_| before != 0) {
                let [low, high] = [0, 1].map(|next| u128::from(self.taken[at + sum / 64 + next]));
                *free &= !((high << 64 | low) >> (sum % 64)) as u64;
            }
        }
    }
}
