//! `oddcoin assist`.

use oddcoin::coach::{self, Session, Told};
use oddcoin::{Error, Puzzle, Round, Step, format};

use super::play::dialogue::{Dialogue, say};
use crate::exit::{Ending, Exit};
use crate::puzzle_args::PuzzleArgs;
use crate::search_args::SearchArgs;

const EXAMPLES: &str = "\
Examples:
  oddcoin assist 12
  oddcoin assist ten-bags";

const HELP: &str = "\
Type what the scale showed: `<` (the left pan is lighter), `=` or `>`; `down`, `even` or `up`
of the right pan; or the reading. Or:
  1 2 < 3 4   another weighing, with its result
  1 2 v 3 4   another weighing, whose result you type next
  hint        what is known, and the best next weighing
  undo        take the last result back
  quit        leave";

/// Be told what to weigh on a real scale, and say what it showed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    search: SearchArgs,
}

struct Assistant<'a> {
    puzzle: &'a Puzzle,
    session: Session,
    /// The round that a bare result speaks of.
    on_scale: Option<Round>,
}

pub fn run(args: Args) -> Ending {
    let puzzle = &args.puzzle.load()?;
    let session = Session::new(puzzle, &args.search.options())?;
    let mut assistant = Assistant { puzzle, session, on_scale: None };
    say(format::statement(puzzle))?;
    say("Say what each weighing shows. Type `help` for the commands.")?;
    say(assistant.advise()?)?;

    let mut dialogue = Dialogue::new()?;
    while let Some(said) = dialogue.listen("assist> ")? {
        let reply = match said.command().as_str() {
            "help" | "?" => Ok(HELP.to_owned()),
            "hint" => assistant.advise(),
            "undo" => assistant.undo(),
            _ => assistant.hear(said.text()),
        };
        match reply {
            Ok(reply) => say(reply)?,
            Err(error) => said.refuse(error),
        }
    }
    Ok(Exit::Yes)
}

impl Assistant<'_> {
    /// Says what is known and what to do, and expects the result of that.
    fn advise(&mut self) -> Result<String, Error> {
        self.on_scale = None;
        let hint = self.session.hint()?;
        match &hint.step {
            Some(Step::Answer(_)) => return Ok(format!("{hint}\nType `quit`, or `undo`.")),
            Some(Step::Weigh(round)) => self.on_scale = Some(round.clone()),
            None => {}
        }
        Ok(match self.session.made() {
            [] => hint.to_string(),
            _ => format!("{}\n{hint}", self.session.standing()),
        })
    }

    fn hear(&mut self, line: &str) -> Result<String, Error> {
        let Told { round, outcome, .. } =
            coach::read_told(self.puzzle, line, self.on_scale.as_ref())?;
        self.session.allows(&round)?;
        let Some(outcome) = outcome else {
            let question = format!("What does {} show?", format::round(self.puzzle, &round));
            self.on_scale = Some(round);
            return Ok(question);
        };
        let result = format::shown(self.puzzle, &round, &outcome);
        self.session.record(round, outcome)?;
        Ok(format!("{result}\n{}", self.advise()?))
    }

    fn undo(&mut self) -> Result<String, Error> {
        let Some((round, _)) = self.session.undo() else {
            return Ok("There is nothing to take back.".to_owned());
        };
        Ok(format!("Took back {}.\n{}", format::round(self.puzzle, &round), self.advise()?))
    }
}
