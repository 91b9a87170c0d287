//! The refuter: a search through all codes of one length, weighing by weighing and coin by coin.
//!
//! It tries small loads first, so a plan that it finds takes few coins from the bags. It is cut
//! short by [`room`], by [`pairs`] and by symmetry.
//!
//! # Symmetry
//!
//! Rank the loads as 0, 1, -1, 2, -2, ..., and read a code column by column. Renaming
//! interchangeable coins, swapping the pans of a weighing and exchanging two weighings all turn a
//! right code into a right code. So does emptying a weighing that tells nothing. The search needs
//! only the right code that comes first in dictionary order, which none of those changes improves:
//!
//! - A weighing is empty, or its results differ within some block that is still open.
//! - Among interchangeable coins with the same word so far, the ranks rise.
//! - No later weighing, with its pans either way and its ranks sorted like that, comes before an
//!   earlier one whose place it could take.

mod pairs;
mod room;

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use oddcoin_model::run::Meter;

use super::code::{Code, Column, Slot, ranked_load};
use super::instance::Instance;
use super::partition::Partition;
use crate::finding::Ruling;
use room::{Ahead, Room};

/// The limit on coins times weighings, which is the depth of the recursion.
const MOST_CELLS: usize = 10_000;

/// A search is taken up again after the last weighing of this index that it has closed.
const MARKED_INDEX: usize = 2;

/// How far the search for so many rounds has come.
#[derive(Default)]
pub(super) struct Bookmark {
    rounds: u32,
    /// The starts of codes that lead nowhere, which are the first ones in its order.
    closed: u64,
    /// The starts that it has met in this turn.
    met: u64,
}

/// Looks for a code of at most so many rounds.
pub(super) fn search(
    instance: &Instance,
    rounds: u32,
    bookmark: &mut Bookmark,
    mut meter: Meter,
) -> Ruling<Code> {
    let closed = if bookmark.rounds == rounds { bookmark.closed } else { 0 };
    *bookmark = Bookmark { rounds, closed, met: 0 };
    let Some(partition) = Partition::start(instance) else { return Ruling::Open };
    for slots in instance.layouts(rounds) {
        if slots.len() * instance.width > MOST_CELLS {
            return Ruling::Open;
        }
        let mut search = Search::new(instance, &slots, bookmark, &mut meter);
        if let Break(ruling) = search.weighing(0, &partition) {
            return ruling;
        }
    }
    Ruling::Refuted
}

struct Search<'a, 'w> {
    instance: &'a Instance<'a>,
    bookmark: &'a mut Bookmark,
    meter: &'a mut Meter<'w>,
    ahead: Ahead<'a>,
    /// The coins in the order in which they are placed, group by group.
    order: Vec<usize>,
    columns: Vec<Column>,
    /// For each weighing and place in the order: whether that coin is interchangeable with the one
    /// before, and has the same word so far.
    is_twin: Vec<Vec<bool>>,
}

/// A weighing whose coins are being placed.
struct Draft<'a> {
    index: usize,
    partition: &'a Partition,
    room: Room,
    /// For each coin, the most that may still be taken from its bag.
    stock: Vec<i32>,
    /// For each place in the order, the stock of the coins after it.
    stock_after: Vec<i64>,
}

impl<'a, 'w> Search<'a, 'w> {
    fn new(
        instance: &'a Instance,
        slots: &'a [Slot],
        bookmark: &'a mut Bookmark,
        meter: &'a mut Meter<'w>,
    ) -> Self {
        let groups = instance.puzzle.groups().iter();
        let coins = groups.flat_map(|group| {
            let useful = group.coins().take_while(|&coin| (coin as usize) < instance.width);
            useful.enumerate().map(|(place, coin)| (coin as usize, place > 0))
        });
        let (order, is_twin): (Vec<_>, Vec<_>) = coins.unzip();
        Self {
            instance,
            bookmark,
            meter,
            ahead: Ahead::new(instance, slots, &order),
            order,
            columns: slots.iter().map(|&slot| Column::empty(slot, instance.width)).collect(),
            is_twin: vec![is_twin; slots.len() + 1],
        }
    }

