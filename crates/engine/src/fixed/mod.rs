//! Fixed plans: every weighing is chosen before any result is seen.
//!
//! A plan is a [`code`]. For one fake it is [`construct`]ed, and some other puzzles have [`direct`] ones. Otherwise [`greedy`] finds a first
//! one, and then the finder ([`anneal`]) and the refuters ([`exhaust`], [`cover`]) take turns
//! on growing budgets until they meet. The budgets count steps, so the result depends on the seed
//! alone. What no code can state goes to the slower [`general`] search.

mod adaptive;
mod amounts;
mod anneal;
mod bounds;
mod cells;
mod close_pairs;
mod coarse;
mod code;
mod construct;
mod cover;
mod direct;
mod exhaust;
mod general;
mod greedy;
mod honest;
mod instance;
mod memory;
mod partition;
mod single_path;
mod table;
mod unions;

use fastrand::Rng;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::{Meter, Watch};
use oddcoin_model::{Puzzle, Reason, Strategy, limits};
use rayon::prelude::*;

use crate::finding::{Draft, Finding, Keeper, Ruling};
use crate::race::Race;
use crate::{scope, search};
pub(crate) use adaptive::as_tree;
use anneal::Origin;
use code::Code;
pub(crate) use construct::OneFake;
use exhaust::Bookmark;
use honest::Honest;
use instance::Instance;

/// The steps of the first turn. Each turn has twice those of the one before.
const FIRST_BUDGET: u64 = 50_000;
/// So many turns end only if the puzzle is past the limits of both searches.
const TURNS: u32 = 40;
/// With so few coins times weighings the finder is soon done, and the refuter gets so many times
/// its steps.
const FEW_CELLS: usize = 100;
const REFUTER_SHARE: u64 = 16;
/// About the cost of one conflict of the SAT solver.
const STEPS_PER_CONFLICT: u64 = 1_000;
/// With fewer, it does not pay to write the program out.
const FEWEST_CONFLICTS: u64 = 200;
/// The finder's searches in one turn, which may run side by side.
const CHAINS: u64 = 4;

/// The `constructed` plan, if there is one and it is shortest; else, if it `may_search`, the best
/// found.
pub fn solve(
    puzzle: &Puzzle,
    constructed: Option<OneFake>,
    may_search: bool,
    watch: &Watch,
    keeper: &dyn Keeper,
) -> Result<Finding> {
    if !puzzle.is_in(scope::codes) {
        return general::solve(puzzle, watch, keeper);
    }
    let write = |code: &Code, watch: &Watch| {
        table::plan(puzzle, code, watch).map(|plan| plan.map(Strategy::Plan))
    };
    let submit = |length, code: &Code| {
        keeper.offer(length, &|watch| Ok(write(code, watch)?.map(Draft::Whole)))
    };
    let mut race = Race { submit: Some(&submit), ..Race::new(watch, watch.options.weighings) };
    race.open(puzzle, constructed)?;
    if may_search && !race.is_over() {
        race.try_direct_codes(puzzle, race.length(), FIRST_BUDGET)?;
    }
    if !may_search {
        if race.best.is_none() && !race.is_over() {
            return Err(construct::refusal("the coins are too few, or the limits too tight"));
        }
    } else if !race.is_over() {
        memory::check(puzzle, race.lower_bound, &watch.options)?;
        race.search(&Instance::new(puzzle)?)?;
    }
    let (bound, best) = race.finish_unkept();
    let strategy = best.map_or(Ok(None), |code| write(&code, watch))?;
    Ok(Finding { strategy, ..bound })
}

