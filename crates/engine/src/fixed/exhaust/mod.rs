//! An exhaustive backtracking search through all codes of one length. It either finds a plan, or proves
//! that none of that length exists. It is an entry in the portfolio of `entries`, and the construction for
//! one fake uses it too.
//!
//! It chooses the weighings in order, and within a weighing the load of one coin after another. It tries
//! small loads first, so a plan that it finds tends to take few coins from the bags. After each weighing it
//! splits the [`Partition`] of the hypotheses, and it has a plan when no block is left open. It prunes by
//! counting ([`room`]), by pairs that cannot be separated ([`pairs`]), and by symmetry.
//!
//! # Symmetry breaking
//!
//! Rank the loads in the order 0, 1, -1, 2, -2, ..., and compare codes lexicographically, column by column.
//! Renaming interchangeable coins, swapping the pans of a weighing and exchanging two weighings (where
//! their rounds and scales allow it) all turn a right code into a right code. So does emptying a weighing
//! that tells nothing. If there is a right code at all, there is a least one, the *lex-leader*, and none of
//! those changes makes it smaller. So the search may skip every code that lacks one of these properties:
//!
//! - Each weighing is empty, or its results differ within some block that is still open.
//! - Among interchangeable coins with the same word so far, the ranks in the next weighing never decrease.
//! - No weighing would come before itself or an earlier one whose place it could take, if it were moved
//!   there with its pans either way round and its ranks sorted as in the previous point.

mod pairs;
mod room;

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use oddcoin_model::run::Meter;

use super::code::{Code, Column, Slot, ranked_load};
use super::instance::Instance;
use super::partition::Partition;
use crate::finding::Ruling;
use room::{Lookahead, Room};

/// The limit on coins times weighings, which is the depth of the recursion.
const MOST_CELLS: usize = 10_000;

/// The search records its progress at the weighing of this index, counted from 0. A *prefix* is a choice of
/// all the weighings up to and including that one.
const BOOKMARK_INDEX: usize = 2;

/// Lets a search that ran out of steps resume in a later turn. The search always meets the prefixes in the
/// same order, so it is enough to count those that it has refuted, and to skip that many the next time.
#[derive(Default)]
pub(super) struct Bookmark {
    /// The length that was searched. The counts hold for no other.
    rounds: u32,
    /// The number of prefixes, from the first on, that are known to lead to no plan.
    closed: u64,
    /// The number of prefixes met in this turn, skipped ones included.
    met: u64,
}

/// Finds a code of at most `rounds` rounds, or refutes that length by searching every layout of the
/// weighings on the scales. The ruling is open if the steps or the time run out, or if the puzzle is too
/// large.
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

/// The search within one layout. Its methods return `Continue` if they found no plan and the search should
/// backtrack, and `Break` with the ruling if it is over.
struct Search<'a, 'w> {
    instance: &'a Instance<'a>,
    bookmark: &'a mut Bookmark,
    meter: &'a mut Meter<'w>,
    lookahead: Lookahead<'a>,
    /// The coins in the order in which they are placed, group by group.
    order: Vec<usize>,
    columns: Vec<Column>,
    /// For each weighing and place in the order: whether that coin is interchangeable with the one
    /// before, and has the same word so far.
    is_twin: Vec<Vec<bool>>,
}

