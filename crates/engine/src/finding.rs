//! What the engine hands to its caller: a lower bound, and strategies that are not verified yet.

use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::History;
use oddcoin_model::run::Watch;
use oddcoin_model::solution::Piece;
use oddcoin_model::{Average, Minimize, Options, Reason, Status, Strategy};

/// What an engine returns, before it is verified.
#[derive(Debug)]
pub struct Finding {
    /// The best strategy, unless the [`Keeper`] has it already. For a summary, a plan may come without
    /// its table.
    pub strategy: Option<Strategy>,
    /// In place of that, the pieces of a strategy that is too large to hold.
    pub pieces: Vec<Piece>,
    /// The worst case of a strategy that a construction has planned on counts, and not written out.
    pub planned: Option<u32>,
    pub lower_bound: u32,
    pub reason: Reason,
    /// Whether that bound took a long search, so that its proof would be long too.
    pub is_hard_won: bool,
    /// When the average is minimised: the least total over all cases that is proved necessary.
    pub least_total: Option<u128>,
}

impl Finding {
    /// A bound without a strategy.
    pub fn bound(lower_bound: u32, reason: Reason) -> Self {
        Self {
            strategy: None,
            pieces: Vec::new(),
            planned: None,
            lower_bound,
            reason,
            is_hard_won: false,
            least_total: None,
        }
    }

    /// The status and the lower bound to report, given the figures of a replayed strategy that is within
    /// the weighings asked for.
    pub fn judge(
        &self,
        worst: Option<u32>,
        average: Option<Average>,
        options: &Options,
    ) -> Result<(Status, u32)> {
        let (within, is_final) = (options.weighings, self.reason.is_final());
        if worst.is_some_and(|worst| is_final || worst < self.lower_bound) {
            return Err(Error::internal("a verified strategy beats its lower bound"));
        }
        // What no number of weighings can do, the given number cannot do either.
        let lower_bound =
            within.filter(|_| is_final).map_or(self.lower_bound, |it| it.saturating_add(1));
        let is_proved = match worst {
            None => is_final || within.is_some_and(|most| lower_bound > most),
            Some(_) if options.minimize == Minimize::Average => {
                average.is_some_and(|mean| self.least_total == Some(mean.total))
            }
            Some(worst) => worst == lower_bound,
        };
        Ok((Status::of(worst.is_some(), is_proved), lower_bound))
    }
}

/// A strategy that is not verified yet.
pub enum Draft {
    Whole(Strategy),
    Pieces(Vec<Piece>),
}

/// What verifies an engine's strategies while it runs, so that the engine need not know the verifier.
pub trait Keeper: Sync {
    /// Verifies the subtree at the end of a path, unless the time runs out.
    fn check_piece(&self, path: &History, subtree: &Strategy) -> Result<Option<Piece>>;

    /// Says whether it has verified a strategy of this length, and now holds it as the best. It may
    /// decline, to leave the search its time. `write` gives up once its watch is overdue.
    fn offer(&self, length: u32, write: &dyn Fn(&Watch) -> Result<Option<Draft>>) -> bool;
}

/// What a search made of one question, such as whether so many rounds are enough.
#[derive(Clone, Debug)]
pub enum Ruling<T> {
    Solved(T),
    Refuted,
    /// It stopped short of either. Nothing follows from that.
    Open,
}

impl<T> Ruling<T> {
    pub fn solved(self) -> Option<T> {
        if let Self::Solved(found) = self { Some(found) } else { None }
    }

    pub fn try_map<U, E>(self, map: impl FnOnce(T) -> Result<U, E>) -> Result<Ruling<U>, E> {
        Ok(match self {
            Self::Solved(found) => Ruling::Solved(map(found)?),
            Self::Refuted => Ruling::Refuted,
            Self::Open => Ruling::Open,
        })
    }
}
