//! What the columns of a table hold, by their headings.

use super::Reader;
use super::conditions::{Side, take_side};
use super::lexer::Kind;
use super::vocabulary::{self as words, is, take, take_last};

/// Headings of the column that numbers the rows.
const COUNTER: &str = "no|nr|n|number|id|index|row|step|weighing|round|trial|measurement|test";
/// Headings of columns that say when a weighing was made, and by whom.
const RECORD: &str = "date|time|timestamp|day|when|who|by|name|operator|tester|weighed by";
/// Headings of columns for comments.
const COMMENT: &str = "note|notes|comment|comments|remark|remarks";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Column {
    /// The coins of the pan at this position.
    Pan(usize),
    /// A whole round, such as `1 2 v 3 4`.
    Round,
    Scale,
    Result,
    Counter,
    Record,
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
            _ if is(tokens, "scale") && scales.count > 1 => return Column::Scale,
            _ if is(tokens, COUNTER) => return Column::Counter,
            _ if is(tokens, RECORD) => return Column::Record,
            _ if is(tokens, COMMENT) => return Column::Comment,
            _ => {}
        }
        let side = take_side(&mut tokens);
        let names_coins = take(&mut tokens, words::NOUN) || take(&mut tokens, "pan|tested");
        match (side, scales.pans_of_each()) {
            _ if !tokens.is_empty() => Column::Unknown,
            (Some(side), 2) => Column::Pan(usize::from(side == Side::Right)),
            (None, 1) if names_coins => Column::Pan(0),
            _ => Column::Unknown,
        }
    }

    /// Whether a cell that gives no part of the weighing may be passed over. `first` is the cell of
    /// its column in the first row.
    ///
    /// A comment must name no coin, side or result. Under an unknown heading even that is not
    /// enough, as the words may set a row apart, like `void`; so they must be the same in every row.
    pub(super) fn may_pass_over(&self, column: Column, [heading, first, cell]: [&str; 3]) -> bool {
        let has_letters = cell.contains(char::is_alphabetic);
        let bears = |text: &str| self.tokens(text, 0).iter().any(words::bears_on_result);
        let names_coin = || {
            let tokens = self.tokens(cell, 0);
            tokens.iter().any(|it| self.puzzle.coin(it.text).is_some() || it.kind == Kind::Quoted)
        };
        match column {
            Column::Counter => {
                cell.trim_matches(['#', 'W']).chars().all(|c| c.is_ascii_digit() || c == '.')
            }
            Column::Record => !bears(cell),
            Column::Comment => !bears(cell) && !names_coin(),
            _ if heading.is_empty() || bears(heading) || bears(cell) => false,
            _ if has_letters => cell == first,
            // Beside a reading, a number may be a count or a tare.
            _ => cell.contains(char::is_numeric) && !self.puzzle.scales().kind.shows_number(),
        }
    }
}
