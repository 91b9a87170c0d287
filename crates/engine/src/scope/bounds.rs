//! The scopes of the lower bounds, and of the rules by which the prover leaves moves out. Plain
//! counting needs no more than the [search](super::search) does. Some scopes let every feature in; their
//! lists are there so that a new feature needs a decision.

use oddcoin_model::Puzzle;
use oddcoin_model::closed::Goal::*;
use oddcoin_model::closed::ScaleKind::*;
use oddcoin_model::puzzle::Counterweight;
use oddcoin_model::puzzle::Feature::*;

use super::{Decision, NOT_PLAIN, NOT_STEADY, mirror, quiet_results};

/// Where fakes are to be named, the coins that a strategy names include a fake of every case.
pub(crate) fn cover(puzzle: &Puzzle) -> Decision {
    require(puzzle.simplest_question().seeks_fake() == Some(true), "it does not seek some fakes")?;
    puzzle.check_features(|feature| match feature {
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes | Fixed => Ok(()),
        PanLimit | UseLimit | Bags | ManyPans | Neighbours | Changing | MayPass => Ok(()),
        Unasked => Ok(()),
    })
}

/// Where a few suspects are to be named, cases that look alike force all their fakes into one
/// verdict. This counts those verdicts.
pub(crate) fn forced_suspects(puzzle: &Puzzle) -> Decision {
    require(puzzle.simplest_question().seeks_fake() == Some(false), "no suspects are named")?;
    puzzle.check_features(|feature| match feature {
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes | Fixed => Ok(()),
        PanLimit | UseLimit | Bags | ManyPans | Neighbours | Changing | MayPass => Ok(()),
        Unasked => Ok(()),
    })
}

/// The same, where each verdict counts with the runs of results that its cases all can show.
pub(crate) fn forced_runs(puzzle: &Puzzle) -> Decision {
    forced_suspects(puzzle)?;
    let may_part = puzzle.has(Broken) && puzzle.has(MayPass);
    require(!may_part, "cases that look alike may come to blame different scales")
}

/// An answer takes up every run of results that one of its cases can show with wrong results.
pub fn volume(puzzle: &Puzzle) -> Decision {
    let seeks_genuine = puzzle.simplest_question().seeks_fake() == Some(false);
    require(!seeks_genuine, "very different cases may share a verdict, and so their runs")?;
    puzzle.check_features(|feature| match feature {
        Lies | Broken if puzzle.scales().kind.shows_number() || puzzle.has(ManyPans) => {
            Err("the wrong results of such a scale are not counted")
        }
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes | Fixed => Ok(()),
        PanLimit | UseLimit | Bags | ManyPans | Neighbours | Changing | MayPass => Ok(()),
        Unasked => Ok(()),
    })
}

/// A case and its opposite have one answer, but part at the first tilt.
pub(crate) fn unasked_directions(puzzle: &Puzzle) -> Decision {
    let question = puzzle.simplest_question();
    require(question.names_all_fakes(), "an answer does not name all the fakes")?;
    require(!question.asks_directions(), "opposite cases have different answers")?;
    let are_uneven = matches!(puzzle.counterweight(), Counterweight::Within(1..));
    require(!are_uneven, "true weights may tilt the scale one way in both cases")?;
    mirror(puzzle)
}

/// Small pans hold the fakes of only so many cases, and only those can leave the quiet result.
pub(crate) fn small_pans(puzzle: &Puzzle) -> Decision {
    require(puzzle.has(PanLimit), "the pans hold any number of coins")?;
    quiet_results(puzzle)
}

/// A case leaves the quiet result at most as often as its fakes may be weighed.
pub(crate) fn few_uses(puzzle: &Puzzle) -> Decision {
    require(puzzle.has(UseLimit), "coins do not wear out")?;
    require(puzzle.simplest_question().names_all_fakes(), "an answer does not name all the fakes")?;
    quiet_results(puzzle)
}

/// A coin that is off the scale has no bearing on the result, so cases that differ in one coin are
/// told apart only by weighing it.
pub(crate) fn handling(puzzle: &Puzzle) -> Decision {
    one_answer_a_case(puzzle)?;
    puzzle.check_features(|feature| match feature {
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine) | Scale(Balance | Digital | Difference) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes => Ok(()),
        Fixed | PanLimit | UseLimit | Bags => Ok(()),
        Unasked => Err("one more fake need not make another answer"),
        Changing | MayPass => Err(NOT_STEADY),
        Find(GenuineCoins | FakeCoins | Suspects)
        | Scale(Detector | Counter)
        | ManyPans
        | Neighbours => Ok(()),
    })
}

