//! What a sitting shows after each move.

use oddcoin::coach::{self, MayBe, Standing, VerdictForm};
use oddcoin::{Coin, Puzzle, Step};
use serde::Serialize;
use tsify::Tsify;

use super::verdict::Verdicts;
use crate::view::{self, CoinView, Logged, RoundView};

/// All that the user sees.
#[derive(Serialize, Tsify)]
pub struct Board {
    /// What the user is to do.
    pub turn: String,
    /// The rounds that are left, in a game.
    pub left: Option<u32>,
    /// Empty if they are too many to draw.
    pub coins: Vec<Suspect>,
    /// The cases that are left, in words.
    pub standing: String,
    /// Each round so far. Those of a fixed plan have no readings until the plan is complete.
    pub log: Vec<Logged>,
    /// The lines that lead here.
    pub record: Vec<String>,
    /// In a game, what a verdict is put together from.
    pub verdicts: Option<Verdicts>,
    pub hint: Option<Hint>,
    /// The answer to a move that changed nothing, such as `known`.
    pub reply: Option<String>,
    /// How the last move was understood, if that needs saying.
    pub note: Option<String>,
    pub ending: Option<Ending>,
}

impl Board {
    /// A board that shows no more than what is known.
    pub fn of(puzzle: &Puzzle, standing: &Standing) -> Self {
        let on_table =
            if standing.coins.len() > view::MOST_DRAWN { &[][..] } else { &standing.coins };
        let form = VerdictForm::of(puzzle);
        let are_marked = !(form.claims.is_empty() && form.choices.is_empty());
        let coins =
            (0..).zip(on_table).map(|(coin, &it)| Suspect::new(puzzle, coin, it, are_marked));
        let (turn, left, log, record, verdicts, hint, reply, note, ending) = Default::default();
        let (coins, standing) = (coins.collect(), standing.to_string());
        Self { turn, left, coins, standing, log, record, verdicts, hint, reply, note, ending }
    }
}

/// A coin, and what it may still be.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Suspect {
    coin: CoinView,
    /// Missing where the goal is the weights themselves, as in sorting.
    mark: Option<Mark>,
    is_fake: bool,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum Mark {
    Either,
    Light,
    Heavy,
    /// On a scale that senses fakes, whichever way they are off.
    Sensed,
    Genuine,
}

impl Suspect {
    fn new(puzzle: &Puzzle, coin: Coin, may_be: MayBe, is_marked: bool) -> Self {
        let mark = match (may_be.light, may_be.heavy) {
            (true, _) | (_, true) if puzzle.scales().kind.senses() => Mark::Sensed,
            (true, true) => Mark::Either,
            (true, false) => Mark::Light,
            (false, true) => Mark::Heavy,
            (false, false) => Mark::Genuine,
        };
        let mark = is_marked.then_some(mark);
        Self { coin: view::coin(puzzle, coin), is_fake: mark.is_some() && !may_be.genuine, mark }
    }
}

/// Advice, and the round that it puts on the scales.
#[derive(Serialize, Tsify)]
pub struct Hint {
    pub text: String,
    pub round: Option<RoundView>,
}

impl Hint {
    pub fn of(puzzle: &Puzzle, hint: &coach::Hint) -> Self {
        let round = match &hint.step {
            Some(Step::Weigh(round)) => Some(view::round(puzzle, round)),
            _ => None,
        };
        Self { text: hint.to_string(), round }
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub is_won: bool,
    pub text: String,
    /// The position in the log of the round that lost the game.
    pub losing_round: Option<usize>,
}
