//! Lower bounds by counting runs of results.

use super::instance::Instance;
use crate::combinatorics::{runs_with, runs_with_at_most};
use crate::engine::scope;
use crate::puzzle::{Pattern, Share, mirrored};
use crate::solution::Finding;
use crate::{Puzzle, Reason, limits};

/// The least length that meets no obstacle, with the obstacle to the one before.
pub(super) fn least_length(obstacle: impl Fn(u32) -> Option<Reason>) -> Finding {
    let refuted = (0..=limits::WEIGHINGS).map_while(|rounds| Some((rounds + 1, obstacle(rounds)?)));
    let (length, reason) = refuted.last().unwrap_or((0, Reason::Trivial));
    Finding::bound(length, reason)
}

/// The best bound by counting. It needs one right answer in each case.
pub(super) fn counting(instance: &Instance) -> Finding {
    let answers = instance.labels.as_ref().map_or(1, |labels| labels.count as u128);
    let results = u128::from(instance.puzzle.most_readings());
    let reach = Reach::of(instance, answers);
    least_length(|rounds| {
        let weighings = rounds * instance.puzzle.scales().at_once();
        let outcomes = results.saturating_pow(weighings);
        if answers > outcomes {
            return Some(Reason::Counting { answers, outcomes });
        }
        let packing = (answers > 1).then(|| packing(instance, rounds, answers));
        let reach = reach.as_ref().map(|reach| (reach.needed, reach.runs(weighings)));
        let (needed, outcomes) = packing.flatten().into_iter().chain(reach).find(|(a, b)| a > b)?;
        Some(Reason::Volume { needed, outcomes })
    })
}

/// The sphere-packing bound (Hamming, 1950): the runs that the answers take up on unreliable
/// scales, and the runs that there are.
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
fn packing(instance: &Instance, rounds: u32, answers: u128) -> Option<(u128, u128)> {
    let scales = instance.puzzle.scales();
    if scales.is_honest() {
        return None;
    }
    let layout = instance.even_layout(rounds);
    let trusted = layout.iter().filter(|slot| slot.scale >= 2 * scales.broken).count() as u32;
    let results = u128::from(instance.puzzle.most_readings());
    let each = runs_with_at_most(scales.lies, trusted, results);
    Some((answers.saturating_mul(each), results.saturating_pow(trusted)))
}

/// Equal pans truly tilt only if they hold a fake, so limits on pans and uses leave few tilts.
/// Cases with different answers need different true runs, as the scales may well make no error.
struct Reach {
    /// The different true runs that the cases must give.
    needed: u128,
    /// The most tilts in one run.
    per_run: u64,
    /// The most cases in which one weighing tilts.
    per_weighing: u128,
}

impl Reach {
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

    /// The most different runs: those with the fewest tilts, while the tilts last.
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

/// Whether each case is still one, and has the same answers, with light and heavy exchanged.
fn is_its_own_mirror(puzzle: &Puzzle) -> bool {
    let (patterns, question) = (puzzle.patterns(), puzzle.goal().question());
    let has_image = |shares: &[Share]| {
        let image = mirrored(shares);
        patterns.binary_search_by(|it| it.shares().cmp(&image)).is_ok()
            && question.key(&image) == question.key(shares)
    };
    puzzle.is_in(scope::mirror)
        && !question.asks_directions()
        && patterns.iter().map(Pattern::shares).all(has_image)
}
