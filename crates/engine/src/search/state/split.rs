//! Makes a move: the state after each outcome.

use itertools::Itertools;
use oddcoin_model::puzzle::{Share, for_each_deal};
use oddcoin_model::run::{Halt, Meter};
use smallvec::SmallVec;

use super::game::{Game, Packed};
use super::moves::{AllPans, LoadedScales, Move, Pans, Shown};
use super::reduce::{Origins, reduce};
use super::{ANY_USES, Group, Kind, Pattern, State, Trust};

/// The most shares in all the outcomes of a move. Beyond it the move is left undecided.
const MOST_SHARES: usize = 8_000_000;

/// The outcomes of a move, with one group for each of its parts. If the move is unfinished, they
/// hold just the cases whose fakes are placed, and the other coins follow in groups of their own.
pub struct Split {
    pub outcomes: Vec<(Shown, State)>,
    /// An outcome that teaches nothing, if there is one.
    pub idle: Option<usize>,
    /// Whether there is none, or a fake changes. Otherwise a strategy that meets that outcome has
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

pub fn split(
    state: &State,
    mv: &Move,
    scales: &LoadedScales,
    meter: &mut Meter,
) -> Result<Split, Halt> {
    let mut first_parts = SmallVec::<[u32; 16]>::new();
    let mut groups = SmallVec::<[Group; 24]>::new();
    for (parts, group) in mv.parts.iter().zip(&state.groups) {
        first_parts.push(groups.len() as u32);
        groups.extend(parts.iter().map(|part| {
            let is_worn = part.load != 0 && group.kind.uses != ANY_USES;
            let uses = group.kind.uses.saturating_sub(is_worn.into());
            Group { size: part.count, kind: Kind { uses, ..group.kind } }
        }));
    }
    for (parts, group) in mv.parts.iter().zip(&state.groups) {
        let size = group.size - parts.iter().map(|part| part.count).sum::<u32>();
        groups.extend((size > 0).then_some(Group { size, ..*group }));
    }
    // Each outcome counts the deals that reach it with their trust intact.
    let (mut outcomes, mut intact) = (Vec::with_capacity(3), SmallVec::<[usize; 8]>::new());
    let (game, mut deals, mut shares) = (scales.game, 0, 0);
    let is_weighed: SmallVec<[bool; 24]> =
        mv.parts.iter().filter(|_| game.has_changes).flatten().map(|it| it.load != 0).collect();
    let turns = |it: &Share| it.habit.changes() && is_weighed[it.group as usize];
    let after = |it: Share| if turns(&it) { game.puzzle.turned_share(it) } else { it };
    let is_begun =
        |it: &Pattern| it.shares.iter().all(|it| !mv.parts[it.group as usize].is_empty());
    for pattern in state.patterns().filter(is_begun) {
        for_each_deal(pattern.shares, &mv.parts, |deal| {
            let before = shares;
            let mut keep = |shown: Shown, trust: Trust| {
                let found = outcomes.binary_search_by_key(&shown, |it: &(Shown, State)| it.0);
                let at = found.unwrap_or_else(|at| {
                    outcomes.insert(at, (shown, State::with_room(groups.to_vec(), 16)));
                    intact.insert(at, 0);
                    at
                });
                outcomes[at]
                    .1
                    .push_pattern(deal.shares(pattern.shares, &first_parts).map(after), trust);
                intact[at] += usize::from(trust == pattern.trust);
                shares += deal.picks.len() + 1;
            };
            if game.has_passes {
                let leans = deal.leans(pattern.shares, &mv.parts);
                shown_by_any(scales, &leans, pattern.trust).for_each(|it| keep(it.0, it.1));
            } else {
                scales.for_each_shown(deal.lean, pattern.trust, keep);
            }
            deals += 1;
            if shares > MOST_SHARES { Err(Halt) } else { meter.spend(2 * (shares - before)) }
        })?;
    }
    meter.spend(outcomes.len() * (40 + groups.len()))?;
    if game.has_passes && !game.is_honest() {
        outcomes.iter_mut().for_each(|(_, outcome)| outcome.drop_repeats());
    }
    let idle = intact.iter().position(|&intact| intact == deals);
    let is_progress = idle.is_none_or(|idle| outcomes[idle].1.shares().iter().any(turns));
    Ok(Split { outcomes, idle, is_progress })
}

/// All that the scales may show for a case with any of these leans. What is true for one is not also
/// put down to an error.
fn shown_by_any(
    scales: &LoadedScales,
    leans: &[Packed],
    trust: Trust,
) -> impl Iterator<Item = (Shown, Trust)> + use<> {
    let mut all: SmallVec<[_; 8]> = leans.iter().map(|&it| (scales.truth(it), trust)).collect();
    all.sort_unstable();
    all.dedup();
    for &lean in leans {
        scales.for_each_shown(lean, trust, |shown, left| {
            if !all.contains(&(shown, trust)) && !all.contains(&(shown, left)) {
                all.push((shown, left));
            }
        });
    }
    all.into_iter()
}

impl State {
    /// A case that was here with two trusts may be left with the same one twice.
    pub fn drop_repeats(&mut self) {
        let mut once = Self::new(self.groups.clone());
        for (shares, trust) in self.patterns().map(|it| (it.shares, it.trust)).unique() {
            once.push_pattern(shares.iter().copied(), trust);
        }
        *self = once;
    }
}

/// Makes a move whose coins are all placed.
pub(crate) fn split_whole(
    game: &Game,
    state: &State,
    mv: &Move,
    meter: &mut Meter,
) -> Result<Split, Halt> {
    split(state, mv, &LoadedScales { game, setup: mv.setup, pans: &mv.pans(game, state) }, meter)
}

/// The outcomes of a move, or `None` if it is no progress.
pub(crate) fn outcomes(
    game: &Game,
    state: &State,
    mv: &Move,
    meter: &mut Meter,
) -> Result<Option<Vec<(Shown, State)>>, Halt> {
    let Split { outcomes, is_progress, .. } = split_whole(game, state, mv, meter)?;
    Ok(is_progress.then_some(outcomes))
}

/// What each outcome of a move that is only begun is sure to hold. Those in which no fake is of
/// `group`, the last one placed, are left out.
///
/// The pans will come out even, so a case whose fakes are placed already has its result. Each state
/// has some of the true outcome's cases and all its coins, no more worn, so it is no harder. Pans that
/// stay [uneven](State::slack) have one outcome, which holds them all.
pub(crate) fn sure_outcomes(
    game: &Game,
    state: &State,
    begun: &Move,
    group: usize,
    meter: &mut Meter,
) -> Result<impl Iterator<Item = State> + use<>, Halt> {
    // A scale that is still empty may stay so, and then it cannot err.
    let in_use = |pans: &Pans| game.slots == 1 || pans.left + pans.right > 0;
    let even = |pans: &Pans| if in_use(pans) { Pans::EVEN } else { Pans::default() };
    let pans: AllPans = begun.pans(game, state).iter().map(even).collect();
    let scales = LoadedScales { game, setup: begun.setup, pans: &pans };
    let first_part = begun.parts[..group].iter().map(|parts| parts.len() as u32).sum();
    let outcomes = split(state, begun, &scales, meter)?.outcomes.into_iter().map(|(_, it)| it);
    Ok(outcomes.filter(move |it| it.shares().iter().any(|share| share.group >= first_part)))
}

/// Puts the outcomes of a move in canonical form, for strategies of at most so many rounds.
pub(crate) fn children(
    game: &Game,
    mv: &Move,
    outcomes: Vec<(Shown, State)>,
    rounds: u32,
    meter: &mut Meter,
) -> Result<Vec<Child>, Halt> {
    // If swapping the pans only renames coins, `>` is `<` with the pans' parts exchanged.
    let tilts_are_alike = game.slots == 1 && game.is_balance() && mv.is_symmetric();
    let mut children: Vec<Child> = Vec::with_capacity(outcomes.len());
    for (shown, mut outcome) in outcomes {
        let child = if tilts_are_alike && shown == 2 {
            let origins = swap_pans(mv, &children[0].origins);
            Child { shown, state: children[0].state.clone(), origins }
        } else {
            meter.spend(100 + 20 * outcome.shares().len())?;
            outcome.forget_wear(rounds);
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
