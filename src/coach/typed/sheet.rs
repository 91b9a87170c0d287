//! A table with a row for each weighing, as spreadsheets and Markdown write it.

use std::collections::BTreeSet;

use itertools::Itertools;
use oddcoin_model::english::with_commas;
use oddcoin_model::puzzle::Feature;

use super::columns::Column;
use super::conditions::Tilts;
use super::lexer::Token;
use super::lines::raw_lines;
use super::margin::Margin;
use super::notes::{Notes, Quote, Unread};
use super::{Logged, Mistake, Parsed, Reader, vocabulary};
use crate::{Outcome, Round, limits};

pub(super) const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is looked for in so many rows.
const HEADER_ROWS: usize = 20;

pub(super) struct Row {
    pub quote: Quote,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", |cell| cell)
    }
}

/// A mistake in a row. A cell is not a slice of the text, so the whole row becomes its place.
fn fault(cause: impl Into<String>) -> Mistake {
    Mistake::new(0..0, cause)
}

/// The rows of a text that are not empty.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    let (mut starts, mut line) = (raw_lines(text).map(|(start, _)| start).peekable(), 0);
    let rows = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // A flexible reader of valid UTF-8 in memory meets no errors.
        reader.read_record(&mut record).ok().filter(|&has_read| has_read)?;
        let raw = text.get(start..reader.position().byte() as usize)?;
        let start = start + raw.len() - raw.trim_start().len();
        line += starts.peeking_take_while(|&it| it <= start).count();
        let quote = Quote { line, span: start..start + raw.trim().len() };
        // A table with bars may have been saved again, with empty cells after each line.
        let cells = record.iter().map(|cell| cell.trim_end_matches([',', ';']).to_owned());
        Some(Row { quote, cells: cells.collect() })
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

