//! Boxes and arrows, for Graphviz and Mermaid to lay out.

use std::io::{self, Write};

use itertools::Itertools;

use super::svg::block::fill;
use super::{Figure, Limit, Next, Shape};
use crate::{Puzzle, Solution, words};

pub const DOT: Limit = Limit { format: "dot", steps: 20_000 };

// Unless it is configured otherwise, Mermaid draws up to 500 arrows and 50,000 characters.
pub const MERMAID: Limit = Limit { format: "mermaid", steps: 500 };
const MERMAID_CHARACTERS: usize = 50_000;

/// The characters of a line in Graphviz, and the bytes that it reads between two quotes.
const DOT_LINE: usize = 120;
const DOT_STRING: usize = 8_000;

/// A weighing or a verdict.
struct Vertex {
    lines: Vec<String>,
    is_verdict: bool,
    /// The arrows that lead to it, each with the position of the vertex before and a label.
    arrows: Vec<(usize, String)>,
}

fn vertices(puzzle: &Puzzle, shape: Shape) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    match shape {
        Shape::Argument(lines) if lines.is_empty() => {}
        Shape::Argument(lines) => {
            vertices.push(Vertex { lines, is_verdict: false, arrows: Vec::new() })
        }
        Shape::Tree(start) => add_tree(puzzle, start, None, &mut vertices),
        Shape::Plan(rounds, table) => {
            vertices.extend(rounds.iter().enumerate().map(|(position, round)| Vertex {
                lines: vec![words::round(puzzle, round).to_string()],
                is_verdict: false,
                arrows: Vec::from_iter(
                    position.checked_sub(1).map(|before| (before, "then".to_owned())),
                ),
            }));
            vertices.extend(table.into_iter().map(|(run, verdict)| Vertex {
                lines: vec![verdict],
                is_verdict: true,
                arrows: vec![(rounds.len() - 1, run.iter().join(" "))],
            }));
        }
        Shape::Recipe(opening, cards) => {
            let first = usize::from(opening.is_some());
            let vertex = |lines| Vertex { lines, is_verdict: false, arrows: Vec::new() };
            vertices.extend(opening.map(|action| vertex(vec![format!("Start: {action}")])));
            vertices.extend(cards.iter().map(|card| {
                let head = [format!("{}. {}.", card.name, card.piles), format!("{}.", card.round)];
                let lines = card.lines.iter().map(|it| format!("{}: {}", it.result, it.action));
                vertex(head.into_iter().chain(lines).collect())
            }));
            vertices
                .iter_mut()
                .skip(1)
                .take(first)
                .for_each(|it| it.arrows.push((0, "then".into())));
            for (from, card) in (first..).zip(&cards) {
                for (line, next) in card.lines.iter().filter_map(|it| Some((it, it.next?))) {
                    vertices[first + next].arrows.push((from, line.result.clone()));
                }
            }
        }
    }
    vertices
}

fn add_tree(puzzle: &Puzzle, next: Next, arrow: Option<(usize, String)>, all: &mut Vec<Vertex>) {
    match next {
        Next::Verdict(verdict) => all.push(Vertex {
            lines: vec![verdict],
            is_verdict: true,
            arrows: Vec::from_iter(arrow),
        }),
        Next::Weigh(fork) => {
            let position = all.len();
            let lines = fork.round.iter().map(|each| words::weighing(puzzle, each).to_string());
            let known = fork
                .known
                .as_deref()
                .and_then(|it| it.split_once("; "))
                .map(|it| format!("Known: {}", it.1));
            all.push(Vertex {
                lines: known.into_iter().chain(lines).collect(),
                is_verdict: false,
                arrows: Vec::from_iter(arrow),
            });
            for (outcome, next) in fork.branches {
                add_tree(puzzle, next, Some((position, words::label(puzzle, &outcome))), all);
            }
        }
    }
}

