//! The [row prover](super)'s pass over all the moves of a set of rows. It backtracks over a cut for each
//! row, the largest rows first.
//!
//! The cuts chosen so far give a subset of each outcome. If one of those is refuted, so is every way to cut
//! the remaining rows. If no move gets beyond the first few rows, those rows alone are refuted. Only they
//! are stored, so that the refutation serves as many other sets as it can.
//!
//! A move whose outcomes are not decided within an allowance of steps is put off, and tried again later
//! with twice as many. So an easy solution never waits for a hard refutation. The rows count as refuted
//! only when no such move is left. A pass that runs out of steps is kept, and resumes where it stopped.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use itertools::{Itertools, izip};
use oddcoin_model::run::Meter;
use smallvec::SmallVec;

use super::catalog::{Cut, MOST_OUTCOMES, Row, answers};
use super::{RowProver, Rows, Stop};
use crate::finding::Ruling;

/// The steps that an outcome may take before its move is first put off. Rows with many answers get more.
const FIRST_ALLOWANCE: u64 = 4_000;
/// Later moves get a smaller first allowance. It is down to half once this many moves are put off.
const PUT_OFF_TO_HALVE: u64 = 4;
/// The allowance never falls below this.
const LEAST_ALLOWANCE: u64 = 100;

/// One level of the backtracking: a row, its cuts, and the one that is being tried.
pub(super) struct Choice {
    pub row: Row,
    cuts: Arc<[Cut]>,
    /// The position in `cuts` of the cut that is being tried.
    made: usize,
    /// How many cuts are done with, in the order of their ranking. A resumed pass skips them.
    tried: usize,
}

impl Choice {
    pub fn cut(&self) -> &Cut {
        &self.cuts[self.made]
    }
}

/// The rows in each outcome, the largest first.
type Outcomes = [Vec<Row>; MOST_OUTCOMES];

/// The progress of the search on one set of rows.
pub(super) struct Pass {
    choices: Vec<Choice>,
    /// The rounds after the move.
    rounds: usize,
    /// The number of rows, from the first, for which cuts have been tried.
    rows_reached: usize,
    /// Whether every move has been refuted or put off.
    has_listed_all: bool,
    /// The cuts of each move that is put off, and its next allowance.
    put_off: VecDeque<(SmallVec<[usize; 6]>, u64)>,
    first_allowance: u64,
    /// Whether the offsets have the same sum in all the cases. Weighing exactly the coins that a move
    /// leaves off then tells the same, so only one of the two moves is needed.
    is_mirrored: bool,
}

