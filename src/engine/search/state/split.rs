//! Makes a move: the state after each outcome.

use std::collections::BTreeMap;

use super::game::Game;
use super::moves::{LoadedScales, Move, Shown};
use super::reduce::{Origins, reduce};
use super::{ANY_USES, Group, Kind, State};
use crate::puzzle::for_each_deal;
use crate::run::{Halt, Meter};

/// The most shares in all the outcomes of a move. Beyond it the move is left undecided.
const MOST_SHARES: usize = 8_000_000;

/// The outcomes of a move, with one group for each of its parts.
pub(crate) struct Split {
    pub outcomes: Vec<(Shown, State)>,
    /// Whether every outcome teaches something. If one does not, a strategy that meets it has
    /// only lost a round, so no shortest strategy needs the move.
    pub is_progress: bool,
}

/// The state after one outcome, in canonical form.
#[derive(Clone)]
pub(crate) struct Child {
    pub shown: Shown,
    pub state: State,
    pub origins: Origins,
}

pub(crate) fn split(
    state: &State,
    mv: &Move,
    scales: &LoadedScales,
    meter: &mut Meter,
) -> Result<Split, Halt> {
    let mut first_parts = Vec::with_capacity(state.groups.len());
    let mut groups = Vec::with_capacity(3 * state.groups.len());
    for (parts, group) in mv.parts.iter().zip(&state.groups) {
        first_parts.push(groups.len() as u32);
        groups.extend(parts.iter().map(|part| {
            let is_worn = part.load != 0 && group.kind.uses != ANY_USES;
            let uses = group.kind.uses.saturating_sub(is_worn.into());
            Group { size: part.count, kind: Kind { uses, ..group.kind } }
        }));
    }
    // Each outcome counts the deals that reach it with their trust intact.
    let mut outcomes: BTreeMap<Shown, (State, usize)> = BTreeMap::new();
    let (mut deals, mut shares) = (0, 0);
    for pattern in state.patterns() {
        for_each_deal(pattern.shares, &mv.parts, |deal| {
            let before = shares;
            scales.for_each_shown(deal.lean, pattern.trust, |shown, trust| {
                let (outcome, intact) =
                    outcomes.entry(shown).or_insert_with(|| (State::new(groups.clone()), 0));
                outcome.push_pattern(deal.shares(pattern.shares, &first_parts), trust);
                *intact += usize::from(trust == pattern.trust);
                shares += deal.picks.len() + 1;
            });
            deals += 1;
            if shares > MOST_SHARES { Err(Halt) } else { meter.spend(2 * (shares - before)) }
        })?;
    }
    meter.spend(outcomes.len() * (40 + groups.len()))?;
    let is_progress = outcomes.values().all(|&(_, intact)| intact < deals);
    let outcomes = outcomes.into_iter().map(|(shown, (state, _))| (shown, state)).collect();
    Ok(Split { outcomes, is_progress })
}

/// The outcomes of a move, or `None` if it is no progress.
pub(crate) fn outcomes(
    game: &Game,
    state: &State,
    mv: &Move,
    meter: &mut Meter,
) -> Result<Option<Vec<(Shown, State)>>, Halt> {
    let scales = LoadedScales { game, scale: mv.scale, pans: &mv.pans(game, state) };
    let Split { outcomes, is_progress } = split(state, mv, &scales, meter)?;
    Ok(is_progress.then_some(outcomes))
}

/// Puts the outcomes of a move in canonical form.
pub(crate) fn children(
    game: &Game,
    mv: &Move,
    outcomes: Vec<(Shown, State)>,
    meter: &mut Meter,
) -> Result<Vec<Child>, Halt> {
    // If swapping the pans only renames coins, `>` is `<` with the pans' parts exchanged.
    let tilts_are_alike = game.at_once == 1 && game.is_balance() && mv.is_symmetric();
    let mut children: Vec<Child> = Vec::with_capacity(outcomes.len());
    for (shown, outcome) in outcomes {
        let child = if tilts_are_alike && shown == 2 {
            let origins = swap_pans(mv, &children[0].origins);
            Child { shown, state: children[0].state.clone(), origins }
        } else {
            meter.spend(100 + 20 * outcome.shares().len())?;
            let (state, origins) = reduce(game, &outcome);
            Child { shown, state, origins }
        };
        children.push(child);
    }
    Ok(children)
}

fn swap_pans(mv: &Move, origins: &Origins) -> Origins {
    let mut swapped = Vec::with_capacity(origins.len());
    for parts in &mv.parts {
        let first = swapped.len();
        let image = |load: i64| parts.iter().position(|part| part.load == -load);
        swapped
            .extend(parts.iter().map(|part| image(part.load).and_then(|at| origins[first + at])));
    }
    swapped
}
