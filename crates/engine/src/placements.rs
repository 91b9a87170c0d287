//! The ways to put interchangeable coins in some places, for the searches that list their cases.

use std::ops::ControlFlow::{self, Continue};

use itertools::Itertools;

/// For each coin its place, from 1, or 0 if it stays aside.
pub(crate) type Placement = Vec<u8>;

/// Visits one of each set of placements that differ by a renaming within `classes`, which hold every
/// coin once. Those that share each class out evenly come first.
pub(crate) fn for_each_placement<B>(
    classes: &[Vec<usize>],
    places: u8,
    visit: &mut impl FnMut(&[u8]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (mut placement, places) =
        (vec![0; classes.iter().map(Vec::len).sum()], usize::from(places));
    // For each class and place so far: the coins that were still to place, and the counts not yet tried.
    let mut chosen: Vec<(&[usize], _)> = Vec::new();
    let mut rest: &[usize] = &[];
    loop {
        if chosen.len() == classes.len() * places {
            visit(&placement)?;
        } else {
            let (class, place) = (chosen.len() / places, chosen.len() % places);
            let coins = if place == 0 { &classes[class] } else { rest };
            let fair = coins.len() / (places - place + 1);
            chosen.push((coins, (0..=fair).rev().interleave(fair + 1..=coins.len())));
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
