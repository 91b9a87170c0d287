//! Neighbouring coins that can change places without changing a state.

use itertools::Itertools;

use super::State;
use super::plain::Plain;
use super::rounds::World;

/// For each coin but the last, the world that each world becomes if it changes places with the
/// next coin, where that is a world at all. `None` where the puzzle sets the two apart.
pub struct Swaps(Vec<Option<Vec<Option<usize>>>>);

impl Swaps {
    pub fn none(puzzle: &Plain) -> Self {
        Self(vec![None; puzzle.coins + puzzle.genuine - 1])
    }

    pub fn of(puzzle: &Plain, worlds: &[World]) -> Self {
        let swap = |(coin, next): (usize, usize)| {
            let image = |(case, broken): &World| {
                let mut image = (case.clone(), broken.clone());
                if next < puzzle.coins {
                    image.0.swap(coin, next);
                }
                worlds.iter().position(|world| *world == image)
            };
            let is_first_spare = next == puzzle.coins;
            (!is_first_spare && puzzle.weight_of(coin) == puzzle.weight_of(next))
                .then(|| worlds.iter().map(image).collect())
        };
        Self((0..puzzle.coins + puzzle.genuine).tuple_windows().map(swap).collect())
    }

    /// The lengths of the runs of coins within which any order leaves the state as it is.
    pub(super) fn runs(&self, State { possible, uses }: State) -> Vec<usize> {
        let is_possible = |bit: usize| possible >> bit & 1 == 1;
        let keeps_state = |images: &Vec<Option<usize>>| {
            (0..possible.ilog2() as usize + 1).filter(|&bit| is_possible(bit)).all(|bit| {
                let world = bit % images.len();
                images[world].is_some_and(|image| is_possible(bit - world + image))
            })
        };
        let mut runs = Vec::with_capacity(uses.len());
        runs.push(1);
        for (coin, swap) in self.0.iter().enumerate() {
            if uses[coin] == uses[coin + 1] && swap.as_ref().is_some_and(keeps_state) {
                *runs.last_mut().unwrap() += 1;
            } else {
                runs.push(1);
            }
        }
        runs
    }
}
