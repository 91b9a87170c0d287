//! The shapes over which `last_move.rs` searches, and how they become actual moves.
//!
//! A group's *shape* in a weighing is the size of each of its three parts, cut off at a cap beyond which
//! more coins make no difference. A part that has reached the cap is *full*, and the coins that the shape
//! leaves over may go to any full parts. For example, with 10 coins and a cap of 2, the shape (2, 1, 2)
//! leaves 5 coins over. It stands for all the moves with one coin on the right pan, and at least 2 both on
//! the left pan and off the scale.
//!
//! The functions here distribute the left-over coins so that the pans come out even. They find a way
//! whenever there is one, so a refutation may rely on their failure.

use itertools::{Itertools, iproduct};
use oddcoin_model::puzzle::{Part, Parts};
use oddcoin_model::run::{Halt, Meter};

use crate::search::state::State;

/// The loads of the three parts: the left pan, the right pan and off the scale.
const LOADS: [i64; 3] = [1, -1, 0];

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The coins on the left pan, on the right pan and off the scale.
    pub counts: [u32; 3],
    /// The count at which a part is full.
    pub cap: u32,
    /// The number of the group's coins that are not in `counts`.
    left_over: u32,
}

impl Shape {
    /// All the shapes of a group for this cap. Coins without uses left stay off the scale.
    pub fn all(state: &State, group: usize, cap: u32) -> Vec<Self> {
        let group = state.groups[group];
        let on_a_pan = 0..=if group.kind.uses == 0 { 0 } else { cap };
        let shapes = iproduct!(on_a_pan.clone(), on_a_pan, 0..=cap).filter_map(|counts| {
            let counts: [u32; 3] = counts.into();
            let left_over = group.size.checked_sub(counts.iter().sum())?;
            (left_over == 0 || counts.contains(&cap)).then_some(Self { counts, cap, left_over })
        });
        shapes.collect()
    }

    fn is_full(&self, part: usize) -> bool {
        self.counts[part] == self.cap
    }

    fn size(&self) -> u32 {
        self.counts.iter().sum::<u32>() + self.left_over
    }

    /// The fewest coins that the selected `parts` can hold together, once the left-over coins are
    /// distributed.
    fn fewest_in(&self, parts: [bool; 3]) -> u32 {
        let takes_all = (0..3).all(|part| parts[part] || !self.is_full(part));
        coins_in(self.counts, parts) + self.left_over * u32::from(takes_all)
    }

    /// The sizes of the three parts, for every way to distribute the left-over coins.
    fn distributions(&self) -> impl Iterator<Item = [u32; 3]> {
        let up_to = move |part, coins| 0..=if self.is_full(part) { coins } else { 0 };
        let all = up_to(0, self.left_over).flat_map(move |left| {
            let rest = self.left_over - left;
            up_to(1, rest).map(move |right| [left, right, rest - right])
        });
        all.filter(|more| more[2] == 0 || self.is_full(2)).map(|more| added(self.counts, more))
    }

    /// The values that the count on the left pan less that on the right can take, as (least, most, step).
    /// The step is 2 if the left-over coins must all go on the pans, since moving one across changes the
    /// difference by 2.
    pub fn excess(&self) -> (i64, i64, i64) {
        let loads = || (0..3).filter(|&part| self.is_full(part)).map(|part| LOADS[part]);
        let with = |load: Option<i64>| {
            let fixed = i64::from(self.counts[0]) - i64::from(self.counts[1]);
            fixed + load.unwrap_or(0) * i64::from(self.left_over)
        };
        (with(loads().min()), with(loads().max()), if self.is_full(2) { 1 } else { 2 })
    }

    /// The parts, with the left-over coins distributed so that the left pan has `excess` coins more than
    /// the right. That must be one of the values that [`Self::excess`] allows.
    pub fn with_excess(&self, excess: i64) -> Parts {
        let shift = excess - (i64::from(self.counts[0]) - i64::from(self.counts[1]));
        let even = i64::from(self.left_over) - shift.abs();
        let (on_each_pan, off) = if self.is_full(2) { (0, even) } else { (even / 2, 0) };
        let extra = [shift.max(0) + on_each_pan, (-shift).max(0) + on_each_pan, off];
        parts(std::array::from_fn(|part| self.counts[part] + extra[part] as u32))
    }
}

