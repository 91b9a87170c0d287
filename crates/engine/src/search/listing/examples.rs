//! Where the goal asks for examples: the parts of a move that a case rules out as such.
//!
//! Each group has a bit for each load. An outcome in which all the bits are ruled out has no verdict.

use oddcoin_model::puzzle::{Deal, Parts, Share, asked_in, fakes_in};

use crate::search::state::{Game, Packed, State};

pub(super) struct Examples<'a> {
    game: &'a Game<'a>,
    seeks_fake: bool,
    /// The bits that stand for no coin that may be named.
    never: u64,
    /// Where genuine coins are sought, and it is not enough that one more is found: the groups that
    /// are suspect, with their sizes.
    suspects: Vec<(usize, u32)>,
}

impl<'a> Examples<'a> {
    /// `None` for other goals, and where the bits are too few.
    pub fn new(game: &'a Game, state: &State) -> Option<Self> {
        let seeks_fake = game.question.seeks_fake()?;
        let needs_several = game.most_suspects.is_some_and(|most| state.suspects() > most + 1);
        let suspects = state.suspect_groups().filter(|_| needs_several);
        let suspects = suspects.map(|group| (group, state.groups[group].size)).collect();
        let mut examples = Self { game, seeks_fake, never: u64::MAX, suspects };
        (state.groups.len() * game.loads.len() <= u64::BITS as usize).then(|| {
            state.suspect_groups().for_each(|group| examples.never ^= examples.of_group(group));
            examples
        })
    }

    fn of_group(&self, group: usize) -> u64 {
        let loads = self.game.loads.len();
        u64::MAX >> (u64::BITS as usize - loads) << (group * loads)
    }

    #[inline]
    pub fn bit(&self, group: usize, load: Packed) -> u64 {
        let position = self.game.loads.iter().take_while(|&&it| it != load).count();
        1 << (group * self.game.loads.len() + position)
    }

    /// The bits that stand for no coin to name, once a group is placed.
    pub fn unused(&self, group: usize, parts: &Parts) -> u64 {
        let used = parts.iter().fold(0, |bits, part| bits | self.bit(group, part.load));
        self.never | self.of_group(group) & !used
    }

    /// Whether too many coins stay suspect in an outcome that rules out these bits, of which some are
    /// `unused`, even if the `parts` grow no further.
    pub fn leaves_too_many(&self, ruled_out: u64, unused: u64, parts: &[Parts]) -> bool {
        let left = self.suspects.iter().map(|&(group, size)| {
            if self.of_group(group) & !(ruled_out | unused) == 0 {
                return size;
            }
            let parts = parts[group].iter().filter(|it| ruled_out & self.bit(group, it.load) != 0);
            parts.map(|part| part.count).sum()
        });
        ruled_out != 0 && Some(left.sum()) > self.game.most_suspects && !self.suspects.is_empty()
    }

    /// A genuine coin cannot lie in a part that holds a fake. A fake must lie in such a part, and
    /// in one that is small enough to hold nothing else.
    #[inline]
    pub fn ruled_out(&self, shares: &[Share], parts: &[Parts], deal: &Deal) -> u64 {
        let mut bits = 0;
        for pick in deal.picks.iter().filter(|pick| shares[pick.share as usize].is_asked()) {
            let group = shares[pick.share as usize].group;
            let part = parts[group as usize][pick.part as usize];
            if !self.seeks_fake || part.count <= asked_in(shares, group) {
                bits |= self.bit(group as usize, part.load);
            }
        }
        if self.seeks_fake { !bits } else { bits }
    }

    /// Whether the cases of these shares rule out parts of their last group before it is placed: it
    /// holds just one of the fakes, so any of its coins can be that one, whatever its load.
    pub fn can_foresee(&self, shares: &[Share]) -> bool {
        let is_alone = |last: &Share| last.is_asked() && fakes_in(shares, last.group) == 1;
        !self.seeks_fake && shares.last().is_some_and(is_alone)
    }
}