fn caption(puzzle: &Puzzle, figure: &Figure) -> Vec<String> {
    let lines = [&figure.statement, &figure.headline, &figure.reason].map(String::clone);
    let legend = match figure.shape {
        Shape::Plan(..) => Some(words::legend(puzzle)),
        Shape::Recipe(..) => Some(words::recipe::legend(puzzle)),
        Shape::Argument(_) | Shape::Tree(_) => None,
    };
    lines.into_iter().chain(legend).collect()
}

pub fn write_dot(puzzle: &Puzzle, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
    let figure = Figure::new(puzzle, solution, &DOT)?;
    writeln!(out, "digraph strategy {{")?;
    writeln!(out, "  graph [rankdir=LR, fontname=Helvetica, labelloc=t];")?;
    writeln!(out, "  node [shape=box, fontname=Helvetica];")?;
    writeln!(out, "  edge [fontname=Helvetica, fontsize=11];")?;
    writeln!(out, "  label={};", dot_label(&caption(puzzle, &figure)))?;
    for (id, vertex) in vertices(puzzle, figure.shape).into_iter().enumerate() {
        let style = if vertex.is_verdict { r#", style="rounded,filled""# } else { "" };
        writeln!(out, "  n{id} [label={}{style}];", dot_label(&vertex.lines))?;
        for (from, label) in vertex.arrows {
            writeln!(out, "  n{from} -> n{id} [label={}];", dot_label(&[label]))?;
        }
    }
    writeln!(out, "}}")
}

/// Graphviz reads both backslash escapes and HTML entities in a quoted label.
fn dot_label(lines: &[String]) -> String {
    let wrapped = lines.iter().flat_map(|line| {
        let rows = fill(line.split(' '), DOT_LINE as f64, 1.0, |word| word.chars().count() as f64);
        rows.into_iter().map(|row| words::left_to_right(&row.join(" ")).into_owned())
    });
    let mut strings = vec![String::new()];
    for character in wrapped.format("\n").to_string().chars() {
        if strings.last().is_some_and(|last| last.len() >= DOT_STRING) {
            strings.push(String::new());
        }
        let last = strings.last_mut().expect("there is a first string");
        match character {
            '\n' => last.push_str(r"\n"),
            '&' => last.push_str("&amp;"),
            '\\' | '"' => last.extend(['\\', character]),
            _ => last.push(character),
        }
    }
    format!("\"{}\"", strings.join("\" + \""))
}

pub fn write_mermaid(puzzle: &Puzzle, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
    let figure = Figure::new(puzzle, solution, &MERMAID)?;
    let mut chart = Vec::new();
    writeln!(chart, "flowchart LR")?;
    writeln!(chart, "  caption>{}]", mermaid_label(&caption(puzzle, &figure)))?;
    for (id, vertex) in vertices(puzzle, figure.shape).into_iter().enumerate() {
        let mut arrows = vertex
            .arrows
            .into_iter()
            .map(|(from, it)| format!("n{from} -->|{}|", mermaid_label(&[it])));
        let arrow = arrows.next().unwrap_or_else(|| "caption -.-".to_owned());
        let (open, close) = if vertex.is_verdict { ("([", "])") } else { ("[", "]") };
        writeln!(chart, "  {arrow} n{id}{open}{}{close}", mermaid_label(&vertex.lines))?;
        arrows.try_for_each(|arrow| writeln!(chart, "  {arrow} n{id}"))?;
    }
    if chart.len() > MERMAID_CHARACTERS {
        return Err(MERMAID.refuse(chart.len(), "characters", MERMAID_CHARACTERS));
    }
    out.write_all(&chart)
}

/// Mermaid reads HTML, Markdown, formulas and icons in a label, so all but the plainest
/// punctuation is written as a character code.
fn mermaid_label(lines: &[String]) -> String {
    let escape = |c: char| match c.is_ascii_punctuation() && !",-.".contains(c) {
        true => format!("#{};", u32::from(c)),
        false => c.to_string(),
    };
    let lines = lines.iter().map(|line| words::left_to_right(line).chars().map(escape).join(""));
    format!("\"{}\"", lines.format("<br>"))
}
