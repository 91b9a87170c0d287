//! The prover's pass over all the moves of one state.
//!
//! A move is judged while it is still being placed: the cases whose fakes are placed make a part of
//! each outcome, and fewer cases are no harder. If such a part is refuted, so is every way to finish
//! the move. The parts are small and come up again and again, so most are found in the tables.
//!
//! A move is *put off* if an outcome, or a part of one, is not settled within an allowance. The pass
//! then begins again with a larger one, so an easy solution never waits for a hard refutation.
//!
//! A pass that runs out of steps leaves word of the begun moves that it has closed, so that it can be
//! taken up again, by any prover of a team. Each then starts with its own share of the begun moves.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use oddcoin_model::puzzle::Part;
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{NOTABLE_STEPS, Prover, Ruling};
use crate::exact::prover::{Judged, Look};
use crate::search::bounds::room;
use crate::search::listing::{Bins, Tally, Visit, Visitor, show_moves};
use crate::search::rank::{hardness, placing_order};
use crate::search::state::{Group, Move, State, reduce, sure_outcomes, verdict};

/// Moves are collected and tried, the most even first, in batches that grow to this size.
const LARGEST_BATCH: usize = 2_048;
/// The factor by which an outcome's allowance grows with each new try.
const ALLOWANCE_GROWTH: u64 = 4;
/// A team shares the moves out by their first group, then what is left by the first two, and so on.
const SHARED_GROUPS: usize = 3;

pub(super) fn judge_all(
    prover: &mut Prover,
    state: &State,
    rounds: u32,
    ahead: u32,
    meter: &mut Meter,
) -> Result<Ruling, Halt> {
    let (game, order) = (prover.space, &placing_order(state));
    let ordered = &state.reordered(order);
    let (tally, room) = (&Tally::new(game, ordered, rounds - 1), room(game, state, rounds - 1));
    let is_ranked = game.is_guided() && ahead.min(rounds) > 1;
    let (batch, batch_size) = (Vec::new(), if is_ranked { 16 * rounds as usize } else { 1 });
    let mut settles = vec![false; order.len()];
    for share in ordered.patterns().filter_map(|pattern| pattern.shares.last()) {
        settles[share.group as usize] = true;
    }
    let closed = match prover.memory.unfinished.is_empty() {
        true => None,
        false => prover.memory.unfinished.get(&(state.clone(), rounds, ahead)).cloned(),
    };
    let shared_groups =
        if closed.is_some() && prover.memory.seat.has_company() { SHARED_GROUPS } else { 0 };
    let allowance =
        if ahead < rounds { u64::MAX } else { prover.memory.first_allowance << rounds.min(20) };
    let mut pass = Pass {
        prover,
        closed: closed.unwrap_or_default(),
        newly_closed: Vec::new(),
        shared_by: None,
        state,
        order,
        ordered,
        settles,
        tally,
        look: Look { allowance, ..Look::new(rounds, ahead) },
        batch,
        batch_size,
        most_fakes: ordered.most_fakes(),
        viable: FxHashMap::default(),
        last_put_off: None,
    };
    loop {
        let shares = (0..shared_groups.min(ordered.placed_groups().end)).map(Some);
        for shared_by in shares.chain([None]) {
            pass.shared_by = shared_by;
            let judged = match show_moves(game, ordered, tally, room, meter, &mut pass) {
                Ok(Continue(())) => pass.judge_batch(meter),
                ended => ended,
            };
            match judged {
                Ok(Continue(())) => {}
                Ok(Break(ruling)) => return Ok(ruling),
                Err(Halt) => return Err(pass.put_aside()),
            }
        }
        if pass.last_put_off.is_none() {
            return Ok(Ruling::Refuted);
        }
        pass.begin_again();
    }
}

struct Pass<'a, 'game> {
    prover: &'a mut Prover<'game>,
    state: &'a State,
    /// The order in which its groups are placed, and the state in that order.
    order: &'a [usize],
    ordered: &'a State,
    /// For each group in that order, whether some case has its last fake in it.
    settles: Vec<bool>,
    tally: &'a Tally<'a>,
    look: Look,
    batch: Vec<(f64, Move)>,
    batch_size: usize,
    most_fakes: Vec<u32>,
    /// For each rough move that was begun: whether it can be finished without being refuted or put
    /// off, and whether one was put off.
    viable: FxHashMap<Move, (bool, bool)>,
    /// The meter when a move was last put off.
    last_put_off: Option<u64>,
    closed: FxHashSet<Move>,
    newly_closed: Vec<Move>,
    /// While it keeps to its own share: the group whose parts decide whose a move is.
    shared_by: Option<usize>,
}

impl Pass<'_, '_> {
    /// Prepares to go through the moves that were put off.
    fn begin_again(&mut self) {
        self.closed.extend(self.newly_closed.iter().cloned());
        self.viable.clear();
        self.last_put_off = None;
        self.look.allowance = self.look.allowance.saturating_mul(ALLOWANCE_GROWTH);
    }

    fn put_aside(self) -> Halt {
        let question = (self.state.clone(), self.look.rounds, self.look.ahead);
        self.prover.put_aside(&question, &self.newly_closed);
        if self.prover.memory.seat.has_company() {
            self.prover.memory.news.closed.push((question, self.newly_closed));
        }
        Halt
    }

