//! Whether all coins weigh the same, when any number of them may be fake alike (Kozlov and Vu, 1997).
//!
//! Make `k + 1` heaps, and `k` independent weighings of whole heaps. The pans are even in them all only
//! if the heaps' fakes are in the same ratio as their sizes. If the sizes have no common divisor, that
//! leaves no fakes, or all. So any weighings will do whose ratio adds up to the number of coins.

use fastrand::Rng;
use num_integer::gcd;
use oddcoin_model::Puzzle;
use oddcoin_model::run::Meter;

use crate::fixed::code::{Code, Column};

/// The verifier meets every count of fakes in every heap, so there must not be too many.
const MOST_PATTERNS: u64 = 3_000_000;
const MOST_ROUNDS: usize = 6;

/// For each weighing, the load of each heap.
type Loads = [[i64; MOST_ROUNDS + 1]; MOST_ROUNDS];

/// A random walk over the loads of so many weighings, towards the right sum.
pub(in crate::fixed) fn code(puzzle: &Puzzle, rounds: u32, meter: &mut Meter) -> Option<Code> {
    let (weighings, coins) = (rounds as usize, i64::from(puzzle.coins()));
    let fewest_patterns = (coins as u64 / u64::from(rounds + 2)).saturating_pow(rounds + 1);
    if weighings > MOST_ROUNDS || fewest_patterns > MOST_PATTERNS {
        return None;
    }
    let mut rng = Rng::with_seed(meter.watch.options.seed ^ meter.allowance);
    let (mut loads, mut miss) = (Loads::default(), i64::MAX);
    loop {
        meter.spend(8 + weighings.pow(3) / 2).ok()?;
        let mut next = loads;
        next[rng.u32(..rounds) as usize][rng.u32(..=rounds) as usize] = rng.i64(-1..=1);
        let ratio = ratio(next, weighings);
        let off =
            ratio.map_or(i64::MAX, |it| (it.iter().map(|it| it.abs()).sum::<i64>() - coins).abs());
        if let Some(ratio) = ratio.filter(|_| off == 0) {
            let patterns: u64 = ratio.iter().map(|size| size.unsigned_abs() + 1).product();
            return (patterns <= MOST_PATTERNS).then(|| heaps(&next, &ratio, rounds));
        } else if off.saturating_sub(miss)
            <= i64::from(rng.u32(..).leading_zeros()) * (1 + coins / 16)
        {
            (loads, miss) = (next, off);
        }
    }
}

/// A heap whose size is negative changes pans.
fn heaps(loads: &Loads, ratio: &[i64], rounds: u32) -> Code {
    let mut columns = Column::in_turn(rounds, 0);
    for (column, loads) in columns.iter_mut().zip(loads) {
        for (load, size) in loads.iter().zip(ratio) {
            column.loads.extend((0..size.abs()).map(|_| (load * size.signum()) as i32));
        }
    }
    Code::new(columns)
}

/// The least sizes that even out all the pans, by elimination without fractions (Bareiss, 1968).
/// `None` unless the first `weighings` heaps make the weighings independent.
fn ratio(mut loads: Loads, weighings: usize) -> Option<[i64; MOST_ROUNDS + 1]> {
    let mut pivot = 1;
    for at in 0..weighings {
        let chosen = (at..weighings).find(|&row| loads[row][at] != 0)?;
        loads.swap(at, chosen);
        let leading = loads[at];
        for row in (0..weighings).filter(|&row| row != at) {
            let factor = loads[row][at];
            for heap in at..=weighings {
                loads[row][heap] =
                    (loads[row][heap] * leading[at] - factor * leading[heap]) / pivot;
            }
        }
        pivot = leading[at];
    }
    let mut sizes = [0; MOST_ROUNDS + 1];
    (0..weighings).for_each(|heap| sizes[heap] = loads[heap][weighings]);
    sizes[weighings] = -pivot;
    let divisor = sizes.into_iter().fold(0, gcd);
    Some(sizes.map(|size| size / divisor))
}
