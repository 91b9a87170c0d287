//! The grammar of what people type: weighings, results, verdicts, strategies and logs.
//!
//! `docs/typed.md` describes it for users. It takes in all that [`words`] writes. Where a
//! text has two readings, it is refused with a message that says how to write each.
//!
//! [`words`]: crate::words

mod coins;
mod lexer;
mod margin;
mod outline;
mod results;
mod rounds;
mod verdicts;

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use lexer::Token;
pub(super) use outline::{Body, Entry, Script};
pub use verdicts::VerdictForm;
pub(super) use verdicts::mirrored;

use crate::error::{Error, Result};
use crate::{Coin, Outcome, Puzzle, Round, Step};

/// A fault in a text. Unlike an [`Error`] it is cheap to make, so a reading can be tried.
#[derive(Debug)]
struct Mistake {
    span: Range<usize>,
    error: Error,
}

impl Mistake {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, error: Error::bad_input(message) }
    }

    fn too_large(span: Range<usize>, message: String) -> Self {
        Self { span, error: Error::too_large(message) }
    }

    fn within(self, text: &str) -> Error {
        self.error.at(text, self.span)
    }
}

type Parsed<T> = Result<T, Mistake>;

/// Reads texts about one puzzle.
struct Reader<'a> {
    puzzle: &'a Puzzle,
    /// The listed names in lower case; `None` for one that several coins share.
    folded: FxHashMap<String, Option<Coin>>,
    /// How many coins the text has named so far, with ranges and bags counted in full.
    named: Cell<u64>,
    /// Whether some verdict has given a direction that the goal does not ask for.
    has_unasked_directions: Cell<bool>,
}

impl<'a> Reader<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let mut folded = FxHashMap::default();
        for coin in 0..if puzzle.is_numbered() { 0 } else { puzzle.coins() } {
            let entry = folded.entry(puzzle.name(coin).to_lowercase());
            entry.and_modify(|shared| *shared = None).or_insert(Some(coin));
        }
        Self { puzzle, folded, named: Cell::new(0), has_unasked_directions: Cell::new(false) }
    }
}

/// A line of a log.
pub(super) struct Logged {
    pub line: usize,
    pub span: Range<usize>,
    pub round: Round,
    pub outcome: Outcome,
}

/// A strategy as it was read.
pub(super) struct Typed {
    pub script: Script,
    pub has_unasked_directions: bool,
}

pub(super) fn strategy(puzzle: &Puzzle, text: &str) -> Result<Typed> {
    let reader = Reader::new(puzzle);
    let script = reader.script(text).map_err(|mistake| mistake.within(text))?;
    Ok(Typed { script, has_unasked_directions: reader.has_unasked_directions.get() })
}

/// Reads weighings with their results, a round a line.
pub(super) fn log(puzzle: &Puzzle, text: &str) -> Result<Vec<Logged>> {
    let reader = Reader::new(puzzle);
    let logged = reader.lines(text).map(|line| {
        let line = line?;
        let (round, outcome) = reader.round_with_outcome(&line.tokens)?;
        Ok(Logged { line: line.number, span: lexer::span(&line.tokens), round, outcome })
    });
    logged.collect::<Parsed<_>>().map_err(|mistake| mistake.within(text))
}

fn one_line<T>(
    puzzle: &Puzzle,
    text: &str,
    read: impl FnOnce(&Reader, &[Token]) -> Parsed<T>,
) -> Result<T> {
    let reader = Reader::new(puzzle);
    let lines = reader.lines(text).take(2).collect::<Parsed<Vec<_>>>();
    let parsed = lines.and_then(|lines| match &lines[..] {
        [line] => read(&reader, &line.tokens),
        _ => Err(Mistake::new(0..text.len(), "expected one line that is not blank")),
    });
    parsed.map_err(|mistake| mistake.within(text))
}

/// Reads a player's move: a round to make, or a verdict.
///
/// ```
/// use oddcoin::{Puzzle, Step, Weighing, coach};
///
/// let puzzle = Puzzle::builder(12).build()?;
/// let weighing = Weighing::new(0..3, 3..6);
/// assert_eq!(coach::read_step(&puzzle, "ABC vs. D+E+F")?, Step::Weigh(weighing.into()));
/// assert!(matches!(coach::read_step(&puzzle, "7 is light")?, Step::Answer(_)));
/// # Ok::<(), oddcoin::Error>(())
/// ```
pub fn read_step(puzzle: &Puzzle, line: &str) -> Result<Step> {
    one_line(puzzle, line, |reader, tokens| reader.step(tokens))
}

/// What somebody at a scale has said. See [`read_told`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Told {
    /// The round that they speak of.
    pub round: Round,
    /// What it showed, unless it is still to be made.
    pub outcome: Option<Outcome>,
}

/// Reads what somebody at a scale says: the outcome of the `proposed` round, or another round,
/// with its outcome or still without.
///
/// ```
/// use oddcoin::{Puzzle, Round, Weighing, Weight, coach};
///
/// let puzzle = Puzzle::builder(12).build()?;
/// let proposed = Round::from(Weighing::new(0..4, 4..8));
/// let told = coach::read_told(&puzzle, "down", Some(&proposed))?;
/// assert_eq!((told.round, told.outcome), (proposed, Some(Weight::Light.into())));
/// # Ok::<(), oddcoin::Error>(())
/// ```
pub fn read_told(puzzle: &Puzzle, line: &str, proposed: Option<&Round>) -> Result<Told> {
    one_line(puzzle, line, |reader, tokens| reader.told(tokens, proposed))
}
