//! Counts how many cases of a pattern give each lean under a move. This is the inner loop of the
//! [tally](super::tally).
//!
//! A pattern with fakes in several groups can have very many deals, but few different leans. The fakes of
//! each group are picked independently, and their leans add up. So the distribution of leans is computed
//! for each group alone, and these are combined by convolution, like the sum of several dice. The counts
//! are exact, except that they saturate at `u64::MAX`.

use oddcoin_model::puzzle::{Parts, Share, choose, for_each_deal};
use oddcoin_model::run::{Halt, Meter};
use smallvec::SmallVec;

use crate::search::state::Packed;

/// A distribution of leans: each lean with its number of cases. A lean may be listed more than once.
type Distribution = SmallVec<[(Packed, u64); 12]>;

/// Calls `visit` with each lean that the fakes of `shares` can add, and its number of cases. A lean may be
/// visited more than once, with a portion of its cases each time. Only the cases whose fakes all lie in
/// `parts` are counted.
#[inline]
pub(crate) fn for_each_lean(
    shares: &[Share],
    parts: &[Parts],
    meter: &mut Meter,
    mut visit: impl FnMut(Packed, u64),
) -> Result<(), Halt> {
    // A group with one share and one part has a single lean. It only shifts all the leans and multiplies
    // all the counts.
    let (mut shift, mut factor) = (0, 1_u64);
    let (mut distribution, mut steps) = (Distribution::new(), 1 + shares.len() / 2);
    for shares in shares.chunk_by(|a, b| a.group == b.group) {
        let (share, own_parts) = (shares[0], parts[shares[0].group as usize].as_slice());
        let mut of_group = Distribution::new();
        match (shares.len(), own_parts) {
            (1, [part]) if share.count <= part.count => {
                shift += part.load * share.push() * i64::from(share.count);
                factor = factor.saturating_mul(choose(part.count, share.count));
                continue;
            }
            (1, _) if share.count == 1 => {
                for part in own_parts {
                    of_group.push((part.load * share.push(), part.count.into()));
                }
            }
            _ => for_each_deal(shares, parts, |deal| {
                of_group.push((deal.lean, deal.cases));
                meter.spend(2)
            })?,
        }
        if of_group.is_empty() {
            return meter.spend(steps);
        }
        steps += of_group.len() * distribution.len().max(1) / 2;
        distribution =
            if distribution.is_empty() { of_group } else { convolved(&distribution, &of_group) };
    }
    if distribution.is_empty() {
        visit(shift, factor);
    }
    for &(lean, cases) in &distribution {
        visit(lean + shift, cases.saturating_mul(factor));
    }
    meter.spend(steps)
}

/// The distribution of the sum of two independent leans.
#[inline]
fn convolved(first: &[(Packed, u64)], second: &[(Packed, u64)]) -> Distribution {
    let mut sums = Distribution::new();
    for &(lean, cases) in first {
        for &(other, ways) in second {
            let (lean, cases) = (lean + other, cases.saturating_mul(ways));
            // Only the first sums are searched for an equal lean. If there are many, as with bags, they
            // seldom coincide and a full search does not pay.
            match sums.iter_mut().take(24).find(|sum| sum.0 == lean) {
                Some(sum) => sum.1 = sum.1.saturating_add(cases),
                None => sums.push((lean, cases)),
            }
        }
    }
    sums
}
