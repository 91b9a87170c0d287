//! The evidence for a row of [`most`](crate::most()).
//!
//! A count is solvable if it has a strategy. But solvability is not monotone in the number of coins, so an
//! upper limit needs a proof for each larger count in turn. The chain ends at a count that is too many even
//! with all the spares that could be of use, since further coins could only serve as more spares.

use super::Established;
use crate::proof::with_enough_spares;
use crate::{Most, Puzzle, PuzzleBuilder, Status};

/// What a puzzle is to show for a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It has the row's number of coins, and needs a strategy.
    Solved,
    /// It has more coins than the row's upper limit, and needs a proof.
    TooMany,
    /// The same with all the spares that could be of use. A proof for it rules out all larger counts.
    TooManyWithSpares,
}

/// As much of a row as the evidence bears out: its count and its upper limit are each kept or dropped.
/// `evidence` is asked about each puzzle that the argument needs, and may look its evidence up or make it.
pub fn confirm_most<E>(
    stated: &PuzzleBuilder,
    row: Most,
    mut evidence: impl FnMut(&Puzzle, Role) -> Result<Established, E>,
) -> Result<Most, E> {
    let solved = row.coins.and_then(|coins| stated.with_coins(coins).ok());
    let is_solved = solved.map(|it| evidence(&it, Role::Solved)).transpose()?;
    if !is_solved.is_some_and(|it| it.is_enough(row.weighings)) {
        return Ok(row.with_figures(None, None));
    }
    let limit = row.upper_limit.filter(|&limit| Some(limit) >= row.coins);
    for coins in limit.into_iter().flat_map(|limit| limit..u32::MAX).map(|it| it + 1) {
        let Ok(puzzle) = stated.with_coins(coins) else { break };
        let Some(with_spares) = with_enough_spares(&puzzle, row.weighings) else { break };
        if evidence(&with_spares, Role::TooManyWithSpares)?.is_too_few(row.weighings) {
            return Ok(row.with_figures(row.coins, limit));
        } else if !evidence(&puzzle, Role::TooMany)?.is_too_few(row.weighings) {
            break;
        }
    }
    Ok(row.with_figures(row.coins, None))
}

impl Most {
    /// The row with these figures, and the status that they justify.
    fn with_figures(self, coins: Option<u32>, upper_limit: Option<u32>) -> Self {
        let cap = self.cap.filter(|&cap| upper_limit.is_none_or(|limit| limit >= cap));
        let is_proved = coins.is_some() && coins == upper_limit && cap.is_none();
        Self { coins, upper_limit, cap, status: Status::of(coins.is_some(), is_proved), ..self }
    }

    /// The larger count and the lower limit of two rows for the same puzzle and weighings. If those
    /// contradict each other, the other row is ignored.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let coins = self.coins.max(other.coins);
        let upper_limit = self.upper_limit.into_iter().chain(other.upper_limit).min();
        let is_contradicted = upper_limit.is_some_and(|limit| coins > Some(limit));
        if is_contradicted || (coins, upper_limit) == (self.coins, self.upper_limit) {
            self
        } else {
            self.with_figures(coins, upper_limit)
        }
    }
}
