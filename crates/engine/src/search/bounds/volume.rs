//! The runs of results that a state's answers take up. No run belongs to two answers.

use oddcoin_model::combinatorics::runs_with_at_most;
use oddcoin_model::puzzle::mirrored;
use smallvec::SmallVec;

use crate::search::state::{Family, Game, State, answer_count, disjoint_cases, families};

/// An answer takes up every run that any one of its cases can show. Where a scale may be broken,
/// all the cases meet the same scale first.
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
        let limits = most_errors.into_iter().flat_map(|most| 0..=most);
        limits.map(Some).map(with_pairs_up_to).fold(with_pairs_up_to(None), u128::max)
    };
    game.first_scales().map(on).fold(u128::MAX, u128::min)
}

/// Whether an answer may have two cases that show opposite results.
fn has_unasked_directions(game: &Game) -> bool {
    game.bounds.unasked_directions && !game.answers_are_cases
}

/// The runs of so many rounds that differ from a given one in at most so many results.
fn ball(game: &Game, errors: u32, rounds: u32) -> u128 {
    runs_with_at_most(errors, rounds.saturating_mul(game.slots as u32), 3)
}

/// A case and its opposite, with all offsets negated, that have the same answer.
///
/// Each takes up the runs with as many wrong results as it outlasts. In a run that both can show,
/// every result that is not even is wrong for one of them. So all the pairs that outlast at most so
/// many errors share, among them, only the runs with no more results that are not even.
#[derive(Clone, Copy)]
struct Opposites {
    /// The wrong results that the two outlast together.
    errors: u32,
    /// The runs of the one and those of the other.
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
