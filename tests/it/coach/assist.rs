//! `oddcoin assist`: each result belongs to the weighing that was named last.

use super::assert_says;
use crate::support::oddcoin;

#[test]
fn a_result_after_undo_is_for_the_weighing_that_was_taken_back() {
    let run = oddcoin("assist 12", "7-10 v 1-4\n<\nundo\n>\n");
    assert_says(&run.out, "Took back 7-10 v 1-4.\nWhat does 7-10 v 1-4 show?\n7-10 v 1-4 shows >");
    assert_says(&run.out, "1-4 light, 7-10 heavy");

    let advised = oddcoin("assist 12", "7-10 < 1-4\nundo\nhint\n>\n");
    assert_says(advised.out, "Weigh 1-4 v 5-8. From here it takes 3 weighings.\n1-4 v 5-8 shows >");
}

#[test]
fn an_earlier_result_is_corrected_and_the_later_ones_stay() {
    let run = oddcoin("assist 12", "1-4 < 5-8\n1 2 5 < 3 4 6\n1 3 = 2 4\ncorrect 1 >\n");
    assert_says(&run.out, "Solved: 6 is heavy.");
    assert_says(&run.out, "1-4 v 5-8 shows >: the left pan is heavier.\nSolved: 5 is light.");
    assert_eq!(run.err, "");
}

#[test]
fn a_weighing_whose_result_was_refused_is_still_awaited_after_a_correction() {
    let run = oddcoin("assist 12", "=\n=\n=\ncorrect 1 <\n=\n");
    let advice = run.out.lines().filter_map(|line| line.strip_prefix("Weigh ")).nth(2).unwrap();
    let (third, _) = advice.split_once('.').unwrap();
    assert_says(&run.out, &format!("What does {third} show?\n{third} shows ="));
    assert_says(&run.err, "no case gives that result");
}

#[test]
fn a_correction_that_cannot_be_made_changes_nothing() {
    for (correction, cause) in [
        ("correct 1 =", "then `1 v 2: <` would be wrong too"),
        ("correct 3 =", "there is no result 3"),
        ("correct 0 =", "there is no result 0"),
        ("correct 1", "as in `correct 1 <`"),
        ("correct 1 5 < 6", "just the result of 1-4 v 5-8"),
    ] {
        let run = oddcoin("assist 12", format!("1-4 < 5-8\n1 < 2\n{correction}\nhint\n"));
        assert_says(&run.err, cause);
        assert_eq!(run.out.matches("Solved: 1 is light.").count(), 2, "{correction}");
    }
}

#[test]
fn a_verdict_is_not_recorded_as_a_result() {
    for (puzzle, verdict) in [
        ("12", "3 is light"),
        ("12", "7 is heavy"),
        ("12", "1 2 are heavy"),
        ("12 --find direction", "3 is light"),
        ("8 --scale detector", "1 is fake"),
        ("8 --scale detector --fakes 0..1", "no coin is fake"),
    ] {
        let run = oddcoin(&format!("assist {puzzle}"), format!("{verdict}\nundo\n"));
        assert_says(&run.out, "There is nothing to take back.");
        assert_says(&run.err, "error");
    }
    assert_says(oddcoin("assist 12", "3 is light\n").err, "is a verdict");
}

#[test]
fn results_that_look_like_verdicts_are_still_taken() {
    for (puzzle, result) in [
        ("12", "left is lighter"),
        ("9 --light --pans 3", "2"),
        ("8 --scale detector --fakes 0..1 --find any-fake", "yes"),
    ] {
        let run = oddcoin(&format!("assist {puzzle}"), format!("{result}\nundo\n"));
        assert_says(&run.out, "Took back");
    }
}

#[test]
fn up_and_down_alone_are_answered_with_the_pan_that_they_mean() {
    let run = oddcoin("assist 12", "down\n1 v 2 up\n");
    assert_says(&run.out, "`down` means that the right pan went down.\n1-4 v 5-8 shows <");
    assert_says(&run.out, "`up` means that the right pan went up.\n1 v 2 shows >");
    assert!(!oddcoin("assist 12", "left down\n").out.contains("means that"));
}

#[test]
fn after_a_refusal_the_awaited_weighing_is_named_again() {
    let run = oddcoin("assist 12", "7 v 88\n");
    assert_eq!(run.out.matches("Weigh 1-4 v 5-8.").count(), 2, "{run:?}");
}
