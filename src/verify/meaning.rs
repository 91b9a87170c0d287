//! What the goals and the scales mean, said apart from the model so that each checks the other.

use crate::puzzle::Feature;
use crate::{Answer, Coin, Fake, FlawKind, Goal, Puzzle, Reading, ScaleKind, Weight};

/// Whether the short cut in [`quick`](super::quick) may serve a feature. The verifier as a whole
/// serves them all, so one that is added here must first be taught to it.
pub(super) fn short_cut(feature: Feature) -> Result<(), &'static str> {
    use {Feature::*, Goal::*, ScaleKind::*};
    match feature {
        Scale(Digital | Difference) | Lies | Broken | AtOnce => Err("it knows one honest balance"),
        Weighted => Err("it takes the fuller pan to sink"),
        Fixed | PanLimit | UseLimit | Bags => Err("it asks only that a weighing's coins differ"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine) | Scale(Balance) | SeveralFakes | UnknownSizes => Ok(()),
    }
}

/// Whether no case has two right answers.
pub(super) fn has_one_answer(goal: Goal) -> bool {
    use Goal::*;
    match goal {
        FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake => true,
        OneFake | OneGenuine => false,
    }
}

/// What a working scale shows when its left pan is heavier by so much.
#[inline]
pub(super) fn reading(kind: ScaleKind, difference: i64) -> Reading {
    match kind {
        ScaleKind::Balance => Reading::Tilt(Weight::of(difference)),
        ScaleKind::Digital | ScaleKind::Difference => Reading::Number(difference),
    }
}

/// Whether a scale has a right pan.
pub(super) fn has_right_pan(kind: ScaleKind) -> bool {
    match kind {
        ScaleKind::Balance | ScaleKind::Difference => true,
        ScaleKind::Digital => false,
    }
}

/// What a scale that errs may show in place of the truth.
pub(super) fn wrong_readings(truth: Reading) -> impl Iterator<Item = Reading> {
    let tilts = match truth {
        Reading::Tilt(_) => &Weight::ALL[..],
        Reading::Number(_) => &[],
    };
    tilts.iter().copied().map(Reading::Tilt).filter(move |&tilt| tilt != truth)
}

/// The last coin that an answer names, and whether it is silent on all the others. A pattern is
/// checked on two of its cases, which is enough only for an answer that speaks of one coin or of
/// all.
#[inline]
pub(super) fn last_named(answer: &Answer) -> (Option<&Coin>, bool) {
    match answer {
        Answer::FakesAndDirection { light, heavy } => (light.last().max(heavy.last()), false),
        Answer::Fakes(fakes) => (fakes.last(), false),
        Answer::OneFake(coin) | Answer::OneGenuine(coin) => (Some(coin), true),
        Answer::Direction(_) | Answer::Count(_) | Answer::AnyFake(_) => (None, false),
        Answer::Weights(_) => (None, false),
    }
}

/// Why `answer` is no answer to this puzzle at all, if it is none.
#[inline]
pub(super) fn misfit(puzzle: &Puzzle, answer: &Answer) -> Option<FlawKind> {
    if answer.goal() != puzzle.goal() {
        return Some(FlawKind::OtherGoal(answer.clone()));
    }
    let unknown = last_named(answer).0.filter(|&&coin| coin >= puzzle.all_coins());
    unknown.map(|&coin| FlawKind::NoSuchCoin(coin))
}

/// Whether `answer` is right when just `fakes`, in any order, are off.
#[inline]
pub(super) fn is_right(puzzle: &Puzzle, answer: &Answer, fakes: &[Fake]) -> bool {
    let is_fake = |coin: Coin| fakes.iter().any(|fake| fake.coin == coin);
    // The fakes are distinct, so if as many coins are named and each fake is, no other coin is.
    let names = |coins: &[Coin], fake: &Fake| coins.binary_search(&fake.coin).is_ok();
    match answer {
        Answer::FakesAndDirection { light, heavy } => {
            light.len() + heavy.len() == fakes.len()
                && fakes.iter().all(|fake| names(if fake.offset < 0 { light } else { heavy }, fake))
        }
        Answer::Fakes(coins) => {
            coins.len() == fakes.len() && fakes.iter().all(|fake| names(coins, fake))
        }
        Answer::Direction(direction) => {
            *direction == Weight::of(fakes.iter().map(|fake| i64::from(fake.offset)).sum())
        }
        Answer::Count(count) => *count as usize == fakes.len(),
        Answer::AnyFake(any) => *any != fakes.is_empty(),
        Answer::OneFake(coin) => is_fake(*coin),
        Answer::OneGenuine(coin) => *coin < puzzle.coins() && !is_fake(*coin),
        Answer::Weights(weights) => *weights == true_weights(puzzle, fakes),
    }
}

fn true_weights(puzzle: &Puzzle, fakes: &[Fake]) -> Vec<i64> {
    let mut weights: Vec<i64> =
        (0..puzzle.coins()).map(|coin| puzzle.weight(coin).unwrap_or(0)).collect();
    for fake in fakes {
        weights[fake.coin as usize] += i64::from(fake.offset);
    }
    weights
}
