//! The engines of oddcoin, and the choice among them.
//!
//! An engine takes a puzzle and returns a [`Finding`]: a strategy, and a lower bound on the number of
//! rounds that any strategy needs. It does not verify the strategy, call it optimal or format it. The
//! `oddcoin` crate does those things, after it has called [`Method::choose`] and [`Method::run`].
//!
//! - [`one_fake`] constructs the decision tree for one fake on a balance, without a search.
//! - [`search`] finds adaptive strategies and lower bounds for any puzzle.
//! - `fixed` does the same for fixed plans, whose weighings are all chosen in advance.
//! - [`ilp`] states a puzzle as a 0-1 integer program, which [`sat`] solves.
//! - [`custom`] solves puzzles that are defined by a user's own code. It is called directly.
//!
//! The module `scope` says which puzzles each engine and each lower bound may be used for.

// The notes on the modules are for contributors, who read them with `--document-private-items`.
#![allow(rustdoc::private_intra_doc_links)]

pub mod custom;
mod exact;
pub mod finding;
pub(crate) mod fixed;
mod grow;
pub mod ilp;
pub mod one_fake;
mod placements;
mod portfolio;
pub mod sat;
pub(crate) mod scope;
pub mod search;
mod table;

use oddcoin_model::closed::Engine;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::History;
use oddcoin_model::run::Watch;
use oddcoin_model::{Minimize, Options, Puzzle, Round};

use crate::finding::{Finding, Keeper};
use fixed::OneFake;
pub use fixed::hard_cases;
use one_fake::Construction;

/// The engine that will be run on a puzzle.
pub enum Method<'a> {
    /// The constructed decision tree for one fake.
    Construction(Construction<'a>),
    /// A fixed plan. `constructed` is the construction for one fake, if it applies and may be used.
    /// `may_search` says whether other plans may be searched for.
    Plan { constructed: Option<OneFake<'a>>, may_search: bool },
    /// The search for an adaptive strategy. If `with_plans` is set it also tries constructed fixed plans,
    /// since a plan is a strategy too.
    Search { with_plans: bool },
    /// The 0-1 integer program.
    Ilp,
}

impl<'a> Method<'a> {
    /// Picks the engine that the options name, or else the one that suits the puzzle's features. `made`
    /// holds the rounds that have been made already. It is an error to name an engine that cannot handle
    /// the request.
    pub fn choose(puzzle: &'a Puzzle, made: &History, options: &Options) -> Result<Self> {
        puzzle.check(scope::search).map_err(Error::unsupported)?;
        let only_search = |job: &str| match options.engine.closed() {
            Engine::Auto | Engine::Search => Ok(Self::Search { with_plans: false }),
            Engine::Construct | Engine::Ilp => {
                Err(Error::unsupported(format!("{job}: only the search engine does that")))
            }
        };
        if options.minimize == Minimize::Average {
            let job = "the average cannot be minimised here";
            puzzle
                .check(scope::average)
                .map_err(|why| Error::unsupported(format!("{job}: {why}")))?;
            return only_search(job);
        } else if !made.is_empty() {
            return only_search("this engine cannot go on from weighings already made");
        }
        let plan = |constructed, may_search| Self::Plan { constructed, may_search };
        Ok(match (options.engine.closed(), puzzle.rules().fixed) {
            (Engine::Ilp, _) => Self::Ilp,
            (Engine::Search, true) => plan(None, true),
            (Engine::Search, false) => Self::Search { with_plans: false },
            (Engine::Construct, true) => plan(Some(OneFake::of(puzzle)?), false),
            (Engine::Construct, false) => Self::Construction(Construction::new(puzzle)?),
            (Engine::Auto, true) => plan(OneFake::of(puzzle).ok(), true),
            (Engine::Auto, false) => Construction::new(puzzle)
                .map_or(Self::Search { with_plans: true }, Self::Construction),
        })
    }

    /// Runs the engine, and returns the best strategy and lower bound that it reaches before `watch`
    /// stops it. Strategies that it finds on the way are offered to the `keeper`.
    pub fn run(
        self,
        puzzle: &Puzzle,
        made: &History,
        watch: &Watch,
        keeper: &dyn Keeper,
    ) -> Result<Finding> {
        match self {
            Self::Construction(construction) => {
                run_with_stats("one-fake tree", watch, || construction.write(watch))
            }
            Self::Plan { constructed, may_search } => {
                fixed::solve(puzzle, constructed, may_search, watch, keeper)
            }
            Self::Search { with_plans } => {
                let plans =
                    |known, steps, watch: &Watch| fixed::as_tree(puzzle, known, steps, watch);
                search::solve(puzzle, made, with_plans.then_some(&plans), watch, keeper)
            }
            Self::Ilp => run_with_stats("0-1 program", watch, || ilp::solve(puzzle, watch)),
        }
    }

    /// Suggests the next round, for a puzzle whose whole strategy would have more than `verdicts` leaves.
    /// This is a heuristic: nothing shows that the round is a best one. Returns `None` if the strategy is
    /// not that large, if no round is found, or if the engine is not the search.
    pub fn likely_round(
        &self,
        puzzle: &Puzzle,
        made: &History,
        verdicts: u128,
        watch: &Watch,
    ) -> Result<Option<Round>> {
        match self {
            Self::Search { .. } => search::likely_round(puzzle, made, verdicts, watch),
            Self::Construction(_) | Self::Plan { .. } | Self::Ilp => Ok(None),
        }
    }

    /// The lower bound and the length that a construction reaches, computed from the numbers of coins
    /// without writing the strategy out. `within` is the number of rounds that the caller allows. Returns
    /// `None` if this method has no construction.
    pub fn outline(&self, within: u32, watch: &Watch) -> Result<Option<Finding>> {
        match self {
            Self::Construction(construction) => Ok(Some(construction.outline())),
            Self::Plan { constructed: Some(one_fake), .. } => {
                one_fake.outline(within, watch).map(Some)
            }
            Self::Plan { .. } | Self::Search { .. } | Self::Ilp => Ok(None),
        }
    }
}

/// Runs an engine that does not use the portfolio scheduler, and records its work under `name` for
/// `--stats`, as the scheduler does for its entries.
fn run_with_stats(
    name: &'static str,
    watch: &Watch,
    run: impl FnOnce() -> Result<Finding>,
) -> Result<Finding> {
    let mut record = watch.record(name);
    let finding = run()?;
    record.bounds_raised = (finding.lower_bound > 0).into();
    record.strategies_found = (finding.strategy.is_some() || finding.planned.is_some()).into();
    Ok(finding)
}
