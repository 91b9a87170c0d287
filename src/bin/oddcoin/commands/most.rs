//! `oddcoin most`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use oddcoin::format::{self, Format};
use oddcoin::{Most, Status};

use crate::choice::{TEXT_OR_JSON, one_of};
use crate::exit::{Ending, Exit, print};
use crate::puzzle_args::PuzzleArgs;
use crate::search_args::SearchArgs;

const EXAMPLES: &str = "\
Examples:
  oddcoin most 12 --weighings 4
  oddcoin most 12 --fakes 2 --off light --weighings 3..7
  oddcoin most 12 --find direction --weighings 2 --up-to 100

The puzzle's own number of coins does not matter. Counts of fakes and spares stay as they are,
unless they are given as n or n-1:
  oddcoin most 1 --fakes 0..n --off light --genuine n --weighings 2..5";

/// Find the most coins that so many weighings can handle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The number of weighings, or A..B for a table from A to B
    #[arg(long, value_name = "W", value_parser = weighings)]
    weighings: Weighings,
    /// Try no more coins than this [default: 1000 for goals that may have no most]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    up_to: Option<u32>,
    /// How to write the result
    #[arg(long, value_parser = one_of(TEXT_OR_JSON), default_value = "text")]
    format: Format,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone)]
struct Weighings {
    range: RangeInclusive<u32>,
    is_table: bool,
}

fn weighings(text: &str) -> Result<Weighings, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match first.parse().ok().zip(last.parse().ok()) {
        None => Err("expected a number, or a range such as 2..6"),
        Some((first, last)) if first > last => Err("the range runs backwards"),
        Some((first, last)) => Ok(Weighings { range: first..=last, is_table: text.contains("..") }),
    }
}

pub fn run(args: Args) -> Ending {
    let Weighings { range, is_table } = args.weighings;
    let (is_json, first) = (args.format == Format::Json, *range.start());
    let failure = OnceLock::new();
    let rows = args.puzzle.with_builder(|puzzle| {
        let tell = |row: &Most| {
            let written = print(|out| {
                if row.weighings == first {
                    let family = format::family(&puzzle).unwrap_or_default();
                    family.lines().try_for_each(|line| writeln!(out, "# {line}"))?;
                }
                if is_table {
                    write_row(row, row.weighings == first, out)
                } else {
                    writeln!(out, "{}", sentence(row))
                }
            });
            written.unwrap_or_else(|it| _ = failure.set(it));
        };
        args.search.run_aloud(|options, spinner| {
            oddcoin::most_by_row(&puzzle, range, args.up_to, &options, &|row| {
                if !is_json {
                    spinner.suspend(|| tell(row));
                }
            })
        })
    })?;
    failure.into_inner().map_or(Ok(()), Err)?;
    print(|out| match (is_json, &rows[..]) {
        (false, _) => Ok(()),
        (true, [row]) if !is_table => writeln!(out, "{}", serde_json::to_string(row)?),
        (true, _) => writeln!(out, "{}", serde_json::to_string(&rows)?),
    })?;
    Ok(rows.last().map_or(Exit::Unknown, |row| row.status.into()))
}

/// A cap so high is only the limit on any puzzle's coins.
const MOST_COINS: u32 = 4_000_000_000;

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What is known of the counts above the figure.
fn remark(row: &Most) -> String {
    match (row.status, row.upper_limit, row.cap) {
        (Status::Optimal, ..) => "no larger count is solvable".into(),
        (Status::Impossible, None | Some(1..), Some(cap)) => {
            format!("no count up to {cap} is solvable")
        }
        (Status::Impossible, ..) => "no count is solvable".into(),
        (_, _, Some(cap)) if row.coins == Some(cap) => "the search stops at this cap".into(),
        (_, Some(limit), _) => format!("no count above {limit} is solvable"),
        (_, None, cap) => {
            let cap = cap.filter(|&cap| cap < MOST_COINS);
            let cap = cap.map_or(String::new(), |cap| format!(", and none above {cap} was tried"));
            format!("larger counts are not ruled out{cap}")
        }
    }
}

fn sentence(row: &Most) -> String {
    let (weighings, remark) = (counted(row.weighings, "weighing"), remark(row));
    match row.coins {
        Some(coins) => {
            format!("{:?}: {} in {weighings}; {remark}.", row.status, counted(coins, "coin"))
        }
        None if row.status == Status::Impossible => format!("Impossible in {weighings}: {remark}."),
        None => format!("Unknown: no count was solved in {weighings}; {remark}."),
    }
}

fn write_row(row: &Most, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
    if is_first {
        writeln!(out, "weighings  coins  status")?;
    }
    let coins = row.coins.map_or("-".into(), |coins| coins.to_string());
    let remark =
        if row.status == Status::Optimal { String::new() } else { format!(": {}", remark(row)) };
    writeln!(out, "{:>9}  {coins:>5}  {}{remark}", row.weighings, row.status)
}
