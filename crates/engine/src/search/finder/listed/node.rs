//! A state's cases, listed, and what some of them need: a verdict, or so many runs of results.

use indexmap::IndexSet;
use itertools::Itertools;
use oddcoin_model::puzzle::{CaseList, for_each_case};
use oddcoin_model::{Answer, Coin, Fake, limits};
use smallvec::SmallVec;

use crate::search::state::{Game, State, Trust};

/// A case, with what it must assume of the scales.
#[derive(Clone, Copy)]
pub(super) struct Hypothesis {
    pub case: u32,
    /// The number of the case's answer, or of the case itself where it may have several.
    pub label: u32,
    pub trust: Trust,
}

/// Those with the same label are neighbours.
pub(super) type Hypotheses = SmallVec<[Hypothesis; 6]>;

pub(super) type Suspects = SmallVec<[Coin; 16]>;

/// The cases of a state whose coins are numbered group by group.
pub(super) struct Listing<'a> {
    pub game: &'a Game<'a>,
    cases: CaseList,
}

/// The hypotheses that are left at one point of a strategy.
pub(super) struct Node<'a> {
    pub listing: &'a Listing<'a>,
    pub left: &'a [Hypothesis],
    /// The fewest rounds in which counting allows their answers to be told apart.
    pub least: u32,
    /// The rounds to aim for.
    pub horizon: u32,
    /// The runs of results that they take up in those rounds.
    pub runs: f64,
}

impl<'a> Listing<'a> {
    pub fn of(game: &'a Game, state: &State) -> (Self, Vec<Hypothesis>) {
        let mut coins = 0..;
        let groups = state.groups.iter().map(|it| coins.by_ref().take(it.size as _).collect_vec());
        let (groups, mut cases, mut all) = (groups.collect_vec(), CaseList::default(), Vec::new());
        for pattern in state.patterns() {
            for_each_case(pattern.shares, &groups, |fakes| {
                let case = cases.len() as u32;
                all.push(Hypothesis { case, label: case, trust: pattern.trust });
                cases.push(fakes);
            });
        }
        if game.has_one_answer_a_case() && !game.answers_are_cases {
            let mut answers = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
            for (hypothesis, case) in all.iter_mut().zip(cases.iter()) {
                hypothesis.label = answers.insert_full(game.puzzle.answer(case)).0 as u32;
            }
            all.sort_by_key(|hypothesis| hypothesis.label);
        }
        (Self { game, cases }, all)
    }

    #[inline]
    pub fn fakes(&self, hypothesis: &Hypothesis) -> &[Fake] {
        self.cases.get(hypothesis.case as usize)
    }

    /// Marks each of the `earlier` suspects with the number of hypotheses in which it is fake.
    fn count_fakes(&self, left: &[Hypothesis], earlier: &[Coin], marks: &mut [u32]) {
        earlier.iter().for_each(|&coin| marks[coin as usize] = 0);
        left.iter().flat_map(|it| self.fakes(it)).for_each(|fake| marks[fake.coin as usize] += 1);
    }

    /// An answer that is right in all these hypotheses, whose fakes are among `earlier`.
    #[inline]
    pub fn verdict(
        &self,
        left: &[Hypothesis],
        earlier: &[Coin],
        marks: &mut [u32],
    ) -> Option<Answer> {
        match self.game.question.seeks_fake() {
            None if left[0].label != left[left.len() - 1].label => None,
            None => self.game.puzzle.answer(self.fakes(&left[0])),
            Some(is_fake) => {
                self.count_fakes(left, earlier, marks);
                let least = if is_fake { left.len() as u32 } else { 1 };
                let coins = earlier.iter().copied().filter(|&coin| marks[coin as usize] >= least);
                self.game.puzzle.by_examples(coins)
            }
        }
    }

    /// Those of the `earlier` suspects that are still suspect, each marked with the number of its
    /// hypotheses. The others are added to `genuine`.
    pub fn suspects(
        &self,
        left: &[Hypothesis],
        earlier: &[Coin],
        marks: &mut [u32],
        genuine: &mut Vec<Coin>,
    ) -> Suspects {
        self.count_fakes(left, earlier, marks);
        genuine.extend(earlier.iter().rev().filter(|&&coin| marks[coin as usize] == 0));
        earlier.iter().copied().filter(|&coin| marks[coin as usize] > 0).collect()
    }

    /// The runs of results that the answers of these hypotheses take up in so many rounds.
    #[inline]
    fn demand(&self, left: &[Hypothesis], rounds: u32) -> u128 {
        let on = |first| {
            let volume = |it: &Hypothesis| self.game.trusts.volume_from(first, it.trust, rounds);
            let answers = left.chunk_by(|a, b| a.label == b.label);
            answers.map(|it| it.iter().map(volume).fold(0, u128::max)).fold(0, u128::saturating_add)
        };
        if self.game.answers_are_cases && self.game.is_honest() {
            left.len() as u128
        } else if self.game.has_one_answer_a_case() {
            self.game.first_scales().map(on).fold(u128::MAX, u128::min)
        } else {
            1
        }
    }

    /// Whether counting allows these hypotheses to be settled in so many rounds.
    #[inline]
    pub fn may_fit(&self, left: &[Hypothesis], rounds: u32) -> bool {
        self.demand(left, rounds) <= self.game.capacity(rounds)
    }

    /// The node of these hypotheses, with at most so many rounds to go.
    pub fn node<'b>(&'b self, left: &'b [Hypothesis], rounds: u32) -> Node<'b> {
        let fewest = self.demand(left, 0).ilog(self.game.branching).max(1);
        let fits = |&rounds: &u32| self.may_fit(left, rounds);
        let least = (fewest..=limits::WEIGHINGS).find(fits).unwrap_or(u32::MAX);
        // A round to spare is spent where the runs would otherwise be nearly all taken.
        let is_tight = || self.demand(left, least) > self.game.capacity(least) / 10 * 9 + 9;
        let spare =
            if self.game.names_coins() { u32::from(least < rounds && is_tight()) } else { 2 };
        let horizon = least.saturating_add(spare).min(rounds).max(1);
        let runs =
            left.iter().map(|it| self.game.trusts.volume(it.trust, horizon) as u64 as f64).sum();
        Node { listing: self, left, least, horizon, runs }
    }
}
