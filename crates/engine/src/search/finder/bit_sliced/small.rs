//! The annealer's code for subtrees of at most 64 cases, which hold nearly all the nodes of a strategy.
//!
//! The cases are numbered once, at the root of such a subtree. Below it a set of cases is a bit mask,
//! called `live`, so that splitting a node takes a few operations on words and copies no cases.

use std::ops::Range;

use oddcoin_model::{Coin, Reading, Weight};

use super::boards::{Board, Planes, TiltCounts};
use super::cases::Cases;
use super::{Annealer, Depth};

/// The cases that fit in one bit mask.
pub(super) const MOST_CASES: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Suspect<const BITS: usize> {
    /// Its offset in each case.
    offsets: Planes<BITS>,
    /// The cases in which it is fake.
    cases: u64,
    coin: Coin,
}

/// The [`Board`] of a node whose cases fit in one word.
struct WordBoard<'a, const BITS: usize> {
    suspects: &'a [Suspect<BITS>],
    live: u64,
    leans: Planes<BITS>,
}

impl<const BITS: usize> Board for WordBoard<'_, BITS> {
    #[inline(always)]
    fn probe(&self, suspect: usize, change: i8) -> TiltCounts {
        self.leans.plus(&self.suspects[suspect].offsets, change).tilts(self.live)
    }

    #[inline(always)]
    fn shift(&mut self, suspect: usize, change: i8, _: TiltCounts) {
        self.leans = self.leans.plus(&self.suspects[suspect].offsets, change);
    }

    fn outcome(&self, case: usize) -> Weight {
        let signs = self.leans.signs();
        Weight::ALL[signs.iter().position(|cases| cases >> case & 1 == 1).unwrap_or(1)]
    }

    fn cost(&self) -> u64 {
        2
    }
}

impl<const BITS: usize> Annealer<'_, BITS> {
    /// Solves the root of a small subtree. `self.positions` must hold the positions of these suspects.
    pub(super) fn solve_small(&mut self, cases: &Cases, suspects: &[Coin], rounds: u32) -> Depth {
        self.stack.clear();
        self.stack.extend(suspects.iter().map(|&coin| Suspect {
            offsets: Planes::ZERO,
            cases: 0,
            coin,
        }));
        cases.for_each_fake(&self.positions, |case, suspect, offset| {
            self.stack[suspect].offsets.set(case, offset);
            self.stack[suspect].cases |= 1 << case;
        });
        self.solve_live(cases, 0..suspects.len(), u64::MAX >> (64 - cases.len()), rounds)
    }

    /// Solves the `live` cases. `earlier` is the range of the stack that holds the parent's suspects.
    #[inline]
    fn solve_live(
        &mut self,
        cases: &Cases,
        earlier: Range<usize>,
        live: u64,
        rounds: u32,
    ) -> Depth {
        if live.is_power_of_two() {
            self.write_answer(cases, live.trailing_zeros() as usize);
            return Some(0);
        }
        let (known_genuine, first) = (self.genuine.len(), self.stack.len());
        for position in earlier {
            let suspect = self.stack[position];
            if suspect.cases & live == 0 {
                self.genuine.push(suspect.coin);
            } else {
                self.stack.push(suspect);
            }
        }
        let suspects = first..self.stack.len();
        let depth = (self.one_against_one(cases, suspects.clone(), live))
            .or_else(|| self.anneal_live(cases, suspects, live, rounds));
        self.stack.truncate(first);
        self.genuine.truncate(known_genuine);
        depth
    }

    /// Settles two or three cases by weighing one suspect against another, if some pair tells them all
    /// apart. Most last weighings are of this kind, and need no annealing.
    fn one_against_one(&mut self, cases: &Cases, suspects: Range<usize>, live: u64) -> Depth {
        let has_two = |cases: u64| cases & cases.wrapping_sub(1) != 0;
        let but_first = live & (live - 1);
        if has_two(but_first & (but_first - 1)) {
            return None;
        }
        let suspects = &self.stack[suspects];
        let mut pairs =
            (1..suspects.len()).flat_map(|b| (0..b).map(move |a| (&suspects[a], &suspects[b])));
        let (sides, parts) = pairs.find_map(|(left, right)| {
            let parts = left.offsets.plus(&right.offsets, -1).signs().map(|cases| cases & live);
            (!parts.into_iter().any(has_two)).then_some(([[left.coin], [right.coin]], parts))
        })?;
        let open = self.tree.weigh_pans(&sides[0], &sides[1]);
        for (tilt, part) in Weight::ALL.into_iter().zip(parts).filter(|&(_, part)| part != 0) {
            self.tree.branch(&[Reading::Tilt(tilt)]);
            self.write_answer(cases, part.trailing_zeros() as usize);
        }
        self.tree.close(open);
        Some(1)
    }

    /// Anneals one weighing after another, until the outcomes of one are all solved or the node gives up.
    fn anneal_live(
        &mut self,
        cases: &Cases,
        suspects: Range<usize>,
        live: u64,
        rounds: u32,
    ) -> Depth {
        let count = live.count_ones() as usize;
        let fakes = count * (cases.fakes() / cases.len());
        let mut walk = self.walk(count, suspects.len(), fakes, rounds);
        let mut leans = Planes::ZERO;
        loop {
            let mut board = WordBoard { suspects: &self.stack[suspects.clone()], live, leans };
            if !walk.find_next(&mut board, &mut self.rng, &mut self.spent) {
                return None;
            }
            leans = board.leans;
            let mark = self.tree.mark();
            let stack = std::mem::take(&mut self.stack);
            let coins = stack[suspects.clone()].iter().map(|suspect| suspect.coin);
            let open = self.write_weighing(coins.zip(walk.sides()));
            self.stack = stack;
            let parts = Weight::ALL.into_iter().zip(leans.signs().map(|cases| cases & live));
            let depth =
                parts.filter(|&(_, part)| part != 0).try_fold(0, |deepest, (tilt, part)| {
                    self.tree.branch(&[Reading::Tilt(tilt)]);
                    Some(deepest.max(self.solve_live(
                        cases,
                        suspects.clone(),
                        part,
                        walk.rounds_after(),
                    )?))
                });
            if let Some(depth) = depth {
                self.tree.close(open);
                return Some(depth + 1);
            }
            self.tree.rewind(mark);
        }
    }
}
