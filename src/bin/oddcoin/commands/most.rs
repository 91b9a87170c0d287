//! `oddcoin most`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use oddcoin::{ErrorKind, Most, Options, Puzzle, PuzzleBuilder, Status, format, proof};

use crate::exit::{Ending, Exit, Failure, print};
use crate::interrupt;
use crate::keep::Keep;
use crate::output_file::OutputFile;
use crate::puzzle_args::PuzzleArgs;
use crate::rows::{BFile, Cells, Layout, Span, span};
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
    #[arg(long, value_name = "W", value_parser = span)]
    weighings: Span,
    /// Try no more coins than this [default: 1000 for goals that may have no most]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    up_to: Option<u32>,
    /// How to write the result
    #[arg(long, value_enum, default_value = "text")]
    format: Layout,
    /// Save each row's puzzles, strategy and proofs in this folder; check those that are there, and go on
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> Ending {
    let Span { range, is_table } = args.weighings.clone();
    let (first, failure) = (*range.start(), OnceLock::new());
    let keep = args.keep.as_deref().map(Keep::new).transpose()?;
    let b_file = Mutex::new(BFile::default());
    let b_file = || b_file.lock().expect("no thread panics while it writes a row");
    interrupt::end_with_the_reader();
    let rows = args.puzzle.with_builder(|puzzle| {
        let tell = |row: &Most| {
            if args.format == Layout::Bfile && !b_file().takes(row.weighings, row.status) {
                return;
            }
            let written = print(|out| {
                write(&puzzle, row, (args.format, is_table), row.weighings == first, out)
            });
            written.unwrap_or_else(|it| _ = failure.set(it));
        };
        args.search.run_aloud(|options, spinner| {
            let tell = &|row: &Most| spinner.suspend(|| tell(row));
            let Some(keep) = &keep else {
                return oddcoin::most_by_row(&puzzle, range, args.up_to, &options, tell).map(Ok);
            };
            puzzle
                .with_coins(0)
                .err()
                .filter(|it| it.kind() == ErrorKind::Unsupported)
                .map_or(Ok(()), Err)?;
            let rows = range
                .map(|weighings| args.kept_row(&puzzle, keep, weighings, &options).inspect(tell));
            Ok(rows.collect())
        })
    })??;
    failure.into_inner().map_or(Ok(()), Err)?;
    print(|out| match (args.format == Layout::Json, &rows[..]) {
        (false, _) => Ok(()),
        (true, [row]) if !is_table => writeln!(out, "{}", serde_json::to_string(row)?),
        (true, _) => writeln!(out, "{}", serde_json::to_string(&rows)?),
    })?;
    let of_last_row = rows.last().map_or(Exit::Unknown, |row| row.status.into());
    Ok(b_file().exit().unwrap_or(of_last_row))
}

impl Args {
    /// The row that an earlier run left, if its evidence bears it out; or else a new one, with evidence.
    fn kept_row(
        &self,
        stated: &PuzzleBuilder,
        keep: &Keep,
        weighings: u32,
        options: &Options,
    ) -> Result<Most, Failure> {
        let path = keep.path(&format!("most-in-{weighings}.json"));
        let earlier =
            std::fs::read(&path).ok().and_then(|it| serde_json::from_slice::<Most>(&it).ok());
        let earlier = earlier.filter(|it| it.weighings == weighings);
        let is_whole = |it: &Most| (it.status, it.upper_limit) == (Status::Optimal, it.coins);
        let is_below_cap = |coins: u32| self.up_to.is_none_or(|cap| coins < cap);
        if let Some(row) = earlier.filter(|it| is_whole(it) && it.coins.is_some_and(is_below_cap))
            && self.has_evidence(stated, keep, &row, options)?
        {
            return Ok(row);
        }
        let mut row = oddcoin::most(stated, weighings..=weighings, self.up_to, options)?[0];
        // An earlier run may have solved more coins, but only its strategy shows that.
        let larger = earlier.and_then(|it| it.coins).filter(|&it| Some(it) > row.coins);
        if let Some(coins) = larger.filter(|&it| self.up_to.is_none_or(|cap| it <= cap))
            && let Ok(puzzle) = stated.with_coins(coins)
            && keep.path(&format!("{coins}-in-{weighings}.toml")).exists()
            && (keep.entry(&format!("{coins}-in-{weighings}"), &puzzle, options)?.worst)
                .is_some_and(|worst| worst <= weighings)
        {
            row = with_bounds(row, Some(coins), row.upper_limit);
        }
        let best = earlier.map_or(row, |earlier| best_of(earlier, row));
        OutputFile::new(&path, None)?
            .write(|out| writeln!(out, "{}", serde_json::to_string(&best)?))?;
        self.has_evidence(stated, keep, &row, options)?;
        Ok(row)
    }

