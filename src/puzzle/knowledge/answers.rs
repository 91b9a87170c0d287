//! Which verdicts the cases that are left allow, and which cases stand against the others.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::puzzle::{Knowledge, case_of};
use crate::{Answer, Case, Coin, Puzzle};

impl Knowledge {
    /// An answer that is right in every case that is left.
    pub fn verdict(&self, puzzle: &Puzzle) -> Option<Answer> {
        let question = puzzle.goal().question();
        let example = match question.seeks_fake() {
            Some(true) => Some(self.surely_fake().min()?),
            Some(false) => {
                let suspects = self.groups.iter().flatten().copied().sorted_unstable();
                let first_gap = suspects.zip(0..).take_while(|(suspect, coin)| suspect == coin);
                Some(Some(first_gap.count() as Coin).filter(|&coin| coin < puzzle.coins())?)
            }
            None if question.has_one_answer(self.shares(), |group| self.size(group)) => None,
            None => return None,
        };
        puzzle.answer(&self.examples().next()?, example)
    }

    /// A case that is left and in which the answer is wrong.
    ///
    /// Two cases of each pattern are enough to try. Where the answer names one coin, they make that
    /// coin fake, or genuine, if any case of the pattern does. Otherwise they fill each group from
    /// opposite ends, and so have the same answer only if all the pattern's cases do.
    pub fn against(&self, puzzle: &Puzzle, answer: &Answer) -> Option<Case> {
        let order = |group| self.coins_first(group, |coin| Some(coin) == answer.example());
        let extremes = |shares| [case_of(shares, order), case_of(shares, |at| order(at).rev())];
        self.shares().flat_map(extremes).find(|case| !puzzle.accepts(answer, case))
    }

    /// Cases that are left and that no one answer fits, where there is no [verdict](Self::verdict).
    ///
    /// They are two, unless any one coin may be named. Then one case can lack an answer, or it can
    /// take many to rule out every coin; at most `most` of those are given.
    pub fn confusion(&self, puzzle: &Puzzle, most: usize) -> Vec<Case> {
        let Some(first) = self.examples().next() else { return Vec::new() };
        let Some(seeks_fake) = puzzle.goal().question().seeks_fake() else {
            let second = puzzle.answer(&first, None).and_then(|its| self.against(puzzle, &its));
            return [first].into_iter().chain(second).collect();
        };
        let mut open: BTreeSet<Coin> = (0..puzzle.coins()).collect();
        let mut cases = Vec::new();
        while !open.is_empty() && cases.len() < most {
            let order = |group| self.coins_first(group, |coin| open.contains(&coin) != seeks_fake);
            let tries = self.shares().map(|shares| case_of(shares, order));
            let open_fakes = |case: &Case| case.iter().filter(|f| open.contains(&f.coin)).count();
            let best = if seeks_fake {
                tries.min_by_key(open_fakes)
            } else {
                tries.max_by_key(open_fakes)
            };
            let Some(best) = best else { break };
            open.retain(|&coin| puzzle.is_example(coin, &best));
            cases.push(best);
        }
        cases
    }

    /// A group's coins, with the chosen ones first.
    fn coins_first(
        &self,
        group: usize,
        chosen: impl Fn(Coin) -> bool + Copy,
    ) -> impl DoubleEndedIterator<Item = Coin> {
        let coins = self.groups[group].iter().copied();
        coins.clone().filter(move |&it| chosen(it)).chain(coins.filter(move |&it| !chosen(it)))
    }
}
