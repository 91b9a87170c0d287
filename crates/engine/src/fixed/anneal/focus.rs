//! The annealer's way through a code when the cases far outnumber the coins: one weighing at a time.
//!
//! A change of one load touches every case in which that coin is fake, which may be thousands. But nearly all
//! cases are told apart by the other weighings already. So this takes one weighing out, lists the few pairs
//! that the others leave too [`close`](super::close), and makes many moves within that weighing against those
//! pairs alone. Then it picks another weighing.

use fastrand::Rng;
use oddcoin_model::run::{Halt, Meter};

use super::board::Loads;
use super::close::{MOST_PACKED, Pair, Runs};
use super::{MOST_CELLS, allowed_increase};
use crate::fixed::code::Code;
use crate::fixed::instance::Instance;

/// The temperature, which stays the same throughout.
const TEMPERATURE: f64 = 0.18;
/// The moves for each coin before another weighing is picked.
const MOVES_PER_COIN: usize = 8;
/// The cost of one violation of the rules, where a pair that lacks one result costs 1.
const PENALTY: i64 = 1_000;
/// The most pairs that one weighing is annealed against.
const MOST_PAIRS: usize = 100_000;

/// Whether it pays to take one weighing at a time, and each case has one answer and one lean for each weighing.
pub(in crate::fixed) fn serves(instance: &Instance) -> bool {
    let has_small_leans = instance.puzzle.reach() <= i64::from(i32::MAX);
    let has_answers = instance.labels.as_ref().is_some_and(|it| it.count > 2 * instance.width);
    has_answers && has_small_leans && !instance.is_weighted && instance.take == 1
}

/// Whether a code of this many rounds is within its limits.
pub(in crate::fixed) fn can_hold(instance: &Instance, rounds: u32) -> bool {
    let weighings = instance.even_layout(rounds).len();
    (1..=MOST_CELLS).contains(&(weighings * instance.cases.len()))
        && (instance.puzzle.scales().is_honest() || weighings <= MOST_PACKED)
}

/// Looks for a code of at most `rounds` rounds, beginning with the first weighings of `start`. If the steps run
/// out, the error has the code as it then is, from which a later call can go on.
pub(in crate::fixed) fn search(
    instance: &Instance,
    rounds: u32,
    start: &Code,
    seed: u64,
    mut meter: Meter,
) -> Result<Code, Option<Code>> {
    let (slots, labels) = (instance.even_layout(rounds), instance.labels.as_ref().ok_or(None)?);
    if !can_hold(instance, rounds) || meter.spend(slots.len() * instance.cases.len()).is_err() {
        return Err(None);
    }
    let mut search = Search {
        instance,
        loads: Loads::empty(instance, &slots),
        runs: Runs::new(instance, labels, &slots),
        violations: 0,
        rng: Rng::with_seed(seed),
        pairs: Vec::new(),
        tracked: Vec::new(),
        touched: vec![Vec::new(); instance.width],
    };
    let mut spare = start.columns().iter().collect::<Vec<_>>();
    for (index, slot) in slots.iter().enumerate().take(spare.len()) {
        let column =
            spare.remove(spare.iter().position(|it| it.slot.scale == slot.scale).unwrap_or(0));
        for (coin, &load) in
            column.loads.iter().enumerate().take(instance.width).filter(|it| *it.1 != 0)
        {
            search.violations += search.loads.set(index, coin, load);
            search.runs.shift(index, coin, load);
        }
    }
    // For each choice of trusted scales, whether it is known that no pair is too close.
    let mut is_clear = vec![false; search.runs.trusted.len()];
    while search.violations > 0 || is_clear.contains(&false) {
        let index = search.rng.u32(..slots.len() as u32) as usize;
        let is_solved =
            search.anneal_weighing(index, &mut meter).map_err(|Halt| Some(search.loads.code()))?;
        let affected = is_clear.iter_mut().zip(&search.runs.trusted).filter(|it| it.1[index]);
        affected.for_each(|(is_clear, _)| *is_clear = is_solved);
    }
    Ok(search.loads.code())
}

/// A pair while one weighing is annealed.
#[derive(Clone, Copy)]
struct Tracked {
    leans: [i32; 2],
    /// What it costs if the weighing does not tell its cases apart.
    cost: i32,
}

struct Search<'a> {
    instance: &'a Instance<'a>,
    loads: Loads<'a>,
    runs: Runs<'a>,
    violations: i64,
    rng: Rng,
    pairs: Vec<Pair>,
    tracked: Vec<Tracked>,
    /// For each coin: the pairs in which it is fake, with what it adds to the lean of each of the two cases.
    touched: Vec<Vec<(u32, [i32; 2])>>,
}