    /// Finds or makes a strategy for the row's count. If that is the most, it does so with a proof for each
    /// larger count, up to one that is too many with any spares. Tells whether all that holds.
    fn has_evidence(
        &self,
        stated: &PuzzleBuilder,
        keep: &Keep,
        row: &Most,
        options: &Options,
    ) -> Result<bool, Failure> {
        let (weighings, Some(most)) = (row.weighings, row.coins) else { return Ok(false) };
        let status =
            |puzzle: &Puzzle, spares: &str, options: &Options| -> Result<Status, Failure> {
                let options = &options.clone().weighings(weighings);
                let name = format!("{}{spares}-in-{weighings}", puzzle.coins());
                let entry = keep.entry(&name, puzzle, options)?;
                Ok(if entry.too_few() >= Some(weighings) {
                    Status::Impossible
                } else if entry.worst.is_some_and(|worst| worst <= weighings) {
                    Status::Feasible
                } else {
                    entry.settle(options, self.search.has_time_limit(), false)?.status
                })
            };
        // The search for the row kept no strategy. The same seed finds it again, even after Ctrl-C.
        let solvable = status(&stated.with_coins(most)?, "", &self.search.options())?;
        let is_solved = matches!(solvable, Status::Optimal | Status::Feasible);
        for coins in (most..MOST_COINS)
            .map(|it| it + 1)
            .take_while(|_| is_solved && row.status == Status::Optimal)
        {
            let puzzle = stated.with_coins(coins)?;
            let Some(with_spares) = proof::with_enough_spares(&puzzle, weighings) else { break };
            if status(&with_spares, "-with-spares", options)? == Status::Impossible {
                return Ok(true);
            } else if status(&puzzle, "", options)? != Status::Impossible {
                break;
            }
        }
        Ok(false)
    }
}

/// The row to save. It keeps what an earlier run found, for a later one to confirm, unless the new row
/// contradicts that.
fn best_of(earlier: Most, new: Most) -> Most {
    let coins = earlier.coins.max(new.coins);
    let upper_limit = earlier.upper_limit.into_iter().chain(new.upper_limit).min();
    let is_contradicted = upper_limit.is_some_and(|limit| coins > Some(limit));
    if is_contradicted || (coins, upper_limit) == (new.coins, new.upper_limit) {
        new
    } else if (coins, upper_limit) == (earlier.coins, earlier.upper_limit) {
        earlier
    } else {
        with_bounds(new, coins, upper_limit)
    }
}

/// The row with a number of coins that is solvable, and a limit above which none is.
fn with_bounds(mut row: Most, coins: Option<u32>, upper_limit: Option<u32>) -> Most {
    (row.coins, row.upper_limit) = (coins, upper_limit);
    row.status = if coins == upper_limit { Status::Optimal } else { Status::Feasible };
    row
}

fn write(
    stated: &PuzzleBuilder,
    row: &Most,
    layout: (Layout, bool),
    is_first: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (Layout::Text, is_table) = layout else {
        let (heads, numbers) = (
            ["weighings", "coins", "status", "upper_limit"],
            [Some(row.weighings), row.coins, row.upper_limit],
        );
        return Cells { heads, numbers, status: row.status }.write(layout.0, is_first, out);
    };
    if is_first {
        format::family(stated)
            .unwrap_or_default()
            .lines()
            .try_for_each(|line| writeln!(out, "# {line}"))?;
    }
    if is_table { write_row(row, is_first, out) } else { writeln!(out, "{}", sentence(row)) }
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
