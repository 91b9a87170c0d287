//! What strategies and proofs from elsewhere establish: from an earlier run, a file or another machine.
//!
//! A result file states a status and a lower bound, and a row of a table states figures. None of that is
//! taken on trust here. A strategy counts once it is verified, a bound once its proof is checked, and the
//! status always follows from those two.
//!
//! ```
//! use oddcoin::evidence::Established;
//! use oddcoin::proof::{self, Attempt};
//! use oddcoin::{Options, Puzzle, Status, solve};
//!
//! let (puzzle, options) = (Puzzle::builder(13).build()?, Options::default());
//! let Attempt::Proved(proof) = proof::prove(&puzzle, &solve(&puzzle, &options)?, &options)? else { panic!() };
//!
//! let proved = Established::by_proof(&puzzle, &proof.to_json(), &options)?;
//! assert_eq!((proved.lower_bound, proved.status()), (Some(4), Status::Unknown));
//! # Ok::<(), oddcoin::Error>(())
//! ```

mod claims;
mod most;

use oddcoin_model::error::{Error, Result};

use crate::proof::Proof;
use crate::{Options, Puzzle, Solution, Status, format, verify};
pub use claims::{Claims, joined, read_confirmed, read_strategy, with_proof};
pub use most::{Role, confirm_most};

/// What is known of the fewest weighings for one puzzle. By default, nothing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Established {
    /// The worst case of a strategy that is right.
    pub weighings: Option<u32>,
    /// The weighings that are needed. It is `None` if no number is enough.
    pub lower_bound: Option<u32>,
}

impl Default for Established {
    fn default() -> Self {
        Self { weighings: None, lower_bound: Some(0) }
    }
}

impl Established {
    /// What a solution of this process shows.
    pub fn of(solution: &Solution) -> Self {
        let lower_bound = Some(solution.lower_bound).filter(|_| !solution.reason.is_final());
        Self { weighings: solution.weighings, lower_bound }
    }

    /// What the strategy of a result file shows. It is an error if there is none, or if it is wrong.
    pub fn by_result(puzzle: &Puzzle, json: &str) -> Result<Self> {
        let strategy = format::read_result(puzzle, json)?.strategy;
        let strategy = strategy.ok_or_else(|| Error::bad_input("the result has no strategy"))?;
        let replay = verify(puzzle, &strategy)?
            .map_err(|flaw| Error::bad_input(format!("the strategy is wrong. {flaw}")))?;
        Ok(Self { weighings: Some(replay.worst), ..Self::default() })
    }

    /// What a proof file shows. It is an error if the proof is not confirmed within the limits of `options`.
    pub fn by_proof(puzzle: &Puzzle, json: &str, options: &Options) -> Result<Self> {
        let proof = Proof::from_json(json)?;
        claims::ensure_it_holds(puzzle, &proof, options).map(|()| Self::claimed_by(&proof))
    }

    /// What a proof would show if it held. One about the average says nothing of the worst case.
    pub fn claimed_by(proof: &Proof) -> Self {
        match proof.least_total() {
            Some(_) => Self::default(),
            None => Self {
                weighings: None,
                lower_bound: proof.weighings().map(|it| it.saturating_add(1)),
            },
        }
    }

    /// The shorter strategy and the higher bound of the two.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            weighings: self.weighings.into_iter().chain(other.weighings).min(),
            lower_bound: self.lower_bound.zip(other.lower_bound).map(|(a, b)| a.max(b)),
        }
    }

    /// The status that these figures justify.
    pub fn status(self) -> Status {
        Status::of(self.weighings.is_some(), self.weighings == self.lower_bound)
    }

    /// Whether the status is optimal or impossible.
    pub fn is_settled(self) -> bool {
        self.weighings == self.lower_bound
    }

    /// Whether this many weighings are known to be enough.
    pub fn is_enough(self, weighings: u32) -> bool {
        self.weighings.is_some_and(|worst| worst <= weighings)
    }

    /// Whether this many weighings are known to be too few.
    pub fn is_too_few(self, weighings: u32) -> bool {
        self.lower_bound.is_none_or(|needed| needed > weighings)
    }

    /// Whether its lower bound says more than the other's.
    pub fn proves_more_than(self, other: Self) -> bool {
        other.lower_bound.is_some_and(|needed| self.is_too_few(needed))
    }
}
