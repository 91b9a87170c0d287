//! Grouped states as a [`Space`], so that the [exact searches](crate::exact) can run on them.
//!
//! This file only connects the two. A state is a [`State`], a move comes with the state after each of its
//! outcomes, and a strategy is a [`Witness`].

use std::sync::Arc;

use super::{Child, Game, Move, State, Witness, verdict};
use crate::exact::Space;

/// A move, with the canonical state after each of its outcomes.
pub(crate) type Expanded = (Move, Vec<Child>);

impl Space for &Game<'_> {
    type State = State;
    type Move = Expanded;
    type Strategy = Arc<Witness>;

    /// The limit is lower in WebAssembly, because a browser's call stack is some thirty times smaller than
    /// that of one of our threads.
    const DEEPEST: u32 =
        if cfg!(target_family = "wasm") { 250 } else { oddcoin_model::limits::WEIGHINGS };

    fn verdict(self, state: &State) -> Option<Arc<Witness>> {
        verdict(self, state).map(Witness::stop)
    }

    fn outcomes((_, children): &Expanded) -> impl Iterator<Item = &State> {
        children.iter().map(|child| &child.state)
    }

    fn strategy((mv, children): Expanded, then: Vec<Arc<Witness>>) -> Arc<Witness> {
        Witness::weigh(mv, children.into_iter().zip(then))
    }

    fn length(strategy: &Arc<Witness>) -> u32 {
        strategy.depth
    }

    fn steps(state: &State) -> usize {
        20 + 2 * state.shares().len()
    }

    fn bytes(state: &State, strategy: Option<&Arc<Witness>>) -> usize {
        state.bytes() + strategy.map_or(0, |witness| witness.bytes())
    }
}
