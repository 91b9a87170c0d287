//! Builds the tree model or the list model for a puzzle, and decodes a solution into a strategy.
//!
//! The engine and the export both go through [`Formulation`]. Only the weighings are read from a
//! solution. The branches and the verdicts are worked out afresh from the cases, so the strategy has no
//! branch that no case takes, and no weighing that tells nothing.

use oddcoin_model::Strategy;
use oddcoin_model::closed::Model;
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;

use super::instance::Instance;
use super::pans::Pans;
use super::{Shape, lists, size, tree};
use crate::grow::grow;
use crate::sat::program::{Assignment, Program};

/// The program that says "a strategy of this shape exists".
pub struct Formulation {
    pub program: Program,
    pub shape: Shape,
    weighings: Vec<Pans>,
}

impl Formulation {
    /// Builds the model. It is an error if the model would be too large, and `None` if `watch` stops the
    /// work.
    pub fn new(instance: &Instance, shape: Shape, watch: &Watch) -> Result<Option<Self>> {
        size::check(instance.puzzle, shape)?;
        let mut program = Program::default();
        let weighings = match shape.model {
            Model::Lists => lists::build(&mut program, instance, shape, watch),
            Model::Tree => tree::build(&mut program, instance, shape, watch),
        };
        Ok(weighings.map(|weighings| Self { program, shape, weighings }))
    }

    /// The strategy that a solution stands for.
    pub fn strategy(&self, instance: &Instance, assignment: &Assignment) -> Result<Strategy> {
        grow(instance.puzzle, &instance.cases, &|left, results| {
            let position = match self.shape.model {
                _ if results.len() == self.shape.weighings as usize => return None,
                // The lists of all the remaining cases agree so far, so any of them gives the next
                // weighing.
                Model::Lists => lists::position(self.shape, left[0], results.len()),
                Model::Tree => tree::position(results),
            };
            Some(self.weighings[position].read(assignment))
        })
    }
}
