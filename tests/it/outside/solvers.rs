//! Real solvers on exported models.

use std::fs;

use super::run;
use crate::random::{Chance, Mix, plain_and_wider};
use crate::support::{Run, oddcoin};

/// What oddcoin makes of a solver's solution of a model.
fn round_trip(puzzle: &str, flags: &str, format: &str) -> Option<Run> {
    let folder = tempfile::tempdir().unwrap();
    let [model, solution] = [format, "sol"].map(|it| folder.path().join(format!("model.{it}")));
    let written = Some(oddcoin(&format!("export - {flags} --format {format}"), puzzle));
    fs::write(&model, written.filter(|it| it.status == 0)?.out).unwrap();
    match format {
        "cnf" => run("cadical", &[&"-q", &"-w", &solution, &model]),
        _ => run("cbc", &[&model, &"solve", &"solu", &solution]),
    };
    Some(oddcoin(&format!("export - {flags} --solution {solution:?}"), puzzle))
}

fn is_refuted(read: &Run) -> bool {
    read.status == 2 && read.err.contains("has no solution")
}

#[test]
#[ignore = "needs outside tools"]
fn cadical_refutes_four_fixed_weighings_for_two_light_coins_among_twelve() {
    let flags = "--fakes 2 --off light --fixed --weighings 4";
    assert!(is_refuted(&round_trip("coins = 12", flags, "cnf").unwrap()));
    assert_eq!(round_trip("coins = 10", flags, "cnf").unwrap().status, 0);
}

#[test]
#[ignore = "needs outside tools"]
fn cadical_agrees_with_the_oracle_on_fixed_plans() {
    let mut served = 0;
    for (sample, plain) in plain_and_wider(63, Mix { fixed: Chance::Always, ..Mix::ALL }, 120)
        .zip(["", "--plain"].iter().cycle())
    {
        let Some(least @ 1..=5) = sample.least else { continue };
        let within = |weighings: u32| {
            round_trip(&sample.toml, &format!("--weighings {weighings} {plain}"), "cnf")
        };
        let Some((enough, too_few)) = within(least).zip(within(least - 1)) else { continue };
        assert!(
            enough.status == 0 && is_refuted(&too_few),
            "{}\n{enough:?}\n{too_few:?}",
            sample.toml
        );
        served += 1;
    }
    assert!(served >= 60, "{served}");
}

#[test]
#[ignore = "needs outside tools"]
fn cbc_is_understood_either_way() {
    assert_eq!(round_trip("coins = 3", "--weighings 2", "lp").unwrap().status, 0);
    assert!(is_refuted(&round_trip("coins = 4", "--weighings 2 --plain", "lp").unwrap()));
}

#[test]
#[ignore = "needs outside tools"]
fn glpk_says_that_there_is_no_solution_only_once_it_has_shown_that() {
    let folder = tempfile::tempdir().unwrap();
    let [model, solution] = ["model.lp", "model.sol"].map(|it| folder.path().join(it));
    let export = "export 4 --weighings 2 --plain";
    fs::write(&model, oddcoin(export, "").out).unwrap();
    for style in ["--output", "--write"] {
        let within = |seconds: &str| {
            run("glpsol", &[&"--lp", &model, &"--tmlim", &seconds, &style, &solution]);
            oddcoin(&format!("{export} --solution {solution:?}"), "")
        };
        assert_eq!(within("0").status, 3);
        assert!(is_refuted(&within("600")));
    }
}
