//! The finder: simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) over codes of one length.
//!
//! A move changes one load, exchanges two, or swaps a coin's pans throughout. Its cost is the
//! change in the [`clashes`], plus a fine for unequal pans and broken rules. Only the cases in
//! which those coins are fake are visited.

mod board;
mod clashes;
mod rotation;

use fastrand::Rng;
use oddcoin_model::run::Meter;
use smallvec::SmallVec;

use super::cells::Cells;
use super::code::{Code, Slot};
use super::instance::Instance;
use super::table;
use board::{Loads, MOST_PACKED, Runs, run_count};
use clashes::{Blurred, Clashes, Dissent, Distances, Pairs, Rivals};
use rotation::{Cell, Rotation};

/// The limit on weighings times the larger of cases and coins.
const MOST_CELLS: usize = 50_000_000;
/// The limit on the runs that errors can make of one.
const MOST_ERRORS: usize = 100_000;

/// The cost of unequal pans or a broken rule, in clashes. A low fine lets the search pass through.
/// It rises towards the end, so that long plans get all their weighings right at once.
const FINE: f64 = 0.4;
/// The range from which the first temperature is drawn. It falls to half as the effort is spent.
const HEAT: (f64, f64) = (0.28, 0.5);
/// The first temperature for a draft, which more heat would melt.
const DRAFT_HEAT: f64 = 0.13;

/// Where a search starts.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// From empty pans.
    Empty,
    /// From empty pans, and it keeps to the codes that some [`rotation`] leaves as they are.
    Symmetric,
    /// From a longer code, cut short.
    Code(&'a Code),
    /// From a code that is nearly right.
    Draft(&'a Code),
}

/// Looks for a code of at most so many rounds.
pub(super) fn search(
    instance: &Instance,
    rounds: u32,
    origin: Origin,
    seed: u64,
    meter: Meter,
) -> Option<Code> {
    let (slots, scales) = (instance.even_layout(rounds), instance.puzzle.scales());
    let cells = slots.len() * instance.cases.len().max(instance.width);
    if cells == 0 || cells > MOST_CELLS || !scales.is_honest() && slots.len() > MOST_PACKED {
        return None;
    }
    let runs = run_count(instance, slots.len());
    let start = Start { instance, slots: &slots, origin, seed, meter };
    let errors = || table::errors(scales, &slots, MOST_ERRORS);
    match (&instance.labels, scales.is_honest()) {
        (Some(labels), true) if labels.count == instance.cases.len() => {
            start.anneal(Pairs(Cells::new(runs)))
        }
        (Some(labels), true) => start.anneal(Rivals::new(labels, runs)),
        (None, true) => start.anneal(Dissent::new(instance)),
        (None, false) => start.anneal(Blurred::new(instance, &errors()?, Dissent::new(instance))),
        (Some(labels), false) => {
            let distances = Distances::new(instance, labels, &slots);
            match table::errors(scales, &slots, distances.steps() / 4) {
                Some(few) => start.anneal(Blurred::new(instance, &few, Rivals::new(labels, runs))),
                None => start.anneal(distances),
            }
        }
    }
}

struct Start<'a> {
    instance: &'a Instance<'a>,
    slots: &'a [Slot],
    origin: Origin<'a>,
    seed: u64,
    meter: Meter<'a>,
}

impl Start<'_> {
    fn anneal(self, clashes: impl Clashes) -> Option<Code> {
        let Self { instance, slots, origin, seed, mut meter } = self;
        let (runs, clashes) = Runs::empty(instance, slots.len(), clashes, &mut meter)?;
        let mut rng = Rng::with_seed(seed);
        // Some searches keep to small loads, which are enough more often than not.
        let most = instance.take.min(1 << rng.u32(1..=instance.take.ilog2() + 2));
        let loads = Loads::empty(instance, slots);
        let rotation = match origin {
            Origin::Symmetric => Rotation::random(instance, slots.len(), &mut rng),
            _ => Rotation::NONE,
        };
        let heat = match origin {
            Origin::Draft(_) => DRAFT_HEAT,
            _ => (HEAT.0 + (HEAT.1 - HEAT.0) * rng.f64()) * rotation.order() as f64,
        };
        let mut state =
            State { instance, rotation, rng, meter, loads, runs, clashes, breaches: 0, most };
        if let Origin::Code(code) | Origin::Draft(code) = origin {
            state.copy(code)?;
        }
        state.cool(heat)?;
        if instance.take > 1 {
            state.trim();
        }
        Some(state.loads.code())
    }
}

/// New loads for some cells.
type Move = SmallVec<[(Cell, i32); 16]>;

