//! Fakes of unknown size, as finitely many whole-number sizes.
//!
//! With sizes `a` and `b`, a balance shows the sign of `i·a + j·b`, where `i` and `j` count the
//! fakes of each sort on the left pan, less those on the right. That sign changes only where `a/b`
//! passes some `|j|/|i|`. So those ratios, with one from each gap between and beyond them, behave
//! in every weighing as all the real ratios do.

use itertools::Itertools;
use num_integer::gcd;

use super::patterns::CheckedSort;
use crate::english::with_commas;
use crate::error::{Error, Result};

/// The limit on `i·j`, about the number of ratios that a weighing can tell apart.
const MOST_RATIOS: u64 = 10_000;

/// The sorts once for each ratio of sizes that a weighing could tell from the others.
pub(super) fn with_every_ratio(sorts: &[CheckedSort], take: u32) -> Result<Vec<Vec<CheckedSort>>> {
    let sized = |sort: &CheckedSort, size: u64| {
        let offsets = sort.offsets.iter().map(|offset| offset.signum() * size as i32).unique();
        CheckedSort { offsets: offsets.collect(), ..sort.clone() }
    };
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

/// Each critical `(a, b)`, and the mediant of each two neighbours, which lies between them.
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
