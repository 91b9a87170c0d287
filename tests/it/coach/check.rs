//! Judging typed strategies.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use oddcoin::coach::{self, Report};
use oddcoin::format::{self, Format};
use oddcoin::{Puzzle, solve};

use super::filter::{cases_left, random_rounds, settles, share_an_answer};
use super::{NINE_LIGHT, TWELVE, assert_says, checked, options, puzzle};
use crate::random::{Mix, Sample, plain_and_wider, samples};
use crate::support::{example, path};

fn typed(name: &str) -> String {
    std::fs::read_to_string(path(&format!("tests/typed/{name}.txt"))).unwrap()
}

/// The report on the text that `solve` prints, if there is a strategy.
pub fn reads_back(puzzle: &Puzzle) -> Option<Report> {
    let solution = solve(puzzle, &options()).unwrap();
    solution.strategy.as_ref()?;
    let mut text = Vec::new();
    format::write(puzzle, &solution, Format::Text, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let hasty = options().time_limit(std::time::Duration::ZERO);
    let report = coach::check(puzzle, &text, &hasty).unwrap_or_else(|e| panic!("{e}\n{text}"));
    assert_eq!(report.replay.map(|replay| replay.worst), solution.weighings, "{text}\n{report}");
    Some(report)
}

#[test]
#[ignore = "a long sweep"]
fn it_accepts_what_solve_prints() {
    for Sample { puzzle, toml, least, .. } in plain_and_wider(11, Mix::ALL, 300) {
        assert_eq!(
            reads_back(&puzzle).map(|report| report.is_right),
            least.map(|_| true),
            "{toml}"
        );
    }
    for name in ["ten-bags", "medals", "fixed-120", "one-lie-9", "two-light-66", "direction-100"] {
        assert!(reads_back(&example(name)).unwrap().is_right, "{name}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn it_judges_random_plans_as_filtering_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut verdicts = Vec::new();
    for Sample { plain, puzzle, toml, .. } in samples(12, Mix::ALL).take(250) {
        let rounds = random_rounds(&plain, random.usize(1..7), &mut random);
        let text = rounds.iter().map(|round| format::round(&puzzle, round)).join("\n");
        let report = coach::check(&puzzle, &text, &options()).unwrap();
        let context = format!("{toml}\n{text}\n{report}");
        assert_eq!(report.is_right, settles(&plain, &[], &plain.cases(), &rounds), "{context}");
        verdicts.push(report.is_right);
        let Some(failure) = report.failure else { continue };

        let offsets = |case: &oddcoin::Case| {
            let mut offsets = vec![0; plain.coins];
            case.iter().for_each(|fake| offsets[fake.coin as usize] = fake.offset.into());
            offsets
        };
        let cases = failure.cases.iter().map(offsets).collect_vec();
        let made = failure.path.into_iter().map(|stage| (stage.round, stage.outcome)).collect_vec();
        assert_eq!(cases_left(&plain, &cases, &made), cases, "{context}");
        assert!(!share_an_answer(&plain, &cases), "{context}");
    }
    assert!(verdicts.iter().counts().values().all(|count| (40..210).contains(count)));
}

#[test]
fn a_right_strategy_stands_beside_the_optimum() {
    assert_says(checked(TWELVE, &typed("tree-right")), "3 weighings, which is optimal");
    let slow = checked(NINE_LIGHT, "1 v 2\n =: 3 v 4\n  =: 5 v 6\n   =: 7 v 8");
    assert_says(&slow, "Worst case: 4 weighings; the optimum is 2.");
    assert_says(&slow, "Average: 24/9 = 2.667; the optimum is 18/9 = 2.");
}

#[test]
fn the_first_losing_weighing_is_named() {
    let halving = checked(TWELVE, &typed("plan-halving"));
    assert_says(&halving, "Line 1 is the first after which it cannot succeed in 3 weighings");
    assert_eq!(halving.failure.unwrap().losing_round, Some(0));

    // The branch `<` fails first, but only at its last weighing; `>` is lost at its second.
    let text = typed("tree-right").replace("    <: 1 v 2", "    <: 1 v 12");
    let text = text.replace("  >: 1 2 3 5 6 v 4 9 10 11 12", "  >: 1 v 2");
    let failure = checked(TWELVE, &text).failure.unwrap();
    assert_eq!(failure.path[failure.losing_round.unwrap()].line, 10);

    let short = checked(TWELVE, "1-4 v 5-8\n1 2 5 v 3 4 6");
    assert_says(&short, "No strategy can succeed in 2 weighings.");
    assert_eq!(short.failure.unwrap().losing_round, None);
}

#[test]
fn a_missing_branch_or_a_wrong_verdict_can_be_put_right() {
    let missing = checked(TWELVE, &typed("tree-branch-missing"));
    assert_says(&missing, "It can still succeed in 3 weighings: there, go on with");
    let failure = missing.failure.unwrap();
    assert_eq!((failure.line, failure.cases.len(), failure.losing_round), (1, 2, None));

    let slip = checked("coins = 3\n[[fakes]]\noff = 'light'", "1 v 2\n  <: 2 is light");
    assert_says(slip, "Line 2 says that 2 is light, but in fact:\n  1 is light");
}

#[test]
fn mirror_exchanges_light_and_heavy_even_within_a_mirror() {
    let text = "1 v 2\n =: 3 v 1\n  <: 3 is light\n  >: mirror\n <: 1 v 3\n  <: 1 is light\n  \
                =: 2 is heavy\n >: mirror";
    assert!(checked("coins = 3", text).is_right);

    // The total goes the way of coin 2, whatever coin 1 does.
    let toml = "coins = 2\ngenuine = 1\nfind = 'direction'\n[[fakes]]\namong = [1]\n\
                [[fakes]]\namong = [2]\noff = [-2, 2]";
    let nested = "1 v G1\n <: 2 v G1\n  <: the total is light\n  >: mirror\n >: mirror";
    assert!(checked(toml, nested).is_right);
    assert!(!checked(toml, &nested.replace("light", "heavy")).is_right);

    let only_light = checked(NINE_LIGHT, "1-3 v 4-6\n <: 1 v 2\n =: 7 v 8\n >: mirror");
    assert_says(only_light, "the `mirror` on line 4");
}

#[test]
fn a_branch_that_cannot_happen_is_only_remarked_on() {
    let toml = "coins = 2\n[[fakes]]\noff = 'light'";
    assert_says(checked(toml, "1 v 2\n =: 1 v 1"), "Right");
    assert_says(checked(toml, "1 v 2\n =: 1 is light"), "The result on line 2 cannot happen.");
    assert!(!checked(toml, "1 v 2\n =: impossible").to_string().contains("cannot happen"));
    let report = checked(toml, "1 v 2\n <: impossible");
    assert!(!report.is_right);
    assert_says(report, "Line 2 calls a result impossible");
}

#[test]
fn plans_and_trees_are_taken_for_each_other_where_they_can_be() {
    let light = "coins = 5\n[[fakes]]\noff = 'light'";
    let plan = checked(light, "1 v 2\n3 v 4");
    assert_says(plan, "as the verdict is known, it takes 2 weighings at worst, and 8/5 = 1.6 on");

    let fixed = format!("{light}\n[rules]\nfixed = true");
    assert_eq!(checked(&fixed, "1 v 2\n =: 3 v 4").replay.unwrap().average.unwrap().total, 10);
    assert!(!checked(&fixed, "1 v 2\n =: 3 v 4\n <: 2 is light").is_right);
    assert_says(checked(&fixed, "1 3 v 2 4\n <: 1 v 3\n >: 2 v 4"), "between lines 2 and 3");
    assert_says(checked(&fixed, "1 v 2\n3 v 4\n= =: 4 is light"), "Line 3 says that 4 is light");
}

#[test]
fn a_broken_rule_is_wrong_and_names_its_line() {
    for (rules, text, line, cause) in [
        ("pan = 2", "1 v 2\n =: 3-5 v 6-8", 2, "a pan holds 3 coins"),
        ("uses = 1", "1-3 v 4-6\n1 4 7 v 2 5 8", 2, "weighed more than"),
        ("take = 1", "1 2 v 2 3", 1, "two places"),
    ] {
        let report = checked(&format!("{NINE_LIGHT}\n[rules]\n{rules}"), text);
        assert_says(&report, cause);
        assert_eq!(report.failure.unwrap().line, line);
    }
}

#[test]
fn out_of_time_the_optimum_is_said_to_be_unknown() {
    let many = puzzle("coins = 40\n[[fakes]]\ncount = 2\noff = 'light'");
    let plan = (2..=40).map(|coin| format!("1 v {coin}")).join("\n");
    let report = coach::check(&many, &plan, &options().time_limit(std::time::Duration::ZERO));
    assert_says(report.unwrap(), "stayed unknown in the time limit");
}

#[test]
fn right_or_wrong_is_told_before_any_search() {
    let puzzle = Puzzle::builder(4).build().unwrap();
    for (plan, verdict) in [("1 v 2\n1 v 3\n1 v 4", "Right: "), ("1 v 2\n1 v 3\n2 v 3", "Wrong: ")]
    {
        let events = Arc::new(Mutex::new(Vec::new()));
        let searches = Arc::clone(&events);
        let options = options().on_progress(move |_| searches.lock().unwrap().push(None));
        let tell = |line: &str| events.lock().unwrap().push(Some(line.to_owned()));
        let report = coach::check_aloud(&puzzle, plan, &options, &tell).unwrap().to_string();
        let events = events.lock().unwrap();
        assert!(report.starts_with(verdict), "{report}");
        assert_eq!(events[0].as_deref(), report.lines().next());
        assert_eq!(events[1..].iter().dedup().collect_vec(), [&None], "{plan}");
    }
}
