//! `verify`, and each flaw that it can find.

use oddcoin::{
    Answer, Average, Error, Flaw, FlawKind, Goal, Outcome, PuzzleBuilder, Replay, ScaleKind,
    Strategy, Weight, format, verify,
};
use serde_json::{Value, json};

use super::{classic, one_light, pairs, solved};

fn three() -> PuzzleBuilder {
    one_light(3).find(Goal::OneFake)
}

/// A strategy is read for a puzzle with room for it, and then held against a narrower one.
fn strategy(json: &str) -> Strategy {
    let roomy = one_light(4).find(Goal::OneFake).scales(2).build().unwrap();
    let result = format!(r#"{{"status": "feasible", "lower_bound": 0, "strategy": {json}}}"#);
    format::read_result(&roomy, &result).unwrap().strategy.unwrap()
}

fn flaw(puzzle: PuzzleBuilder, json: &Value) -> Flaw {
    verify(&puzzle.build().unwrap(), &strategy(&json.to_string())).unwrap().unwrap_err()
}

fn weighing(scale: u32, left: &[&str], right: &[&str]) -> Value {
    json!({"scale": scale, "left": left, "right": right})
}

/// `1 v 2`, with the fake that is named after each outcome.
fn one_against_two(verdicts: &[(&str, &str)]) -> Value {
    let then = verdicts.iter().map(|&(shown, fake)| (shown, json!({"answer": {"fake": fake}})));
    json!({"weigh": [weighing(1, &["1"], &["2"])], "then": Value::from_iter(then)})
}

#[test]
fn a_right_strategy_has_a_replay() {
    let puzzle = classic(3);
    let verdict: Result<Result<Replay, Flaw>, Error> =
        verify(&puzzle, &solved(&puzzle).strategy.unwrap());
    let Replay { worst, average, .. } = verdict.unwrap().unwrap();
    assert_eq!((worst, average.map(Average::value)), (2_u32, Some(2.0)));
}

#[test]
fn a_wrong_answer_has_its_path_and_case() {
    let flaw = flaw(three(), &one_against_two(&[("<", "1"), ("=", "1"), (">", "2")]));
    let sentence: String = flaw.describe(&three().build().unwrap());
    assert!(sentence.contains("3 is light"), "{sentence}");
    let Flaw { path, kind: FlawKind::WrongAnswer { answer, case, .. }, .. } = flaw else {
        panic!("{flaw:?}")
    };
    assert_eq!(path, vec![Outcome::from(Weight::Even)]);
    assert_eq!((answer, pairs(&case)), (Answer::OneFake(0), vec![(2, -1)]));
}

#[test]
fn a_tree_must_fit_the_puzzle() {
    let right = one_against_two(&[("<", "1"), ("=", "3"), (">", "2")]);
    assert_eq!(flaw(three().fixed(true), &right).kind, FlawKind::NotFixed);
    assert_eq!(flaw(three().not_light([3]), &right).kind, FlawKind::ImpossibleBranch);
    assert!(matches!(flaw(one_light(3), &right).kind, FlawKind::OtherGoal(Answer::OneFake(_))));
    let short = flaw(three(), &one_against_two(&[("<", "1"), ("=", "3")]));
    assert!(matches!(short.kind, FlawKind::MissingBranch(case) if pairs(&case) == [(1, -1)]));
    // A result file cannot say the same outcome twice, so no outside strategy has this flaw.
    assert_ne!(flaw(one_light(3), &right).kind, FlawKind::RepeatedBranch);
}

#[test]
fn a_round_must_keep_the_rules() {
    let (first, third) = (|| weighing(1, &["1"], &["2"]), |scale| weighing(scale, &["3"], &[]));
    let two_scales = || three().scales(2);
    for (puzzle, rounds, kind) in [
        (three(), json!([[]]), FlawKind::EmptyWeighing),
        (three(), json!([[weighing(1, &["1"], &["4"])]]), FlawKind::NoSuchCoin(3_u32)),
        (three(), json!([[third(2)]]), FlawKind::NoSuchScale(1_u32)),
        (
            two_scales().together(true),
            json!([[first(), third(1)]]),
            FlawKind::ScaleUsedTwice(0_u32),
        ),
        (two_scales(), json!([[first(), third(2)]]), FlawKind::NotTogether),
        (three().weight(9).scale(ScaleKind::Digital), json!([[first()]]), FlawKind::SecondPan),
        (three().pan(1), json!([[weighing(1, &["1", "2"], &[])]]), FlawKind::OverfullPan(2_usize)),
        (three(), json!([[weighing(1, &["1"], &["1"])]]), FlawKind::TakenTooOften(0_u32)),
        (three().uses(1), json!([[third(1)], [third(1)]]), FlawKind::UsedTooOften(2_u32)),
    ] {
        assert_eq!(flaw(puzzle, &json!({"plan": rounds, "table": {}})).kind, kind);
    }
}
