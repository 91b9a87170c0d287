//! From a code to its plan: the rounds, and the answer to each run of results.

use itertools::Itertools;
use oddcoin_model::english::with_commas;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::Errors;
use oddcoin_model::run::Watch;
use oddcoin_model::{Plan, Puzzle, Scales, limits};
use rayon::prelude::*;

use super::code::{Code, Slot};
use super::memory;

/// The limit on the results in a table, counted over all its rows.
const MOST_READINGS: usize = 150_000_000;
/// The clock is read once in so many rows.
const ROWS_BETWEEN_LOOKS: usize = 1 << 12;

/// The plan, unless it is too late for it. For a summary it has no table.
pub(super) fn plan(puzzle: &Puzzle, code: &Code, watch: &Watch) -> Result<Option<Plan>> {
    code.check_size()?;
    memory::check(puzzle, code.length(), &watch.options)?;
    if watch.options.is_summary && code.length() > 0 {
        return Plan::new(code.rounds(), Vec::new()).map(Some);
    }
    let (cases, columns) = (puzzle.list_cases()?, code.columns());
    let slots = columns.iter().map(|column| column.slot).collect_vec();
    let most_rows = (limits::LISTED_CASES as usize).min(MOST_READINGS / slots.len().max(1));
    let errors = errors(puzzle.scales(), &slots, most_rows / cases.len()).ok_or_else(|| {
        Error::too_large(format!(
            "the table of a plan with {} weighings would pass the limit of {} rows",
            slots.len(),
            with_commas(most_rows as u64)
        ))
    })?;
    let rounds = code.rounds();
    let true_leans =
        rounds.iter().flat_map(|it| &it[..]).map(|it| puzzle.true_lean(it)).collect_vec();
    let row = |index: usize| {
        let (case, error) = (index / errors.len(), &errors[index % errors.len()]);
        let run = itertools::izip!(columns, &true_leans, error).map(|(column, lean, &steps)| {
            let truth = puzzle.reading_at(lean + column.shift(cases.get(case)));
            puzzle.scales().kind.turned(truth, steps.into())
        });
        (run.collect_vec(), case)
    };
    let in_time = |index: usize| {
        (!index.is_multiple_of(ROWS_BETWEEN_LOOKS) || !watch.is_overdue()).then(|| row(index))
    };
    let rows: Option<Vec<_>> =
        (0..cases.len() * errors.len()).into_par_iter().map(in_time).collect();
    let Some(mut rows) = rows else { return Ok(None) };
    sort_in_time(&mut rows, watch);
    if watch.is_overdue() {
        return Ok(None);
    }
    let table = rows.chunk_by_mut(|a, b| a.0 == b.0).map(|same_run| {
        let answer = puzzle.shared_answer(same_run.iter().map(|&(_, case)| cases.get(case)));
        let answer = answer.ok_or_else(|| Error::internal("a run of results has no answer"))?;
        Ok((std::mem::take(&mut same_run[0].0), answer))
    });
    Plan::new(rounds, table.try_collect()?).map(Some)
}

/// Sorts half by half, and stops once `watch` is overdue. One sort of millions of rows takes seconds.
fn sort_in_time<T: Ord + Send>(rows: &mut [T], watch: &Watch) {
    if rows.len() <= ROWS_BETWEEN_LOOKS {
        rows.sort_unstable();
    } else if !watch.is_overdue() {
        let (lower, _, upper) = rows.select_nth_unstable(rows.len() / 2);
        rayon::join(|| sort_in_time(lower, watch), || sort_in_time(upper, watch));
    }
}

/// Every way that the scales may err in these weighings, unless there are more than `most`.
///
/// An error says by how many steps each true result is [turned](oddcoin_model::ScaleKind::turned).
pub(super) fn errors(scales: &Scales, slots: &[Slot], most: usize) -> Option<Vec<Vec<u8>>> {
    let mut all = vec![(Vec::new(), Errors::default())];
    for slot in slots {
        let longer = all.iter().flat_map(|(earlier, errors)| {
            let shown = scales.may_show(slot.scale, scales.kind.reading(0), *errors);
            (0..).zip(shown).map(|(steps, (_, errors))| ([&earlier[..], &[steps]].concat(), errors))
        });
        all = Some(longer.take(most + 1).collect_vec()).filter(|all| all.len() <= most)?;
    }
    Some(all.into_iter().map(|(steps, _)| steps).collect())
}
