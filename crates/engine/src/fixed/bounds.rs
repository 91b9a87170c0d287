//! Lower bounds on the length of a fixed plan, proved by counting runs of results.
//!
//! [`counting`] runs once before the searches start. For each length in turn it tries these arguments, and
//! the bound is the first length that none of them rules out:
//!
//! - The information bound: different answers need different runs, so there must be as many runs as
//!   answers.
//! - The sphere-packing bound: on unreliable scales each answer takes up many runs. See
//!   [`trusted_weighings`].
//! - Limits on pans and uses allow only runs with few tilts, and those may be too few. See [`TiltBound`].
//! - Small pans may not have room to weigh each coin often enough. See [`placements_needed`].
//! - Plotkin's bound: the runs of different answers must differ in many places. See [`are_too_close`].
//!
//! Each argument needs every case to have exactly one right answer. For other puzzles the number of answers
//! is taken to be 1, which rules nothing out.

use oddcoin_model::combinatorics::{runs_with, runs_with_at_most};
use oddcoin_model::puzzle::{Pattern, Share, mirrored};
use oddcoin_model::{Puzzle, Reason, limits};
use rustc_hash::FxHashMap;

use super::instance::Instance;
use crate::finding::Finding;
use crate::scope;

/// With more cases than this, [`placements_needed`] does not look for cases that differ in one coin.
const MOST_COMPARED: usize = 200_000;

/// The lower bound that follows from `obstacle`, which returns a reason if a number of rounds is too small.
/// It is the first length without such a reason, and comes with the reason against one round fewer.
pub(super) fn least_length(obstacle: impl Fn(u32) -> Option<Reason>) -> Finding {
    let refuted = (0..=limits::WEIGHINGS).map_while(|rounds| Some((rounds + 1, obstacle(rounds)?)));
    let (length, reason) = refuted.last().unwrap_or((0, Reason::Trivial));
    Finding::bound(length, reason)
}

/// The best lower bound that the arguments of this module give.
pub(super) fn counting(instance: &Instance) -> Finding {
    if !instance.puzzle.is_in(scope::runs_of_a_plan) {
        return Finding::bound(0, Reason::Trivial);
    }
    let answers = instance.labels.as_ref().map_or(1, |labels| labels.count as u128);
    let results = u128::from(instance.puzzle.most_readings());
    let (tilt_bound, lies) = (TiltBound::of(instance, answers), instance.puzzle.scales().lies);
    let (placements_needed, pans) =
        (placements_needed(instance), instance.puzzle.scales().pans_of_each() as u64);
    least_length(|rounds| {
        let weighings = rounds * instance.puzzle.scales().at_once();
        let outcomes = results.saturating_pow(weighings);
        if answers > outcomes {
            return Some(Reason::counting(answers, outcomes));
        }
        let packing = trusted_weighings(instance, rounds).filter(|_| answers > 1).map(|trusted| {
            let each = runs_with_at_most(lies, trusted, results);
            (answers.saturating_mul(each), results.saturating_pow(trusted))
        });
        let tilt_bound = tilt_bound.as_ref().map(|it| (it.needed, it.runs(weighings)));
        if let Some((needed, outcomes)) = packing.into_iter().chain(tilt_bound).find(|(a, b)| a > b)
        {
            return Some(Reason::volume(needed, outcomes));
        }
        let room = (instance.pan() as u64).saturating_mul(pans * u64::from(weighings));
        if placements_needed > room {
            return Some(Reason::handling(placements_needed, room));
        }
        let distance = 2 * lies + 1;
        are_too_close(answers, trusted_weighings(instance, rounds)?, distance, results)
            .then_some(Reason::distance(answers, distance))
    })
}

/// A lower bound on how many times coins are put on a pan, over the whole plan. It is computed only for
/// unreliable scales with a limit on the pans, and is 0 otherwise.
///
/// Two cases that differ in just one coin give the same true result in every weighing without that coin.
/// Between them they can explain away `2 * lies` results as lies, and at least `2 * broken` more as coming
/// from broken scales. So if their answers differ, the coin must be weighed at least
/// `2 * (lies + broken) + 1` times.
fn placements_needed(instance: &Instance) -> u64 {
    let scales = instance.puzzle.scales();
    let is_served = !scales.is_honest()
        && instance.puzzle.rules().pan.is_some()
        && instance.cases.len() <= MOST_COMPARED;
    let Some(labels) = instance.labels.as_ref().filter(|_| is_served) else { return 0 };
    let label = |case: u32| labels.of_case[case as usize];
    let of_cases: FxHashMap<_, _> = instance.cases.iter().zip(&labels.of_case).collect();
    let matters = |(coin, cases): &(usize, &Vec<(u32, i32)>)| {
        let mut seen = FxHashMap::default();
        cases.iter().any(|&(case, _)| {
            let fakes = instance.cases.get(case as usize).iter().copied();
            let others: Vec<_> = fakes.filter(|fake| fake.coin as usize != *coin).collect();
            of_cases.get(&others[..]).is_some_and(|&&genuine| genuine != label(case))
                || *seen.entry(others).or_insert(label(case)) != label(case)
        })
    };
    let coins = instance.cases_of.iter().enumerate().filter(matters).count() as u64;
    coins * u64::from(2 * (scales.lies + scales.broken) + 1)
}

