//! The command line: arguments and files in, results and an exit status out.

mod built_in;
mod choice;
mod commands;
mod engine_args;
mod exit;
mod interrupt;
mod keep;
mod output_file;
mod puzzle_args;
mod rows;
mod saved;
mod search_args;
mod source;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Shortest strategies for weighing puzzles, verified, with the reason that none is shorter.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Examples:
  oddcoin 12
  oddcoin solve 13 --fakes 2 --light
  oddcoin play 12

A puzzle alone is solved. `oddcoin solve --help` lists the keys of a puzzle file, and
`oddcoin examples` has files to start from.

Exit status: 0 yes, 1 no, 2 bad input or a limit passed, 3 out of time.";

fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_puzzle = |first: &OsString| {
        Cli::command().find_subcommand(first).is_none()
            && first != "help"
            && puzzle_args::is_puzzle(Path::new(first))
    };
    if arguments.get(1).is_some_and(is_puzzle) {
        arguments.insert(1, "solve".into());
    }
    exit::status(Cli::parse_from(arguments).command.run())
}
