//! A dialogue at a real scale, which keeps track of the weighing that a result belongs to.

use oddcoin_model::error::{Error, Result};

use super::{Hint, Session, wording};
use crate::{Options, Outcome, Puzzle, Round, Step, words};

/// A [`Session`] that is driven by typed lines, as in `oddcoin assist`.
///
/// At any time at most one round is [awaited](Self::awaited). The [prompt](Self::prompt) names that
/// round, and a result that is typed alone is recorded for it.
///
/// ```
/// use oddcoin::coach::Assistant;
/// use oddcoin::{Options, Puzzle};
///
/// let mut assistant = Assistant::new(&Puzzle::builder(12).build()?, &Options::default())?;
/// assistant.hear("7-10 v 1-4")?;
/// assistant.hear("<")?;
/// assistant.undo()?;
/// assert_eq!(assistant.prompt(), "What does 7-10 v 1-4 show?");
/// # Ok::<(), oddcoin::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assistant {
    session: Session,
    /// The best step after the session's rounds.
    advice: Hint,
    on_scale: OnScale,
}

#[derive(Clone, Debug)]
enum OnScale {
    /// The advised round, if the advice is to weigh.
    Advice,
    /// A round that the user has chosen or is known to have made. It stays if the advice changes.
    Own(Round),
    /// Coins that make no round, such as those of a weighing that is half laid out.
    Unfinished,
}

/// What a line has changed. See [`Assistant::hear`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heard {
    /// The position, among the rounds made, of the one whose result was recorded or corrected.
    /// There is none if the line only announced a round.
    pub position: Option<usize>,
    /// A sentence that says which pan was meant, if the line said `up` or `down` without one.
    pub note: Option<String>,
}

impl Assistant {
    /// Starts before the first weighing, with advice for it.
    pub fn new(puzzle: &Puzzle, options: &Options) -> Result<Self> {
        let mut session = Session::new(puzzle, options)?;
        Ok(Self { advice: session.hint()?, session, on_scale: OnScale::Advice })
    }

    /// The rounds so far, and what they show.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The best next step, whether or not the user follows it.
    pub fn advice(&self) -> &Hint {
        &self.advice
    }

    /// The round whose result is expected next.
    pub fn awaited(&self) -> Option<&Round> {
        match &self.on_scale {
            OnScale::Advice => self.advised_round(),
            OnScale::Own(round) => Some(round),
            OnScale::Unfinished => None,
        }
    }

    /// Whether the prompt is the advice, and not about other coins that are on the scale.
    pub fn follows_advice(&self) -> bool {
        match &self.on_scale {
            OnScale::Advice => true,
            OnScale::Own(round) => self.advised_round() == Some(round),
            OnScale::Unfinished => false,
        }
    }

    /// What the user is to do next. It names the awaited round.
    pub fn prompt(&self) -> String {
        match self.awaited() {
            _ if self.follows_advice() => self.advice.to_string(),
            Some(round) => format!("What does {} show?", words::round(&self.session.puzzle, round)),
            None => "Put the coins of a weighing on the scale.".to_owned(),
        }
    }

    /// Acts on a line: a result for the awaited round, another round with or without its result, or
    /// `correct N RESULT` for the Nth round. A line that is refused leaves the prompt as it is.
    pub fn hear(&mut self, line: &str) -> Result<Heard> {
        if let Some(correction) = wording::correction(line, self.session.made().len()) {
            let (position, result) = correction?;
            return self.correct(position, &result);
        }
        let told = wording::told(&self.session.puzzle, line, self.awaited())?;
        self.session.allows(&told.round)?;
        let Some(outcome) = told.outcome else {
            self.on_scale = self.chosen(told.round);
            return Ok(Heard { position: None, note: None });
        };
        let note = wording::pan_meant(line, &outcome);
        self.record(told.round, outcome)?;
        Ok(Heard { position: Some(self.session.made().len() - 1), note })
    }

    /// Takes note of the coins that lie on the scale. No result is awaited unless they make a round
    /// that [is allowed](Session::allows).
    pub fn lay_out(&mut self, round: Option<Round>) {
        let allowed = round.filter(|round| self.session.allows(round).is_ok());
        self.on_scale = allowed.map_or(OnScale::Unfinished, |round| self.chosen(round));
    }

    /// Drops any round of the user's own, and awaits the advised one.
    pub fn return_to_advice(&mut self) {
        self.on_scale = OnScale::Advice;
    }

    /// Takes the last result back. Its round is awaited again, and is returned.
    pub fn undo(&mut self) -> Result<Option<Round>> {
        let mut session = self.session.clone();
        let Some((round, _)) = session.undo() else { return Ok(None) };
        self.go_on_with(session)?;
        self.on_scale = OnScale::Own(round.clone());
        Ok(Some(round))
    }

    fn record(&mut self, round: Round, outcome: Outcome) -> Result<()> {
        if let Err(refusal) = self.session.record(round.clone(), outcome) {
            // The user has made this round. It must outlast a correction of an earlier result.
            if self.awaited() == Some(&round) {
                self.on_scale = OnScale::Own(round);
            }
            return Err(refusal);
        }
        self.advice = self.session.hint().inspect_err(|_| drop(self.session.undo()))?;
        self.on_scale = OnScale::Advice;
        Ok(())
    }

    fn correct(&mut self, position: usize, result: &str) -> Result<Heard> {
        let round = &self.session.made()[position].0;
        let told = wording::told(&self.session.puzzle, result, Some(round))?;
        let outcome = told.outcome.filter(|_| told.round == *round).ok_or_else(|| {
            let round = words::round(&self.session.puzzle, round);
            Error::bad_input(format!("expected just the result of {round}"))
        })?;
        let note = wording::pan_meant(result, &outcome);
        self.go_on_with(self.session.corrected(position, outcome)?)?;
        if matches!(self.on_scale, OnScale::Unfinished) {
            self.on_scale = OnScale::Advice;
        }
        Ok(Heard { position: Some(position), note })
    }

    /// Takes up another session, unless advice for it fails.
    fn go_on_with(&mut self, mut session: Session) -> Result<()> {
        self.advice = session.hint()?;
        self.session = session;
        Ok(())
    }

    fn chosen(&self, round: Round) -> OnScale {
        if self.advised_round() == Some(&round) { OnScale::Advice } else { OnScale::Own(round) }
    }

    fn advised_round(&self) -> Option<&Round> {
        match &self.advice.step {
            Some(Step::Weigh(round)) => Some(round),
            _ => None,
        }
    }
}
