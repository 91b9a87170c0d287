//! What the plain models lack: symmetry breaking and cuts. Neither changes whether a model has a
//! solution, and both serve every puzzle that the models accept.

use itertools::Itertools;
use oddcoin_model::Coin;

use super::instance::Instance;
use super::pans::Pans;
use crate::sat::program::{Lit, Program, Sum};

/// Neighbours in a group of interchangeable coins, each pair with the binary that says that the
/// two have lain side by side in every weighing so far. Before the first weighing none is needed.
///
/// Sorting such twins is sound. Swapping them maps the puzzle to itself and leaves the weighings
/// so far as they are, so it maps the cases that remain to themselves, and the coins' uses too.
/// Swapping them all through the rest of a strategy, verdicts included, therefore gives another
/// strategy. Do so at the first weighing until it is sorted, then at each second one, and so on.
#[derive(Clone)]
pub(crate) struct Twins(Vec<(Coin, Coin, Option<Lit>)>);

impl Twins {
    pub fn at_start(instance: &Instance) -> Self {
        let groups = instance.puzzle.groups().iter();
        let pairs = groups.flat_map(|group| group.coins().tuple_windows());
        Self(pairs.map(|(first, second)| (first, second, None)).collect())
    }

    /// Among twins, those on the left pan come first, then those on the right, then the rest; and
    /// of bags on one pan, those that give more coins. This is the block form of the first
    /// weighing, and the order of the later ones.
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

    /// The twins once a sorted weighing has been made.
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

/// Bounds how many of the [rivals](Instance::rivals) share a run of `made` results, with `to_come`
/// weighings left. `shares` gives the binary that says so of a case.
///
/// Each rival needs a full run of results to itself. Only `3^to_come` of those start with this
/// one, so no more rivals share it; and those that the other runs have no room for must share it.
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
