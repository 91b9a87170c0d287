//! Solves 0-1 integer programs with the SAT solver `batsat`.
//!
//! [`program`] describes a program without reference to any solver, and [`clauses`] translates it into
//! clauses that are satisfiable exactly if the program has a solution. [`solve`] runs the solver on them.
//! It is called by the [`ilp`](crate::ilp) engine and by `fixed/cover.rs`.
//!
//! A solution gives a strategy, and "unsatisfiable" proves that the program has none. Such a proof trusts
//! the encoding and the solver. A run that exhausts its budget or its time gives [`Ruling::Open`], and
//! proves nothing.

pub mod clauses;
pub mod program;

use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};
use oddcoin_model::error::Result;
use oddcoin_model::run::Watch;
use rustsat::OutOfMemory;
use rustsat::encodings::CollectClauses;
use rustsat::types::Clause;

use crate::finding::Ruling;
use program::{Assignment, Program};

/// While a program is loaded, the time limit is checked once for this many clauses.
const CLAUSES_PER_CLOCK_CHECK: usize = 4096;

/// Solves `program`, within a budget of conflicts if one is given. The same program and budget
/// always give the same ruling, unless `watch` stops the run.
pub fn solve(
    program: &Program,
    watch: &Watch,
    conflicts: Option<u64>,
) -> Result<Ruling<Assignment>> {
    clauses::check_weights(program)?;
    let budget = Budget { watch, conflicts_left: conflicts.unwrap_or(u64::MAX) };
    let mut solver = Solver::new(SolverOpts::default(), budget);
    let binaries: Vec<_> = (0..program.binaries()).map(|_| solver.new_var_default()).collect();
    let mut loader = Loader { solver, clause: Vec::new(), loaded: 0 };
    if clauses::encode(program, &mut loader).is_err() {
        return Ok(Ruling::Open);
    }
    let mut solver = loader.solver;
    let ruling = solver.solve_limited(&[]);
    Ok(if ruling == lbool::TRUE {
        let values = binaries.iter().map(|&binary| solver.value_var(binary) == lbool::TRUE);
        Ruling::Solved(Assignment(values.collect()))
    } else if ruling == lbool::FALSE {
        Ruling::Refuted
    } else {
        Ruling::Open
    })
}

/// Stops the solver when its conflicts or its time run out. Conflicts are counted by the clauses that the
/// solver learns from them.
struct Budget<'a> {
    watch: &'a Watch,
    conflicts_left: u64,
}

impl Callbacks for Budget<'_> {
    fn on_new_clause(&mut self, _: &[batsat::Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.watch.must_stop()
    }
}

/// Passes clauses straight to the solver, so that they are held only once.
struct Loader<'a> {
    solver: Solver<Budget<'a>>,
    clause: Vec<batsat::Lit>,
    loaded: usize,
}

impl CollectClauses for Loader<'_> {
    fn n_clauses(&self) -> usize {
        self.loaded
    }

    fn extend_clauses<T: IntoIterator<Item = Clause>>(
        &mut self,
        clauses: T,
    ) -> Result<(), OutOfMemory> {
        for clause in clauses {
            if self.loaded.is_multiple_of(CLAUSES_PER_CLOCK_CHECK)
                && self.solver.cb().watch.must_stop()
            {
                // This error is the one way to leave an encoding early.
                return Err(OutOfMemory::ExternalApi);
            }
            self.loaded += 1;
            self.clause.clear();
            for lit in &clause {
                let variable = self.solver.var_of_int(lit.vidx32());
                self.clause.push(batsat::Lit::new(variable, lit.is_pos()));
            }
            self.solver.add_clause_reuse(&mut self.clause);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use itertools::Itertools;

    use super::program::{Lit, Row, Sum};
    use super::*;
    use oddcoin_model::Options;

    const BINARIES: usize = 7;

    /// A few rows over few sums, so that counters are shared.
    fn random_rows(rng: &mut Rng) -> Vec<Row> {
        let lit = |rng: &mut Rng| Lit::new(rng.u32(..BINARIES as u32), rng.bool());
        let mut rows = Vec::new();
        for _ in 0..rng.usize(1..4) {
            let size = rng.choice([1, 1, 5, 500, 100_000_000]).unwrap();
            let terms = (0..rng.usize(..9)).map(|_| (lit(rng), rng.i64(-size..=size)));
            let mut sum = Sum::weighted(terms.collect_vec());
            if rng.u8(..8) == 0 {
                sum = Sum::of((0..BINARIES as u32).map(|binary| Lit::new(binary, rng.bool())));
            }
            for _ in 0..rng.usize(1..4) {
                let some = sum.terms().iter().filter(|_| rng.bool()).map(|term| term.1);
                let bound = some.sum::<i64>() + rng.i64(-1..=1);
                let compare = rng.choice([Sum::at_least, Sum::at_most, Sum::equals]).unwrap();
                rows.push(compare(sum.clone(), bound).when((0..rng.usize(..3)).map(|_| lit(rng))));
            }
        }
        rows
    }

    #[test]
    fn verdicts_agree_with_trying_every_assignment() {
        let watch = Watch::new(&Options::default());
        let mut solved = 0;
        for seed in 0..4000 {
            let rows = random_rows(&mut Rng::with_seed(seed));
            let meets_all = |values: &Assignment| rows.iter().all(|row| row.is_met_by(values));
            let mut program = Program::default();
            (0..BINARIES).for_each(|binary| _ = program.binary(format_args!("x{binary}")));
            rows.iter().for_each(|row| program.add("row", row.clone()));
            let mut all = [[false, true]; BINARIES].into_iter().multi_cartesian_product();
            match solve(&program, &watch, None).unwrap() {
                Ruling::Solved(values) => {
                    assert!(meets_all(&values), "seed {seed}");
                    solved += 1;
                }
                Ruling::Refuted => {
                    assert!(!all.any(|values| meets_all(&Assignment(values))), "seed {seed}");
                }
                Ruling::Open => panic!("nothing limits seed {seed}"),
            }
        }
        assert!((1000..3500).contains(&solved), "{solved} solved: both rulings must be common");
    }

    #[test]
    fn a_spent_budget_is_no_proof() {
        let mut pigeons = Program::default();
        let mut seat = |seat| pigeons.binary(format_args!("seat{seat}"));
        let seats = (0..7 * 6).map(&mut seat).collect_vec();
        seats.chunks(6).for_each(|holes| pigeons.clause("sits", holes.iter().copied()));
        for hole in 0..6 {
            pigeons.add("alone", Sum::of(seats.iter().copied().skip(hole).step_by(6)).at_most(1));
        }
        let watch = Watch::new(&Options::default());
        assert!(matches!(solve(&pigeons, &watch, Some(5)), Ok(Ruling::Open)));
        assert!(matches!(solve(&pigeons, &watch, None), Ok(Ruling::Refuted)));
    }
}
