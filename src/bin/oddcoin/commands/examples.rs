//! `oddcoin examples`.

use clap::builder::PossibleValuesParser;

use crate::built_in;
use crate::exit::{Ending, Exit, print};

const EXAMPLES: &str = "\
Examples:
  oddcoin examples
  oddcoin examples medals > mine.toml
  oddcoin solve medals";

/// List the built-in puzzles, or print one as a puzzle file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The example to print
    #[arg(value_parser = names(), hide_possible_values = true)]
    name: Option<String>,
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(built_in::examples().map(|example| example.name))
}

pub fn run(args: Args) -> Ending {
    print(|out| {
        if let Some(example) = args.name.as_deref().and_then(built_in::find) {
            return out.write_all(example.text.as_bytes());
        }
        let mut examples: Vec<_> = built_in::examples().collect();
        examples.sort_by_key(|example| example.name);
        let width = examples.iter().map(|example| example.name.len()).max().unwrap_or(0);
        examples
            .iter()
            .try_for_each(|each| writeln!(out, "{:width$}  {}", each.name, each.summary()))
    })?;
    Ok(Exit::Yes)
}
