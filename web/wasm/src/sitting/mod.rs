//! Weighing by hand: in a game, or at a real scale. Every move comes down to a typed line, so a
//! sitting can be kept as its lines and resumed from them.

mod assist;
mod board;
mod play;
mod verdict;

use oddcoin::{Coin, Puzzle, Round, Weighing, format};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use assist::RealScale;
use board::Board;
use play::Match;
pub use verdict::model_verdict;

use crate::guide::Guide;
use crate::{Refusal, Result};

/// More coins than this are not put on the scales at once.
const MOST_PLACED: u64 = 50_000_000;

/// Who answers for the scale.
#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Terms {
    /// With a seed a case is hidden; without one, the adversary answers.
    Game {
        #[tsify(optional)]
        seed: Option<u32>,
        #[tsify(optional)]
        weighings: Option<u32>,
    },
    /// The user does.
    Real,
}

/// The pans of every scale, each with its coins and how many of each are taken.
#[derive(Deserialize, Tsify)]
pub struct Loads(Vec<Vec<Vec<(Coin, u32)>>>);

/// What the user does.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    Weigh {
        scales: Loads,
        /// What a real scale showed.
        #[tsify(optional)]
        result: Option<String>,
    },
    /// The coins in each of the board's trays.
    Accuse(Vec<Vec<Coin>>),
    /// A weighing, a result, a verdict or a command.
    Say(String),
}

/// The other side of a dialogue.
trait Partner {
    /// Its own commands, in sentences.
    fn commands(&self, guide: &Guide) -> Vec<String>;
    /// Acts on a line, given also as a command would be spelt. One that is refused changes nothing.
    fn hear(&mut self, line: &str, command: &str) -> Result<Option<String>>;
    /// Refuses a line that must not be applied now, since it was typed under an earlier heading.
    fn admit(&self, _line: &str, _seen: &str) -> Result<()> {
        Ok(())
    }
    /// Learns what the user has put on the scales, if anything.
    fn see(&mut self, _placed: Option<Round>) {}
    fn board(&self) -> Board;
}

/// A game, or a run of real weighings.
#[wasm_bindgen]
pub struct Sitting {
    puzzle: Puzzle,
    partner: Box<dyn Partner>,
    reply: Option<String>,
}

#[wasm_bindgen]
impl Sitting {
    /// Starts, and then replays as much of a board's `record` as can be.
    #[wasm_bindgen(constructor)]
    pub fn new(toml: &str, terms: Ts<Terms>, record: Vec<String>) -> Result<Self> {
        let puzzle = Puzzle::from_toml(toml)?;
        let partner: Box<dyn Partner> = match terms.to_rust()? {
            Terms::Game { seed, weighings } => Box::new(Match::new(&puzzle, seed, weighings)?),
            Terms::Real => Box::new(RealScale::new(&puzzle)?),
        };
        let mut sitting = Self { puzzle, partner, reply: None };
        sitting.reply = record.iter().find_map(|line| {
            let cause = sitting.hear(line).err()?.message;
            Some(format!("The moves from `{line}` on are left out: {cause}."))
        });
        Ok(sitting)
    }

    /// Notes the coins that the user has placed. They lie there until a move gets no `reply`.
    pub fn place(&mut self, loads: Ts<Loads>) -> Result<()> {
        self.partner.see(round(loads.to_rust()?).ok());
        Ok(())
    }

    /// Makes a move. One that is refused changes nothing. `seen` is the `turn` of the board that
    /// the user had in view, which is not the latest if the move had to wait.
    pub fn play(&mut self, chosen: Ts<Move>, seen: &str) -> Result<()> {
        let puzzle = &self.puzzle;
        let line = match chosen.to_rust()? {
            Move::Say(line) => line,
            Move::Accuse(trays) => verdict::of_trays(puzzle, trays)?,
            Move::Weigh { scales, result } => {
                let weighing = weighing_line(puzzle, &round(scales)?);
                result.map_or(weighing.clone(), |result| format!("{weighing}: {result}"))
            }
        };
        self.partner.admit(&line, seen)?;
        self.reply = self.hear(&line)?;
        Ok(())
    }

    /// How things stand.
    pub fn board(&self) -> Result<Ts<Board>> {
        Ok(Board { reply: self.reply.clone(), ..self.partner.board() }.into_ts()?)
    }

    fn hear(&mut self, line: &str) -> Result<Option<String>> {
        let command = line.split('#').next().unwrap_or_default().trim().to_lowercase();
        if !matches!(&*command, "help" | "?") {
            return self.partner.hear(line, &command);
        }
        let guide = Guide::of(&self.puzzle);
        let commands = self.partner.commands(&guide);
        Ok(Some([guide.phrases, commands].concat().join("\n")))
    }
}

/// A round as a line that cannot be taken for a command, whatever the coins are named.
fn weighing_line(puzzle: &Puzzle, round: &Round) -> String {
    format!("weigh {}", format::round(puzzle, round))
}

/// The weighings of the scales that have coins on them.
fn round(Loads(scales): Loads) -> Result<Round> {
    let placed: u64 = scales.iter().flatten().flatten().map(|&(_, count)| u64::from(count)).sum();
    if placed == 0 {
        return Err(Refusal::new("put some coins on the scale"));
    } else if placed > MOST_PLACED {
        return Err(Refusal::new("that is more coins than the page can weigh at once"));
    }
    let coins = |bags: Vec<(Coin, u32)>| {
        bags.into_iter().flat_map(|(coin, count)| std::iter::repeat_n(coin, count as usize))
    };
    let loaded = (0..).zip(scales).filter(|(_, pans)| pans.iter().any(|pan| !pan.is_empty()));
    Ok(loaded.map(|(at, pans)| Weighing::of_pans(pans.into_iter().map(coins)).on(at)).collect())
}
