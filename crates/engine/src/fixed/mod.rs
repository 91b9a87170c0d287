//! Fixed plans: every weighing is chosen before any result is seen.
//!
//! Most plans can be written as a [`code`], with a word for each coin. For one fake such a code is
//! [`construct`]ed, and some other puzzles have [`direct`] ones. Otherwise the algorithms in [`entries`]
//! take turns. A puzzle whose plans are no codes, such as one with fakes that change, goes to the slower
//! [`general`] search.

mod adaptive;
mod amounts;
mod anneal;
mod bounds;
mod cells;
mod close_pairs;
mod coarse;
mod code;
mod construct;
mod cover;
mod direct;
mod entries;
mod exhaust;
mod exposing;
mod general;
mod greedy;
mod honest;
mod instance;
mod memory;
mod partition;
mod table;
mod unions;

use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::Watch;
use oddcoin_model::{Puzzle, Strategy};

use crate::finding::{Draft, Finding, Keeper};
use crate::portfolio::{self, Portfolio, Turn};
use crate::scope;
pub(crate) use adaptive::as_tree;
use code::Code;
pub(crate) use construct::OneFake;
use entries::Search;
pub use exposing::hard_cases;

/// The annealing runs from different starts that are tried for one length. They may run side by side.
const CHAINS: u64 = 4;

type Bounds<'a> = portfolio::Bounds<'a, Code>;

impl Bounds<'_> {
    /// Offers a code, with its coins in a tidy order.
    fn offer_code(&mut self, puzzle: &Puzzle, mut code: Code) {
        if self.length().is_none_or(|length| code.length() < length) {
            code.tidy(puzzle);
            self.offer(code.length(), code);
        }
    }
}

/// The best plan and lower bound. Unless it `may_search`, it offers only the `constructed` plan.
pub(crate) fn solve(
    puzzle: &Puzzle,
    constructed: Option<OneFake>,
    may_search: bool,
    watch: &Watch,
    keeper: &dyn Keeper,
) -> Result<Finding> {
    if !puzzle.is_in(scope::codes) {
        return general::solve(puzzle, watch, keeper);
    }
    let write = |code: &Code, watch: &Watch| {
        table::plan(puzzle, code, watch).map(|plan| plan.map(Strategy::Plan))
    };
    let submit = |length, code: &Code| {
        keeper.offer(length, &|watch| Ok(write(code, watch)?.map(Draft::Whole)))
    };
    let honest = puzzle.with_honest_scales().transpose()?;
    let mut bounds = Bounds::for_caller(watch, &submit);
    let search = Search::new(puzzle, honest.as_ref(), constructed, watch);
    if may_search {
        Portfolio::new(search).run(&mut bounds)?;
    } else {
        search.construct(&mut bounds, Turn::FIRST)?;
        if !bounds.is_over() {
            search.quick_bounds(&mut bounds, Turn::FIRST)?;
        }
    }
    if bounds.best.is_none() && !bounds.is_over() {
        return Err(match may_search {
            true => Error::too_large("the puzzle is too large to search for a fixed plan"),
            false => construct::refusal("the coins are too few, or the limits too tight"),
        });
    }
    let (bound, best) = bounds.finish_unkept();
    let strategy = best.map_or(Ok(None), |code| write(&code, watch))?;
    Ok(Finding { strategy, ..bound })
}
