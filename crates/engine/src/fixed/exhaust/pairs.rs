//! Prunes the exhaustive search when some pair of hypotheses can no longer be separated.
//!
//! A plan must separate any two hypotheses of a block that share no answer. The counting in `room` can miss
//! that this has become impossible: the remaining weighings may be on scales that one of the two takes to
//! be broken, or the coins in which they differ may be nearly used up.

use itertools::Itertools;

use crate::fixed::code::Slot;
use crate::fixed::instance::Instance;
use crate::fixed::partition::{Hypothesis, Partition};

/// Larger blocks are skipped, since the work grows with the square of a block's size. Skipping one only
/// prunes less.
const LARGEST_BLOCK: usize = 40;

/// Whether two hypotheses of a block that share no answer will fit a common run, whatever is weighed in the
/// `remaining` slots.
///
/// To be separated, their true results must differ in more weighings than they have lies left together,
/// counting only scales that both trust. Each such weighing holds a coin in which the two cases differ.
/// `weighings_left` gives, for each coin, an upper bound on the remaining weighings that can hold it.
pub(super) fn some_are_inseparable(
    instance: &Instance,
    partition: &Partition,
    remaining: &[Slot],
    weighings_left: &[usize],
) -> bool {
    let are_inseparable = |a: &Hypothesis, b: &Hypothesis| {
        let trusted = remaining.iter().filter(|it| a.trusts(it.scale) && b.trusts(it.scale));
        let [of_a, of_b] = [a, b].map(|it| instance.cases.get(it.case as usize));
        let unshared = of_a.iter().merge_join_by(of_b, Ord::cmp).filter(|fake| !fake.is_both());
        let coins = unshared.map(|fake| fake.into_left().coin).dedup();
        let on_coins: usize = coins.map(|coin| weighings_left[coin as usize]).sum();
        trusted.count().min(on_coins) <= usize::from(a.lies + b.lies)
            && !instance.share_an_answer([a.case, b.case].into_iter())
    };
    let mut small = partition.iter().filter(|block| block.len() <= LARGEST_BLOCK);
    small.any(|all| {
        (0..all.len()).any(|i| all[..i].iter().any(|other| are_inseparable(&all[i], other)))
    })
}
