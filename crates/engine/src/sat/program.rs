//! A 0-1 integer program, independent of any solver or file format.
//!
//! A program has *binaries*, which are named variables that are 0 or 1, and *rows*, which are linear
//! constraints over them. A *literal* is a binary `x` or its complement `1 - x`, and it *holds* if it is
//! 1.
//!
//! A row may have conditions, which makes it an indicator constraint. For example,
//! `Sum::of([a, b]).at_most(1).when([c])` says that if `c` holds then `a + b <= 1`. The SAT encoding
//! takes conditions as they are. Only the export to formats that have nothing but inequalities turns them
//! into big-M terms.

use std::fmt::{self, Write};

pub use rustsat::types::Lit;
use smallvec::SmallVec;

/// A binary `x` or its complement `1 - x`, with its coefficient.
pub type Term = (Lit, i64);

/// The left side of a row.
#[derive(Clone, Debug, Default)]
pub struct Sum(SmallVec<[Term; 4]>);

/// How a row's sum compares with its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    AtLeast,
    AtMost,
    Equal,
}

/// A linear constraint, which binds only while all its conditions hold.
#[derive(Clone, Debug)]
#[must_use]
pub struct Row {
    pub conditions: SmallVec<[Lit; 4]>,
    pub sum: Sum,
    pub sense: Sense,
    pub bound: i64,
}

impl Sum {
    /// The number of these literals that hold.
    pub fn of(lits: impl IntoIterator<Item = Lit>) -> Self {
        Self::weighted(lits.into_iter().map(|lit| (lit, 1)))
    }

    pub fn weighted(terms: impl IntoIterator<Item = Term>) -> Self {
        Self(terms.into_iter().collect())
    }

    /// This sum, less the number of `lits` that hold.
    pub fn minus(mut self, lits: impl IntoIterator<Item = Lit>) -> Self {
        self.0.extend(lits.into_iter().map(|lit| (lit, -1)));
        self
    }

    pub fn at_least(self, bound: i64) -> Row {
        self.compared(Sense::AtLeast, bound)
    }

    pub fn at_most(self, bound: i64) -> Row {
        self.compared(Sense::AtMost, bound)
    }

    pub fn equals(self, bound: i64) -> Row {
        self.compared(Sense::Equal, bound)
    }

    fn compared(self, sense: Sense, bound: i64) -> Row {
        Row { conditions: SmallVec::new(), sum: self, sense, bound }
    }

    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    /// The smallest and the largest value that the coefficients allow.
    pub fn range(&self) -> (i64, i64) {
        self.0.iter().fold((0, 0), |(low, high), &(_, c)| (low + c.min(0), high + c.max(0)))
    }
}

impl Row {
    /// The same row with more conditions. It applies only if all its conditions hold.
    pub fn when(mut self, conditions: impl IntoIterator<Item = Lit>) -> Self {
        self.conditions.extend(conditions);
        self
    }

    /// An equivalent row whose sum has no complements and no zero coefficients, and has each binary at
    /// most once, in rising order.
    pub fn simplified(mut self) -> Self {
        let terms = &mut self.sum.0;
        for term in terms.iter_mut().filter(|(lit, _)| lit.is_neg()) {
            self.bound -= term.1;
            *term = (!term.0, -term.1);
        }
        terms.sort_unstable();
        terms.dedup_by(|later, first| {
            let is_repeat = later.0 == first.0;
            first.1 += if is_repeat { later.1 } else { 0 };
            is_repeat
        });
        terms.retain(|term| term.1 != 0);
        self
    }

    /// The lower and the upper limit that the row puts on its sum, each `None` if there is none.
    pub fn limits(&self) -> (Option<i64>, Option<i64>) {
        let unless = |sense| (self.sense != sense).then_some(self.bound);
        (unless(Sense::AtMost), unless(Sense::AtLeast))
    }

    pub fn is_met_by(&self, assignment: &Assignment) -> bool {
        let held = self.sum.0.iter().filter(|&&(lit, _)| assignment.holds(lit));
        let value: i64 = held.map(|(_, coefficient)| coefficient).sum();
        let (least, most) = self.limits();
        !self.conditions.iter().all(|&condition| assignment.holds(condition))
            || least.is_none_or(|least| value >= least) && most.is_none_or(|most| value <= most)
    }
}

/// Binaries and rows. There is no objective: any solution will do.
#[derive(Debug, Default)]
pub struct Program {
    /// The names of all the binaries, concatenated.
    names: String,
    /// For each binary, the position in `names` at which its name ends.
    name_ends: Vec<usize>,
    rows: Vec<(&'static str, Row)>,
}

impl Program {
    /// A new binary. For export its name must be unique, and of ASCII letters, digits and `_`.
    pub fn binary(&mut self, name: fmt::Arguments) -> Lit {
        self.names.write_fmt(name).expect("a string takes any text");
        self.name_ends.push(self.names.len());
        Lit::positive(self.name_ends.len() as u32 - 1)
    }

    /// Adds a row. `family` names the kind of constraint, and labels the row in exported files.
    pub fn add(&mut self, family: &'static str, row: Row) {
        self.rows.push((family, row.simplified()));
    }

    /// Adds the row "at least one of these holds".
    pub fn clause(&mut self, family: &'static str, lits: impl IntoIterator<Item = Lit>) {
        self.add(family, Sum::of(lits).at_least(1));
    }

    pub fn binaries(&self) -> usize {
        self.name_ends.len()
    }

    /// The name of the binary at this position.
    pub fn name(&self, binary: usize) -> &str {
        let start = binary.checked_sub(1).map_or(0, |before| self.name_ends[before]);
        &self.names[start..self.name_ends[binary]]
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        (0..self.binaries()).map(|binary| self.name(binary))
    }

    /// Each row, in simplified form, with the name of its family.
    pub fn rows(&self) -> &[(&'static str, Row)] {
        &self.rows
    }
}

/// A value for each binary of a program.
#[derive(Clone, Debug)]
pub struct Assignment(pub Vec<bool>);

impl Assignment {
    pub fn holds(&self, lit: Lit) -> bool {
        self.0[lit.vidx()] == lit.is_pos()
    }
}
