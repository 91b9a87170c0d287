//! Which verdicts the cases that are left allow, and which cases stand against the others.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::puzzle::{Knowledge, Share, asked_in, case_of};
use crate::{Answer, Case, Coin, Puzzle};

impl Knowledge {
    /// An answer that is right in every case that is left.
    pub fn verdict(&self, puzzle: &Puzzle) -> Option<Answer> {
        let (question, first) = (puzzle.question(), self.examples().next()?);
        match question.seeks_fake() {
            Some(true) => puzzle.by_examples(self.surely_fake(asked_in).sorted_unstable()),
            Some(false) => puzzle.by_examples(self.suspects(Share::is_asked).sorted_unstable()),
            None if question.has_one_answer(self.shares(), |it| self.size(it)) => {
                puzzle.answer(&first)
            }
            None => None,
        }
    }

    /// A case that is left and in which the answer is wrong.
    ///
    /// Two cases of each pattern are enough to try. Where the answer gives examples, they make as
    /// many of those fake, and as few, as any case of the pattern does. Otherwise they fill each group from
    /// opposite ends, and so have the same answer only if all the pattern's cases do.
    pub fn against(&self, puzzle: &Puzzle, answer: &Answer) -> Option<Case> {
        let named = answer.examples().unwrap_or_default();
        let order = |group| self.coins_first(group, |coin| named.binary_search(&coin).is_ok());
        let extremes = |shares| [case_of(shares, order), case_of(shares, |at| order(at).rev())];
        self.shares().flat_map(extremes).find(|case| !puzzle.accepts(answer, case))
    }

    /// Cases that are left and that no one answer fits, where there is no [verdict](Self::verdict).
    ///
    /// They are two, unless the goal asks for examples. Then one case can lack an answer, or it can
    /// take many to rule out every coin; at most `most` of those are given.
    pub fn confusion(&self, puzzle: &Puzzle, most: usize) -> Vec<Case> {
        let Some(first) = self.examples().next() else { return Vec::new() };
        let Some(seeks_fake) = puzzle.question().seeks_fake() else {
            let second = puzzle.answer(&first).and_then(|its| self.against(puzzle, &its));
            return [first].into_iter().chain(second).collect();
        };
        let mut open: BTreeSet<Coin> = puzzle.coins_besides(std::iter::empty()).collect();
        let mut cases = Vec::new();
        while open.len() >= puzzle.question().examples() as usize && cases.len() < most {
            let order = |group| self.coins_first(group, |coin| open.contains(&coin) != seeks_fake);
            let tries = self.shares().map(|shares| case_of(shares, order));
            let open_fakes = |case: &Case| {
                case.iter().filter(|it| it.habit.is_asked() && open.contains(&it.coin)).count()
            };
            let best = if seeks_fake {
                tries.min_by_key(open_fakes)
            } else {
                tries.max_by_key(open_fakes)
            };
            let Some(best) = best else { break };
            open = puzzle.examples(&best).filter(|coin| open.contains(coin)).collect();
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
