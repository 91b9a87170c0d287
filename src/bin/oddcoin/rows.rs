//! What `table` and `most` share: their ranges and their formats.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use itertools::Itertools;
use oddcoin::Status;

use crate::exit::{Exit, note};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    Text,
    Json,
    /// Rows for a spreadsheet
    Csv,
    /// The rows up to the first gap, as the OEIS takes them
    Bfile,
}

#[derive(Clone)]
pub struct Span {
    pub range: RangeInclusive<u32>,
    /// Whether it was written as a range.
    pub is_table: bool,
}

pub fn span(text: &str) -> Result<Span, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match first.parse().ok().zip(last.parse().ok()) {
        None => Err("expected a number, or a range such as 2..6"),
        Some((first, last)) if first > last => Err("the range runs backwards"),
        Some((first, last)) => Ok(Span { range: first..=last, is_table: text.contains("..") }),
    }
}

/// Decides which rows go into a b-file, whose rows must follow each other without a gap. It starts at
/// the first row that is not impossible, and ends before the first that has no proved figure.
#[derive(Default)]
pub struct BFile {
    last: Option<u32>,
    /// The status of the row that has ended it.
    end: Option<Status>,
}

impl BFile {
    /// Whether the next row of the table is written.
    pub fn takes(&mut self, given: u32, status: Status) -> bool {
        if self.has_ended() {
            return false;
        } else if self.last.is_none() && status == Status::Impossible {
            note(&format!("The b-file has no row {given}, which is impossible."));
            return false;
        }
        let next = self.last.map_or(given, |last| last + 1);
        let status = if given == next { status } else { Status::Impossible };
        if status == Status::Optimal {
            self.last = Some(given);
            return true;
        }
        let cause = if status == Status::Impossible { "has no figure" } else { "is not settled" };
        note(&format!("A b-file may have no gap, so it ends before row {next}, which {cause}."));
        self.end = Some(status);
        false
    }

    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// The exit status, if it has ended early.
    pub fn exit(&self) -> Option<Exit> {
        self.end.map(|status| if status == Status::Impossible { Exit::No } else { Exit::Unknown })
    }
}

/// A row as a spreadsheet and a b-file have it: what is given, what is found, its status and a bound.
pub struct Cells {
    pub heads: [&'static str; 4],
    pub numbers: [Option<u32>; 3],
    pub status: Status,
}

impl Cells {
    pub fn write(&self, layout: Layout, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
        let [given, found, bound] = self.numbers.map(|it| it.iter().join(""));
        if layout == Layout::Csv && is_first {
            writeln!(out, "{}", self.heads.join(","))?;
        }
        match layout {
            Layout::Csv => writeln!(out, "{given},{found},{},{bound}", self.status),
            Layout::Bfile => writeln!(out, "{given} {found}"),
            Layout::Text | Layout::Json => Ok(()),
        }
    }
}
