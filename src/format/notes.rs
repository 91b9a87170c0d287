//! The notes in a tree: what is still possible before each weighing, and what makes a verdict right.

use oddcoin_model::english::plural;
use oddcoin_model::puzzle::Knowledge;
use oddcoin_model::words::{self, Suspects};

use crate::{Node, Puzzle, Round, Step};

/// In a tree of more steps, the notes say no more than is quickly found.
const MOST_STEPS: usize = 5_000;

/// A note for each step on the first `levels` levels, in the order of the text. It may be empty, and
/// they end where they would pass the limits of size.
pub(super) fn of<'a>(
    puzzle: &'a Puzzle,
    root: Node<'a>,
    levels: usize,
) -> Box<dyn Iterator<Item = String> + 'a> {
    let (question, is_small) = (puzzle.question(), root.preorder(levels).nth(MOST_STEPS).is_none());
    let is_plain = question.names_all_fakes() && !question.asks_sizes();
    let has_more = puzzle.most_fakes() > 1 || puzzle.scales().lies > 0;
    if is_plain && !(is_small && has_more) {
        let mut notes =
            Suspects::in_tree(root, levels, |it| format!("suspects: {}", it.words(puzzle)))
                .into_iter();
        return Box::new(root.preorder(levels).map_while(
            move |(.., node)| match node.is_verdict() {
                true => Some(String::new()),
                false => notes.next(),
            },
        ));
    }
    let mut path: Vec<(Knowledge, Round)> = Vec::new();
    Box::new(root.preorder(levels).map_while(move |(level, outcome, node)| {
        // A verdict that names all the fakes says all that is known, and one fake is easy to follow.
        if node.is_verdict() && (question.names_all_fakes() || !is_small || !has_more) {
            return Some(String::new());
        }
        path.truncate(level);
        let known = match path.last().zip(outcome.as_ref()) {
            Some(((before, made), outcome)) => before.after(puzzle, made, outcome).ok()?,
            None => Knowledge::new(puzzle).ok()?,
        };
        let facts = if is_small { words::facts(puzzle, &known) } else { Vec::new() };
        let note = note(puzzle, &Suspects::of(puzzle, &known), known.case_count(puzzle), &facts);
        if let Step::Weigh(round) = node.step() {
            path.push((known, round));
        }
        Some(note)
    }))
}

/// The suspects, the number of cases and the facts. Where the weights are asked, every coin is a suspect.
pub(super) fn note(puzzle: &Puzzle, suspects: &Suspects, cases: u128, facts: &[String]) -> String {
    let lead = match puzzle.question().asks_sizes() {
        true => format!("{} left", plural(cases, "case")),
        false => format!("suspects: {} ({})", suspects.words(puzzle), plural(cases, "case")),
    };
    facts.iter().fold(lead, |note, fact| note + "; " + fact)
}
