//! One question, cut by its first weighings into shares that different machines can work on.

use std::cmp::Reverse;
use std::time::Duration;

use itertools::Itertools;
use oddcoin_engine::finding::{Finding, Ruling};
use oddcoin_model::error::{Error, ErrorKind, Result};
use oddcoin_model::puzzle::Knowledge;
use oddcoin_model::run::{Watch, on_threads};
use web_time::Instant;

use crate::proof::{self, Proof, for_each_first_round};
use crate::solve::conclude;
use crate::{
    Engine, Minimize, Options, Outcome, Puzzle, Reason, Round, Solution, Status, Strategy, Tree,
    solve_after,
};

/// A proof gets so many times as long as its search took, and this much more.
const PATIENCE: (u32, Duration) = (20, Duration::from_secs(10));

/// What [`solve_share`] came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shared {
    /// A verified strategy for the whole puzzle, without a lower bound.
    Solved(Solution),
    /// No first round of this share succeeds. With those of all the others, [`Proof::join`] makes a proof.
    Refuted(Proof),
    /// A limit was reached.
    Open,
}

/// Whether so many weighings are enough, if the first is in the share `share` of `shares`, from 0.
///
/// ```
/// use oddcoin::{Options, Puzzle, Shared, proof::Proof, solve_share};
///
/// let (puzzle, options) = (Puzzle::from_toml("coins = 11\nfind = 'count'\nfakes = [{count = [0, 2]}]")?, Options::default());
/// let parts = (0..3).map(|share| match solve_share(&puzzle, 2, (share, 3), &options) {
///     Ok(Shared::Refuted(part)) => part,
///     other => panic!("{other:?}"),
/// });
/// assert!(Proof::join(parts)?.check(&puzzle, &options)?.is_ok());
/// # Ok::<(), oddcoin::Error>(())
/// ```
pub fn solve_share(
    puzzle: &Puzzle,
    weighings: u32,
    share: (u32, u32),
    options: &Options,
) -> Result<Shared> {
    proof::ensure_offered(puzzle)?;
    if weighings == 0 || share.0 >= share.1 {
        return Err(Error::bad_input("there must be a weighing to share out, and such a share"));
    }
    let (options, begun) = (&options.started().summary(false), Instant::now());
    on_threads(options, || {
        let (mut follower, mut found) = (Follower::new(puzzle, weighings, options)?, None);
        let is_through =
            for_each_first_round(puzzle, (weighings, share), &Watch::new(options), |round| {
                found = follower.branches(&round)?.map(|branches| (round, branches));
                Ok(found.is_none())
            })?;
        if let Some((round, branches)) = found {
            let trees = branches.into_iter().filter_map(|(outcome, tree)| Some((outcome, tree?)));
            let strategy = Some(Strategy::Tree(Tree::weigh(&round, trees)?));
            let finding = Finding { strategy, ..Finding::bound(0, Reason::Trivial) };
            let solution =
                conclude(puzzle, &[], &options.clone().minimize(Minimize::Worst), finding)?;
            return Ok(if solution.strategy.is_some() {
                Shared::Solved(solution)
            } else {
                Shared::Open
            });
        } else if !is_through || !follower.is_decided {
            return Ok(Shared::Open);
        }
        let patient = options.clone().time_limit(begun.elapsed() * PATIENCE.0 + PATIENCE.1);
        Ok(proof::prove_share(puzzle, (weighings, share), &patient)?
            .map_or(Shared::Open, Shared::Refuted))
    })
}

/// Solves what first rounds leave.
pub(crate) struct Follower<'a> {
    puzzle: &'a Puzzle,
    start: Knowledge,
    options: Options,
    /// Whether every round so far has succeeded or failed.
    pub is_decided: bool,
}

/// Each outcome with its strategy, unless a summary is asked for.
type Branches = Vec<(Outcome, Option<Tree>)>;

impl<'a> Follower<'a> {
    /// The first round is one of the `weighings`, so there is one at least.
    pub fn new(puzzle: &'a Puzzle, weighings: u32, options: &Options) -> Result<Self> {
        let options = Options { listener: None, ..options.clone() }.weighings(weighings - 1);
        let options = options.minimize(Minimize::Worst).engine(Engine::Auto);
        Ok(Self { puzzle, start: Knowledge::new(puzzle)?, options, is_decided: true })
    }

    /// The branches of a round, if it is seen to succeed.
    pub fn branches(&mut self, round: &Round) -> Result<Option<Branches>> {
        let (puzzle, mut branches) = (self.puzzle, Vec::new());
        let outcomes = self.start.split(puzzle, round)?;
        let count = outcomes.len();
        for (outcome, known) in
            outcomes.into_iter().sorted_by_cached_key(|it| Reverse(it.1.case_count(puzzle)))
        {
            if let Some(answer) = known.verdict(puzzle) {
                branches.push((outcome, Some(Tree::answer(&answer))));
                continue;
            }
            let ruling =
                match solve_after(puzzle, &[(round.clone(), outcome.clone())], &self.options) {
                    Ok(Solution { status: Status::Impossible, .. }) => Ruling::Refuted,
                    Ok(Solution { status: Status::Unknown, .. }) => Ruling::Open,
                    Err(error) if error.kind() == ErrorKind::TooLarge => Ruling::Open,
                    solved => Ruling::Solved(solved?.strategy),
                };
            match ruling {
                Ruling::Solved(Some(Strategy::Tree(tree))) => branches.push((outcome, Some(tree))),
                Ruling::Solved(_) => branches.push((outcome, None)),
                Ruling::Refuted => return Ok(None),
                Ruling::Open => {}
            }
        }
        self.is_decided &= branches.len() == count;
        Ok(Some(branches).filter(|it| it.len() == count))
    }
}
