//! The least worst case: the finder and the prover take turns, on growing budgets, until they meet.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use oddcoin_model::error::Result;
use oddcoin_model::run::{Halt, Meter, Watch};
use oddcoin_model::{Reason, Strategy, limits};

use super::bounds::{ANY_ROUNDS, demand, least_rounds, placements_beyond, room_on_pans};
use super::finder::{Effort, find};
use super::listing::{Tally, for_each_move};
use super::prover::{Endless, Team, plain_obstacle};
use super::state::{Game, Position, State, Witness, answer_count, outcomes};
use super::{Plans, related};
use crate::finding::{Finding, Ruling};
use crate::race;

/// The prover's steps in the first turn; each turn has three times as many as the one before.
pub(crate) const FIRST_STEPS: u64 = 400_000;
/// Where counting is a poor guide, the prover gets so many times the steps.
const UNGUIDED_SHARE: u64 = 6;
/// The finder's steps grow with the answers, but never to more than so many times the prover's.
const MOST_FINDER_SHARE: u64 = 100;
/// The steps for looking at all first moves, before any turn.
const GLANCE_STEPS: u64 = 20_000_000;

pub(super) type Race<'a> = race::Race<'a, Arc<Witness>>;

impl Race<'_> {
    /// Offers a strategy. One that is too large to hold does not replace another, and a summary has no
    /// use for it.
    pub fn offer_witness(&mut self, witness: Arc<Witness>) {
        let is_summary = self.watch.options.is_summary;
        let can_keep =
            witness.verdicts <= limits::LISTED_CASES || is_summary && witness.is_unfolded();
        if can_keep || self.best.is_none() && !is_summary {
            self.offer(witness.depth, witness);
        }
    }
}

pub struct Search<'a> {
    pub game: &'a Game<'a>,
    pub position: &'a Position,
    pub watch: &'a Watch,
    /// Whether the position is the puzzle's start, of which [`related`] puzzles can tell.
    pub is_start: bool,
    pub plans: Option<&'a Plans<'a>>,
    pub submit: Option<&'a race::Submit<'a, Arc<Witness>>>,
}

struct Provers<'a> {
    bounded: Team<'a>,
    endless: Endless<'a>,
}

impl<'a> Search<'a> {
    /// A search on a side question: it has no help, and its strategies are not the caller's.
    pub fn aside(game: &'a Game, position: &'a Position, watch: &'a Watch) -> Self {
        Self { game, position, watch, is_start: false, plans: None, submit: None }
    }

