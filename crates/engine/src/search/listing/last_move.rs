//! Decides whether one more weighing can solve a state, for goals with few answers such as the number of
//! fakes or any one fake. The prover and the finder call it for the last round in place of the
//! [listing](super), whose work grows quickly with the sizes of the groups. It is exact: it finds a move,
//! or proves that there is none.
//!
//! Which patterns reach an outcome depends on the size of a part only up to a *cap*, the most fakes that
//! its group can hold. With at most 2 fakes, for example, a part of 2 coins and a part of 50 can hold the
//! same numbers of fakes. A group's part sizes, each cut off at the cap, are its [`Shape`]. So this
//! searches over one shape for each group, by backtracking. The coins that a shape leaves over then go to
//! its parts that have reached the cap, so as to even out the pans.
//!
//! That needs one two-pan balance whose pans hold any equal numbers of single coins; see
//! `scope::last_move`.

use oddcoin_model::puzzle::Parts;
use oddcoin_model::run::{Halt, Meter};

use super::distinct_setups;
use super::shapes::{Shape, few_suspects, parts, summing_to_zero};
use super::tally::{Bins, Entry, Tally};
use crate::scope;
use crate::search::state::{Game, LoadedScales, Move, Pans, State, split, verdict};

/// Limits the depth of the recursion, which has one level for each group.
const MOST_GROUPS: usize = 400;

/// Whether [`last_move`] applies to the state, and some group is large enough for it to be quicker than
/// listing the moves.
pub(crate) fn has_last_move_search(game: &Game, state: &State) -> bool {
    let is_large = |(group, fakes): (usize, u32)| state.groups[group].size > 3 * fakes + 3;
    !game.names_all_fakes()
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
    // A part supplies a fake only if all its coins are fakes. So if fakes are sought, a part that the fakes
    // can fill differs from a larger one, and the cap is one higher.
    let more = u32::from(game.question.seeks_fake() == Some(true));
    let caps = state.most_fakes().into_iter().map(|fakes| (fakes + more).max(1));
    let caps = caps.take(state.placed_groups().end).collect();
    let mut search = ShapeSearch { game, state, scale: 0, tally: &tally, settled_by, caps };
    // If the goal asks for examples, most shapes fail for the same reason. So the search starts with all
    // caps at 1, and raises them only for the shapes that survive.
    let detail = if game.has_one_answer_a_case() { u32::MAX } else { 1 };
    for scale in distinct_setups(game, state) {
        search.scale = scale;
        if let Some(found) = search.refine(&[], detail, meter)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The backtracking search over shapes, on one scale.
struct ShapeSearch<'a> {
    game: &'a Game<'a>,
    state: &'a State,
    scale: u32,
    tally: &'a Tally<'a>,
    /// For each group, the tally's entries whose outcomes are known once that group has its shape.
    settled_by: Vec<Vec<&'a Entry>>,
    /// For each group, the count beyond which more coins in a part make no difference.
    caps: Vec<u32>,
}

/// A choice of one shape for each group, in the making.
struct Choice {
    /// A limit on all the caps. Shapes are *rough* while it is below the cap of some group.
    detail: u32,
    /// For each group, the shapes to try.
    options: Vec<Vec<Shape>>,
    /// The shapes of the groups so far.
    chosen: Vec<Shape>,
    /// The chosen shapes as a partial move, without the coins that they leave over.
    mv: Move,
}

impl ShapeSearch<'_> {
    fn scales(&self) -> LoadedScales<'_> {
        LoadedScales { game: self.game, setup: self.scale, pans: &[Pans::EVEN] }
    }

    /// Searches the shapes with caps of at most `detail` that agree with the `rough` shapes, which have
    /// lower caps. If `rough` is empty, it searches all of them.
    fn refine(
        &self,
        rough: &[Shape],
        detail: u32,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        let mut options = Vec::new();
        for (group, cap) in self.caps.iter().map(|&cap| cap.min(detail)).enumerate() {
            meter.spend((cap as usize + 1).saturating_pow(3))?;
            let mut shapes = Shape::all(self.state, group, cap);
            if let Some(rough) = rough.get(group) {
                shapes
                    .retain(|shape| shape.counts.map(|count| count.min(rough.cap)) == rough.counts);
            }
            options.push(shapes);
        }
        let mut mv = Move::idle(self.state, self.scale);
        mv.parts[self.state.placed_groups()].iter_mut().for_each(Parts::clear);
        let mut choice = Choice { detail, options, chosen: Vec::new(), mv };
        self.choose(&mut choice, &Bins::new(self.game), meter)
    }

    /// Tries each shape for the next group, and prunes those for which the tally shows that some outcome
    /// has no verdict.
    fn choose(
        &self,
        choice: &mut Choice,
        bins: &Bins,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        let group = choice.chosen.len();
        if group == self.caps.len() {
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

    /// Checks a choice of shapes for all the groups, and returns a move with these shapes that solves the
    /// state, if there is one.
    ///
    /// Rough shapes are a relaxation. They have all the parts of the true move, none of them larger, and
    /// only some of its cases. So if an outcome has no verdict with them, it has none in any refinement.
    fn examine(&self, choice: &Choice, meter: &mut Meter) -> Result<Option<Move>, Halt> {
        let Some(mv) = self.evened(&choice.chosen) else { return meter.spend(10).map(|()| None) };
        let is_rough = self.caps.iter().any(|&cap| cap > choice.detail);
        // If several more coins must be cleared as genuine, the actual sizes of the parts matter as well.
        let suspect_limit = self.game.most_suspects.filter(|most| self.state.suspects() > most + 1);
        let tried = if is_rough || suspect_limit.is_some() { &choice.mv } else { &mv };
        let split = split(self.state, tried, &self.scales(), meter)?;
        if split.outcomes.iter().any(|(_, outcome)| verdict(self.game, outcome).is_none()) {
            Ok(None)
        } else if is_rough {
            self.refine(&choice.chosen, choice.detail + 1, meter)
        } else if let Some(most) = suspect_limit {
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
        self.padded(shapes.iter().zip(excesses).map(|(shape, excess)| shape.with_excess(excess)))
    }

    /// The move with these parts for the placed groups, if the padding can even out its pans.
    fn padded(&self, placed: impl Iterator<Item = Parts>) -> Option<Move> {
        let mut mv = Move::idle(self.state, self.scale);
        mv.parts.iter_mut().zip(placed).for_each(|(parts, placed)| *parts = placed);
        let pans = mv.pans(self.game, self.state);
        mv.pad(self.game, self.state, &pans).then_some(mv)
    }
}
