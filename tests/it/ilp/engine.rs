//! Solving in-process.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use oddcoin::{
    Engine, ErrorKind, Fakes, Goal, Model, Node, Options, Puzzle, PuzzleBuilder, Reason, Status,
    Strategy, solve,
};

use super::{STATED, ilp, variants};
use crate::random::{Chance, Mix, Sample, samples};
use crate::support::example;

fn classic(coins: u64) -> PuzzleBuilder {
    Puzzle::builder(coins)
}

/// Whether there is a strategy within so many weighings.
fn fits(puzzle: PuzzleBuilder, weighings: u32, options: &Options) -> bool {
    let solution = solve(&puzzle.build().unwrap(), &options.clone().weighings(weighings)).unwrap();
    assert_ne!(solution.status, Status::Unknown);
    solution.strategy.is_some()
}

#[test]
fn every_variant_settles_four_and_twelve_coins() {
    for options in variants() {
        assert!(fits(classic(4), 3, &options));
        assert!(!fits(classic(4), 2, &options));
        assert!(fits(classic(4).find(Goal::Fakes), 2, &options));
        assert!(fits(classic(12), 3, &options));
    }
}

#[test]
fn both_models_find_the_limits_of_three_weighings() {
    for options in [Model::Lists, Model::Tree].map(ilp) {
        assert!(!fits(classic(13), 3, &options));
        assert!(fits(classic(13).genuine(1), 3, &options));
        assert!(fits(classic(13).find(Goal::Fakes), 3, &options));
        assert!(!fits(classic(14).find(Goal::Fakes), 3, &options));
        assert!(fits(classic(7).fakes(Fakes::exactly(2).light()), 3, &options));
    }
}

#[test]
fn the_tree_model_finds_the_limit_of_four_weighings() {
    assert!(fits(classic(39), 4, &ilp(Model::Tree)));
    assert!(!fits(classic(40), 4, &ilp(Model::Tree)));
}

#[test]
fn large_weights_take_no_more_memory_than_their_digits() {
    let puzzle = classic(3).weights([100_000_007, 200_000_011, 300_000_018]);
    let first = puzzle.clone().fakes(Fakes::exactly(1).among([1]));
    assert!(fits(first.off_by_one(), 1, &ilp(Model::Tree)));
    assert!(!fits(puzzle.off_by_one(), 2, &ilp(Model::Tree)));
}

#[test]
fn bags_are_solved_with_single_coins_or_with_several() {
    let shuffled = classic(4).weights([11, 11, 10, 12]).shuffled().find(Goal::Weights);
    let uneven = classic(2).weights([10, 20]).fakes(Fakes::exactly(1).light());
    for options in variants() {
        assert!(fits(shuffled.clone().take(3), 3, &options));
        assert!(!fits(uneven.clone(), 1, &options));
        assert!(fits(uneven.clone().take(2), 1, &options));
    }
}

#[test]
fn weighted_sums_give_the_same_strategy_every_time() {
    let puzzle = classic(4).weights([11, 11, 10, 12]).shuffled().find(Goal::Weights);
    let puzzle = puzzle.build().unwrap();
    for options in variants() {
        let strategy = || format!("{:?}", solve(&puzzle, &options).unwrap().strategy.unwrap());
        assert_eq!(strategy(), strategy(), "{options:?}");
    }
}

#[test]
fn the_bound_comes_from_counting_or_from_an_infeasible_program() {
    let twelve = solve(&example("twelve"), &ilp(Model::Tree)).unwrap();
    assert!(matches!(twelve.reason, Reason::Counting { answers: 24, outcomes: 9, .. }));
    let thirteen = solve(&example("thirteen"), &ilp(Model::Tree)).unwrap();
    assert_eq!((thirteen.status, thirteen.weighings), (Status::Optimal, Some(4)));
    assert_eq!(thirteen.reason, Reason::Infeasible);
}

fn every_weighing_branches(node: Node) -> bool {
    node.branches().len() != 1 && node.branches().all(|(_, next)| every_weighing_branches(next))
}

/// Puzzles that even the plain list model settles at once.
fn is_quick(sample: &Sample) -> bool {
    let is_bounded = sample.least.is_some() || sample.plain.uses.is_none();
    sample.puzzle.case_count() <= 12 && sample.least <= Some(3) && is_bounded
}

