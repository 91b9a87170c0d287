//! What the columns of a table hold, by their headings.

use itertools::Itertools;

use super::Reader;
use super::conditions::{Side, take_side};
use super::lexer::{Kind, Token};
use super::vocabulary::{self as words, is, take, take_last};
use crate::{Round, Weighing};

/// Headings of the column that numbers the rows.
const COUNTER: &str = "no|nr|n|number|id|index|row|step|weighing|round|trial|measurement|test";
/// Headings of columns that say when a weighing was made.
const TIME: &str = "date|time|timestamp|day";
/// Headings of columns that say who made it.
const PERSON: &str = "who|by|name|operator|tester|weighed by";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Column {
    /// The coins of the pan at this position.
    Pan(usize),
    /// A whole round, such as `1 2 v 3 4`.
    Round,
    Scale,
    Result,
    Counter,
    Time,
    Person,
    /// Its heading starts with `#`.
    Comment,
    Unknown,
}

impl Column {
    /// Whether it gives a part of the weighing, or its result.
    pub fn is_read(self) -> bool {
        matches!(self, Self::Pan(_) | Self::Round | Self::Scale | Self::Result)
    }
}

impl Reader<'_> {
    /// The columns that the cells of a row name, if those include the coins on every pan.
    pub(super) fn columns(&self, cells: &[String], is_log: bool) -> Option<Vec<Column>> {
        let mut columns: Vec<_> = cells.iter().map(|it| self.column(it, is_log)).collect();
        // A data frame writes its index under an empty heading.
        if cells.first()?.is_empty() {
            columns[0] = Column::Counter;
        }
        let pans = self.puzzle.scales().pans_of_each();
        if !(0..pans).all(|pan| columns.contains(&Column::Pan(pan))) {
            let whole = cells.iter().position(|it| it.eq_ignore_ascii_case("weighing"));
            let whole = whole.filter(|_| pans > 1 && columns.contains(&Column::Result))?;
            columns[whole] = Column::Round;
        }
        (cells.iter().filter(|it| !it.is_empty()).count() > 1).then_some(columns)
    }

    fn column(&self, heading: &str, is_log: bool) -> Column {
        let (scales, spaced) = (self.puzzle.scales(), heading.replace(['_', '.'], " "));
        let all = self.tokens(&spaced, 0);
        let mut tokens = &all[..];
        let is_reading = |mut tokens| {
            take_last(&mut tokens, "( g )|( grams )");
            scales.kind.shows_number() && is(tokens, "weight|reading|grams")
        };
        match tokens {
            [] if heading == "#" => return Column::Counter,
            [] if heading.starts_with('#') => return Column::Comment,
            [pan, number] if pan.is("pan") && scales.pans > 2 => {
                let number = number.text.parse().ok().filter(|it| (1..=scales.pans).contains(it));
                return number.map_or(Column::Unknown, |it| Column::Pan(it as usize - 1));
            }
            _ if is_log && (is(tokens, words::RESULT) || is_reading(tokens)) => {
                return Column::Result;
            }
            _ if is(tokens, "scale") => return Column::Scale,
            _ if is(tokens, COUNTER) => return Column::Counter,
            _ if is(tokens, TIME) => return Column::Time,
            _ if is(tokens, PERSON) => return Column::Person,
            _ => {}
        }
        let side = take_side(&mut tokens);
        let names_all_fakes = take(&mut tokens, words::NOUN) || take(&mut tokens, "pan|tested");
        match (side, scales.pans_of_each()) {
            _ if !tokens.is_empty() => Column::Unknown,
            (Some(side), 2) => Column::Pan(usize::from(side == Side::Right)),
            (None, 1) if names_all_fakes => Column::Pan(0),
            _ => Column::Unknown,
        }
    }

    /// Whether a cell that gives no part of the weighing may be passed over. Free text never may, as
    /// a note such as `ignore this row` can change everything without naming a coin or a result.
    pub(super) fn may_pass_over(&self, column: Column, cell: &str, round: &Round) -> bool {
        let is_grammar =
            |it: &Token| it.kind == Kind::Sign || it.kind == Kind::Word && words::is_known(it);
        let has_grammar = || self.tokens(cell, 0).iter().any(is_grammar);
        let mut numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        match column {
            Column::Counter => {
                cell.trim_matches(['#', 'W']).chars().all(|c| c.is_ascii_digit() || c == '.')
            }
            Column::Time => numbers.next().is_some() && !has_grammar(),
            Column::Person => !has_grammar(),
            Column::Unknown if self.lists_the_rest(cell, round) => true,
            // A number may be a flag or a coin, unless it is too great for either. Beside a reading,
            // any number may be a tare.
            Column::Unknown => {
                let is_great = |it: &str| {
                    it.parse::<u64>().is_ok_and(|it| it > u64::from(self.puzzle.all_coins()))
                        && self.puzzle.coin(it).is_none()
                };
                cell.chars().all(|c| c.is_ascii_digit() || " .,:/-%".contains(c))
                    && numbers.any(is_great)
                    && !self.puzzle.scales().kind.shows_number()
            }
            _ => true,
        }
    }

    /// Whether a cell lists exactly the coins that a round leaves off the scale, and not just one,
    /// which could be a flag.
    fn lists_the_rest(&self, cell: &str, round: &Round) -> bool {
        self.coins(&self.tokens(cell, 0)).is_ok_and(|rest| {
            let all = round.iter().flat_map(Weighing::coins).chain(rest.iter().copied());
            rest.len() > 1 && all.sorted().eq(0..self.puzzle.coins())
        })
    }
}
