//! The list model: a strategy as one list of weighings for each case, with the results that the case
//! gives.
//!
//! To use the lists, follow any one whose expected results have all come true so far, and at its end give
//! its verdict. Three kinds of constraint make that a correct strategy:
//!
//! - Two lists that expect the same results so far make the same next weighing.
//! - Each list gives a verdict that is right in its own case.
//! - Any case in which that verdict is wrong gives a different result at some step of the list.
//!
//! Conversely, any strategy yields such lists, namely its paths for the cases. So if the model has no
//! solution, no strategy of that length exists.
//!
//! List `i` belongs to case `i`. For the third constraint, each list also works out what every other case
//! would show in its weighings, and a case in that role is called an *input*. The model therefore grows
//! with the square of the number of cases.

use itertools::Itertools;
use oddcoin_model::Weight;
use oddcoin_model::run::Watch;

use super::Shape;
use super::additions::{Twins, cuts};
use super::instance::Instance;
use super::pans::{Pans, TILT_LETTERS, no_coin_overused, tilts};
use crate::sat::program::{Lit, Program, Sum};

/// One binary for each of `<`, `=` and `>`, of which just one holds.
type OneHot = [Lit; 3];

struct List {
    /// The case that this list belongs to.
    case: usize,
    steps: Vec<Step>,
    /// The verdict: for each right answer of the case, its index and a binary for "the list gives it".
    says: Vec<(usize, Lit)>,
}

struct Step {
    pans: Pans,
    /// For each input, the result of this weighing.
    results: Vec<OneHot>,
}

impl List {
    /// The result of each step in the list's own case.
    fn expects(&self) -> impl Iterator<Item = OneHot> {
        self.steps.iter().map(|step| step.results[self.case])
    }
}

/// The index, among the weighings that [`build`] returns, of the one that `list` makes after `made`
/// results.
pub(crate) fn position(shape: Shape, list: usize, made: usize) -> usize {
    list * shape.weighings as usize + made
}

/// Adds the model to `program` and returns its weighings, list by list. Returns `None` if `watch` stops
/// it.
pub(crate) fn build(
    program: &mut Program,
    instance: &Instance,
    shape: Shape,
    watch: &Watch,
) -> Option<Vec<Pans>> {
    let go_on = || (!watch.must_stop()).then_some(());
    let mut lists: Vec<List> = Vec::new();
    // `agree[list][earlier][k]` says whether the two lists expect the same first `k` results.
    let mut agree: Vec<Vec<Vec<Lit>>> = Vec::new();
    for case in 0..instance.cases.len() {
        let steps = (1..=shape.weighings).map(|number| {
            let place = format!("list{}_step{number}", case + 1);
            go_on().map(|()| step(program, instance, shape, &place))
        });
        let steps = steps.collect::<Option<_>>()?;
        let list = List { case, steps, says: one_verdict(program, instance, case) };
        no_coin_overused(program, instance, &list.steps.iter().map(|s| &s.pans).collect_vec());
        own_results_are_unique(program, instance, &list);
        let with_earlier = lists.iter().map(|earlier| {
            go_on()?;
            let agree = agreement(program, earlier, &list);
            same_past_same_weighing(program, earlier, &list, &agree);
            other_answer_other_results(program, earlier, &list, agree[list.steps.len()]);
            Some(agree)
        });
        agree.push(with_earlier.collect::<Option<_>>()?);
        lists.push(list);
    }
    for list in lists.iter().filter(|_| !shape.plain) {
        go_on()?;
        no_useless_counts(program, instance, list);
        break_symmetry(program, instance, list);
        for (made, step) in (1..shape.weighings).zip(&list.steps) {
            // A list agrees with itself.
            let itself = program.binary(format_args!("own_{}", step.pans.place));
            program.clause("own", [itself]);
            let shares = |other: usize| match (list.case.min(other), list.case.max(other)) {
                (first, second) if first == second => itself,
                (first, second) => agree[second][first][made as usize],
            };
            cuts(program, instance, &step.pans.place, (made, shape.weighings - made), shares);
        }
    }
    Some(lists.into_iter().flat_map(|list| list.steps).map(|step| step.pans).collect())
}

/// Adds one weighing of a list, and its result for every input. `place` goes into the binaries' names.
fn step(program: &mut Program, instance: &Instance, shape: Shape, place: &str) -> Step {
    let pans = Pans::new(program, instance, shape.take(instance), place);
    no_empty_weighing(program, instance, &pans);
    let counts = instance.fuller_pan_sinks.then(|| compare_counts(program, &pans));
    let results = (0..instance.cases.len()).map(|input| {
        let result = one_hot(program, "shows", &format!("{place}_case{}", input + 1));
        counts.iter().for_each(|&counts| fuller_pan_sinks(program, counts, result));
        heavier_pan_sinks(program, pans.lean(instance, input), counts, result);
        result
    });
    Step { results: results.collect(), pans }
}

fn one_hot(program: &mut Program, what: &str, place: &str) -> OneHot {
    let each = TILT_LETTERS.map(|letter| program.binary(format_args!("{what}_{place}_{letter}")));
    program.add("one_hot", Sum::of(each).equals(1));
    each
}

/// Requires a weighing to hold a coin. This loses no strategy, since a list that is done early can fill
/// its remaining steps with any weighing. If the coins' uses are limited it may be unable to, so there an
/// empty step is allowed, and stands for having stopped.
fn no_empty_weighing(program: &mut Program, instance: &Instance, pans: &Pans) {
    if instance.puzzle.rules().uses.is_none() {
        program.clause("not_empty", pans.binaries());
    }
}