    fn spend(&mut self, steps: usize) -> ControlFlow<Ruling<Code>> {
        if self.meter.spend(steps).is_ok() { Continue(()) } else { Break(Ruling::Open) }
    }

    /// Tries every way to go on with the weighing of this index.
    fn weighing(&mut self, index: usize, partition: &Partition) -> ControlFlow<Ruling<Code>> {
        if partition.are_settled() {
            return Break(Ruling::Solved(Code::new(self.columns[..index].iter().cloned())));
        }
        self.spend(4 * (partition.size() + self.order.len()))?;
        let Some(room) = self.ahead.room(index, partition) else { return Continue(()) };
        if self.is_hopeless(index, partition) {
            return Continue(());
        }
        let stock = (0..self.order.len()).map(|coin| self.stock(index, coin)).collect_vec();
        let total: i64 = stock.iter().copied().map(i64::from).sum();
        let stock_after = self.order.iter().scan(total, |rest, &coin| {
            *rest -= i64::from(stock[coin]);
            Some(*rest)
        });
        let stock_after = stock_after.collect();
        self.place(&mut Draft { index, partition, room, stock, stock_after }, 0, [0, 0])
    }

    /// Whether the pairs of hypotheses rule out what their volumes alone do not.
    fn is_hopeless(&self, index: usize, partition: &Partition) -> bool {
        let (scales, rules) = (self.instance.puzzle.scales(), self.instance.puzzle.rules());
        if scales.broken == 0 && scales.at_once() == 1 && rules.uses.is_none() {
            return false;
        }
        let remaining = self.columns[index..].iter().map(|column| column.slot).collect_vec();
        let rounds = remaining.iter().map(|slot| slot.round).dedup().count();
        let per_round = scales.at_once().min(rules.take) as usize;
        let chances = |coin| rounds.min(self.uses_left(index, coin) as usize) * per_round;
        let chances = (0..self.order.len()).map(chances).collect_vec();
        pairs::some_cannot_part(self.instance, partition, &remaining, &chances)
    }

    /// The rounds in which a coin may still take part, counting that of this index.
    fn uses_left(&self, index: usize, coin: usize) -> u32 {
        let holding = self.columns[..index].iter().filter(|column| column.loads[coin] != 0);
        let rounds = holding.map(|column| column.slot.round).dedup();
        let earlier = rounds.filter(|&round| round < self.columns[index].slot.round);
        self.instance.uses() - earlier.count() as u32
    }

    /// The most of this bag that the rules allow in the weighing of this index.
    fn stock(&self, index: usize, coin: usize) -> i32 {
        if self.uses_left(index, coin) == 0 {
            return 0;
        }
        let round = self.columns[index].slot.round;
        let in_round = self.columns[..index].iter().filter(|column| column.slot.round == round);
        let taken: i32 = in_round.map(|column| column.loads[coin].abs()).sum();
        self.instance.take.min(self.instance.puzzle.rules().take as i32 - taken)
    }

    fn rank(&self, load: i32) -> i32 {
        if self.instance.kind.has_two_pans() { 2 * load.abs() - i32::from(load > 0) } else { load }
    }

    /// Tries every load for the coin at this place, with so many coins on the pans already.
    fn place(
        &mut self,
        draft: &mut Draft,
        place: usize,
        pans: [i64; 2],
    ) -> ControlFlow<Ruling<Code>> {
        let index = draft.index;
        let Some(&coin) = self.order.get(place) else { return self.finish(draft) };
        let twin = self.is_twin[index][place].then(|| self.order[place - 1]);
        let first = twin.map_or(0, |twin| self.rank(self.columns[index].loads[twin]));
        for rank in first..=draft.stock[coin] * (1 + i32::from(self.instance.kind.has_two_pans())) {
            self.spend(2)?;
            let load = ranked_load(rank.into(), self.instance.kind.has_two_pans()) as i32;
            let pans = [pans[0] + i64::from(load.max(0)), pans[1] - i64::from(load.min(0))];
            let stays_unequal = self.instance.needs_equal_pans
                && (pans[0] - pans[1]).abs() > draft.stock_after[place];
            if stays_unequal || pans[0].max(pans[1]) > self.instance.pan() {
                continue;
            }
            self.columns[index].loads[coin] = load;
            let mark = draft.room.mark();
            let fits = draft.room.admit(self.instance, &self.columns[index], place);
            self.spend(2 * (draft.room.mark() - mark))?;
            if fits {
                self.place(draft, place + 1, pans)?;
            }
            draft.room.rewind(mark);
        }
        Continue(())
    }

