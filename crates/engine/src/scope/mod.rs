//! The puzzles that each engine, fast path, bound and symmetry may serve.
//!
//! A scope judges a whole puzzle, since two features that are each harmless may break an argument
//! together. It ends in a match over all the [`Feature`](oddcoin_model::puzzle::Feature)s, so that a new one
//! cannot be overlooked, and it says why a puzzle is left out. The argument for the puzzles that it
//! lets in stands beside the code. The two checkers state their own scopes.
//!
//! This file has the properties of a puzzle on which several of those arguments rest.

mod bounds;
mod engines;

use oddcoin_model::Puzzle;
use oddcoin_model::closed::Goal::*;
use oddcoin_model::closed::ScaleKind::*;
use oddcoin_model::puzzle::Feature::*;

pub(crate) use bounds::*;
pub(crate) use engines::*;

type Decision = Result<(), &'static str>;

const NOT_STEADY: &str = "a fake does not always weigh the same";
const NOT_PLAIN: &str = "a weighing is not just equally many single coins on one balance";

/// Whatever could be weighed before a round can be weighed after it.
pub(crate) fn no_wear(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        UseLimit => Err("coins wear out"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine) | Scale(Balance | Digital | Difference) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes => Ok(()),
        Fixed | PanLimit | Bags => Ok(()),
        Find(GenuineCoins | FakeCoins | Suspects) | Scale(Detector | Counter) => Ok(()),
        ManyPans | Neighbours | Changing | MayPass | Unasked => Ok(()),
    })
}

/// A weighing has one true result in each case, whenever it is made.
pub(crate) fn steady(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Changing | MayPass => Err(NOT_STEADY),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine | GenuineCoins | FakeCoins | Suspects) => Ok(()),
        Scale(Balance | Digital | Difference | Detector | Counter) | ManyPans => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes => Ok(()),
        Fixed | PanLimit | UseLimit | Bags | Neighbours | Unasked => Ok(()),
    })
}

/// Exchanging light and heavy negates what the fakes add to every reading, and turns different
/// answers into different answers. Where true weights are [counterweights] it is asked besides
/// that they cancel.
///
/// [counterweights]: oddcoin_model::puzzle::Counterweight::Within
pub(crate) fn mirror(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine) | Scale(Balance | Digital | Difference) => Ok(()),
        SeveralFakes | Lies | Broken | AtOnce | Weighted | UnknownSizes => Ok(()),
        Fixed | PanLimit | UseLimit | Bags => Ok(()),
        Scale(Detector | Counter) | ManyPans => {
            Err("the scale treats light and heavy differently, or just alike")
        }
        Changing => Err("a cycle need not have its opposite"),
        Find(GenuineCoins | FakeCoins | Suspects) | Neighbours | MayPass | Unasked => Ok(()),
    })
}

/// A scale without a fake on it shows what genuine coins would: the *quiet* result. The bounds
/// for small pans, for few uses and for the outcomes of a round count the other results.
pub(crate) fn quiet_results(puzzle: &Puzzle) -> Decision {
    puzzle.check_features(|feature| match feature {
        Lies | Broken => Err("a wrong result needs no fake on the scale"),
        Find(FakesAndDirection | Fakes | Weights | Direction | Count | AnyFake) => Ok(()),
        Find(OneFake | OneGenuine) | Scale(Balance | Digital | Difference) => Ok(()),
        SeveralFakes | AtOnce | Weighted | UnknownSizes => Ok(()),
        Fixed | PanLimit | UseLimit | Bags => Ok(()),
        Find(GenuineCoins | FakeCoins | Suspects) | Scale(Detector | Counter) => Ok(()),
        ManyPans | Neighbours | Changing | MayPass | Unasked => Ok(()),
    })
}
