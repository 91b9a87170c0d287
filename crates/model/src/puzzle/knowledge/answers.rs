//! Finds a verdict that is right in all remaining cases, or cases that show that a verdict is wrong.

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

    /// A remaining case in which `answer` is wrong, if there is one.
    ///
    /// It is enough to try two extreme cases of each pattern. If the answer names examples, one case makes
    /// as many of the named coins fake as the pattern allows, and the other as few. For other goals, the
    /// two take their fakes from opposite ends of each group, so they have the same answer only if all the
    /// pattern's cases do.
    pub fn against(&self, puzzle: &Puzzle, answer: &Answer) -> Option<Case> {
        let named = answer.examples().unwrap_or_default();
        let order = |group| self.coins_first(group, |coin| named.binary_search(&coin).is_ok());
        let extremes = |shares| [case_of(shares, order), case_of(shares, |at| order(at).rev())];
        self.shares().flat_map(extremes).find(|case| !puzzle.accepts(answer, case))
    }

    /// Remaining cases that no single answer fits, to explain why there is no [verdict](Self::verdict).
    ///
    /// Two cases are enough unless the goal asks for examples. Then a single case may have no right answer,
    /// or many cases may be needed to rule out the candidate coins. Those are chosen greedily, and at most
    /// `most` are returned.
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