/// Each lie costs a round or two: any case with a lie to spare fits any outcome of a round.
pub(crate) fn cost_of_errors(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        AtOnce => Err("an outcome may need a lie on each scale"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine) | Scale(Balance | Digital | Difference) => Ok(()),
        SeveralFakes | Lies | Broken | Weighted | UnknownSizes => Ok(()),
        Fixed | PanLimit | UseLimit | Bags => Ok(()),
        Find(GenuineCoins | FakeCoins | Suspects) | Scale(Detector | Counter) => Ok(()),
        ManyPans | Neighbours | Changing | MayPass | Unasked => Ok(()),
    })
}

/// A strategy also serves the puzzle without `pan` and `uses`, and the one on honest scales.
pub(crate) fn easier_puzzles(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes | Fixed => Ok(()),
        PanLimit | UseLimit | Bags | ManyPans | Neighbours | Changing | MayPass => Ok(()),
        Unasked => Ok(()),
    })
}

/// A move that leaves all the cases in one outcome is wasted.
pub(crate) fn wasted_moves(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Lies | Broken => Err("the cases may be left with fewer wrong results to spare"),
        Changing => Err("the move may turn a fake"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) => Ok(()),
        SeveralFakes | AtOnce | Weighted | UnknownSizes | Fixed | PanLimit | UseLimit => Ok(()),
        Bags | ManyPans | Neighbours | MayPass | Unasked => Ok(()),
    })
}

/// A state that contains a refuted one is refuted, as its further coins only add to the padding.
pub(crate) fn dominance(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Weighted => Err("a further coin could serve as a counterweight"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | UnknownSizes | Fixed | PanLimit => Ok(()),
        UseLimit | Bags | ManyPans | Neighbours | Changing | MayPass | Unasked => Ok(()),
    })
}

/// Pans with equally many coins show neither a factor on all offsets nor a shift of all coins alike.
pub(crate) fn lookalikes(puzzle: &Puzzle) -> Decision {
    one_answer_a_case(puzzle)?;
    require(puzzle.counterweight() == Counterweight::EqualCounts, "unequal pans may tell")?;
    puzzle.check_features(|feature| match feature {
        Changing => Err("the offsets do not stay as they are"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes | Fixed => Ok(()),
        PanLimit | UseLimit | Bags | ManyPans | Neighbours | MayPass | Unasked => Ok(()),
    })
}

/// The bounds that count the runs of a fixed plan: sphere packing, distance, tilts and placements.
/// They count only the answers of a puzzle in which each case has just one.
pub(crate) fn runs_of_a_plan(puzzle: &Puzzle) -> Decision {
    super::codes(puzzle)
}

/// Settling the last weighing by the rough sizes of its parts.
pub(crate) fn last_move(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Find(FakesAndDirection | Fakes | Weights) => Err("the answers depend on every size"),
        Scale(Digital | Difference) | AtOnce | Bags | Weighted => Err(NOT_PLAIN),
        PanLimit => Err("it fills up the pans at will"),
        Find(Direction | Count | AnyFake | OneFake | OneGenuine) | Scale(Balance) => Ok(()),
        SeveralFakes | Lies | Broken | Fixed | UseLimit | UnknownSizes => Ok(()),
        Scale(Detector | Counter) | ManyPans => Err(NOT_PLAIN),
        Find(GenuineCoins | FakeCoins | Suspects) | Neighbours | Changing | MayPass | Unasked => {
            Ok(())
        }
    })
}

/// The prover's rows, whose weighings are chosen each on its own.
pub(crate) fn rows(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Find(Direction | Count | AnyFake | OneFake | OneGenuine) => Err("rows would share answers"),
        Scale(Balance) | Weighted | PanLimit => Err("the pans tie the rows together"),
        Scale(Difference) | AtOnce | Bags => Err("a coin is only on the scale or off it"),
        Lies | Broken | UseLimit => Err("a row is only its cases"),
        Find(FakesAndDirection | Fakes | Weights) | Scale(Digital) => Ok(()),
        SeveralFakes | Fixed | UnknownSizes => Ok(()),
        Find(GenuineCoins | FakeCoins | Suspects) | Unasked => {
            Err("a row's cases would share answers")
        }
        Scale(Detector) | ManyPans => Err("its cuts go by sums"),
        Changing | MayPass => Err(NOT_STEADY),
        Scale(Counter) | Neighbours => Ok(()),
    })
}

fn one_answer_a_case(puzzle: &Puzzle) -> Decision {
    require(puzzle.simplest_question().seeks_fake().is_none(), "a case may have several answers")
}

fn require(holds: bool, obstacle: &'static str) -> Decision {
    if holds { Ok(()) } else { Err(obstacle) }
}
