//! `oddcoin solve` and its text.

use oddcoin::{Options, Puzzle, Weighing, format, solve};

use super::{assert_refused, output};
use crate::support::oddcoin;

/// The lines that are not all comment.
fn strategy(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

#[test]
fn twelve_coins_are_a_tree_with_ranges_suspects_and_verdicts() {
    let text = output("solve 12", "", 0);
    assert!(text.contains("# Optimal: 3 weighings.\n"), "{text}");
    let lines = strategy(&text);
    let top = [
        "1-4 v 5-8  # suspects: 1-12 light or heavy",
        "  <: 1 2 5 v 3 4 6  # suspects: 1-4 light, 5-8 heavy",
        "    <: 1 v 2  # suspects: 1 2 light, 6 heavy",
        "      <: 1 is light",
    ];
    assert_eq!(lines[..4], top);
    assert_eq!(lines.iter().filter(|line| line.contains(" is ")).count(), 24);
}

#[test]
fn the_header_gives_the_count_and_its_reason() {
    for (arguments, status, sentence) in [
        ("13", 0, "26 cases fit 27 outcomes, but every first weighing leaves more than 9 in some"),
        ("13 --weighings 3", 1, "Impossible in 3 weighings."),
        ("28 --find fakes", 0, "3 weighings are too few: 28 answers do not fit 27 outcomes."),
        ("2", 1, "tell `1 is light` from `2 is heavy`"),
        ("12 --fakes 2", 0, "12 coins, 2 of them both light or both heavy: 132 cases."),
        ("heavy-and-light-9", 0, "1 of them heavy and 1 of them light, by the same amount"),
        ("ten-bags", 0, "heavy by 1: 10 cases. Find the fake"),
        ("marked-six", 0, "Not light: "),
        ("sort-five", 0, "but may lie in any order: 120 cases."),
        ("3 --fakes 0..1 --find one-fake", 1, "No answer is right if no coin is fake."),
        ("1 --off light", 0, "nothing to weigh"),
        ("13 --minimize average", 0, "Optimal: 80/26 = 3.077 weighings on average, 4 at worst."),
        ("5 --off light --scales 2 --together", 0, "Optimal: 1 round."),
        ("5000 --time-limit 0", 3, "Unknown"),
    ] {
        let text = output(&format!("solve {arguments} --summary"), "", status);
        assert!(text.contains(sentence) && strategy(&text).is_empty(), "{text}");
    }
}

#[test]
fn a_plan_without_time_for_its_table_points_to_the_summary() {
    for (flag, has_hint) in [("--full", true), ("--summary", false)] {
        let run = oddcoin(&format!("solve 3000000 --fixed --time-limit 0 {flag}"), "");
        assert_eq!((run.status, run.err.contains("--summary")), (3, has_hint), "{}", run.err);
    }
}

#[test]
fn suspects_are_shown_where_the_verdicts_name_no_coin() {
    let text = output("solve 4 --find direction", "", 0);
    assert!(strategy(&text)[0].ends_with("# suspects: 1-4 light or heavy (8 cases)"), "{text}");
    assert!(text.contains(": the total is heavy\n"), "{text}");
}

#[test]
fn a_fixed_plan_is_its_weighings_and_a_table() {
    let text = output("solve 12 --fixed", "", 0);
    let lines = strategy(&text);
    let (weighings, table) = lines.split_at(3);
    assert!(weighings.iter().all(|line| line.contains(" v ")), "{text}");
    assert_eq!(table.len(), 24);
    assert!(table.iter().all(|row| row.find(": ") == Some("< = >".len())), "{text}");
}

#[test]
fn names_that_could_be_misread_are_quoted() {
    let names = ["a", "b", "c", "V", "1-3", "x y", "#", "\"\\", "é", "d", "f", "e"];
    let puzzle = Puzzle::builder(1).names(names).genuine(3).build().unwrap();
    assert_eq!(
        format::coins(&puzzle, &Vec::from_iter(0..15)).to_string(),
        r##"a-c "V" "1-3" "x y" "#" "\"\\" é d f e G1-G3"##
    );
}

#[test]
fn bags_spares_and_scales_are_written_out() {
    let puzzle = Puzzle::builder(5).genuine(1).take(3).scales(2).together(true).build().unwrap();
    let round = [Weighing::new([0, 1, 1, 1, 2, 3, 4, 5], []), Weighing::new([0], [2]).on(1)];
    assert_eq!(
        format::round(&puzzle, &round).to_string(),
        "1 3*2 3-5 G1 v nothing on scale 1; 1 v 3 on scale 2"
    );
}

#[test]
fn an_abridged_tree_is_the_top_of_the_whole() {
    let puzzle = Puzzle::builder(120).build().unwrap();
    let solution = solve(&puzzle, &Options::default()).unwrap();
    let [(whole, none), (top, left_out)] = [1000, 50].map(|most_lines| {
        let mut text = Vec::new();
        let left_out = format::write_abridged(&puzzle, &solution, most_lines, &mut text).unwrap();
        (String::from_utf8(text).unwrap(), left_out)
    });
    let (mut whole, top) = (strategy(&whole), strategy(&top));
    assert_eq!((none, top.len() + left_out), (0, whole.len()));
    whole.retain(|line| !line.starts_with(&"  ".repeat(4)));
    assert_eq!(top, whole);
}

#[test]
fn a_strategy_as_deep_as_the_limit_is_written() {
    let text = output("solve 2001 --off light --pan 1", "", 0);
    assert!(text.contains("Optimal: 1,000 weighings."));
    assert_eq!(text.matches(" is light\n").count(), 2001);
}

#[test]
fn flags_that_cannot_be_honoured_are_refused() {
    assert_refused("solve 12 --engine search --model lists", "--engine ilp");
    assert_refused("solve 12 --engine construct --plain", "--engine ilp");
    assert_refused("solve 12 --fakes 2 --engine construct", "more than one fake");
    assert_refused("solve 12 --summary --full", "cannot be used with");
    assert_refused("solve 1000000000", "`trace`");
    assert_refused("solve no-such-puzzle", "no-such-puzzle");
}
