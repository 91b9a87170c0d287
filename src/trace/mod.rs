//! One run of a strategy against a simulated scale.

mod scenario;

use oddcoin_engine::one_fake::Construction;
use oddcoin_engine::{Method, search};
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::{History, Knowledge, lean_of};
use oddcoin_model::run::{Watch, on_threads};
use oddcoin_model::words::{self, Suspects};

use crate::solve::{conclude, solve, solve_after};
use crate::{
    Answer, Case, Cursor, Options, Outcome, Puzzle, Round, Solution, Status, Step, Weighing,
    Weight, limits,
};
pub use scenario::Scenario;

/// Where no whole strategy is found within the limits of size and time, the first
/// rounds are made as they come, until so many verdicts are left.
const VERDICTS_AT_THE_END: u128 = 100_000;

/// The most coins for which the pans of a run are listed.
const MOST_LISTED: u32 = 1_000_000;

/// A run of a strategy, which [`format::write_trace`](crate::format::write_trace) puts in words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// What is known of the puzzle, without the strategy itself.
    pub solution: Solution,
    /// The case that the scale hid.
    pub hidden: Case,
    /// The verdict, unless there was no strategy to run.
    pub answer: Option<Answer>,
    /// Whether the whole strategy is known to be right. If it is too large for that, only the
    /// path of this run was worked out, and the solution has just the lower bound.
    pub is_verified: bool,
    pub(crate) made: Vec<Made>,
}

impl Trace {
    /// What each round showed.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = &Outcome> {
        self.made.iter().map(|made| &made.shown)
    }
}

/// A round that was made, and what it left.
#[derive(Clone, Debug)]
pub(crate) struct Made {
    /// In words, since the pans may hold a billion coins.
    pub round: String,
    /// The same, unless the coins are too many to list.
    pub listed: Option<Round>,
    pub shown: Outcome,
    pub truth: Outcome,
    pub suspects: Suspects,
    pub cases: u128,
    pub facts: Vec<String>,
}

/// Solves a puzzle, and runs the strategy against a scale that hides a scenario's fakes.
///
/// Where the construction for one fake serves, only the path that is taken is built, so any number
/// of coins takes no time.
///
/// ```
/// use oddcoin::{Options, Puzzle, Scenario, format, trace};
///
/// let puzzle = Puzzle::builder(1_000_000_000).build()?;
/// let seven = puzzle.coin("7").unwrap();
/// let run = trace(&puzzle, &Scenario::default().light(seven, None), &Options::default())?;
/// assert!(run.outcomes().len() <= 20);
/// assert_eq!(format::answer(&puzzle, &run.answer.unwrap()).to_string(), "7 is light");
/// # Ok::<(), oddcoin::Error>(())
/// ```
pub fn trace(puzzle: &Puzzle, scenario: &Scenario, options: &Options) -> Result<Trace> {
    let (hidden, options) = (scenario.case(puzzle)?, &options.started().summary(false));
    let trace = match Method::choose(puzzle, &[], options)? {
        Method::Construction(construction) => construct(puzzle, &construction, hidden, options)?,
        method => on_threads(options, || follow(puzzle, &method, scenario, hidden, options))?,
    };
    match &trace.answer {
        Some(answer) if !puzzle.accepts(answer, &trace.hidden) => {
            Err(Error::internal("a run ended in a wrong verdict"))
        }
        _ => Ok(trace),
    }
}

/// Builds the one path through the construction's strategy that the hidden case takes.
fn construct(
    puzzle: &Puzzle,
    construction: &Construction,
    hidden: Case,
    options: &Options,
) -> Result<Trace> {
    let solution = conclude(puzzle, &[], options, construction.outline())?;
    if solution.weighings.is_none() {
        return Ok(Trace { solution, hidden, answer: None, is_verified: true, made: Vec::new() });
    }
    let (mut state, mut made) = (construction.start.clone(), Vec::new());
    while let Some(layout) = construction.next(&state) {
        let pans = layout.pans();
        // The pans are equal, so only the fake moves them.
        let load = |coin| i64::from(pans[0].contains(coin)) - i64::from(pans[1].contains(coin));
        let tilt = Weight::of(lean_of(&hidden, load));
        state = layout.after(tilt).ok_or_else(unforeseen)?;
        let [left, right] = pans.each_ref().map(|pan| words::ranges(puzzle, pan));
        made.push(Made {
            round: format!("{left} v {right}{}", words::on_scale(puzzle, 0)),
            listed: (puzzle.all_coins() <= MOST_LISTED)
                .then(|| Weighing::new(pans[0].coins(), pans[1].coins()).into()),
            facts: Vec::new(),
            shown: tilt.into(),
            truth: tilt.into(),
            suspects: Suspects::new(state.light(), state.heavy(), state.may_be_none),
            cases: state.cases().into(),
        });
    }
    Ok(Trace { solution, hidden, answer: construction.answer(&state), is_verified: true, made })
}