/// Plotkin's bound (1960). Returns true if it shows that no `runs` runs of length `weighings` differ
/// pairwise in at least `distance` places, when a weighing has `results` possible results.
///
/// Add up the differences over all pairs of runs. The total must be at least `distance` for each pair, and
/// one weighing contributes the most if it shares the runs evenly among its results.
///
/// The test is repeated on shortened codes. At least `runs / results` of the runs agree on the first
/// weighing, so they must keep their distance in the other weighings alone, and so on.
fn are_too_close(runs: u128, weighings: u32, distance: u32, results: u128) -> bool {
    let pairs = |runs: u128| runs * runs.saturating_sub(1) / 2;
    let shares = std::iter::successors(Some(runs), |runs| Some(runs.div_ceil(results)));
    (0..=weighings).rev().zip(shares).any(|(left, runs)| {
        let (fair, larger) = (runs / results, runs % results);
        let together = larger * pairs(fair + 1) + (results - larger) * pairs(fair);
        u128::from(left) * (pairs(runs) - together) < u128::from(distance) * pairs(runs)
    })
}

/// On unreliable scales: the weighings that must make a code for the lies alone, to which the
/// sphere-packing bound (Hamming, 1950) and Plotkin's apply.
///
/// Take two cases with different answers. One may have `broken` scales at fault, and the other as
/// many more, so between them they explain any results at all on any `2 * broken` scales. The
/// weighings on the remaining scales must therefore tell the two apart, and each may still meet
/// `lies` wrong results there. So on those weighings alone, every answer owns all the runs within
/// `lies` changes of its true run, and no two answers share one.
///
/// That holds whichever scales are set aside, so set aside those that the plan uses most. No plan
/// leaves more weighings on the others than one that uses all scales evenly, and more weighings
/// never make the runs fit worse. Hence a length that fails in the even layout fails in all.
fn trusted_weighings(instance: &Instance, rounds: u32) -> Option<u32> {
    let scales = instance.puzzle.scales();
    let layout = (!scales.is_honest()).then(|| instance.even_layout(rounds))?;
    Some(layout.iter().filter(|slot| slot.scale >= 2 * scales.broken).count() as u32)
}

/// A bound for a balance that needs equally many coins on both pans.
///
/// Such a weighing truly tilts only if it holds a fake. So a limit on uses limits the tilts in one run, and
/// a limit on pans limits the number of cases in which one weighing tilts. Cases with different answers
/// need different true runs, since the scales may make no error at all. A length is ruled out if too few
/// different runs can be made from the available tilts.
struct TiltBound {
    /// The number of different true runs that the cases must give.
    needed: u128,
    /// The most tilts in one run.
    per_run: u64,
    /// The most cases in which one weighing tilts.
    per_weighing: u128,
}

impl TiltBound {
    fn of(instance: &Instance, answers: u128) -> Option<Self> {
        let puzzle = instance.puzzle;
        let scales_per_bag = puzzle.scales().at_once().min(puzzle.rules().take);
        let per_coin = u64::from(instance.uses()) * u64::from(scales_per_bag);
        let busiest = instance.cases_of.iter().map(Vec::len).max().unwrap_or(0) as u128;
        // A case and its mirror image give opposite runs, which differ unless both are all even. If
        // the two always have the same answer, every answer but one therefore needs two runs.
        let has_mirrored_answers = instance.labels.is_some() && is_its_own_mirror(puzzle);
        (instance.needs_equal_pans).then(|| Self {
            needed: if has_mirrored_answers { 2 * answers - 1 } else { answers },
            per_run: u64::from(puzzle.most_fakes()).saturating_mul(per_coin),
            per_weighing: busiest * 2 * instance.pan() as u128,
        })
    }

    /// An upper bound on the number of different true runs. All the runs together have at most
    /// `per_weighing * weighings` tilts, and that supply goes furthest if it is spent on the runs with the
    /// fewest tilts first.
    fn runs(&self, weighings: u32) -> u128 {
        let mut tilts_left = self.per_weighing * u128::from(weighings);
        let mut runs = 1;
        for tilts in 1..=self.per_run.min(weighings.into()) as u32 {
            let more = runs_with(tilts, weighings, 3).min(tilts_left / u128::from(tilts));
            tilts_left -= more * u128::from(tilts);
            runs += more;
        }
        runs
    }
}

/// Whether exchanging light and heavy turns every case into a case of the puzzle with the same answer.
fn is_its_own_mirror(puzzle: &Puzzle) -> bool {
    let (patterns, question) = (puzzle.patterns(), puzzle.question());
    let has_image = |shares: &[Share]| {
        let image = mirrored(shares);
        patterns.binary_search_by(|it| it.shares().cmp(&image)).is_ok()
            && question.key(&image) == question.key(shares)
    };
    puzzle.is_in(scope::mirror)
        && !question.asks_directions()
        && patterns.iter().map(Pattern::shares).all(has_image)
}

#[cfg(test)]
mod tests {
    use super::are_too_close;

    #[test]
    fn known_ternary_codes_pass_and_larger_ones_fail() {
        // The length, minimum distance and size of codes that exist, among them the repetition code, the
        // tetracode and the ternary Golay code.
        for (weighings, distance, runs) in
            [(5, 5, 3), (4, 3, 9), (6, 5, 4), (8, 5, 27), (11, 5, 729)]
        {
            assert!(!are_too_close(runs, weighings, distance, 3));
        }
        for (weighings, distance, runs) in [(5, 5, 4), (4, 3, 10), (6, 5, 5), (8, 5, 37), (2, 3, 2)]
        {
            assert!(are_too_close(runs, weighings, distance, 3));
        }
    }
}
