//! An engine's strategy, once the verifier has replayed it.

use oddcoin_check::verify::{Subject, verify_after};
use oddcoin_engine::finding::Draft;
use oddcoin_model::error::{Error, ErrorKind, Result};
use oddcoin_model::puzzle::History;
use oddcoin_model::run::Watch;

use crate::{Puzzle, Replay, Strategy};

pub(super) struct Verified {
    /// `None` if only a summary was asked for, or the strategy was never held whole.
    pub strategy: Option<Strategy>,
    pub replay: Replay,
}

impl Verified {
    /// Replays a draft. Returns `None` if `watch` becomes overdue first.
    pub fn of(
        puzzle: &Puzzle,
        made: &History,
        draft: Draft,
        watch: &Watch,
    ) -> Result<Option<Self>> {
        let is_summary = watch.options.is_summary;
        let subject = match &draft {
            Draft::Whole(Strategy::Plan(plan)) if is_summary && plan.table().len() == 0 => {
                Subject::Rounds(plan)
            }
            Draft::Whole(strategy) => Subject::Whole(strategy),
            Draft::Pieces(pieces) => Subject::Pieces(pieces),
        };
        let replay = replay(puzzle, made, subject, watch)?;
        let strategy = match draft {
            Draft::Whole(strategy) if !is_summary => Some(strategy),
            Draft::Whole(_) | Draft::Pieces(_) => None,
        };
        Ok(replay.map(|replay| Self { strategy, replay }))
    }

    /// The length of a construction's strategy that was worked out on counts of coins alone. That strategy is
    /// never written out, so the verifier has not replayed it.
    pub fn planned(worst: u32) -> Self {
        Self { strategy: None, replay: Replay::of_length(worst) }
    }
}

/// Replays an engine's strategy, or returns `None` if the time runs out. A wrong one is a fault in oddcoin.
pub(crate) fn replay(
    puzzle: &Puzzle,
    made: &History,
    subject: Subject,
    watch: &Watch,
) -> Result<Option<Replay>> {
    let _counters = watch.record("strategy verifier");
    match verify_after(puzzle, made, subject, watch) {
        Ok(Ok(replay)) => Ok(Some(replay)),
        Ok(Err(flaw)) => Err(Error::internal(format_args!("a strategy is wrong. {flaw}"))),
        Err(error) if error.kind() == ErrorKind::OutOfTime => Ok(None),
        Err(error) => Err(error),
    }
}
