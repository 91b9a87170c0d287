//! `solve --proof`, `solve --why` and `check` on the command line.

use std::fs;

use crate::support::oddcoin;

/// Four adaptive weighings are enough for it, and only a search shows that no plan of four is.
const SEARCHED_PLAN: &str = "12 --fakes 2 --off light --fixed --summary";

#[test]
fn a_written_proof_is_right_for_its_puzzle_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof.json");
    fs::write(&file, "an older proof").unwrap();
    let solved = oddcoin(&format!("solve 13 --proof {file:?}"), "");
    assert_eq!((solved.status, solved.out), (0, oddcoin("solve 13", "").out));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let right = oddcoin(&format!("check 13 {file:?}"), "");
    assert_eq!(
        (right.status, &*right.out),
        (0, "Right: the proof shows that 3 weighings are too few.\n")
    );
    let wrong = oddcoin(&format!("check 12 {file:?}"), "");
    assert!(wrong.status == 1 && wrong.out.starts_with("Wrong: "), "{wrong:?}");
    let cut_short = oddcoin("check 13 -", &fs::read(&file).unwrap()[..150]);
    assert!(cut_short.status == 2 && cut_short.err.contains("ends too early"), "{cut_short:?}");
}

#[test]
fn no_file_is_touched_without_a_proof() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("puzzle.toml");
    fs::write(&file, "coins = 13").unwrap();
    let runs = [
        (format!("{file:?} --proof {file:?}"), 2, "the puzzle's own file"),
        (format!("13 --proof {:?}", folder.path()), 2, "not a plain file"),
        (
            format!("13 --proof {:?}", folder.path().join("no/proof.json")),
            2,
            "folder does not exist",
        ),
        (format!("{SEARCHED_PLAN} --proof {file:?}"), 2, "no proof file is offered for it"),
        (format!("1 --off light --proof {file:?}"), 0, "nothing to prove"),
        (format!("29524 --weighings 10 --time-limit 0 --proof {file:?}"), 3, "the run stopped"),
    ];
    for (arguments, status, cause) in runs {
        let run = oddcoin(&format!("solve {arguments}"), "");
        assert!(run.status == status && run.err.contains(cause), "{arguments}: {run:?}");
        let is_refused_at_once = status == 2 && !arguments.contains("--fixed");
        assert_eq!(run.out.is_empty(), is_refused_at_once, "{arguments}");
        assert_eq!(fs::read_to_string(&file).unwrap(), "coins = 13");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_check_that_runs_out_of_time_is_unknown() {
    let proof = oddcoin("solve all-equal-10 --proof -", "").out;
    let run = oddcoin("check all-equal-10 - --time-limit 0", proof);
    assert!(run.status == 3 && run.out.starts_with("Unknown"), "{run:?}");
}

#[test]
fn why_lists_the_first_weighings_as_comments() {
    let run = oddcoin("solve 13 --why", "");
    let lines = [
        "# Why 3 weighings are too few:",
        "# A weighing has at most 3 outcomes, so the 2 after the first can end in 3 × 3 = 9 ways.",
        "#   1-4 v 5-8: = leaves 10 answers, and 2 weighings can tell only 9 apart",
        "#   1-6 v 7-12: < leaves 12 answers, and 2 weighings can tell only 9 apart",
    ];
    for line in lines {
        assert!(run.out.lines().any(|printed| printed == line), "{}", run.out);
    }
    assert_eq!(oddcoin("check 13 -", run.out).status, 0);
}

#[test]
fn why_stays_out_of_other_formats() {
    let run = oddcoin("solve 13 --why --format json", "");
    assert_eq!(run.out, oddcoin("solve 13 --format json", "").out);
    assert!(run.err.starts_with("Why 3 weighings are too few:"), "{run:?}");
}

#[test]
fn why_says_where_it_has_no_more_than_the_reason() {
    let run = oddcoin(&format!("solve {SEARCHED_PLAN} --why"), "");
    assert!(
        run.out.contains("# No more of the argument can be shown: this bound rests on a search"),
        "{run:?}"
    );
    let run = oddcoin("solve 2 --why", "");
    assert!(run.out.contains("# Why no number of weighings is enough:"), "{run:?}");
}

#[test]
fn why_gives_the_counting_argument_for_a_plan() {
    let run = oddcoin("solve fixed-seven-or-none --summary --why", "");
    assert!(run.out.contains("without one of them some weighing is unequal"), "{run:?}");
}

#[test]
fn a_proof_of_less_than_the_bound_does_not_count_as_its_check() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof.json");
    for flags in [String::new(), "--weighings 1".into(), format!("--weighings 1 --proof {file:?}")]
    {
        let run = oddcoin(&format!("solve 265720 --summary --format json {flags}"), "");
        assert!(run.out.contains(r#""lower_bound":13,"bound_checked":false"#), "{run:?}");
    }
}

#[test]
fn stats_name_the_entry_that_did_each_job() {
    let run = oddcoin("solve 13 --fakes 2 --off light --summary --stats", "");
    assert_eq!(run.out, oddcoin("solve 13 --fakes 2 --off light --summary", "").out);
    let last_two = |entry: &str| {
        let row = run.err.lines().find(|it| it.starts_with(entry)).expect(&run.err);
        row.split_whitespace().rev().take(2).map(|it| it != "0").collect::<Vec<_>>()
    };
    assert_eq!(
        (last_two("quick bounds"), last_two("finder")),
        (vec![false, true], vec![true, false])
    );
}

#[test]
fn why_follows_a_small_argument_to_its_end() {
    let run = oddcoin("solve 5 --find direction --pan 1 --summary --why", "");
    assert!(run.out.contains("to need more than 1 weighing:\n#     3 v 4: <"), "{}", run.out);
}
