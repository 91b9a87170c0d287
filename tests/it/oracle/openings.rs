//! The first rounds after which a puzzle can still be solved in time.
//!
//! The library lists one round for all that differ by a renaming, and it may pick any of them. So
//! rounds are compared by their [`Effect`], which no renaming changes.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::rounds::{self, Outcome, Set, Weighing};
use super::{Oracle, TooHard};

/// For each outcome, the possibilities that it leaves: each as the lies that it takes, and its coins
/// without their names. A coin is told only by its offset and its true weight.
pub type Effect = Vec<Vec<(usize, Vec<(i64, i64)>)>>;

impl Oracle {
    /// The effects of the first rounds that succeed within so many in all, less those that may tell
    /// nothing, or in which some scale shows the same in every case.
    pub fn openings(&mut self, depth: u32) -> Result<BTreeSet<Effect>, TooHard> {
        let mut effects = BTreeSet::new();
        for round in self.rounds(self.start)?.iter() {
            if round.has_idle_scale || self.may_tell_nothing(&round.outcomes) {
                continue;
            }
            let next = self.after(self.start, round)?;
            if self.are_solvable(&next, Some(depth - 1))? {
                effects.insert(self.effect_of(&round.outcomes));
            }
        }
        Ok(effects)
    }

    /// The effect of a round that the library names, unless [`openings`](Self::openings) leaves such
    /// rounds out.
    pub fn effect(&self, round: &[Weighing]) -> Option<Effect> {
        let outcomes = rounds::outcomes(&self.puzzle, &self.worlds, round);
        let is_idle = rounds::has_idle_scale(&self.puzzle, &self.worlds, round);
        (!is_idle && !self.may_tell_nothing(&outcomes)).then(|| self.effect_of(&outcomes))
    }

    fn may_tell_nothing(&self, outcomes: &BTreeSet<Outcome>) -> bool {
        outcomes.iter().any(|outcome| self.start.possible & !outcome[0] == 0)
    }

    fn effect_of(&self, outcomes: &BTreeSet<Outcome>) -> Effect {
        let unnamed = |(lies, world): (usize, usize)| {
            let coins = self.worlds[world]
                .0
                .iter()
                .enumerate()
                .map(|(coin, &it)| (it, self.puzzle.weight_of(coin)));
            (lies, coins.sorted().collect())
        };
        let worlds_in = |(lies, &worlds): (usize, &Set)| {
            let possible = worlds & self.start.possible;
            (0..self.worlds.len())
                .filter(move |it| possible >> it & 1 == 1)
                .map(move |it| (lies, it))
        };
        let left = |outcome: &Outcome| {
            outcome.iter().enumerate().flat_map(worlds_in).map(unnamed).sorted().collect_vec()
        };
        outcomes.iter().map(left).filter(|it| !it.is_empty()).sorted().dedup().collect()
    }
}
