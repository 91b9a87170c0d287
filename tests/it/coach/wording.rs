//! Strategies and logs as people write them.

use std::collections::BTreeMap;

use itertools::Itertools;
use oddcoin::{Puzzle, coach};
use serde::Deserialize;

use super::{assert_says, options};
use crate::support::{Run, oddcoin, path};

#[derive(Deserialize)]
struct Sample {
    /// The arguments that state it.
    puzzle: String,
    gives: String,
    text: String,
    #[serde(default)]
    log: bool,
    /// If the text may be refused in place of its true result, words that the refusal must quote.
    unread: Option<String>,
}

impl Sample {
    fn is_log(&self) -> bool {
        self.log || self.gives.starts_with(char::is_uppercase)
    }

    fn is_read(&self) -> bool {
        self.unread.is_none() && !self.gives.starts_with("refused")
    }

    /// The puzzle, for the library.
    fn puzzle(&self) -> Puzzle {
        let mut args = self.puzzle.split(" --");
        let mut top = format!("coins = {}\n", args.next().unwrap());
        let mut fakes = "[[fakes]]\n".to_owned();
        for arg in args {
            match arg.split_once(' ').unwrap_or((arg, "")) {
                ("light", _) => fakes += "off = 'light'\n",
                ("off", off) if off.parse::<i32>().is_ok() => fakes += &format!("off = {off}\n"),
                ("off", off) => fakes += &format!("off = '{off}'\n"),
                ("fakes", range) => fakes += &format!("count = [{}]\n", range.replace("..", ", ")),
                ("weight", weight) => top += &format!("weight = {weight}\n"),
                ("scale", kind) => top += &format!("scale.kind = '{kind}'\n"),
                ("take", take) => top += &format!("rules.take = {take}\n"),
                ("fixed", _) => top += "rules.fixed = true\n",
                _ => panic!("no key is known for `--{arg}`"),
            }
        }
        super::puzzle(&(top + &fakes))
    }

    /// What the library makes of a text: right, wrong or the cases that are left; or a refusal.
    fn judgement(&self, puzzle: &Puzzle, text: &str) -> Option<String> {
        let hasty = options().time_limit(std::time::Duration::ZERO);
        match self.is_log() {
            true => coach::deduce(puzzle, text, &hasty)
                .map(|it| format!("{} {:?}", it.cases, it.verdict())),
            false => coach::check(puzzle, text, &hasty).map(|it| it.is_right.to_string()),
        }
        .ok()
    }

    fn run(&self, text: impl AsRef<[u8]>, flags: &str) -> Run {
        let command = if self.is_log() { "deduce" } else { "check" };
        oddcoin(&format!("{command} {} - --time-limit 0 {flags}", self.puzzle), text)
    }

    #[track_caller]
    fn assert_gives(&self, run: &Run, what: &str) {
        let (verdict, part) = self.gives.split_once(": ").unwrap_or((&self.gives, ""));
        let (status, said, part) = match (verdict, &self.unread) {
            (_, Some(unread)) if run.status == 2 => (2, &run.err, &unread[..]),
            ("refused", _) => (2, &run.err, part),
            ("wrong", _) => (1, &run.out, part),
            _ => (0, &run.out, part),
        };
        assert!(run.status == status && said.replace('–', "-").contains(part), "{what}: {run:?}");
    }
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(&format!("tests/typed/{name}"))).unwrap()
}

/// The rows of `wording.tsv` and `traps.tsv`, and the texts of `styles.toml`.
fn samples() -> BTreeMap<String, Sample> {
    let mut samples: BTreeMap<String, Sample> = toml::from_str(&read("styles.toml")).unwrap();
    for row in read("wording.tsv").lines().skip(1) {
        let [file, puzzle, expected] = row.split('\t').collect_array().unwrap();
        // The table describes these messages, and does not quote them.
        let gives = match file {
            "from-zero.txt" => "refused: To count from 0, name the coins",
            "ask-sizes.txt" => "wrong: names its coins, as in 1-6 v 7-12",
            "ask-indent.txt" => "refused: branches are indented",
            "ask-typo.txt" => "refused: the right pan is not empty, and names no coins",
            _ => expected,
        };
        assert_eq!(gives.split(':').next(), expected.split(':').next());
        let (puzzle, gives) = (puzzle.to_owned(), gives.to_owned());
        let sample = Sample { puzzle, gives, text: read(file), log: false, unread: None };
        samples.insert(file.to_owned(), sample);
    }
    for row in read("traps/traps.tsv").lines().skip(1) {
        let [file, puzzle, truth, must_be_read] = row.split('\t').collect_array().unwrap();
        let sample = Sample {
            puzzle: puzzle.to_owned(),
            gives: if truth == "unclear" { "refused: Not judged" } else { truth }.to_owned(),
            text: read(&format!("traps/{file}")),
            log: file.starts_with("log-"),
            unread: (must_be_read == "no").then(|| "Not judged".to_owned()),
        };
        samples.insert(file.to_owned(), sample);
    }
    samples
}

