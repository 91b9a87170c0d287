//! How an outside solver says that its run ended.
//!
//! Only the status line counts. Other lines use the same words for other things: after a time-out,
//! GLPK and HiGHS both call the values that they happen to hold "infeasible".

use oddcoin_model::error::Error;

/// The statuses, in lower case, that say that the model has no solution. No model here is unbounded.
const NO_SOLUTION: [&str; 9] = [
    "infeasible",
    "infeasible (final)",
    "infeasible or unbounded",
    "integer empty",
    "integer infeasible",
    "integer infeasible or unbounded",
    "primal infeasible or unbounded",
    "unsat",
    "unsatisfiable",
];

/// The statuses that promise a solution.
const SOLVED: [&str; 10] = [
    "feasible",
    "integer non-optimal",
    "integer optimal",
    "integer optimal solution",
    "integer optimal, tolerance",
    "optimal",
    "optimal solution found",
    "optimum found",
    "sat",
    "satisfiable",
];

/// Why a file holds no solution, if its status line says so. Any status that is neither a solution nor
/// a proof that there is none means that the solver stopped early.
pub(super) fn cause(text: &str) -> Option<Error> {
    let status = if text.trim_start().starts_with('<') { in_xml(text)? } else { in_lines(text)? };
    let is_among = |statuses: &[&str]| statuses.iter().any(|it| it.eq_ignore_ascii_case(&status));
    if is_among(&SOLVED) {
        None
    } else if is_among(&NO_SOLUTION) {
        Some(Error::bad_input(
            "the solver reports that the model has no solution, which leaves no strategy to check",
        ))
    } else {
        Some(Error::out_of_time(format!(
            "the solver stopped at a limit or gave up before it had a solution (its status is \
             `{}`), which says nothing of the puzzle",
            status.escape_debug()
        )))
    }
}

/// CPLEX states it in the header.
fn in_xml(text: &str) -> Option<String> {
    let document = roxmltree::Document::parse(text).ok()?;
    document.descendants().find_map(|it| it.attribute("solutionStatusString")).map(str::to_owned)
}

fn in_lines(text: &str) -> Option<String> {
    let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let first = lines.clone().next()?;
    let status = match first {
        // HiGHS's raw style has it below a heading.
        "Model status" => lines.nth(1),
        // MiniSat writes nothing else on the first line.
        "SAT" | "UNSAT" | "INDET" => Some(first),
        // CBC adds the objective value to it.
        _ if first.starts_with("Stopped on ") || first.contains(" - objective value") => {
            first.split(" - objective value").next()
        }
        _ => lines.find_map(labelled),
    };
    status.map(str::to_owned)
}

/// The status on a line that says that it is one.
fn labelled(line: &str) -> Option<&str> {
    match line.split_once(':').map(|(label, status)| (label.trim_end(), status.trim_start())) {
        // SCIP, HiGHS's pretty style, and GLPK's two styles.
        Some(("solution status" | "Model status" | "Status" | "c Status", status)) => Some(status),
        // SAT and pseudo-Boolean solvers. CaDiCaL turns an unknown result into a comment.
        _ if line == "c UNKNOWN" => line.strip_prefix("c "),
        _ => line.strip_prefix("s "),
    }
}
