//! Parts of a state's cases, which a proof cites in place of the whole. A smaller state has fewer rounds
//! to go through, and one claim about it serves every state that contains it.

use std::collections::BTreeMap;

use itertools::Itertools;
use oddcoin_check::proof::state::{Group, Pattern, Pick, State, Transfer, tidy};
use oddcoin_check::proof::terms::Values;
use oddcoin_engine::search::Core;

use crate::{Case, Coin, Puzzle};

/// A state, with the map that moves its coins to the groups of one that contains it.
pub(super) type Part = (State, Vec<Transfer>);

/// The cases whose fakes all lie in the core. The other coins are genuine, and form one group of each kind.
pub(super) fn within(state: &State, core: &Core) -> Part {
    let (mut groups, mut map) = (Vec::new(), Vec::new());
    let (mut positions, mut left) = (vec![None; state.groups.len()], state.groups.clone());
    for (from, &(to, size)) in (0..).zip(core) {
        groups.push(Group { size, ..state.groups[to] });
        map.push(Transfer { from, to: to as u32, count: size });
        (positions[to], left[to].size) = (Some(from), left[to].size - size);
    }
    let kind = |group: &Group| Group { size: 0, ..*group };
    let genuine =
        (0..).zip(left).filter(|it| it.1.size > 0).sorted_by_key(|it| kind(&it.1)).collect_vec();
    for alike in genuine.chunk_by(|a, b| kind(&a.1) == kind(&b.1)) {
        let from = groups.len() as u32;
        groups.push(Group { size: alike.iter().map(|it| it.1.size).sum(), ..alike[0].1 });
        map.extend(alike.iter().map(|&(to, group)| Transfer { from, to, count: group.size }));
    }
    let mut part = State { groups, patterns: Vec::new() };
    let moved = state.patterns.iter().filter_map(|pattern| {
        let picks = pattern
            .iter()
            .map(|pick| Some(Pick { group: positions[pick.group as usize]?, ..*pick }));
        let fakes = tidy(picks.collect::<Option<Vec<_>>>()?);
        part.can_pick(&fakes).then_some(Pattern { fakes, wrong: pattern.wrong })
    });
    part.patterns = moved.sorted_unstable().collect();
    (part, map)
}

/// The state that holds only these cases of the puzzle. Coins that are alike in all of them share a group.
/// With `apart`, each coin is a group of its own.
pub(super) fn of_cases(puzzle: &Puzzle, cases: &[Case], apart: bool) -> Part {
    let (mut roles, values) = (BTreeMap::<Coin, Vec<i32>>::new(), Values::of(puzzle));
    let genuine = vec![0; cases.len()];
    roles.extend((0..puzzle.all_coins()).take_while(|_| apart).map(|coin| (coin, genuine.clone())));
    for (at, case) in cases.iter().enumerate() {
        for fake in puzzle.in_context(case) {
            roles.entry(fake.coin).or_insert_with(|| genuine.clone())[at] =
                values.value(fake.offset, fake.habit);
        }
    }
    let (mut groups, mut map, mut patterns) =
        (Vec::new(), Vec::new(), vec![Vec::new(); cases.len()]);
    for ((to, group), whole) in (0..).zip(puzzle.groups()).zip(State::groups_of(puzzle)) {
        let listed = group.members.ranges().iter().flat_map(|coins| roles.range(coins.clone()));
        let listed = listed.map(|(_, role)| role).sorted();
        let mut parts = listed.dedup_by_with_count(|a, b| !apart && a == b).collect_vec();
        let unlisted = group.size as usize - parts.iter().map(|(size, _)| size).sum::<usize>();
        parts.extend((unlisted > 0).then_some((unlisted, &genuine)));
        for (size, role) in parts {
            let (group, count) = (groups.len() as u32, size as u32);
            groups.push(Group { size: count, ..whole });
            map.push(Transfer { from: group, to, count });
            for (pattern, &value) in patterns.iter_mut().zip(role).filter(|it| *it.1 != 0) {
                pattern.push(Pick { group, value, count });
            }
        }
    }
    let patterns =
        patterns.into_iter().map(|it| Pattern { fakes: tidy(it), wrong: Default::default() });
    (State { groups, patterns: patterns.sorted().dedup().collect() }, map)
}

/// The map from a part of a part to the whole. `inner` must move whole groups, as a simplification does.
pub(super) fn composed(inner: &[Transfer], outer: &[Transfer]) -> Vec<Transfer> {
    let onward = |first: &Transfer| {
        let (from, via) = (first.from, first.to);
        outer.iter().filter(move |it| it.from == via).map(move |it| Transfer { from, ..*it })
    };
    inner.iter().flat_map(onward).collect()
}
