//! The verifier's own definitions of what each scale shows and when an answer is right. They repeat the model
//! on purpose: the engine relies on the model, so a mistake there shows up as a failed replay.

use itertools::Itertools;
use oddcoin_model::closed::Goal::*;
use oddcoin_model::closed::ScaleKind::*;
use oddcoin_model::puzzle::Feature;
use oddcoin_model::{Answer, Coin, Fake, FlawKind, Goal, Puzzle, Reading, ScaleKind, Ties, Weight};

/// The scope of the fast path in [`quick`](super::quick). The verifier as a whole must serve every feature,
/// so teach it a new feature before adding that to this match.
pub(super) fn short_cut(puzzle: &Puzzle) -> Result<(), &'static str> {
    use Feature::*;
    puzzle.check_features(|feature| match feature {
        Scale(Digital | Difference) | Lies | Broken | AtOnce => Err("it knows one honest balance"),
        Weighted => Err("it takes the fuller pan to sink"),
        Fixed | PanLimit | UseLimit | Bags => Err("it asks only that a weighing's coins differ"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine) | Scale(Balance) | SeveralFakes | UnknownSizes => Ok(()),
        Scale(Detector | Counter) | ManyPans => Err("it knows two pans"),
        Changing | MayPass | Unasked => Err("it takes each fake for what it weighs"),
        Find(GenuineCoins | FakeCoins | Suspects) | Neighbours => Ok(()),
    })
}

/// Whether cases may be listed one by one, each with one difference between the pans.
pub(super) fn listing(puzzle: &Puzzle) -> Result<(), &'static str> {
    use Feature::*;
    puzzle.check_features(|feature| match feature {
        ManyPans | MayPass => Err("a weighing is more than one difference"),
        Changing => Err("the cases change"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) | Neighbours | Unasked => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes => Ok(()),
        Fixed | PanLimit | UseLimit | Bags => Ok(()),
    })
}

/// Whether no case has two right answers.
pub(super) fn has_one_answer(goal: Goal) -> bool {
    match goal.closed() {
        FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake => true,
        OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects => false,
    }
}

/// What a working scale shows when its left pan is heavier by `difference`.
#[inline]
pub(super) fn reading(kind: ScaleKind, difference: i64) -> Reading {
    match kind.closed() {
        Balance => Reading::Tilt(Weight::of(difference)),
        Digital | Difference | Counter => Reading::Number(difference),
        Detector => Reading::Detected(difference > 0),
    }
}

/// What a balance with more than two pans shows, given the weight on each pan.
pub(super) fn lightest(ties: Ties, pans: &[i64]) -> Reading {
    let lightest = pans.iter().positions(|pan| pans.iter().all(|other| pan <= other)).collect_vec();
    match (lightest.len(), ties) {
        (all, _) if all == pans.len() => Reading::Tilt(Weight::Even),
        (2.., Ties::Hidden) => Reading::Tilt(Weight::Even),
        _ => Reading::Lightest(lightest.iter().map(|pan| 1 << pan).sum()),
    }
}

/// Whether a scale feels each fake as 1 and each genuine coin as nothing.
pub(super) fn counts_fakes(kind: ScaleKind) -> bool {
    match kind.closed() {
        Detector | Counter => true,
        Balance | Digital | Difference => false,
    }
}

/// Whether a scale has a right pan.
pub(super) fn has_right_pan(kind: ScaleKind) -> bool {
    match kind.closed() {
        Balance | Difference => true,
        Digital | Detector | Counter => false,
    }
}

/// All that a scale of this kind may show if it errs, rising.
#[inline]
pub(super) fn any_readings(kind: ScaleKind) -> &'static [Reading] {
    use {Reading::*, Weight::*};
    match kind.closed() {
        Balance => &[Tilt(Light), Tilt(Even), Tilt(Heavy)],
        Detector => &[Detected(false), Detected(true)],
        Digital | Difference | Counter => &[],
    }
}

/// The highest coin that an answer names. For goals that ask for some set of coins, such as "any one fake" or
/// "suspects", it also returns that set.
#[inline]
pub(super) fn named(answer: &Answer) -> (Option<&Coin>, Option<&[Coin]>) {
    match answer {
        Answer::FakesAndDirection { light, heavy } => (light.last().max(heavy.last()), None),
        Answer::Fakes(fakes) => (fakes.last(), None),
        Answer::OneFake(coin) | Answer::OneGenuine(coin) => {
            (Some(coin), Some(std::slice::from_ref(coin)))
        }
        Answer::GenuineCoins(coins) | Answer::FakeCoins(coins) | Answer::Suspects(coins) => {
            (coins.last(), Some(coins))
        }
        Answer::Direction(_) | Answer::Count(_) | Answer::AnyFake(_) => (None, None),
        Answer::Weights(_) => (None, None),
        _ => unreachable!("the verifier knows every kind of answer"),
    }
}

/// The flaw if `answer` is malformed whatever the case: it is for another goal, or names unsuitable coins.
#[inline]
pub(super) fn misfit(puzzle: &Puzzle, answer: &Answer) -> Option<FlawKind> {
    if answer.goal() != puzzle.goal() {
        return Some(FlawKind::OtherGoal(answer.clone()));
    }
    let (last, set) = named(answer);
    if let Some(&coin) = last.filter(|&&coin| coin >= puzzle.all_coins()) {
        return Some(FlawKind::NoSuchCoin(coin));
    }
    // Naming a spare as the one genuine coin is a wrong answer, and no misfit.
    let set = set.filter(|_| puzzle.how_many().is_some() || puzzle.about().is_some())?;
    let is_about = |coin: &Coin| match puzzle.about() {
        Some(about) => about.binary_search(coin).is_ok(),
        None => *coin < puzzle.coins(),
    };
    let count = puzzle.how_many().unwrap_or(1) as usize;
    let may_be_fewer = matches!(answer, Answer::Suspects(_));
    let fits = (set.len() == count || may_be_fewer && set.len() < count)
        && set.iter().all(is_about)
        && set.windows(2).all(|pair| pair[0] != pair[1]);
    (!fits).then(|| FlawKind::WrongCoins(answer.clone()))
}

/// Whether `answer`, which is no [`misfit`], is right when just `fakes`, in any order, are off.
#[inline]
pub(super) fn is_right(puzzle: &Puzzle, answer: &Answer, fakes: &[Fake]) -> bool {
    if !fakes.iter().all(|fake| fake.habit.is_asked()) {
        let asked = fakes.iter().copied().filter(|fake| fake.habit.is_asked());
        return is_right_of_all(puzzle, answer, &asked.collect_vec());
    }
    is_right_of_all(puzzle, answer, fakes)
}

#[inline]
fn is_right_of_all(puzzle: &Puzzle, answer: &Answer, fakes: &[Fake]) -> bool {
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
        Answer::GenuineCoins(coins) => !fakes.iter().any(|fake| names(coins, fake)),
        Answer::FakeCoins(coins) => {
            fakes.iter().filter(|it| names(coins, it)).count() == coins.len()
        }
        Answer::Suspects(coins) => fakes.iter().all(|fake| names(coins, fake)),
        Answer::Weights(weights) => *weights == true_weights(puzzle, fakes),
        _ => unreachable!("the verifier knows every kind of answer"),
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
