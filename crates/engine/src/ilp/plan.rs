//! The 0-1 model of a fixed plan, in which all weighings are chosen in advance.
//!
//! Each case picks one of its right answers. It must then differ, in at least one weighing, from every
//! case in which that answer is wrong. If the scale may lie `e` times, the two must differ in at least
//! `2e + 1` weighings, as the words of an error-correcting code do, since otherwise some run is within
//! `e` lies of both. With lies this condition on pairs is exact only if each case has one right answer,
//! so other such puzzles are refused.
//!
//! The model has a solution exactly if there is a plan of that length. oddcoin does not solve it, but
//! only exports it, so that an outside solver can confirm that no plan exists.

use itertools::{Itertools, iproduct};
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::Knowledge;
use oddcoin_model::{Coin, Plan, Puzzle, Round, Weight, limits};

use super::instance::Instance;
use super::pans::{Pans, TILT_LETTERS, no_coin_overused, tilts};
use crate::sat::program::{Assignment, Lit, Program, Sum};
use crate::scope;

/// The limit on the size of the model. For each weighing, the size counts the pairs of cases, or the
/// square of the number of binaries for a pan if that is larger.
const MOST_COMPARISONS: u32 = 1_000_000;

/// The binaries of a plan's weighings, from which a solution is decoded.
pub struct PlanModel {
    weighings: Vec<Pans>,
}

impl PlanModel {
    /// Lists the cases, unless the model cannot state the puzzle or would be too large.
    pub fn instance(puzzle: &Puzzle, weighings: u32) -> Result<Instance<'_>> {
        let refuse = |why| {
            Error::unsupported(format!(
                "the model of a fixed plan does not serve a puzzle that {why}"
            ))
        };
        puzzle.check(scope::plan_model).map_err(refuse)?;
        if puzzle.scales().lies > 0 && puzzle.question().seeks_fake().is_some() {
            return Err(refuse("has lies, and several right answers in a case"));
        }
        let (cases, rounds) = (puzzle.case_count(), u128::from(weighings.max(1)));
        let places = u128::from(puzzle.all_coins()) * u128::from(puzzle.rules().most_load());
        // Where the scale shows a number, each pair needs a sum of its own, which takes far more clauses.
        let each = if puzzle.scales().kind.shows_number() {
            10 * u128::from(puzzle.rules().take)
        } else {
            1
        };
        let comparisons = (cases.saturating_mul(cases) / 2).saturating_mul(each).max(places.pow(2));
        limits::check(
            comparisons.saturating_mul(rounds),
            MOST_COMPARISONS,
            "comparisons in the model",
        )?;
        Instance::new(puzzle)
    }

    /// Adds the model for a plan of `weighings` weighings to `program`. `is_plain` leaves out the
    /// symmetry breaking.
    pub fn new(program: &mut Program, instance: &Instance, weighings: u32, is_plain: bool) -> Self {
        let (puzzle, take) = (instance.puzzle, instance.puzzle.rules().most_load());
        let weighings =
            (1..=weighings).map(|it| Pans::new(program, instance, take, format!("w{it}")));
        let model = Self { weighings: weighings.collect() };
        for pans in &model.weighings {
            if puzzle.scales().kind.tilts() {
                pans.equal_pans_where_needed(program, instance);
            } else if !puzzle.scales().kind.has_two_pans() {
                let right = (0..puzzle.all_coins()).map(|coin| pans.of(coin)[1][0]);
                program.add("one_pan_only", Sum::of(right).at_most(0));
            }
        }
        no_coin_overused(program, instance, &model.weighings.iter().collect_vec());
        model.tell_apart(program, instance);
        if !is_plain {
            model.break_symmetries(program, puzzle);
        }
        model
    }

    /// Makes each case pick a right answer, and differ in enough weighings from every case in which that
    /// answer is wrong.
    fn tell_apart(&self, program: &mut Program, instance: &Instance) {
        let (cases, scales) = (instance.cases.len(), instance.puzzle.scales());
        let says = (0..cases).map(|case| {
            let answers = instance.right[case].iter();
            let says = answers.map(|&it| {
                (it, program.binary(format_args!("says_case{}_answer{}", case + 1, it + 1)))
            });
            let says = says.collect_vec();
            program.clause("answer", says.iter().map(|it| it.1));
            says
        });
        let says = says.collect_vec();
        let shown = iproduct!(0..cases, &self.weighings).filter(|_| !scales.kind.shows_number());
        let shown = shown.map(|(case, pans)| signs(program, instance, pans, case)).collect_vec();
        for (a, b) in (0..cases).tuple_combinations() {
            let wrong =
                |from: usize, to| says[from].iter().filter(move |it| !instance.is_right(it.0, to));
            let reasons = wrong(a, b).chain(wrong(b, a)).map(|it| it.1).collect_vec();
            let rounds = self.weighings.iter().enumerate().filter(|_| !reasons.is_empty());
            let differs = rounds.map(|(round, pans)| {
                let name = format!("{}_case{}_case{}", pans.place, a + 1, b + 1);
                let differs = program.binary(format_args!("differs_{name}"));
                if scales.kind.shows_number() {
                    let is_less = program.binary(format_args!("less_{name}"));
                    let [more, less] = [a, b].map(|case| fakes_lean(instance, pans, case));
                    let gap = Sum::weighted(
                        more.terms()
                            .iter()
                            .copied()
                            .chain(less.terms().iter().map(|it| (it.0, -it.1))),
                    );
                    program.add("differs", gap.clone().at_most(-1).when([differs, is_less]));
                    program.add("differs", gap.at_least(1).when([differs, !is_less]));
                } else {
                    let [one, other] =
                        [a, b].map(|case| shown[case * self.weighings.len() + round]);
                    one.into_iter()
                        .zip(other)
                        .for_each(|it| program.clause("differs", [!differs, !it.0, !it.1]));
                }
                differs
            });
            let enough = Sum::of(differs.collect_vec()).at_least((2 * scales.lies + 1).into());
            reasons.into_iter().for_each(|says| program.add("apart", enough.clone().when([says])));
        }
    }

    /// Adds lex-leader symmetry breaking.
    ///
    /// Read a plan's binaries as one string, weighing by weighing and within that coin by coin. Swapping
    /// two interchangeable coins, two weighings, or the pans of one weighing turns a plan into another
    /// plan. Of all the plans related by such swaps, the one with the lexicographically greatest string
    /// cannot be made greater by any swap. So it is sound to require that, here for swaps of neighbours
    /// and of pans.
    fn break_symmetries(&self, program: &mut Program, puzzle: &Puzzle) {
        let coins = || 0..puzzle.all_coins();
        let of_coin = |coin: Coin| self.weighings.iter().flat_map(move |it| it.of(coin).concat());
        let of_weighing =
            |pans: &Pans| coins().flat_map(|coin| pans.of(coin).concat()).collect_vec();
        for (a, b) in puzzle.groups().iter().flat_map(|group| group.coins().tuple_windows()) {
            lex_at_least(program, "coin_order", of_coin(a).zip(of_coin(b)));
        }
        for (a, b) in self.weighings.iter().tuple_windows() {
            lex_at_least(program, "weighing_order", of_weighing(a).into_iter().zip(of_weighing(b)));
        }
        for pans in self.weighings.iter().filter(|_| puzzle.scales().kind.has_two_pans()) {
            let sides = coins().map(|coin| pans.of(coin)).map(|[left, right]| (left[0], right[0]));
            lex_at_least(program, "pan_order", sides);
        }
    }

    /// The plan that a solution stands for.
    pub fn plan(&self, puzzle: &Puzzle, assignment: &Assignment) -> Result<Plan> {
        let weighings = self.weighings.iter().map(|pans| pans.read(assignment));
        let rounds =
            weighings.filter(|it| it.coins().next().is_some()).map(Round::from).collect_vec();
        let mut rows = vec![(Vec::new(), Knowledge::new(puzzle)?)];
        for round in &rounds {
            for (run, known) in std::mem::take(&mut rows) {
                let parts = known.split(puzzle, round)?.into_iter();
                rows.extend(parts.map(|(shown, known)| ([&run[..], &shown].concat(), known)));
            }
        }
        let table = rows.into_iter().map(|(run, known)| Some((run, known.verdict(puzzle)?)));
        Plan::new(
            rounds,
            table.collect::<Option<_>>().ok_or_else(|| Error::internal("cases stay open"))?,
        )
    }
}

