//! Sets of rows in a trie, to find one that lies within a given set, or around it.
//!
//! Rows are matched greedily, so a set may be missed, but one that is found is right.

use super::catalog::{Catalog, Row, answers};

/// Only so many rows of a set are matched.
const MOST_ROWS: usize = u64::BITS as usize - 1;

struct Edge {
    row: Row,
    /// The fewest and the most answers of any set, from this row on.
    answers: (u32, u32),
    /// The least pressure of any set. One under more pressure seldom lies within one under less.
    pressure: f32,
    next: Index,
}

/// Each set is a path, from its largest row to its smallest. The edges of a node rise.
#[derive(Default)]
pub(super) struct Index(Vec<Edge>);

/// The rows of a set that are still free to match, as bits, and their answers.
#[derive(Clone, Copy)]
struct Rest(u64, u32);

impl Rest {
    fn all(rows: &[Row]) -> Self {
        Self((1 << rows.len()) - 1, answers(rows))
    }

    /// What is left without the first free row that fits.
    #[inline]
    fn without(self, rows: &[Row], fits: impl Fn(Row) -> bool) -> Option<Self> {
        let mut free = self.0;
        while let Some(&row) = rows.get(free.trailing_zeros() as usize) {
            let bit = free & free.wrapping_neg();
            if fits(row) {
                return Some(Self(self.0 ^ bit, self.1 - row.answers()));
            }
            free ^= bit;
        }
        None
    }
}

impl Index {
    pub fn add(&mut self, rows: &[Row], pressure: f32) {
        let (mut node, mut answers) = (self, answers(rows));
        for &row in rows {
            let at = node.0.binary_search_by_key(&row, |edge| edge.row).unwrap_or_else(|at| {
                node.0.insert(
                    at,
                    Edge { row, answers: (answers, answers), pressure, next: Self::default() },
                );
                at
            });
            let edge = &mut node.0[at];
            edge.answers = (edge.answers.0.min(answers), edge.answers.1.max(answers));
            edge.pressure = edge.pressure.min(pressure);
            (node, answers) = (&mut edge.next, answers - row.answers());
        }
    }

    /// Whether each row of some set lies within a row of its own among these.
    pub fn has_within(
        &self,
        catalog: &Catalog,
        rows: &[Row],
        pressure: f32,
        steps: &mut usize,
    ) -> bool {
        let rows = &rows[..rows.len().min(MOST_ROWS)];
        self.within(catalog, (rows, pressure), Rest::all(rows), steps, &mut |_, _| {})
    }

    /// The rows of such a set from the largest down, each with the position of the row that it lies in.
    pub fn find_within(
        &self,
        catalog: &Catalog,
        rows: &[Row],
        pressure: f32,
    ) -> Option<Vec<(Row, usize)>> {
        let (rows, mut matches) = (&rows[..rows.len().min(MOST_ROWS)], Vec::new());
        let record = &mut |row, position| matches.insert(0, (row, position));
        self.within(catalog, (rows, pressure), Rest::all(rows), &mut 0, record).then_some(matches)
    }

    fn within(
        &self,
        catalog: &Catalog,
        set @ (rows, pressure): (&[Row], f32),
        rest: Rest,
        steps: &mut usize,
        record: &mut impl FnMut(Row, usize),
    ) -> bool {
        let Some(&largest) = rows.get(rest.0.trailing_zeros() as usize) else { return false };
        let edges = &self.0[..self.0.partition_point(|edge| edge.row <= largest)];
        *steps += 4 + edges.len();
        edges
            .iter()
            .rev()
            .filter(|edge| (edge.answers.0 <= rest.1) & (edge.pressure <= pressure))
            .any(|edge| {
                let needed = edge.answers.0 - edge.row.answers();
                rest.without(rows, |row| catalog.is_within(edge.row, row)).is_some_and(|after| {
                    let is_found = needed == 0
                        || needed <= after.1
                            && edge.next.within(catalog, set, after, steps, record);
                    if is_found {
                        record(edge.row, (rest.0 ^ after.0).trailing_zeros() as usize);
                    }
                    is_found
                })
            })
    }

    /// Whether each of these rows lies within a row of its own in some set.
    pub fn has_around(&self, catalog: &Catalog, rows: &[Row], steps: &mut usize) -> bool {
        rows.len() <= MOST_ROWS && self.around(catalog, rows, Rest::all(rows), steps)
    }

    fn around(&self, catalog: &Catalog, rows: &[Row], rest: Rest, steps: &mut usize) -> bool {
        let Some(&largest) = rows.get(rest.0.trailing_zeros() as usize) else { return true };
        let edges = &self.0[self.0.partition_point(|edge| edge.row < largest)..];
        *steps += 4 + edges.len();
        edges.iter().filter(|edge| edge.answers.1 >= rest.1).any(|edge| {
            let offered = edge.answers.1 - edge.row.answers();
            rest.without(rows, |row| catalog.is_within(row, edge.row)).is_some_and(|rest| {
                offered >= rest.1 && edge.next.around(catalog, rows, rest, steps)
            })
        })
    }
}
