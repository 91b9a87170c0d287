//! Coins and text for Python, in a bounded amount of memory. One weighing of bags can hold billions of
//! coins, and a failed allocation in Rust would end the interpreter.

use std::io::{self, Write};

use oddcoin::{Puzzle, Round};
use pyo3::prelude::*;

use crate::PuzzleError;

/// A scale, from 1, and for each of its pans the names there, each with its number of coins.
pub type Weighing = (u32, Vec<Vec<(String, usize)>>);

/// A round's weighings, with each bag named once.
pub fn counted(puzzle: &Puzzle, round: &Round) -> Vec<Weighing> {
    let bags = |coins: &[u32]| {
        let bags = coins.chunk_by(|a, b| a == b);
        bags.map(|bag| (puzzle.name(bag[0]).into_owned(), bag.len())).collect()
    };
    let pans = 0..puzzle.scales().pans_of_each();
    round
        .iter()
        .map(|it| (it.scale + 1, pans.clone().map(|at| bags(it.pan(at))).collect()))
        .collect()
}

/// A buffer that refuses to grow past a limit, or past the memory that there is.
struct Bounded {
    bytes: Vec<u8>,
    most_bytes: usize,
}

impl Write for Bounded {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if more.len() > self.most_bytes - self.bytes.len() {
            return Err(io::Error::other(format!(
                "the text takes more than the limit of {} bytes; the `oddcoin` command can write \
                 it to a file",
                self.most_bytes
            )));
        }
        self.bytes.try_reserve(more.len())?;
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What `write` writes, unless that is more than so many bytes.
pub fn written(
    most_bytes: usize,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> PyResult<String> {
    let mut out = Bounded { bytes: Vec::new(), most_bytes };
    write(&mut out).map_err(|error| PuzzleError::new_err(error.to_string()))?;
    Ok(String::from_utf8(out.bytes)?)
}
