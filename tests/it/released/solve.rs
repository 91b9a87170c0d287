//! `solve`, `most` and `trace`.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use oddcoin::{
    Answer, Average, Case, Engine, Error, ErrorKind, Fakes, Goal, Minimize, Model, Most, Options,
    Outcome, Progress, Puzzle, PuzzleBuilder, Reason, Scenario, Solution, Status, Strategy, Trace,
    most, solve, trace,
};
use serde_json::{from_value, json};

use super::{classic, one_light, pairs, solved};

#[test]
fn a_solution_has_its_figures() {
    let solution: Result<Solution, Error> = solve(&classic(12), &Options::default());
    let Solution { status, strategy, weighings, average, lower_bound, reason, within, .. } =
        solution.unwrap();
    assert_eq!((status, weighings, lower_bound), (Status::Optimal, Some(3_u32), 3_u32));
    assert_eq!((average, within), (None::<Average>, None::<u32>));
    assert!(matches!(strategy, Some(Strategy::Tree(_))));
    assert!(matches!(reason, Reason::Counting { answers: 24_u128, outcomes: 9_u128, .. }));

    let too_few = solve(&classic(13), &Options::default().weighings(3_u32)).unwrap();
    assert_eq!((too_few.status, too_few.within), (Status::Impossible, Some(3)));
}

#[test]
fn the_average_can_be_minimised() {
    let options = Options::default().minimize(Minimize::Average);
    let average = solve(&one_light(4).build().unwrap(), &options).unwrap().average.unwrap();
    let Average { total, cases, .. } = average;
    assert_eq!((total, cases, average.value()), (6_u128, 4_u128, 1.5_f64));
    assert_eq!(Minimize::default(), Minimize::Worst);
}

