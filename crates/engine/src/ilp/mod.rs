//! The engine that states "a strategy of `w` weighings exists" as a 0-1 integer program.
//!
//! It runs only for `--engine ilp`, and `oddcoin export` writes the same programs for outside solvers. A
//! solution of the program is a strategy. If the program has none, that proves that `w` weighings are too
//! few. The engine is much slower than the search, but shares no reasoning with it, so each is a check on
//! the other. It handles adaptive strategies on one honest balance. `docs/ilp.md` lists all the variables
//! and constraints.
//!
//! - `instance` lists the cases and their right answers, and `pans` models one weighing.
//! - `tree` and `lists` are two alternative models of a whole strategy.
//! - `additions` has symmetry breaking and cuts, which help the solver with either model.
//! - `size` refuses models that are too large, and `formulation` builds one and decodes its solution.
//! - `hopeless` recognises puzzles that no number of weighings solves.
//! - `plan` is a separate model for fixed plans, which is only exported.

mod additions;
mod formulation;
mod hopeless;
mod instance;
mod lists;
mod pans;
mod plan;
mod size;
mod tree;

use oddcoin_model::closed::Model;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::Watch;
use oddcoin_model::{Options, Puzzle, Reason, Strategy};

use crate::finding::{Finding, Ruling};
use crate::{sat, scope};
pub use formulation::Formulation;
pub use instance::Instance;
pub use plan::PlanModel;

/// The solver's budget, in conflicts, for the trial with one coin from each bag.
const SINGLE_COIN_CONFLICTS: u64 = 20_000;

/// The parameters that select one of the programs for a puzzle.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    model: Model,
    pub weighings: u32,
    /// Whether to leave out symmetry breaking and cuts.
    pub plain: bool,
    /// Whether to allow only one coin from each bag in a weighing, even if the puzzle allows more.
    single_coins: bool,
}

impl Shape {
    pub fn new(options: &Options, weighings: u32) -> Self {
        Self { model: options.model.closed(), weighings, plain: options.plain, single_coins: false }
    }

    /// The most coins of one bag that the program puts on a pan.
    fn take(self, instance: &Instance) -> u32 {
        if self.single_coins { 1 } else { instance.puzzle.rules().most_load() }
    }

    pub fn model_name(self) -> &'static str {
        match self.model {
            Model::Lists => "list",
            Model::Tree => "tree",
        }
    }
}

/// Solves the program for the number of weighings that the options ask for. If they name none, it starts
/// at the counting bound and adds one weighing at a time, so the first strategy found is optimal.
pub fn solve(puzzle: &Puzzle, watch: &Watch) -> Result<Finding> {
    let (instance, options) = (list_instance(puzzle, &watch.options)?, &watch.options);
    let mut finding = counting_bound(&instance);
    let mut hopeless = hopeless::unanswerable(&instance);
    if hopeless.is_none() && options.weighings.is_none() {
        hopeless = hopeless::inseparable(&instance, watch)?;
    }
    if let Some(reason) = hopeless {
        return Ok(Finding { reason, ..finding });
    }
    loop {
        watch.report(finding.lower_bound);
        let weighings = options.weighings.unwrap_or(finding.lower_bound);
        // The counting bound is itself a cut, so a plain model is left to refute such a length unaided.
        if weighings < finding.lower_bound && !options.plain {
            return Ok(finding);
        }
        match settle(&instance, Shape::new(options, weighings), watch)? {
            Ruling::Solved(strategy) => {
                return Ok(Finding { strategy: Some(strategy), ..finding });
            }
            Ruling::Refuted if weighings >= finding.lower_bound => {
                finding = Finding::bound(weighings + 1, Reason::Infeasible);
            }
            Ruling::Refuted | Ruling::Open => return Ok(finding),
        }
        if options.weighings.is_some() {
            return Ok(finding);
        }
        if u64::from(weighings) >= hopeless::longest_needed(&instance) {
            return Ok(Finding { reason: Reason::Inseparable(None), ..finding });
        }
    }
}

/// Decides whether there is a strategy of this shape.
///
/// A puzzle with bags first gets a short trial with one coin from each bag, whose sums are far easier for
/// the solver. A solution of the trial solves the puzzle too, but its failure proves nothing, so the full
/// program follows.
fn settle(instance: &Instance, shape: Shape, watch: &Watch) -> Result<Ruling<Strategy>> {
    if shape.take(instance) > 1 {
        let single = Shape { single_coins: true, ..shape };
        let trial = attempt(instance, single, watch, Some(SINGLE_COIN_CONFLICTS))?;
        if matches!(trial, Ruling::Solved(_)) {
            return Ok(trial);
        }
    }
    attempt(instance, shape, watch, None)
}

/// Builds one program and solves it, within a budget of conflicts if one is given.
fn attempt(
    instance: &Instance,
    shape: Shape,
    watch: &Watch,
    conflicts: Option<u64>,
) -> Result<Ruling<Strategy>> {
    let Some(formulation) = Formulation::new(instance, shape, watch)? else {
        return Ok(Ruling::Open);
    };
    let ruling = sat::solve(&formulation.program, watch, conflicts)?;
    ruling.try_map(|assignment| formulation.strategy(instance, &assignment))
}

/// Lists the cases, unless the models cannot state the puzzle or even one weighing is too large.
pub fn list_instance<'a>(puzzle: &'a Puzzle, options: &Options) -> Result<Instance<'a>> {
    puzzle.check(scope::zero_one_models).map_err(|obstacle| {
        let served = "the 0-1 models state adaptive strategies on one honest balance";
        Error::unsupported(format!("{served}, and this puzzle {obstacle}"))
    })?;
    if let Err(too_large) = size::check(puzzle, Shape::new(options, 1)) {
        let asked = Shape::new(options, options.weighings.unwrap_or(1));
        return size::check(puzzle, asked).and(Err(too_large));
    }
    Instance::new(puzzle)
}

/// The information-theoretic lower bound. Each block of [`Instance::rivals`] needs a run of results of
/// its own, and `w` weighings have only `3^w` runs.
pub fn counting_bound(instance: &Instance) -> Finding {
    let answers = instance.rivals.len() as u128;
    match (answers - 1).checked_ilog(3) {
        None => Finding::bound(0, Reason::Trivial),
        Some(too_few) => {
            Finding::bound(too_few + 1, Reason::counting(answers, 3_u128.pow(too_few)))
        }
    }
}
