//! The engines, and the one choice among them. An engine finds strategies and lower bounds; it
//! gives no status and knows no format.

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

/// The way in which a request is served.
pub enum Method<'a> {
    /// The tree for one fake.
    Construction(Construction<'a>),
    /// A fixed plan: constructed if it is for one fake, and searched for if that is allowed.
    Plan {
        constructed: Option<OneFake<'a>>,
        may_search: bool,
    },
    /// The search, which may be helped by constructed plans.
    Search {
        with_plans: bool,
    },
    Ilp,
}

impl<'a> Method<'a> {
    /// Goes by what the puzzle is. An engine that is asked for, and does not serve it, refuses.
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

    /// The best strategy and bound that it reaches before `watch` stops it. Strategies that it
    /// finds on the way go to the `keeper`.
    pub fn run(
        self,
        puzzle: &Puzzle,
        made: &History,
        watch: &Watch,
        keeper: &dyn Keeper,
    ) -> Result<Finding> {
        match self {
            Self::Construction(construction) => {
                recorded("one-fake tree", watch, || construction.write(watch))
            }
            Self::Plan { constructed, may_search } => {
                fixed::solve(puzzle, constructed, may_search, watch, keeper)
            }
            Self::Search { with_plans } => {
                let plans =
                    |known, steps, watch: &Watch| fixed::as_tree(puzzle, known, steps, watch);
                search::solve(puzzle, made, with_plans.then_some(&plans), watch, keeper)
            }
            Self::Ilp => recorded("0-1 program", watch, || ilp::solve(puzzle, watch)),
        }
    }

    /// A round to go on with, where the search's strategy would have more than so many verdicts.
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

    /// What a construction knows of any number of coins, without writing its strategy out.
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

/// Runs an engine that works alone, and so needs no portfolio, with counters of its own.
fn recorded(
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
