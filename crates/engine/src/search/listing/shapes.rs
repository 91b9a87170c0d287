//! A group's *shape* in a weighing: the size of each part, up to the most that makes a difference. The
//! coins that it leaves over are dealt to its full parts.

use itertools::{Itertools, iproduct};
use oddcoin_model::puzzle::{Part, Parts};
use oddcoin_model::run::{Halt, Meter};

use crate::search::state::State;

const LOADS: [i64; 3] = [1, -1, 0];

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The coins on the left pan, on the right pan and off the scale.
    pub counts: [u32; 3],
    /// The count from which on a part may take more coins without any effect.
    pub full: u32,
    left_over: u32,
}

impl Shape {
    pub fn all(state: &State, group: usize, full: u32) -> Vec<Self> {
        let group = state.groups[group];
        let on_a_pan = 0..=if group.kind.uses == 0 { 0 } else { full };
        let shapes = iproduct!(on_a_pan.clone(), on_a_pan, 0..=full).filter_map(|counts| {
            let counts: [u32; 3] = counts.into();
            let left_over = group.size.checked_sub(counts.iter().sum())?;
            (left_over == 0 || counts.contains(&full)).then_some(Self { counts, full, left_over })
        });
        shapes.collect()
    }

    fn is_full(&self, part: usize) -> bool {
        self.counts[part] == self.full
    }

    fn size(&self) -> u32 {
        self.counts.iter().sum::<u32>() + self.left_over
    }

    /// The fewest coins that these parts can end up with.
    fn fewest_in(&self, parts: [bool; 3]) -> u32 {
        let takes_all = (0..3).all(|part| parts[part] || !self.is_full(part));
        coins_in(self.counts, parts) + self.left_over * u32::from(takes_all)
    }

    /// The sizes of the parts, for every way to deal the coins that are left over.
    fn dealings(&self) -> impl Iterator<Item = [u32; 3]> {
        let up_to = move |part, coins| 0..=if self.is_full(part) { coins } else { 0 };
        let all = up_to(0, self.left_over).flat_map(move |left| {
            let rest = self.left_over - left;
            up_to(1, rest).map(move |right| [left, right, rest - right])
        });
        all.filter(|more| more[2] == 0 || self.is_full(2)).map(|more| added(self.counts, more))
    }

    /// The least and the most by which the left pan can be fuller, and the step between the
    /// values: 2 if the coins left over must all go on the pans.
    pub fn excess(&self) -> (i64, i64, i64) {
        let loads = || (0..3).filter(|&part| self.is_full(part)).map(|part| LOADS[part]);
        let with = |load: Option<i64>| {
            let fixed = i64::from(self.counts[0]) - i64::from(self.counts[1]);
            fixed + load.unwrap_or(0) * i64::from(self.left_over)
        };
        (with(loads().min()), with(loads().max()), if self.is_full(2) { 1 } else { 2 })
    }

    /// The parts, with the coins left over dealt so that the left pan is fuller by `excess`.
    pub fn dealt(&self, excess: i64) -> Parts {
        let shift = excess - (i64::from(self.counts[0]) - i64::from(self.counts[1]));
        let even = i64::from(self.left_over) - shift.abs();
        let (on_each_pan, off) = if self.is_full(2) { (0, even) } else { (even / 2, 0) };
        let extra = [shift.max(0) + on_each_pan, (-shift).max(0) + on_each_pan, off];
        parts(std::array::from_fn(|part| self.counts[part] + extra[part] as u32))
    }
}

pub(super) fn parts(counts: [u32; 3]) -> Parts {
    let parts = counts.into_iter().zip(LOADS).map(|(count, load)| Part { count, load });
    parts.filter(|part| part.count > 0).collect()
}

/// One value from each range of (least, most, step), if some such values add up to 0.
pub(super) fn summing_to_zero(ranges: &[(i64, i64, i64)]) -> Option<Vec<i64>> {
    let mut values: Vec<i64> = ranges.iter().map(|range| range.0).collect();
    let mut lacking = -values.iter().sum::<i64>();
    // The coarse ranges go first, which leaves the fine ones to make up any odd rest.
    for step in [2, 1] {
        for (value, &(least, most, _)) in values.iter_mut().zip(ranges).filter(|(_, r)| r.2 == step)
        {
            let raise = (most - least).min(lacking.max(0) / step * step);
            (*value, lacking) = (*value + raise, lacking - raise);
        }
    }
    (lacking == 0).then_some(values)
}

/// Deals the coins that the shapes leave over so that the `padding` evens out the pans, and no more
/// than `most` stay suspect in any of the `outcomes`. Those have a group for each part of the shapes.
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
    // The sums so far, as the suspects in each outcome and the excess, each with a way to reach it.
    let mut reached = vec![(([0; 3], 0), Vec::new())];
    let least = |group: usize| is_suspect[group].map(|it| shapes[group].fewest_in(it));
    for (group, shape) in shapes.iter().enumerate() {
        let later = group + 1..shapes.len();
        let to_come = later.clone().map(least).fold([0; 3], added);
        let reach: i64 = shapes[later].iter().map(|it| i64::from(it.size())).sum();
        let mut next = rustc_hash::FxHashMap::default();
        for counts in shape.dealings() {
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
