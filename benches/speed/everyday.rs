//! Puzzles that nobody tuned the solver for, each with a short time limit.

use itertools::Itertools;
use serde_json::Value;

use crate::measure::{run, table};

/// A seed and the flags of a puzzle in each row. `docs/benchmarks.md` tells how they were drawn.
const DRAWN: &str = include_str!("everyday.tsv");
const SECONDS: f64 = 2.0;

pub fn everyday() {
    table(
        "Everyday puzzles, with one thread and two seconds each",
        &["seed", "puzzles", "settled", "empty", "far", "late"],
    );
    let rows = DRAWN.lines().skip(1).map(|row| row.split_once('\t').expect("two columns"));
    let rows = rows.collect_vec();
    let mut totals = Vec::new();
    for draw in rows.chunk_by(|a, b| a.0 == b.0) {
        let marks = draw.iter().map(|(_, puzzle)| marks(puzzle)).collect_vec();
        let counts = [0, 1, 2, 3].map(|column| marks.iter().filter(|it| it[column]).count());
        println!("| {} | {} | {} |", draw[0].0, draw.len(), counts.iter().format(" | "));
        totals.push(counts);
    }
    let mean = |column: usize| {
        totals.iter().map(|counts| counts[column]).sum::<usize>() as f64 / totals.len() as f64
    };
    println!("| mean | | {:.1} |", (0..4).map(mean).format(" | "));
}

/// Whether the puzzle ends settled, empty, far and late. A refusal counts as empty.
fn marks(puzzle: &str) -> [bool; 4] {
    let limits = format!("--threads 1 --time-limit {SECONDS}");
    let run = run(&format!("solve {puzzle} --summary --format json {limits}"), "");
    let is_late = run.seconds > SECONDS + 1.0;
    let result: Value = serde_json::from_reader(run.output()).unwrap_or_default();
    let is_settled = matches!(result["status"].as_str(), Some("optimal" | "impossible"));
    let (length, bound) = (result["weighings"].as_u64(), result["lower_bound"].as_u64());
    [
        is_settled,
        !is_settled && length.is_none(),
        !is_settled && length > bound.map(|bound| 2 * bound),
        is_late,
    ]
}
