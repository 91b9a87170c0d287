//! A run of weighings that is made one round at a time, and can be taken back.

mod assistant;
mod hint;
mod standing;
mod wording;

use itertools::Itertools;
use oddcoin_model::english::plural;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::{Counterweight, Feature, Knowledge};

use super::conflict::Conflict;
use super::planner::{Planner, TIME_TO_ADVISE};
use crate::solve::may_follow;
use crate::{ErrorKind, Options, Outcome, Puzzle, Round, Solution, Weighing, words};
pub use assistant::{Assistant, Heard};
pub use hint::Hint;
pub use standing::Standing;
pub(super) use standing::cases_left;

/// Weighings at a real scale: it is told what each round showed, and says what follows.
///
/// ```
/// use oddcoin::coach::Session;
/// use oddcoin::{Options, Puzzle, Step, Weighing, Weight};
///
/// let puzzle = Puzzle::builder(12).build()?;
/// let mut session = Session::new(&puzzle, &Options::default())?;
/// session.record(Weighing::new(0..4, 4..8).into(), Weight::Even.into())?;
/// assert_eq!(session.standing().to_string(), "8 cases are left: 9-12 light or heavy.");
///
/// let hint = session.hint()?;
/// assert!(matches!(hint.step, Some(Step::Weigh(_))));
/// assert_eq!(hint.weighings, Some(2));
/// # Ok::<(), oddcoin::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    pub(super) puzzle: Puzzle,
    pub(super) options: Options,
    made: Vec<(Round, Outcome)>,
    /// The start, and the position after each round.
    positions: Vec<Position>,
}

#[derive(Clone, Debug)]
struct Position {
    known: Knowledge,
    /// The shortest way on, once it has been looked for.
    outlook: Option<Solution>,
}

impl Session {
    /// Starts before the first weighing.
    pub fn new(puzzle: &Puzzle, options: &Options) -> Result<Self> {
        let positions = vec![Position { known: Knowledge::new(puzzle)?, outlook: None }];
        Ok(Self { puzzle: puzzle.clone(), options: options.clone(), made: Vec::new(), positions })
    }

    /// The rounds so far, each with what it showed.
    pub fn made(&self) -> &[(Round, Outcome)] {
        &self.made
    }

    /// Whether this round is fit to be the next. If it breaks a rule, or has unequal pans that can
    /// tell nothing, the error says so.
    pub fn allows(&self, round: &Round) -> Result<()> {
        self.may_follow(round, None)?;
        refuse_unequal_pans(&self.puzzle, round)
    }

    fn may_follow(&self, round: &Round, outcome: Option<&Outcome>) -> Result<()> {
        may_follow(&self.puzzle, self.made.iter().map(|(round, _)| round), round, outcome)
    }

    /// Adds a round. One that breaks a rule, or whose outcome no case can give, is refused.
    pub fn record(&mut self, round: Round, outcome: Outcome) -> Result<()> {
        self.may_follow(&round, Some(&outcome))?;
        let known = self.known().after(&self.puzzle, &round, &outcome)?;
        if known.is_contradiction() {
            return Err(self.contradiction((round, outcome))?);
        }
        self.advance(round, outcome, known, None);
        Ok(())
    }

    fn contradiction(&self, last: (Round, Outcome)) -> Result<Error> {
        let made = [&self.made[..], &[last]].concat();
        let conflict = Conflict::among(
            &self.puzzle,
            &made,
            &Options { deadline: None, ..self.options.clone() },
        )?;
        let earlier = conflict.rounds.iter().filter_map(|&position| self.made.get(position));
        let earlier =
            earlier.map(|(round, outcome)| format!("`{}`", logged(&self.puzzle, round, outcome)));
        Ok(Error::bad_input(match earlier.format(" and ").to_string() {
            none if none.is_empty() => "no case of the puzzle gives that result".to_owned(),
            earlier => format!("no case gives that result together with {earlier}"),
        }))
    }

    /// Takes the last round back, and returns it.
    pub fn undo(&mut self) -> Option<(Round, Outcome)> {
        let last = self.made.pop()?;
        self.positions.pop();
        Some(last)
    }

    /// The same rounds with another outcome at one position. It is refused if no case fits them all.
    fn corrected(&self, position: usize, outcome: Outcome) -> Result<Self> {
        let mut session = self.clone();
        session.positions.truncate(position + 1);
        let mut rounds = session.made.split_off(position);
        rounds[0].1 = outcome;
        for (round, outcome) in rounds {
            let is_later = session.made.len() > position;
            let line = logged(&self.puzzle, &round, &outcome);
            session.record(round, outcome).map_err(|refusal| match refusal.kind() {
                ErrorKind::BadInput if is_later => Error::bad_input(format!(
                    "then `{line}` would be wrong too: {}",
                    refusal.message()
                )),
                _ => refusal,
            })?;
        }
        Ok(session)
    }

    /// What is known now.
    pub fn standing(&self) -> Standing {
        Standing::of(&self.puzzle, self.known())
    }

    /// Gives all that the next reply needs one time limit to share.
    pub(super) fn start_clock(&mut self) {
        self.options = Options { deadline: None, ..self.options.clone() }.started();
    }

    pub(super) fn known(&self) -> &Knowledge {
        self.known_after(self.made.len())
    }

    pub(super) fn known_after(&self, rounds: usize) -> &Knowledge {
        &self.positions[rounds].known
    }

    /// Adds a round whose consequences have been worked out.
    pub(super) fn advance(
        &mut self,
        round: Round,
        outcome: Outcome,
        known: Knowledge,
        outlook: Option<Solution>,
    ) {
        self.made.push((round, outcome));
        self.positions.push(Position { known, outlook });
    }

    /// The shortest way on after the first so many rounds.
    pub(super) fn outlook(&mut self, rounds: usize) -> Result<&Solution> {
        let slot = &mut self.positions[rounds].outlook;
        let outlook = match slot.take() {
            Some(outlook) => outlook,
            None => Planner::new(&self.puzzle, &self.options, TIME_TO_ADVISE)
                .shortest(&self.made[..rounds])?,
        };
        Ok(slot.insert(outlook))
    }
}

/// A weighing whose result is foregone because one pan holds more coins, in words.
pub(super) fn unequal_pans(puzzle: &Puzzle, round: &Round) -> Option<String> {
    let counts =
        |it: &Weighing| (0..puzzle.scales().pans).map(|pan| it.pan(pan as _).len()).collect_vec();
    let counts = round.iter().map(counts).find(|counts| counts.iter().min_set().len() == 1)?;
    // Such a weighing still turns a fake that changes.
    let is_idle =
        puzzle.counterweight() == Counterweight::EqualCounts && !puzzle.has(Feature::Changing);
    (puzzle.weight(0).is_none() && is_idle).then(|| {
        let (first, others) =
            (plural(counts[0] as u64, "coin"), counts[1..].iter().format(" and "));
        let result = if counts.len() == 2 { "fuller pan sinks" } else { "emptiest pan rises" };
        format!("{first} against {others}, so the {result} whatever the fakes are")
    })
}

pub(super) fn refuse_unequal_pans(puzzle: &Puzzle, round: &Round) -> Result<()> {
    unequal_pans(puzzle, round)
        .map_or(Ok(()), |pans| Err(Error::bad_input(format!("that is {pans}"))))
}

/// A round with its outcome, as a line of a log: `1-4 v 5-8: <`.
pub(super) fn logged(puzzle: &Puzzle, round: &Round, outcome: &Outcome) -> String {
    format!("{}: {outcome}", words::round(puzzle, round))
}