/// Whether the left pan holds fewer coins than the right, as many, or more.
fn compare_counts(program: &mut Program, pans: &Pans) -> OneHot {
    let counts = one_hot(program, "count", &pans.place);
    for (tilt, holds) in Weight::ALL.into_iter().zip(counts) {
        program.add("count", tilts(pans.surplus(), tilt).when([holds]));
    }
    counts
}

fn fuller_pan_sinks(program: &mut Program, [fewer, _, more]: OneHot, [less, _, greater]: OneHot) {
    program.clause("fuller_sinks", [!fewer, less]);
    program.clause("fuller_sinks", [!more, greater]);
}

/// Makes the result the sign of the lean. If `counts` is given, this applies only to pans with equally
/// many coins, since otherwise the fuller pan sinks.
fn heavier_pan_sinks(program: &mut Program, lean: Sum, counts: Option<OneHot>, result: OneHot) {
    let as_many = counts.map(|[_, as_many, _]| as_many);
    for (tilt, shown) in Weight::ALL.into_iter().zip(result) {
        program.add("tilt", tilts(lean.clone(), tilt).when([shown]).when(as_many));
    }
}

/// Makes a list give exactly one of the answers that are right in its case.
fn one_verdict(program: &mut Program, instance: &Instance, case: usize) -> Vec<(usize, Lit)> {
    let says = instance.right[case].iter().map(|&answer| {
        (answer, program.binary(format_args!("says_list{}_answer{}", case + 1, answer + 1)))
    });
    let says = says.collect_vec();
    program.add("one_answer", Sum::of(says.iter().map(|&(_, said)| said)).equals(1));
    says
}

/// Requires every input in which the list's verdict is wrong to show, at some step, a result other than
/// the one that the list expects.
fn own_results_are_unique(program: &mut Program, instance: &Instance, list: &List) {
    for input in 0..instance.cases.len() {
        let wrong = list.says.iter().filter(|&&(answer, _)| !instance.is_right(answer, input));
        let wrong = wrong.map(|&(_, said)| said).collect_vec();
        if wrong.is_empty() {
            continue;
        }
        let departs = list.steps.iter().zip(list.expects()).map(|(step, expected)| {
            let place = &step.pans.place;
            let departs = program.binary(format_args!("departs_{place}_case{}", input + 1));
            for (expected, shown) in expected.into_iter().zip(step.results[input]) {
                program.clause("departs", [!departs, !expected, !shown]);
            }
            departs
        });
        let departs = Sum::of(departs);
        for said in wrong {
            program.add("unique_input", departs.clone().at_least(1).when([said]));
        }
    }
}

/// Returns a binary for each `k` from 0 to the number of steps, which holds exactly if the two lists
/// expect the same first `k` results.
fn agreement(program: &mut Program, one: &List, other: &List) -> Vec<Lit> {
    let (first, second) = (one.case + 1, other.case + 1);
    let agree = |steps| program.binary(format_args!("agree_list{first}_list{second}_for{steps}"));
    let agree = (0..=one.steps.len()).map(agree).collect_vec();
    program.clause("agree", [agree[0]]);
    let expected = one.expects().zip(other.expects());
    for ((&before, &after), (ones, others)) in agree.iter().tuple_windows().zip(expected) {
        program.clause("agree", [!after, before]);
        for (one, other) in ones.into_iter().zip(others) {
            program.clause("agree", [!before, !one, !other, after]);
            program.add("agree", Sum::of([one]).minus([other]).equals(0).when([after]));
        }
    }
    agree
}

/// Two lists that expect the same results so far make the same next weighing. By induction they
/// have also made the same weighings so far, which therefore needs no condition of its own.
fn same_past_same_weighing(program: &mut Program, one: &List, other: &List, agree: &[Lit]) {
    for ((one, other), &so_far) in one.steps.iter().zip(&other.steps).zip(agree) {
        for (one, other) in one.pans.binaries().zip(other.pans.binaries()) {
            program.add("same_weighing", Sum::of([one]).minus([other]).equals(0).when([so_far]));
        }
    }
}

/// Two lists that expect the same results to the end give the same verdict. This states from the lists'
/// side what [`own_results_are_unique`] states from the inputs' side, and the solver learns from both.
fn other_answer_other_results(program: &mut Program, one: &List, other: &List, agree: Lit) {
    for &(answer, said) in &one.says {
        let position = other.says.binary_search_by_key(&answer, |&(answer, _)| answer).ok();
        let echoed = position.map(|position| other.says[position].1);
        program.clause("unique_list", [!agree, !said].into_iter().chain(echoed));
    }
}

/// Requires equally many coins on both pans, if the fuller pan always sinks. The plain model allows
/// unequal pans, but they then show the same in every case. A strategy can drop such weighings, and fill
/// its last steps with one coin against another, provided that there are two coins.
fn no_useless_counts(program: &mut Program, instance: &Instance, list: &List) {
    if instance.puzzle.all_coins() > 1 {
        list.steps.iter().for_each(|step| step.pans.equal_pans_where_needed(program, instance));
    }
}

/// Orders the [`Twins`] in each weighing of a list. Each list is a path through one decision tree, so the
/// argument for trees applies.
fn break_symmetry(program: &mut Program, instance: &Instance, list: &List) {
    let mut twins = Twins::at_start(instance);
    for (made, Step { pans, .. }) in (1..).zip(&list.steps) {
        twins.sort(program, pans);
        if made < list.steps.len() {
            twins = twins.after(program, instance, pans);
        }
    }
}
