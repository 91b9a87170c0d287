//! Counts that follow the number of coins: `"n"` and `"n-2"`.

use oddcoin::{ErrorKind, Puzzle};
use serde_json::Value;

use crate::support::oddcoin;

fn light(coins: u32, genuine: &str, count: &str) -> Result<Puzzle, oddcoin::Error> {
    let fakes = format!("[[fakes]]\ncount = {count}\noff = 'light'");
    Puzzle::from_toml(&format!("coins = {coins}\ngenuine = {genuine}\n{fakes}"))
}

#[test]
fn a_file_counts_the_coins_without_the_spares() {
    for (genuine, count, spares, cases) in [
        ("'n'", "[0, 'n']", 5, 32),
        ("'n-2'", "[0, 'n-1']", 3, 31),
        ("7", "'n - 2'", 7, 10),
        ("'n-9'", "['n-9', 1]", 0, 6),
    ] {
        let puzzle = light(5, genuine, count).unwrap();
        assert_eq!((puzzle.spares(), puzzle.case_count()), (spares, cases), "{genuine}, {count}");
    }
}

#[test]
fn they_go_on_following_once_written_and_read_again() {
    let written = light(5, "'n-1'", "[0, 'n']").unwrap().to_toml();
    let eight = Puzzle::from_toml(&written).unwrap().to_builder().coins(8).build().unwrap();
    assert_eq!((eight.spares(), eight.case_count()), (7, 256));
}

#[test]
fn other_words_are_refused_at_their_line() {
    for word in ["'n+1'", "'2n'", "'m'", "'n-'", "'n--1'", "'3'", "''", "-1"] {
        for (refusal, line) in [(light(5, word, "1"), 2), (light(5, "0", word), 4)] {
            let error = refusal.unwrap_err();
            assert_eq!((error.kind(), error.place().unwrap().line), (ErrorKind::BadInput, line));
            assert!(error.message().contains("\"n-2\""), "{word}: {error}");
        }
    }
    let backwards = light(5, "0", "['n', 'n-1']").unwrap_err();
    assert!(backwards.message().contains("from 5 down to 4"), "{backwards}");
}

#[test]
fn flags_give_the_result_that_plain_numbers_give() {
    let solve = |counts| oddcoin(&format!("solve 5 --off light {counts} --format json"), "").out;
    let result = solve("--fakes 0..n-1 --genuine n");
    assert_eq!(result, solve("--fakes 0..4 --genuine 5"));
    assert_eq!(result.parse::<Value>().unwrap()["format"], 1);
    assert_eq!(oddcoin("check 5 --off light --fakes 0..4 --genuine 5 -", result).status, 0);

    let refused = oddcoin("solve 5 --fakes 0..n+1", "");
    assert!(refused.status == 2 && refused.err.contains("0..n-1"), "{refused:?}");
}
