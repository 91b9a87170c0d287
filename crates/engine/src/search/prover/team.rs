//! Several provers on one question, so that a long refutation can use several threads.
//!
//! Each has tables of its own, and takes its own share of the moves first. They work in *shifts* of
//! so many steps, and between shifts each reads what the others have learnt. Their number goes by
//! the steps that have been spent, so the threads have no bearing on the result.

use std::hash::{BuildHasher, Hash};
use std::mem::take;

use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Prover, RowProver, Ruling};
use crate::search::state::{Game, State};

/// The steps of the shortest shift. Taking a pass up again has a cost, so it must not be short.
const SHIFT: u64 = 8_000_000;
/// One prover works alone for so many shifts, since a team does some things twice.
const SHIFTS_ALONE: u64 = 3;
/// The team doubles whenever the steps have grown so many times.
const GROWTH: u64 = 200;
const USUAL_REACH: u32 = 6;
const MOST_MEMBERS: usize = 16;
/// Later shifts take this share of the steps so far. So work that cannot be resumed ends some time.
const SHIFTS: u64 = 12;

/// A prover's place in its team.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    number: usize,
    members: usize,
}

impl Seat {
    pub const ALONE: Self = Self { number: 0, members: 1 };

    pub fn has_company(self) -> bool {
        self.members > 1
    }

    /// Whether some work is this prover's to do first.
    pub fn owns(self, work: impl Hash) -> bool {
        let mixed = FxBuildHasher.hash_one(work).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        mixed as usize % self.members == self.number
    }
}

pub(crate) struct Team<'a> {
    pub(super) members: Vec<Prover<'a>>,
    bytes: u64,
    spent: u64,
    shortest_shift: u64,
    /// The steps after which it doubles next.
    doubles_at: u64,
}

impl<'a> Team<'a> {
    pub fn new(game: &'a Game, bytes: u64) -> Self {
        Self::with_shifts(game, bytes, SHIFT)
    }

    pub(super) fn with_shifts(game: &'a Game, bytes: u64, shortest_shift: u64) -> Self {
        let first = Prover::of(game, bytes);
        // Each refutation of rows builds on the last, so a second prover would only repeat them.
        let doubles_at =
            if first.memory.rows.is_some() { u64::MAX } else { SHIFTS_ALONE * shortest_shift };
        Self { members: vec![first], bytes, spent: 0, shortest_shift, doubles_at }
    }

    /// About the most rounds that it refutes, where all the fakes are named and counting leaves room.
    pub fn reach(game: &Game) -> u32 {
        if RowProver::serves(game) { u32::MAX } else { USUAL_REACH }
    }

    /// As [`Prover::settle`].
    pub fn settle(
        &mut self,
        state: &State,
        rounds: u32,
        horizon: u32,
        meter: &mut Meter,
    ) -> Result<Ruling, Halt> {
        loop {
            if self.spent >= self.doubles_at {
                self.double();
            }
            let shift = match self.members.len() {
                1 => self.doubles_at - self.spent,
                members => self.shortest_shift.max(self.spent / SHIFTS / members as u64),
            };
            let (shift, watch) = (shift.min(meter.left()), meter.watch);
            let news = self.members.iter_mut().map(|it| take(&mut it.memory.news)).collect_vec();
            let work = |(number, prover): (usize, &mut Prover)| {
                let of_others = news.iter().enumerate().filter(|&(from, _)| from != number);
                of_others.for_each(|(_, news)| prover.read(news));
                let mut meter = Meter::new(watch, shift);
                (prover.settle(state, rounds, horizon, &mut meter), meter.spent())
            };
            let (rulings, steps): (Vec<_>, Vec<_>) =
                self.members.par_iter_mut().enumerate().map(work).unzip();
            let total: u64 = steps.iter().sum();
            self.spent = self.spent.saturating_add(total);
            let may_go_on = meter.spend(total as usize);
            if let Some(ruling) = rulings.into_iter().flatten().next() {
                return Ok(ruling);
            } else if steps.iter().all(|&steps| steps < shift) {
                // The time is up, or the moves cannot be listed.
                return Err(Halt);
            }
            may_go_on?;
        }
    }

    fn double(&mut self) {
        let members = 2 * self.members.len();
        self.members.iter_mut().for_each(|it| it.limit(self.bytes / members as u64));
        self.members.extend(self.members.iter().map(Prover::twin).collect_vec());
        for (number, prover) in self.members.iter_mut().enumerate() {
            prover.memory.seat = Seat { number, members };
        }
        let growth = if members < MOST_MEMBERS { GROWTH } else { u64::MAX };
        self.doubles_at = self.doubles_at.saturating_mul(growth);
    }
}
