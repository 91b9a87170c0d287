//! Makes a typed strategy whole, for the verifier: mirrors are unfolded, verdicts filled in, and
//! branches that cannot happen left out.

use std::collections::{BTreeMap, BTreeSet};

use oddcoin_model::error::Result;
use oddcoin_model::puzzle::Knowledge;
use oddcoin_model::strategy::TreeBuilder;

use super::bookmark::{Bookmark, Claim};
use crate::coach::typed::{Body, Entry, Script};
use crate::{Answer, Outcome, Plan, Puzzle, Reading, Round, Strategy, limits};

/// The most results and weighed coins in the whole strategy, which mirrors and plans multiply.
const MOST_UNFOLDED: u64 = 200_000_000;
/// What an outcome counts for in that size, beside its readings.
const OUTCOME_SIZE: u64 = 10;
/// So many failing paths are kept.
pub(super) const MOST_FAILURES: usize = 10_000;

/// What was seen on the way through a typed strategy.
#[derive(Default)]
pub(super) struct Findings {
    /// The outcomes that lead to each end with a wrong verdict, or with none that is sure.
    pub failures: Vec<Vec<Outcome>>,
    /// The lines of branches that cannot happen, but for those that say so.
    pub idle_lines: BTreeSet<usize>,
    /// The lines that end a path with a weighing, although the verdict is known before it.
    pub needless_lines: BTreeSet<usize>,
    /// The rounds until the verdict is known, at worst and summed over the cases.
    pub until_known: (u32, u128),
}

struct Walk<'a> {
    puzzle: &'a Puzzle,
    path: Vec<Outcome>,
    size: u64,
    /// The lines that some case reaches.
    reached: Vec<bool>,
    findings: Findings,
}

pub(super) fn complete(puzzle: &Puzzle, script: &Script) -> Result<(Strategy, Findings)> {
    let (path, reached) = (Vec::new(), Vec::new());
    let mut walk = Walk { puzzle, path, size: 0, reached, findings: Findings::default() };
    let start = Knowledge::new(puzzle)?;
    let strategy = match script {
        Script::Tree(entries) => {
            let mut tree = TreeBuilder::default();
            walk.tree(Bookmark::root(entries), start, &mut tree)?;
            walk.note_idle_branches(entries);
            Strategy::Tree(tree.finish())
        }
        Script::Plan { rounds, table } => {
            let rounds = rounds.iter().map(|(_, round)| round.clone()).collect::<Vec<_>>();
            let mut rows = Vec::new();
            walk.plan((&rounds, table), start, false, &mut rows)?;
            table.values().for_each(|row| walk.note_if_idle(row));
            Strategy::Plan(Plan::new(rounds, rows)?)
        }
    };
    Ok((strategy, walk.findings))
}

impl Walk<'_> {
    fn tree(&mut self, at: Bookmark, known: Knowledge, tree: &mut TreeBuilder) -> Result<()> {
        self.reach(at.entry);
        let Some((line, round)) = at.round() else {
            tree.answer(&self.end(at.claim(self.puzzle), &known));
            return Ok(());
        };
        self.grow(round.iter().map(|each| each.coins().count()).sum())?;
        let is_last = at.entry.is_some_and(|entry| entry.branches.is_empty());
        if is_last && known.verdict(self.puzzle).is_some() {
            self.findings.needless_lines.insert(line);
        }
        let open = tree.weigh(round);
        let parts = known.split(self.puzzle, round)?;
        drop(known);
        for (outcome, known) in parts {
            self.grow(outcome.len())?;
            let next = at.after(&outcome);
            self.reach(at.written(&outcome));
            self.path.push(outcome.clone());
            if matches!(next.claim(self.puzzle), Claim::Impossible) {
                self.fail();
            } else {
                tree.branch(&outcome);
                self.tree(next, known, tree)?;
            }
            self.path.pop();
        }
        tree.close(open);
        Ok(())
    }

    fn plan(
        &mut self,
        (rounds, table): (&[Round], &BTreeMap<Outcome, Entry>),
        known: Knowledge,
        was_settled: bool,
        rows: &mut Vec<(Vec<Reading>, Answer)>,
    ) -> Result<()> {
        let made = self.path.len();
        let is_settled = was_settled || known.verdict(self.puzzle).is_some();
        if is_settled && !was_settled {
            let (worst, total) = &mut self.findings.until_known;
            *worst = (made as u32).max(*worst);
            *total =
                known.case_count(self.puzzle).saturating_mul(made as u128).saturating_add(*total);
        }
        let Some(round) = rounds.get(made) else {
            let results = run(&self.path);
            self.grow(4 * results.len())?;
            let row = table.get(&results);
            self.reach(row);
            match Claim::of(row) {
                Claim::Impossible => self.fail(),
                claim => rows.push((results.to_vec(), self.end(claim, &known))),
            }
            return Ok(());
        };
        for (outcome, known) in known.split(self.puzzle, round)? {
            self.path.push(outcome);
            self.plan((rounds, table), known, is_settled, rows)?;
            self.path.pop();
        }
        Ok(())
    }

    /// The verdict at an end: the written one, or the sure one, or else a guess.
    fn end(&mut self, claim: Claim, known: &Knowledge) -> Answer {
        if let Claim::Verdict(answer) = claim {
            if known.against(self.puzzle, &answer).is_some() {
                self.fail();
            }
            return answer;
        }
        known.verdict(self.puzzle).unwrap_or_else(|| {
            self.fail();
            let guess = known.examples().find_map(|case| self.puzzle.answer(&case));
            guess.unwrap_or(Answer::Count(0))
        })
    }

    fn fail(&mut self) {
        if self.findings.failures.len() < MOST_FAILURES {
            self.findings.failures.push(self.path.clone());
        }
    }

    fn grow(&mut self, size: usize) -> Result<()> {
        self.size += OUTCOME_SIZE + size as u64;
        limits::check(self.size, MOST_UNFOLDED, "words or more, written out in full")
    }

    fn reach(&mut self, entry: Option<&Entry>) {
        if let Some(&Entry { line, .. }) = entry {
            self.reached.resize(self.reached.len().max(line + 1), false);
            self.reached[line] = true;
        }
    }

    fn is_reached(&self, entry: &Entry) -> bool {
        self.reached.get(entry.line) == Some(&true)
    }

    fn note_idle_branches(&mut self, entries: &[Entry]) {
        for entry in entries {
            if self.is_reached(entry) {
                entry.branches.iter().for_each(|&(_, child)| self.note_if_idle(&entries[child]));
            }
        }
    }

    fn note_if_idle(&mut self, entry: &Entry) {
        if !self.is_reached(entry) && !matches!(entry.body, Body::Impossible) {
            self.findings.idle_lines.insert(entry.line);
        }
    }
}

/// The readings of several rounds, as the key of a plan's table.
pub(super) fn run(path: &[Outcome]) -> Outcome {
    path.iter().flat_map(|outcome| outcome.iter().copied()).collect()
}
