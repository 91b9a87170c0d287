//! The goal applied to a state: which answers are still open, and whether one fits all cases.

use itertools::Itertools;
use oddcoin_model::puzzle::{AnswerKey, Shares, asked_in, surely_fake};
use smallvec::{SmallVec, smallvec};

use super::game::Game;
use super::{State, cover, forced};

/// An answer that is right in all of a state's cases: that of any case with these shares.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub shares: Shares,
    /// Where the goal asks for examples: the groups that are sure to be fake if it seeks fakes, and
    /// else those that may be.
    pub groups: Option<SmallVec<[usize; 4]>>,
}

pub(crate) fn verdict(game: &Game, state: &State) -> Option<Verdict> {
    let patterns = state.patterns().map(|pattern| pattern.shares);
    let size = |group: u32| state.groups[group as usize].size;
    let groups = match game.question.seeks_fake() {
        Some(true) => {
            let sure: SmallVec<_> =
                surely_fake(patterns, size, asked_in).map(|it| it as _).collect();
            let coins: u32 = sure.iter().map(|&group: &usize| state.groups[group].size).sum();
            Some((coins >= game.question.examples()).then_some(sure)?)
        }
        Some(false) if Some(state.suspects()) > game.most_suspects => return None,
        Some(false) => Some(state.suspect_groups().collect()),
        None if game.question.has_one_answer(patterns, size) => None,
        None => return None,
    };
    Some(Verdict { shares: state.pattern(0).shares.into(), groups })
}

/// Answers that differ only by a renaming within groups, with the patterns of their cases.
pub(crate) struct Family {
    pub answers: u128,
    pub patterns: SmallVec<[usize; 2]>,
}

/// The open answers, for the goals under which each case has just one. No answer is in two
/// families.
pub(crate) fn families(game: &Game, state: &State) -> Vec<Family> {
    if game.answers_are_cases {
        let ways = state.patterns().map(|pattern| state.ways(pattern.shares));
        return ways
            .zip(0..)
            .map(|(answers, at)| Family { answers, patterns: smallvec![at] })
            .collect();
    }
    let keys = state.patterns().filter_map(|pattern| game.question.key(pattern.shares));
    let family = |equal: &[(AnswerKey, usize)]| Family {
        answers: if let AnswerKey::Labels(labels) = &equal[0].0 { state.ways(labels) } else { 1 },
        patterns: equal.iter().map(|&(_, pattern)| pattern).collect(),
    };
    keys.zip(0..).sorted_unstable().collect_vec().chunk_by(|a, b| a.0 == b.0).map(family).collect()
}

/// The fewest different answers that a strategy for the state gives.
pub(crate) fn answer_count(game: &Game, state: &State) -> u128 {
    match game.question.seeks_fake() {
        Some(_) if game.bounds.forced_suspects => forced::fewest_answers(game, state),
        Some(_) if game.bounds.cover => cover::fewest_coins(state),
        Some(_) => 1,
        None if game.answers_are_cases => state.case_count(),
        None => families(game, state).iter().map(|it| it.answers).fold(0, u128::saturating_add),
    }
}
