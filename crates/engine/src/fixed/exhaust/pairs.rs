//! Cutting a search short where two hypotheses can no longer be told apart.

use itertools::Itertools;

use crate::fixed::code::Slot;
use crate::fixed::instance::Instance;
use crate::fixed::partition::{Hypothesis, Partition};

/// Larger blocks are not worth the square of their size.
const LARGEST_BLOCK: usize = 40;

/// Whether two hypotheses that share no answer must stay together through the `remaining`
/// weighings.
///
/// They part only if they differ in more results than both may lie, on scales that both trust. Each
/// such weighing holds a coin on which they disagree, and `chances` says in how many each coin can
/// lie.
pub(super) fn some_cannot_part(
    instance: &Instance,
    partition: &Partition,
    remaining: &[Slot],
    chances: &[usize],
) -> bool {
    let cannot_part = |a: &Hypothesis, b: &Hypothesis| {
        let trusted = remaining.iter().filter(|it| a.trusts(it.scale) && b.trusts(it.scale));
        let [of_a, of_b] = [a, b].map(|it| instance.cases.get(it.case as usize));
        let unshared = of_a.iter().merge_join_by(of_b, Ord::cmp).filter(|fake| !fake.is_both());
        let coins = unshared.map(|fake| fake.into_left().coin).dedup();
        let on_coins: usize = coins.map(|coin| chances[coin as usize]).sum();
        trusted.count().min(on_coins) <= usize::from(a.lies + b.lies)
            && !instance.share_an_answer([a.case, b.case].into_iter())
    };
    let mut small = partition.iter().filter(|block| block.len() <= LARGEST_BLOCK);
    small
        .any(|all| (0..all.len()).any(|i| all[..i].iter().any(|other| cannot_part(&all[i], other))))
}
