//! Plans that test whether all coins weigh the same, when any number of them may be fakes with one common
//! offset (Kozlov and Vu, 1997).
//!
//! Split the coins into `k + 1` heaps, and make `k` linearly independent weighings of whole heaps, each
//! with equally many coins on both pans. If they all balance, the numbers of fakes in the heaps solve the
//! same `k` equations as the heaps' sizes, and so are proportional to the sizes. If the sizes have no
//! common divisor, this leaves only two possibilities: no coin is fake, or all are. The caller,
//! `fixed/direct.rs`, uses this only for puzzles that rule out the second.
//!
//! For example, take heaps A, B and C of 1, 1 and 2 coins, and weigh A against B, and then A and B
//! against C. Both balance only if the heaps hold 0, 0 and 0 fakes, or 1, 1 and 2.
//!
//! The weighings determine the sizes, so the task is to find weighings whose sizes add up to the number
//! of coins. A random local search does that. A failure proves nothing.

use fastrand::Rng;
use num_integer::gcd;
use oddcoin_model::Puzzle;
use oddcoin_model::run::Meter;

use crate::fixed::code::{Code, Column};

/// The limit on the number of ways to choose a count of fakes for each heap. The verifier has to go
/// through them all.
const MOST_PATTERNS: u64 = 3_000_000;
/// The most weighings that are tried. It fixes the size of [`Loads`].
const MOST_ROUNDS: usize = 6;

/// For each weighing, the load of each heap.
type Loads = [[i64; MOST_ROUNDS + 1]; MOST_ROUNDS];

/// Looks for such a plan of `rounds` weighings by a random walk, which changes one load at a time.
///
/// The walk tries to close the gap between the sum of the heaps' sizes and the number of coins. It
/// accepts a wider gap with a probability that falls exponentially with the increase. Returns `None` if
/// the `meter` runs out, or if the plan would be too costly to verify.
pub(in crate::fixed) fn code(puzzle: &Puzzle, rounds: u32, meter: &mut Meter) -> Option<Code> {
    let (weighings, coins) = (rounds as usize, i64::from(puzzle.coins()));
    let fewest_patterns = (coins as u64 / u64::from(rounds + 2)).saturating_pow(rounds + 1);
    if weighings > MOST_ROUNDS || fewest_patterns > MOST_PATTERNS {
        return None;
    }
    let mut rng = Rng::with_seed(meter.watch.options.seed ^ meter.allowance);
    let (mut loads, mut current_gap) = (Loads::default(), i64::MAX);
    loop {
        meter.spend(8 + weighings.pow(3) / 2).ok()?;
        let mut next = loads;
        next[rng.u32(..rounds) as usize][rng.u32(..=rounds) as usize] = rng.i64(-1..=1);
        let ratio = ratio(next, weighings);
        let gap =
            ratio.map_or(i64::MAX, |it| (it.iter().map(|it| it.abs()).sum::<i64>() - coins).abs());
        if let Some(ratio) = ratio.filter(|_| gap == 0) {
            let patterns: u64 = ratio.iter().map(|size| size.unsigned_abs() + 1).product();
            return (patterns <= MOST_PATTERNS).then(|| heaps(&next, &ratio, rounds));
        } else if gap.saturating_sub(current_gap)
            <= i64::from(rng.u32(..).leading_zeros()) * (1 + coins / 16)
        {
            (loads, current_gap) = (next, gap);
        }
    }
}

/// Writes out the code, with the given size for each heap. A negative size stands for a heap of that many
/// coins that lies on the opposite pan in every weighing.
fn heaps(loads: &Loads, ratio: &[i64], rounds: u32) -> Code {
    let mut columns = Column::empty_rounds(rounds, 0);
    for (column, loads) in columns.iter_mut().zip(loads) {
        for (load, size) in loads.iter().zip(ratio) {
            column.loads.extend((0..size.abs()).map(|_| (load * size.signum()) as i32));
        }
    }
    Code::new(columns)
}

/// The integer sizes of the heaps, without a common divisor, that put equally many coins on both pans in
/// every weighing. Sizes may be negative.
///
/// They are found by fraction-free Gaussian elimination (Bareiss, 1968). Returns `None` if the square
/// matrix of the first `weighings` heaps is singular.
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
