//! A puzzle as the models see it: numbered cases, the answers that each allows, and the balance.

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
    /// Blocks of cases, such that no answer is right in two blocks: so no run of results may be
    /// shown by two of them. Where each case has one right answer, there is a block for each
    /// answer.
    pub rivals: Vec<Vec<usize>>,
    /// Each coin as it is spelt in the names of binaries.
    pub labels: Vec<String>,
    /// Whether offsets count only between pans that hold equally many coins.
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

/// The one answer for each example, or else the only one.
fn right_answers(puzzle: &Puzzle, case: &[Fake]) -> Vec<Answer> {
    if puzzle.question().seeks_fake().is_none() {
        return Vec::from_iter(puzzle.answer(case));
    }
    puzzle
        .examples(case)
        .filter_map(|it| puzzle.goal().naming([it].into_iter().collect()))
        .collect()
}

/// Sorts the cases into blocks greedily, those with the fewest right answers first. A case whose
/// answers belong to two blocks is left out, which only weakens what is counted.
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

/// A name of letters and digits stays as it is. Any other keeps those that it has, and is made
/// unique by `_` and the coin's position.
fn label(name: &str, coin: Coin) -> String {
    let kept: String =
        name.chars().filter(char::is_ascii_alphanumeric).take(LABEL_LENGTH).collect();
    match kept.as_str() {
        "" => format!("coin_{}", coin + 1),
        whole if whole == name => kept,
        part => format!("{part}_{}", coin + 1),
    }
}
