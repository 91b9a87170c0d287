//! Statements that make a tree. Indentation alone decides which weighing a branch hangs from.

use std::collections::BTreeMap;

use itertools::Itertools;
use oddcoin_model::puzzle::Knowledge;

use super::conditions::{Condition, Tilts};
use super::lines::Indent;
use super::notes::{Notes, Unread};
use super::statements::{MOST_LINES, NEEDS_RESULT, Statement, repeats};
use super::{Body, Entry, Mistake, Parsed, Reader};
use crate::{Outcome, Reading, Round, Weight, limits};

const INDENT: &str = "branches are indented, each deeper than the one that it hangs from";
const TAB_WIDTH: &str = "where this line belongs depends on the width of a tab; indent with tabs \
    or with spaces, not with both";

/// A tree as it grows.
struct Tree<'s> {
    statements: &'s [Statement],
    /// For each statement, those that hang from it.
    children: Vec<Vec<usize>>,
    entries: Vec<Entry>,
    /// The statement that each entry came from. One such as `otherwise` gives several entries.
    origins: Vec<usize>,
    /// The statements that have no place, each with the reason.
    misfits: Vec<(usize, String)>,
}

impl Reader<'_> {
    /// The entries of the statements that have a place. The first statement is the root.
    pub(super) fn tree(&self, statements: &[Statement], notes: &mut Notes) -> Parsed<Vec<Entry>> {
        let mut tree = self.grow(statements, |it| it.narrow)?;
        // A tab may be four columns wide or eight, as long as that does not give two trees.
        if statements.iter().any(|it| it.indent.narrow != it.indent.wide) {
            let wide = self.grow(statements, |it| it.wide)?;
            if wide.misfits.is_empty() && !tree.misfits.is_empty() {
                tree = wide;
            } else if wide.misfits.is_empty() {
                let parents = [&tree, &wide].map(Tree::parents);
                let moved = (0..statements.len()).find(|&at| parents[0][at] != parents[1][at]);
                tree.misfits.extend(moved.map(|at| (at, TAB_WIDTH.to_owned())));
            }
        }
        let mut is_told = vec![false; statements.len()];
        for (at, cause) in tree.misfits.iter().unique_by(|(at, _)| *at) {
            notes.reject(&statements[*at].quote, cause);
            is_told[*at] = true;
        }
        tree.origins.iter().for_each(|&at| is_told[at] = true);
        let left = statements.iter().zip(is_told).filter(|(it, told)| !told && it.body.is_some());
        left.for_each(|(it, _)| notes.leave(it.quote.clone()));
        if notes.is_complete() {
            notes.guess = self.loose_branch(&tree)?;
        }
        Ok(tree.entries)
    }

    fn grow<'s>(
        &self,
        statements: &'s [Statement],
        column: fn(Indent) -> usize,
    ) -> Parsed<Tree<'s>> {
        let (entries, origins, misfits) = Default::default();
        let children = vec![Vec::new(); statements.len()];
        let mut tree = Tree { statements, children, entries, origins, misfits };
        tree.nest(column);
        let mut is_entered = vec![false; statements.len()];
        let mut waiting = vec![(tree.enter(0)?, 1, Tilts::default())];
        while let Some((parent, depth, tilts)) = waiting.pop() {
            let mut branches = Vec::new();
            for (outcome, child) in self.branches(&mut tree, parent, tilts) {
                if depth == limits::WEIGHINGS && statements[child].weighs() {
                    return Err(statements[child].too_deep());
                }
                if std::mem::replace(&mut is_entered[child], true) {
                    self.count_named(statements[child].size, statements[child].quote.span.clone())?;
                }
                let entry = tree.enter(child)?;
                if !tree.children[child].is_empty() {
                    waiting.push((entry, depth + 1, tilts.and(&outcome)));
                }
                branches.push((outcome, entry));
            }
            tree.entries[parent].branches = branches;
        }
        Ok(tree)
    }

    /// The statement for each outcome of an entry that has one, in rising order of outcomes.
    fn branches(&self, tree: &mut Tree, entry: usize, tilts: Tilts) -> Vec<(Outcome, usize)> {
        let (statements, parent) = (tree.statements, &tree.entries[entry]);
        let mut taken = BTreeMap::<Outcome, usize>::new();
        for &child in &tree.children[tree.origins[entry]] {
            let outcomes = match (&parent.body, &statements[child].condition) {
                _ if statements[child].body.is_none() => continue,
                (_, None) => Err(NEEDS_RESULT.to_owned()),
                (Body::Weigh(round), Some(Condition::Otherwise)) => {
                    let rest = self.all_outcomes(round).into_iter();
                    let rest = rest.filter(|it| !taken.contains_key(it)).collect_vec();
                    let is_clear = !taken.is_empty() && !rest.is_empty();
                    is_clear
                        .then_some(rest)
                        .ok_or("cannot tell which results this stands for".into())
                }
                (Body::Weigh(round), Some(condition)) => condition.outcomes(round, tilts),
                _ => Err(format!("this is under line {}, which weighs nothing", parent.line)),
            };
            let outcomes = outcomes.and_then(|all| match all.iter().find_map(|it| taken.get(it)) {
                Some(&earlier) => Err(format!("{}; {INDENT}", repeats(statements[earlier].line))),
                None => Ok(all),
            });
            match outcomes {
                Ok(outcomes) => taken.extend(outcomes.into_iter().map(|it| (it, child))),
                Err(cause) => tree.misfits.push((child, cause)),
            }
        }
        let is_mirror = |&at: &usize| matches!(statements[at].body, Some(Body::Mirror));
        let lacking = taken.iter().filter(|(_, at)| is_mirror(at)).filter_map(|(outcome, &at)| {
            let cause = match outcome.mirrored() {
                same if same == *outcome => "an even balance has no opposite to mirror".to_owned(),
                opposite if taken.get(&opposite).is_some_and(|it| !is_mirror(it)) => return None,
                opposite => format!("`mirror` needs the branch `{opposite}` to be written out"),
            };
            Some((outcome.clone(), at, cause))
        });
        for (outcome, at, cause) in lacking.collect_vec() {
            taken.remove(&outcome);
            tree.misfits.push((at, cause));
        }
        taken.into_iter().collect()
    }

    /// All that a round can show, if it is one weighing on a balance or a detector.
    fn all_outcomes(&self, round: &Round) -> Vec<Outcome> {
        let scales = self.puzzle.scales();
        match round.len() {
            1 if scales.has_beam() => Weight::ALL.map(Outcome::from).into(),
            1 if scales.kind.senses() => {
                [false, true].map(|it| Outcome::from_iter([Reading::Detected(it)])).into()
            }
            _ => Vec::new(),
        }
    }

    /// The first branch of the root that may be meant for a later weighing, in a way that could make
    /// a wrong strategy right.
    ///
    /// The root's branches need no indentation, so one of them may be meant for the weighing in the
    /// branch before it. Read that way, the root would lack a branch for that result. The strategy
    /// could then be right only if the result needs no branch, or if an `otherwise` takes it.
    fn loose_branch(&self, tree: &Tree) -> Parsed<Option<Unread>> {
        let (statements, root, siblings) = (tree.statements, &tree.entries[0], &tree.children[0]);
        let is_open = |&at: &usize| statements[at].weighs() && tree.children[at].is_empty();
        let is_loose = |&&at: &&usize| {
            !statements[at].is_first || statements[at].indent.narrow <= statements[0].indent.narrow
        };
        let later = siblings.iter().skip_while(|at| !is_open(at)).skip(1);
        let loose = later.filter(is_loose).copied().collect_vec();
        let (Body::Weigh(round), Some(&last)) = (&root.body, loose.last()) else { return Ok(None) };
        let parts = Knowledge::new(self.puzzle).and_then(|it| it.split(self.puzzle, round));
        let parts =
            parts.map_err(|error| Mistake { span: statements[0].quote.span.clone(), error })?;
        let open = parts.iter().filter(|(_, known)| known.verdict(self.puzzle).is_none());
        let needed = open.filter_map(|(outcome, _)| Some(tree.origins[root.branch(outcome)?]));
        let needed = needed.sorted().collect_vec();
        let has_otherwise = matches!(statements[last].condition, Some(Condition::Otherwise));
        let movable =
            |&at: &usize| has_otherwise && at < last || needed.binary_search(&at).is_err();
        Ok(loose.into_iter().find(movable).map(|at| {
            let cause = format!("this may follow the first weighing or a later one; {INDENT}");
            Unread::new(&statements[at].quote, cause)
        }))
    }
}

