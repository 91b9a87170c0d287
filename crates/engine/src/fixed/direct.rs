//! Chooses among the special methods for several fakes, each of which suits one kind of puzzle:
//!
//! - Equal fakes, on a scale that shows a number: the construction in [`subsets`], or one weighing from
//!   [`amounts`].
//! - Equal fakes, in a fixed plan for a detector: [`unions`].
//! - Equal fakes, in a fixed plan for any scale with one pan: the pooling [`designs`].
//! - Whether any coin is fake, with equal fakes on a balance: the construction in [`ratios`].
//! - Whether any coin is fake, with few enough coins to list every weighing: the exact search in
//!   [`exposing`].
//!
//! Only the last of these proves lower bounds. The portfolio for fixed plans calls [`offer`], and so does
//! `adaptive`, since a plan is also an adaptive strategy.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::{Halt, Meter};
use oddcoin_model::{Puzzle, Reason};

use super::construct::{ratios, subsets};
use super::exposing::{self, Exposing};
use super::instance::Instance;
use super::{Bounds, amounts, designs, unions};
use crate::exact::prover::Prover;
use crate::finding::{Finding, Ruling};
use crate::portfolio::Turn;
use crate::scope;

/// Looks, with about `steps` steps, for a code of fewer rounds than `length`, and offers it to `bounds`.
/// Any lower bound that it finds holds for adaptive strategies too.
pub(super) fn offer(
    puzzle: &Puzzle,
    bounds: &mut Bounds,
    length: Option<u32>,
    steps: u64,
) -> Result<()> {
    let shorter = length.map_or(u32::MAX, |it| it.saturating_sub(1));
    let wanted = bounds.within.unwrap_or(u32::MAX).min(shorter);
    let (meter, lower_bound) = (&mut Meter::new(bounds.watch, steps), bounds.lower_bound);
    let are_alike = puzzle.most_fakes() > 1 && puzzle.offsets().all_equal();
    let has_genuine = puzzle.most_fakes() < puzzle.coins();
    let mut codes = Vec::new();
    if are_alike && puzzle.is_in(scope::distinct_sums) {
        // A code that is far too long would only be in the way.
        codes.extend(subsets::code(puzzle).filter(|it| it.length() <= 3 * lower_bound));
        if lower_bound == 1 && puzzle.rules().take > 1 && has_genuine {
            codes.extend(amounts::code(puzzle, meter));
        }
    } else if are_alike && puzzle.rules().fixed && puzzle.is_in(scope::distinct_unions) {
        let all = unions::codes(puzzle, lower_bound..=wanted, meter);
        for code in all.take_while(|it| it.keeps_limits(puzzle)) {
            bounds.offer_code(puzzle, code);
            if bounds.is_over() {
                break;
            }
        }
    } else if are_alike && has_genuine && puzzle.is_in(scope::ratios) && wanted < u32::MAX {
        codes.extend(ratios::code(puzzle, wanted.max(1), meter));
    }
    codes.retain(|code| code.length() <= wanted && code.keeps_limits(puzzle));
    codes.into_iter().rev().for_each(|code| bounds.offer_code(puzzle, code));
    if let Some(steps) = exposing::budget(puzzle, steps).filter(|_| !bounds.is_over()) {
        expose_every_fake(puzzle, bounds, wanted, steps)?;
    }
    Ok(())
}

/// Whether the pooling [`designs`] serve a puzzle.
pub(super) fn has_designs(puzzle: &Puzzle) -> bool {
    puzzle.is_in(scope::small_overlaps)
        && puzzle.most_fakes() > 1
        && puzzle.offsets().all_equal()
        && puzzle.coins() <= designs::MOST_COINS
}

/// Offers the pooling design that can be written down at once.
pub(super) fn offer_reed_solomon(puzzle: &Puzzle, bounds: &mut Bounds) {
    designs::reed_solomon(puzzle).into_iter().for_each(|code| bounds.offer(code.length(), code));
}

/// Searches for shorter and shorter pooling designs, for a turn.
pub(super) fn offer_packings(puzzle: &Puzzle, bounds: &mut Bounds, turn: Turn) {
    let rng = &mut Rng::with_seed(turn.seed(bounds.watch));
    let meter = &mut Meter::new(bounds.watch, turn.steps);
    while !bounds.is_over()
        && let Some(most) = bounds.within.or(bounds.length().map(|it| it - 1))
        && let Some(code) = designs::pack(puzzle, most, rng, meter)
    {
        bounds.offer_code(puzzle, code);
    }
}

/// Searches for weighings that [expose](exposing) every case with a fake. It starts at the lower bound, and
/// raises that by one for each length that it refutes, up to `wanted`.
fn expose_every_fake(puzzle: &Puzzle, bounds: &mut Bounds, wanted: u32, steps: u64) -> Result<()> {
    let (instance, watch) = (&Instance::new(puzzle)?, bounds.watch);
    let (space, meter) = (&Exposing::new(instance), &mut Meter::new(watch, steps));
    let mut prover = Prover::new(space, Vec::new(), watch.options.memory_limit / 8);
    // If some case cannot be exposed at all, every length is refuted. So the loop also stops at the number
    // of coins, and leaves it to other entries to show that the puzzle is impossible.
    while !bounds.is_over() && bounds.lower_bound <= wanted.min(puzzle.all_coins()) {
        let rounds = bounds.lower_bound;
        match prover.settle(&Vec::new(), rounds, rounds, meter) {
            Ok(Ruling::Solved(chosen)) => bounds.offer_code(puzzle, space.code(&chosen)),
            Ok(Ruling::Refuted) => bounds.raise(Finding::bound(rounds + 1, Reason::Search)),
            Ok(Ruling::Open) | Err(Halt) => break,
        }
    }
    Ok(())
}
