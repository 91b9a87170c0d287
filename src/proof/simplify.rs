//! Merges interchangeable groups and sorts them, so that a proof meets the same state again and
//! lists fewer weighings for it. The checker does not rely on any of this.

use itertools::Itertools;
use oddcoin_check::proof::budget::{Budget, Halting};
use oddcoin_check::proof::state::{Group, Pattern, Pick, State, Transfer, tidy};

/// The same cases on as few groups as is easily seen, and the map from those groups to the old
/// ones.
pub(super) fn simplify(state: &State, budget: &mut Budget) -> Halting<(State, Vec<Transfer>)> {
    let cases = state.case_count();
    let mut sets: Vec<Vec<u32>> = (0..state.groups.len() as u32).map(|group| vec![group]).collect();
    let kind = |set: &[u32]| Group { size: 0, ..state.group(set[0]) };
    let suspects = state.suspects();
    for later in (1..sets.len()).rev() {
        for earlier in 0..later {
            let (a, b) = (&sets[earlier], &sets[later]);
            let [is_suspect, other] = [a, b].map(|set| suspects[set[0] as usize]);
            if kind(a) != kind(b) || is_suspect != other {
                continue;
            }
            budget.spend(state.extent())?;
            let mut merged = sets.clone();
            let moved = merged.remove(later);
            merged[earlier].extend(moved);
            // Merging can only add cases, so it adds none if their number stays.
            if !is_suspect || (cases < u128::MAX && joined(state, &merged).case_count() == cases) {
                sets = merged;
                break;
            }
        }
    }

    let unsorted = joined(state, &sets);
    let order = (0..sets.len() as u32).sorted_by_cached_key(|&group| {
        let roles = roles(&unsorted, group);
        (roles.is_empty(), unsorted.group(group), roles)
    });
    let sets = order.map(|group| sets[group as usize].clone()).collect_vec();
    let map = (0..).zip(&sets).flat_map(|(from, set)| {
        set.iter().map(move |&to| Transfer { from, to, count: state.group(to).size })
    });
    Ok((joined(state, &sets), map.collect()))
}

/// The state with one group for each set of groups.
fn joined(state: &State, sets: &[Vec<u32>]) -> State {
    let mut homes = vec![0; state.groups.len()];
    for (home, set) in (0..).zip(sets) {
        set.iter().for_each(|&group| homes[group as usize] = home);
    }
    let groups = sets.iter().map(|set| Group {
        size: set.iter().map(|&group| state.group(group).size).sum(),
        ..state.group(set[0])
    });
    let moved = |pattern: &Pattern| Pattern {
        fakes: tidy(pattern.iter().map(|pick| Pick { group: homes[pick.group as usize], ..*pick })),
        wrong: pattern.wrong,
    };
    let patterns = state.patterns.iter().map(moved).sorted_unstable().dedup();
    State { groups: groups.collect(), patterns: patterns.collect() }
}

/// How a group appears in the patterns, in terms that do not depend on the order of the groups.
fn roles(state: &State, group: u32) -> Vec<impl Ord + use<>> {
    let roles = state.patterns.iter().flat_map(|pattern| {
        let own = pattern.iter().filter(|pick| pick.group == group);
        own.map(|pick| (pick.value, pick.count, pattern.len(), pattern.wrong, state.ways(pattern)))
    });
    roles.sorted_unstable().collect()
}