/// Follows a whole tree or recipe. If none is found, it makes likely rounds and then follows a whole strategy.
fn follow(
    puzzle: &Puzzle,
    method: &Method,
    scenario: &Scenario,
    hidden: Case,
    options: &Options,
) -> Result<Trace> {
    let (known, watch) = (Knowledge::new(puzzle)?, Watch::new(options));
    let (now, history, made) = (hidden.clone(), Vec::new(), Vec::new());
    let mut run = Run { puzzle, scenario, now, known, history, made };
    let likely_round =
        |made: &History, verdicts| method.likely_round(puzzle, made, verdicts, &watch);
    // Where one path would be far quicker, the whole strategy gets only half of the time.
    let mut next = likely_round(&[], VERDICTS_AT_THE_END)?;
    let whole = match watch.remaining() {
        _ if next.is_none() => Some(solve(puzzle, options)?),
        _ if likely_round(&[], limits::LISTED_CASES.into())?.is_some() => {
            let half = watch.remaining().map(|left| left / 2);
            let hasty = Options {
                most_verdicts: limits::LISTED_CASES.into(),
                time_limit: half,
                ..options.clone()
            };
            Some(solve(puzzle, &hasty)?).filter(|solution| solution.status != Status::Unknown)
        }
        None => Some(solve(puzzle, options)?),
        Some(left) => Some(solve(puzzle, &options.clone().time_limit(left / 2))?)
            .filter(|solution| solution.status != Status::Unknown),
    };
    let is_verified = whole.is_some();
    while let Some(round) = next.filter(|_| !is_verified) {
        run.make(round)?;
        next = likely_round(&run.history, VERDICTS_AT_THE_END)?;
    }
    let rest = Options { weighings: None, ..options.clone() };
    let mut solution = whole.map_or_else(|| solve_after(puzzle, &run.history, &rest), Ok)?;
    let answer =
        solution.strategy.take().map(|strategy| run.follow(strategy.start())).transpose()?;
    if !is_verified {
        solution = conclude(puzzle, &[], options, search::quick_bound(puzzle, &watch)?)?;
    }
    Ok(Trace { solution, hidden, answer, is_verified, made: run.made })
}

/// The simulated scale, and what it has shown.
struct Run<'a> {
    puzzle: &'a Puzzle,
    scenario: &'a Scenario,
    /// The hidden case, as the rounds so far have left it.
    now: Case,
    known: Knowledge,
    history: Vec<(Round, Outcome)>,
    made: Vec<Made>,
}

impl Run<'_> {
    fn follow(&mut self, mut at: Cursor) -> Result<Answer> {
        loop {
            match at.step() {
                Step::Weigh(round) => at = at.after(&self.make(round)?).ok_or_else(unforeseen)?,
                Step::Answer(answer) => return Ok(answer),
            }
        }
    }

    fn make(&mut self, round: Round) -> Result<Outcome> {
        let (puzzle, weighings) =
            (self.puzzle, self.history.iter().map(|it| it.0.len() as u32).sum());
        let truth = |(each, at)| puzzle.reading(each, &self.scenario.acting(&self.now, at));
        let truth: Outcome = round.iter().zip(weighings..).map(truth).collect();
        self.now = puzzle.case_after(&round, &self.now);
        let shown: Outcome = (round.iter().zip(truth.iter()).zip(weighings..))
            .map(|((each, &truth), at)| self.scenario.shown(puzzle, truth, at, each.scale))
            .collect();
        self.known = self.known.after(puzzle, &round, &shown)?;
        let weighed: usize = round.iter().flat_map(Weighing::pans).map(|pan| pan.len()).sum();
        self.made.push(Made {
            round: words::round(puzzle, &round).to_string(),
            listed: (weighed <= MOST_LISTED as usize).then(|| round.clone()),
            facts: words::facts(puzzle, &self.known),
            shown: shown.clone(),
            truth,
            suspects: Suspects::of(puzzle, &self.known),
            cases: self.known.case_count(puzzle),
        });
        self.history.push((round, shown.clone()));
        Ok(shown)
    }
}

fn unforeseen() -> Error {
    Error::internal("a strategy has no branch for a result that can happen")
}
