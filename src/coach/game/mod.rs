//! The game: the player weighs, and an opponent answers for the scale.

mod hidden;
mod review;

use oddcoin_model::error::{Error, Result};

use super::planner::{Planner, TIME_TO_ADVISE};
use super::session::{cases_left, refuse_unequal_pans};
use super::{Hint, Session, Standing};
use crate::solve::may_follow;
use crate::{Options, Outcome, Puzzle, Round, Status, Strategy, words};
use hidden::Hidden;
pub use review::Review;

/// Who answers for the scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opponent {
    /// It picks the outcome that needs the most further weighings, and then a case in which the
    /// verdict is wrong if there is one. Luck never wins.
    Adversary,
    /// A case is drawn at the start, and an unreliable scale errs at random.
    Hidden {
        /// The same seed gives the same game.
        seed: u64,
    },
}

/// A game in which the player has so many weighings to reach a verdict.
///
/// ```
/// use oddcoin::coach::{Game, Opponent};
/// use oddcoin::{Options, Puzzle, Step};
///
/// let puzzle = Puzzle::builder(12).build()?;
/// let mut game = Game::new(&puzzle, Opponent::Adversary, &Options::default())?;
/// let verdict = loop {
///     match game.hint()?.step.unwrap() {
///         Step::Weigh(round) => game.weigh(round)?,
///         Step::Answer(verdict) => break verdict,
///     };
/// };
/// assert!(game.review(Some(&verdict))?.is_won);
/// # Ok::<(), oddcoin::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    session: Session,
    /// `None` against the adversary.
    hidden: Option<Hidden>,
    weighings: u32,
    /// In a `fixed` puzzle, the rounds whose results are not shown yet.
    waiting: Vec<Round>,
    /// The first round at which the adversary ran out of time.
    first_guess: Option<usize>,
}

impl Game {
    /// Starts a game of as many weighings as [`Options::weighings`] says, or else as a shortest
    /// strategy takes. Without either it is refused.
    pub fn new(puzzle: &Puzzle, opponent: Opponent, options: &Options) -> Result<Self> {
        let mut session = Session::new(puzzle, options)?;
        let weighings = match options.weighings {
            Some(weighings) => weighings,
            None => {
                let planner = Planner::new(puzzle, options, TIME_TO_ADVISE);
                let best = session.outlook(0)?;
                // A tree that is too large to keep may still be shorter than the recipe for hints.
                let is_tree = matches!(best.strategy, Some(Strategy::Tree(_) | Strategy::Plan(_)));
                let unkept = (!is_tree && best.status != Status::Optimal).then(|| planner.length());
                best.weighings.into_iter().chain(unkept.flatten()).min().ok_or_else(|| {
                    let (headline, reason) =
                        (words::headline(puzzle, best), words::reason(puzzle, best));
                    Error::unsupported(format!(
                        "{headline} {reason} To play anyway, set the weighings."
                    ))
                })?
            }
        };
        let hidden = match opponent {
            Opponent::Adversary => None,
            Opponent::Hidden { seed } => Some(Hidden::new(puzzle, session.known(), seed)),
        };
        Ok(Self { session, hidden, weighings, waiting: Vec::new(), first_guess: None })
    }

    /// The rounds that the player has in all.
    pub fn weighings(&self) -> u32 {
        self.weighings
    }

    /// The rounds that the player may still make.
    pub fn left(&self) -> u32 {
        match self.made().len() {
            1.. if self.puzzle().rules().fixed => 0,
            made => self.weighings - (made + self.waiting.len()) as u32,
        }
    }

    /// The rounds whose results have been shown, each with its outcome.
    pub fn made(&self) -> &[(Round, Outcome)] {
        self.session.made()
    }

    /// In a `fixed` puzzle, the rounds that are chosen but whose results are not shown yet.
    pub fn waiting(&self) -> &[Round] {
        &self.waiting
    }

    /// What the results so far leave possible.
    pub fn standing(&self) -> Standing {
        self.session.standing()
    }

    /// How many cases and rounds are left, and what the player is to do, in a line.
    pub fn turn(&self) -> String {
        let puzzle = self.puzzle();
        let cases = cases_left(self.session.known().case_count(puzzle));
        let left = words::weighings(puzzle, self.left());
        match self.left() {
            0 => format!("{cases}, and no weighing. Give your verdict."),
            _ if puzzle.rules().fixed => format!("Choose {left}, and then the results are shown."),
            _ => format!("{cases}, and {left}."),
        }
    }

