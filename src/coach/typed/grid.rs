//! A plan as a grid: a row for each coin, such as `3 LR-`, or a matrix of 1, -1 and 0.

use itertools::Itertools;

use super::coins::is_noun;
use super::lexer::{Kind, Token, span};
use super::lines::Line;
use super::margin::is_rank;
use super::notes::{Notes, Quote};
use super::vocabulary::{self, TURN};
use super::{Reader, Script};
use crate::{Coin, Round, Weighing, limits};

/// Where a coin lies: 1 on the left pan, -1 on the right, and 0 on neither.
type Cell = i64;

/// The ways to write the cells -1, 0 and 1.
const ALPHABETS: [[&[&str]; 3]; 3] = [
    [&["R", "r"], &["-", "0", "O", "o", "N", "n"], &["L", "l"]],
    [&["-1"], &["0"], &["1", "+1"]],
    [&["-"], &["0"], &["+"]],
];

impl Reader<'_> {
    /// The plan that a text gives, if all of it is a grid.
    pub(super) fn grid(&self, text: &str) -> Option<(Option<Script>, Notes)> {
        let most = self.puzzle.coins().max(limits::WEIGHINGS) as usize;
        let all = self.lines(text, true).take(2 * most + 1).collect_vec();
        let (mut lines, mut notes) = (&all[..], Notes::default());
        let quote = |line: &Line| Quote { line: line.number, span: span(&line.tokens) };
        while lines.first().is_some_and(|it| vocabulary::is_title(&it.tokens)) {
            notes.skip(quote(lines.split_off_first()?));
        }
        if lines.last().is_some_and(|it| vocabulary::is_sign_off(&it.tokens)) {
            notes.skip(quote(lines.split_off_last()?));
        }
        let header = lines.first().filter(|it| is_header(&it.tokens));
        let lines = &lines[usize::from(header.is_some())..];
        if all.len() > 2 * most || lines.is_empty() || self.puzzle.scales().pans > 2 {
            return None;
        }
        let plans = ALPHABETS.iter().flat_map(|alphabet| self.plans(text, lines, alphabet));
        let mut plans = plans.collect_vec().into_iter();
        let rounds = plans.next()?;
        let is_same = |other: Vec<(usize, Round)>| {
            other.iter().map(|it| &it.1).eq(rounds.iter().map(|it| &it.1))
        };
        if !plans.all(is_same) {
            let cause = "the rows of this grid may be weighings or coins; write the weighings out";
            notes.reject(&quote(&lines[0]), cause);
        }
        Some((Some(Script::Plan { rounds, table: Default::default() }), notes))
    }

    /// The plans that the lines give, with a row for each weighing and with a row for each coin.
    fn plans(
        &self,
        text: &str,
        lines: &[Line],
        alphabet: &[&[&str]; 3],
    ) -> Vec<Vec<(usize, Round)>> {
        let coins = self.puzzle.coins() as usize;
        let row = |tokens: &[Token]| cells(&text[span(tokens)], alphabet);
        let bare =
            lines.iter().map(|it| row(self.heading(&it.tokens).map_or(&it.tokens, |it| it.1)));
        let bare: Option<Vec<_>> = bare.collect();
        let named = lines.iter().map(|line| {
            let skipped = line.tokens.iter().take_while(|it| it.kind == Kind::Bar || is_noun(it));
            let (name, rest) = line.tokens[skipped.count()..].split_first()?;
            Some((self.spelled(name).ok()?.into_iter().exactly_one().ok()?, row(rest)?))
        });
        let named = named.collect::<Option<Vec<_>>>().and_then(|mut rows| {
            rows.sort();
            let has_all = rows.iter().map(|it| it.0).eq(0..coins as Coin);
            has_all.then(|| rows.into_iter().map(|it| it.1).collect_vec())
        });
        let by_weighing = bare.iter().filter(|rows| rows.iter().all(|it| it.len() == coins));
        let by_weighing =
            by_weighing.map(|rows| lines.iter().map(|it| it.number).zip(rows.clone()).collect());
        let by_coin =
            bare.iter().chain(&named).filter(|rows| rows.len() == coins).filter_map(|rows| {
                let turns = 0..rows.iter().map(Vec::len).all_equal_value().ok()?;
                Some(
                    turns
                        .map(|turn| (lines[0].number, rows.iter().map(|it| it[turn]).collect()))
                        .collect(),
                )
            });
        by_weighing.chain(by_coin).filter_map(|loads| self.plan_of(loads)).collect()
    }

    /// The rounds with these cells, if they suit the scale.
    fn plan_of(&self, loads: Vec<(usize, Vec<Cell>)>) -> Option<Vec<(usize, Round)>> {
        let has = |cell| loads.iter().any(|(_, cells)| cells.contains(&cell));
        let suits = has(1) && has(-1) == self.puzzle.scales().kind.has_two_pans();
        if !suits || loads.len() > limits::WEIGHINGS as usize {
            return None;
        }
        let rounds = loads.iter().map(|(line, cells)| {
            let weighing = Weighing::of_loads((0..).zip(cells.iter().copied()));
            Some((*line, self.alone(weighing, &[]).ok()?))
        });
        rounds.collect()
    }
}

/// The cells of a row, which may run together.
fn cells(row: &str, alphabet: &[&[&str]; 3]) -> Option<Vec<Cell>> {
    let is_border = |c: char| c.is_whitespace() || ",;:=|()[]{}\"".contains(c);
    let row = row.replace(['–', '—', '−'], "-");
    let cell = |word: &str| Some(alphabet.iter().position(|it| it.contains(&word))? as Cell - 1);
    let words = row.split(is_border).filter(|word| !word.is_empty()).collect_vec();
    match words[..] {
        [] => None,
        [word] if cell(word).is_none() => word.split_inclusive(|_| true).map(cell).collect(),
        _ => words.into_iter().map(cell).collect(),
    }
}

/// Whether a line only numbers the columns in order, as `Coin | 1 | 2 | 3` and `first second` do.
fn is_header(tokens: &[Token]) -> bool {
    let is_word = |it: &Token| is_noun(it) || is_rank(it) || vocabulary::is(&[*it], TURN);
    let cells =
        tokens.iter().filter(|it| !matches!(it.kind, Kind::Bar | Kind::Joint | Kind::Semicolon));
    let (words, numbers): (Vec<&Token>, Vec<_>) = cells.partition(|it| is_word(it));
    let counts = numbers
        .iter()
        .zip(1..)
        .all(|(it, count)| it.text.trim_start_matches('W').parse() == Ok(count));
    counts && words.len() + numbers.len() > 1
}