impl RowProver<'_> {
    /// Searches the moves of these rows, and records the ruling. A solution is the cut of each row. The
    /// ruling is open if the steps spent pass `deadline` first.
    pub(super) fn search(
        &mut self,
        rows: &[Row],
        rounds: usize,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<Ruling<Vec<Choice>>, Stop> {
        let mut pass = match self.levels[rounds].unfinished.remove(rows) {
            Some(pass) => pass,
            None => self.begin(rows, rounds, meter)?,
        };
        match self.resume(&mut pass, deadline, meter) {
            Ok(Ruling::Solved(())) => {
                self.remember(rows, rounds, true);
                Ok(Ruling::Solved(pass.choices))
            }
            Ok(Ruling::Refuted) => {
                let core: Rows = pass.choices[..pass.rows_reached]
                    .iter()
                    .map(|it| it.row)
                    .sorted()
                    .rev()
                    .collect();
                self.remember(&core, rounds, false);
                Ok(Ruling::Refuted)
            }
            unfinished => {
                self.levels[rounds].unfinished.insert(rows.into(), pass);
                unfinished.map(|_| Ruling::Open)
            }
        }
    }

    fn begin(&mut self, rows: &[Row], rounds: usize, meter: &mut Meter) -> Result<Pass, Stop> {
        let largest_first =
            rows.iter().sorted_by_key(|row| Reverse(row.answers() * row.sizes()[0]));
        let choice = |&row| {
            Ok::<_, Stop>(Choice { row, cuts: self.cuts(row, rounds, meter)?, made: 0, tried: 0 })
        };
        let choices = largest_first.map(choice).try_collect()?;
        let mut totals = rows.iter().map(|&row| self.catalog.shape(row).total);
        self.bytes.0 += 200 + 50 * rows.len();
        Ok(Pass {
            choices,
            rounds: rounds - 1,
            rows_reached: 0,
            has_listed_all: false,
            put_off: VecDeque::new(),
            first_allowance: FIRST_ALLOWANCE + u64::from(answers(rows)).pow(2) / 20,
            is_mirrored: totals.all_equal_value().is_ok_and(|total| total.is_some()),
        })
    }

    /// Lists the moves that are not listed yet, and then goes round the queue of those that were put off.
    fn resume(
        &mut self,
        pass: &mut Pass,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<Ruling<()>, Stop> {
        if !pass.has_listed_all {
            match self.cut_from(pass, 0, &Outcomes::default(), deadline, meter)? {
                Ruling::Refuted => pass.has_listed_all = true,
                ruling => return Ok(ruling),
            }
        }
        while let Some((cuts, allowance)) = pass.put_off.front() {
            if meter.spent() > deadline {
                return Ok(Ruling::Open);
            }
            pass.choices.iter_mut().zip(cuts).for_each(|(choice, &made)| choice.made = made);
            let outcomes: Outcomes = std::array::from_fn(|outcome| {
                let rows = pass.choices.iter().flat_map(|it| &it.cut().rows[outcome]);
                rows.copied().sorted().rev().collect()
            });
            meter.spend(40)?;
            let allowance = *allowance;
            if self.is_any_refuted(&outcomes, pass.rounds, meter)? {
                pass.put_off.pop_front();
                continue;
            }
            let ruling = self.judge_outcomes(&outcomes, pass.rounds, (allowance, deadline), meter);
            if let (Some((cuts, _)), Ok(Ruling::Open) | Err(_)) =
                (pass.put_off.pop_front(), &ruling)
            {
                pass.put_off.push_back((cuts, allowance.saturating_mul(2)));
            }
            if let Ruling::Solved(()) = ruling? {
                return Ok(Ruling::Solved(()));
            }
        }
        Ok(Ruling::Refuted)
    }

    /// Tries the cuts of the row at `position` and of all later rows. `before` holds what the earlier rows'
    /// cuts leave in each outcome. Here `Refuted` means that each move is either refuted or queued in
    /// `put_off`.
    fn cut_from(
        &mut self,
        pass: &mut Pass,
        position: usize,
        before: &Outcomes,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<Ruling<()>, Stop> {
        if position == pass.choices.len() {
            // The moves come most promising first, so the later ones get less.
            let share = pass.first_allowance * PUT_OFF_TO_HALVE
                / (PUT_OFF_TO_HALVE + pass.put_off.len() as u64);
            let allowance = share.max(LEAST_ALLOWANCE);
            let ruling = self.judge_outcomes(before, pass.rounds, (allowance, deadline), meter)?;
            let Ruling::Open = ruling else { return Ok(ruling) };
            pass.put_off.push_back((pass.choices.iter().map(|it| it.made).collect(), allowance));
            self.bytes.0 += 64;
            return Ok(Ruling::Refuted);
        }
        pass.rows_reached = pass.rows_reached.max(position + 1);
        let mut outcomes = Outcomes::default();
        for made in
            self.ranked_cuts(pass, position, before, meter)?.skip(pass.choices[position].tried)
        {
            pass.choices[position].made = made;
            izip!(&mut outcomes, before, &pass.choices[position].cut().rows)
                .for_each(|(joined, rows, more)| join(joined, rows, more));
            if !self.is_any_refuted(&outcomes, pass.rounds, meter)? {
                match self.cut_from(pass, position + 1, &outcomes, deadline, meter)? {
                    Ruling::Refuted => {}
                    ruling => return Ok(ruling),
                }
            }
            pass.choices[position].tried += 1;
            pass.choices[position + 1..].iter_mut().for_each(|later| later.tried = 0);
            if meter.spent() > deadline {
                return Ok(Ruling::Open);
            }
        }
        Ok(Ruling::Refuted)
    }

    /// The positions of the cuts of one row that the bounds allow, sorted by the pressure of their worst
    /// outcome, the lowest first. The order does not depend on the tables, so a resumed pass finds its
    /// place in it again.
    fn ranked_cuts(
        &self,
        pass: &Pass,
        position: usize,
        before: &Outcomes,
        meter: &mut Meter,
    ) -> Result<impl Iterator<Item = usize> + use<>, Stop> {
        let (Choice { row, cuts, .. }, earlier) =
            (&pass.choices[position], &pass.choices[..position]);
        // Two symmetries are broken here. Equal rows can exchange their cuts, so they take them in
        // ascending order. Of a move and its mirror image, one weighs at least half the coins of the first
        // row.
        let first = earlier.last().filter(|it| it.row == *row).map_or(0, |it| it.made);
        let weighs_half =
            |cut: &Cut| 2 * cut.weighed.iter().sum::<u32>() >= row.sizes().iter().sum();
        let end = if pass.is_mirrored && position == 0 {
            cuts.partition_point(weighs_half)
        } else {
            cuts.len()
        };
        let runs = self.levels[pass.rounds].runs[self.catalog.outcomes()];
        let rooms = before.each_ref().map(|rows| runs.saturating_sub(answers(rows)));
        let (mut ranked, mut joined) = (Vec::new(), Vec::new());
        let mut steps = 20 + (end - first) / 4;
        for (cut, at) in cuts[first..end].iter().zip(first..) {
            if cut.answers.iter().zip(rooms).all(|(&answers, room)| answers <= room) {
                let outcomes = before.iter().zip(&cut.rows).take(self.catalog.outcomes());
                let mut pressures = outcomes.map(|(rows, more)| {
                    join(&mut joined, rows, more);
                    steps += 2 + joined.len() / 2;
                    self.pressure(&joined, pass.rounds)
                });
                let most = pressures.try_fold(0.0, |most, it| (it <= 1.0).then(|| it.max(most)));
                ranked.extend(most.map(|most| (f32::to_bits(most), at)));
            }
        }
        meter.spend(steps)?;
        ranked.sort_unstable();
        Ok(ranked.into_iter().map(|(_, at)| at))
    }

    /// Whether the bounds or the tables refute some outcome. This searches nothing.
    fn is_any_refuted(
        &mut self,
        outcomes: &Outcomes,
        rounds: usize,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        for rows in outcomes.iter().filter(|rows| !rows.is_empty()) {
            if let Ruling::Refuted = self.look_up(rows, rounds, false, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Judges the outcomes of a complete move, the one of highest pressure first, each within the
    /// allowance. The ruling is open if none is refuted and one runs out of steps.
    fn judge_outcomes(
        &mut self,
        outcomes: &Outcomes,
        rounds: usize,
        (allowance, deadline): (u64, u64),
        meter: &mut Meter,
    ) -> Result<Ruling<()>, Stop> {
        let mut outcomes =
            outcomes.each_ref().map(|rows| (self.pressure(rows, rounds).to_bits(), rows));
        outcomes.sort_unstable_by_key(|it| Reverse(it.0));
        let mut ruling = Ruling::Solved(());
        for (_, rows) in outcomes.into_iter().filter(|it| !it.1.is_empty()) {
            let deadline = deadline.min(meter.spent().saturating_add(allowance));
            match self.judge(rows, rounds, deadline, meter)? {
                Ruling::Refuted => return Ok(Ruling::Refuted),
                Ruling::Open => ruling = Ruling::Open,
                Ruling::Solved(()) => {}
            }
        }
        Ok(ruling)
    }
}

/// Sets `joined` to `rows` and `more` together, the largest first. `rows` must be in that order already.
#[inline]
fn join(joined: &mut Vec<Row>, rows: &[Row], more: &[Row]) {
    joined.clear();
    joined.extend(rows.iter().chain(more));
    for mut at in rows.len()..joined.len() {
        while at > 0 && joined[at - 1] < joined[at] {
            joined.swap(at - 1, at);
            at -= 1;
        }
    }
}
