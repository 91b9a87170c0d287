//! The state of just two cases. Where no weighing tells them apart, it makes the shortest proof.

use std::collections::BTreeMap;

use itertools::Itertools;
use oddcoin_check::proof::state::{Group, Pattern, Pick, State, Transfer, tidy};
use oddcoin_check::proof::terms::Values;

use crate::{Case, Coin, Puzzle};

/// The state, and the map from its groups to those of the puzzle's own state.
pub(super) fn state_of(puzzle: &Puzzle, twins: &[Case; 2]) -> (State, Vec<Transfer>) {
    let (mut offsets, values) = (BTreeMap::<Coin, [i32; 2]>::new(), Values::of(puzzle));
    for (twin, case) in twins.iter().enumerate() {
        for fake in puzzle.in_context(case) {
            offsets.entry(fake.coin).or_default()[twin] = values.value(fake.offset, fake.habit);
        }
    }
    let (mut groups, mut map, mut patterns) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    for ((to, group), whole) in (0..).zip(puzzle.groups()).zip(State::of(puzzle).groups) {
        let fakes = group.members.ranges().iter().flat_map(|coins| offsets.range(coins.clone()));
        let mut parts = fakes.map(|(_, &both)| both).sorted().dedup_with_count().collect_vec();
        let genuine = group.size as usize - parts.iter().map(|(size, _)| size).sum::<usize>();
        parts.extend((genuine > 0).then_some((genuine, [0, 0])));
        for (size, both) in parts {
            let (group, count) = (groups.len() as u32, size as u32);
            groups.push(Group { size: count, ..whole });
            map.push(Transfer { from: group, to, count });
            for (pattern, value) in patterns.iter_mut().zip(both).filter(|&(_, value)| value != 0) {
                pattern.push(Pick { group, value, count });
            }
        }
    }
    let patterns = patterns.map(|it| Pattern { fakes: tidy(it), wrong: Default::default() });
    (State { groups, patterns: patterns.into_iter().sorted().dedup().collect() }, map)
}
