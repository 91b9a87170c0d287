//! Strategies: what to weigh, and what to conclude.

mod builder;
mod cursor;
mod plan;
pub mod recipe;
mod tree;

pub use builder::{Open, TreeBuilder};
pub use cursor::Cursor;
pub use plan::Plan;
pub use recipe::Recipe;
pub use tree::{Node, Step, Tree};

/// A way to solve a puzzle. [`start`](Self::start) walks any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Strategy {
    /// Each round depends on the results so far.
    Tree(Tree),
    /// All the rounds are chosen in advance.
    Plan(Plan),
    /// Each round depends on the results so far, and each situation is stated once.
    Recipe(Recipe),
}
