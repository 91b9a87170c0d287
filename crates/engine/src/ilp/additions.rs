//! Symmetry breaking and cuts, which the tree and list models add unless `--plain` is given.
//!
//! Without them a solver tries every renaming of the coins, and has to rediscover the counting bound at
//! each node. Symmetry breaking ([`Twins`]) removes solutions, but keeps at least one renaming of every
//! strategy. A cut ([`cuts`]) is a redundant constraint, which every strategy meets anyway. So neither
//! changes whether a model has a solution, and both are valid for every puzzle that the models accept.

use itertools::Itertools;
use oddcoin_model::Coin;

use super::instance::Instance;
use super::pans::Pans;
use crate::sat::program::{Lit, Program, Sum};

/// The pairs of coins that may still be interchangeable at some point of a strategy.
///
/// Each entry has two consecutive coins of one group, and a binary that says that they have had the same
/// load in every weighing so far. If it holds, the coins are *twins*. Before the first weighing they
/// always are, so there is no binary.
///
/// It is sound to require twins to be in order in the next weighing. Swapping two twins maps the puzzle
/// to itself and leaves the earlier weighings unchanged, so it preserves the set of remaining cases and
/// the coins' uses. Swapping them throughout the rest of a strategy, verdicts included, therefore gives
/// another correct strategy. Any strategy can be sorted by such swaps, from the root downwards.
#[derive(Clone)]
pub(crate) struct Twins(Vec<(Coin, Coin, Option<Lit>)>);

impl Twins {
    pub fn at_start(instance: &Instance) -> Self {
        let groups = instance.puzzle.groups().iter();
        let pairs = groups.flat_map(|group| group.coins().tuple_windows());
        Self(pairs.map(|(first, second)| (first, second, None)).collect())
    }

    /// Requires twins to be in order in this weighing: first those on the left pan, then those on the
    /// right, then those aside. Of two bags on the same pan, the first gives at least as many coins. The
    /// rows are named `block` in the first weighing and `order` in later ones.
    pub fn sort(&self, program: &mut Program, pans: &Pans) {
        for &(first, second, so_far) in &self.0 {
            let family = if so_far.is_some() { "order" } else { "block" };
            let mut need = |row: Sum| program.add(family, row.at_least(1).when(so_far));
            let ([left, right], [next_left, next_right]) = (pans.of(first), pans.of(second));
            for piece in 0..left.len() {
                need(Sum::of([!next_left[piece], left[piece]]));
                need(Sum::of([!next_right[piece], right[piece], left[0]]));
            }
        }
    }

    /// The twins after a weighing that has been [sorted](Self::sort): a pair stays twins exactly if both
    /// coins have the same load in it.
    pub fn after(&self, program: &mut Program, instance: &Instance, pans: &Pans) -> Self {
        let pairs = self.0.iter().map(|&(first, second, so_far)| {
            let label = &instance.labels[first as usize];
            let still = program.binary(format_args!("twins_{}_{label}", pans.place));
            so_far.iter().for_each(|&so_far| program.clause("twins", [!still, so_far]));
            let stay_twins = Sum::of([still]).at_least(1).when(so_far);
            // If the first is off the scale, the order keeps the second off too.
            program.add("twins", stay_twins.clone().when(pans.of(first).map(|pan| !pan[0])));
            for (firsts, seconds) in pans.of(first).into_iter().zip(pans.of(second)) {
                for (piece, (&one, &other)) in firsts.iter().zip(seconds).enumerate() {
                    let no_more = firsts.get(piece + 1).map(|&more| !more);
                    program.add("twins", stay_twins.clone().when([one, other]).when(no_more));
                    program.add("twins", Sum::of([one]).minus([other]).equals(0).when([still]));
                }
            }
            (first, second, Some(still))
        });
        Self(pairs.collect())
    }
}

/// Adds the counting bound for one node, which is reached after `made` results and has `to_come`
/// weighings left. `shares(case)` is the binary that says that the case reaches the node.
///
/// Each block of [rivals](Instance::rivals) needs a complete run of results of its own. Only `3^to_come`
/// runs pass through this node, so at most that many blocks may reach it. The other nodes of its level
/// have room for `(3^made - 1) * 3^to_come` blocks, so at least all the remaining blocks must reach it.
pub(crate) fn cuts(
    program: &mut Program,
    instance: &Instance,
    place: &str,
    (made, to_come): (u32, u32),
    shares: impl Fn(usize) -> Lit,
) {
    let rivals = instance.rivals.len() as i64;
    let room = 3_i64.saturating_pow(to_come);
    let room_elsewhere = (3_i64.saturating_pow(made) - 1).saturating_mul(room);
    if rivals <= room.min(room_elsewhere) {
        return;
    }
    let present = instance.rivals.iter().zip(1..).map(|(cases, number)| {
        if let [only] = cases[..] {
            return shares(only);
        }
        let any = program.binary(format_args!("open_{place}_group{number}"));
        cases.iter().for_each(|&case| program.clause("open", [!shares(case), any]));
        program.clause("open", cases.iter().map(|&case| shares(case)).chain([!any]));
        any
    });
    let present = Sum::of(present);
    if rivals > room {
        program.add("cut_most", present.clone().at_most(room));
    }
    if rivals > room_elsewhere {
        program.add("cut_least", present.at_least(rivals - room_elsewhere));
    }
}
