//! Exported models, and solutions read back. `tools/ilp` has HiGHS read the LP and MPS files.

use std::collections::HashSet;

use batsat::{BasicSolver, SolverInterface, lbool};
use itertools::Itertools;
use oddcoin::ilp::{Export, FileFormat};
use oddcoin::{ErrorKind, Model, Puzzle, Status};

use super::{STATED, ilp, variants};
use crate::random::{Sample, samples};
use crate::support::{example, oddcoin};

fn file(export: &Export, format: FileFormat) -> String {
    let mut bytes = Vec::new();
    export.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Solves a DIMACS file as an outside solver would.
fn solve_cnf(cnf: &str) -> Option<Vec<bool>> {
    let mut solver = BasicSolver::default();
    batsat::dimacs::parse(&mut cnf.as_bytes(), &mut solver, true, false).unwrap();
    let is_solved = solver.solve_limited(&[]) == lbool::TRUE;
    is_solved.then(|| solver.get_model().iter().map(|&value| value == lbool::TRUE).collect())
}

fn literals(prefix: &str, values: &[bool]) -> String {
    let sign = |value: &bool| if *value { "" } else { "-" };
    values.iter().zip(1..).map(|(value, n)| format!("{}{prefix}{n}", sign(value))).join(" ")
}

/// The binaries' names, as an LP file declares them.
fn names(export: &Export) -> Vec<String> {
    let lp = file(export, FileFormat::Lp);
    let declared = lp.lines().skip_while(|&line| line != "Binary");
    declared.filter_map(|line| Some(line.strip_prefix(' ')?.to_owned())).collect()
}

fn meets_opb(opb: &str, values: &[bool]) -> bool {
    opb.lines().filter(|line| !line.starts_with('*')).all(|row| {
        let words = row.split(' ').collect_vec();
        let [terms @ .., sense, bound, ";"] = &words[..] else { panic!("{row}") };
        let holds = |name: &str| values.get(name[1..].parse::<usize>().unwrap() - 1) == Some(&true);
        let held = terms.chunks(2).filter(|term| holds(term[1]));
        let sum: i64 = held.map(|term| term[0].parse::<i64>().unwrap()).sum();
        let bound = bound.parse().unwrap();
        if *sense == "=" { sum == bound } else { sum >= bound }
    })
}

#[test]
#[ignore = "a long sweep"]
fn cnf_files_have_a_solution_just_when_the_oracle_finds_a_strategy() {
    let small = samples(7, STATED).filter(|sample| sample.puzzle.case_count() <= 10);
    for Sample { puzzle, toml, least, .. } in small.take(25) {
        for (options, weighings) in variants().cartesian_product(0..=2) {
            let export = Export::new(&puzzle, weighings, &options).unwrap();
            let values = solve_cnf(&file(&export, FileFormat::Cnf));
            let enough = least.is_some_and(|least| least <= weighings);
            assert_eq!(values.is_some(), enough, "{toml}\n{weighings} {options:?}");
            let Some(values) = values else { continue };
            let solution = export.read_solution(&format!("v {} 0", literals("", &values)));
            assert!(solution.unwrap().weighings.unwrap() <= weighings);
        }
    }
}

#[test]
fn big_m_rows_accept_just_what_the_conditional_rows_do() {
    for (puzzle, options) in [
        (example("three-coins"), ilp(Model::Lists).plain_model(true)),
        (example("marked-weights"), ilp(Model::Tree)),
    ] {
        let export = Export::new(&puzzle, 2, &options).unwrap();
        let (opb, binaries) = (file(&export, FileFormat::Opb), names(&export).len());
        let rows = opb.lines().filter(|line| line.ends_with(" ;")).count();
        assert!(opb.starts_with(&format!("* #variable= {binaries} #constraint= {rows} ")));
        let mut values = solve_cnf(&file(&export, FileFormat::Cnf)).unwrap();
        values.truncate(binaries);
        assert!(meets_opb(&opb, &values));
        for flipped in 0..binaries {
            values[flipped] ^= true;
            let read = export.read_solution(&format!("v {}", literals("x", &values)));
            assert_eq!(meets_opb(&opb, &values), read.is_ok(), "x{}", flipped + 1);
            values[flipped] ^= true;
        }
    }
}

#[test]
fn names_are_safe_and_distinct_whatever_the_coins_are_called() {
    let long = "x".repeat(300);
    let coins = ["ruby", "a b", "a-b", "ab", "ab_2", "金", "End", "<= 1 \\", &long];
    let puzzle = Puzzle::builder(0).names(coins).genuine(1).build().unwrap();
    for options in variants() {
        let export = Export::new(&puzzle, 2, &options).unwrap();
        let names = names(&export);
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
        assert!(
            names.iter().flat_map(|n| n.chars()).all(|c| c.is_ascii_alphanumeric() || c == '_')
        );
        for label in ["_ruby", "_ab_2", "_ab_3", "_ab", "_coin_6", "_G1"] {
            assert!(names.iter().any(|name| name.starts_with("left_") && name.ends_with(label)));
        }
        for format in [FileFormat::Lp, FileFormat::Mps, FileFormat::Opb, FileFormat::Cnf] {
            let file = file(&export, format);
            assert!(file.is_ascii() && file.contains("ab_2: \"a b\"\n"));
        }
        assert!(file(&export, FileFormat::Lp).lines().all(|line| line.len() <= 255));
    }
}

#[test]
fn solutions_are_read_as_each_solver_writes_them() {
    let puzzle = example("three-coins");
    let export = Export::new(&puzzle, 2, &ilp(Model::Tree)).unwrap();
    let values = solve_cnf(&file(&export, FileFormat::Cnf)).unwrap();
    let names = names(&export);
    let all = |line: fn(usize, &str, u8) -> String| {
        names.iter().enumerate().map(|(n, name)| line(n, name, values[n].into())).join("\n")
    };
    let ones = names.iter().zip(&values).filter(|(_, value)| **value).map(|(name, _)| name);
    let plain = all(|_, name, value| format!("{name} {value}"));
    let duals = all(|_, name, _| format!("{name} 7"));
    let cbc = all(|n, name, value| format!("{n:7} {name:30} {value} 0"));
    let cplex =
        all(|n, name, value| format!(r#"<variable name="{name}" index="{n}" value="{value}"/>"#));
    let gurobi = all(|_, name, value| format!("{name} {:e}", f64::from(value) - 1e-9));
    let scip = ones.map(|name| format!("{name} 1 \t(obj:0)")).join("\n");
    for text in [
        format!("Model status\nOptimal\n\n# Columns 9\n{plain}\n# Rows 1\nflow_1 0\n{duals}"),
        format!("Optimal - objective value 0.00000000\n{cbc}"),
        format!("# Objective value = 0\n{gurobi}").replace('\n', "\r\n"),
        format!("solution status: optimal solution found\nobjective value: 0\n{scip}"),
        format!("c not UNSAT\ns SATISFIABLE\nv {} 0", literals("", &values).replace(" -", "\nv -")),
        format!("s OPTIMUM FOUND\nv {}", literals("x", &values[..names.len()])),
        format!("SAT\n{} 0", literals("", &values)),
        all(|n, _, value| format!("x{} {value} \t(obj:0)", n + 1)),
        format!(
            "<?xml version='1.0'?>\n<CPLEXSolution><variables>{cplex}</variables></CPLEXSolution>"
        ),
    ] {
        let solution = export.read_solution(&text).unwrap();
        assert_eq!((solution.status, solution.weighings), (Status::Optimal, Some(2)), "{text}");
    }
}

#[test]
fn a_bad_solution_is_refused_with_its_cause() {
    let puzzle = example("three-coins");
    let export = Export::new(&puzzle, 2, &ilp(Model::Tree)).unwrap();
    for (text, cause) in [
        ("", "names no binary of this model"),
        ("left_list1_step1_1 1", "names no binary of this model"),
        ("s UNSATISFIABLE", "reports that the model has no solution"),
        ("Model status\nInfeasible", "reports that the model has no solution"),
        ("Integer infeasible - objective value 0\n 0 left_root_1 0.5 0", "has no solution"),
        ("solution status: infeasible\nno solution available", "has no solution"),
        ("c no time limit\ns UNSATISFIABLE", "has no solution"),
        ("UNSAT", "has no solution"),
        ("Columns\nRows\n\nModel status: Infeasible", "has no solution"),
        ("Status:     INTEGER EMPTY\n  SOLUTION IS INFEASIBLE", "has no solution"),
        ("c Status:     INTEGER EMPTY\nc\ns mip 269 208 n 0\ni 1 0", "has no solution"),
        ("<a><header solutionStatusString='integer infeasible'/></a>", "has no solution"),
        ("Problem: time limit\nStatus:     INTEGER EMPTY", "has no solution"),
        ("Problem: infeasible\nStatus:     INTEGER OPTIMAL", "names no binary of this model"),
        ("# infeasible at first\nleft_root_1 1", "break the row `start_1`"),
        ("<CPLEXSolution", "this is not XML"),
        ("left_root_1 1", "break the row `start_1`"),
        ("\nleft_root_1 0.5", "line 2, column 13: expected 0 or 1 after `left_root_1`"),
        ("left_root_1 NaN", "expected 0 or 1"),
        ("left_root_1", "expected 0 or 1"),
        ("left_root_1 1\nleft_root_1 0", "line 2, column 1: `left_root_1` is given as both"),
        ("v 1 -2\nv 3 y4", "line 2, column 5: expected a literal"),
    ] {
        let error = export.read_solution(text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput);
        assert!(error.to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_solver_that_stopped_short_says_nothing_of_the_puzzle() {
    for text in [
        "solution status: time limit reached\nno solution available",
        "Stopped on time (no integer solution - continuous used)\n 0 left_root_1 0.5 0",
        "Model status\nTime limit reached\n\n# Primal solution values\nInfeasible",
        "Model status\nIteration limit reached\n\n# Primal solution values\nInfeasible",
        "Stopped on difficulties - objective value 0\n 0 left_root_1 0.5 0",
        "Problem:\nStatus:     INTEGER UNDEFINED\n\nKKT.PB: max.abs.err = 1\n SOLUTION IS INFEASIBLE",
        "c Status:     INTEGER UNDEFINED\nc\ns mip 2627 2080 u 0\ni 1 0",
        "<a name='infeasible'><header solutionStatusString='aborted, no integer solution'/></a>",
        "s UNKNOWN",
        "c UNKNOWN",
        "INDET",
    ] {
        let run = oddcoin("export 3 --weighings 2 --solution -", text);
        assert!(run.status == 3 && run.err.contains("stopped at a limit"), "{run:?}");
    }
}

#[test]
fn the_opb_header_counts_equations_and_bits() {
    let opb = oddcoin("export 3 --off light --weighings 1 --format opb", "").out;
    let equations = opb.lines().filter(|it| !it.starts_with('*') && it.contains(" = ")).count();
    assert!(
        opb.lines().next().unwrap().ends_with(&format!("#equal= {equations} intsize= 3")),
        "{opb}"
    );
}

#[test]
fn the_command_exports_a_model_and_reads_its_solution_back() {
    let export = "export 4 --weighings 2 --find fakes --model lists";
    let values = solve_cnf(&oddcoin(&format!("{export} --format cnf"), "").out).unwrap();
    let solution = format!("s SATISFIABLE\nv {} 0\n", literals("", &values));
    let read = oddcoin(&format!("{export} --solution - --format json"), &solution);
    assert_eq!(oddcoin("check 4 --find fakes -", &read.out).status, 0, "{read:?}");
    let other_model = oddcoin("export 4 --weighings 2 --solution -", &solution);
    assert_eq!(other_model.status, 2);
    assert!(other_model.err.contains("break the row"), "{other_model:?}");
    for mixed_up in ["--format json", "--format lp --solution -"] {
        let run = oddcoin(&format!("{export} {mixed_up}"), "");
        assert!(run.status == 2 && run.err.contains("--solution"), "{run:?}");
    }
}