/// The parts with these counts on the left pan, on the right pan and off the scale, without the empty ones.
pub(super) fn parts(counts: [u32; 3]) -> Parts {
    let parts = counts.into_iter().zip(LOADS).map(|(count, load)| Part { count, load });
    parts.filter(|part| part.count > 0).collect()
}

/// One value from each range of (least, most, step), if some such values add up to 0.
pub(super) fn summing_to_zero(ranges: &[(i64, i64, i64)]) -> Option<Vec<i64>> {
    let mut values: Vec<i64> = ranges.iter().map(|range| range.0).collect();
    let mut lacking = -values.iter().sum::<i64>();
    // All values start at their least and are raised greedily. The ranges with a step of 2 go first, which
    // leaves those with a step of 1 to make up an odd remainder.
    for step in [2, 1] {
        for (value, &(least, most, _)) in values.iter_mut().zip(ranges).filter(|(_, r)| r.2 == step)
        {
            let raise = (most - least).min(lacking.max(0) / step * step);
            (*value, lacking) = (*value + raise, lacking - raise);
        }
    }
    (lacking == 0).then_some(values)
}

/// Distributes the left-over coins so that the `padding` can even out the pans, and at most `most` coins
/// stay suspect in each of the `outcomes`. The outcomes have one group for each non-empty part of the
/// shapes. The result has the parts of each group, or is `None` if there is no such way.
///
/// This is dynamic programming over the groups, as for a knapsack problem.
pub(super) fn few_suspects<'a>(
    shapes: &[Shape],
    outcomes: impl Iterator<Item = &'a State>,
    most: u32,
    padding: u32,
    meter: &mut Meter,
) -> Result<Option<Vec<Parts>>, Halt> {
    let parts = iproduct!(0..shapes.len(), 0..3).filter(|&(at, part)| shapes[at].counts[part] > 0);
    let (parts, mut is_suspect) = (parts.collect_vec(), vec![[[false; 3]; 3]; shapes.len()]);
    for (outcome, state) in outcomes.enumerate() {
        for (group, part) in state.suspect_groups().map(|at| parts[at]) {
            is_suspect[group][outcome][part] = true;
        }
    }
    // The totals that the groups so far can reach, each with one choice of part sizes that reaches it. A
    // total is the number of suspects in each outcome, and the excess of the left pan.
    let mut reached = vec![(([0; 3], 0), Vec::new())];
    let least = |group: usize| is_suspect[group].map(|it| shapes[group].fewest_in(it));
    for (group, shape) in shapes.iter().enumerate() {
        let later = group + 1..shapes.len();
        let to_come = later.clone().map(least).fold([0; 3], added);
        let reach: i64 = shapes[later].iter().map(|it| i64::from(it.size())).sum();
        let mut next = rustc_hash::FxHashMap::default();
        for counts in shape.distributions() {
            meter.spend(2 + 2 * reached.len())?;
            let own = is_suspect[group].map(|parts| coins_in(counts, parts));
            for ((suspects, excess), earlier) in &reached {
                let suspects = added(*suspects, own);
                let excess = excess + i64::from(counts[0]) - i64::from(counts[1]);
                if added(suspects, to_come).iter().all(|&it| it <= most)
                    && excess.abs() <= reach + i64::from(padding)
                {
                    let way = || [&earlier[..], &[counts]].concat();
                    next.entry((suspects, excess)).or_insert_with(way);
                }
            }
        }
        reached = next.into_iter().sorted_unstable().collect();
    }
    Ok(reached.pop().map(|(_, all)| all.into_iter().map(self::parts).collect()))
}

fn added(a: [u32; 3], b: [u32; 3]) -> [u32; 3] {
    std::array::from_fn(|at| a[at] + b[at])
}

fn coins_in(counts: [u32; 3], parts: [bool; 3]) -> u32 {
    counts.into_iter().zip(parts).map(|(count, is_in)| count * u32::from(is_in)).sum()
}
