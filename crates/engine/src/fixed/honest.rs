//! What a plan for unreliable scales learns from the same puzzle on honest ones.
//!
//! **A plan.** Make an honest plan `2 * lies + 1` times on each of `2 * broken + 1` scales. Most of
//! those scales are sound, and most results of each weighing on a sound one are true.
//!
//! **A bound.** Set aside the `broken` scales that a plan uses most, and `lies` of the other
//! weighings. Cases that agree on the rest all fit one run of results, so the rest is an honest plan.
//! Where each case has one answer, twice as much may be set aside: any two such cases fit the run that
//! follows one of them on half of it, and the other on the other half (Singleton, 1964).

use fastrand::Rng;
use itertools::iproduct;
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;
use oddcoin_model::{Puzzle, Reason, limits};

use super::code::{Code, Column, Slot};
use super::exhaust::Bookmark;
use super::instance::Instance;
use super::{bounds, memory};
use crate::finding::Finding;
use crate::race::Race;
use crate::scope;

/// The search for an honest plan, which takes its turns beside the one that it serves.
pub(super) struct Honest<'a> {
    unreliable: &'a Instance<'a>,
    instance: Instance<'a>,
    race: Race<'a, Code>,
    bookmark: Bookmark,
}

impl<'a> Honest<'a> {
    /// `None` where the puzzle is not served.
    pub fn new(
        unreliable: &'a Instance,
        honest: &'a Puzzle,
        watch: &'a Watch,
    ) -> Result<Option<Self>> {
        if !unreliable.puzzle.is_in(scope::cost_of_errors) {
            return Ok(None);
        }
        let (instance, race) = (Instance::new(honest)?, Race::new(watch, None));
        Ok(Some(Self { unreliable, instance, race, bookmark: Bookmark::default() }))
    }

    pub fn take_turn(&mut self, served: &mut Race<Code>, turn: u32, rng: &mut Rng) -> Result<()> {
        let (puzzle, watch) = (self.unreliable.puzzle, &served.watch.silent());
        let mut race = self.race.clone().under(watch);
        if turn == 0 {
            race.open(self.instance.puzzle, super::OneFake::of(self.instance.puzzle).ok())?;
            race.raise(bounds::counting(&self.instance));
        }
        if !race.is_over() {
            race.take_turn(&self.instance, turn, &mut self.bookmark, rng)?;
        }
        self.race = race.under(self.race.watch);
        served.raise(self.bound());
        if let Some(code) = self.repeated().filter(|code| code.keeps_limits(puzzle))
            && memory::check(puzzle, code.length(), &watch.options).is_ok()
        {
            served.offer_code(puzzle, code);
        }
        Ok(())
    }

    /// Whether bound and plan meet as soon as the honest ones do, so that no other search is needed.
    pub fn tells_all(&self) -> bool {
        let puzzle = self.unreliable.puzzle;
        let scales = puzzle.scales();
        self.unreliable.labels.is_some()
            && (scales.lies, scales.count) == (0, 2 * scales.broken + 1)
            && puzzle.is_in(scope::no_wear)
            && self.race.length().is_some_and(|it| it * scales.count <= limits::WEIGHINGS)
    }

    fn bound(&self) -> Finding {
        let (scales, honest) = (self.unreliable.puzzle.scales(), self.race.lower_bound);
        let sides = if self.unreliable.labels.is_some() { 2 } else { 1 };
        let trusted = scales.count.saturating_sub(sides * scales.broken);
        if self.race.reason.is_final() {
            return Finding::bound(0, self.race.reason.clone());
        } else if honest == 0 || trusted == 0 {
            return Finding::bound(0, Reason::Trivial);
        }
        // Each scale that is set aside is used as often as any other, or more.
        let needed = honest + sides * scales.lies;
        let rounds = needed + (scales.count - trusted) * needed.div_ceil(trusted);
        Finding::bound(rounds, Reason::set_aside(honest))
    }

    fn repeated(&self) -> Option<Code> {
        let (scales, (length, code)) = (self.unreliable.puzzle.scales(), self.race.best.as_ref()?);
        let (voters, votes) = (2 * scales.broken + 1, 2 * scales.lies + 1);
        let copies = iproduct!(0..voters, 0..votes, code.columns()).enumerate();
        let copies = copies.map(|(round, (scale, _, column))| Column {
            slot: Slot { round, scale },
            loads: column.loads.clone(),
        });
        (voters <= scales.count && length * voters * votes <= limits::WEIGHINGS)
            .then(|| Code::new(copies))
    }
}
