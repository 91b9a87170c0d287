//! Files that are written: no other file suffers.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use super::{assert_refused, output};
use crate::support::oddcoin;

fn solve(arguments: &[&str], input: impl Into<Stdio>, out: impl Into<Stdio>) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddcoin"));
    command.arg("solve").args(arguments).stdin(input).stdout(out).stderr(Stdio::null());
    command.status().unwrap().code()
}

#[test]
fn a_log_that_is_standard_output_is_added_to() {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "yesterday\n").unwrap();
    let out = File::options().append(true).open(&log).unwrap();
    assert_eq!(solve(&["13", "--summary", "--proof", "/dev/stdout"], Stdio::null(), out), Some(0));
    let text = fs::read_to_string(&log).unwrap();
    assert!(text.starts_with("yesterday\n# 13 coins") && text.contains("\"proof\""), "{text}");
}

#[test]
fn a_file_keeps_its_permissions_and_the_puzzle_is_never_written_over() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let name = file.path().to_str().unwrap();
    fs::write(name, "coins = 13").unwrap();
    for flag in ["--proof", "--output"] {
        assert_eq!(solve(&["-", flag, name], File::open(name).unwrap(), Stdio::null()), Some(2));
        assert_eq!(fs::read_to_string(name).unwrap(), "coins = 13");
    }
    assert_eq!(solve(&["13", "--proof", name], Stdio::null(), Stdio::null()), Some(0));
    assert_eq!(fs::metadata(name).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_name_in_gz_is_written_and_read_gzipped() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("result.json.gz");
    assert_eq!(output(&format!("solve 39 --format json --output {file:?}"), "", 0), "");
    assert!(fs::read(&file).unwrap().starts_with(&[0x1f, 0x8b]));
    assert!(output(&format!("check 39 {file:?}"), "", 0).starts_with("Right"));
}

#[test]
fn a_gzipped_file_expands_no_further_than_the_limit_on_memory() {
    use std::io::Write;

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("plan.txt.gz");
    let mut out = flate2::write::GzEncoder::new(File::create(&file).unwrap(), Default::default());
    write!(out, "1 v 2\n1 v 3\n#{}", " ".repeat(2_000_000)).unwrap();
    out.finish().unwrap();
    for command in ["check", "deduce"] {
        assert_refused(&format!("{command} 3 {file:?} --memory-limit 1MB"), "expands to more than");
    }
    assert!(output(&format!("check 3 {file:?} --memory-limit 3MB"), "", 0).starts_with("Right"));
}

#[test]
fn one_file_under_two_names_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path().display();
    std::os::unix::fs::symlink(&folder, folder.path().join("here")).unwrap();
    for other in ["./a.json", "here/a.json"] {
        assert_refused(&format!("solve 13 --output {at}/a.json --proof {at}/{other}"), "one file");
    }
}

#[test]
fn a_run_that_is_cut_short_leaves_a_better_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [result, proof] = ["result", "proof"].map(|name| folder.path().join(name));
    for format in ["text", "json"] {
        let solve = format!("solve all-equal-10 --format {format} -o {result:?} --proof {proof:?}");
        output(&solve, "", 0);
        let before = [&result, &proof].map(|file| fs::read(file).unwrap());
        let short = oddcoin(&format!("{solve} --time-limit 0"), "");
        assert!(short.err.contains("is left as it is") && !short.out.is_empty(), "{short:?}");
        assert_eq!([&result, &proof].map(|file| fs::read(file).unwrap()), before);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_killed_while_it_writes_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("result");
    fs::write(&file, "before").unwrap();
    // The system ends the program when the file passes this limit on its size.
    let solve = format!(
        "ulimit -c 0 -f 1; exec {:?} solve 1000 -o {file:?}",
        env!("CARGO_BIN_EXE_oddcoin")
    );
    assert!(!Command::new("bash").args(["-c", &solve]).status().unwrap().success());
    assert_eq!(fs::read_to_string(&file).unwrap(), "before");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_link_to_a_file_that_does_not_exist_yet_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target, circle] = ["link", "target", "circle"].map(|it| folder.path().join(it));
    std::os::unix::fs::symlink("target", &link).unwrap();
    output(&format!("solve 3 -o {link:?}"), "", 0);
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().contains("Optimal"));
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o111, 0);
    std::os::unix::fs::symlink("circle", &circle).unwrap();
    assert_refused(&format!("solve 3 -o {circle:?}"), "circle");
}
