//! The leans that a pattern's cases give a move, counted without visiting each deal.

use oddcoin_model::puzzle::{Parts, Share, choose, for_each_deal};
use oddcoin_model::run::{Halt, Meter};
use smallvec::SmallVec;

use crate::search::state::Packed;

/// Leans, each with its number of cases.
type Spread = SmallVec<[(Packed, u64); 12]>;

/// Visits the leans of all the deals with their cases. The groups
/// are independent, so equal leans are added up after each.
#[inline]
pub(crate) fn for_each_lean(
    shares: &[Share],
    parts: &[Parts],
    meter: &mut Meter,
    mut visit: impl FnMut(Packed, u64),
) -> Result<(), Halt> {
    // The groups that lie whole in one part only shift all the leans.
    let (mut shift, mut factor) = (0, 1_u64);
    let (mut spread, mut steps) = (Spread::new(), 1 + shares.len() / 2);
    for shares in shares.chunk_by(|a, b| a.group == b.group) {
        let (share, own_parts) = (shares[0], parts[shares[0].group as usize].as_slice());
        let mut of_group = Spread::new();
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
        steps += of_group.len() * spread.len().max(1) / 2;
        spread = if spread.is_empty() { of_group } else { convolved(&spread, &of_group) };
    }
    if spread.is_empty() {
        visit(shift, factor);
    }
    for &(lean, cases) in &spread {
        visit(lean + shift, cases.saturating_mul(factor));
    }
    meter.spend(steps)
}

#[inline]
fn convolved(first: &[(Packed, u64)], second: &[(Packed, u64)]) -> Spread {
    let mut sums = Spread::new();
    for &(lean, cases) in first {
        for &(other, ways) in second {
            let (lean, cases) = (lean + other, cases.saturating_mul(ways));
            // Where leans seldom meet, as with bags, looking for an equal one does not pay.
            match sums.iter_mut().take(24).find(|sum| sum.0 == lean) {
                Some(sum) => sum.1 = sum.1.saturating_add(cases),
                None => sums.push((lean, cases)),
            }
        }
    }
    sums
}