    /// Goes on from a weighing whose coins are all placed.
    fn finish(&mut self, draft: &Draft) -> ControlFlow<Ruling<Code>> {
        let index = draft.index;
        self.spend(self.order.len())?;
        if index + 1 < self.columns.len() && (0..=index).any(|earlier| self.beats(index, earlier)) {
            return Continue(());
        }
        if index != MARKED_INDEX {
            return self.follow(draft);
        }
        self.bookmark.met += 1;
        if self.bookmark.met > self.bookmark.closed {
            self.follow(draft)?;
            self.bookmark.closed = self.bookmark.met;
        }
        Continue(())
    }

    /// Splits the cases by such a weighing, and tries the next ones.
    fn follow(&mut self, draft: &Draft) -> ControlFlow<Ruling<Code>> {
        let index = draft.index;
        self.spend(2 * draft.partition.size())?;
        let column = &self.columns[index];
        if !column.is_empty() && !draft.partition.disagree_on(self.instance, column) {
            return Continue(());
        }
        let Some(partition) = draft.partition.split(self.instance, column, self.meter.watch) else {
            return Break(Ruling::Open);
        };
        for (place, pair) in (1..).zip(self.order.windows(2)) {
            self.is_twin[index + 1][place] =
                self.is_twin[index][place] && column.loads[pair[0]] == column.loads[pair[1]];
        }
        self.weighing(index + 1, &partition)
    }

    /// Whether a weighing could stand in the place of an earlier one, and make an earlier code.
    fn beats(&self, later: usize, earlier: usize) -> bool {
        let (slot, wanted) = (self.columns[later].slot, self.columns[earlier].slot);
        // Rounds are exchanged whole, which leaves the earlier columns alone only from a round's
        // start. Single weighings may change scales only if no scale is broken.
        let starts_round = earlier == 0 || self.columns[earlier - 1].slot.round != wanted.round;
        let may_move = (slot.round == wanted.round || starts_round)
            && (slot.scale == wanted.scale || self.instance.puzzle.scales().broken == 0);
        let ranks = |index: usize, sign: i32| {
            self.order.iter().map(move |&coin| self.rank(sign * self.columns[index].loads[coin]))
        };
        let comes_first = |sign: i32| {
            let mut moved = ranks(later, sign).collect_vec();
            let mut is_twin = self.is_twin[earlier][1..].iter();
            moved.chunk_by_mut(|_, _| is_twin.next() == Some(&true)).for_each(<[_]>::sort_unstable);
            moved.into_iter().lt(ranks(earlier, 1))
        };
        may_move && (comes_first(1) || self.instance.kind.has_two_pans() && comes_first(-1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use oddcoin_model::run::Watch;
    use oddcoin_model::{Fakes, Options, Puzzle};

    #[test]
    fn a_search_in_short_turns_ends_as_one_in_a_single_turn_does() {
        let (watch, mut most_turns) = (&Watch::new(&Options::default()), 0);
        for (coins, fakes, rounds) in [(6, 3, 4), (7, 3, 4), (7, 3, 5), (6, 6, 5), (8, 2, 4)] {
            let puzzle = Puzzle::builder(coins).fakes(Fakes::between(0, fakes).light());
            let puzzle = puzzle.fixed(true).build().unwrap();
            let instance = &Instance::new(&puzzle).unwrap();
            let whole = search(instance, rounds, &mut Bookmark::default(), Meter::unlimited(watch));
            let bookmark = &mut Bookmark::default();
            let turn =
                |turn: u64| search(instance, rounds, bookmark, Meter::new(watch, 2_000 * turn));
            let (turns, ruling) =
                (1..).map(turn).find_position(|it| !matches!(it, Ruling::Open)).unwrap();
            assert_eq!(matches!(ruling, Ruling::Refuted), matches!(whole, Ruling::Refuted));
            most_turns = most_turns.max(turns);
        }
        assert!(most_turns > 3, "{most_turns}");
    }
}
