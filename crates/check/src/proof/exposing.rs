//! The adversary who always shows what genuine coins would show.
//!
//! Against that adversary a strategy is just a list of weighings. A weighing *exposes* a case if it
//! would show something else there. The strategy must be right if no coin is fake, so its weighings must
//! expose every case that has another answer. If no list of `w` weighings does that, `w` are too few.
//!
//! Each coin must be a group of its own, so that each pattern is one case and each round one way to load
//! the scales. No fake may change or pass, so that a round shows the same whenever it is made.

use itertools::Itertools;

use super::answers::families;
use super::budget::{Budget, Halting};
use super::rounds::{Next, for_each_round};
use super::split::true_results;
use super::state::{Pattern, State};
use super::terms::Terms;

/// A bit for each round that exposes one case.
type Exposers = Vec<u64>;

/// Whether no list of this many rounds exposes all the cases whose answer is not that for no fake.
pub fn is_too_few(
    terms: &Terms,
    state: &State,
    weighings: u32,
    budget: &mut Budget,
) -> Halting<bool> {
    let applies = state.groups.iter().all(|group| group.size == 1)
        && terms.is_steady()
        && terms.fakes.iter().all(|nature| !nature.may_pass);
    let base = &Pattern { fakes: Vec::new(), wrong: Default::default() };
    if !applies || !state.patterns.contains(base) {
        return Ok(false);
    }
    budget.spend(10 * state.extent())?;
    let others = families(terms, state).into_iter().filter(|(_, cases)| !cases.contains(&base));
    let rivals = others.flat_map(|(_, cases)| cases).collect_vec();
    let (mut exposers, mut rounds) = (vec![Exposers::new(); rivals.len()], 0);
    let _ = for_each_round(terms, state, budget, &mut |(round, placed), budget| {
        if placed == state.groups.len() {
            budget.spend(state.extent())?;
            let shows = true_results(terms, state, round);
            let in_the_base = shows(base);
            for (bits, rival) in exposers.iter_mut().zip(&rivals) {
                bits.resize(rounds / 64 + 1, 0);
                bits[rounds / 64] |= u64::from(shows(rival) != in_the_base) << (rounds % 64);
            }
            rounds += 1;
        }
        Ok(Next::Finish)
    })?;
    exposers.sort_by_cached_key(|bits| bits.iter().map(|word| word.count_ones()).sum::<u32>());
    can_expose(&exposers.iter().collect_vec(), weighings, budget).map(|can| !can)
}

/// Whether `weighings` rounds can expose all the `open` cases. This is set cover, solved by backtracking:
/// some round must expose the first open case, so it tries each round that does.
fn can_expose(open: &[&Exposers], weighings: u32, budget: &mut Budget) -> Halting<bool> {
    let Some(first) = open.first() else { return Ok(true) };
    budget.spend(open.len() + first.len())?;
    if weighings <= 1 {
        let exposes_all = |word| {
            open.iter().try_fold(u64::MAX, |bits, it| Some(bits & it[word]).filter(|&it| it != 0))
        };
        return Ok(weighings == 1 && (0..first.len()).any(|word| exposes_all(word).is_some()));
    }
    let has = |bits: &Exposers, round: usize| bits[round / 64] >> (round % 64) & 1 == 1;
    for round in (0..64 * first.len()).filter(|&round| has(first, round)) {
        let missed = open.iter().copied().filter(|bits| !has(bits, round)).collect_vec();
        budget.spend(open.len())?;
        if can_expose(&missed, weighings - 1, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}
