//! `oddcoin completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::exit::{Ending, Exit, print};

const EXAMPLES: &str = "\
Examples:
  source <(oddcoin completions bash)
  oddcoin completions fish > ~/.config/fish/completions/oddcoin.fish";

/// Print a script that completes oddcoin's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Ending {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "oddcoin", &mut script);
    print(|out| out.write_all(&script))?;
    Ok(Exit::Yes)
}
