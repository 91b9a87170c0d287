//! Unreliable scales: what a case must assume of them to explain the results so far.
//!
//! For each set of scales that may be the broken ones, a case has some lies left or has run out.
//! That list is its [`Trust`]. A true result leaves it as it is, and a wrong one lowers it.

use indexmap::IndexSet;
use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::Errors;
use oddcoin_model::{Scales, limits};

/// A position in a [`TrustTable`].
pub(crate) type Trust = u16;

/// No assumption explains the results: the case is ruled out.
pub(crate) const RULED_OUT: Trust = 0;
/// No result has been wrong.
pub(crate) const FULL: Trust = 1;

const MOST_TRUSTS: u64 = 5_000;
/// From this many rounds on, the runs of results outnumber a `u128` and volumes prove nothing.
const HORIZON: usize = 81;

pub(crate) struct TrustTable {
    /// By trust and scale.
    after_wrong: Vec<Vec<Trust>>,
    /// By trust.
    tolerances: Vec<u32>,
    /// By trust; none if some trust has no such counterpart.
    eased: Vec<Trust>,
    /// By trust: a bit for each scale of which it assumes the same as of the one before.
    repeats: Vec<u32>,
    /// By rounds left and trust.
    volumes: Vec<Vec<u128>>,
    /// The results that a weighing can show besides the true one.
    wrong_results: u128,
}

impl TrustTable {
    pub fn new(scales: &Scales) -> Result<Self> {
        let faults: Vec<Vec<u32>> =
            (0..scales.count).combinations(scales.broken as usize).collect();
        // For each set of faults: the lies left plus one, or 0 if they have run out.
        let mut trusts =
            IndexSet::from([0, scales.lies as u8 + 1].map(|it| vec![it; faults.len()]));
        let mut after_wrong: Vec<Vec<Trust>> = Vec::new();
        while let Some(trust) = trusts.get_index(after_wrong.len()).cloned() {
            limits::check(trusts.len() as u64, MOST_TRUSTS, "ways or more for the scales to err")?;
            let lowered = (0..scales.count).map(|scale| {
                let cost = faults.iter().map(|broken| u8::from(!broken.contains(&scale)));
                let next = trust.iter().zip(cost).map(|(left, cost)| left.saturating_sub(cost));
                trusts.insert_full(next.collect()).0 as Trust
            });
            after_wrong.push(lowered.collect());
        }
        let wrong_results = scales.kind.signs().len().saturating_sub(1) as u128;
        let volumes = volumes(&after_wrong, wrong_results, scales);
        let mut tolerances = vec![0; after_wrong.len()];
        for _ in 0..scales.lies + scales.broken {
            let after =
                |&next: &Trust| if next == RULED_OUT { 0 } else { 1 + tolerances[next as usize] };
            tolerances =
                after_wrong.iter().map(|next| next.iter().map(after).min().unwrap_or(0)).collect();
        }
        let repeats = trusts.iter().map(|trust| {
            let is_repeat = |&scale: &u32| {
                let swap =
                    |&it: &u32| if it == scale { it - 1 } else { it + u32::from(it + 1 == scale) };
                let image =
                    |set: &Vec<u32>| faults.binary_search(&set.iter().map(swap).sorted().collect());
                faults
                    .iter()
                    .zip(trust)
                    .all(|(set, left)| image(set).is_ok_and(|at| trust[at] == *left))
            };
            (1..scales.count)
                .filter(|_| scales.broken > 0)
                .filter(is_repeat)
                .map(|scale| 1 << scale)
                .sum()
        });
        // With the one broken scale known, the others are honest.
        let eased = after_wrong
            .iter()
            .zip(&tolerances)
            .filter(|_| scales.broken == 0 || scales.lies + scales.broken == 1);
        let eased =
            eased.map(|(next, &spare)| if spare > 0 { next[0] } else { RULED_OUT }).collect();
        Ok(Self {
            eased,
            after_wrong,
            tolerances,
            repeats: repeats.collect(),
            volumes,
            wrong_results,
        })
    }

    /// One past the last trust.
    pub fn end(&self) -> Trust {
        self.after_wrong.len() as Trust
    }

