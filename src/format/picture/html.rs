//! One page that needs nothing else. Its tree folds through `<details>`, without a script.

use std::io::{self, Write};

use oddcoin_model::words::recipe::Card;

use super::{Figure, Limit, Next, Shape};
use crate::{Outcome, Puzzle, Round, Solution, words};

pub const HTML: Limit = Limit { format: "html", steps: 100_000 };

/// Browsers flatten elements that lie over 512 deep, and each level of the tree takes two.
const MOST_LEVELS: usize = 250;

/// So many levels of the tree start unfolded.
const OPEN_LEVELS: usize = 3;

fn encode_text(line: &str) -> String {
    html_escape::encode_text(&words::left_to_right(line)).into_owned()
}

pub fn write_html(puzzle: &Puzzle, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
    let figure = Figure::new(puzzle, solution, &HTML)?;
    let levels = solution.weighings.unwrap_or(0) as usize;
    if matches!(figure.shape, Shape::Tree(_)) && levels > MOST_LEVELS {
        return Err(HTML.refuse(levels, "levels", MOST_LEVELS));
    }
    write!(
        out,
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>{statement}</title>
<style>
{style}</style>
</head>
<body>
<h1>{statement}</h1>
<p><strong>{headline}</strong> {reason}</p>
"#,
        style = include_str!("page.css"),
        statement = encode_text(&figure.statement),
        headline = encode_text(&figure.headline),
        reason = encode_text(&figure.reason),
    )?;
    match &figure.shape {
        Shape::Argument(lines) => lines.iter().try_for_each(|line| {
            writeln!(out, r#"<p style="white-space: pre-wrap">{}</p>"#, encode_text(line))
        })?,
        Shape::Tree(start) => write_tree(puzzle, "", start, 0, out)?,
        Shape::Plan(rounds, table) => write_plan(puzzle, rounds, table, out)?,
        Shape::Recipe(opening, cards) => write_recipe(puzzle, opening.as_deref(), cards, out)?,
    }
    writeln!(out, "</body>\n</html>")
}

/// `lead` is the markup of the outcome that leads here.
fn write_tree(
    puzzle: &Puzzle,
    lead: &str,
    next: &Next,
    level: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let fork = match next {
        Next::Weigh(fork) => fork,
        Next::Verdict(verdict) => {
            return writeln!(out, "<p>{lead}<strong>{}</strong></p>", encode_text(verdict));
        }
    };
    let open = if level < OPEN_LEVELS { r#" open="""# } else { "" };
    write!(out, "<details{open}><summary>{lead}weigh {}", pans(puzzle, &fork.round))?;
    if let Some(known) = &fork.known {
        write!(out, " <small>{}</small>", encode_text(known))?;
    }
    writeln!(out, "</summary><div>")?;
    for (outcome, next) in &fork.branches {
        let lead = format!("<em>{}:</em> ", words::label(puzzle, outcome));
        write_tree(puzzle, &lead, next, level + 1, out)?;
    }
    writeln!(out, "</div></details>")
}

/// Each line that goes on is a link to its situation.
fn write_recipe(
    puzzle: &Puzzle,
    opening: Option<&str>,
    cards: &[Card],
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "<p>{}</p>", encode_text(&words::recipe::legend(puzzle)))?;
    opening
        .iter()
        .try_for_each(|it| writeln!(out, "<p><em>Start:</em> {}</p>", encode_text(it)))?;
    for (position, card) in cards.iter().enumerate() {
        let [name, piles, round, why] =
            [&card.name, &card.piles, &card.round, &card.why].map(|it| encode_text(it));
        let summary = format!("<strong>{name}.</strong> {piles}. {round}. <small>{why}</small>");
        writeln!(out, r#"<details open="" id="s{position}"><summary>{summary}</summary><div>"#)?;
        for line in &card.lines {
            let (result, action) = (encode_text(&line.result), encode_text(&line.action));
            match line.next {
                Some(next) => {
                    writeln!(out, r##"<p><em>{result}:</em> <a href="#s{next}">{action}</a></p>"##)?
                }
                None => writeln!(out, "<p><em>{result}:</em> <strong>{action}</strong></p>")?,
            }
        }
        writeln!(out, "</div></details>")?;
    }
    Ok(())
}

fn write_plan(
    puzzle: &Puzzle,
    rounds: &[Round],
    table: &[(Vec<Outcome>, String)],
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "<ol>")?;
    rounds.iter().try_for_each(|round| writeln!(out, "<li>weigh {}</li>", pans(puzzle, round)))?;
    writeln!(out, "</ol>")?;
    let legend = words::legend(puzzle);
    write!(out, r#"<details open=""><summary>{}</summary><table><tr>"#, encode_text(&legend))?;
    (1..=rounds.len()).try_for_each(|number| write!(out, "<th>{number}</th>"))?;
    writeln!(out, "<th>Verdict</th></tr>")?;
    for (run, verdict) in table {
        write!(out, "<tr>")?;
        for outcome in run {
            write!(out, "<td>{}</td>", encode_text(&outcome.to_string()))?;
        }
        writeln!(out, "<td><strong>{}</strong></td></tr>", encode_text(verdict))?;
    }
    writeln!(out, "</table></details>")
}

fn pans(puzzle: &Puzzle, round: &Round) -> String {
    let pan = |coins| {
        let coins = words::coins(puzzle, coins).to_string();
        format!(r#"<span class="pan">{}</span>"#, encode_text(&coins))
    };
    let weighings = round.iter().map(|weighing| {
        let pans = (0..puzzle.scales().pans_of_each()).map(|at| pan(weighing.pan(at)));
        format!(
            "{}{}",
            pans.collect::<Vec<_>>().join(" v "),
            words::on_scale(puzzle, weighing.scale)
        )
    });
    weighings.collect::<Vec<_>>().join("; ")
}
