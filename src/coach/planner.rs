//! Questions to the solver about how play can go on, answered within a time limit.

use std::time::Duration;

use oddcoin_engine::finding::Finding;
use oddcoin_engine::search;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::{History, Knowledge};
use oddcoin_model::run::{Watch, on_threads};

use crate::solve::{conclude, solve_after};
use crate::{
    Engine, ErrorKind, Minimize, Options, Outcome, Puzzle, Reason, Round, Solution, Status,
};

/// The time for a question whose answer the user waits for, unless the options set another.
pub(super) const TIME_TO_ADVISE: Duration = Duration::from_secs(5);
/// The same for one whose answer only adds to a report.
pub(super) const TIME_TO_REMARK: Duration = Duration::from_secs(2);
const LAST_MOMENT: Duration = Duration::from_millis(150);

/// A tree of more verdicts is not waited for. A recipe takes its place.
const VERDICTS_IN_TIME: u128 = 5_000_000;

/// Solves the positions that one question needs. They share its time.
pub(super) struct Planner<'a> {
    puzzle: &'a Puzzle,
    watch: Watch,
}

/// An outcome, what it leaves, and how play can go on from there.
pub(super) struct Branch {
    pub outcome: Outcome,
    pub known: Knowledge,
    /// `None` if the verdict is known.
    pub outlook: Option<Solution>,
}

impl<'a> Planner<'a> {
    /// Starts the clock.
    pub fn new(puzzle: &'a Puzzle, options: &Options, default_time: Duration) -> Self {
        let options = Options {
            weighings: None,
            minimize: Minimize::Worst,
            is_summary: false,
            wants_recipe: false,
            most_verdicts: VERDICTS_IN_TIME,
            time_limit: options.time_limit.or(Some(default_time)),
            ..options.clone()
        };
        Self { puzzle, watch: Watch::new(&options) }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.watch.must_stop()
    }

    /// The options for a solve that may take one of so many shares of the time that is left.
    fn options(&self, shares: usize) -> Options {
        let left = self.watch.remaining().unwrap_or(Duration::MAX);
        self.watch.options.clone().time_limit(left / shares as u32)
    }

    /// A position that the solver refuses as too large is one of which only a bound is known.
    fn solve(&self, made: &History, options: &Options) -> Result<Solution> {
        let engine = if made.is_empty() { options.engine } else { Engine::Auto };
        match solve_after(self.puzzle, made, &options.clone().engine(engine)) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                let within_time = Options {
                    is_summary: true,
                    time_limit: Some(Duration::ZERO),
                    ..options.clone()
                };
                solve_after(self.puzzle, made, &within_time).or_else(|_| {
                    conclude(self.puzzle, made, options, Finding::bound(0, Reason::Trivial))
                })
            }
            solved => solved,
        }
    }

    /// A shortest way on.
    pub fn shortest(&self, made: &History) -> Result<Solution> {
        self.solve(made, &self.options(1))
    }

    /// The rounds of the shortest strategy that it can verify without keeping it.
    pub fn length(&self) -> Option<u32> {
        self.solve(&[], &Options { most_verdicts: u128::MAX, ..self.options(1).summary(true) })
            .ok()?
            .weighings
    }

    /// A round that parts the cases evenly, once the search for a strategy has used up the time.
    pub fn last_resort(&self, made: &History) -> Option<Round> {
        let (puzzle, watch) = (
            self.puzzle.adaptive().ok()?,
            &Watch::new(&self.watch.options.clone().time_limit(LAST_MOMENT)),
        );
        on_threads(&watch.options, || search::likely_round(&puzzle, made, 0, watch)).ok().flatten()
    }

    /// A strategy with the least average, of those within so many rounds.
    pub fn least_average(&self, weighings: Option<u32>) -> Result<Solution> {
        self.solve(&[], &Options { weighings, ..self.options(1).minimize(Minimize::Average) })
    }

    /// Any way on within so many more rounds. It leaves time for further positions.
    pub fn within(&self, made: &History, rounds: u32) -> Result<Solution> {
        self.solve(made, &self.options(2).weighings(rounds))
    }

    /// The outcome of a round that needs the most further rounds; of those, the one with the most
    /// cases. The flag tells whether every outcome's need was proved.
    pub fn worst_outcome(
        &self,
        made: &History,
        known: &Knowledge,
        round: &Round,
    ) -> Result<Option<(Branch, bool)>> {
        let parts = known.split(self.puzzle, round)?;
        let mut branches = Vec::new();
        for (to_come, (outcome, known)) in (1..=parts.len()).rev().zip(parts) {
            let outlook = known.verdict(self.puzzle).is_none().then(|| {
                let made = [made, &[(round.clone(), outcome.clone())]].concat();
                self.solve(&made, &self.options(to_come.min(3)))
            });
            branches.push(Branch { outcome, known, outlook: outlook.transpose()? });
        }
        let is_exact = branches.iter().flat_map(|branch| &branch.outlook).all(is_proved);
        let worst = branches.into_iter().rev().max_by_key(|Branch { known, outlook, .. }| {
            let need = outlook.as_ref().map(|on| (on.weighings.unwrap_or(u32::MAX), least(on)));
            (need, known.case_count(self.puzzle))
        });
        Ok(worst.map(|worst| (worst, is_exact)))
    }
}

/// Whether a search for the shortest way on ran to its end.
pub(super) fn is_proved(solution: &Solution) -> bool {
    matches!(solution.status, Status::Optimal | Status::Impossible)
}

/// The rounds that are proved necessary; `u32::MAX` if no number is enough.
pub(super) fn least(solution: &Solution) -> u32 {
    if solution.reason.is_final() { u32::MAX } else { solution.lower_bound }
}
