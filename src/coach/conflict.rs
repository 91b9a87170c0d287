//! The smallest set of results that contradict each other.

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::{Feature, History, Knowledge};
use oddcoin_model::run::{Watch, on_threads};

use super::planner::TIME_TO_ADVISE;
use crate::{Fake, Options, Puzzle};

/// So many cases are tried for one that few rounds speak against.
const CASES_TRIED: usize = 64;

/// Rounds whose results no case can give.
pub(super) struct Conflict {
    /// Their positions, in rising order.
    pub rounds: Vec<usize>,
    /// Whether it is proved that no fewer rounds contradict each other.
    pub is_smallest: bool,
}

impl Conflict {
    /// The smallest conflict among rounds that leave no case possible.
    pub fn among(puzzle: &Puzzle, made: &History, options: &Options) -> Result<Self> {
        if puzzle.has(Feature::Changing) {
            return Self::up_to_the_first(puzzle, made);
        }
        let limit = options.time_limit.unwrap_or(TIME_TO_ADVISE);
        let mut search = Search {
            puzzle,
            made,
            watch: Watch::new(&options.clone().time_limit(limit)),
            is_barred: vec![false; made.len()],
            chosen: Vec::new(),
            best: Self { rounds: (0..made.len()).collect(), is_smallest: true },
        };
        on_threads(options, || Knowledge::new(puzzle).map(|known| search.extend(&known)))?;
        Ok(search.best)
    }

    /// Where fakes change, each round bears on all that follow it.
    fn up_to_the_first(puzzle: &Puzzle, made: &History) -> Result<Self> {
        let (mut known, mut rounds) = (Knowledge::new(puzzle)?, Vec::new());
        for (round, outcome) in made {
            if !known.is_contradiction() {
                rounds.push(rounds.len());
                known = known.after(puzzle, round, outcome)?;
            }
        }
        Ok(Self { rounds, is_smallest: true })
    }
}

/// Branch and bound over sets of rounds.
///
/// A set that leaves some case possible becomes a conflict only by gaining a round whose result is
/// false in that case, so only those rounds are branched on. Once a round's branch is searched, its
/// siblings go without it, and no set is met twice.
struct Search<'a> {
    puzzle: &'a Puzzle,
    made: &'a History,
    watch: Watch,
    /// The rounds that are chosen, or have had their turn.
    is_barred: Vec<bool>,
    chosen: Vec<usize>,
    best: Conflict,
}

impl Search<'_> {
    fn extend(&mut self, known: &Knowledge) {
        let cases = known.examples().take(CASES_TRIED);
        let Some(candidates) = cases.map(|case| self.rounds_against(&case)).min_by_key(Vec::len)
        else {
            self.best.rounds = self.chosen.iter().copied().sorted().collect();
            return;
        };
        for &position in &candidates {
            if self.chosen.len() + 1 >= self.best.rounds.len() {
                break;
            }
            self.is_barred[position] = true;
            let (round, outcome) = &self.made[position];
            match known.after(self.puzzle, round, outcome) {
                Ok(known) if !self.watch.must_stop() => {
                    self.chosen.push(position);
                    self.extend(&known);
                    self.chosen.pop();
                }
                _ => self.best.is_smallest = false,
            }
            if self.watch.must_stop() {
                self.best.is_smallest = false;
                break;
            }
        }
        candidates.iter().for_each(|&position| self.is_barred[position] = false);
    }

    fn rounds_against(&self, case: &[Fake]) -> Vec<usize> {
        let against = false_rounds(self.puzzle, self.made, case);
        against.filter(|&position| !self.is_barred[position]).collect()
    }
}

/// The positions of the rounds that showed something else than is true in a case, as it was at the start.
pub(super) fn false_rounds(
    puzzle: &Puzzle,
    made: &History,
    case: &[Fake],
) -> impl Iterator<Item = usize> {
    let wrong = puzzle.judge_results(made, case).into_iter().filter(|&(.., is_wrong)| is_wrong);
    wrong.map(|(position, ..)| position).dedup()
}
