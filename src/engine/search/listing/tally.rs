//! What a move leaves in each outcome, counted without building the outcomes' states.
//!
//! A tally never exceeds what `bounds::demand` needs for the outcome, and it
//! only grows as more coins are placed. So a move can be cut as soon as one bin overflows.

use smallvec::{SmallVec, smallvec};

use super::leans::for_each_lean;
use crate::engine::search::state::{Game, LoadedScales, Packed, Shown, State, Trust, families};
use crate::puzzle::{Deal, Parts, for_each_deal};
use crate::run::{Halt, Meter};

/// A value for each outcome: the runs of results that it needs or, where a goal asks for one fact,
/// a bit for each answer that is open in it.
#[derive(Clone)]
pub(crate) struct Bins(SmallVec<[(Shown, u64); 3]>);

impl Bins {
    pub fn new(game: &Game) -> Self {
        let is_one_balance = game.is_balance() && game.at_once == 1;
        Self(if is_one_balance { smallvec![(0, 0), (1, 0), (2, 0)] } else { SmallVec::new() })
    }

    #[inline]
    fn at(&mut self, shown: Shown) -> &mut u64 {
        let guess = shown as usize;
        let position = if self.0.get(guess).is_some_and(|bin| bin.0 == shown) {
            guess
        } else {
            self.0.binary_search_by_key(&shown, |bin| bin.0).unwrap_or_else(|position| {
                self.0.insert(position, (shown, 0));
                position
            })
        };
        &mut self.0[position].1
    }

    /// The steps that it takes to fill and copy so many bins, beyond counting their cases.
    pub fn upkeep(&self) -> usize {
        self.0.len() / 4 * (1 + self.0.len() / 64)
    }

    /// Takes out what `other` holds, which must be part of these bins.
    pub fn subtract(&mut self, other: &Self) {
        for &(shown, value) in &other.0 {
            let bin = self.at(shown);
            *bin = bin.saturating_sub(value);
        }
    }
}

/// A pattern whose cases are counted, with other patterns that have the same answers.
pub(crate) struct Entry {
    pattern: usize,
    /// Patterns whose shares differ from this pattern's only in their offsets.
    variants: SmallVec<[usize; 2]>,
    /// The answer's bit, where the goal asks for one fact.
    bit: u64,
}

pub(crate) struct Tally<'a> {
    game: &'a Game<'a>,
    state: &'a State,
    /// The rounds that are left after the move.
    rounds: u32,
    pub entries: Vec<Entry>,
    /// Whether the entries count the answers of all cases.
    is_whole: bool,
}

impl<'a> Tally<'a> {
    pub fn new(game: &'a Game<'a>, state: &'a State, rounds: u32) -> Self {
        let mut entries = Vec::new();
        let mut counted = 0;
        let families =
            if game.has_one_answer_a_case() { families(game, state) } else { Vec::new() };
        for (position, family) in families.into_iter().enumerate() {
            let patterns = family.patterns.into_iter();
            if !game.names_coins() {
                let bit = 1 << (position % 64);
                entries.extend(patterns.map(|pattern| Entry {
                    pattern,
                    variants: SmallVec::new(),
                    bit,
                }));
                continue;
            }
            // A pattern with two offsets under one label has more cases than answers, and is left
            // out.
            let mut patterns = patterns.filter(|&pattern| {
                let shares = state.pattern(pattern).shares;
                game.answers_are_cases || game.question.distinct_labels(shares).is_some()
            });
            if let Some(pattern) = patterns.next() {
                let variants: SmallVec<_> = patterns.collect();
                counted += 1 + variants.len();
                entries.push(Entry { pattern, variants, bit: 0 });
            }
        }
        Self { game, state, rounds, entries, is_whole: counted == state.pattern_count() }
    }

    /// Whether an even tally is all that makes a move good.
    pub fn is_guide(&self) -> bool {
        let misses_directions = self.game.leaves_out_directions()
            && self.entries.iter().any(|entry| !entry.variants.is_empty());
        self.is_whole && !misses_directions && self.game.puzzle.rules().uses.is_none()
    }

    /// The groups that an entry depends on, in rising order.
    pub fn groups(&self, entry: &Entry) -> impl Iterator<Item = usize> {
        self.state.pattern(entry.pattern).shares.iter().map(|share| share.group as usize)
    }

    /// The runs of results that each outcome needs at least.
    pub fn loads<'b>(&self, bins: &'b Bins) -> impl Iterator<Item = u64> + use<'b> {
        let are_sums = self.game.names_coins();
        bins.0
            .iter()
            .map(move |&(_, value)| if are_sums { value } else { value.count_ones().into() })
    }

    pub fn fits(&self, bins: &Bins, room: u64) -> bool {
        self.loads(bins).all(|load| load <= room)
    }

    /// Lower for a more even split: the sum of the loads' squares.
    pub fn unevenness(&self, bins: &Bins) -> f64 {
        self.loads(bins).map(|load| (load as f64).powi(2)).sum()
    }

    /// Adds an entry's cases, as far as `parts` has placed their fakes.
    pub fn add(
        &self,
        entry: &Entry,
        parts: &[Parts],
        scales: &LoadedScales,
        bins: &mut Bins,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let pattern = self.state.pattern(entry.pattern);
        if entry.variants.is_empty() {
            return for_each_lean(pattern.shares, parts, meter, |lean, cases| {
                scales.for_each_shown(lean, pattern.trust, |shown, trust| {
                    let bin = bins.at(shown);
                    *bin = match entry.bit {
                        0 => bin.saturating_add(cases.saturating_mul(self.volume(trust))),
                        bit => *bin | bit,
                    };
                });
            });
        }
        for_each_deal(pattern.shares, parts, |deal| {
            // An answer counts once in each outcome, with the largest volume of its cases there.
            let mut volumes: SmallVec<[(Shown, u64); 4]> = SmallVec::new();
            for variant in std::iter::once(entry.pattern).chain(entry.variants.iter().copied()) {
                let trust = self.state.pattern(variant).trust;
                scales.for_each_shown(self.lean(variant, parts, &deal), trust, |shown, trust| {
                    match volumes.iter_mut().find(|(seen, _)| *seen == shown) {
                        Some((_, largest)) => *largest = self.volume(trust).max(*largest),
                        None => volumes.push((shown, self.volume(trust))),
                    }
                });
            }
            for &(shown, volume) in &volumes {
                let bin = bins.at(shown);
                *bin = bin.saturating_add(deal.cases.saturating_mul(volume));
            }
            meter.spend(2 + volumes.len() + entry.variants.len())
        })
    }

    #[inline]
    fn volume(&self, trust: Trust) -> u64 {
        if self.game.is_honest() {
            return 1;
        }
        self.game.trusts.volume(trust, self.rounds).try_into().unwrap_or(u64::MAX)
    }

    /// What a deal adds to the lean with the offsets of another pattern.
    fn lean(&self, pattern: usize, parts: &[Parts], deal: &Deal) -> Packed {
        let shares = self.state.pattern(pattern).shares;
        let of_pick = deal.picks.iter().map(|pick| {
            let share = shares[pick.share as usize];
            let load = parts[share.group as usize][pick.part as usize].load;
            load * i64::from(share.offset) * i64::from(pick.count)
        });
        of_pick.sum()
    }
}
