//! Dominance: a state that contains a refuted one is refuted too.
//!
//! A state contains another if it has the same patterns and no smaller groups. Its surplus coins
//! are then genuine in the smaller state's cases, so any strategy for it solves the smaller state
//! with those coins added to the padding. That is no help if the smaller state was refuted with at
//! least that much padding, or with all that it could use.

use crate::engine::scope;
use crate::engine::search::state::{Game, State, Table, sizes};
use crate::puzzle::Counterweight;

/// The refuted states that are kept for each shape.
const KEPT: usize = 8;

struct Refuted {
    /// Without the padding.
    sizes: Vec<u32>,
    /// The most coins, suspects and padding together, with which it stays refuted.
    most_coins: u64,
    rounds: u32,
}

pub(crate) struct Dominance(Table<State, Vec<Refuted>>);

impl Dominance {
    /// `None` where the argument fails: a surplus coin could be the genuine one to name, or a
    /// counterweight, or spare other coins their uses.
    pub fn new(game: &Game, bytes: u64) -> Option<Self> {
        let applies = game.puzzle.is_in(scope::more_coins)
            && game.puzzle.is_in(scope::no_wear)
            && !matches!(game.counterweight, Counterweight::Within(_));
        applies.then(|| Self(Table::new(bytes)))
    }

    pub fn add(&mut self, game: &Game, state: &State, rounds: u32) {
        let sizes = sizes(state)[state.placed_groups()].to_vec();
        let suspects: u32 = sizes.iter().sum();
        let lacks_padding = game.is_balance() && state.padding() < suspects;
        let most_coins = if lacks_padding { (suspects + state.padding()).into() } else { u64::MAX };
        let bytes = state.bytes() + KEPT * (64 + 4 * sizes.len());
        self.0.update(&shape(state), bytes, |known| {
            known.truncate(KEPT - 1);
            known.insert(0, Refuted { sizes, most_coins, rounds });
        });
    }

    pub fn refutes(&mut self, state: &State, rounds: u32) -> bool {
        let coins: u64 = state.groups.iter().map(|group| u64::from(group.size)).sum();
        let is_contained = |refuted: &Refuted| {
            refuted.rounds >= rounds
                && coins <= refuted.most_coins
                && refuted.sizes.iter().zip(&state.groups).all(|(&size, group)| size <= group.size)
        };
        self.0.get(&shape(state)).is_some_and(|known| known.iter().any(is_contained))
    }
}

/// The state without its padding and the sizes of its groups.
fn shape(state: &State) -> State {
    let mut shape = state.clone();
    shape.groups.truncate(state.placed_groups().end);
    shape.groups.iter_mut().for_each(|group| group.size = 0);
    shape.is_padded = false;
    shape
}
