//! The canonical form of a state: what cannot matter dropped, interchangeable groups merged, and
//! groups and patterns sorted.
//!
//! Every step keeps the state's strategies. Hashes only choose an order and which merges to
//! examine; a merge itself is checked exactly. So equal forms are always equal problems, while two
//! renamings of one problem may, rarely, get different forms and be searched twice.

use std::cmp::Reverse;

use oddcoin_model::puzzle::{Counterweight, Share, Shares, coalesced, mirrored};
use smallvec::SmallVec;

use super::game::Game;
use super::trust::Trust;
use super::{ANY_USES, Group, Kind, PerGroup, State, for_one_coin};

/// For each group of a state, the group of its canonical form that takes the coins, if any does.
/// A group of genuine coins may be smaller than those that it takes; the surplus is never needed.
pub(crate) type Origins = Vec<Option<u32>>;

/// Above this many groups times shares, ties in the order of groups are left as they fall.
const MOST_WORK_ON_TIES: usize = 2_000;
/// Above this many patterns times merges that failed, no more are tried.
const MOST_WORK_ON_MERGES: usize = 200_000;
/// Each group still gets a try, unless the tries would read more shares than this.
const MOST_SHARES_READ: usize = 10_000_000;

pub(crate) fn reduce(game: &Game, state: &State) -> (State, Origins) {
    let mut groups = PerGroup::from_slice(&state.groups);
    let mut patterns: Vec<(Shares, _)> =
        state.patterns().map(|pattern| (pattern.shares.into(), pattern.trust)).collect();
    let degrees = state.degrees();
    let colours = coin_colours(state);

    // Each group of suspects joins the first one that it is interchangeable with.
    let mut leaders: PerGroup<usize> = (0..groups.len()).collect();
    let mut suspects: PerGroup<_> = (0..groups.len()).filter(|&it| degrees[it] > 0).collect();
    suspects.sort_by_key(|&group| colours[group]);
    let at_least = groups.len().min(100).min(MOST_SHARES_READ / state.shares().len().max(1));
    let mut tries = MOST_WORK_ON_MERGES / patterns.len().max(1) + at_least;
    for alike in suspects.chunk_by(|&a, &b| colours[a] == colours[b]) {
        for (position, &group) in alike.iter().enumerate() {
            let earlier = alike[..position].iter().take(tries);
            let joined = earlier.filter(|&&other| leaders[other] == other).find(|&&other| {
                let is_merged = merge(&mut groups, &mut patterns, other, group);
                tries = tries.saturating_sub((!is_merged).into());
                is_merged
            });
            leaders[group] = *joined.unwrap_or(&group);
        }
    }
    suspects.retain(|&mut group| leaders[group] == group);

    let colours = break_ties(&groups, &patterns, &suspects, colours);
    // Coins that are fake in many cases come first, as they settle the most of a move.
    suspects.sort_by_key(|&group| (Reverse(degrees[group]), groups[group].size, colours[group]));
    let mut origins: Origins = vec![None; groups.len()];
    for (position, &group) in (0..).zip(&suspects) {
        origins[group] = Some(position);
    }
    for (shares, _) in &mut patterns {
        shares.iter_mut().for_each(|s| s.group = origins[s.group as usize].unwrap_or_default());
        shares.sort_unstable();
    }
    patterns.sort_unstable();
    let mut reduced = State::with_room(Vec::with_capacity(suspects.len() + 1), patterns.len());
    reduced.groups.extend(suspects.iter().map(|&group| groups[group]));
    for (shares, trust) in patterns {
        reduced.push_pattern(shares, trust);
    }
    leaders.iter().enumerate().for_each(|(group, &leader)| origins[group] = origins[leader]);
    let genuine = (0..groups.len()).filter(|&group| degrees[group] == 0);
    add_genuine(game, &mut reduced, &mut origins, genuine.map(|at| (at, groups[at])).collect());
    (reduced, origins)
}

type Colours = PerGroup<u64>;
type Patterns = Vec<(Shares, Trust)>;

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xD1B5_4A32_D192_ED03);
    product as u64 ^ (product >> 64) as u64
}

