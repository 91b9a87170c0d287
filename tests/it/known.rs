//! What is known at each step, in a person's terms.

use serde_json::{Value, json};

use crate::support::oddcoin;

fn assert_prints(arguments: &str, input: &str, parts: &[&str]) {
    let out = oddcoin(arguments, input).out;
    parts.iter().for_each(|part| assert!(out.contains(part), "`{part}` is not in:\n{out}"));
}

#[test]
fn a_log_says_where_the_fakes_lie() {
    let deduce = "deduce one-genuine-100 -";
    let tilted = ["Known: 1-30 hold at least 1 fake.", "Known: 31-60 hold at most 1 fake."];
    assert_prints(deduce, "1-30 < 31-60", &tilted);
    assert_prints(deduce, "1-30 = 31-60", &["Known: 1-30 hold at most 2 fakes."]);
}

#[test]
fn the_text_a_trace_and_the_pictures_say_it_too() {
    let trace = "trace one-genuine-100 --light 1 --light 2 --light 3 --light 4";
    let solve = |format| format!("solve one-genuine-100 --format {format}");
    for arguments in
        ["text", "html", "svg", "dot", "mermaid"].map(solve).into_iter().chain([trace.into()])
    {
        assert_prints(&arguments, "", &["at most 1"]);
    }
    let text = oddcoin("solve one-genuine-100", "").out;
    assert!(
        text.lines().filter(|it| it.contains("is genuine")).all(|it| it.contains("# suspects"))
    );
}

#[test]
fn the_lies_that_may_be_left_are_counted() {
    let deduce = "deduce 9 --off light --lies 1 -";
    assert_prints(deduce, "1-3 < 4-6", &["1 lie may be left with 1-3 light"]);
    assert_prints(deduce, "1-3 < 4-6\n1-3 > 4-6", &["no lie is left"]);
    assert_prints("solve one-lie-9", "", &["(9 cases); 1 lie may be left\n"]);
}

#[test]
fn a_trace_is_json_too() {
    let json: Value = oddcoin("trace 12 --light 7 --format json", "").out.parse().unwrap();
    assert_eq!(json["answer"], json!({"light": ["7"], "heavy": []}));
    let last = &json["steps"][2];
    assert_eq!(
        (&last["weigh"], &last["shows"]),
        (&json!([{"left": ["7"], "right": ["8"]}]), &json!("<"))
    );
}
