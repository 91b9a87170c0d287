//! The tally of a last move, for goals that ask for *examples*: some fakes, or some genuine coins. Such
//! goals have few answers, so counting them prunes little. This tracks instead which parts of the move
//! could still supply an example.
//!
//! The coins of a part are interchangeable, so in an outcome either all of them can be named or none can.
//! Each possible part, that is, each group and load, has one bit. A case *rules out* a part if the part's
//! coins would be a wrong answer for it. If a genuine coin is sought, for example, a case with its fake on
//! the left pan rules out that part in the outcome that it shows.
//!
//! A coin is *cleared* once it is genuine in every case. A goal that asks for genuine coins is met when enough
//! are cleared, that is, when at most `Game::most_suspects` coins are still suspect.
//!
//! An outcome in which every part is ruled out has no verdict. More cases only rule out more parts, so a
//! partial move with such an outcome can be pruned.

use oddcoin_model::puzzle::{Deal, Parts, Share, asked_in, fakes_in};

use crate::search::state::{Game, Packed, State};

pub(super) struct Examples<'a> {
    game: &'a Game<'a>,
    seeks_fake: bool,
    /// The bits that stand for no part of a suspect group. Other groups hold no fake that is asked for, and
    /// their coins are cleared already, so they supply no new example.
    never: u64,
    /// The suspect groups with their sizes, if genuine coins are sought and more than one must still be
    /// cleared. Otherwise it is empty.
    suspects: Vec<(usize, u32)>,
}

impl<'a> Examples<'a> {
    /// `None` if the goal does not ask for examples, or if the possible parts need more than 64 bits.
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

    /// The bits of all the possible parts of a group.
    fn of_group(&self, group: usize) -> u64 {
        let loads = self.game.loads.len();
        u64::MAX >> (u64::BITS as usize - loads) << (group * loads)
    }

    #[inline]
    pub fn bit(&self, group: usize, load: Packed) -> u64 {
        let position = self.game.loads.iter().take_while(|&&it| it != load).count();
        1 << (group * self.game.loads.len() + position)
    }

    /// The bits that can supply no example once `group` is placed as `parts`: those of the loads that it
    /// does not use, and those in `never`.
    pub fn unused(&self, group: usize, parts: &Parts) -> u64 {
        let used = parts.iter().fold(0, |bits, part| bits | self.bit(group, part.load));
        self.never | self.of_group(group) & !used
    }

    /// Whether an outcome that rules out the bits `ruled_out` is sure to leave more suspects than the goal
    /// allows. A group counts in full if all its bits are ruled out or `unused`. Otherwise only its
    /// ruled-out `parts` so far count.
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

    /// The bits that the cases of one deal rule out.
    ///
    /// If genuine coins are sought, those are the parts that hold a fake that is asked for. If fakes are
    /// sought, a part survives only if it holds such a fake, and is small enough to consist of nothing
    /// else.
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

    /// Whether a pattern rules out parts of its last group even before that group is placed.
    ///
    /// It does if genuine coins are sought, and the group holds just one of its fakes, which is asked for.
    /// Any coin of the group can be that fake. So whichever load a part gets, the part is ruled out in the
    /// outcome that a fake with that load gives.
    pub fn can_foresee(&self, shares: &[Share]) -> bool {
        let is_alone = |last: &Share| last.is_asked() && fakes_in(shares, last.group) == 1;
        !self.seeks_fake && shares.last().is_some_and(is_alone)
    }
}