struct State<'a, T> {
    instance: &'a Instance<'a>,
    rotation: Rotation,
    rng: Rng,
    meter: Meter<'a>,
    loads: Loads<'a>,
    runs: Runs<'a, T>,
    clashes: i64,
    breaches: i64,
    /// The largest load that is drawn.
    most: i32,
}

impl<T: Clashes> State<'_, T> {
    fn load(&self, cell: Cell) -> i32 {
        self.loads.columns[cell.index].loads[cell.coin]
    }

    fn random_load(&mut self) -> i32 {
        self.rng.i32(if self.instance.kind.has_two_pans() { -self.most } else { 0 }..=self.most)
    }

    /// A number below `bound`, the same on every platform.
    fn below(&mut self, bound: usize) -> usize {
        self.rng.u32(..bound as u32) as usize
    }

    /// Starts from as many of a code's weighings as fit.
    fn copy(&mut self, code: &Code) -> Option<()> {
        for (index, column) in code.columns().iter().take(self.loads.columns.len()).enumerate() {
            for (coin, &load) in column.loads.iter().enumerate().take(self.instance.width) {
                self.set(Cell { index, coin }, load);
                self.meter.spend(self.runs.steps(coin) / 8).ok()?;
            }
        }
        Some(())
    }

    /// Moves until the code is right, or the effort is spent.
    fn cool(&mut self, heat: f64) -> Option<()> {
        let mut proposal = Move::new();
        while self.clashes != 0 || self.breaches != 0 {
            let progress = self.meter.spent() as f64 / self.meter.allowance as f64;
            let temperature = heat * (1.0 - progress / 2.0);
            let fine = FINE * (1.0 + 8.0 * (progress - 0.75).max(0.0));
            let tolerance = -temperature * self.rng.f64().ln();
            self.propose(&mut proposal);
            let steps = proposal.iter().map(|(cell, _)| 4 + self.runs.steps(cell.coin)).sum();
            self.meter.spend(steps).ok()?;
            self.attempt(&mut proposal, fine, tolerance);
        }
        Some(())
    }

    fn propose(&mut self, proposal: &mut Move) {
        let (weighings, coins) = (self.loads.columns.len(), self.instance.width);
        let cell = Cell { index: self.below(weighings), coin: self.below(coins) };
        let old = self.load(cell);
        proposal.clear();
        let other = match self.rng.u8(..16) {
            0 if old != 0 && self.instance.kind.has_two_pans() => {
                let word = (0..weighings).map(|index| Cell { index, ..cell });
                let weighed = word.filter(|&cell| self.load(cell) != 0);
                return weighed.for_each(|cell| self.include(proposal, cell, -self.load(cell)));
            }
            0..3 => Cell { index: self.below(weighings), ..cell },
            3..9 => Cell { coin: self.below(coins), ..cell },
            _ => cell,
        };
        let mut new = self.load(other);
        if new != old {
            self.include(proposal, other, old);
        }
        while new == old {
            new = self.random_load();
        }
        self.include(proposal, cell, new);
    }

    fn include(&self, proposal: &mut Move, cell: Cell, load: i32) {
        proposal.extend(self.rotation.orbit(cell).map(|cell| (cell, load)));
    }

    /// Sets a load, and returns the one before.
    #[inline]
    fn set(&mut self, cell: Cell, load: i32) -> i32 {
        let old = self.load(cell);
        self.breaches += self.loads.set(cell.index, cell.coin, load);
        self.clashes += self.runs.shift(cell.index, cell.coin, load - old);
        old
    }

    /// Makes a move if it costs no more than is tolerated.
    fn attempt(&mut self, proposal: &mut [(Cell, i32)], fine: f64, tolerance: f64) -> bool {
        let cost = |state: &Self| state.clashes as f64 + fine * state.breaches as f64;
        let before = cost(self);
        proposal.iter_mut().for_each(|(cell, load)| *load = self.set(*cell, *load));
        let is_kept = cost(self) - before <= tolerance;
        if !is_kept {
            proposal.iter().rev().for_each(|&(cell, old)| _ = self.set(cell, old));
        }
        is_kept
    }

    /// Takes fewer coins from each bag, wherever the code stays right.
    fn trim(&mut self) {
        let cells = itertools::iproduct!(0..self.loads.columns.len(), 0..self.instance.width);
        for cell in cells.map(|(index, coin)| Cell { index, coin }) {
            let load = self.load(cell);
            for fewer in (0..load.abs()).map(|amount| amount * load.signum()) {
                let steps = self.runs.steps(cell.coin);
                if self.meter.spend(steps).is_err() || self.attempt(&mut [(cell, fewer)], FINE, 0.0)
                {
                    break;
                }
            }
        }
    }
}