#[test]
#[ignore = "a long sweep"]
fn every_variant_agrees_with_the_search_and_the_oracle() {
    let limited = Mix { limits: Chance::Always, ..STATED };
    let some = samples(3, STATED).filter(is_quick).take(100);
    for sample in some.chain(samples(4, limited).filter(is_quick).take(30)) {
        let Sample { puzzle, toml, least, .. } = &sample;
        let searched = solve(puzzle, &Options::default().engine(Engine::Search)).unwrap();
        assert_eq!(searched.weighings, *least, "{toml}");
        for options in variants() {
            let solution = solve(puzzle, &options).unwrap();
            let found = (solution.status, solution.weighings);
            assert_eq!(found, (searched.status, *least), "{toml}\n{options:?}");
        }
    }
}

#[test]
fn the_additions_lose_no_strategy_of_larger_puzzles() {
    let larger = samples(5, STATED).filter(|s| (13..=40).contains(&s.puzzle.case_count()));
    for Sample { puzzle, toml, least, .. } in larger.filter(|s| s.least.is_some()).take(25) {
        let options = ilp(Model::Tree).weighings(least.unwrap());
        assert_eq!(solve(&puzzle, &options).unwrap().weighings, least, "{toml}");
    }
}

#[test]
fn a_spare_weighing_hurts_nothing_and_is_never_wasted() {
    for Sample { puzzle, toml, least, .. } in samples(6, STATED).filter(is_quick).take(25) {
        for options in variants() {
            let solution = solve(&puzzle, &options.weighings(least.unwrap_or(0) + 1)).unwrap();
            match &solution.strategy {
                Some(Strategy::Tree(tree)) => assert!(every_weighing_branches(tree.root())),
                _ => assert_eq!((solution.status, least), (Status::Impossible, None), "{toml}"),
            }
        }
    }
}

#[test]
fn hopeless_puzzles_end_with_their_reason() {
    let reason = |puzzle: PuzzleBuilder, options: &Options| {
        let solution = solve(&puzzle.build().unwrap(), options).unwrap();
        assert_eq!(solution.status, Status::Impossible);
        solution.reason
    };
    for options in variants() {
        assert!(matches!(reason(classic(2), &options), Reason::Inseparable(Some(_))));
        let maybe_none = classic(3).fakes(Fakes::between(0, 1)).find(Goal::OneFake);
        assert_eq!(reason(maybe_none, &options), Reason::NoRightAnswer(Vec::new()));
        assert_eq!(reason(classic(3).uses(1), &options), Reason::Inseparable(None));
    }
    let all_or_none = classic(6).fakes(Fakes::between(0, 6).light());
    assert!(matches!(reason(all_or_none, &ilp(Model::Tree)), Reason::Inseparable(Some(_))));
}

#[test]
fn a_stopped_run_is_unknown() {
    for options in variants() {
        let interrupted = options.clone().interrupt(Arc::new(AtomicBool::new(true)));
        for options in [options.time_limit(Duration::ZERO), interrupted] {
            for options in [options.clone().weighings(3), options] {
                assert_eq!(solve(&example("thirteen"), &options).unwrap().status, Status::Unknown);
            }
        }
    }
}

#[test]
fn a_model_too_large_is_refused_with_its_size() {
    for options in variants() {
        for (coins, weighings) in [(1000, 7), (12, u32::MAX), (5_000_000, 0), (5_000_000, 15)] {
            let puzzle = classic(coins).build().unwrap();
            let error = solve(&puzzle, &options.clone().weighings(weighings)).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::TooLarge);
            assert!(error.message().ends_with("clauses, and the limit is 10,000,000"), "{error}");
        }
    }
}

#[test]
fn what_the_models_cannot_state_is_refused() {
    for (name, cause) in [
        ("twelve-fixed", "a fixed plan"),
        ("one-lie-9", "a wrong result"),
        ("broken-balance-9", "a wrong result"),
        ("two-balances-125", "several balances together"),
        ("ten-bags", "shows a number"),
    ] {
        let error = solve(&example(name), &ilp(Model::Tree)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.message().ends_with(cause), "{error}");
    }
}