/// A weighing whose coins are being given their loads.
struct PartialWeighing<'a> {
    index: usize,
    /// The blocks that are open before this weighing.
    partition: &'a Partition,
    room: Room,
    /// For each coin, the most that may still be taken from its bag.
    stock: Vec<i32>,
    /// For each place in the order, the total stock of the coins after it. That is the largest difference
    /// between the pans that can still be evened out.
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
            lookahead: Lookahead::new(instance, slots, &order),
            order,
            columns: slots.iter().map(|&slot| Column::empty(slot, instance.width)).collect(),
            is_twin: vec![is_twin; slots.len() + 1],
        }
    }

    fn spend(&mut self, steps: usize) -> ControlFlow<Ruling<Code>> {
        if self.meter.spend(steps).is_ok() { Continue(()) } else { Break(Ruling::Open) }
    }

    /// Tries every way to complete the code from the weighing at `index` on. `partition` is what the
    /// earlier weighings leave open.
    fn weighing(&mut self, index: usize, partition: &Partition) -> ControlFlow<Ruling<Code>> {
        if partition.is_settled() {
            return Break(Ruling::Solved(Code::new(self.columns[..index].iter().cloned())));
        }
        self.spend(4 * (partition.size() + self.order.len()))?;
        let Some(room) = self.lookahead.room(index, partition) else { return Continue(()) };
        if self.has_inseparable_pair(index, partition) {
            return Continue(());
        }
        let stock = (0..self.order.len()).map(|coin| self.stock(index, coin)).collect_vec();
        let total: i64 = stock.iter().copied().map(i64::from).sum();
        let stock_after = self.order.iter().scan(total, |rest, &coin| {
            *rest -= i64::from(stock[coin]);
            Some(*rest)
        });
        let stock_after = stock_after.collect();
        self.place(&mut PartialWeighing { index, partition, room, stock, stock_after }, 0, [0, 0])
    }

    /// Whether [`pairs`] finds two hypotheses that the remaining weighings cannot separate. It is asked
    /// only with broken scales, several scales at once or limited uses, where it can add to what [`room`]
    /// sees.
    fn has_inseparable_pair(&self, index: usize, partition: &Partition) -> bool {
        let (scales, rules) = (self.instance.puzzle.scales(), self.instance.puzzle.rules());
        if scales.broken == 0 && scales.at_once() == 1 && rules.uses.is_none() {
            return false;
        }
        let remaining = self.columns[index..].iter().map(|column| column.slot).collect_vec();
        let rounds = remaining.iter().map(|slot| slot.round).dedup().count();
        let per_round = scales.at_once().min(rules.take) as usize;
        let weighings_left = |coin| rounds.min(self.uses_left(index, coin) as usize) * per_round;
        let weighings_left = (0..self.order.len()).map(weighings_left).collect_vec();
        pairs::some_are_inseparable(self.instance, partition, &remaining, &weighings_left)
    }

    /// The number of rounds in which a coin may still take part, including the round of the weighing at
    /// `index`.
    fn uses_left(&self, index: usize, coin: usize) -> u32 {
        let holding = self.columns[..index].iter().filter(|column| column.loads[coin] != 0);
        let rounds = holding.map(|column| column.slot.round).dedup();
        let earlier = rounds.filter(|&round| round < self.columns[index].slot.round);
        self.instance.uses() - earlier.count() as u32
    }

    /// The most coins of this bag that the rules allow in the weighing at `index`.
    fn stock(&self, index: usize, coin: usize) -> i32 {
        if self.uses_left(index, coin) == 0 {
            return 0;
        }
        let round = self.columns[index].slot.round;
        let in_round = self.columns[..index].iter().filter(|column| column.slot.round == round);
        let taken: i32 = in_round.map(|column| column.loads[coin].abs()).sum();
        self.instance.take.min(self.instance.puzzle.rules().take as i32 - taken)
    }

    /// The position of a load in the order in which loads are tried. It is the inverse of [`ranked_load`].
    fn rank(&self, load: i32) -> i32 {
        if self.instance.kind.has_two_pans() { 2 * load.abs() - i32::from(load > 0) } else { load }
    }

    /// Tries every load for the coin at `place` in the order, and goes on to the next coin. `pans` counts
    /// the coins that are already on the left and on the right pan.
    fn place(
        &mut self,
        partial: &mut PartialWeighing,
        place: usize,
        pans: [i64; 2],
    ) -> ControlFlow<Ruling<Code>> {
        let index = partial.index;
        let Some(&coin) = self.order.get(place) else { return self.finish(partial) };
        let twin = self.is_twin[index][place].then(|| self.order[place - 1]);
        let first = twin.map_or(0, |twin| self.rank(self.columns[index].loads[twin]));
        for rank in first..=partial.stock[coin] * (1 + i32::from(self.instance.kind.has_two_pans()))
        {
            self.spend(2)?;
            let load = ranked_load(rank.into(), self.instance.kind.has_two_pans()) as i32;
            let pans = [pans[0] + i64::from(load.max(0)), pans[1] - i64::from(load.min(0))];
            let stays_unequal = self.instance.needs_equal_pans
                && (pans[0] - pans[1]).abs() > partial.stock_after[place];
            if stays_unequal || pans[0].max(pans[1]) > self.instance.pan() {
                continue;
            }
            self.columns[index].loads[coin] = load;
            let mark = partial.room.mark();
            let fits = partial.room.admit(self.instance, &self.columns[index], place);
            self.spend(2 * (partial.room.mark() - mark))?;
            if fits {
                self.place(partial, place + 1, pans)?;
            }
            partial.room.rewind(mark);
        }
        Continue(())
    }

    /// Takes a weighing whose coins all have their loads, and follows it unless symmetry or the bookmark
    /// lets it be skipped.
    fn finish(&mut self, partial: &PartialWeighing) -> ControlFlow<Ruling<Code>> {
        let index = partial.index;
        self.spend(self.order.len())?;
        if index + 1 < self.columns.len()
            && (0..=index).any(|earlier| self.should_precede(index, earlier))
        {
            return Continue(());
        }
        if index != BOOKMARK_INDEX {
            return self.follow(partial);
        }
        self.bookmark.met += 1;
        if self.bookmark.met > self.bookmark.closed {
            self.follow(partial)?;
            self.bookmark.closed = self.bookmark.met;
        }
        Continue(())
    }

    /// Splits the blocks by a complete weighing, and goes on to the next weighing. A weighing that is not
    /// empty but tells nothing is skipped.
    fn follow(&mut self, partial: &PartialWeighing) -> ControlFlow<Ruling<Code>> {
        let index = partial.index;
        self.spend(2 * partial.partition.size())?;
        let column = &self.columns[index];
        if !column.is_empty() && !partial.partition.disagree_on(self.instance, column) {
            return Continue(());
        }
        let Some(partition) = partial.partition.split(self.instance, column, self.meter.watch)
        else {
            return Break(Ruling::Open);
        };
        for (place, pair) in (1..).zip(self.order.windows(2)) {
            self.is_twin[index + 1][place] =
                self.is_twin[index][place] && column.loads[pair[0]] == column.loads[pair[1]];
        }
        self.weighing(index + 1, &partition)
    }

    /// Whether moving the weighing at `later` to the position `earlier` would give a lexicographically
    /// smaller code, so that this code is not the lex-leader. If the two are equal, it tests swapping the
    /// pans.
    fn should_precede(&self, later: usize, earlier: usize) -> bool {
        let (slot, wanted) = (self.columns[later].slot, self.columns[earlier].slot);
        // A weighing can move to another round only by exchanging the two rounds whole. That leaves the
        // columns before `earlier` unchanged only if `earlier` starts its round. A weighing can move to
        // another scale only if no scale is broken.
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