fn nature(share: &Share) -> u64 {
    share.offset as u64 ^ u64::from(share.habit.0) << 32
}

/// A hash of each coin's place among the cases, by colour refinement (Weisfeiler and Leman, 1968).
/// It does not depend on how the coins are grouped,
/// so interchangeable coins have the same colour.
fn coin_colours(state: &State) -> Colours {
    let of_kind = |kind: Kind| mix(kind.weight.into(), u64::from(kind.uses) << 1);
    let mut colours: Colours = state.groups.iter().map(|group| of_kind(group.kind)).collect();
    // For each share: the cases of its pattern in which one given coin of its group has its offset.
    let mut cases = SmallVec::<[u64; 64]>::with_capacity(state.shares().len());
    for pattern in state.patterns() {
        let ways = state.ways(pattern.shares);
        cases.extend(pattern.shares.iter().map(|share| {
            let size = state.groups[share.group as usize].size;
            for_one_coin(ways.saturating_mul(share.count.into()), size) as u64
        }));
    }
    for _ in 0..2 {
        let patterns = state.patterns().map(|pattern| (pattern.shares, pattern.trust));
        colours = refined(&colours, patterns, cases.iter().copied());
    }
    colours
}

/// Mixes into each group's colour those of the patterns that it is in, each share with a weight.
fn refined<'a>(
    colours: &[u64],
    patterns: impl Iterator<Item = (&'a [Share], Trust)>,
    mut weights: impl Iterator<Item = u64>,
) -> Colours {
    let mut next = Colours::from_slice(colours);
    for (shares, trust) in patterns {
        let of_share = |share: &Share| mix(colours[share.group as usize], nature(share));
        let of_fakes = shares.iter().map(|share| of_share(share).wrapping_mul(share.count.into()));
        let of_pattern = of_fakes.fold(trust.into(), u64::wrapping_add);
        for (share, weight) in shares.iter().zip(&mut weights) {
            let colour = &mut next[share.group as usize];
            *colour = colour.wrapping_add(mix(of_pattern, nature(share)).wrapping_mul(weight));
        }
    }
    next
}

/// Sets one of two groups of equal size and colour apart, and lets that spread, until no two are
/// equal. Where the two are images of each other, either choice gives the same form.
fn break_ties(
    groups: &[Group],
    patterns: &Patterns,
    suspects: &[usize],
    mut colours: Colours,
) -> Colours {
    if suspects.len() * patterns.iter().map(|pattern| pattern.0.len()).sum::<usize>()
        > MOST_WORK_ON_TIES
    {
        return colours;
    }
    let mut order: SmallVec<[usize; 16]> = suspects.into();
    for _ in suspects {
        let key = |group: usize| (groups[group].size, colours[group]);
        order.sort_by_key(|&group| key(group));
        let Some(tied) = order.windows(2).find(|pair| key(pair[0]) == key(pair[1])) else { break };
        colours[tied[0]] = mix(colours[tied[0]], 1);
        for _ in 0..2 {
            let patterns = patterns.iter().map(|(shares, trust)| (shares.as_slice(), *trust));
            colours = refined(&colours, patterns, std::iter::repeat(1));
        }
    }
    colours
}

/// Merges group `from` into `into` if that adds no case: if each pattern that the merged group
/// would have is there in every way that its fakes can be divided between the two.
fn merge(groups: &mut [Group], patterns: &mut Patterns, into: usize, from: usize) -> bool {
    let touches =
        |shares: &Shares| shares.iter().any(|s| [into, from].contains(&(s.group as usize)));
    let renamed = |share: &Share| Share {
        group: if share.group as usize == from { into as u32 } else { share.group },
        ..*share
    };
    let touched = patterns.iter().filter(|(shares, _)| touches(shares));
    let mut merged: Patterns = touched
        .map(|(shares, trust)| {
            let mut shares: Shares = shares.iter().map(renamed).collect();
            shares.sort_unstable();
            (coalesced(shares), *trust)
        })
        .collect();
    merged.sort_unstable();
    let is_whole = |equal: &[(Shares, _)]| {
        let counts = equal[0].0.iter().filter(|s| s.group as usize == into).map(|s| s.count);
        let counts: SmallVec<[u32; 4]> = counts.collect();
        divisions(&counts, groups[into].size, groups[from].size) == equal.len()
    };
    if groups[into].kind != groups[from].kind || !merged.chunk_by(|a, b| a == b).all(is_whole) {
        return false;
    }
    merged.dedup();
    patterns.retain(|(shares, _)| !touches(shares));
    patterns.append(&mut merged);
    groups[into].size += groups[from].size;
    true
}

