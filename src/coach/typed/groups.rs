//! Groups that a text names for itself, as in `A = 1-4, B = 5-8`.

use itertools::Itertools;

use super::Reader;
use super::coins::Spelled;
use super::lexer::{Kind, Token};

impl Reader<'_> {
    /// The coins of a group.
    pub(super) fn group(&self, name: &str) -> Option<Spelled> {
        let letter = name.chars().exactly_one().ok()?;
        Some(self.groups.borrow().get(&letter)?.iter().copied().collect())
    }

    /// Learns the groups of a sentence that holds nothing but their definitions, and says whether
    /// it is one. From then on, no letter stands for a numbered coin.
    pub(super) fn define_groups(&self, tokens: &[Token]) -> bool {
        let is_name = |[name, mark]: &[Token; 2]| {
            let is_letter = matches!(name.text.as_bytes(), [b'A'..=b'Z']);
            is_letter && mark.text == "=" && self.group(name.text).is_none()
        };
        if !self.puzzle.is_numbered() || !tokens.first_chunk().is_some_and(is_name) {
            return false;
        }
        let starts = tokens.array_windows().positions(is_name).chain([tokens.len()]);
        let groups = starts.tuple_windows().map(|(start, end)| {
            let is_link = |it: &Token| it.kind == Kind::Joint || it.is("and");
            let listed = &tokens[start + 2..end];
            let listed = &listed[..=listed.iter().rposition(|it| !is_link(it))?];
            let coins = self.coins(listed).ok().filter(|coins| coins.len() > 1)?;
            self.check_one_notation(&[listed]).ok()?;
            let letter = tokens[start].text.chars().next()?;
            listed.iter().any(Token::is_number).then_some((letter, coins))
        });
        let groups = groups.collect::<Option<Vec<_>>>();
        let groups = groups.filter(|groups| groups.iter().map(|it| it.0).all_unique());
        groups.map(|groups| self.groups.borrow_mut().extend(groups)).is_some()
    }
}
