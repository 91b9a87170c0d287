//! `table`, `openings`, and the folder of `--keep`.

use std::fs;

use itertools::Itertools;
use oddcoin::{Options, openings};
use serde_json::{Value, json};

use super::{assert_refused, output};
use crate::random::{Mix, plain_and_wider};
use crate::support::oddcoin;

#[test]
fn a_table_comes_in_four_formats() {
    let table = |format: &str| output(&format!("table 12 --coins 2..4 --format {format}"), "", 0);
    let b_file = oddcoin("table 12 --coins 2..4 --format bfile", "");
    assert_eq!((b_file.status, &*b_file.out), (0, "3 2\n4 3\n"));
    assert!(b_file.err.contains("no row 2, which is impossible"), "{b_file:?}");
    assert_eq!(
        table("csv"),
        "coins,weighings,status,lower_bound\n2,,impossible,\n3,2,optimal,2\n4,3,optimal,3\n"
    );
    let row = json!({"coins": 4, "status": "optimal", "weighings": 3, "lower_bound": 3});
    assert_eq!(table("json").parse::<Value>().unwrap()[2], row);
    assert!(table("text").ends_with("    4          3  optimal\n"));
    assert_eq!(output("most 12 --weighings 2..3 --format bfile", "", 0), "2 3\n3 12\n");
    assert!(output("most 12 --weighings 3 --format csv", "", 0).ends_with("\n3,12,optimal,12\n"));
}

#[test]
fn a_table_leaves_out_counts_that_make_no_puzzle() {
    let run = oddcoin("table 9 --fakes 2 --off light --coins 1..3 --format bfile", "");
    assert!(run.out == "2 0\n3 1\n" && run.err.contains("no row for 1"), "{run:?}");
    assert_refused("table medals --coins 3..5", "cannot vary");
    assert_refused("table 12 --coins 5..3", "runs backwards");
}

#[test]
fn a_b_file_ends_at_its_first_gap() {
    let impossible = oddcoin("table 9 --find fakes --coins 1..4 --format bfile", "");
    assert_eq!((impossible.status, &*impossible.out), (1, "1 0\n"));
    assert!(impossible.err.contains("ends before row 2"), "{impossible:?}");
    let capped = oddcoin("most 9 --weighings 2..5 --up-to 20 --format bfile", "");
    assert_eq!((capped.status, &*capped.out), (3, "2 3\n3 12\n"));
}

#[test]
fn a_shorter_run_takes_nothing_from_a_kept_folder() {
    for (command, row) in [
        ("table all-equal-10 --coins 10", "10,3,optimal,3"),
        // Fixed plans have no proofs, so each run searches again.
        ("table 9 --fakes 2 --light --fixed --coins 11", "11,4,"),
        ("most 9 --fakes 2 --light --fixed --weighings 3", "3,7,"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let command = format!("{command} --format csv --keep {:?}", folder.path());
        let files = || {
            let paths = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path());
            paths.sorted().map(|path| (fs::read(&path).unwrap(), path)).collect_vec()
        };
        assert!(oddcoin(&command, "").out.contains(row), "{command}");
        let (before, again) = (files(), oddcoin(&format!("{command} --time-limit 0"), ""));
        assert!(again.out.contains(&row[..4]), "{again:?}");
        assert!(before.iter().all(|file| files().contains(file)), "{command}");
    }
}

#[test]
fn a_kept_table_goes_on_from_what_holds() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    let table = |rest: &str| {
        oddcoin(&format!("table any-light-11 --format bfile --keep {:?} {rest}", folder.path()), "")
    };
    assert_eq!(table("--coins 1..6").out, "1 1\n2 2\n3 3\n4 3\n5 4\n6 4\n");
    let written = |name| fs::metadata(file(name)).unwrap().modified().unwrap();
    let before = written("4.json.gz");
    fs::write(file("3.json.gz"), "cut short").unwrap();
    fs::copy(file("4.proof.json.gz"), file("5.proof.json.gz")).unwrap();
    fs::remove_file(file("6.proof.json.gz")).unwrap();

    let again = table("--coins 1..7");
    assert_eq!((again.status, &*again.out), (0, "1 1\n2 2\n3 3\n4 3\n5 4\n6 4\n7 5\n"));
    assert_eq!((again.err.matches("is not confirmed").count(), written("4.json.gz")), (2, before));
    for (coins, ending) in (1..=7).cartesian_product(["json.gz", "proof.json.gz"]) {
        let [puzzle, evidence] = ["toml", ending].map(|it| file(&format!("{coins}.{it}")));
        assert!(
            output(&format!("check {puzzle:?} {evidence:?} --strict"), "", 0).starts_with("Right")
        );
    }
    assert!(table("--coins 1..7 --pan 2").err.contains("holds another puzzle"));
}

#[test]
fn most_keeps_the_proof_that_no_larger_count_is_solvable() {
    let folder = tempfile::tempdir().unwrap();
    let most = format!("most 12 --weighings 3 --keep {:?}", folder.path());
    let first = output(&most, "", 0);
    let check = |stem: &str| {
        let [puzzle, proof] =
            ["toml", "proof.json.gz"].map(|it| folder.path().join(format!("{stem}.{it}")));
        output(&format!("check {puzzle:?} {proof:?}"), "", 0)
    };
    assert!(check("14-with-spares-in-3").contains("any larger number of coins"));
    assert!(!check("13-in-3").contains("larger"));
    // A row is believed only as far as its evidence goes.
    let row = r#"{"weighings":3,"coins":11,"status":"optimal","upper_limit":11,"cap":null}"#;
    fs::write(folder.path().join("most-in-3.json"), row).unwrap();
    assert_eq!([output(&most, "", 0), output(&most, "", 0)], [first.clone(), first]);
}

#[test]
fn openings_are_listed_up_to_renaming() {
    let lines = |arguments, status| {
        let text = output(&format!("openings {arguments}"), "", status);
        text.lines().filter(|it| !it.starts_with('#')).map(str::to_owned).collect_vec()
    };
    assert_eq!(lines("12 --weighings 3", 0), ["1-4 v 5-8"]);
    assert!(lines("13 --weighings 3", 1).is_empty());
    let halves = (26..=48).map(|pan| format!("1-{pan} v {}-{}", pan + 1, 2 * pan));
    assert_eq!(lines("one-genuine-100 --weighings 2", 0), halves.collect_vec());
    let json: Value =
        output("openings 3 --off light --weighings 1 --format json", "", 0).parse().unwrap();
    assert_eq!(
        json,
        json!({"openings": [{"weigh": [{"left": ["1"], "right": ["2"]}]}], "complete": true})
    );
    assert!(lines("100 --fakes 3 --weighings 12 --time-limit 0", 3).is_empty());
    assert_refused("openings 12 --fixed --weighings 3", "no opening");
}

#[test]
#[ignore = "a long sweep"]
fn there_is_an_opening_just_where_the_oracle_has_a_strategy() {
    let options = &Options::default().threads(1);
    for sample in plain_and_wider(64, Mix::ADAPTIVE, 60) {
        let (puzzle, Some(least @ 1..=4)) = (&sample.puzzle, sample.least) else { continue };
        let [enough, too_few] = [least, least - 1].map(|it| openings(puzzle, it, options).unwrap());
        assert!(
            enough.is_complete && too_few.is_complete && too_few.rounds.is_empty(),
            "{}",
            sample.toml
        );
        assert!(!enough.rounds.is_empty() && enough.rounds.iter().all_unique(), "{}", sample.toml);
    }
}
