//! Enumerates the ways to distribute coins over some places, such as pans, up to symmetry.
//!
//! The coins come in classes of interchangeable ones, so it only matters how many of each class go to
//! each place. For example, three such coins have 27 placements on two pans, but only 10 that differ in
//! these counts. In the one that is visited, the first coins of a class go to place 1, the next to place
//! 2, and so on, and the last stay aside.
//!
//! The searches in `custom` and `fixed/general` list their moves with this. Every choice of counts is
//! visited, so a proof may rely on it, provided that the coins of a class really are interchangeable.

use std::ops::ControlFlow::{self, Continue};

use itertools::Itertools;

/// For each coin, the number of its place, counted from 1, or 0 if it stays aside.
pub(crate) type Placement = Vec<u8>;

/// Visits one placement for each choice of counts, until `visit` breaks. Every coin must be in exactly
/// one of the `classes`. For each class and place, the counts nearest to an even split are tried first.
pub(crate) fn for_each_placement<B>(
    classes: &[Vec<usize>],
    places: u8,
    visit: &mut impl FnMut(&[u8]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (mut placement, places) =
        (vec![0; classes.iter().map(Vec::len).sum()], usize::from(places));
    // The stack of a backtracking search, with an entry for each class and place that is decided. An
    // entry holds the coins of the class that were unplaced before it, and the counts not yet tried.
    let mut chosen: Vec<(&[usize], _)> = Vec::new();
    let mut rest: &[usize] = &[];
    loop {
        if chosen.len() == classes.len() * places {
            visit(&placement)?;
        } else {
            let (class, place) = (chosen.len() / places, chosen.len() % places);
            let coins = if place == 0 { &classes[class] } else { rest };
            let even_share = coins.len() / (places - place + 1);
            chosen.push((coins, (0..=even_share).rev().interleave(even_share + 1..=coins.len())));
        }
        rest = loop {
            let position = chosen.len();
            let Some((coins, counts)) = chosen.last_mut() else { return Continue(()) };
            let Some(count) = counts.next() else {
                chosen.pop();
                continue;
            };
            let (placed, others) = coins.split_at(count);
            placed.iter().for_each(|&coin| placement[coin] = ((position - 1) % places) as u8 + 1);
            others.iter().for_each(|&coin| placement[coin] = 0);
            break others;
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_count_the_coins_out_comes_once() {
        let mut all = Vec::new();
        let _ = for_each_placement::<()>(&[vec![0, 2, 3], vec![1, 4]], 2, &mut |it| {
            let sorted = |coins: &[usize]| coins.iter().map(|&at| it[at]).sorted().collect_vec();
            all.push((sorted(&[0, 2, 3]), sorted(&[1, 4])));
            Continue(())
        });
        assert!(all.len() == 10 * 6 && all.iter().all_unique());
        assert_eq!(all[0].0, [0, 1, 2]);
    }
}