impl Search<'_> {
    /// Anneals one weighing. Returns whether no pair is then too close on any choice of scales that includes its
    /// own.
    fn anneal_weighing(&mut self, index: usize, meter: &mut Meter) -> Result<bool, Halt> {
        let has_all_pairs = self.track_pairs(index, meter)?;
        let (coins, before) = (self.instance.width, self.loads.columns[index].loads.clone());
        let touched: usize = self.touched.iter().map(Vec::len).sum();
        for _ in 0..MOVES_PER_COIN {
            meter.spend(4 * coins + touched)?;
            (0..coins).for_each(|_| self.try_a_move(index));
        }
        for (coin, old) in before.into_iter().enumerate() {
            let change = self.loads.columns[index].loads[coin] - old;
            if change != 0 {
                meter.spend(self.instance.cases_of[coin].len())?;
                self.runs.shift(index, coin, change);
            }
        }
        let result = |lean: i32| self.instance.kind.result(lean.into());
        let is_apart = |(pair, it): (&Pair, &Tracked)| {
            pair.lacking == 1 && result(it.leans[0]) != result(it.leans[1])
        };
        Ok(has_all_pairs && self.pairs.iter().zip(&self.tracked).all(is_apart))
    }

    /// Lists the pairs that are too close without this weighing, and returns whether those are all.
    fn track_pairs(&mut self, index: usize, meter: &mut Meter) -> Result<bool, Halt> {
        self.pairs.clear();
        let mut has_all = true;
        for choice in 0..self.runs.trusted.len() {
            if self.runs.trusted[choice][index] {
                has_all &= self.runs.list((choice, index), &mut self.pairs, MOST_PAIRS, meter)?;
            }
        }
        self.tracked.clear();
        self.touched.iter_mut().for_each(Vec::clear);
        for (number, &Pair { cases, lacking }) in (0..).zip(&self.pairs) {
            let cost = 2 * lacking - 1;
            self.tracked.push(Tracked {
                leans: cases.map(|it| self.runs.lean(index, it)),
                cost: cost as i32,
            });
            for (side, case) in cases.into_iter().enumerate() {
                for fake in self.instance.cases.get(case as usize) {
                    let touched = &mut self.touched[fake.coin as usize];
                    if touched.last().is_none_or(|it| it.0 != number) {
                        touched.push((number, [0; 2]));
                    }
                    touched.last_mut().into_iter().for_each(|it| it.1[side] = fake.push() as i32);
                }
            }
        }
        meter.spend(10 * self.pairs.len()).map(|()| has_all)
    }

    /// Changes the load of one coin, or those of two so that equal pans stay equal. The change is undone if it
    /// raises the cost by too much.
    #[inline]
    fn try_a_move(&mut self, index: usize) {
        let [first, second] = [(); 2].map(|()| self.rng.u32(..self.instance.width as u32) as usize);
        let [old, other] = [first, second].map(|it| self.loads.columns[index].loads[it]);
        let (new, for_other) = match (self.instance.needs_equal_pans, self.rng.bool()) {
            _ if first == second && self.instance.needs_equal_pans => return,
            (true, _) if (old, other) == (0, 0) => (1, -1),
            (true, true) if old == -other => (0, 0),
            (true, _) | (false, true) if old != other => (other, old),
            (true, _) => return,
            (false, _) if self.instance.kind.has_two_pans() => {
                ((old + 2 + self.rng.i32(0..2)) % 3 - 1, other)
            }
            (false, _) => (1 - old, other),
        };
        let moved = [(first, old, new), (second, other, for_other)];
        let moved = &moved[..1 + usize::from(for_other != other)];
        let violations: i64 =
            moved.iter().map(|&(coin, _, new)| self.loads.set(index, coin, new)).sum();
        if violations <= 0 {
            let increase: i64 =
                moved.iter().map(|&(coin, old, new)| self.shift(coin, new - old)).sum();
            let increase = increase + PENALTY * violations;
            if increase <= 0 || increase as f64 <= allowed_increase(TEMPERATURE, &mut self.rng) {
                self.violations += violations;
                return;
            }
            moved.iter().for_each(|&(coin, old, new)| _ = self.shift(coin, old - new));
        }
        moved.iter().for_each(|&(coin, old, _)| _ = self.loads.set(index, coin, old));
    }

    /// Adds `by` to a coin's load in the tracked pairs, and returns the change in their cost.
    #[inline]
    fn shift(&mut self, coin: usize, by: i32) -> i64 {
        let (limit, mut change) = (if self.instance.kind.shows_number() { i32::MAX } else { 1 }, 0);
        let agree = |[a, b]: [i32; 2]| i32::from(a.clamp(-limit, limit) == b.clamp(-limit, limit));
        for &(pair, offsets) in &self.touched[coin] {
            let Tracked { leans, cost } = &mut self.tracked[pair as usize];
            let before = agree(*leans);
            *leans = [leans[0] + by * offsets[0], leans[1] + by * offsets[1]];
            change += i64::from((agree(*leans) - before) * *cost);
        }
        change
    }
}
