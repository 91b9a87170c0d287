//! Result files: what is written reads back, and what is wrong is refused with its place.

use oddcoin::format::{self, Format};
use oddcoin::{ErrorKind, Options, Puzzle, Solution, coach, solve};
use serde_json::{Value, json};

use crate::random::{Mix, plain_and_wider};
use crate::support::path;

const RESULT: &str = r#"{"format": 1, "status": "optimal", "weighings": 1, "lower_bound": 1,
 "strategy": {"weigh": [{"left": ["1"], "right": ["2"]}],
              "then": {"<": {"answer": {"light": ["1"], "heavy": []}},
                       "=": {"answer": {"light": ["3"], "heavy": []}},
                       ">": {"answer": {"light": ["2"], "heavy": []}}}}}"#;

fn three_light() -> Puzzle {
    Puzzle::from_toml("coins = 3\n[[fakes]]\noff = 'light'").unwrap()
}

fn written(puzzle: &Puzzle, solution: &Solution) -> String {
    let mut out = Vec::new();
    format::write(puzzle, solution, Format::Json, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn solved(puzzle: &Puzzle, options: &Options) -> Value {
    written(puzzle, &solve(puzzle, options).unwrap()).parse().unwrap()
}

fn judged(puzzle: &Puzzle, text: &str) -> String {
    let hasty = Options::default().threads(1).time_limit(std::time::Duration::ZERO);
    let report = coach::check(puzzle, text, &hasty).unwrap();
    assert_eq!(report.is_right, report.to_string().starts_with("Right"));
    report.to_string()
}

#[test]
fn a_result_has_the_documented_keys() {
    let mut result = solved(&three_light(), &Options::default());
    let reason = result.as_object_mut().unwrap().remove("reason").unwrap();
    assert_eq!(result.as_object_mut().unwrap().remove("bound_checked"), Some(json!(true)));
    assert_eq!(result, RESULT.parse::<Value>().unwrap());
    assert_eq!((&reason["kind"], &reason["answers"]), (&json!("counting"), &json!(3)));
}

#[test]
fn an_impossible_result_has_a_reason_and_no_strategy() {
    let thirteen = Puzzle::builder(13).build().unwrap();
    let text = "3 weighings are too few: 26 cases fit 27 outcomes, but every first weighing leaves \
                more than 9 in some outcome.";
    let reason =
        json!({"kind": "first-weighing", "answers": 26, "outcomes": 27, "room": 9, "text": text});
    let result = solved(&thirteen, &Options::default().weighings(3));
    assert_eq!(
        result,
        json!({"format": 1, "status": "impossible", "lower_bound": 4, "bound_checked": true,
               "within": 3, "reason": reason})
    );
    let refusal = coach::check(&thirteen, &result.to_string(), &Options::default()).unwrap_err();
    assert!(refusal.message().contains("holds no strategy"));
}

#[test]
fn an_average_is_given_as_a_number_and_a_fraction() {
    let options = Options::default().minimize(oddcoin::Minimize::Average);
    let result = solved(&Puzzle::builder(8).build().unwrap(), &options);
    assert_eq!((&result["average"], &result["average_fraction"]), (&json!(2.75), &json!("11/4")));
}

#[test]
#[ignore = "a long sweep"]
fn what_is_written_reads_back_in_any_order_of_keys() {
    for sample in plain_and_wider(5, Mix::ALL, 200).filter(|sample| sample.least.is_some()) {
        let puzzle = &sample.puzzle;
        let mut solution = solve(puzzle, &Options::default().threads(1)).unwrap();
        // A file's word for this is not taken.
        let as_solved = written(puzzle, &solution);
        assert!(!format::read_solution(puzzle, &as_solved).unwrap().bound_checked);
        solution.bound_checked = false;
        let text = written(puzzle, &solution);
        let with_sorted_keys = format!("{:#}", text.parse::<Value>().unwrap());
        assert!(judged(puzzle, &with_sorted_keys).starts_with("Right"), "{}", sample.toml);
        assert_eq!(written(puzzle, &format::read_solution(puzzle, &text).unwrap()), text);
        solution.strategy = format::read_result(puzzle, &text).unwrap().strategy;
        assert_eq!(written(puzzle, &solution), text);
    }
}

#[test]
fn odd_names_stay_text() {
    let puzzle = Puzzle::builder(1).names(["\"", "a\\b", "<é>"]).build().unwrap();
    let result = solved(&puzzle, &Options::default());
    assert_eq!(result["strategy"]["weigh"], json!([{"left": ["\""], "right": ["a\\b"]}]));
    assert!(judged(&puzzle, &result.to_string()).starts_with("Right"));
}

#[test]
fn unknown_keys_are_passed_over_however_deep() {
    let note = format!(r#"{{"note": {}{}, "#, "[".repeat(100_000), "]".repeat(100_000));
    let text = ["format", "weigh", "left", "answer", "light"]
        .iter()
        .fold(RESULT.to_owned(), |text, key| {
            text.replace(&format!("{{\"{key}"), &format!("{note}\"{key}"))
        });
    assert!(judged(&three_light(), &text).starts_with("Right"));
}

#[test]
fn false_figures_are_found() {
    for (stated, changed, fault) in [
        (r#""weighings": 1"#, r#""weighings": 2"#, "states 2 as the worst case"),
        (r#""weighings": 1"#, r#""weighings": null"#, "does not state `weighings`"),
        (r#""lower_bound": 1"#, r#""lower_bound": 2"#, "states a lower bound of 2"),
        (r#""lower_bound": 1"#, r#""lower_bound": 0"#, "with a lower bound of only 0"),
        (r#""format": 1"#, r#""average": 0.9"#, "states an average of 0.9"),
        (r#""format": 1"#, r#""within": 0"#, "stays within 0"),
        ("optimal", "impossible", "status says that there is no strategy"),
    ] {
        let said = judged(&three_light(), &RESULT.replace(stated, changed));
        assert!(said.starts_with("Wrong") && said.contains(fault), "{said}");
    }
}

#[test]
fn a_claim_that_a_better_strategy_disproves_is_wrong() {
    let four = Puzzle::builder(4).genuine(1).find(oddcoin::Goal::Fakes).build().unwrap();
    let weigh = |coin: &str, even: Value| {
        let fake = json!({"answer": {"fakes": [coin]}});
        json!({"weigh": [{"left": [coin], "right": ["G1"]}], "then": {"<": fake, "=": even, ">": fake}})
    };
    let strategy = weigh("1", weigh("2", weigh("3", json!({"answer": {"fakes": ["4"]}}))));
    for (bound, average, fault) in [
        (3, None, "a lower bound of 3, and 2 are enough"),
        (2, Some(2.25), "calls that average optimal"),
    ] {
        let result = json!({"status": "optimal", "weighings": 3, "lower_bound": bound,
            "average": average, "strategy": strategy});
        let report = coach::check(&four, &result.to_string(), &Options::default()).unwrap();
        assert!(!report.is_right && report.to_string().contains(fault), "{report}");
    }
}

#[test]
fn a_malformed_result_is_refused_with_its_place() {
    for (sound, broken, line, cause) in [
        (RESULT, "", 1, "ends too early"),
        (RESULT, "7", 1, "expected a result"),
        ("}}}}}", "}}", 5, "ends too early"),
        ("}}}}}", "}}}}} x", 5, "this is not JSON: trailing characters"),
        (r#"1, "status": "optimal""#, r#"3, "status": 5"#, 1, "has format 3, and this release"),
        ("optimal", "best", 1, "`best`, expected one of `optimal`"),
        (r#""status""#, r#""state""#, 5, "has no `status`"),
        (r#"gs": 1"#, r#"gs": -1"#, 1, "expected a whole number"),
        (r#"["3"]"#, r#"["é"]"#, 4, r#"no coin named "é""#),
        (r#"["3"]"#, "[3]", 4, "expected a coin's name, in quotes"),
        (r#"["3"]"#, r#""3""#, 4, "expected a list of coins"),
        (r#""=""#, r#""<""#, 4, r#"the key "<" comes twice"#),
        (r#""right""#, r#""left""#, 2, r#"the key "left" comes twice"#),
        (r#""=""#, r#""+1""#, 4, r#""+1" is no outcome"#),
        (r#"{"left""#, r#"{"scale": 0, "left""#, 2, "scales count from 1"),
        (r#"["3"], "heavy": []"#, r#"["3"]"#, 4, "expected an answer"),
        (r#""then""#, r#""next""#, 5, "`weigh` with `then`"),
        (r#""then""#, r#""answer": {"count": 1}, "then""#, 5, "`answer` alone"),
    ] {
        let error =
            format::read_result(&three_light(), &RESULT.replace(sound, broken)).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(
            (error.kind(), error.place().unwrap().line),
            (ErrorKind::BadInput, line),
            "{error}"
        );
    }
}

#[test]
fn a_table_must_fit_its_plan() {
    let round = json!([{"left": ["1"], "right": ["2"]}]);
    let strategy = json!({"plan": [round, round], "table": {"<,<": {"light": ["1"], "heavy": []}}});
    let text = json!({"status": "feasible", "lower_bound": 0, "strategy": strategy}).to_string();
    let error = format::read_result(&three_light(), &text).unwrap_err();
    assert!(error.message().starts_with("the table's key \"<,<\" does not have"), "{error}");
}

#[test]
fn the_longest_strategy_is_checked_and_a_longer_one_refused() {
    let puzzle = Puzzle::from_toml("coins = 1\nfind = 'count'").unwrap();
    let chain = |depth| {
        let open = r#"{"weigh": [{"left": ["1"]}], "then": {">": "#.repeat(depth);
        let figures = format!(r#""status": "feasible", "weighings": {depth}, "lower_bound": 0"#);
        let close = "}}".repeat(depth);
        format!(r#"{{{figures}, "strategy": {open}{{"answer": {{"count": 1}}}}{close}}}"#)
    };
    assert!(judged(&puzzle, &chain(1000)).contains("Worst case: 1,000 weighings"));
    for depth in [1001, 200_000] {
        let error = format::read_result(&puzzle, &chain(depth)).unwrap_err();
        assert!(error.message().contains("limit of 1,000 weighings"), "{error}");
    }
}

/// These files stand for what users have saved. Never change them; add to them.
#[test]
fn saved_files_still_open() {
    let files = std::fs::read_dir(path("tests/saved/format-1")).unwrap();
    let files = files.map(|entry| entry.unwrap().path());
    let results: Vec<_> = files.filter(|file| file.extension().unwrap() == "json").collect();
    assert!(results.len() >= 10);
    for file in results {
        let read = |file| std::fs::read_to_string(file).unwrap();
        let puzzle = Puzzle::from_toml(&read(file.with_extension("toml"))).unwrap();
        let saved = format::read_result(&puzzle, &read(file.clone())).unwrap();
        let holds = match saved.status {
            oddcoin::Status::Impossible => saved.strategy.is_none(),
            _ => judged(&puzzle, &read(file.clone())).starts_with("Right"),
        };
        assert!(holds, "{}", file.display());
    }
}
