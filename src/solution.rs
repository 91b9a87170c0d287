//! What solving yields: a strategy, a lower bound, and the reason for the bound.

use std::fmt;

use num_integer::gcd;

use crate::error::{Error, Result};
use crate::puzzle::History;
use crate::run::Watch;
use crate::{Case, Minimize, Options, Outcome, Round, Strategy};

/// The result of [`solve`](crate::solve()). Its strategy has been verified.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// What is known.
    pub status: Status,
    /// The best strategy found, unless only a [summary](crate::Options::summary) was asked for.
    pub strategy: Option<Strategy>,
    /// That strategy's worst case.
    pub weighings: Option<u32>,
    /// That strategy's average, if the average was minimised.
    pub average: Option<Average>,
    /// The largest number of weighings proved necessary.
    pub lower_bound: u32,
    /// Why one weighing fewer is too few, or why no number is enough.
    pub reason: Reason,
    /// The number of weighings that the strategy had to stay within, if one was given.
    pub within: Option<u32>,
}

/// What is known of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The strategy is right, and none is better.
    Optimal,
    /// The strategy is right, but not proved best.
    Feasible,
    /// No strategy exists: within the given number of weighings, or else at all.
    Impossible,
    /// A limit was reached before either was known.
    Unknown,
}

impl Status {
    /// From whether something was found, and whether it is proved that nothing better exists.
    pub(crate) fn of(is_found: bool, is_proved: bool) -> Self {
        match (is_found, is_proved) {
            (true, true) => Self::Optimal,
            (true, false) => Self::Feasible,
            (false, true) => Self::Impossible,
            (false, false) => Self::Unknown,
        }
    }
}

/// The word that a JSON result has.
///
/// ```
/// assert_eq!(oddcoin::Status::Optimal.to_string(), "optimal");
/// ```
impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        serde::Serialize::serialize(self, out)
    }
}

/// A mean number of weighings, as an exact fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Average {
    /// The weighings of all the cases, added up.
    pub total: u128,
    /// The number of cases.
    pub cases: u128,
}

impl Average {
    /// The mean as a number.
    pub fn value(self) -> f64 {
        self.total as f64 / self.cases as f64
    }

    /// The numerator and denominator in lowest terms.
    pub(crate) fn reduced(self) -> (u128, u128) {
        let divisor = gcd(self.total, self.cases);
        (self.total / divisor, self.cases / divisor)
    }
}

/// Why `lower_bound - 1` weighings are too few, or why no number is enough.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The bound is 0, so there is nothing to prove.
    Trivial,
    /// Counting: there are more answers to tell apart than runs of results.
    #[non_exhaustive]
    Counting {
        /// The number of different answers that are needed.
        answers: u128,
        /// The runs of results that those weighings can show.
        outcomes: u128,
    },
    /// Finer counting: an answer takes up several runs of results, as a scale may lie or a coin's
    /// direction comes out unasked, or the rules leave only some runs within reach.
    #[non_exhaustive]
    Volume {
        /// The runs of results that the answers take up.
        needed: u128,
        /// The runs of results that are within reach.
        outcomes: u128,
    },
    /// The answers fit the runs of results, but every first weighing leaves too many in some
    /// outcome.
    #[non_exhaustive]
    FirstWeighing {
        /// The number of different answers that are needed.
        answers: u128,
        /// The runs of results that those weighings can show.
        outcomes: u128,
        /// The most answers that the weighings after the first can tell apart.
        room: u128,
    },
    /// The answers fit the runs of results so tightly that some weighing of a fixed plan would
    /// have unequal pans.
    EqualPans,
    /// Honest scales need some weighings, and each lie and each broken scale costs more.
    #[non_exhaustive]
    Errors {
        /// The weighings that honest scales are proved to need.
        honest: u32,
        /// The weighings that each lie and each broken scale adds.
        each: u32,
    },
    /// A fixed plan must still hold one for honest scales, once the results that may be wrong are
    /// set aside.
    #[non_exhaustive]
    SetAside {
        /// The weighings that a plan for honest scales is proved to need.
        honest: u32,
    },
    /// A fixed plan needs a run of results for each answer, and so many cannot lie far enough apart.
    #[non_exhaustive]
    Distance {
        /// The different answers.
        answers: u128,
        /// The results in which any two of their runs must differ, on scales that are not broken.
        apart: u32,
    },
    /// Some run of results calls for more coins on the pans than their limit lets them hold.
    #[non_exhaustive]
    Handling {
        /// The times that a coin must be put on a pan.
        placements: u64,
        /// The coins that the pans hold in those weighings.
        room: u64,
    },
    /// An exhaustive search found, for every weighing, an outcome that defeats it.
    Search,
    /// The 0-1 program for that many weighings has no solution.
    Infeasible,
    /// No number is enough: this case has no right answer.
    NoRightAnswer(Case),
    /// No number is enough: some cases that no one answer fits can never be told apart.
    /// Two of them are given where two make the point.
    Inseparable(Option<[Case; 2]>),
}

