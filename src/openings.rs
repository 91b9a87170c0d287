//! The first weighings that still lead to success.

use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::{Watch, on_threads};
use serde::Serialize;

use crate::format::json::{View, to_string};
use crate::proof::for_each_first_round;
use crate::shares::Follower;
use crate::{Options, Puzzle, Round};

/// The most coins in all the rounds that are listed.
const MOST_WEIGHED: usize = 50_000_000;

/// What [`openings`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Openings {
    /// No two differ only by the names of interchangeable coins, or by swapping pans or scales.
    pub rounds: Vec<Round>,
    /// Whether it is proved that there are no others.
    pub is_complete: bool,
}

/// The first rounds after which the puzzle can be solved within so many in all. Each rests on verified
/// strategies for its outcomes.
///
/// A round that tells nothing is left out, and so is one with surely genuine coins on both pans.
///
/// ```
/// use oddcoin::{Options, Puzzle, format, openings};
///
/// let twelve = Puzzle::builder(12).build()?;
/// let found = openings(&twelve, 3, &Options::default())?;
/// assert!(found.is_complete && found.rounds.len() == 1);
/// assert_eq!(format::round(&twelve, &found.rounds[0]).to_string(), "1-4 v 5-8");
/// # Ok::<(), oddcoin::Error>(())
/// ```
pub fn openings(puzzle: &Puzzle, weighings: u32, options: &Options) -> Result<Openings> {
    if puzzle.rules().fixed {
        return Err(Error::unsupported(
            "a fixed plan has no opening: its weighings are chosen together",
        ));
    } else if weighings == 0 {
        return Ok(Openings { rounds: Vec::new(), is_complete: true });
    }
    let options = &options.started().summary(true);
    let (watch, mut rounds, mut weighed) = (&Watch::new(options), Vec::new(), 0);
    on_threads(options, || {
        let mut follower = Follower::new(puzzle, weighings, options)?;
        let is_through = for_each_first_round(puzzle, (weighings, (0, 1)), watch, |round| {
            if follower.branches(&round)?.is_some() {
                weighed += round.iter().map(|it| it.coins().count()).sum::<usize>();
                rounds.push(round);
            }
            Ok(weighed <= MOST_WEIGHED)
        })?;
        Ok(Openings { rounds, is_complete: is_through && follower.is_decided })
    })
}

impl Openings {
    /// One JSON object, with the names that `puzzle` gives its coins.
    pub fn to_json(&self, puzzle: &Puzzle) -> String {
        #[derive(Serialize)]
        struct Opening<'a> {
            weigh: View<'a, &'a Round>,
        }
        #[derive(Serialize)]
        struct Json<'a> {
            openings: Vec<Opening<'a>>,
            complete: bool,
        }
        let openings = self.rounds.iter().map(|it| Opening { weigh: View::new(puzzle, it) });
        to_string(&Json { openings: openings.collect(), complete: self.is_complete })
    }
}
