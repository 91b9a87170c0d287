//! The traits of the public types. The compiler makes these assertions.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::FusedIterator;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use oddcoin::coach::{
    Deduction, Failure, Game, Hint, MayBe, Opponent, Report, Review, Session, Stage, Standing, Told,
};
use oddcoin::format::{Format, SavedResult};
use oddcoin::ilp::{Export, FileFormat};
use oddcoin::one_fake::{Balance, Run, Scale, Setup, Suspects};
use oddcoin::proof::{Attempt, Gap, Proof};
use oddcoin::{
    Answer, Average, CoinList, Engine, Error, ErrorKind, Fake, Fakes, Flaw, FlawKind, Goal,
    Minimize, Model, Most, Node, Options, Outcome, Place, Plan, Progress, Puzzle, PuzzleBuilder,
    Reading, Reason, Replay, Round, Rules, ScaleKind, Scales, Scenario, Solution, Status, Step,
    Strategy, Trace, Tree, Weighing, Weight,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

macro_rules! assert_bounds {
    ([$($bounds:tt)+] for $($kind:ty),+) => {
        const _: () = {
            const fn holds<T: $($bounds)+>() {}
            $(holds::<$kind>();)+
        };
    };
}

/// The traits that the compiler derives from a type's fields.
trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Auto for T {}

assert_bounds!([Auto + Debug + Clone] for
    Attempt, Balance<String>, Deduction, Failure, Fakes, Hint, Plan, Proof, Puzzle, PuzzleBuilder,
    Report, Review, SavedResult, Scenario, Setup<String>, Solution, Stage, Standing, Strategy,
    Trace, Tree
);
assert_bounds!([Auto + Debug + Clone + Eq] for
    Error, Flaw, FlawKind, Gap, Place, Reason, Rules, Scales, Step, Suspects<String>, Told
);
assert_bounds!([Auto + Debug + Clone + Ord + Hash] for Answer, CoinList, Outcome, Round, Weighing);
assert_bounds!([Auto + Debug + Copy] for Node<'static>);
assert_bounds!([Auto + Debug + Copy + Eq] for
    Average, Engine, ErrorKind, FileFormat, Format, Minimize, Model, Most, Opponent, Progress,
    Replay, Status
);
assert_bounds!([Auto + Debug + Copy + Eq + Hash] for Goal, MayBe, ScaleKind);
assert_bounds!([Auto + Debug + Copy + Ord + Hash] for Fake, Reading, Weight);
assert_bounds!([Auto + Debug + FusedIterator<Item = Result<Suspects<String>, Error>>] for
    Run<String, Balance<String>>
);
assert_bounds!([Send + Sync + Unpin + Debug + Clone + 'static] for Game, Options, Session);
assert_bounds!([Send + Sync + Unpin] for Export<'static>);

assert_bounds!([Default] for
    CoinList, Engine, FileFormat, Format, Goal, Minimize, Model, Options, Rules, ScaleKind, Scales,
    Scenario
);
assert_bounds!([Display] for
    Deduction, Hint, Outcome, Proof, Reading, Report, Review, Standing, Status
);
assert_bounds!([std::error::Error] for Error, Gap);
assert_bounds!([FromStr<Err = Error>] for Goal, ScaleKind);
assert_bounds!([Serialize + DeserializeOwned] for Goal, Rules, ScaleKind, Scales, Status);
assert_bounds!([Serialize] for Most);
assert_bounds!([Scale<f64>] for Balance<f64>, &mut Balance<f64>, &mut dyn Scale<f64>);
