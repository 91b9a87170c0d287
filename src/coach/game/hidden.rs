//! A scale that knows the hidden case.

use fastrand::Rng;
use oddcoin_model::puzzle::{History, Knowledge};

use crate::{Case, Outcome, Puzzle, Round};

/// A scale that may still lie does so once in so many weighings.
const LIES_ONCE_IN: u32 = 3;

#[derive(Clone, Debug)]
pub(super) struct Hidden {
    pub case: Case,
    broken: Vec<u32>,
    seed: u64,
}

impl Hidden {
    pub fn new(puzzle: &Puzzle, start: &Knowledge, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let case = start.random_case(&mut random);
        let mut broken: Vec<u32> = (0..puzzle.scales().count).collect();
        random.shuffle(&mut broken);
        broken.truncate(puzzle.scales().broken as usize);
        Self { case, broken, seed: random.u64(..) }
    }

    /// What a round shows. Taking it back and making it again shows the same.
    pub fn outcome(&self, puzzle: &Puzzle, made: &History, round: &Round) -> Outcome {
        let now = made.iter().fold(self.case.clone(), |case, it| puzzle.case_after(&it.0, &case));
        let earlier = puzzle.judge_results(made, &self.case).into_iter();
        let lies = earlier.filter(|(_, scale, is_wrong)| *is_wrong && !self.broken.contains(scale));
        let mut lies_left = puzzle.scales().lies - lies.count() as u32;
        let mut random = Rng::with_seed(self.seed.wrapping_add(made.len() as u64));
        let signs = puzzle.scales().kind.signs().len() as u32;
        let readings = round.iter().map(|weighing| {
            let turn = if self.broken.contains(&weighing.scale) {
                random.u32(..signs)
            } else if lies_left > 0 && random.u32(..LIES_ONCE_IN) == 0 {
                lies_left -= 1;
                random.u32(1..signs)
            } else {
                0
            };
            let truths = puzzle.truths_in(weighing, &now);
            let passing = if truths.len() > 1 { random.u32(..truths.len() as u32) } else { 0 };
            puzzle.scales().kind.turned(truths[passing as usize], turn as usize)
        });
        readings.collect()
    }
}
