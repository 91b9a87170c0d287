//! A subsumption index: sets of rows in a trie, to find a stored set that lies within a given one, or that
//! contains it. The [row prover](super) keeps one of refuted sets and one of solved sets for each number of
//! rounds.
//!
//! One set lies *within* another if each of its rows lies within a different row of the other. For example,
//! {3 × 2, 2 × 2} lies within {4 × 2, 3 × 3, 1 × 1} if all have the same shape. Its cases are then a subset
//! of the other's, up to the names of the coins.
//!
//! Rows are matched greedily, so a stored set may be missed. That only costs a search. A match that is
//! found is always right.

use super::catalog::{Catalog, Row, answers};

/// The most rows of a given set that can be matched, since each takes a bit of [`Unmatched`].
const MOST_ROWS: usize = u64::BITS as usize - 1;

/// An edge of the trie. It stands for one row of all the stored sets whose paths go through it.
struct Edge {
    row: Row,
    /// The fewest and the most answers that any of those sets has in this row and its later ones.
    answers: (u32, u32),
    /// The least pressure of any of those sets. A set seldom lies within one of lower pressure, so such
    /// edges are skipped.
    pressure: f32,
    next: Index,
}

/// A node of the trie, with its edges in ascending order of their rows. Each stored set is a path, from its
/// largest row to its smallest.
#[derive(Default)]
pub(super) struct Index(Vec<Edge>);

/// The rows of the given set that are not matched yet, as bits, and the sum of their answers.
#[derive(Clone, Copy)]
struct Unmatched(u64, u32);

impl Unmatched {
    fn all(rows: &[Row]) -> Self {
        Self((1 << rows.len()) - 1, answers(rows))
    }

    /// Matches the first unmatched row that `fits`, and returns what is left. It is `None` if no row fits.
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

    /// Whether some stored set lies within these rows.
    pub fn has_within(
        &self,
        catalog: &Catalog,
        rows: &[Row],
        pressure: f32,
        steps: &mut usize,
    ) -> bool {
        let rows = &rows[..rows.len().min(MOST_ROWS)];
        self.within(catalog, (rows, pressure), Unmatched::all(rows), steps, &mut |_, _| {})
    }

    /// The rows of a stored set that lies within these, from the largest down. Each comes with the position
    /// of the given row that it lies in.
    pub fn find_within(
        &self,
        catalog: &Catalog,
        rows: &[Row],
        pressure: f32,
    ) -> Option<Vec<(Row, usize)>> {
        let (rows, mut matches) = (&rows[..rows.len().min(MOST_ROWS)], Vec::new());
        let record = &mut |row, position| matches.insert(0, (row, position));
        self.within(catalog, (rows, pressure), Unmatched::all(rows), &mut 0, record)
            .then_some(matches)
    }

    /// Whether some path from this node lies within the unmatched rows. If so, `record` is called for each
    /// of its matches, the last one first.
    fn within(
        &self,
        catalog: &Catalog,
        set @ (rows, pressure): (&[Row], f32),
        unmatched: Unmatched,
        steps: &mut usize,
        record: &mut impl FnMut(Row, usize),
    ) -> bool {
        let Some(&largest) = rows.get(unmatched.0.trailing_zeros() as usize) else { return false };
        let edges = &self.0[..self.0.partition_point(|edge| edge.row <= largest)];
        *steps += 4 + edges.len();
        edges
            .iter()
            .rev()
            .filter(|edge| (edge.answers.0 <= unmatched.1) & (edge.pressure <= pressure))
            .any(|edge| {
                // The fewest answers that a stored set has after this row. If that is 0, a set ends here.
                let needed = edge.answers.0 - edge.row.answers();
                unmatched.without(rows, |row| catalog.is_within(edge.row, row)).is_some_and(
                    |after| {
                        let is_found = needed == 0
                            || needed <= after.1
                                && edge.next.within(catalog, set, after, steps, record);
                        if is_found {
                            record(edge.row, (unmatched.0 ^ after.0).trailing_zeros() as usize);
                        }
                        is_found
                    },
                )
            })
    }

    /// Whether these rows lie within some stored set.
    pub fn has_containing(&self, catalog: &Catalog, rows: &[Row], steps: &mut usize) -> bool {
        rows.len() <= MOST_ROWS && self.containing(catalog, rows, Unmatched::all(rows), steps)
    }

    fn containing(
        &self,
        catalog: &Catalog,
        rows: &[Row],
        unmatched: Unmatched,
        steps: &mut usize,
    ) -> bool {
        let Some(&largest) = rows.get(unmatched.0.trailing_zeros() as usize) else { return true };
        let edges = &self.0[self.0.partition_point(|edge| edge.row < largest)..];
        *steps += 4 + edges.len();
        edges.iter().filter(|edge| edge.answers.1 >= unmatched.1).any(|edge| {
            let offered = edge.answers.1 - edge.row.answers();
            unmatched.without(rows, |row| catalog.is_within(row, edge.row)).is_some_and(
                |unmatched| {
                    offered >= unmatched.1 && edge.next.containing(catalog, rows, unmatched, steps)
                },
            )
        })
    }
}
