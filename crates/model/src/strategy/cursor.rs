//! One way to walk a tree, a plan or a recipe.

use smallvec::SmallVec;

use super::recipe::Stage;
use super::{Node, Recipe, Step, Strategy};
use crate::{Answer, Outcome, Reading, Round};

/// A point in a [`Strategy`] of any kind.
///
/// ```
/// use oddcoin::{Fake, Options, Puzzle, Step, solve};
///
/// let (puzzle, case) = (Puzzle::builder(12).fixed(true).build()?, [Fake::new(6, -1)]);
/// let strategy = solve(&puzzle, &Options::default())?.strategy.unwrap();
/// let mut at = strategy.start();
/// while let Step::Weigh(round) = at.step() {
///     at = at.after(&round.iter().map(|each| puzzle.reading(each, &case)).collect()).unwrap();
/// }
/// assert!(matches!(at.step(), Step::Answer(answer) if puzzle.accepts(&answer, &case)));
/// # Ok::<(), oddcoin::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a>(Point<'a>);

#[derive(Clone, Copy, Debug)]
enum Point<'a> {
    Tree(Node<'a>),
    /// The rounds to come, and the rows that agree with the `shown` readings so far.
    Plan {
        rounds: &'a [Round],
        rows: &'a [(Vec<Reading>, Answer)],
        shown: usize,
    },
    Recipe(&'a Recipe, &'a Stage),
}

impl Strategy {
    /// The point before the first round.
    pub fn start(&self) -> Cursor<'_> {
        Cursor(match self {
            Self::Tree(tree) => Point::Tree(tree.root()),
            Self::Plan(plan) => Point::Plan { rounds: &plan.rounds, rows: &plan.table, shown: 0 },
            Self::Recipe(recipe) => Point::Recipe(recipe, recipe.first_stage()),
        })
    }
}

impl Cursor<'_> {
    /// The round to make here, or the verdict.
    pub fn step(self) -> Step {
        match self.0 {
            Point::Tree(node) => node.step(),
            Point::Plan { rounds: [round, ..], .. } => Step::Weigh(round.clone()),
            Point::Plan { rows, .. } => Step::Answer(rows[0].1.clone()),
            Point::Recipe(recipe, stage) => stage.step(recipe),
        }
    }

    /// The outcomes that can happen here, in rising order, each with the point that it leads to.
    /// A recipe that forgets may also list outcomes that the results so far rule out.
    pub fn branches(self) -> impl ExactSizeIterator<Item = (Outcome, Self)> {
        let mut branches = SmallVec::<[_; 3]>::new();
        match self.0 {
            Point::Tree(node) => {
                branches.extend(node.branches().map(|(it, next)| (it, Self(Point::Tree(next)))));
            }
            Point::Plan { rounds: [round, rounds @ ..], rows: mut rest, shown } => {
                let columns = shown..shown + round.len();
                while let Some(outcome) = rest.first().map(|row| &row.0[columns.clone()]) {
                    let alike = rest.partition_point(|row| row.0[columns.clone()] == *outcome);
                    let next = Point::Plan { rounds, rows: &rest[..alike], shown: columns.end };
                    branches.push((outcome.iter().copied().collect(), Self(next)));
                    rest = &rest[alike..];
                }
            }
            Point::Plan { .. } => {}
            Point::Recipe(recipe, stage) => branches.extend(
                stage
                    .branches(recipe)
                    .map(|(it, next)| (it.clone(), Self(Point::Recipe(recipe, next)))),
            ),
        }
        branches.into_iter()
    }

    /// The point that an outcome leads to.
    pub fn after(self, outcome: &Outcome) -> Option<Self> {
        self.branches().find(|(shown, _)| shown == outcome).map(|(_, next)| next)
    }

    /// The most rounds that are made from here on.
    pub fn depth(self) -> u32 {
        match self.0 {
            Point::Tree(node) => node.preorder(usize::MAX).map(|it| it.0 as u32).max().unwrap_or(0),
            Point::Plan { rounds, .. } => rounds.len() as u32,
            Point::Recipe(recipe, stage) => stage.depth(recipe),
        }
    }
}