#[test]
fn every_sample_gives_its_result() {
    for (name, sample) in samples() {
        sample.assert_gives(&sample.run(&sample.text, ""), &name);
    }
}

fn as_spreadsheet(text: &str) -> String {
    let cell = |line: &str| match line.contains([',', '"']) {
        true => format!("\"{}\",,\r\n", line.replace('"', "\"\"")),
        false => format!("{line},,\r\n"),
    };
    text.lines().map(cell).collect()
}

fn as_word_processor(text: &str) -> String {
    let text = text.replace(" - ", " – ").replace("\n- ", "\n•\t").replace('\'', "’");
    text.replace("...", "…").replace(". ", ".\u{a0}").replace('\n', "\r\n\r\n")
}

#[test]
fn the_program_that_saved_a_sample_changes_nothing() {
    let as_utf16 = |text: &str| {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec()
    };
    for (name, sample @ Sample { text, .. }) in &samples() {
        // Neither a table nor a Markdown quotation is put into one column.
        let is_table = text.contains('\t') || text.starts_with("left,") || name.ends_with("csv");
        let is_prose = !is_table && !text.starts_with('>');
        let saved = [
            ("UTF-16", Some(as_utf16(text))),
            ("spreadsheet", is_prose.then(|| as_spreadsheet(text).into())),
            ("word processor", Some(as_word_processor(text).into())),
        ];
        for (way, bytes) in saved.into_iter().filter_map(|(way, bytes)| Some((way, bytes?))) {
            sample.assert_gives(&sample.run(bytes, ""), &format!("{name}, {way}"));
        }
    }
}

#[test]
fn what_is_shown_as_read_gives_the_same_result() {
    for (name, sample) in samples().iter().filter(|(_, it)| it.is_read()) {
        let shown = sample.run(&sample.text, "--show").out;
        sample.assert_gives(&sample.run(&shown, "--strict"), name);
    }
}

#[test]
fn what_was_read_of_a_refused_text_can_be_judged() {
    let mut count = 0;
    for (name, sample) in samples().iter().filter(|(_, it)| !it.is_read()) {
        let refused = sample.run(&sample.text, "");
        if refused.status == 2 && !refused.out.is_empty() {
            let again = sample.run(&refused.out, "--strict");
            assert!(again.status < 2, "{name}: {refused:?} {again:?}");
            count += 1;
        }
    }
    assert!(count > 40, "only {count} refusals had a reading");
}

/// A text with a word put in, for each place at which a word or a line may start or end.
fn with_word(text: &str, word: &str) -> Vec<String> {
    let gaps = text.match_indices([' ', '\n', '\t', ',', ';', '.', ':']).map(|(at, _)| at);
    let in_lines = gaps.map(|at| format!("{} {word}{}", &text[..at], &text[at..]));
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let at_starts = starts.cartesian_product([" ", ": ", "\n", ".\n"]);
    let at_starts = at_starts.map(|(at, end)| format!("{}{word}{end}{}", &text[..at], &text[at..]));
    in_lines.chain(at_starts).collect()
}

#[test]
#[ignore = "a long sweep"]
fn an_unknown_word_is_never_passed_over() {
    let english = "unless except never swap instead opposite nearly maybe again twice or bad each \
        Alternatively Reverse nicht jamais не 反";
    let english = english.split_whitespace().map(String::from).collect_vec();
    let mut random = fastrand::Rng::with_seed(20);
    let (mut tried, mut judged) = (0, 0);
    for (name, sample) in samples().iter().filter(|(_, it)| it.is_read()) {
        let puzzle = sample.puzzle();
        let truth = sample.judgement(&puzzle, &sample.text).expect(name);
        let made_up = (0..random.usize(5..9)).map(|_| random.lowercase()).collect::<String>();
        for word in [&made_up, random.choice(&english).unwrap(), random.choice(&english).unwrap()] {
            for text in with_word(&sample.text, word) {
                tried += 1;
                let Some(judgement) = sample.judgement(&puzzle, &text) else { continue };
                judged += 1;
                assert_eq!(judgement, truth, "{name}:\n{text}");
                // Only a comment or a table's extra column may hold the word.
                let holder = text.lines().find(|line| line.contains(&word[..])).unwrap();
                let is_table = sample.text.contains(['|', '\t']) || sample.text.contains("eft,");
                assert!(holder.contains('#') || is_table, "{name}:\n{text}");
            }
        }
    }
    assert!(tried > 5000 && judged * 20 < tried, "{judged} of {tried} texts were judged");
}

