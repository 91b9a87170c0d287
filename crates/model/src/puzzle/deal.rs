//! Enumerates the *deals* of a pattern: the ways in which its fakes can lie among the parts of a weighing.
//!
//! All the cases of one deal give the same lean, so the outcomes of a weighing can be counted without
//! listing cases. Take two light fakes among five coins, with two coins on each pan and one left off. "One
//! fake on each pan" is a deal of 2 * 2 = 4 cases with lean 0, and "both on the left" is a deal of one case
//! with lean -2.

use smallvec::{SmallVec, smallvec};

use super::Share;
use crate::combinatorics::binomial;

/// `count` coins of one group that all have the same `load`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub count: u32,
    pub load: i64,
}

/// The parts of one group. None is empty.
pub type Parts = SmallVec<[Part; 3]>;

/// One choice within a deal: `count` fakes of the share at index `share` lie in the part at index `part` of
/// their group.
#[derive(Clone, Copy)]
pub struct Pick {
    pub share: u32,
    pub part: u32,
    pub count: u32,
    /// Running totals over the earlier picks: how many of this share's fakes they place, the number of ways
    /// to choose their coins, and what they add to the lean.
    before: (u32, u64, i64),
}

/// One way to deal a pattern's fakes to the parts of their groups.
pub struct Deal<'a> {
    pub picks: &'a [Pick],
    /// The number of cases that lie this way, or `u64::MAX` if there are more.
    pub cases: u64,
    /// What the fakes add to the lean.
    pub lean: i64,
}

impl Deal<'_> {
    /// The deal as an unsorted pattern in which each part is a group of its own. `dealt` is the original
    /// pattern, and `first_parts[g]` is the new group number of the first part of group `g`.
    #[inline]
    pub fn shares(&self, dealt: &[Share], first_parts: &[u32]) -> impl Iterator<Item = Share> {
        self.picks.iter().map(|pick| {
            let share = dealt[pick.share as usize];
            let group = first_parts[share.group as usize] + pick.part;
            Share { group, count: pick.count, ..share }
        })
    }

    /// Every lean that the deal may give when some of its fakes pass for genuine, [`Self::lean`] first.
    pub fn leans(&self, dealt: &[Share], parts: &[Parts]) -> SmallVec<[i64; 4]> {
        let mut leans: SmallVec<[i64; 4]> = smallvec![self.lean];
        for pick in self.picks.iter().filter(|it| dealt[it.share as usize].habit.may_pass()) {
            let share = dealt[pick.share as usize];
            let each = share.push() * parts[share.group as usize][pick.part as usize].load;
            for (at, passing) in itertools::iproduct!(0..leans.len(), 1..=pick.count) {
                let lean = leans[at] - each * i64::from(passing);
                if !leans.contains(&lean) {
                    leans.push(lean);
                }
            }
        }
        leans
    }
}

/// Visits every [`Deal`] of `shares`, by backtracking over a stack of picks. If a group's parts do not yet
/// hold all its coins, the deals cover only the cases whose fakes all lie in those parts.
#[inline]
pub fn for_each_deal<E>(
    shares: &[Share],
    parts: &[Parts],
    mut visit: impl FnMut(Deal) -> Result<(), E>,
) -> Result<(), E> {
    let first = Pick { share: 0, part: 0, count: 1, before: (0, 1, 0) };
    // Each pick holds at least one fake, and a share has at most one pick in each part.
    let most_picks = |share: &Share| parts[share.group as usize].len().min(share.count as usize);
    let mut picks: SmallVec<[Pick; 12]> =
        smallvec![first; 1 + shares.iter().map(most_picks).sum::<usize>()];
    let (picks, mut made) = (picks.as_mut_slice(), 0);
    loop {
        let (earlier, [next, later @ ..]) = picks.split_at_mut(made) else { return Ok(()) };
        if next.share as usize == shares.len() {
            visit(Deal { picks: earlier, cases: next.before.1, lean: next.before.2 })?;
        } else if let Some(following) = make_fit(next, earlier, shares, parts) {
            (later[0], made) = (following, made + 1);
            continue;
        }
        // Backtrack. A pick in its group's last part took all the share's remaining fakes, so it has no
        // alternative.
        let can_move = |pick: &Pick| {
            pick.part as usize + 1 < parts[shares[pick.share as usize].group as usize].len()
        };
        let Some(last) = earlier.iter().rposition(can_move) else { return Ok(()) };
        (earlier[last].count, made) = (earlier[last].count + 1, last);
    }
}

/// Advances `pick` to the first part and count that fit beside the earlier `picks` and leave room in later
/// parts for the rest of its share. Returns the first candidate for the next pick, or `None` if nothing
/// fits.
#[inline(always)]
fn make_fit(pick: &mut Pick, picks: &[Pick], shares: &[Share], parts: &[Parts]) -> Option<Pick> {
    let (Share { group, offset, habit, count }, (dealt, cases, lean)) =
        (shares[pick.share as usize], pick.before);
    let (parts, missing) = (parts[group as usize].as_slice(), count - dealt);
    let shares_group = pick.share > 0 && shares[pick.share as usize - 1].group == group;
    let free = |part: u32| {
        let of_group = |it: &&Pick| shares_group && shares[it.share as usize].group == group;
        let taken = picks.iter().rev().take_while(of_group).filter(|it| it.part == part);
        parts[part as usize].count - taken.map(|it| it.count).sum::<u32>()
    };
    loop {
        let (load, room) = (parts.get(pick.part as usize)?.load, free(pick.part));
        let (mut unplaced, mut later) = (missing, pick.part + 1..parts.len() as u32);
        while let Some(part) = later.next().filter(|_| unplaced > pick.count) {
            unplaced = unplaced.saturating_sub(free(part));
        }
        pick.count = pick.count.max(unplaced);
        if pick.count <= missing.min(room) {
            let cases = cases.saturating_mul(choose(room, pick.count));
            let lean = lean + load * habit.push(offset) * i64::from(pick.count);
            let (share, part, dealt) = match pick.count == missing {
                true => (pick.share + 1, 0, 0),
                false => (pick.share, pick.part + 1, dealt + pick.count),
            };
            return Some(Pick { share, part, count: 1, before: (dealt, cases, lean) });
        }
        (pick.part, pick.count) = (pick.part + 1, 1);
    }
}

/// A [`binomial`] that is quick for the usual sizes.
#[inline]
pub fn choose(n: u32, k: u32) -> u64 {
    let n = u64::from(n);
    match k {
        1 => n,
        2 => n * (n - 1) / 2,
        _ => binomial(n, k.into()).try_into().unwrap_or(u64::MAX),
    }
}