impl Reader<'_> {
    /// The rounds of a table that has a header. Unless it `is_log`, their outcomes are empty.
    pub(super) fn sheet(&self, text: &str, is_log: bool) -> Parsed<Option<(Vec<Logged>, Notes)>> {
        let found = DELIMITERS.into_iter().find_map(|delimiter| {
            let mut top = rows(text, delimiter).take(HEADER_ROWS).enumerate();
            top.find_map(|(at, row)| {
                let is_comment = self.is_blank(text, &row) && row.cells[0] != "#";
                Some((
                    delimiter,
                    at,
                    self.columns(&row.cells, is_log).filter(|_| !is_comment)?,
                    row,
                ))
            })
        });
        let Some((delimiter, at, columns, header)) = found else { return Ok(None) };
        let mut notes = Notes::default();
        for row in rows(text, delimiter).take(at).filter(|row| !self.is_blank(text, row)) {
            match self.row_tokens(text, &row) {
                tokens if vocabulary::is_title(&tokens) => notes.skip(row.quote),
                // Excel's way to name the delimiter.
                _ if text[row.quote.span.clone()]
                    .strip_prefix("sep=")
                    .is_some_and(|it| it.len() < 2) => {}
                _ => {
                    notes.reject(&row.quote, "this stands above the header; put `#` in front of it")
                }
            }
        }
        if !columns.iter().filter(|it| it.is_read()).all_unique() {
            notes.reject(&header.quote, "two columns have the same meaning");
        } else if is_log && !columns.contains(&Column::Result) {
            notes.reject(&header.quote, "no column has the heading `Result`");
            // Weighings without their results would make no log.
            return Ok(Some((Vec::new(), notes)));
        }
        let body = self.body_rows(text, rows(text, delimiter).skip(at + 1))?;
        // A log's rows may be sorted in any way, unless a weighing changes the fake.
        let is_ordered = !is_log || self.puzzle.has(Feature::Changing);
        let counters = columns.iter().positions(|it| is_ordered && *it == Column::Counter);
        let mut counters = counters.map(|at| (at, None)).collect_vec();
        let (mut passed, mut unread) = (BTreeSet::new(), Vec::new());
        let rounds = self.rounds(&body, &mut notes, |row, tilts| {
            for (at, last) in &mut counters {
                let margin = Margin { number: row.cell(*at).parse().ok(), ..Margin::default() };
                margin.check_order(last).map_err(fault)?;
            }
            let read = self.row(&columns, &row.cells, tilts)?;
            for (at, cell) in row.cells.iter().enumerate() {
                let column = *columns.get(at).unwrap_or(&Column::Unknown);
                if column.is_read() || cell.is_empty() || cell.starts_with("# ") {
                    continue;
                } else if !self.may_pass_over(column, cell, &read.0) {
                    // The weighing stays in the reading, where the user can keep it or delete it.
                    let cause = format!(
                        "`{cell}` may bear on this weighing; if its column is only a comment, start \
                         the column's heading with `#`"
                    );
                    unread.push(Unread::new(&row.quote, cause));
                    break;
                } else if !matches!(column, Column::Counter | Column::Comment) {
                    passed.insert(at);
                }
            }
            Ok(read)
        })?;
        notes.unread.extend(unread);
        let passed = passed.into_iter().map(|at| header.cell(at).to_owned()).collect_vec();
        notes.columns = (!passed.is_empty()).then_some((header.quote, passed));
        Ok(Some((rounds, notes)))
    }

    /// The rounds of a table without a header, if each row is just equal pans, and a result if it
    /// `is_log`.
    pub(super) fn bare_sheet(&self, text: &str, is_log: bool) -> Option<(Vec<Logged>, Notes)> {
        let scales = self.puzzle.scales();
        let pans = (0..scales.pans_of_each()).map(Column::Pan);
        let columns = pans.chain(is_log.then_some(Column::Result)).collect_vec();
        DELIMITERS.into_iter().filter(|_| columns.len() > 1).find_map(|delimiter| {
            let (body, mut notes) =
                (self.body_rows(text, rows(text, delimiter)).ok()?, Notes::default());
            let rounds = self.rounds(&body, &mut notes, |row, tilts| {
                let cells = row.cells.iter().filter(|it| !it.is_empty()).cloned().collect_vec();
                let (round, outcome) = self.row(&columns, &cells, tilts)?;
                let is_equal =
                    (0..scales.pans_of_each()).map(|it| round[0].pan(it).len()).all_equal();
                let may_be_coin = is_log && self.puzzle.coin(&cells[cells.len() - 1]).is_some();
                let fits = cells.len() == columns.len() && is_equal && !may_be_coin;
                fits.then_some((round, outcome)).ok_or(fault("this is no table"))
            });
            Some((rounds.ok()?, notes)).filter(|(_, notes)| notes.is_complete())
        })
    }

    fn row_tokens<'t>(&self, text: &'t str, row: &Row) -> Vec<Token<'t>> {
        self.tokens(&text[row.quote.span.clone()], row.quote.span.start)
    }

    /// Whether a row is only a comment, a fence or a rule.
    fn is_blank(&self, text: &str, row: &Row) -> bool {
        self.row_tokens(text, row).is_empty()
    }

    fn body_rows(&self, text: &str, rows: impl Iterator<Item = Row>) -> Parsed<Vec<Row>> {
        let most = limits::WEIGHINGS as usize;
        let rows = rows.filter(|row| !self.is_blank(text, row)).take(most + 1).collect_vec();
        let cause = || format!("a table may have {} weighings", with_commas(limits::WEIGHINGS));
        // A quote that is never closed makes one cell of all the rows below it.
        if let Some(row) = rows
            .iter()
            .find(|it| !text[it.quote.span.clone()].matches('"').count().is_multiple_of(2))
        {
            return Err(Mistake::new(
                row.quote.span.clone(),
                "a quote in this row is never closed",
            ));
        }
        match rows.get(most) {
            Some(row) => Err(Mistake::too_large(row.quote.span.clone(), cause())),
            None => Ok(rows),
        }
    }

    /// Gives each row to `read`, and notes those that it refuses.
    fn rounds(
        &self,
        rows: &[Row],
        notes: &mut Notes,
        mut read: impl FnMut(&Row, Tilts) -> Parsed<(Round, Outcome)>,
    ) -> Parsed<Vec<Logged>> {
        let (mut rounds, mut tilts) = (Vec::new(), Tilts::default());
        for row @ Row { quote, .. } in rows {
            let span = quote.span.clone();
            match read(row, tilts) {
                Ok((round, outcome)) => {
                    tilts = tilts.and(&outcome);
                    rounds.push(Logged { line: quote.line, span, round, outcome });
                }
                Err(mistake) if mistake.is_too_large() => return Err(Mistake { span, ..mistake }),
                Err(mistake) => notes.refuse(quote.clone(), Mistake { span, ..mistake }),
            }
        }
        Ok(rounds)
    }

    fn row(&self, columns: &[Column], cells: &[String], tilts: Tilts) -> Parsed<(Round, Outcome)> {
        let cell = |wanted| {
            let at = columns.iter().position(|&it| it == wanted)?;
            let tokens = self.tokens(cells.get(at).map_or("", |it| it), 0);
            let cause = format!("column {} of this row is empty", at + 1);
            Some(if tokens.is_empty() { Err(fault(cause)) } else { Ok(tokens) })
        };
        let round = match cell(Column::Round).transpose()? {
            Some(tokens) => self.round(&tokens).map_err(|it| self.explain(&tokens, it))?,
            None => {
                let pans: Vec<_> = (0..).map_while(|pan| cell(Column::Pan(pan))).try_collect()?;
                let weighing = self.weighing(pans.iter().map(|it| &it[..]).collect());
                let weighing = weighing.map_err(|it| self.explain(&pans.concat(), it))?;
                let scale = cell(Column::Scale).transpose()?;
                let scale = scale.as_ref().map(|it| it.iter().exactly_one()).transpose();
                let scale = scale.map_err(|_| fault("expected the number of a scale"))?;
                weighing.on(self.scale(scale, &[], (0, 1))?).into()
            }
        };
        let Some(tokens) = cell(Column::Result).transpose()? else {
            return Ok((round, Outcome::from_iter([])));
        };
        let result = super::sentences::without_stop(&tokens);
        // In `Right, Result, Left`, a sign reads as if the pans had changed places.
        let places = [Column::Pan(1), Column::Result, Column::Pan(0)]
            .map(|wanted| columns.iter().position(|&it| it == wanted));
        if places[0].is_some()
            && places.is_sorted()
            && matches!(result, [sign] if matches!(sign.text, "<" | ">"))
        {
            return Err(fault(
                "the right pan stands before this sign; say which pan sank, as in `left is heavier`",
            ));
        }
        let condition = self.condition(result).map_err(|it| self.explain(result, it))?;
        let outcome = condition.outcome(&round, tilts).map_err(fault)?;
        Ok((round, outcome))
    }
}