impl Race<'_, Code> {
    /// Takes the `constructed` plan and the quick bounds.
    fn open(&mut self, puzzle: &Puzzle, constructed: Option<OneFake>) -> Result<()> {
        if let Some(one_fake) = constructed {
            self.raise(one_fake.bound());
            if !self.is_over() {
                memory::check(puzzle, self.lower_bound, &self.watch.options)?;
                let code = one_fake.code(self.watch)?.filter(|it| it.keeps_limits(puzzle));
                code.into_iter().for_each(|code| self.offer(code.length(), code));
            }
        }
        if !self.is_over() {
            // A plan is also an adaptive strategy, so what bounds those bounds it.
            self.raise(search::quick_bound(puzzle, self.watch)?);
        }
        Ok(())
    }

    /// Offers a code, with its weighings and coins in a tidy order.
    fn offer_code(&mut self, puzzle: &Puzzle, mut code: Code) {
        if self.length().is_none_or(|length| code.length() < length) {
            code.tidy(puzzle);
            self.offer(code.length(), code);
        }
    }

    fn search(&mut self, instance: &Instance) -> Result<()> {
        self.raise(bounds::counting(instance));
        if self.is_over() {
            return Ok(());
        }
        self.check_length(instance)?;
        let mut rng = Rng::with_seed(self.watch.options.seed);
        let honest = instance.puzzle.with_honest_scales().transpose()?;
        let mut honest = match &honest {
            Some(honest) => Honest::new(instance, honest, self.watch)?,
            None => None,
        };
        let bookmark = &mut Bookmark::default();
        for turn in 0..TURNS {
            self.submit_best();
            if let Some(honest) = &mut honest {
                honest.take_turn(self, turn, &mut rng)?;
            }
            if !self.is_over() && !honest.as_ref().is_some_and(Honest::tells_all) {
                self.take_turn(instance, turn, bookmark, &mut rng)?;
            }
            if self.is_over() {
                return Ok(());
            }
        }
        let too_large = || Error::too_large("the puzzle is too large to search for a fixed plan");
        self.best.as_ref().map(drop).ok_or_else(too_large)
    }

    fn take_turn(
        &mut self,
        instance: &Instance,
        turn: u32,
        bookmark: &mut Bookmark,
        rng: &mut Rng,
    ) -> Result<()> {
        if (self.best.is_none() || turn == 0) && !self.is_over() {
            match greedy::code(instance, rng.u64(..), self.watch) {
                Ruling::Solved(code) => self.offer_code(instance.puzzle, code),
                Ruling::Refuted => self.rule_out_all(Reason::Inseparable(None)),
                Ruling::Open => {}
            }
        }
        let meter = Meter::new(self.watch, FIRST_BUDGET << turn);
        if !self.is_over() {
            self.try_direct_codes(instance.puzzle, self.length(), 4 * meter.allowance)?;
        }
        let cells = instance.width * instance.even_layout(self.lower_bound).len();
        let share = if cells <= FEW_CELLS { REFUTER_SHARE } else { 1 };
        let refuting = Meter::new(self.watch, share * meter.allowance);
        while !self.is_over() && self.refute(instance, bookmark, &refuting)? {}
        // Where answers are few, the refuters here have little to count.
        if !self.is_over() && !instance.puzzle.simplest_question().names_all_fakes() {
            self.raise(search::bound_within(instance.puzzle, 4 * meter.allowance, self.watch)?);
        }
        if coarse::serves(instance) {
            while !self.is_over() && self.find_coarse(instance, self.aim(turn), &meter, rng.u64(..))
            {
            }
        }
        // For one fake counting is often tight, and then this saves the long way down.
        let least = self.lower_bound;
        if !self.is_over() && self.aim(turn) > least && OneFake::of(instance.puzzle).is_ok() {
            self.find(instance, least, &meter, rng.u64(..));
        }
        while !self.is_over() && self.find(instance, self.aim(turn), &meter, rng.u64(..)) {}
        Ok(())
    }

    /// Ends the race if the bound has passed the longest plan that makes sense, or the limit.
    fn check_length(&mut self, instance: &Instance) -> Result<()> {
        if u64::from(self.lower_bound) > instance.puzzle.most_telling_rounds(instance.width as u32)
        {
            self.rule_out_all(Reason::Inseparable(None));
        }
        if self.is_over() { Ok(()) } else { limits::check_length(self.lower_bound) }
    }

    /// Searches all the codes of the shortest length that is still open; says whether that ended.
    fn refute(
        &mut self,
        instance: &Instance,
        bookmark: &mut Bookmark,
        meter: &Meter,
    ) -> Result<bool> {
        let rounds = self.lower_bound;
        let conflicts = meter.allowance / STEPS_PER_CONFLICT;
        let ruling = match exhaust::search(instance, rounds, bookmark, meter.clone()) {
            Ruling::Open if conflicts >= FEWEST_CONFLICTS => {
                cover::search(instance, rounds, conflicts, self.watch)?
            }
            ruling => ruling,
        };
        match ruling {
            Ruling::Solved(code) => self.offer_code(instance.puzzle, code),
            Ruling::Refuted => self.raise(Finding::bound(rounds + 1, Reason::Search)),
            Ruling::Open => return Ok(false),
        }
        self.check_length(instance).map(|()| true)
    }

    /// The length for the finder to try next.
    fn aim(&self, turn: u32) -> u32 {
        let least = self.lower_bound;
        let rounds = match (self.within, self.length()) {
            (Some(most), _) => most,
            (None, Some(length)) => length - 1 - (length - least) / 8,
            (None, None) => least + (1 + least / 8) * turn,
        };
        rounds.min(limits::WEIGHINGS)
    }

    fn find_coarse(&mut self, instance: &Instance, rounds: u32, meter: &Meter, seed: u64) -> bool {
        let meter = Meter::new(self.watch, meter.allowance / 2);
        let search =
            |chain| coarse::search(instance, rounds, seed.wrapping_add(chain), meter.clone());
        let found = (0..2 * CHAINS).into_par_iter().find_map_first(search);
        found.map(|code| self.offer_code(instance.puzzle, code)).is_some()
    }

    /// Looks for a code of at most so many rounds; says whether it found one.
    fn find(&mut self, instance: &Instance, rounds: u32, meter: &Meter, seed: u64) -> bool {
        let draft = draft(instance.puzzle, rounds, seed, meter);
        // The first chain that succeeds counts, whichever thread is done first.
        let found = (0..CHAINS).into_par_iter().find_map_first(|chain| {
            let origin = match (chain, &draft, &self.best) {
                (0, Some(draft), _) => Origin::Draft(draft),
                (0, None, Some((_, best))) => Origin::Code(best),
                (0 | 2, ..) => Origin::Empty,
                _ => Origin::Symmetric,
            };
            anneal::search(instance, rounds, origin, seed.wrapping_add(chain), meter.clone())
        });
        found.map(|code| self.offer_code(instance.puzzle, code)).is_some()
    }
}

/// The constructed start for the finder, if there is one.
fn draft(puzzle: &Puzzle, rounds: u32, seed: u64, meter: &Meter) -> Option<Code> {
    let (scales, honest) = (puzzle.scales(), puzzle.with_honest_scales().transpose().ok()?);
    let one_fake = OneFake::of(honest.as_ref().unwrap_or(puzzle)).ok();
    one_fake.filter(|_| scales.broken == 0)?.draft(rounds, scales.lies, seed, meter.clone())
}
