//! The search, which serves every adaptive puzzle. `docs/search.md` tells how its parts fit.
//!
//! The [`finder`] looks for strategies and the [`prover`] for refutations. Both work on a
//! [`state`], with its [`listing`] of moves and its [`bounds`]. [`worst`] has them take turns.

mod average;
mod bounds;
mod finder;
mod listing;
mod prover;
mod rank;
mod state;
mod worst;

use bounds::ANY_ROUNDS;
pub(crate) use prover::{Adviser, Query};
use state::{Game, Position};
use worst::Search;

use crate::error::{Error, Result};
use crate::puzzle::History;
use crate::run::Watch;
use crate::solution::Finding;
use crate::{Minimize, Puzzle, Strategy, limits};

/// Searches for a best adaptive strategy that goes on from the rounds `made`.
pub(crate) fn solve(puzzle: &Puzzle, made: &History, watch: &Watch) -> Result<Finding> {
    let (game, position) = set_up(puzzle, made, watch)?;
    let options = &watch.options;
    let is_average = options.minimize == Minimize::Average;
    if is_average && position.state.case_count() > average::MOST_CASES {
        return Err(Error::too_large("an average is taken over 2^63 cases at most"));
    }
    // For an average, the worst case only supplies the lower bound and a strategy to fall back on.
    let (mut finding, mut best) =
        Search { game: &game, position: &position, watch }.run(is_average)?.finish();
    if is_average && best.is_some() {
        let rounds = options.weighings.unwrap_or(ANY_ROUNDS);
        let total =
            average::least_total(&game, &position.state, rounds, options.memory_limit, watch);
        finding.least_total = Some(total.least);
        best = total.best.map(|(_, witness)| witness).or(best);
    }
    if let Some(best) = best {
        limits::check_verdicts(best.verdicts.into())?;
        finding.strategy = Some(Strategy::Tree(best.unfold(&game, &position.members)));
    }
    Ok(finding)
}

fn set_up<'a>(puzzle: &'a Puzzle, made: &History, watch: &Watch) -> Result<(Game<'a>, Position)> {
    let mut game = Game::new(puzzle)?;
    let position = Position::after(&game, made)?;
    // Different weights may never balance, as in sorting.
    if game.is_honest() && !game.is_odd_in_offsets() {
        game.branching =
            bounds::most_outcomes(&game, &position.state, watch).unwrap_or(game.branching);
    }
    Ok((game, position))
}

/// A lower bound on adaptive strategies, and so on fixed plans, that costs little and does not
/// depend on the clock.
pub(crate) fn quick_bound(puzzle: &Puzzle, watch: &Watch) -> Result<Finding> {
    bound_within(puzzle, worst::FIRST_STEPS, watch)
}

/// The lower bound that the prover reaches in so many steps.
pub(crate) fn bound_within(puzzle: &Puzzle, steps: u64, watch: &Watch) -> Result<Finding> {
    let (puzzle, watch) = (puzzle.adaptive()?, &watch.silent());
    let (game, position) = set_up(&puzzle, &[], watch)?;
    Ok(Search { game: &game, position: &position, watch }.bound(steps).finish().0)
}
