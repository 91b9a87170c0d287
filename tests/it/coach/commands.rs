//! The four commands, driven through pipes.

use super::assert_says;
use crate::support::oddcoin;

#[test]
fn check_tells_right_wrong_and_unreadable_apart() {
    let json = oddcoin("solve 12 --format json", "").out;
    assert_eq!(oddcoin("check 12 -", format!("\u{feff}{json}")).status, 0);
    assert_eq!(oddcoin("check 13 -", &json).status, 1);
    assert_eq!(oddcoin("check 12 -", &json[..json.len() / 2]).status, 2);
    assert_eq!(oddcoin("check 3 -", "{1} v {2}\n{1} v {3}").status, 0);

    let unreadable = oddcoin("check 12 -", "1-4 v 5-8\n1 2 v 3 13\n");
    assert_eq!(unreadable.status, 2);
    assert_says(unreadable.out, "1-4 v 5-8  # line 1\n# Not read, line 2: 1 2 v 3 13\n");
    assert_says(unreadable.err, "standard input:2:9");
}

#[test]
fn deduce_writes_json() {
    let json = |log: &str| {
        let run = oddcoin(&format!("deduce 12 tests/typed/{log}.txt --format json"), "");
        serde_json::from_str::<serde_json::Value>(&run.out).unwrap()
    };
    let answer = serde_json::json!({"light": [], "heavy": ["2"]});
    assert_eq!(
        json("log-signs"),
        serde_json::json!({"status": "solved", "cases": 1, "answer": answer})
    );
    let open = json("log-open");
    assert_eq!((&open["status"], &open["cases"]), (&"open".into(), &3.into()));
    assert_eq!(open["next"]["weighings"], 1);
}

#[test]
fn assist_plans_again_and_survives_slips() {
    let input = b"help\nwhat\n\xff\n<\nUNDO\n\n1-6 v 7-12\n=\ndown\n1 > 12\n1 2 < 3 4\n1 > 2\n";
    let run = oddcoin("assist 12", input);
    assert_eq!(run.status, 0);
    for part in ["Took back", "What does 1-6 v 7-12 show?", "1-6 light, 7-12 heavy", "2 is light"] {
        assert_says(&run.out, part);
    }
    for part in
        ["not `what`", "not UTF-8", "no case of the puzzle", "together with `1-6 v 7-12: <`"]
    {
        assert_says(&run.err, part);
    }
}

#[test]
fn assist_takes_readings() {
    let run = oddcoin("assist puzzles/ten-bags.toml", "1 2*2 3*3: 63\nquit\n1: 1\n");
    assert_says(run.out, "Solved: 3 is ");
    assert_eq!(run.err, "");
}

#[test]
fn play_ends_with_a_review_and_a_status() {
    let lost = oddcoin("play 12 --adversary", "1 v\n1-6 v 7-12\nhint\nknown\n");
    assert_eq!(lost.status, 1);
    assert_says(lost.err, "on each side");
    assert_says(lost.out, "Move 1 lost the game");

    let won = oddcoin("play 3 --off light --adversary", "1 v 3\nundo\n1 v 2\r\n1 is light\n");
    assert_eq!(won.status, 0);
    assert_says(won.out, "You won in 1 weighing");
    assert_eq!(oddcoin("play 12", "").status, 0);
    assert_says(oddcoin("play 2", "").err, "Impossible");
}

#[test]
fn a_seed_hides_the_same_fake_again() {
    let ending = |seed| oddcoin(&format!("play 1000 --seed {seed}"), "").out;
    assert_eq!(ending(7), ending(7));
    assert_ne!(ending(7).lines().last(), ending(8).lines().last());
}
