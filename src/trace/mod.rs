//! One run of a strategy against a simulated scale.

mod scenario;

pub use scenario::Scenario;

use crate::engine::Method;
use crate::engine::one_fake::Construction;
use crate::error::{Error, Result};
use crate::puzzle::{Knowledge, lean_of};
use crate::solve::{conclude, solve};
use crate::words::{self, Suspects};
use crate::{Answer, Case, Options, Outcome, Puzzle, Solution, Step, Weight};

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
    pub shown: Outcome,
    pub truth: Outcome,
    pub suspects: Suspects,
    pub cases: u128,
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
    let hidden = scenario.case(puzzle)?;
    let trace = match Method::choose(puzzle, &[], options)? {
        Method::Construction(construction) => construct(puzzle, &construction, hidden, options)?,
        _ => follow(puzzle, scenario, hidden, solve(puzzle, options)?)?,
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
        return Ok(Trace { solution, hidden, answer: None, made: Vec::new() });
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
            shown: tilt.into(),
            truth: tilt.into(),
            suspects: Suspects::new(state.light(), state.heavy(), state.may_be_none),
            cases: state.cases().into(),
        });
    }
    Ok(Trace { solution, hidden, answer: construction.answer(&state), made })
}

/// Follows a whole strategy.
fn follow(
    puzzle: &Puzzle,
    scenario: &Scenario,
    hidden: Case,
    mut solution: Solution,
) -> Result<Trace> {
    let Some(strategy) = solution.strategy.take() else {
        return Ok(Trace { solution, hidden, answer: None, made: Vec::new() });
    };
    let (mut at, mut known) = (strategy.start(), Knowledge::new(puzzle)?);
    let (mut made, mut weighings) = (Vec::new(), 0..);
    loop {
        let round = match at.step() {
            Step::Weigh(round) => round,
            Step::Answer(answer) => {
                return Ok(Trace { solution, hidden, answer: Some(answer), made });
            }
        };
        let truth: Outcome = round.iter().map(|each| puzzle.reading(each, &hidden)).collect();
        let shown: Outcome = (round.iter().zip(truth.iter()).zip(&mut weighings))
            .map(|((each, &truth), position)| scenario.shown(puzzle, truth, position, each.scale))
            .collect();
        (at, known) =
            (at.after(&shown).ok_or_else(unforeseen)?, known.after(puzzle, &round, &shown)?);
        let (suspects, cases) = (Suspects::of(&known), known.case_count(puzzle));
        let round = words::round(puzzle, &round).to_string();
        made.push(Made { round, shown, truth, suspects, cases });
    }
}

fn unforeseen() -> Error {
    Error::internal("a strategy has no branch for a result that can happen")
}
