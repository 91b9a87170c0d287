//! Verifies the top of a strategy that is too large to hold in memory. Its subtrees, the *pieces*, have
//! already been replayed one by one and dropped. What is left to check is that the paths to them keep the
//! rules, and form a tree with a branch for every outcome that can happen.

use itertools::Itertools;
use oddcoin_model::FlawKind;
use oddcoin_model::solution::Piece;

use super::counted::Counted;
use super::walk::{Cases, Checked, Tally, Walk, split_by_round};

/// Replays the tree below the node at depth `made`, through which the paths of all these `pieces` go.
pub(super) fn replay(
    walk: &mut Walk,
    pieces: &[&Piece],
    made: usize,
    cases: Counted,
) -> Checked<Tally> {
    let mut rounds = pieces.iter().map(|piece| piece.path.get(made).map(|(round, _)| round));
    let round = match (rounds.all_equal_value(), pieces) {
        (Ok(None), [piece]) => return Ok(Tally { worst: piece.worst, total: u128::MAX }),
        (Ok(Some(round)), _) => round,
        (Err(None), _) => return Err(FlawKind::MissingBranch(cases.example()).into()),
        _ => return Err(FlawKind::RepeatedBranch.into()),
    };
    walk.umpire.admit(round)?;
    let mut tally = Tally::default();
    for (outcome, part) in
        split_by_round(cases, round, usize::MAX, |it, each| walk.weigh(it, each))?
    {
        let below = pieces.iter().copied().filter(|piece| piece.path[made].1 == outcome);
        let branch = replay(walk, &below.collect_vec(), made + 1, part);
        tally.add_branch(branch.map_err(|stop| stop.after(outcome))?);
    }
    walk.umpire.forget(round);
    Ok(tally)
}
