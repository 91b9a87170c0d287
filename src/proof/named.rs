//! Translates a proof's rounds, which only count the coins of each group, into weighings of actual coins. It
//! also enumerates a puzzle's first rounds, and divides them into *shares* that can be worked on apart.

use std::collections::BTreeSet;

use itertools::Itertools;
use oddcoin_check::proof::budget::{Budget, Halting, Stop};
use oddcoin_check::proof::file::{Bar, NEVER};
use oddcoin_check::proof::floors;
use oddcoin_check::proof::rounds::{Next, for_each_round};
use oddcoin_check::proof::split::{Shown, split};
use oddcoin_check::proof::state::{Pick, Picks, State, Transfer};
use oddcoin_check::proof::terms::Terms;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::Watch;

use crate::{Coin, Puzzle, Reading, Round, Weighing, Weight, limits};

/// The coins of each group.
pub(super) struct Members(Vec<Vec<Coin>>);

impl Members {
    pub fn of(puzzle: &Puzzle) -> Result<Self> {
        limits::check_coins(puzzle.all_coins())?;
        Ok(Self(puzzle.groups().iter().map(|group| group.coins().collect()).collect()))
    }

    /// The coins of each pick: the first that its group has left, from the greatest load down.
    fn picked(&self, round: &[Pick]) -> Vec<&[Coin]> {
        let of_pick = |(at, pick): (usize, &Pick)| {
            let greater = round[at + 1..].iter().filter(|it| it.group == pick.group);
            let skipped: u32 = greater.map(|it| it.count).sum();
            &self.0[pick.group as usize][skipped as usize..][..pick.count as usize]
        };
        round.iter().enumerate().map(of_pick).collect()
    }

    pub fn round(&self, terms: &Terms, round: &[Pick]) -> Round {
        let picked =
            round.iter().map(|it| terms.digits(it.value)).zip(self.picked(round)).collect_vec();
        let loads = |slot: usize| {
            picked.iter().flat_map(move |(digits, coins)| {
                coins.iter().map(move |&it| (it, digits[slot] as i64))
            })
        };
        if terms.has_many_pans() {
            let pan = |slot| loads(slot).filter(|it| it.1 != 0).map(|it| it.0);
            return Weighing::of_pans((0..terms.slots()).map(pan)).into();
        }
        let used = (0..terms.slots()).filter(|&slot| loads(slot).any(|it| it.1 != 0));
        used.map(|slot| Weighing::of_loads(loads(slot)).on(slot as u32)).collect()
    }

    /// The members of an outcome's groups after simplification. `transfers` comes from the round's split, and
    /// `map` from `simplify`.
    pub fn after(&self, round: &[Pick], transfers: &[Transfer], map: &[Transfer]) -> Self {
        let rest = transfers[round.len()..].iter().map(|it| {
            let coins = &self.0[it.from as usize];
            &coins[coins.len() - it.count as usize..]
        });
        let parts = self.picked(round).into_iter().chain(rest).collect_vec();
        let joined = map.chunk_by(|a, b| a.from == b.from);
        Self(
            joined
                .map(|set| {
                    set.iter().flat_map(|it| parts[it.to as usize]).copied().sorted().collect()
                })
                .collect(),
        )
    }
}

/// What the scales that a round uses show.
pub(super) fn readings(puzzle: &Puzzle, round: &Round, shown: &Shown) -> crate::Outcome {
    let reading = |weighing: &Weighing| {
        let it = shown[weighing.scale as usize] as i64;
        match puzzle.reading(weighing, &[]) {
            _ if puzzle.scales().pans > 2 => Reading::of_lightest(it as u16),
            Reading::Number(genuine) => Reading::Number(genuine + it),
            Reading::Detected(_) => Reading::Detected(it > 0),
            _ => Reading::Tilt(Weight::of(it)),
        }
    };
    round.iter().map(reading).collect()
}

/// The canonical form of a round: the greatest, in dictionary order, under all swaps of pans and scales.
pub(super) fn greatest(terms: &Terms, round: &[Pick], budget: &mut Budget) -> Halting<Picks> {
    let (mut seen, mut pending) = (BTreeSet::from([round.to_vec()]), vec![round.to_vec()]);
    while let Some(next) = pending.pop() {
        budget.spend(20 * terms.slots() * round.len())?;
        pending.extend(terms.images(&next).filter(|image| seen.insert(image.clone())));
    }
    Ok(seen.pop_last().unwrap_or_default())
}

/// Whether a first round, given as its [`greatest`] image, belongs to share number `share` of `shares`. A
/// hash of the round decides, so each round is in exactly one share.
pub(super) fn is_in_share(round: &[Pick], (share, shares): (u32, u32)) -> bool {
    let mixed = |sum: u32, it: &Pick| {
        sum.wrapping_mul(31).wrapping_add(it.count).wrapping_add_signed(it.value)
    };
    fastrand::Rng::with_seed(round.iter().fold(0, mixed).into()).u32(..shares) == share
}

/// Visits the first rounds of one share, up to renaming coins and swapping pans or scales. It skips those
/// that are idle, and those after which counting shows that `weighings` in all are too few. It stops when
/// `visit` returns false or the time is up, and returns whether it got through them all.
pub(crate) fn for_each_first_round(
    puzzle: &Puzzle,
    (weighings, share): (u32, (u32, u32)),
    watch: &Watch,
    mut visit: impl FnMut(Round) -> Result<bool>,
) -> Result<bool> {
    let (terms, start, members) = (&Terms::of(puzzle), &State::of(puzzle), Members::of(puzzle)?);
    let listing =
        for_each_round(terms, start, &mut Budget::new(watch, None), &mut |round, budget| {
            let split = split(terms, start, round, budget)?;
            if split.is_idle
                || floors(terms, &split, Bar::too_few(Some(weighings)), budget)?.contains(&NEVER)
            {
                return Ok(Next::Skip);
            } else if round.1 < start.groups.len()
                || !is_in_share(round.0, share)
                || greatest(terms, round.0, budget)? != round.0
            {
                return Ok(Next::Finish);
            }
            let goes_on = visit(members.round(terms, round.0)).map_err(Stop::Refused)?;
            Ok(if goes_on && !watch.must_stop() { Next::Finish } else { Next::Stop })
        });
    match listing {
        Ok(listing) => Ok(listing.is_continue()),
        Err(Stop::OutOfTime) => Ok(false),
        Err(Stop::Refused(_)) if watch.must_stop() => Ok(false),
        Err(Stop::Refused(error)) => Err(error),
        Err(Stop::Flaw(flaw)) => Err(Error::internal(flaw)),
    }
}
