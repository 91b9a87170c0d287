//! The volume bound, also known as the sphere-packing bound: how many runs the answers of a state take up.
//! [`demand`](super::demand) compares that with the runs on offer.
//!
//! A run ends at one verdict, so no run belongs to two answers. On honest scales an answer takes up at
//! least one run. If results may be wrong, it takes up every run that one of its cases can show, which is
//! that case's *volume* (Berlekamp, 1964; see `state/trust.rs`). With one lie in 4 weighings the volume is
//! 9, so the 81 runs serve at most 9 answers.
//!
//! If the goal does not ask whether the fakes are light or heavy, an answer can take up more: see
//! [`Opposites`].
//!
//! This holds for the puzzles in `scope::volume`. For all others, each answer counts as one run.

use oddcoin_model::combinatorics::runs_with_at_most;
use oddcoin_model::puzzle::mirrored;
use smallvec::SmallVec;

use crate::search::state::{Family, Game, State, answer_count, disjoint_cases, families};

/// A lower bound on the number of runs that the state's answers take up in a strategy of `rounds` rounds.
///
/// An answer counts with the largest volume among its cases. If the goal asks for some fakes, only cases
/// that cannot share an answer are counted. If a round must choose among scales that may be broken, the
/// first round makes the same choice for all cases. So the total is taken for each first scale, and the
/// least total holds.
pub(super) fn runs_needed(game: &Game, state: &State, rounds: u32) -> u128 {
    let trusts = &game.trusts;
    if !game.bounds.volume || game.is_honest() && !has_unasked_directions(game) {
        return answer_count(game, state);
    } else if !game.has_one_answer_a_case() {
        let on = |first| disjoint_cases(state, |trust| trusts.volume_from(first, trust, rounds));
        return game
            .first_scales()
            .map(on)
            .fold(u128::MAX, u128::min)
            .max(answer_count(game, state));
    }
    let families = families(game, state);
    let pairs: SmallVec<[_; 16]> =
        families.iter().map(|family| Opposites::of(game, state, family, rounds)).collect();
    let most_errors = pairs.iter().flatten().map(|pair| pair.errors).max();
    let on = |first| {
        let volume =
            |&pattern: &usize| trusts.volume_from(first, state.pattern(pattern).trust, rounds);
        let with_pairs_up_to = |errors: Option<u32>| {
            let of_families = families.iter().zip(&pairs).map(|(family, pair)| {
                let both = pair.filter(|it| Some(it.errors) <= errors).map_or(0, |it| it.runs);
                family
                    .answers
                    .saturating_mul(family.patterns.iter().map(volume).fold(both, u128::max))
            });
            let shared = errors.map_or(0, |errors| ball(game, errors, rounds));
            of_families.fold(0, u128::saturating_add).saturating_sub(shared)
        };
        // Counting more pairs of opposites adds their runs, but also enlarges the `shared` runs that must
        // be subtracted. Every limit on a pair's errors gives a sound bound, so the best one is taken.
        let limits = most_errors.into_iter().flat_map(|most| 0..=most);
        limits.map(Some).map(with_pairs_up_to).fold(with_pairs_up_to(None), u128::max)
    };
    game.first_scales().map(on).fold(u128::MAX, u128::min)
}

/// Whether an answer may have two cases that show opposite results.
fn has_unasked_directions(game: &Game) -> bool {
    game.bounds.unasked_directions && !game.answers_are_cases
}

/// The size of a Hamming ball: the number of runs of `rounds` rounds that differ from a given run in at
/// most `errors` results, if each weighing has three results.
fn ball(game: &Game, errors: u32, rounds: u32) -> u128 {
    runs_with_at_most(errors, rounds.saturating_mul(game.slots as u32), 3)
}

/// A case and its opposite, with all offsets negated, that have the same answer.
///
/// Each of the two can show a [`ball`] of runs, whose radius is the number of wrong results that it
/// survives. The answer takes up both balls, less their overlap. The true results of the two cases are
/// opposite, so in a run that both can show, every result that is not even is wrong for at least one of
/// them. The overlap therefore lies within `errors` results of the run in which all are even. Different
/// answers share no run, so the overlaps of all pairs with at most that many `errors` fit into this one
/// ball, which is subtracted only once.
///
/// On an honest balance, this says that every such answer but one takes up two runs.
#[derive(Clone, Copy)]
struct Opposites {
    /// The sum of the numbers of wrong results that the two cases survive.
    errors: u32,
    /// The sum of the sizes of their two balls.
    runs: u128,
}

impl Opposites {
    fn of(game: &Game, state: &State, family: &Family, rounds: u32) -> Option<Self> {
        let [first, others @ ..] = &family.patterns[..] else { return None };
        if others.is_empty() || !has_unasked_directions(game) {
            return None;
        }
        let opposite = mirrored(state.pattern(*first).shares);
        let other = others.iter().find(|&&it| state.pattern(it).shares == &opposite[..])?;
        let [one, other] = [first, other].map(|&it| game.trusts.tolerance(state.pattern(it).trust));
        let runs = ball(game, one, rounds).saturating_add(ball(game, other, rounds));
        Some(Self { errors: one + other, runs })
    }
}
