//! An outside solver's solution file.
//!
//! Solvers surround the values with headings of their own, so a line that names no binary is
//! passed over. Nothing can be misread that way: the values must then meet every row.

use oddcoin_engine::sat::program::{Assignment, Program};
use oddcoin_model::error::{Error, Result};
use rustc_hash::FxHashMap;

use super::status;
use super::write::row_name;

/// How far from 0 or 1 a floating-point solver's value may lie.
const TOLERANCE: f64 = 1e-4;
/// HiGHS names the columns again after this line, with their dual values and their basis.
const END_OF_VALUES: &str = "# Rows";

const PLAIN_STYLE: &str = "as in a solver's raw style of solution file";
const SAME_MODEL: &str = "give the puzzle, weighings, model and plainness that were exported";

/// The values in `text`, once they are seen to solve `program`.
pub(super) fn assignment(program: &Program, text: &str) -> Result<Assignment> {
    values(program, text).map_err(|error| status::cause(text).unwrap_or(error))
}

fn values(program: &Program, text: &str) -> Result<Assignment> {
    let mut values = Values { text, known: vec![None; program.binaries()] };
    let lines = || lines(text).map(str::split_whitespace);
    if text.trim_start().starts_with('<') {
        values.in_xml(program)?;
    } else if lines().any(|mut words| words.next() == Some("v")) {
        let literals = lines().filter_map(|mut words| (words.next()? == "v").then_some(words));
        literals.flatten().try_for_each(|word| values.literal(word))?;
    } else if lines().flatten().next() == Some("SAT") {
        lines().flatten().skip(1).try_for_each(|word| values.literal(word))?;
    } else {
        values.named(program)?;
    }
    if values.known.iter().all(Option::is_none) {
        return Err(Error::bad_input(format!(
            "the solution names no binary of this model, such as `{}`, and has no `v` lines: \
             {SAME_MODEL}",
            program.name(0)
        )));
    }
    let assignment = Assignment(values.known.iter().map(|value| *value == Some(true)).collect());
    match program.rows().iter().position(|(_, row)| !row.is_met_by(&assignment)) {
        None => Ok(assignment),
        Some(position) => Err(Error::bad_input(format!(
            "the values break the row `{}`, so they are no whole solution of this model: \
             {SAME_MODEL}",
            row_name(program.rows()[position].0, position)
        ))),
    }
}

/// The lines that may hold a status or values: no comments, and nothing after the values.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    let lines = lines.take_while(|line| !line.starts_with(END_OF_VALUES));
    lines.filter(|line| !line.starts_with('#') && !line.starts_with("c "))
}

/// Finds a binary by its name, or as the `x7` of a format that only numbers them.
fn binaries(program: &Program) -> impl Fn(&str) -> Option<usize> {
    let named: FxHashMap<&str, usize> = program.names().zip(0..).collect();
    move |name| {
        let numbered = || name.strip_prefix('x')?.parse::<usize>().ok()?.checked_sub(1);
        named.get(name).copied().or_else(numbered).filter(|&it| it < named.len())
    }
}

struct Values<'a> {
    text: &'a str,
    known: Vec<Option<bool>>,
}

impl<'a> Values<'a> {
    /// Lines that hold a binary's name and then its value. CBC puts a number before the name.
    fn named(&mut self, program: &Program) -> Result<()> {
        let binary = binaries(program);
        for line in lines(self.text) {
            let mut words = line.split_whitespace();
            if let Some((name, binary)) = words.find_map(|word| Some((word, binary(word)?))) {
                self.number(binary, name, words.next().unwrap_or(name))?;
            }
        }
        Ok(())
    }

    /// The `variable` elements of CPLEX's first solution.
    fn in_xml(&mut self, program: &Program) -> Result<()> {
        let document = roxmltree::Document::parse(self.text)
            .map_err(|error| Error::bad_input(format!("this is not XML: {error}")))?;
        let (binary, list) =
            (binaries(program), document.descendants().find(|it| it.has_tag_name("variables")));
        for variable in list.iter().flat_map(|list| list.children()) {
            let [name, value] = ["name", "value"]
                .map(|key| Some(&self.text[variable.attribute_node(key)?.range_value()]));
            if let Some((name, binary)) = name.and_then(|name| Some((name, binary(name)?))) {
                self.number(binary, name, value.unwrap_or(name))?;
            }
        }
        Ok(())
    }

    fn number(&mut self, binary: usize, name: &'a str, word: &'a str) -> Result<()> {
        match word.parse::<f64>() {
            Ok(value) if value.abs() <= TOLERANCE => self.set(binary, false, name),
            Ok(value) if (value - 1.0).abs() <= TOLERANCE => self.set(binary, true, name),
            _ => Err(self.error(word, format!("expected 0 or 1 after `{name}`, {PLAIN_STYLE}"))),
        }
    }

    /// `7` or `x7`, with `-` or `~` before it for 0. Numbers past the model's own binaries belong
    /// to the encoding into clauses, and `0` ends the list.
    fn literal(&mut self, word: &'a str) -> Result<()> {
        let negated = word.strip_prefix(['-', '~']);
        let variable = negated.unwrap_or(word);
        let Ok(number) = variable.strip_prefix('x').unwrap_or(variable).parse::<usize>() else {
            return Err(self.error(word, "expected a literal, such as `7`, `-7` or `-x7`".into()));
        };
        let binary = number.checked_sub(1).filter(|&binary| binary < self.known.len());
        binary.map_or(Ok(()), |binary| self.set(binary, negated.is_none(), variable))
    }

    fn set(&mut self, binary: usize, value: bool, name: &'a str) -> Result<()> {
        if self.known[binary].replace(value) == Some(!value) {
            return Err(self.error(name, format!("`{name}` is given as both 0 and 1")));
        }
        Ok(())
    }

    /// An error at `word`, which is a slice of the text.
    fn error(&self, word: &'a str, message: String) -> Error {
        let start = word.as_ptr().addr() - self.text.as_ptr().addr();
        Error::bad_input(message).at(self.text, start..start + word.len())
    }
}
