//! Progress on standard error, and the signals that stop a search.

use super::output;
use crate::support::oddcoin;

#[test]
fn progress_is_written_only_if_asked_for_and_leaves_the_result_alone() {
    for (command, input, last) in [
        ("solve two-light-66", "", "weighings: at least 7, best so far 7"),
        ("most two-light-66 --weighings 4", "", "4 weighings: trying 13 coins"),
        ("deduce two-light-66 -", "1 < 2", "weighings: at least 4, best so far 4"),
        ("assist two-light-66", "", "weighings: at least 7, best so far 7"),
    ] {
        let run = oddcoin(&format!("{command} --progress"), input);
        assert_eq!(run.out, output(command, input, 0));
        assert!(run.err.trim_end().ends_with(last), "{command}: {}", run.err);
    }
}

/// Runs a search that would not end, and signals it twice once its progress shows the `cue`.
#[cfg(unix)]
fn signalled(arguments: &str, cue: &str, signal: &str) -> (Option<i32>, String) {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let mut child = Command::new(env!("CARGO_BIN_EXE_oddcoin"))
        .args(arguments.split(' '))
        .arg("--progress")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains(cue)), "{arguments}");
    // GNU `timeout` signals the program, and then its process group.
    let kill = format!("kill -s {signal} {0}; sleep 0.01; kill -s {signal} {0}; true", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    std::thread::spawn(move || progress.for_each(drop));
    let end = child.wait_with_output().unwrap();
    (end.status.code(), String::from_utf8(end.stdout).unwrap())
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_the_best_strategy_so_far() {
    for signal in ["INT", "TERM"] {
        let arguments = "solve 38 --fakes 2 --off light --fixed --summary";
        let (status, text) = signalled(arguments, "best so far", signal);
        assert!(status == Some(0) && text.contains("# Feasible: "), "{signal}: {status:?} {text}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_every_row_of_most() {
    let arguments = "most 1 --fakes 2 --off light --fixed --weighings 3..6";
    let (_, text) = signalled(arguments, "6 weighings: trying", "TERM");
    let rows = text.lines().filter_map(|row| row.split_whitespace().next()?.parse::<u32>().ok());
    assert!(rows.eq(3..=6), "{text}");
}

#[cfg(unix)]
#[test]
fn a_table_ends_once_its_reader_has_left() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    // The last rows of each would take years.
    for arguments in ["table 9 --coins 3..200", "most 9 --weighings 2..9"] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_oddcoin"))
            .args(arguments.split(' '))
            .args(["--fakes", "2", "--light", "--fixed"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert!(first.unwrap().unwrap().starts_with("# n coins"));
        assert!(child.wait().unwrap().success(), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_the_strategy_of_a_kept_row() {
    let folder = tempfile::tempdir().unwrap();
    let most = "most 1 --fakes 2 --light --fixed --weighings 6 --format csv --keep";
    let (_, text) = signalled(&format!("{most} {}", folder.path().display()), "trying 8 ", "TERM");
    let coins = text.lines().last().unwrap().split(',').nth(1).unwrap();
    assert!(folder.path().join(format!("{coins}-in-6.json.gz")).exists(), "{text}");
}

/// Stops each run at its first strategy, or soon after.
#[cfg(unix)]
#[test]
fn a_strategy_that_is_not_proved_best_replaces_only_a_worse_one_or_another_puzzles() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = || std::fs::read_to_string(&file).unwrap();
    let run = |coins: u32, flags: &str| {
        let solve = format!("solve {coins} --fakes 2 --light -o {}", file.path().display());
        signalled(&format!("{solve} {flags}"), "best so far", "TERM").1
    };
    // None of these files can be replayed, so each is judged by the status that it states.
    for flags in
        ["--summary --find one-fake --lies 1", "--fixed --format html", "--fixed --format svg"]
    {
        assert_eq!(run(38, flags), "");
        let claimed = read().replace("Feasible: ", "Optimal: ");
        std::fs::write(&file, &claimed).unwrap();
        assert!(run(38, flags).contains("Feasible: ") && read() == claimed, "{flags}");
        assert!(run(39, flags).is_empty() && read().contains("39 coins"), "{flags}");
    }
}
