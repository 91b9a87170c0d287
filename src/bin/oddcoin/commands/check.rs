//! `oddcoin check`.

use std::path::PathBuf;
use std::sync::OnceLock;

use oddcoin::{ErrorKind, coach};

use crate::exit::{Ending, Exit, print};
use crate::puzzle_args::PuzzleArgs;
use crate::search_args::SearchArgs;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  oddcoin check 12 my-strategy.txt
  printf '1 v 2\\n1 v 3\\n' | oddcoin check 3 -
  oddcoin solve 12 --format json | oddcoin check 12 -

A plan is one weighing a line. In a tree, each branch starts with its result and is indented;
verdicts may be left out, and `mirror` repeats the opposite tilt:
  1 v 2
    <: 1 v 3
      <: 1 is light
      =: 2 is heavy
    =: 1 v 3
    >: mirror

Exit status: 0 right, 1 wrong, 2 unreadable, 3 out of time for a proof.";

/// Judge a strategy that you typed, a result in JSON, or a proof
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The file to judge (`-` for standard input)
    #[arg(help_heading = None)]
    file: PathBuf,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> Ending {
    let puzzle = args.puzzle.load()?;
    let source = Source::read(&args.file)?;
    let told = OnceLock::new();
    let tell = |line: &str| _ = told.set(print(|out| writeln!(out, "{line}")).is_ok());
    let report = args.search.run_aloud(|options, spinner| {
        coach::check_aloud(&puzzle, &source.text, &options, &|line| spinner.suspend(|| tell(line)))
    });
    let report = match report {
        Err(error) if error.kind() == ErrorKind::OutOfTime => {
            return print(|out| writeln!(out, "Unknown: {error}.")).map(|()| Exit::Unknown);
        }
        report => report.map_err(|error| source.blame(error))?,
    };
    let (text, told) = (report.to_string(), usize::from(told.get() == Some(&true)));
    print(|out| text.lines().skip(told).try_for_each(|line| writeln!(out, "{line}")))?;
    Ok(if report.is_right { Exit::Yes } else { Exit::No })
}
