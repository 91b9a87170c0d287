//! The variables and constraints of one weighing, which the tree, list and plan models all use.
//!
//! Each coin has one binary for "on the left pan" and one for "on the right pan". In a given case, the
//! lean is then a linear sum. For example, if coin 1 is light by 1 and the pans hold equally many coins,
//! the lean is `right(1) - left(1)`. The result of the weighing is the sign of that sum.

use std::fmt::Display;

use itertools::Itertools;
use oddcoin_model::{Coin, Weighing, Weight};

use super::instance::Instance;
use crate::sat::program::{Assignment, Lit, Program, Row, Sum};

/// How `<`, `=` and `>` are spelt in names: the left pan is less, equal or greater.
pub(crate) const TILT_LETTERS: [char; 3] = ['L', 'E', 'G'];

/// The binaries that say which coins lie on each pan.
///
/// A bag has `take` binaries for each pan, which count its coins there in unary: the first `k` hold if it
/// gives `k` coins.
pub(crate) struct Pans {
    /// The part of the binaries' names that identifies this weighing.
    pub place: String,
    left: Vec<Lit>,
    right: Vec<Lit>,
    take: usize,
}

impl Pans {
    /// Adds a weighing with up to `take` coins from each bag, and the constraints that concern it alone.
    pub fn new(program: &mut Program, instance: &Instance, take: u32, place: impl Display) -> Self {
        let take = take as usize;
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for (label, piece) in instance.labels.iter().cartesian_product(1..=take) {
            let piece = if take > 1 { piece.to_string() } else { String::new() };
            left.push(program.binary(format_args!("left{piece}_{place}_{label}")));
            right.push(program.binary(format_args!("right{piece}_{place}_{label}")));
        }
        let pans = Self { place: place.to_string(), left, right, take };
        pans.no_coin_on_both_pans(program);
        pans.bags_empty_in_order(program);
        if let Some(most) = instance.puzzle.rules().pan {
            pans.no_pan_overfull(program, most);
        }
        pans
    }

    /// This also keeps a bag to one pan. That loses no strategy, since two coins of one bag on opposite
    /// pans cancel out.
    fn no_coin_on_both_pans(&self, program: &mut Program) {
        for coin in 0..self.left.len() / self.take {
            program.add("one_pan", Sum::of(self.sides(coin as Coin)).at_most(1));
        }
    }

    /// Enforces the unary counting: each binary of a bag implies the one before it.
    fn bags_empty_in_order(&self, program: &mut Program) {
        for bag in self.left.chunks(self.take).chain(self.right.chunks(self.take)) {
            for (&earlier, &later) in bag.iter().tuple_windows() {
                program.clause("bag", [!later, earlier]);
            }
        }
    }

    fn no_pan_overfull(&self, program: &mut Program, most: u32) {
        for pan in [&self.left, &self.right] {
            program.add("pan_limit", Sum::of(pan.iter().copied()).at_most(most.into()));
        }
    }

    /// A coin's binaries for the left pan, and for the right.
    pub fn of(&self, coin: Coin) -> [&[Lit]; 2] {
        [&self.left, &self.right].map(|pan| &pan[coin as usize * self.take..][..self.take])
    }

    /// Whether the coin is on the left pan, and whether on the right.
    fn sides(&self, coin: Coin) -> [Lit; 2] {
        self.of(coin).map(|pan| pan[0])
    }

    /// Every binary of the weighing.
    pub fn binaries(&self) -> impl Iterator<Item = Lit> {
        self.left.iter().chain(&self.right).copied()
    }

    /// The number of coins on the left, less that on the right.
    pub fn surplus(&self) -> Sum {
        Sum::of(self.left.iter().copied()).minus(self.right.iter().copied())
    }

    /// Requires equally many coins on both pans, if the fuller pan always sinks. That loses no strategy,
    /// since unequal pans then show the same in every case.
    pub fn equal_pans_where_needed(&self, program: &mut Program, instance: &Instance) {
        if instance.fuller_pan_sinks {
            program.add("same_count", self.surplus().equals(0));
        }
    }

    /// How much more the left pan weighs than the right in a case. If the fuller pan always sinks, the
    /// true weights are left out, so the sum is valid only for pans with equally many coins.
    pub fn lean(&self, instance: &Instance, case: usize) -> Sum {
        let offsets = instance.cases.get(case).iter().map(|fake| (fake.coin, fake.offset.into()));
        let weighed = if instance.fuller_pan_sinks { 0 } else { instance.puzzle.all_coins() };
        let weights = (0..weighed).filter_map(|coin| Some((coin, instance.puzzle.mass(coin)?)));
        Sum::weighted(offsets.chain(weights).flat_map(|(coin, weight)| {
            let [left, right] = self.of(coin);
            left.iter()
                .zip(right)
                .flat_map(move |(&left, &right)| [(left, weight), (right, -weight)])
        }))
    }

    /// The weighing that a solution makes here.
    pub fn read(&self, assignment: &Assignment) -> Weighing {
        let [left, right] = [&self.left, &self.right].map(|pan| {
            pan.iter().positions(|&lit| assignment.holds(lit)).map(|at| (at / self.take) as Coin)
        });
        Weighing::new(left, right)
    }
}

/// The row that says that `difference`, left pan less right pan, has the sign `tilt`.
pub(crate) fn tilts(difference: Sum, tilt: Weight) -> Row {
    match tilt {
        Weight::Light => difference.at_most(-1),
        Weight::Even => difference.equals(0),
        Weight::Heavy => difference.at_least(1),
    }
}

/// Keeps the puzzle's limit on uses along the weighings of one path.
pub(crate) fn no_coin_overused(program: &mut Program, instance: &Instance, path: &[&Pans]) {
    let Some(uses) = instance.puzzle.rules().uses else { return };
    for coin in 0..instance.puzzle.all_coins() {
        let weighed = Sum::of(path.iter().flat_map(|pans| pans.sides(coin)));
        program.add("uses", weighed.at_most(uses.into()));
    }
}
