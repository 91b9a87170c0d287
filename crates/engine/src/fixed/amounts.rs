//! Finds a single weighing that identifies a few equal fakes among bags, on a scale that shows a number.
//!
//! The weighing takes a different *amount* of coins from each bag, and the reading reveals the sum of the
//! fake bags' amounts. It identifies the fakes if all sets of at most `fakes` amounts have different sums.
//! For two fakes among four bags, the amounts 1, 2, 4 and 7 will do.
//!
//! A backtracking search chooses the amounts from the largest down, since large amounts keep the sums of
//! sets of different sizes apart. Sets of numbers are stored as bit sets, so one shift finds all the
//! amounts that one sum rules out.
//!
//! It is called from `direct`, and only finds plans: a failure is not used as a lower bound.

use oddcoin_model::Puzzle;
use oddcoin_model::run::{Halt, Meter};

use super::code::{Code, Column};

/// The limit on a sum of amounts, and so on the length of the bit sets.
const LARGEST_SUM: usize = 1 << 14;
/// With more bags than this, the search is not tried.
const MOST_BAGS: u32 = 64;
/// Once a weighing is found, each attempt to find one with smaller amounts gets this many steps.
const STEPS_PER_SHRINK: u64 = 1_000_000;

/// Looks for the weighing, and then lowers its largest amount as far as a few short searches can.
pub(super) fn code(puzzle: &Puzzle, meter: &mut Meter) -> Option<Code> {
    let (bags, fakes) = (puzzle.coins() as usize, puzzle.most_fakes() as usize);
    let most = (puzzle.rules().most_load() as usize).min(LARGEST_SUM / fakes);
    if puzzle.coins() > MOST_BAGS || puzzle.case_count() > (most * fakes + 1) as u128 {
        return None;
    }
    let (mut best, mut stride) = (search(bags, fakes, most, meter)?, most / 2);
    while stride > 0 {
        let fewer = best[0].saturating_sub(stride);
        match search(bags, fakes, fewer, &mut Meter::new(meter.watch, STEPS_PER_SHRINK)) {
            Some(smaller) => best = smaller,
            None => stride /= 2,
        }
    }
    let mut columns = Column::empty_rounds(1, puzzle.coins());
    columns[0].loads = best.into_iter().rev().map(|amount| amount as i32).collect();
    Some(Code::new(columns))
}

/// Looks for one amount for each bag, none above `most`, and returns them in decreasing order.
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
    /// The amounts chosen so far, in decreasing order.
    amounts: Vec<usize>,
    /// The sum and the size of each set of fewer than `fakes` chosen amounts, the empty set included. These
    /// are the sets that a new amount can join.
    sums: Vec<(usize, usize)>,
    /// A bit for the sum of each set of at most `fakes` chosen amounts.
    taken: Vec<u64>,
    /// `free[n]` has a bit for each amount that is still a candidate to follow the first `n` chosen ones.
    free: Vec<Vec<u64>>,
}

impl Search {
    /// Tries each candidate for the next amount, largest first, while enough candidates are left for the
    /// remaining bags. Returns whether every bag got an amount.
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
            self.toggle_sums(amount, sets);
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
            self.toggle_sums(amount, sets);
        }
        Ok(false)
    }

    /// Flips the bits in `taken` for the sums of `amount` with the first `sets` entries of `sums`. A second
    /// call undoes the first.
    fn toggle_sums(&mut self, amount: usize, sets: usize) {
        for sum in self.sums[..sets].iter().map(|&(sum, _)| sum + amount) {
            self.taken[sum / 64] ^= 1 << (sum % 64);
        }
    }

    /// Computes `free[chosen + 1]` from `free[chosen]`. It drops each amount that, added to one of `sums`,
    /// would give a sum that is already taken.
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