    fn judge_batch(&mut self, meter: &mut Meter) -> Visit<Ruling> {
        self.batch.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, mv) in std::mem::take(&mut self.batch) {
            match self.prover.try_move(self.state, mv, self.look, meter)? {
                Some(Ruling::Refuted) => {}
                Some(ruling) => return Ok(Break(ruling)),
                None => self.last_put_off = Some(meter.spent()),
            }
        }
        Ok(Continue(()))
    }
}

impl Visitor for Pass<'_, '_> {
    type Found = Ruling;

    fn visit(&mut self, listed: &Move, bins: &Bins, meter: &mut Meter) -> Visit<Ruling> {
        meter.spend(4 * listed.parts.len())?;
        let mut mv = listed.clone();
        (self.order.iter().zip(&listed.parts)).for_each(|(&at, it)| mv.parts[at].clone_from(it));
        self.batch.push((self.tally.unevenness(bins), mv));
        if self.batch.len() < self.batch_size {
            return Ok(Continue(()));
        } else if self.batch_size > 1 {
            self.batch_size = LARGEST_BATCH.min(2 * self.batch_size);
        }
        self.judge_batch(meter)
    }

    fn passes_over(&self, begun: &Move, group: usize) -> bool {
        self.shared_by == Some(group) && !self.prover.memory.seat.owns(begun)
            || !self.closed.is_empty() && self.closed.contains(begun)
    }

    fn has_listed(&mut self, begun: &Move, group: usize, steps: Range<u64>) {
        let is_whole = self.shared_by.is_none_or(|shared| shared <= group) && self.batch.is_empty();
        if is_whole
            && self.last_put_off < Some(steps.start)
            && steps.end - steps.start >= NOTABLE_STEPS
        {
            self.newly_closed.push(begun.clone());
            if self.shared_by.is_some() {
                self.closed.insert(begun.clone());
            }
        }
    }

    fn screens(&self) -> bool {
        let game = self.prover.space;
        // Where many suspects may stay, a part of an outcome is seldom refuted.
        game.most_suspects.is_none_or(|most| 2 * most < self.state.suspects())
            && (self.look.ahead.min(self.look.rounds) > 1 || !game.has_one_answer_a_case())
    }

    fn rejects(&mut self, begun: &Move, group: usize, meter: &mut Meter) -> Result<bool, Halt> {
        let game = self.prover.space;
        let rough_moves_tell = !game.names_coins() && game.most_suspects.is_none();
        if rough_moves_tell && group + 1 < self.ordered.placed_groups().end {
            let mut rough = begun.clone();
            for (parts, &fakes) in rough.parts.iter_mut().zip(&self.most_fakes) {
                parts.iter_mut().for_each(|part| part.count = part.count.min(fakes.max(1)));
            }
            if !self.is_viable(&mut rough, group, meter)? {
                return Ok(true);
            }
        }
        self.is_too_hard(begun, group, meter)
    }
}

impl Pass<'_, '_> {
    /// Whether the later groups can be placed at all after a *rough* move, whose parts have no more
    /// coins than can be fake at once. However a group is placed, some load gets its fair share of
    /// the coins; so if that share is refuted under every load, no move goes on from here.
    fn is_viable(
        &mut self,
        rough: &mut Move,
        group: usize,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let (game, next) = (self.prover.space, group + 1);
        meter.spend(10)?;
        if next == self.ordered.placed_groups().end {
            return Ok(true);
        } else if let Some(&(known, is_put_off)) = self.viable.get(rough) {
            self.last_put_off = self.last_put_off.max(is_put_off.then(|| meter.spent()));
            return Ok(known);
        }
        let before = meter.spent();
        let Group { size, kind } = self.ordered.groups[next];
        let loads = if kind.uses == 0 { &game.loads[..1] } else { &game.loads };
        let count = size.div_ceil(loads.len() as u32).min(self.most_fakes[next].max(1));
        let mut is_viable = false;
        for &load in loads {
            rough.parts[next].push(Part { count, load });
            is_viable =
                !self.is_too_hard(rough, next, meter)? && self.is_viable(rough, next, meter)?;
            rough.parts[next].clear();
            if is_viable {
                break;
            }
        }
        self.viable
            .insert(rough.clone(), (is_viable, !is_viable && self.last_put_off >= Some(before)));
        Ok(is_viable)
    }

    /// Whether the cases that are placed make some outcome too hard already, or too hard for now.
    fn is_too_hard(&mut self, begun: &Move, group: usize, meter: &mut Meter) -> Result<bool, Halt> {
        if !self.settles[group] {
            return Ok(false);
        }
        let (game, rounds) = (self.prover.space, self.look.rounds - 1);
        let outcomes = sure_outcomes(game, self.ordered, begun, group, meter)?;
        let mut outcomes: SmallVec<[_; 3]> =
            outcomes.filter(|it| verdict(game, it).is_none()).collect();
        outcomes.sort_by_cached_key(|it| Reverse(hardness(game, it, rounds).to_bits()));
        meter.spend(outcomes.iter().map(|it| 60 + 12 * it.shares().len()).sum())?;
        outcomes.iter_mut().for_each(|it| it.forget_wear(rounds));
        let states = outcomes.iter().map(|it| Cow::Owned(reduce(game, it).0));
        let judged = self.prover.judge_each(
            states,
            Look { is_only_refuting: true, ..self.look.after_a_round() },
            meter,
        )?;
        if let Judged::PutOff = judged {
            self.last_put_off = Some(meter.spent());
        }
        Ok(!matches!(judged, Judged::Survive(_)))
    }
}
