//! What other programs make of oddcoin's files. They need Python 3.11, `cadical`, `cbc`, `glpsol`,
//! `dot`, `faketime` and `rsvg-convert`, so they run only with `--ignored`.

mod checker;
mod checker_claims;
mod fast_clock;
mod solvers;
mod terminal;
mod viewers;

use std::process::Command;

/// A program's exit status, and all that it prints.
fn run(program: &str, arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> (i32, String) {
    let output = Command::new(program).args(arguments).output();
    let output = output.unwrap_or_else(|error| panic!("{program}: {error}"));
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (output.status.code().unwrap(), printed)
}
