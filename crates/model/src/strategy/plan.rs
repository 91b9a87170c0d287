//! A strategy whose rounds are all chosen in advance.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::{Answer, Outcome, Reading, Round, limits};

/// Rounds that are all made, whatever they show, and the answer to each run of results.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) rounds: Vec<Round>,
    /// Sorted by the readings.
    pub(super) table: Vec<(Vec<Reading>, Answer)>,
}

impl Plan {
    /// A plan whose table has a reading for each weighing in every row, and no row twice. Whether
    /// it is right is for `verify` to say.
    pub fn new(rounds: Vec<Round>, mut table: Vec<(Vec<Reading>, Answer)>) -> Result<Self> {
        limits::check_length(rounds.len() as u32)?;
        let weighings: usize = rounds.iter().map(|round| round.len()).sum();
        table.sort_by(|a, b| a.0.cmp(&b.0));
        let repeats = table.iter().tuple_windows().filter(|(a, b)| a.0 == b.0).map(|(row, _)| row);
        let misfit = table.iter().filter(|(run, _)| run.len() != weighings).chain(repeats).next();
        if let Some(run) = misfit.map(|(run, _)| run.iter().format(" ")) {
            let cause =
                format!("the row `{run}` comes twice, or has not one result for each weighing");
            return Err(Error::bad_input(cause));
        } else if rounds.is_empty() && table.is_empty() {
            return Err(Error::bad_input("a plan without rounds needs a verdict"));
        }
        Ok(Self { rounds, table })
    }

    /// The rounds, in order.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// Each run of results that can happen, with a reading for every weighing, and its answer.
    pub fn table(&self) -> impl ExactSizeIterator<Item = (&[Reading], &Answer)> {
        self.table.iter().map(|(readings, answer)| (readings.as_slice(), answer))
    }

    /// Whether it has rounds but no table. The verifier can judge such a plan by its rounds alone.
    #[doc(hidden)]
    pub fn lacks_table(&self) -> bool {
        self.table.is_empty()
    }

    /// A run of the table, round by round.
    #[doc(hidden)]
    pub fn outcomes(&self, run: &[Reading]) -> impl Iterator<Item = Outcome> {
        let mut readings = run.iter().copied();
        self.rounds.iter().map(move |round| readings.by_ref().take(round.len()).collect())
    }
}
