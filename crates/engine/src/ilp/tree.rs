//! The tree model: a strategy as a full ternary decision tree, whose depth is the number of weighings.
//!
//! Each inner node has the binaries of one weighing, and each leaf picks an answer. For each node and
//! case, a binary says whether the case reaches the node. Every case starts at the root and goes on to
//! the child for the result that it shows, like a unit of flow. The answer of a leaf must be right in
//! every case that reaches it.
//!
//! A solution is therefore a strategy. Conversely, any strategy of at most that depth fits the tree,
//! because a branch that stops early can be filled with empty weighings, which always balance. So if the
//! model has no solution, no such strategy exists.
//!
//! A node is named by the results that lead to it, such as `LE` for `<` and then `=`.

use itertools::Itertools;
use oddcoin_model::run::Watch;
use oddcoin_model::{Reading, Weight};

use super::Shape;
use super::additions::{Twins, cuts};
use super::instance::Instance;
use super::pans::{Pans, TILT_LETTERS, no_coin_overused, tilts};
use crate::sat::program::{Lit, Program, Sum};

struct Node {
    /// The letters of the results that lead here.
    path: String,
    /// For each case, whether it reaches this node.
    reach: Vec<Lit>,
    /// The coins that may still be interchangeable here. It is `None` in the plain model.
    twins: Option<Twins>,
}

impl Node {
    fn new(program: &mut Program, instance: &Instance, path: String, twins: Option<Twins>) -> Self {
        let mut node = Self { path, reach: Vec::new(), twins };
        let reach = |case| program.binary(format_args!("reach_{}_case{case}", node.name()));
        node.reach = (1..=instance.cases.len()).map(reach).collect();
        node
    }

    fn name(&self) -> &str {
        if self.path.is_empty() { "root" } else { &self.path }
    }
}

/// The index, among the weighings that [`build`] returns, of the one that follows `results`. They are in
/// breadth-first order, so the children of node `i` are `3i + 1` to `3i + 3`.
pub(crate) fn position(results: &[Reading]) -> usize {
    let rank = |result| Weight::ALL.iter().filter(|&&tilt| Reading::Tilt(tilt) < result).count();
    results.iter().fold(0, |parent, &result| 3 * parent + 1 + rank(result))
}

/// Adds the model to `program` and returns its weighings, level by level. Returns `None` if `watch` stops
/// it.
pub(crate) fn build(
    program: &mut Program,
    instance: &Instance,
    shape: Shape,
    watch: &Watch,
) -> Option<Vec<Pans>> {
    let twins = (!shape.plain).then(|| Twins::at_start(instance));
    let root = Node::new(program, instance, String::new(), twins);
    every_case_starts_at_the_root(program, &root);
    let mut weighings = Vec::new();
    let mut level = vec![root];
    for made in 1..=shape.weighings {
        let to_come = shape.weighings - made;
        for node in std::mem::take(&mut level) {
            if watch.must_stop() {
                return None;
            }
            let pans = Pans::new(program, instance, shape.take(instance), node.name());
            pans.equal_pans_where_needed(program, instance);
            node.twins.iter().for_each(|twins| twins.sort(program, &pans));
            let twins = node.twins.as_ref().filter(|_| to_come > 0);
            let twins = twins.map(|twins| twins.after(program, instance, &pans));
            let children = TILT_LETTERS.map(|letter| {
                Node::new(program, instance, format!("{}{letter}", node.path), twins.clone())
            });
            cases_follow_the_balance(program, instance, &node, &pans, &children);
            for child in children.iter().filter(|_| !shape.plain && to_come > 0) {
                cuts(program, instance, child.name(), (made, to_come), |case| child.reach[case]);
            }
            weighings.push(pans);
            if to_come == 0 {
                no_coin_overused(program, instance, &path_to_last(&weighings));
            }
            level.extend(children);
        }
    }
    for leaf in &level {
        if watch.must_stop() {
            return None;
        }
        one_right_answer(program, instance, leaf);
    }
    Some(weighings)
}

fn every_case_starts_at_the_root(program: &mut Program, root: &Node) {
    root.reach.iter().for_each(|&starts| program.clause("start", [starts]));
}

/// A case that comes to a node goes on to one child: the one for the result that it shows.
fn cases_follow_the_balance(
    program: &mut Program,
    instance: &Instance,
    node: &Node,
    pans: &Pans,
    children: &[Node; 3],
) {
    for (case, &arrives) in node.reach.iter().enumerate() {
        let leaves = children.each_ref().map(|child| child.reach[case]);
        program.add("flow", Sum::of(leaves).minus([arrives]).equals(0));
        let lean = pans.lean(instance, case);
        for (tilt, leaves) in Weight::ALL.into_iter().zip(leaves) {
            program.add("tilt", tilts(lean.clone(), tilt).when([leaves]));
        }
    }
}

/// A leaf gives one answer at most, which is right in each case that ends there.
fn one_right_answer(program: &mut Program, instance: &Instance, leaf: &Node) {
    let says = |answer| program.binary(format_args!("says_{}_answer{answer}", leaf.name()));
    let says = (1..=instance.answers.len()).map(says).collect_vec();
    program.add("one_answer", Sum::of(says.iter().copied()).at_most(1));
    for (right, &ends) in instance.right.iter().zip(&leaf.reach) {
        program.clause("right_answer", right.iter().map(|&answer| says[answer]).chain([!ends]));
    }
}

/// The last of the weighings, and those above it in the tree.
fn path_to_last(weighings: &[Pans]) -> Vec<&Pans> {
    let parent = |&node: &usize| Some(node.checked_sub(1)? / 3);
    let nodes = std::iter::successors(Some(weighings.len() - 1), parent);
    nodes.map(|node| &weighings[node]).collect()
}
