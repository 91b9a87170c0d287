//! Fakes of unknown size, as finitely many whole-number sizes.
//!
//! With sizes `a` and `b`, a balance shows the sign of `i·a + j·b`, where `i` and `j` count the
//! fakes of each sort on the left pan, less those on the right. That sign changes only where `a/b`
//! passes some `|j|/|i|`. So those ratios, with one from each gap between and beyond them, behave
//! in every weighing as all the real ratios do.
//!
//! Beside stated weights, one size `a` is compared with the true weights' part `t` of a lean. The sign
//! of `t + i·a` changes only where `a` passes some `|t|/|i|`, and the same holds of those.

use itertools::Itertools;
use num_integer::{gcd, lcm};

use super::CheckedSort;
use crate::english::with_commas;
use crate::error::{Error, Result};
use crate::limits;

/// The limit on `i·j`, about the number of ratios that a weighing can tell apart.
const MOST_RATIOS: u64 = 10_000;

/// A copy of `sort` whose fakes may be off by any of `sizes`, in each direction that the sort allows.
pub(super) fn sized(sort: &CheckedSort, sizes: &[i32]) -> CheckedSort {
    let natures = sort.natures.iter().cartesian_product(sizes);
    let natures = natures.map(|(&(offset, habit), size)| (offset.signum() * size, habit));
    CheckedSort { natures: natures.unique().collect(), ..sort.clone() }
}

/// Representative sizes for one sort of fake in a puzzle with true `weights`, where a pan weighs at most
/// `heaviest`. Returns `(unit, sizes)`: the sizes are whole numbers, in steps of `1 / unit` of a unit of
/// weight. They are the critical sizes `t / i`, and one size from the gap above each.
pub(super) fn beside(
    weights: &[i64],
    heaviest: i64,
    sort: &CheckedSort,
    take: u32,
) -> Result<(i64, Vec<i32>)> {
    let grid = weights.iter().copied().fold(0, gcd).max(1);
    let most_i = i64::from(sort.most.max(1)) * i64::from(take);
    // A light fake is off by less than its own weight, which is a critical size too.
    let largest = match sort.natures.iter().all(|nature| nature.0 < 0) {
        true => heaviest.min(weights.iter().fold(0, |a, &b| a.max(b)).saturating_mul(most_i)),
        false => heaviest,
    };
    let unit = (1..=most_i.min(30)).fold(1, lcm) * 2;
    if (largest / grid).saturating_mul(most_i) > MOST_RATIOS as i64
        || largest.saturating_mul(unit) >= limits::WEIGHT
        || most_i > 30
    {
        return Err(Error::too_large(
            "beside these weights, too many sizes of the fakes can be told apart; leave `weight` \
             out if the fakes are off by very little",
        ));
    }
    let leans = (0..=largest / grid).map(|t| t * grid * unit);
    let critical = leans.cartesian_product(1..=most_i).map(|(t, i)| (t / i) as i32);
    // `unit` is twice a multiple of every `i`, so critical sizes are even, and adding 1 lands in the gap
    // above.
    Ok((unit, critical.flat_map(|it| [it, it + 1]).sorted().dedup().skip(1).collect()))
}

/// The sorts once for each ratio of sizes that a weighing could tell from the others.
pub(super) fn with_every_ratio(sorts: &[CheckedSort], take: u32) -> Result<Vec<Vec<CheckedSort>>> {
    let sized = |sort: &CheckedSort, size: u64| sized(sort, &[size as i32]);
    let [first, second] = sorts else {
        return Ok(vec![sorts.iter().map(|sort| sized(sort, 1)).collect()]);
    };
    let [most_i, most_j] = [first, second].map(|sort| u64::from(sort.most) * u64::from(take));
    if most_i.saturating_mul(most_j) > MOST_RATIOS {
        return Err(Error::too_large(format!(
            "with unknown sizes, the most fakes of one sort times the most of the other, bags \
             counted in full, may be {} at most",
            with_commas(MOST_RATIOS)
        )));
    }
    Ok(ratios(most_i, most_j).map(|(a, b)| vec![sized(first, a), sized(second, b)]).collect())
}

/// Each critical ratio `a / b` as `(a, b)`, and one ratio from each gap. For the gap between `a / b` and
/// `c / d` that is the mediant `(a + c) / (b + d)`, which lies strictly between them.
fn ratios(most_i: u64, most_j: u64) -> impl Iterator<Item = (u64, u64)> {
    let critical = (1..=most_j).cartesian_product(1..=most_i).filter(|&(a, b)| gcd(a, b) == 1);
    let fence = critical.chain([(0, 1), (1, 0)]).sorted_by(|x, y| (x.0 * y.1).cmp(&(y.0 * x.1)));
    let with_gaps = fence.tuple_windows().flat_map(|(x, y)| [x, (x.0 + y.0, x.1 + y.1)]);
    with_gaps.skip(1)
}

#[cfg(test)]
mod tests {
    use super::ratios;

    #[test]
    fn one_fake_of_each_sort_is_smaller_equal_or_larger() {
        assert_eq!(ratios(1, 1).collect::<Vec<_>>(), [(1, 2), (1, 1), (2, 1)]);
    }

    #[test]
    fn two_of_one_sort_may_also_cancel_one_of_the_other() {
        assert_eq!(ratios(2, 1).collect::<Vec<_>>(), [(1, 3), (1, 2), (2, 3), (1, 1), (2, 1)]);
    }
}