impl Reason {
    /// Whether it shows that no number of weighings is enough.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::NoRightAnswer(_) | Self::Inseparable(_))
    }
}

/// What an engine returns, before it is verified.
#[derive(Debug)]
pub(crate) struct Finding {
    /// The best strategy, unless the [`Keeper`] has it already. For a summary, a plan may come without
    /// its table.
    pub strategy: Option<Strategy>,
    /// In place of that, the pieces of a strategy that is too large to hold.
    pub pieces: Vec<Piece>,
    /// The worst case of a strategy that a construction has planned on counts, and not written out.
    pub planned: Option<u32>,
    pub lower_bound: u32,
    pub reason: Reason,
    /// When the average is minimised: the least total over all cases that is proved necessary.
    pub least_total: Option<u128>,
}

impl Finding {
    /// A bound without a strategy.
    pub fn bound(lower_bound: u32, reason: Reason) -> Self {
        Self {
            strategy: None,
            pieces: Vec::new(),
            planned: None,
            lower_bound,
            reason,
            least_total: None,
        }
    }

    /// The status and the lower bound to report, given the figures of a replayed strategy that is within
    /// the weighings asked for.
    pub fn judge(
        &self,
        worst: Option<u32>,
        average: Option<Average>,
        options: &Options,
    ) -> Result<(Status, u32)> {
        let (within, is_final) = (options.weighings, self.reason.is_final());
        if worst.is_some_and(|worst| is_final || worst < self.lower_bound) {
            return Err(Error::internal("a verified strategy beats its lower bound"));
        }
        // What no number of weighings can do, the given number cannot do either.
        let lower_bound =
            within.filter(|_| is_final).map_or(self.lower_bound, |it| it.saturating_add(1));
        let is_proved = match worst {
            None => is_final || within.is_some_and(|most| lower_bound > most),
            Some(_) if options.minimize == Minimize::Average => {
                average.is_some_and(|mean| self.least_total == Some(mean.total))
            }
            Some(worst) => worst == lower_bound,
        };
        Ok((Status::of(worst.is_some(), is_proved), lower_bound))
    }
}

/// A subtree that has been verified and dropped.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// The rounds that lead to it, from the very start.
    pub path: Vec<(Round, Outcome)>,
    pub worst: u32,
}

/// A strategy that is not verified yet.
pub(crate) enum Draft {
    Whole(Strategy),
    Pieces(Vec<Piece>),
}

/// What verifies an engine's strategies while it runs, so that the engine need not know the verifier.
pub(crate) trait Keeper: Sync {
    /// Verifies the subtree at the end of a path, unless the time runs out.
    fn check_piece(&self, path: &History, subtree: &Strategy) -> Result<Option<Piece>>;

    /// Says whether it has verified a strategy of this length, and now holds it as the best. It may
    /// decline, to leave the search its time. `write` gives up once its watch is overdue.
    fn offer(&self, length: u32, write: &dyn Fn(&Watch) -> Result<Option<Draft>>) -> bool;
}

/// What a search made of one question, such as whether so many rounds are enough.
#[derive(Clone, Debug)]
pub(crate) enum Ruling<T> {
    Solved(T),
    Refuted,
    /// It stopped short of either. Nothing follows from that.
    Open,
}

impl<T> Ruling<T> {
    pub fn try_map<U, E>(self, map: impl FnOnce(T) -> Result<U, E>) -> Result<Ruling<U>, E> {
        Ok(match self {
            Self::Solved(found) => Ruling::Solved(map(found)?),
            Self::Refuted => Ruling::Refuted,
            Self::Open => Ruling::Open,
        })
    }
}