/// What the fakes of a case add to the lean of a weighing, without any true weights.
fn fakes_lean(instance: &Instance, pans: &Pans, case: usize) -> Sum {
    Sum::weighted(instance.cases.get(case).iter().flat_map(|fake| {
        let ([left, right], push) = (pans.of(fake.coin), fake.habit.push(fake.offset));
        left.iter().map(move |&it| (it, push)).chain(right.iter().map(move |&it| (it, -push)))
    }))
}

/// Returns a binary for each sign of the lean. Just the one for the true result in this case holds.
fn signs(program: &mut Program, instance: &Instance, pans: &Pans, case: usize) -> [Lit; 3] {
    let signs = Weight::ALL.map(|sign| {
        let letter = TILT_LETTERS[sign as usize];
        let shows = program.binary(format_args!("shows_{}_case{}_{letter}", pans.place, case + 1));
        let is_balance = instance.puzzle.scales().kind.tilts();
        let lean =
            if is_balance { pans.lean(instance, case) } else { fakes_lean(instance, pans, case) };
        program.add("shows", tilts(lean, sign).when([shows]));
        shows
    });
    program.clause("some_result", signs);
    signs
}

/// Requires the string of the pairs' first binaries to be lexicographically at least that of their second
/// ones. An auxiliary binary for each position is forced to hold if the strings are equal up to there.
fn lex_at_least(
    program: &mut Program,
    family: &'static str,
    pairs: impl Iterator<Item = (Lit, Lit)>,
) {
    let mut were_equal = None;
    for (a, b) in pairs {
        let (unless, number) = (were_equal.map(|it: Lit| !it), program.binaries());
        let are_equal = program.binary(format_args!("tied_{number}"));
        for lits in [[a, !b], [a, are_equal], [!b, are_equal]] {
            program.clause(family, lits.into_iter().chain(unless));
        }
        were_equal = Some(are_equal);
    }
}
