//! The subcommands, one in each file.

mod assist;
mod check;
mod completions;
mod deduce;
mod examples;
mod export;
mod most;
mod openings;
mod play;
mod reading;
mod solve;
mod table;
mod trace;

use crate::exit::Ending;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Trace(trace::Args),
    Check(check::Args),
    Deduce(deduce::Args),
    Assist(assist::Args),
    Play(play::Args),
    Most(most::Args),
    Table(table::Args),
    Openings(openings::Args),
    Export(export::Args),
    Examples(examples::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Ending {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Trace(args) => trace::run(args),
            Self::Check(args) => check::run(args),
            Self::Deduce(args) => deduce::run(args),
            Self::Assist(args) => assist::run(args),
            Self::Play(args) => play::run(args),
            Self::Most(args) => most::run(args),
            Self::Table(args) => table::run(args),
            Self::Openings(args) => openings::run(args),
            Self::Export(args) => export::run(args),
            Self::Examples(args) => examples::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