impl Tree<'_> {
    /// Hangs each statement from the nearest one above it that is indented less, or from the root.
    fn nest(&mut self, column: fn(Indent) -> usize) {
        let mut open = Vec::<(usize, usize)>::new();
        for (at, statement) in self.statements.iter().enumerate().skip(1) {
            let column = column(statement.indent);
            let outer = open.partition_point(|&(its, _)| its < column);
            let cause = match open.get(outer) {
                Some(&(its, _)) if its > column => {
                    Some("this line is not in line with any branch above it".to_owned())
                }
                Some(&(_, before))
                    if outer > 0 && !statement.is_first && self.statements[before].weighs() =>
                {
                    Some(format!("start a new line here; {INDENT}"))
                }
                _ => None,
            };
            open.truncate(outer);
            match cause.filter(|_| statement.body.is_some()) {
                Some(cause) => self.misfits.push((at, cause)),
                None => self.children[open.last().map_or(0, |&(_, parent)| parent)].push(at),
            }
            open.push((column, at));
        }
    }

    /// The statement that each statement hangs from.
    fn parents(&self) -> Vec<usize> {
        let mut parents = vec![0; self.statements.len()];
        for (parent, children) in self.children.iter().enumerate() {
            children.iter().for_each(|&child| parents[child] = parent);
        }
        parents
    }

    /// Adds an entry for a statement, and returns its position.
    fn enter(&mut self, origin: usize) -> Parsed<usize> {
        let statement = &self.statements[origin];
        if self.entries.len() == MOST_LINES {
            return Err(statement.too_long());
        }
        let body = statement.body.clone().unwrap_or(Body::Blank);
        self.entries.push(Entry { line: statement.line, body, branches: Vec::new() });
        self.origins.push(origin);
        Ok(self.entries.len() - 1)
    }
}
