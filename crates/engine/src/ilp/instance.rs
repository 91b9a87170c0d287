//! A puzzle in the form that the 0-1 models need: its cases and answers, listed and numbered.
//!
//! The models have variables for single cases and answers, and refer to them by these numbers. This file
//! also sorts the cases into blocks that need different answers, on which the counting bound and the cuts
//! rest.

use indexmap::IndexSet;
use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::{CaseList, Counterweight};
use oddcoin_model::{Answer, Coin, Fake, Puzzle};

/// The most characters of a coin's name that go into the name of a binary.
const LABEL_LENGTH: usize = 20;

pub struct Instance<'a> {
    pub puzzle: &'a Puzzle,
    pub cases: CaseList,
    /// Every answer that is right in some case.
    pub answers: IndexSet<Answer>,
    /// For each case, the positions of its right answers, in rising order.
    pub right: Vec<Vec<usize>>,
    /// Blocks of cases such that no answer is right in cases of two different blocks. Cases of different
    /// blocks must therefore give different runs of results. If each case has one right answer, there is
    /// a block for each answer. Otherwise some cases may be in no block.
    pub rivals: Vec<Vec<usize>>,
    /// Each coin as it is spelt in the names of binaries.
    pub labels: Vec<String>,
    /// Whether the pan with more coins always sinks, so that the fakes matter only between pans with
    /// equally many coins.
    pub fuller_pan_sinks: bool,
}

impl<'a> Instance<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Result<Self> {
        let cases = puzzle.list_cases()?;
        let mut answers = IndexSet::new();
        let mut position = |answer| answers.insert_full(answer).0;
        let numbered = |case| right_answers(puzzle, case).into_iter().map(&mut position).sorted();
        let right = cases.iter().map(numbered).map(Vec::from_iter).collect_vec();
        Ok(Self {
            rivals: rivals(&right, answers.len()),
            labels: (0..puzzle.all_coins()).map(|coin| label(&puzzle.name(coin), coin)).collect(),
            fuller_pan_sinks: puzzle.counterweight() == Counterweight::EqualCounts,
            puzzle,
            cases,
            answers,
            right,
        })
    }

    pub fn is_right(&self, answer: usize, case: usize) -> bool {
        self.right[case].binary_search(&answer).is_ok()
    }

    pub fn share_an_answer(&self, cases: &[usize]) -> bool {
        self.puzzle.shared_answer(cases.iter().map(|&case| self.cases.get(case))).is_some()
    }
}

/// All the answers that are right in a case. A goal that asks for an example has one for each coin that
/// would do. Any other goal has at most one.
fn right_answers(puzzle: &Puzzle, case: &[Fake]) -> Vec<Answer> {
    if puzzle.question().seeks_fake().is_none() {
        return Vec::from_iter(puzzle.answer(case));
    }
    puzzle
        .examples(case)
        .filter_map(|it| puzzle.goal().naming([it].into_iter().collect()))
        .collect()
}

/// Sorts the cases into blocks greedily, those with the fewest right answers first. A case joins the
/// block that already has one of its answers, or else starts a new one. A case whose answers belong to
/// several blocks is left out, which can only weaken the bounds that count blocks.
fn rivals(right: &[Vec<usize>], answers: usize) -> Vec<Vec<usize>> {
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    let mut owners: Vec<Option<usize>> = vec![None; answers];
    for case in (0..right.len()).sorted_by_key(|&case| right[case].len()) {
        let claimants = right[case].iter().filter_map(|&answer| owners[answer]).dedup();
        let Ok(claimant) = claimants.at_most_one() else { continue };
        let block = claimant.unwrap_or(blocks.len());
        blocks.resize_with(blocks.len().max(block + 1), Vec::new);
        blocks[block].push(case);
        right[case].iter().for_each(|&answer| owners[answer] = Some(block));
    }
    blocks
}

/// A coin's name in a form that exported files allow. A short name of ASCII letters and digits stays as
/// it is. Any other is cut down to such characters, and made unique by `_` and the coin's number.
fn label(name: &str, coin: Coin) -> String {
    let kept: String =
        name.chars().filter(char::is_ascii_alphanumeric).take(LABEL_LENGTH).collect();
    match kept.as_str() {
        "" => format!("coin_{}", coin + 1),
        whole if whole == name => kept,
        part => format!("{part}_{}", coin + 1),
    }
}