/// The ways to divide each of `counts` between two groups that have room for so many.
fn divisions(counts: &[u32], first: u32, second: u32) -> usize {
    let Some((&count, rest)) = counts.split_first() else { return 1 };
    let in_first = count.saturating_sub(second)..=count.min(first);
    in_first.map(|some| divisions(rest, first - some, second - (count - some))).sum()
}

/// Appends the genuine coins that can matter to a state that holds the suspects.
///
/// Where pans must hold equally many, a round needs only [a few](Game::padding_a_suspect) genuine
/// coins for each suspect in it. So more than those, for each use of a suspect, are no better.
fn add_genuine(
    game: &Game,
    state: &mut State,
    origins: &mut Origins,
    mut genuine: PerGroup<(usize, Group)>,
) {
    let first = state.groups.len() as u32;
    genuine.retain(|(_, group)| game.is_balance() && group.kind.uses > 0);
    let lasts = |group: &Group| group.kind.uses == ANY_USES;
    let needed = |group: &Group| u64::from(group.size) * u64::from(game.padding_a_suspect());
    let in_a_round: u64 = state.groups.iter().map(needed).sum();
    let lasting: u32 = genuine.iter().filter(|it| lasts(&it.1)).map(|it| it.1.size).sum();
    let wears_out = game.puzzle.rules().uses.is_some() && u64::from(lasting) < in_a_round;
    if game.counterweight == Counterweight::EqualCounts && !wears_out {
        genuine.retain(|(_, group)| lasts(group));
    }
    let at_hand: u64 = genuine.iter().map(|(_, group)| u64::from(group.size)).sum();
    let uses = |group: &Group| if wears_out { u64::from(group.kind.uses) } else { 1 };
    let ever_needed: u64 = state
        .groups
        .iter()
        .map(|it| needed(it).saturating_mul(uses(it)))
        .fold(0, u64::saturating_add);
    if game.counterweight == Counterweight::EqualCounts && (!wears_out || at_hand >= ever_needed) {
        let size = at_hand.min(ever_needed) as u32;
        if size > 0 {
            let uses = if wears_out { 1 } else { ANY_USES };
            state.groups.push(Group { size, kind: Kind { weight: 1, uses } });
            state.is_padded = true;
            genuine.iter().for_each(|&(group, _)| origins[group] = Some(first));
        }
        return;
    }
    genuine.sort_by_key(|(_, group)| group.kind);
    for (position, alike) in (first..).zip(genuine.chunk_by(|a, b| a.1.kind == b.1.kind)) {
        let size = alike.iter().map(|(_, group)| group.size).sum();
        state.groups.push(Group { size, kind: alike[0].1.kind });
        alike.iter().for_each(|&(group, _)| origins[group] = Some(position));
    }
}

/// The canonical form of the state with light and heavy exchanged, if that is the same problem.
///
/// It is where true weights cancel: negating all offsets then negates every reading, and maps
/// different answers to different answers.
pub(crate) fn mirror_image(game: &Game, state: &State) -> Option<State> {
    let has = |sign: i32| state.shares().iter().any(|share| share.offset.signum() == sign);
    (game.is_odd_in_offsets() && has(1) && has(-1)).then(|| {
        let mut image = State::new(state.groups.clone());
        for pattern in state.patterns() {
            image.push_pattern(mirrored(pattern.shares), pattern.trust);
        }
        reduce(game, &image).0
    })
}