    fn provers(&self) -> Provers<'a> {
        let bytes = self.watch.options.memory_limit;
        Provers {
            bounded: Team::new(self.game, bytes / 2),
            endless: Endless::new(self.game, bytes / 8),
        }
    }

    /// A glance and one turn of the provers.
    pub fn bound(&self, steps: u64) -> Race<'a> {
        let mut provers = self.provers();
        let mut race = self.glance(&mut provers, None);
        self.prove(&mut provers, &mut race, steps);
        race
    }

    /// Takes turns until the race is over, or it `is_enough` after so many turns. A strategy that
    /// is too large to hold is left to the caller.
    pub fn run(&self, is_enough: impl Fn(u32, &Race) -> bool) -> Result<Race<'a>> {
        let (game, state, mut provers) = (self.game, &self.position.state, self.provers());
        let mut race = self.glance(&mut provers, self.watch.options.weighings);
        self.ask_for_plans(&mut race, FIRST_STEPS)?;
        if self.is_start {
            related::advise(game, &mut race)?;
        }
        for turn in 0.. {
            if race.is_over() || is_enough(turn, &race) {
                break;
            }
            limits::check_length(race.lower_bound)?;
            self.watch.report(race.lower_bound);
            race.submit_best();
            let effort = Effort::new(game, state, turn, &self.watch.options);
            let steps = FIRST_STEPS.saturating_mul(3_u64.saturating_pow(turn));
            let is_too_deep = game.names_coins() && race.lower_bound > provers.bounded.reach();
            let steps = match game.is_guided() || is_too_deep {
                true => steps.max(effort.steps / MOST_FINDER_SHARE),
                false => steps.saturating_mul(UNGUIDED_SHARE),
            };
            if turn > 0 {
                self.side_by_side(&mut provers, &mut race, (&effort, steps), turn)?;
                continue;
            } else if game.is_guided() {
                // Most puzzles end here, so the prover waits.
                self.find(&mut race, &effort, turn);
                self.bound_more(&mut provers, &mut race, steps)?;
            } else {
                self.bound_more(&mut provers, &mut race, steps / 3)?;
                self.find(&mut race, &effort, turn);
            }
            if self.is_start {
                related::name_all_fakes(game, &mut race)?;
                related::solve_in_blocks(game, &mut race)?;
            }
            self.ask_for_plans(&mut race, steps)?;
        }
        Ok(race)
    }

    fn ask_for_plans(&self, race: &mut Race, steps: u64) -> Result<()> {
        let Some(plans) = self.plans.filter(|_| !race.is_over()) else { return Ok(()) };
        let mut found = plans((race.lower_bound, race.length()), steps, self.watch)?;
        if let (Some(Strategy::Tree(tree)), Some(depth)) = (found.strategy.take(), found.planned) {
            let verdicts = answer_count(self.game, &self.position.state) as u64;
            race.offer_witness(Witness::whole(tree, depth, verdicts));
        }
        race.raise(found);
        Ok(())
    }

    /// One turn of each. The provers' strategy wins a tie, so the finder is called off once they
    /// have settled the race, and it does not matter which of them ends first.
    fn side_by_side(
        &self,
        provers: &mut Provers,
        race: &mut Race<'a>,
        (effort, steps): (&Effort, u64),
        turn: u32,
    ) -> Result<()> {
        let (finding, mut found) = (&self.watch.fork(), race.clone());
        let prove = || {
            let proved = self.bound_more(provers, race, steps);
            if race.is_settled() {
                finding.call_off();
            }
            proved
        };
        let find = || {
            let search = Search { watch: finding, ..*self };
            search.find(&mut found, effort, turn);
            search.ask_for_plans(&mut found, steps)
        };
        let (proved, planned) = rayon::join(prove, find);
        if !race.is_settled() {
            planned?;
            race.merge(found);
        }
        proved
    }

    /// The turn of the provers, on this puzzle and on the [`related`] ones.
    fn bound_more(&self, provers: &mut Provers, race: &mut Race, steps: u64) -> Result<()> {
        if self.is_start && !race.is_over() {
            let inherited = related::bounds(self.game.puzzle, steps / 4, self.watch)?;
            inherited.into_iter().for_each(|bound| race.raise(bound));
        }
        self.prove(provers, race, steps);
        Ok(())
    }

    /// The bounds, and a look at all first moves.
    fn glance(&self, provers: &mut Provers, within: Option<u32>) -> Race<'a> {
        let (game, state) = (self.game, &self.position.state);
        let mut race = Race { submit: self.submit, ..Race::new(self.watch, within) };
        if let Some(reason) = plain_obstacle(game, self.position, self.watch) {
            race.rule_out_all(reason);
            return race;
        }
        let scales = game.puzzle.scales();
        if 2 * scales.broken >= scales.count {
            self.ask_endless(provers, &mut race, GLANCE_STEPS);
        }
        if let Some(too_few) = least_rounds(game, state).checked_sub(1) {
            self.raise(&mut race, too_few);
        }
        let steps = if game.names_coins() {
            GLANCE_STEPS / 100 + 1_000 * u64::from(game.puzzle.coins())
        } else {
            20_000
        };
        let mut meter = Meter::new(self.watch, steps.min(GLANCE_STEPS));
        self.ask(provers, &mut race, None, 1, &mut meter).ok();
        race
    }

    /// The finder's turn. It hopes for the lower bound once, and then works down from above.
    fn find(&self, race: &mut Race, effort: &Effort, turn: u32) {
        let attempt = |race: &mut Race, rounds: u32| {
            let before = race.length();
            if !race.is_over()
                && let Some(found) =
                    find(self.game, &self.position.state, rounds, effort, self.watch)
            {
                race.offer_witness(found);
            }
            race.length() != before
        };
        let lower = race.lower_bound;
        if let Some(most) = race.within {
            let is_loose = most > lower + 2;
            if is_loose && race.best.is_none() {
                attempt(race, ANY_ROUNDS);
            }
            attempt(race, most.min(limits::WEIGHINGS));
            return;
        }
        let is_guided = self.game.is_guided();
        if race.best.is_none() || turn == 0 {
            // Where counting is a poor guide, a first strategy must not wait for a short one.
            let hopes = [lower, ANY_ROUNDS, lower + 1 + turn, 2 * lower + 2 + turn].into_iter();
            hopes.skip(usize::from(!is_guided)).any(|rounds| attempt(race, rounds));
        }
        let gap = |race: &Race| race.length().map_or(0, |length| length.saturating_sub(lower));
        if self.game.names_coins() && !is_guided && gap(race) > 1 && turn == 0 {
            attempt(race, lower);
        }
        let mut stride = gap(race) / 4;
        while gap(race) > u32::from(is_guided && turn == 0) {
            stride = stride.min(gap(race) / 4);
            if !attempt(race, lower + gap(race) - 1 - stride) {
                let Some(_) = stride.checked_sub(1) else { break };
                stride = 0;
            }
        }
        // A short strategy is sometimes easier to find than a longer one.
        if !is_guided && gap(race) > 1 && turn > 0 {
            attempt(race, lower + (turn - 1) % (gap(race) - 1));
        }
    }

    /// The provers' turn.
    fn prove(&self, provers: &mut Provers, race: &mut Race, steps: u64) {
        if race.best.is_none() && !race.is_over() {
            self.ask_endless(provers, race, steps);
        }
        let mut meter = Meter::new(self.watch, steps);
        let rounds = race.within.filter(|&most| most <= limits::WEIGHINGS);
        if rounds.is_some() {
            // The bound rises too, in case the question stays open.
            self.ask(provers, race, None, ANY_ROUNDS, &mut Meter::new(self.watch, steps / 3)).ok();
        }
        self.ask(provers, race, rounds, ANY_ROUNDS, &mut meter).ok();
    }

    /// Has the prover settle `rounds`, or else the lower bound for as long as it is refuted.
    fn ask(
        &self,
        provers: &mut Provers,
        race: &mut Race,
        rounds: Option<u32>,
        horizon: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        while !race.is_over() && race.lower_bound <= limits::WEIGHINGS {
            let rounds = rounds.unwrap_or(race.lower_bound);
            match provers.bounded.settle(&self.position.state, rounds, horizon, meter)? {
                Ruling::Refuted => self.raise(race, rounds),
                Ruling::Solved(witness) => race.offer_witness(witness),
                Ruling::Open => break,
            }
            // A glance leaves a long climb, or an endless one, to the turns.
            if horizon == 1 && !matches!(race.reason, Reason::FirstWeighing { .. }) {
                break;
            }
        }
        Ok(())
    }

    fn ask_endless(&self, provers: &mut Provers, race: &mut Race, steps: u64) {
        match provers.endless.decide(self.position, &mut Meter::new(self.watch, steps)) {
            Ok(Ok(witness)) => race.offer_witness(witness),
            Ok(Err(reason)) => race.rule_out_all(reason),
            Err(Halt) => {}
        }
    }

    /// Records that `too_few` rounds are refuted, with the plainest reason that holds.
    fn raise(&self, race: &mut Race, too_few: u32) {
        if race.reason.is_final() {
            return;
        }
        let (game, state) = (self.game, &self.position.state);
        let (answers, outcomes) = (answer_count(game, state), game.capacity(too_few));
        let demand = demand(game, state, too_few);
        let room = room_on_pans(game).map_or(u64::MAX, |room| room * u64::from(too_few));
        let reason = if answers > outcomes {
            Reason::counting(answers, outcomes)
        } else if demand.is_unmet() {
            Reason::volume(demand.needed, demand.offered)
        } else if let Some(placements) = placements_beyond(game, state, room) {
            Reason::handling(placements, room)
        } else if too_few > 0 && self.no_first_move_fits(state, game.capacity(too_few - 1)) {
            Reason::first_weighing(answers, outcomes, game.capacity(too_few - 1))
        } else {
            Reason::Search
        };
        race.raise(Finding::bound(too_few + 1, reason));
    }

    /// Whether it is quickly seen that every move leaves more than `room` answers in some outcome.
    fn no_first_move_fits(&self, state: &State, room: u128) -> bool {
        let game = self.game;
        let (tally, mut meter) =
            (Tally::of_answers(game, state), Meter::new(self.watch, GLANCE_STEPS));
        let bin = room.try_into().unwrap_or(u64::MAX);
        let fits = |(_, outcome): &(_, State)| answer_count(game, outcome) <= room;
        answer_count(game, state) > room
            && for_each_move(game, state, &tally, bin, &mut meter, |mv, _, meter| {
                let outcomes = outcomes(game, state, mv, meter)?;
                let does_fit = outcomes.is_some_and(|all| all.iter().all(fits));
                Ok(if does_fit { Break(()) } else { Continue(()) })
            })
            .is_ok_and(|listed| listed.is_continue())
    }
}
