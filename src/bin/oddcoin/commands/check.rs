//! `oddcoin check`.

use std::path::PathBuf;
use std::sync::OnceLock;

use oddcoin::format::Format;
use oddcoin::{ErrorKind, coach};
use serde_json::{Value, json};

use super::reading;
use crate::choice::{TEXT_OR_JSON, one_of};
use crate::exit::{Ending, Exit, print};
use crate::puzzle_args::PuzzleArgs;
use crate::search_args::SearchArgs;
use crate::source::{Source, offer_to_show};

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
Sentences will do too: \"Weigh 1 to 4 against 5 to 8. If they balance, weigh ...\"
A text is judged only if every word of it is read. Put `#` in front of a remark.

Exit status: 0 right, 1 wrong, 2 not judged, 3 a proof or a claim stayed unconfirmed.";

/// Judge a strategy that you typed, a result in JSON, or a proof
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The file to judge (`-` for standard input)
    #[arg(help_heading = None)]
    file: PathBuf,
    /// Do not judge a typed strategy if anything in it is passed over or guessed, even a title
    #[arg(long, help_heading = None)]
    strict: bool,
    /// List every path on which a typed strategy fails
    #[arg(long, help_heading = None)]
    all: bool,
    /// Print a typed strategy as it is read, and do not judge it
    #[arg(long, help_heading = None, conflicts_with_all = ["all", "strict", "format"])]
    show: bool,
    /// How to write the report
    #[arg(long, help_heading = None, value_parser = one_of(TEXT_OR_JSON), default_value = "text")]
    format: Format,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> Ending {
    let puzzle = args.puzzle.load()?;
    let source = Source::read_within(&args.file, args.search.memory_limit())?;
    if args.show {
        return reading::show(&source, coach::as_read(&puzzle, &source.text));
    }
    let (told, is_json) = (OnceLock::new(), args.format == Format::Json);
    let tell = |line: &str| _ = told.set(!is_json && print(|out| writeln!(out, "{line}")).is_ok());
    let report = args.search.run_aloud(|options, spinner| {
        if args.strict {
            coach::read_strictly(&puzzle, &source.text)?;
        }
        coach::check_aloud(&puzzle, &source.text, &options, &|line| spinner.suspend(|| tell(line)))
    });
    let report = match report {
        Err(error) if error.kind() == ErrorKind::OutOfTime => {
            let text = format!("Unknown: {error}.");
            let text =
                if is_json { json!({"right": null, "text": text}).to_string() } else { text };
            return print(|out| writeln!(out, "{text}")).map(|()| Exit::Unknown);
        }
        Err(error) => return reading::refuse(&source, error, args.format, "right"),
        Ok(report) => report,
    };
    let lists_all = args.all && report.failure.is_some();
    let failures = lists_all.then(|| coach::failures(&puzzle, &source.text)).transpose()?;
    let failures: Vec<_> = failures.into_iter().flatten().map(|(_, text)| text).collect();
    print(|out| {
        if is_json {
            let mut json: Value = report.to_json().parse()?;
            if args.all {
                json["failures"] = json!(failures);
            }
            return writeln!(out, "{json}");
        }
        let (text, told) = (report.to_string(), usize::from(told.get() == Some(&true)));
        text.lines().skip(told).try_for_each(|line| writeln!(out, "{line}"))?;
        if !failures.is_empty() {
            writeln!(out, "Every failing path, by its results:")?;
        }
        failures.iter().try_for_each(|line| writeln!(out, "  {line}"))
    })?;
    offer_to_show(&report.notes);
    Ok(match report.is_right {
        true if !report.is_confirmed() => Exit::Unknown,
        true => Exit::Yes,
        false => Exit::No,
    })
}
