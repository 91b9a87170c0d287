//! The last weighing for a goal with few answers, in time that does not grow with the groups.
//!
//! Which patterns reach an outcome depends only on each part's size up to the most fakes that its
//! group can hold: its *shape*. So the shapes are searched, and the coins that a shape leaves over
//! are then dealt to its full parts so as to even out the pans.

use oddcoin_model::puzzle::Parts;
use oddcoin_model::run::{Halt, Meter};

use super::distinct_setups;
use super::shapes::{Shape, few_suspects, parts, summing_to_zero};
use super::tally::{Bins, Entry, Tally};
use crate::scope;
use crate::search::state::{Game, LoadedScales, Move, Pans, State, split, verdict};

/// With more groups than this, the recursion would be deep.
const MOST_GROUPS: usize = 400;

/// Whether [`last_move`] serves the state, and saves anything over listing its moves.
pub(crate) fn has_shapes(game: &Game, state: &State) -> bool {
    let is_large = |(group, fakes): (usize, u32)| state.groups[group].size > 3 * fakes + 3;
    !game.names_coins()
        && game.puzzle.is_in(scope::last_move)
        && state.groups.len() <= MOST_GROUPS
        && state.placed_groups().zip(state.most_fakes()).any(is_large)
}

/// A move after which every outcome has a verdict, or `None` if there is none.
pub(crate) fn last_move(
    game: &Game,
    state: &State,
    meter: &mut Meter,
) -> Result<Option<Move>, Halt> {
    let tally = Tally::new(game, state, 0);
    let mut settled_by = vec![Vec::new(); state.groups.len()];
    for entry in &tally.entries {
        settled_by[tally.groups(entry).last().unwrap_or(0)].push(entry);
    }
    // To name a fake, a part must be all fakes, so one coin more than they can fill is different.
    let more = u32::from(game.question.seeks_fake() == Some(true));
    let fulls = state.most_fakes().into_iter().map(|fakes| (fakes + more).max(1));
    let fulls = fulls.take(state.placed_groups().end).collect();
    let mut search = Search { game, state, scale: 0, tally: &tally, settled_by, fulls };
    // For an example, most shapes fail alike, so rough ones are tried first and then refined.
    let detail = if game.has_one_answer_a_case() { u32::MAX } else { 1 };
    for scale in distinct_setups(game, state) {
        search.scale = scale;
        if let Some(found) = search.refine(&[], detail, meter)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

struct Search<'a> {
    game: &'a Game<'a>,
    state: &'a State,
    scale: u32,
    tally: &'a Tally<'a>,
    settled_by: Vec<Vec<&'a Entry>>,
    /// For each group, the count from which on more coins in a part have no effect.
    fulls: Vec<u32>,
}

/// The choice of one shape for each group, with counts told apart up to `detail`.
struct Choice {
    detail: u32,
    options: Vec<Vec<Shape>>,
    chosen: Vec<Shape>,
    mv: Move,
}

impl Search<'_> {
    fn scales(&self) -> LoadedScales<'_> {
        LoadedScales { game: self.game, setup: self.scale, pans: &[Pans::EVEN] }
    }

    /// Tries the shapes that are the `rough` ones in more detail.
    fn refine(
        &self,
        rough: &[Shape],
        detail: u32,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        let mut options = Vec::new();
        for (group, full) in self.fulls.iter().map(|&full| full.min(detail)).enumerate() {
            meter.spend((full as usize + 1).saturating_pow(3))?;
            let mut shapes = Shape::all(self.state, group, full);
            if let Some(rough) = rough.get(group) {
                shapes.retain(|shape| {
                    shape.counts.map(|count| count.min(rough.full)) == rough.counts
                });
            }
            options.push(shapes);
        }
        let mut mv = Move::idle(self.state, self.scale);
        mv.parts[self.state.placed_groups()].iter_mut().for_each(Parts::clear);
        let mut choice = Choice { detail, options, chosen: Vec::new(), mv };
        self.choose(&mut choice, &Bins::new(self.game), meter)
    }

    fn choose(
        &self,
        choice: &mut Choice,
        bins: &Bins,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        let group = choice.chosen.len();
        if group == self.fulls.len() {
            return self.examine(choice, meter);
        }
        'shapes: for position in 0..choice.options[group].len() {
            meter.spend(4)?;
            let (shape, mut bins) = (choice.options[group][position], bins.clone());
            choice.mv.parts[group] = parts(shape.counts);
            self.tally.close(group, &choice.mv.parts[group], &mut bins);
            if !self.tally.fits(&bins, 1) {
                continue;
            }
            for entry in &self.settled_by[group] {
                self.tally.add(entry, &choice.mv.parts, &self.scales(), &mut bins, meter)?;
                if !self.tally.fits(&bins, 1) {
                    continue 'shapes;
                }
            }
            if !self.tally.may_clear_enough(&bins, &choice.mv.parts) {
                continue;
            }
            choice.chosen.push(shape);
            if let Some(found) = self.choose(choice, &bins, meter)? {
                return Ok(Some(found));
            }
            choice.chosen.pop();
        }
        choice.mv.parts[group].clear();
        Ok(None)
    }

    /// Rough shapes have all the parts of the true ones and some of their cases. So an outcome
    /// that has no verdict with them has none in any detail.
    fn examine(&self, choice: &Choice, meter: &mut Meter) -> Result<Option<Move>, Halt> {
        let Some(mv) = self.evened(&choice.chosen) else { return meter.spend(10).map(|()| None) };
        let is_rough = self.fulls.iter().any(|&full| full > choice.detail);
        let sizes_count = self.game.most_suspects.filter(|most| self.state.suspects() > most + 1);
        let tried = if is_rough || sizes_count.is_some() { &choice.mv } else { &mv };
        let split = split(self.state, tried, &self.scales(), meter)?;
        if split.outcomes.iter().any(|(_, outcome)| verdict(self.game, outcome).is_none()) {
            Ok(None)
        } else if is_rough {
            self.refine(&choice.chosen, choice.detail + 1, meter)
        } else if let Some(most) = sizes_count {
            let outcomes = split.outcomes.iter().map(|(_, outcome)| outcome);
            let found = few_suspects(&choice.chosen, outcomes, most, self.state.padding(), meter)?;
            Ok(found.and_then(|parts| self.padded(parts.into_iter())))
        } else {
            Ok(Some(mv))
        }
    }

    /// A move of these shapes with equally many coins on both pans, if there is one.
    fn evened(&self, shapes: &[Shape]) -> Option<Move> {
        let padding = i64::from(self.state.padding());
        let ranges = shapes.iter().map(Shape::excess).chain([(-padding, padding, 1)]);
        let excesses = summing_to_zero(&ranges.collect::<Vec<_>>())?;
        self.padded(shapes.iter().zip(excesses).map(|(shape, excess)| shape.dealt(excess)))
    }

    fn padded(&self, placed: impl Iterator<Item = Parts>) -> Option<Move> {
        let mut mv = Move::idle(self.state, self.scale);
        mv.parts.iter_mut().zip(placed).for_each(|(parts, placed)| *parts = placed);
        let pans = mv.pans(self.game, self.state);
        mv.pad(self.game, self.state, &pans).then_some(mv)
    }
}