#[test]
fn a_refusal_quotes_the_unread_words_and_prints_the_rest() {
    let text = "Weigh 1-3 against 4-6.\nIf they wobble, weigh 7 against 8.\n  If even, 9 is fake.\n\
                If the left is lighter, weigh 1 against 2.\nSwap the pans.";
    let reading = "1-3 v 4-6  # line 1\n  <: 1 v 2  # line 4\n\
                   # Not read, line 2: If they wobble, weigh 7 against 8.\n\
                   # Not read, line 3: If even, 9 is fake.\n# Not read, line 5: Swap the pans.\n";
    let error = coach::check(&super::puzzle(super::NINE_LIGHT), text, &options()).unwrap_err();
    assert_says(&error, "line 2, column 9: Not judged: oddcoin does not understand `wobble` here.");
    assert_says(&error, "\n  line 5: Swap the pans.");
    assert_eq!(error.reading(), Some(reading));

    let run = oddcoin("check 9 --light -", text);
    assert!(run.status == 2 && run.out.starts_with("# Not judged") && run.out.ends_with(reading));
    let json: serde_json::Value =
        oddcoin("check 9 --light - --format json", text).out.parse().unwrap();
    assert_eq!((json.get("right"), &json["reading"]), (Some(&().into()), &reading.into()));
}

#[test]
fn right_says_what_it_covers() {
    for (flags, text, key, covers) in [
        ("", "1 v 2", "weighings", "the weighings alone were judged"),
        ("", "1 v 2\n  =: 3 is light", "verdicts", "and the written verdicts hold"),
        (
            "--find fakes",
            "1 v 2\n  =: 3 is heavy",
            "coins",
            "the written verdicts name the right coins",
        ),
    ] {
        let run = oddcoin(&format!("check 3 --light {flags} -"), text);
        assert_says(run.out.lines().next().unwrap(), covers);
        let run = oddcoin(&format!("check 3 --light {flags} - --format json"), text);
        assert_eq!(run.out.parse::<serde_json::Value>().unwrap()["covers"], key);
    }
}

/// No clock is needed: at these sizes, a reader that takes quadratic time would not finish.
#[test]
#[ignore = "a long sweep"]
fn a_long_run_of_tokens_is_refused_in_linear_time() {
    let puzzle = super::puzzle("coins = 12\n[scale]\ncount = 2");
    for runs in [
        &[("[", 200_000)][..],
        &[("(", 200_000)],
        &[("{\n", 200_000)],
        &[("test 1: 2. ", 10_000)],
        &[("1 ", 50_000), ("; ", 50_000), ("1", 1)],
        &[(" ", 2_000_000), ("<: 1. ", 10_000)],
    ] {
        let run = runs.iter().map(|(token, count)| token.repeat(*count)).join("");
        let text = format!("1 v 2\n{run}");
        assert!(coach::as_read(&puzzle, &text).is_err(), "{runs:?}");
        assert!(coach::log_as_read(&puzzle, &text).is_err(), "{runs:?}");
    }
}

#[test]
fn what_is_passed_over_or_guessed_is_told_and_fails_a_strict_reading() {
    let flat =
        "Weigh 1 against 2.\nIf they balance, weigh 3 against 4.\nIf left is lighter, 1 is fake.";
    for (command, text, note) in [
        (
            "check 3",
            "Hello!\n1 v 2\n1 v 3\nThanks",
            "Passed over as a title or sign-off: lines 1, 4.",
        ),
        ("check 4 --light", flat, "The branch on line 3 was taken to follow the first weighing."),
        ("check 3 --light --find fakes", "1 v 2\n  =: 3 is heavy", "were not judged"),
        ("deduce 3", "My results\n1 < 2", "Passed over as a title or sign-off: line 1."),
        ("deduce 3", "Left,Right,Result,Who\n1,2,<,Ann", "Passed over: the column `Who`."),
    ] {
        let run = |flags| oddcoin(&format!("{command} - {flags}"), text);
        assert_eq!((run("").status, run("--strict").status), (0, 2), "{text}");
        for flags in ["", "--show", "--format json"] {
            assert_says(run(flags).out, note);
        }
        assert_says(run("--strict").err, "Not judged");
    }
}

#[test]
fn a_strategy_that_only_counts_its_coins_is_not_judged() {
    for file in ["counts-only-right", "counts-only-wrong", "groups-by-size"] {
        let run = oddcoin(&format!("check 27 --light tests/typed/{file}.txt"), "");
        assert!(run.status == 2 && run.err.contains("Not judged"), "{file}: {run:?}");
    }
}
