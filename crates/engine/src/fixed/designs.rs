//! Pooling designs: fixed plans for a few equal fakes on a scale with one pan, which are made without listing any
//! case.
//!
//! Each coin takes part in the same number of weighings, its *weight*, and two coins share only a few, their
//! *overlap*. If the weight is large enough for the overlap, the fakes cannot hide one another. The verifier has the
//! argument. There are two sources of such plans:
//!
//! - [`reed_solomon`] writes them down at once (Kautz and Singleton, 1964). With an overlap of 0, it weighs each coin
//!   alone.
//! - [`pack`] searches for them under a random symmetry. With an overlap of 1, the best that it finds are Steiner
//!   systems.
//!
//! It is called from `direct`, and only finds plans: a failure proves nothing.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use oddcoin_model::combinatorics::binomial;
use oddcoin_model::run::{Halt, Meter};
use oddcoin_model::{Puzzle, limits};

use super::code::{Code, Column};
use super::field::Field;
use super::unions::symmetry;

/// With more coins than this, the overlaps would take too long to verify.
pub(super) const MOST_COINS: u32 = 30_000;
/// A packing is given up after this many draws in a row have added nothing.
const MOST_MISSES: u32 = 20;

/// The weight that this overlap calls for.
fn weight(puzzle: &Puzzle, overlap: u32) -> u32 {
    let (fakes, lies) = (puzzle.most_fakes(), puzzle.scales().lies);
    let count_varies = puzzle.patterns().iter().any(|it| it.fake_count() < fakes);
    let against_fewer = if count_varies { (fakes - 1) * overlap + 2 * lies } else { 0 };
    1 + against_fewer.max(fakes * overlap + lies)
}

/// The code in which each coin takes part in the weighings that `word` gives.
fn code<W: Iterator<Item = u32>>(coins: u32, weighings: u32, word: impl Fn(u32) -> W) -> Code {
    let mut columns = Column::empty_rounds(weighings, coins);
    for coin in 0..coins {
        word(coin).for_each(|at| columns[at as usize].loads[coin as usize] = 1);
    }
    Code::new(columns)
}

/// The shortest plan from a Reed-Solomon code that keeps the limits on pans and uses.
///
/// The digits of a coin's number are the coefficients of a polynomial over a finite field. For each of some points
/// there is a weighing for each value, with the coins whose polynomials have that value there. Two polynomials agree
/// at no more points than their degree, which is therefore the overlap. The leading coefficient may serve as the value
/// at one further point.
pub(super) fn reed_solomon(puzzle: &Puzzle) -> Option<Code> {
    let (coins, repeats) = (puzzle.coins(), weight(puzzle, 0));
    let alone = |coin| (0..repeats).map(move |repeat| repeat * coins + coin);
    let alone = (repeats * coins <= limits::WEIGHINGS).then(|| code(coins, repeats * coins, alone));
    let pools_at_a_point = puzzle.rules().pan.map_or(1, |pan| coins.div_ceil(pan));
    let codes = iproduct!(1..=coins.ilog2(), [true, false]).filter_map(|(degree, uses_lead)| {
        let points = weight(puzzle, degree);
        let finite_points = points - u32::from(uses_lead);
        let sizes = finite_points.max(pools_at_a_point)..=limits::WEIGHINGS / points;
        let field =
            sizes.filter(|it| it.saturating_pow(degree + 1) >= coins).find_map(Field::new)?;
        let (field, size) = (&field, field.size);
        let word = |coin: u32| {
            let digits =
                move || (0..=degree).rev().map(move |it| coin / size.saturating_pow(it) % size);
            let value =
                move |point| digits().fold(0, |sum, it| field.add(field.times(sum, point), it));
            let values = (0..finite_points).map(value).chain(digits().take(uses_lead.into()));
            (0..).zip(values).map(move |(point, value)| point * size + value)
        };
        Some(code(coins, points * size, word))
    });
    codes.chain(alone).filter(|it| it.keeps_limits(puzzle)).min_by_key(Code::length)
}

/// Searches for a plan of at most `most` weighings, until the `meter` runs out. A word is a set of weighings.
pub(super) fn pack(puzzle: &Puzzle, most: u32, rng: &mut Rng, meter: &mut Meter) -> Option<Code> {
    let coins = puzzle.coins();
    // No `overlap + 1` weighings hold two coins, which limits the number of words.
    let has_room = |&overlap: &u32| {
        let sets = |of: u32| binomial(of.into(), (overlap + 1).into());
        sets(most) / sets(weight(puzzle, overlap)) >= u128::from(coins)
    };
    let is_allowed = |&it: &u32| puzzle.rules().uses.is_none_or(|uses| weight(puzzle, it) <= uses);
    let overlaps = (1..=2).filter(has_room).filter(is_allowed).collect_vec();
    loop {
        // A good packing of a few more weighings may be cut down to a better one than is found directly.
        let weighings = Some(most + rng.u32(..3)).filter(|it| (4..=u128::BITS).contains(it))?;
        let overlap = *rng.choice(&overlaps)?;
        let mut words = orbits(weighings, weight(puzzle, overlap), overlap, rng, meter).ok()?;
        if words.len() < coins as usize {
            continue;
        }
        while let Some(rarest) = (0..weighings)
            .map(|at| (words.iter().filter(|&word| word >> at & 1 == 1).count(), at))
            .filter(|&(count, _)| count > 0 && words.len() - count >= coins as usize)
            .min()
        {
            words.retain(|word| word >> rarest.1 & 1 == 0);
        }
        let word = |coin: u32| {
            let word = words[coin as usize];
            (0..weighings).filter(move |at| word >> at & 1 == 1)
        };
        meter.spend(10 * (weighings * coins) as usize).ok()?;
        let code = code(coins, weighings, word);
        if code.length() <= most && code.keeps_limits(puzzle) {
            return Some(code);
        }
    }
}

/// Draws a group of permutations of the weighings, and greedily adds random words with their whole orbits.
fn orbits(
    weighings: u32,
    weight: u32,
    overlap: u32,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<Vec<u128>, Halt> {
    let (group, mut order) = (symmetry(weighings, rng), (0..weighings).collect_vec());
    let (mut words, mut misses) = (Vec::<u128>::new(), 0);
    meter.spend(group.len() * order.len())?;
    while misses < MOST_MISSES {
        meter.spend(order.len() * (2 + words.len() / 2))?;
        rng.shuffle(&mut order);
        let mut word = 0_u128;
        for larger in order.iter().map(|at| 1 << at) {
            let fits = |other: &u128| ((word | larger) & other).count_ones() <= overlap;
            if word.count_ones() < weight && words.iter().all(fits) {
                word |= larger;
            }
        }
        // The words so far are symmetric, so the images of this one fit them as well as it does.
        let members = order.iter().filter(|&at| word >> at & 1 == 1).collect_vec();
        let orbit = group.iter().map(|to| members.iter().map(|&&at| 1 << to[at as usize]).sum());
        let fits = |image: u128| image == word || (image & word).count_ones() <= overlap;
        misses += 1;
        if word.count_ones() == weight && orbit.clone().all(fits) {
            words.extend(orbit.unique());
            misses = 0;
        }
    }
    Ok(words)
}
