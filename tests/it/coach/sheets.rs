//! Logs as spreadsheets save them.

use itertools::Itertools;
use oddcoin::coach;

use super::{TWELVE, assert_says, puzzle};

/// The log in the plain grammar, without comments; or the refusal.
fn read(toml: &str, log: &str) -> Result<String, String> {
    let read = coach::log_as_read(&puzzle(toml), log).map_err(|error| error.to_string())?;
    let rounds = read.lines().filter_map(|line| Some(line.split_once("  #")?.0));
    Ok(rounds.collect_vec().join(" / "))
}

#[test]
fn columns_may_come_in_any_order_with_any_delimiter() {
    let columns = [
        ["Left pan", "1, 2, 3, 4", "9, 10"],
        ["RIGHT", "5-8", "1 11"],
        ["Result", "balanced", "left is lighter"],
        ["Date", "2024-03-01", "2 March"],
        ["# Notes", "slow to settle", ""],
    ];
    for (order, delimiter) in columns.iter().permutations(5).cartesian_product([",", ";", "\t"]) {
        let row = |at: usize| order.iter().map(|it| format!("\"{}\"", it[at])).join(delimiter);
        let log = format!("\u{feff}{}\r\n", (0..3).map(row).join("\r\n"));
        assert_eq!(read(TWELVE, &log).as_deref(), Ok("1-4 v 5-8: = / 9 10 v 1 11: <"), "{log}");
    }
}

#[test]
fn every_scale_has_its_columns() {
    for (toml, log, meaning) in [
        (TWELVE, "Result;Right;Left;Temperature;Notes\n<;2;1;21,5;", "1 v 2: <"),
        (TWELVE, "1 2;3 4;<\n1;2;=", "1 2 v 3 4: < / 1 v 2: ="),
        (TWELVE, "sep=;\n#;Weighing;Outcome\n1;1 v 2;>\n;;\n# a comment", "1 v 2: >"),
        (TWELVE, ",left,right,result,# why\n0,1,2,<,\"the left,\nagain\"", "1 v 2: <"),
        (
            "coins = 8\n[scale]\nkind = 'detector'",
            "Result,Coins\nTRUE,1-4\nFALSE,1",
            "1-4: yes / 1: no",
        ),
        ("coins = 4\nweight = 10\n[scale]\nkind = 'digital'", "Bags;Weight (g)\n1 2;19", "1 2: 19"),
        ("coins = 9\n[scale]\npans = 3", "Pan 2,Pan 1,Pan 3,Result\n1,2,3,1", "2 v 1 v 3: 1"),
        (
            "coins = 9\n[scale]\ncount = 2",
            "Left,Right,Scale,Result\n1,2,2,<",
            "1 v 2 on scale 2: <",
        ),
    ] {
        assert_eq!(read(toml, log).as_deref(), Ok(meaning), "{log}");
    }
}

#[test]
fn a_cell_that_may_bear_on_its_row_is_refused() {
    for (log, line, cause) in [
        ("Left,Right,Result,Notes\n1,2,<,pans swapped", 2, "`pans swapped` may bear"),
        ("Left,Right,Result,Notes\n1,2,<,took 3 for 2", 2, "may bear"),
        ("Left,Right,Result,Notes\n1,2,<,ignore this row", 2, "heading with `#`"),
        ("Left,Right,Result,Date\n1,2,<,cancelled", 2, "may bear"),
        ("Left,Right,Result,Valid\n1,2,<,no", 2, "may bear"),
        ("Left,Right,Result,Valid\n1,2,<,0", 2, "may bear"),
        ("Left,Right,Result,Reversed\n1,2,<,x", 2, "may bear"),
        ("Left,Right,Result,Also\n1,2,<,9", 2, "may bear"),
        ("Right,Result,Left\n1,<,2", 2, "say which pan sank"),
        ("Left,Right,Result,Status\r\n\r\n1,2,<,\r\n3,4,=,void", 4, "`void` may bear"),
        ("Left,Right,Result\n1,2,<,>", 2, "may bear"),
        ("Left,Right,Result\n1,2,\n3,4,=", 2, "column 3 of this row is empty"),
        ("Left,Right,Result\n1,2,left", 2, "not `left`"),
        ("Left,Right,Result,Outcome\n1,2,<,>", 1, "the same meaning"),
        ("Left,Right,Heavier\n1,2,left", 1, "heading `Result`"),
        ("Sides as seen from behind\nLeft,Right,Result\n1,2,<", 1, "above the header"),
        ("Left,Right,Result,# why\n1,2,<,\"oh\n3,4,=,", 2, "never closed"),
    ] {
        let refusal = read(TWELVE, log).expect_err(log);
        assert!(refusal.starts_with(&format!("line {line},")), "{log}\n{refusal}");
        assert_says(refusal, cause);
    }
}

#[test]
fn a_row_with_a_note_stays_in_the_reading() {
    let error = coach::log_as_read(&puzzle(TWELVE), "Left;Right;Result;Notes\n1;2;<;slow");
    let reading = "1 v 2: <  # line 2\n# Not read, line 2: 1;2;<;slow\n";
    assert_eq!(error.unwrap_err().reading(), Some(reading));
}

#[test]
fn a_log_without_results_has_no_reading() {
    let error = coach::log_as_read(&puzzle(TWELVE), "Left;Right\n1;2");
    assert_eq!(error.unwrap_err().reading(), None);
}