#[test]
fn every_engine_and_model_serves_a_small_puzzle() {
    let limited = Options::default().time_limit(Duration::from_secs(3600));
    let options = limited.memory_limit(50_000_000_u64).threads(1_usize).seed(7_u64);
    for options in [
        options.clone().engine(Engine::Auto),
        options.clone().engine(Engine::Construct),
        options.clone().engine(Engine::Search),
        options.clone().engine(Engine::Ilp).model(Model::Tree),
        options.engine(Engine::Ilp).model(Model::Lists).plain_model(true),
    ] {
        assert_eq!(solve(&classic(3), &options).unwrap().weighings, Some(2), "{options:?}");
    }
    assert_eq!((Engine::default(), Model::default()), (Engine::Auto, Model::Tree));
    let two_fakes = Puzzle::builder(5).fakes(Fakes::exactly(2)).build().unwrap();
    let refusal = solve(&two_fakes, &Options::default().engine(Engine::Construct)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
}

#[test]
fn a_search_reports_progress_and_can_be_interrupted() {
    let (sender, reports) = mpsc::channel::<(u32, Option<u32>)>();
    let options = Options::default().engine(Engine::Search).on_progress(move |progress| {
        let Progress { lower_bound, best, .. } = progress;
        sender.send((lower_bound, best)).unwrap();
    });
    solve(&classic(13), &options).unwrap();
    let reports: Vec<_> = reports.try_iter().collect();
    assert!(!reports.is_empty());
    assert!(reports.iter().all(|&(bound, best)| bound <= 4 && best.is_none_or(|best| best >= 4)));

    let hard = Puzzle::builder(61).fakes(Fakes::exactly(4).light()).build().unwrap();
    let stopped = Options::default().interrupt(Arc::new(AtomicBool::new(true)));
    assert!(matches!(solve(&hard, &stopped).unwrap().status, Status::Unknown | Status::Feasible));
}

#[test]
fn there_are_just_four_statuses() {
    for status in [Status::Optimal, Status::Feasible, Status::Impossible, Status::Unknown] {
        let word = match status {
            Status::Optimal => "optimal",
            Status::Feasible => "feasible",
            Status::Impossible => "impossible",
            Status::Unknown => "unknown",
        };
        assert_eq!((status.to_string(), json!(status)), (word.to_owned(), json!(word)));
        assert_eq!(from_value::<Status>(json!(word)).unwrap(), status);
    }
}

#[test]
fn a_bound_has_its_reason() {
    let reason = |builder: PuzzleBuilder| solved(&builder.build().unwrap()).reason;
    assert_eq!(reason(one_light(1)), Reason::Trivial);
    assert!(matches!(
        reason(one_light(9).lies(1)),
        Reason::Volume { needed: 63_u128, outcomes: 27_u128, .. }
    ));
    assert!(matches!(
        reason(Puzzle::builder(13)),
        Reason::FirstWeighing { answers: 26_u128, outcomes: 27_u128, room: 9_u128, .. }
    ));
    assert_eq!(reason(Puzzle::builder(13).fixed(true)), Reason::EqualPans);
    let any_light = Puzzle::builder(6).fakes(Fakes::between(0, 5).light());
    assert_eq!(reason(any_light.find(Goal::AnyFake)), Reason::Search);
    let ilp = Options::default().engine(Engine::Ilp);
    assert_eq!(solve(&classic(4), &ilp).unwrap().reason, Reason::Infeasible);

    let maybe_none = Puzzle::builder(3).fakes(Fakes::between(0, 1)).find(Goal::OneFake);
    assert_eq!(reason(maybe_none), Reason::NoRightAnswer(Case::new()));
    let Reason::Inseparable(Some([first, second])) = reason(Puzzle::builder(2)) else { panic!() };
    assert_eq!(first[0].offset, -second[0].offset);
}

#[test]
fn most_gives_a_row_for_each_number_of_weighings() {
    let options = Options::default();
    let rows: Vec<Most> = most(&Puzzle::builder(1), 2_u32..=3, None, &options).unwrap();
    let [_, Most { weighings, coins, status, upper_limit, cap, .. }] = rows[..] else { panic!() };
    assert_eq!((weighings, coins, status), (3_u32, Some(12_u32), Status::Optimal));
    assert_eq!((upper_limit, cap), (Some(12_u32), None::<u32>));

    let capped = most(&Puzzle::builder(1), 3..=3, Some(10_u32), &options).unwrap();
    let row = json!(capped[0]);
    for (key, value) in [("weighings", 3), ("coins", 10), ("cap", 10)] {
        assert_eq!(row[key], value, "{row}");
    }
    assert!(row["status"] == "feasible" && row.get("upper_limit").is_some(), "{row}");
}

#[test]
fn a_trace_finds_the_hidden_fake() {
    let scenario = Scenario::default().heavy(6_u32, None);
    let run: Trace = trace(&classic(12), &scenario, &Options::default()).unwrap();
    let outcomes: Vec<&Outcome> = run.outcomes().collect();
    assert_eq!(outcomes.len(), run.outcomes().len());
    assert!((1..=3).contains(&outcomes.len()));
    let Trace { solution, hidden, answer, .. } = run;
    assert_eq!((solution.weighings, pairs(&hidden)), (Some(3), vec![(6, 1)]));
    let heavy = [6].into_iter().collect();
    assert_eq!(answer, Some(Answer::FakesAndDirection { light: Default::default(), heavy }));
}

#[test]
fn a_trace_survives_a_lie_or_a_broken_scale() {
    let light = || Scenario::default().light(1_u32, Some(1_u32));
    for (builder, scenario) in [
        (one_light(3).lies(1), light().lie(0_u32)),
        (one_light(3).scales(3).broken(1), light().broken(0_u32)),
    ] {
        let puzzle = builder.find(Goal::OneFake).build().unwrap();
        let run = trace(&puzzle, &scenario, &Options::default()).unwrap();
        assert_eq!(run.answer, Some(Answer::OneFake(1)));
    }
}
