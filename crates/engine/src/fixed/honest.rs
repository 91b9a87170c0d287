//! What a plan for unreliable scales learns from the same puzzle on honest ones.
//!
//! **A plan.** Make an honest plan `2 * lies + 1` times on each of `2 * broken + 1` scales. Most of
//! those scales are sound, and most results of each weighing on a sound one are true.
//!
//! **A bound.** Set aside the `broken` scales that a plan uses most, and `lies` of the other
//! weighings. Cases that agree on the rest all fit one run of results, so the rest is an honest plan.
//! Where each case has one answer, twice as much may be set aside: any two such cases fit the run that
//! follows one of them on half of it, and the other on the other half (Singleton, 1964).

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use itertools::iproduct;
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;
use oddcoin_model::{Puzzle, Reason, limits};

use super::code::{Code, Column, Slot};
use super::entries::Search;
use super::instance::Instance;
use super::{Bounds, OneFake, memory};
use crate::finding::Finding;
use crate::portfolio::{Portfolio, Turn};
use crate::scope;

/// The search for an honest plan. It is an entry in the portfolio of the puzzle that it serves.
pub(super) struct Honest<'a> {
    portfolio: Portfolio<Search<'a>>,
    bounds: Mutex<Bounds<'a>>,
    /// The length of the honest plan after the first turn, which later turns may read from any thread.
    first_length: AtomicU32,
}

impl<'a> Honest<'a> {
    pub fn new(honest: &'a Puzzle, watch: &'a Watch) -> Self {
        Self {
            portfolio: Portfolio::new(Search::new(honest, None, OneFake::of(honest).ok(), watch)),
            bounds: Bounds::new(watch, None).into(),
            first_length: u32::MAX.into(),
        }
    }

    /// Advances the honest search by one turn, and passes what follows from it on to `served`.
    pub fn take_turn(&self, unreliable: &Instance, served: &mut Bounds, turn: Turn) -> Result<()> {
        let (puzzle, watch) = (unreliable.puzzle, &served.watch.silent());
        let mut kept = self.bounds.lock().expect("the search does not panic");
        let mut bounds = kept.clone().under(watch);
        if turn.number == 0 {
            self.portfolio.open(&mut bounds)?;
        }
        self.portfolio.take_turn(&mut bounds, turn)?;
        if turn.number == 0 {
            self.first_length.store(bounds.length().unwrap_or(u32::MAX), Relaxed);
        }
        served.raise(bound(unreliable, &bounds));
        if let Some(code) = repeated(puzzle, &bounds).filter(|code| code.keeps_limits(puzzle))
            && memory::check(puzzle, code.length(), &watch.options).is_ok()
        {
            served.offer_code(puzzle, code);
        }
        *kept = bounds.under(kept.watch);
        Ok(())
    }

    /// Whether the bound and the repeated plan meet as soon as the honest ones do.
    pub fn settles(&self, unreliable: &Instance) -> bool {
        let scales = unreliable.puzzle.scales();
        unreliable.labels.is_some()
            && (scales.lies, scales.count) == (0, 2 * scales.broken + 1)
            && unreliable.puzzle.is_in(scope::no_wear)
            && self.first_length.load(Relaxed).saturating_mul(scales.count) <= limits::WEIGHINGS
    }
}

fn bound(unreliable: &Instance, bounds: &Bounds) -> Finding {
    let (scales, honest) = (unreliable.puzzle.scales(), bounds.lower_bound);
    let sides = if unreliable.labels.is_some() { 2 } else { 1 };
    let trusted = scales.count.saturating_sub(sides * scales.broken);
    if bounds.reason.is_final() {
        return Finding::bound(0, bounds.reason.clone());
    } else if honest == 0 || trusted == 0 {
        return Finding::bound(0, Reason::Trivial);
    }
    // Each scale that is set aside is used as often as any other, or more.
    let needed = honest + sides * scales.lies;
    let rounds = needed + (scales.count - trusted) * needed.div_ceil(trusted);
    Finding::bound(rounds, Reason::set_aside(honest))
}

fn repeated(puzzle: &Puzzle, bounds: &Bounds) -> Option<Code> {
    let (scales, (length, code)) = (puzzle.scales(), bounds.best.as_ref()?);
    let (voters, votes) = (2 * scales.broken + 1, 2 * scales.lies + 1);
    let copies = iproduct!(0..voters, 0..votes, code.columns()).enumerate();
    let copies = copies.map(|(round, (scale, _, column))| Column {
        slot: Slot { round, scale },
        loads: column.loads.clone(),
    });
    (voters <= scales.count && length * voters * votes <= limits::WEIGHINGS)
        .then(|| Code::new(copies))
}