    fn puzzle(&self) -> &Puzzle {
        &self.session.puzzle
    }

    /// Makes a round, and returns its outcome. One that [a session would not
    /// allow](Session::allows) is refused and costs nothing.
    ///
    /// In a `fixed` puzzle there is no outcome until the last round, which [shows](Self::show) all.
    pub fn weigh(&mut self, round: Round) -> Result<Option<Outcome>> {
        if self.left() == 0 {
            return Err(Error::bad_input("no weighing is left: give the verdict, or undo"));
        }
        if self.puzzle().rules().fixed {
            may_follow(self.puzzle(), self.waiting.iter(), &round, None)?;
            refuse_unequal_pans(self.puzzle(), &round)?;
            self.waiting.push(round);
            if self.left() == 0 {
                self.show().inspect_err(|_| drop(self.waiting.pop()))?;
            }
        } else {
            self.session.allows(&round)?;
            self.answer(round)?;
        }
        Ok(self.made().last().map(|(_, outcome)| outcome.clone()))
    }

    fn answer(&mut self, round: Round) -> Result<()> {
        self.session.start_clock();
        let Session { puzzle, options, .. } = &self.session;
        if let Some(hidden) = &self.hidden {
            let outcome = hidden.outcome(puzzle, self.made(), &round);
            return self.session.record(round, outcome);
        }
        let planner = Planner::new(puzzle, options, TIME_TO_ADVISE);
        let worst = planner.worst_outcome(self.made(), self.session.known(), &round)?;
        let (worst, is_exact) = worst.ok_or_else(|| Error::internal("a round has no outcome"))?;
        if !is_exact {
            self.first_guess.get_or_insert(self.session.made().len());
        }
        self.session.advance(round, worst.outcome, worst.known, worst.outlook);
        Ok(())
    }

    /// Shows the results of the [waiting](Self::waiting) rounds, which ends a fixed plan.
    pub fn show(&mut self) -> Result<()> {
        let puzzle = &self.session.puzzle;
        let mut shown = self.session.clone();
        if let Some(hidden) = &self.hidden {
            for round in &self.waiting {
                shown.record(round.clone(), hidden.outcome(puzzle, shown.made(), round))?;
            }
        } else {
            // The adversary sees the whole plan, so it needs no search.
            let weighings: Vec<_> = self.waiting.iter().flat_map(|round| round.to_vec()).collect();
            let runs = shown.known().split(puzzle, &weighings)?.into_iter().rev();
            let worst = runs.max_by_key(|(_, known)| {
                (known.verdict(puzzle).is_none(), known.case_count(puzzle))
            });
            let mut readings = worst.iter().flat_map(|(run, _)| run.iter().copied());
            for round in &self.waiting {
                shown.record(round.clone(), readings.by_ref().take(round.len()).collect())?;
            }
        }
        (self.session, self.waiting) = (shown, Vec::new());
        Ok(())
    }

    /// Takes the last round back, and returns it. The results of a fixed plan are hidden again.
    pub fn undo(&mut self) -> Option<Round> {
        if self.puzzle().rules().fixed {
            while let Some((round, _)) = self.session.undo() {
                self.waiting.insert(0, round);
            }
            return self.waiting.pop();
        }
        let (round, _) = self.session.undo()?;
        self.first_guess.take_if(|first| *first == self.session.made().len());
        Some(round)
    }

    /// The verdict, or the best next round. Its text warns if the rounds that are left are too few.
    pub fn hint(&mut self) -> Result<Hint> {
        let left = self.left();
        if !self.waiting.is_empty() {
            return self.hint_for_plan();
        }
        if left == 0 && self.session.known().verdict(self.puzzle()).is_none() {
            let text = "No weighing is left, and no verdict is sure. Undo, or guess.";
            return Ok(Hint::none(Status::Impossible, text.into()));
        }
        let mut hint = self.session.hint()?;
        if hint.weighings.is_some_and(|needed| needed > left) {
            hint.text += &format!(" You have only {left}.");
        }
        Ok(hint)
    }

    fn hint_for_plan(&mut self) -> Result<Hint> {
        self.session.start_clock();
        let puzzle = self.puzzle().clone();
        let hint = Hint::of_plan(&puzzle, self.session.outlook(0)?, self.waiting.iter());
        Ok(hint.unwrap_or_else(|| {
            let text = "Hints follow one fixed plan, and it does not go on from these weighings. \
                        Undo, or have the results shown.";
            Hint::none(Status::Unknown, text.into())
        }))
    }
}