    pub fn after_wrong(&self, trust: Trust, scale: u32) -> Trust {
        self.after_wrong[trust as usize][scale as usize]
    }

    /// So many wrong results leave a case possible, on whichever scales they are.
    pub fn tolerance(&self, trust: Trust) -> u32 {
        self.tolerances[trust as usize]
    }

    /// The trust of a case that keeps one wrong result in reserve, if it has one to keep.
    pub fn eased(&self, trust: Trust) -> Option<Trust> {
        self.eased.get(trust as usize).copied().filter(|&it| it != RULED_OUT)
    }

    pub fn most_tolerance(&self) -> u32 {
        self.tolerance(FULL)
    }

    /// Whether a trust stays as it is when this scale and the one before change places.
    pub fn is_repeat(&self, trust: Trust, scale: u32) -> bool {
        self.repeats[trust as usize] >> scale & 1 == 1
    }

    /// What is left after so many wrong results on each scale.
    pub fn after(&self, Errors(counts): Errors) -> Trust {
        let scales = (0..).zip(counts).flat_map(|(scale, count)| (0..count).map(move |_| scale));
        scales.fold(FULL, |trust, scale| self.after_wrong(trust, scale))
    }

    /// The fewest runs of results that one case of this trust can show in so many rounds.
    pub fn volume(&self, trust: Trust, rounds: u32) -> u128 {
        self.volumes[(rounds as usize).min(self.volumes.len() - 1)][trust as usize]
    }

    /// The same if the first round is on this scale alone; `None` leaves the choice open.
    pub fn volume_from(&self, first: Option<u32>, trust: Trust, rounds: u32) -> u128 {
        let (Some(scale), Some(later)) = (first, rounds.checked_sub(1)) else {
            return self.volume(trust, rounds);
        };
        let if_wrong = self.volume(self.after_wrong(trust, scale), later);
        self.volume(trust, later).saturating_add(if_wrong.saturating_mul(self.wrong_results))
    }
}

/// Berlekamp's volumes (*Block coding with noiseless feedback*, 1964), for any choice of scales.
///
/// Sound because any strategy can be filled up with idle weighings, whose results it ignores,
/// until every path makes all the rounds on all the scales allowed. Each weighing then shows its
/// true result or any wrong one, and the scale that gives the fewest runs is assumed.
fn volumes(after_wrong: &[Vec<Trust>], wrong_results: u128, scales: &Scales) -> Vec<Vec<u128>> {
    let one_more = |later: &[u128], scale: u32| -> Vec<u128> {
        let wrong = after_wrong.iter().map(|next| later[next[scale as usize] as usize]);
        later
            .iter()
            .zip(wrong)
            .map(|(a, b)| a.saturating_add(b.saturating_mul(wrong_results)))
            .collect()
    };
    let at_end = (0..after_wrong.len()).map(|trust| u128::from(trust != RULED_OUT as usize));
    let by_rounds = std::iter::successors(Some(at_end.collect::<Vec<_>>()), |later| {
        if scales.together {
            return Some((0..scales.count).fold(later.clone(), |v, scale| one_more(&v, scale)));
        }
        let by_scale = (0..scales.count).map(|scale| one_more(later, scale));
        by_scale.reduce(|a, b| a.iter().zip(b).map(|(&a, b)| a.min(b)).collect())
    });
    by_rounds.take(if scales.is_honest() { 1 } else { HORIZON + 1 }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_of(scale: &str) -> TrustTable {
        let toml = format!("coins = 3\nscale = {{ {scale} }}");
        TrustTable::new(oddcoin_model::Puzzle::from_toml(&toml).unwrap().scales()).unwrap()
    }

    #[test]
    fn one_lie_takes_up_a_hamming_ball() {
        let table = table_of("lies = 1");
        assert_eq!(table.volume(FULL, 4), 9);
        assert_eq!(table.after_wrong(table.after_wrong(FULL, 0), 0), RULED_OUT);
    }

    #[test]
    fn a_scale_known_to_be_broken_is_avoided() {
        let table = table_of("count = 3, broken = 1");
        let caught = table.after_wrong(FULL, 2);
        assert_eq!((table.after_wrong(caught, 2), table.volume(caught, 5)), (caught, 1));
    }
}
