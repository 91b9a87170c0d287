//! What follows from a log.

use fastrand::Rng;
use itertools::Itertools;
use oddcoin::coach::{self, Deduction, Session};
use oddcoin::{Outcome, Round, Status, format};

use super::filter::{cases_left, random_rounds, share_an_answer, truth};
use super::{NINE_LIGHT, TWELVE, assert_says, options, puzzle};
use crate::oracle::Source;
use crate::random::{Mix, Sample, samples};

fn deduced(toml: &str, log: &str) -> Deduction {
    coach::deduce(&puzzle(toml), log, &options()).unwrap()
}

/// Rounds whose results come from one case, and now and then from another.
fn random_log(Sample { plain, .. }: &Sample, random: &mut Rng) -> Vec<(Round, Outcome)> {
    let cases = plain.cases();
    let mut case = random.choice(&cases).unwrap();
    let made = random_rounds(plain, random.usize(..7), random).into_iter().map(|round| {
        if random.u32(..3) == 0 {
            case = random.choice(&cases).unwrap();
        }
        let outcome = round.iter().map(|weighing| truth(plain, weighing, case)).collect();
        (round, outcome)
    });
    made.collect()
}

#[test]
#[ignore = "a long sweep"]
fn it_agrees_with_filtering_all_cases() {
    let mut random = Rng::with_seed(2);
    let mut seen = Vec::new();
    for sample in samples(21, Mix::ALL).take(300) {
        let Sample { plain, puzzle, toml, .. } = &sample;
        let (all, made) = (plain.cases(), random_log(&sample, &mut random));
        let line =
            |(round, shown): &(Round, _)| format!("{}: {shown}", format::round(puzzle, round));
        let log = made.iter().map(line).join("\n");
        let found = coach::deduce(puzzle, &log, &options()).unwrap();
        let left = cases_left(plain, &all, &made);
        let context = format!("{toml}\n{log}\n{found}");
        seen.push((left.is_empty(), found.verdict().is_some()));

        let without_sizes = |case: &Vec<i64>| match plain.source {
            Source::UnknownSizes(_) => case.iter().map(|offset| offset.signum()).collect(),
            _ => case.clone(),
        };
        assert_eq!(
            found.cases,
            left.iter().map(without_sizes).unique().count() as u128,
            "{context}"
        );
        if left.is_empty() {
            let conflicts = |lines: &[(Round, Outcome)]| cases_left(plain, &all, lines).is_empty();
            let named = found.contradiction.iter().map(|line| made[line - 1].clone()).collect_vec();
            let smallest = made.iter().cloned().powerset().find(|lines| conflicts(lines)).unwrap();
            assert!(conflicts(&named) && named.len() == smallest.len(), "{context}");
            continue;
        }
        assert_eq!(found.verdict().is_some(), share_an_answer(plain, &left), "{context}");
        let mut session = Session::new(puzzle, &options()).unwrap();
        made.into_iter().for_each(|(round, outcome)| session.record(round, outcome).unwrap());
        for (coin, may_be) in session.standing().coins.iter().enumerate().take(plain.coins) {
            let signs = [-1, 0, 1].map(|sign| left.iter().any(|case| case[coin].signum() == sign));
            assert_eq!([may_be.light, may_be.genuine, may_be.heavy], signs, "{context}");
        }
    }
    let kinds = seen.into_iter().counts();
    assert!(kinds.len() == 3 && kinds.values().all(|&count| count >= 20), "{kinds:?}");
}

#[test]
fn an_open_log_gets_its_cases_and_the_best_next_weighing() {
    let open = deduced(TWELVE, "1-4 = 5-8\n9 10 < 1 11");
    assert_says(&open, "3 cases are left: 9 10 light, 11 heavy.\nWeigh ");
    let hint = open.hint.unwrap();
    assert_eq!((hint.weighings, hint.status), (Some(1), Status::Optimal));
}

#[test]
fn a_contradiction_is_the_smallest_and_not_the_first() {
    // Lines 1 to 3 already contradict each other, and need all three to do so.
    let found = deduced(NINE_LIGHT, "1-3 < 4-6\n1 = 9\n2 = 3\n7 < 8");
    assert_eq!(found.contradiction, [1, 4]);
    assert_eq!(
        found.to_json(&puzzle(NINE_LIGHT)),
        r#"{"status":"contradiction","cases":0,"lines":[1,4]}"#
    );
    assert_eq!(deduced(TWELVE, "1 = 2\n1 2 < 3").contradiction, [2]);
}

#[test]
fn a_lie_is_found_out() {
    let toml = "coins = 3\n[[fakes]]\noff = 'light'\n[scale]\nlies = 1";
    let found = deduced(toml, "1 < 2\n1 = 2\n1 < 2");
    assert_eq!(found.to_string(), "Solved: 1 is light.\nLine 2 has a wrong result.");
}

#[test]
fn cases_are_counted_and_not_listed() {
    let toml = "coins = 200\nfind = 'any-fake'\n[[fakes]]\ncount = [0, 100]\noff = 'light'";
    let mut session = Session::new(&puzzle(toml), &options()).unwrap();
    session.record(super::round(&puzzle(toml), "1 v 2"), oddcoin::Weight::Light.into()).unwrap();
    assert_eq!(session.standing().cases, u128::MAX);
    assert_eq!(session.standing().verdict, Some(oddcoin::Answer::AnyFake(true)));
}

#[test]
fn a_log_that_breaks_a_rule_is_refused() {
    let once = puzzle("coins = 6\n[rules]\nuses = 1");
    let error = coach::deduce(&once, "1 = 2\n\n2 = 3", &options()).unwrap_err();
    assert_says(error, "line 3, column 1: that breaks a rule: coin 2 is weighed more than");
}
