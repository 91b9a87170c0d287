//! The indented tree, whole or down to the level that fits.

use std::io::{self, Write};

use crate::format::notes;
use crate::{Node, Puzzle, Step, words};

/// With several fakes, a note is cut short so that its line is no longer than this.
const LINE_WIDTH: usize = 100;

/// As many of a note's clauses as fit the room. If not even the list of suspects fits, it is the number of cases.
fn shortened(note: &str, room: usize) -> &str {
    let ends = note.match_indices("; ").map(|it| it.0).chain([note.len()]);
    let clauses = ends.take_while(|&end| end <= room).last().map(|end| &note[..end]);
    let cases = || Some(note.split("; ").next()?.strip_suffix(')')?.rsplit_once('(')?.1);
    clauses
        .or_else(|| cases().filter(|it| it.len() <= room && it.contains("case")))
        .unwrap_or_default()
}

/// Writes at most `most_lines`, and returns the number of lines left out.
pub(super) fn write(
    puzzle: &Puzzle,
    root: Node,
    most_lines: usize,
    out: &mut dyn Write,
) -> io::Result<usize> {
    let mut widths = Vec::new();
    for (level, ..) in root.preorder(usize::MAX) {
        widths.resize(widths.len().max(level + 1), 0);
        widths[level] += 1;
    }
    let all_lines: usize = widths.iter().sum();
    let fitting = widths.iter().scan(most_lines, |room, &width| {
        *room = room.checked_sub(width)?;
        Some(())
    });
    // A scale that shows numbers may have too many first outcomes; some are better than none.
    let levels = fitting.count().max(2);
    let mut notes = notes::of(puzzle, root, levels).fuse();

    let (mut written, mut line, has_long_notes) = (0, Vec::new(), puzzle.most_fakes() > 1);
    for (level, outcome, node) in root.preorder(levels).take(most_lines) {
        line.clear();
        if let Some(outcome) = outcome {
            write!(line, "{}{outcome}: ", "  ".repeat(level))?;
        }
        match node.step() {
            Step::Answer(answer) => write!(line, "{}", words::answer(puzzle, &answer))?,
            Step::Weigh(round) => write!(line, "{}", words::round(puzzle, &round))?,
        }
        out.write_all(&line)?;
        let (note, room) = (
            notes.next().unwrap_or_default(),
            LINE_WIDTH.saturating_sub(line.len() + "  # ".len()),
        );
        match if has_long_notes { shortened(&note, room) } else { &note } {
            "" => writeln!(out)?,
            note => writeln!(out, "  # {note}")?,
        }
        written += 1;
    }
    Ok(all_lines - written)
}
