//! Proofs that are written must be accepted; `refusals` has those that must not be.

mod commands;
pub mod refusals;
pub mod rules;

use itertools::Itertools;
use oddcoin::proof::{self, Attempt, Proof};
use oddcoin::{ErrorKind, Minimize, Options, Puzzle, Shared, solve, solve_share};
use serde_json::Value;

use crate::random::{Mix, Sample, plain_and_wider};
use crate::support::{example, path};

fn options() -> Options {
    Options::default().threads(1)
}

fn puzzle(toml: &str) -> Puzzle {
    Puzzle::from_toml(toml).unwrap()
}

/// The proof of what `solve` finds to be too few, once it has been read back and accepted.
fn proved(puzzle: &Puzzle, options: &Options) -> Option<Proof> {
    let solution = solve(puzzle, options).unwrap();
    let written = match proof::prove(puzzle, &solution, options) {
        Ok(Attempt::Proved(proof)) => proof,
        Ok(Attempt::NothingToProve) => return None,
        other => panic!("{other:?}\n{}", puzzle.to_toml()),
    };
    let read = Proof::from_json(&written.to_json()).unwrap();
    assert_eq!(read.check(puzzle, options), Ok(Ok(())), "{}", puzzle.to_toml());
    Some(read)
}

fn as_value(proof: &Proof) -> Value {
    serde_json::from_str(&proof.to_json()).unwrap()
}

/// The most weighings in a row that a proof looks at.
fn depth(proof: &Proof) -> usize {
    fn of(argument: &Value, earlier: &[usize]) -> usize {
        match (argument["every"].as_array(), argument["contains"]["claim"].as_u64()) {
            (Some(all), _) => {
                1 + all.iter().map(|it| of(&it["because"], earlier)).max().unwrap_or(0)
            }
            (_, Some(claim)) => earlier.get(claim as usize).copied().unwrap_or(0),
            _ => 0,
        }
    }
    let mut depths = Vec::new();
    for claim in as_value(proof)["proof"]["claims"].as_array().unwrap() {
        depths.push(of(&claim["because"], &depths));
    }
    depths.pop().unwrap()
}

#[test]
fn known_bounds_are_proved_at_their_depth() {
    let known = [
        (example("twelve"), 2, 0),
        (example("thirteen"), 3, 1),
        (puzzle("coins = 40"), 4, 1),
        (example("three-light-50"), 9, 1),
        (example("all-equal-10"), 2, 2),
        (puzzle("coins = 15\nfind = 'fakes'"), 3, 0),
        (example("one-lie-9"), 3, 0),
        (example("two-balances-312"), 4, 1),
        (example("alternator-21"), 3, 3),
        (example("twice-each-99"), 6, 0),
        (example("sort-five"), 6, 0),
    ];
    for (puzzle, too_few, deep) in known {
        let proof = proved(&puzzle, &options().weighings(too_few)).unwrap();
        assert_eq!(
            (proof.weighings(), depth(&proof)),
            (Some(too_few), deep),
            "{}",
            puzzle.to_toml()
        );
    }
}

#[test]
#[ignore = "a long sweep"]
fn every_random_puzzle_has_a_proof_of_the_oracles_bound() {
    let mut kinds = Vec::new();
    for Sample { puzzle, toml, least, .. } in plain_and_wider(5, Mix::ADAPTIVE, 250) {
        let proof = proved(&puzzle, &options());
        let too_few = least.map_or(Some(None), |least| least.checked_sub(1).map(Some));
        assert_eq!(proof.as_ref().map(Proof::weighings), too_few, "{toml}");
        kinds.extend(proof.map(|proof| (least.is_some(), depth(&proof).min(3))));
    }
    let kinds = kinds.into_iter().counts();
    for kind in [(true, 0), (true, 1), (true, 2), (true, 3), (false, 0), (false, 1)] {
        assert!(kinds.get(&kind) >= Some(&2), "{kinds:?}");
    }
}

#[test]
fn the_given_weighings_are_what_is_refuted() {
    let proof = proved(&example("thirteen"), &options().weighings(1)).unwrap();
    assert_eq!(proof.to_string(), "1 weighing is too few");
}

#[test]
fn twins_among_many_coins_need_only_a_short_proof() {
    let all_or_none = puzzle("coins = 30\nfind = 'any-fake'\n[[fakes]]\ncount = [0, 30]\noff = -1");
    let proof = proved(&all_or_none, &options()).unwrap();
    assert_eq!(proof.to_string(), "no number of weighings is enough");
    assert!(proof.to_json().lines().count() == 3);
}

#[test]
fn hopeless_puzzles_without_twins_are_proved_too() {
    let worn_out = "coins = 7\ngenuine = 1\nrules.uses = 1";
    let half_fake = "coins = 6\nfind = 'one-genuine'\n[[fakes]]\ncount = 3";
    for toml in [worn_out, half_fake] {
        let proof = proved(&puzzle(toml), &options()).unwrap();
        assert_eq!(proof.weighings(), None, "{toml}");
        assert!(depth(&proof) > 0, "{toml}");
    }
}

#[test]
fn a_bound_from_a_search_through_plans_is_left_to_sat() {
    let plan = puzzle("coins = 12\nrules.fixed = true\nfakes = [{count = 2, off = 'light'}]");
    let solution = solve(&plan, &options()).unwrap();
    assert_eq!((solution.lower_bound, solution.bound_checked), (5, false));
    let error = proof::prove(&plan, &solution, &options()).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.message().contains("cnf"), "{error}");
}

#[test]
fn small_arguments_are_checked_without_being_asked() {
    for name in ["twelve", "thirteen", "all-equal-10", "one-lie-9", "two-coins", "twelve-fixed"] {
        assert!(solve(&example(name), &options()).unwrap().bound_checked, "{name}");
    }
    let average = solve(&example("thirteen"), &options().minimize(Minimize::Average)).unwrap();
    assert!(average.bound_checked);
}

#[test]
#[ignore = "a long sweep"]
fn every_least_average_has_a_proof() {
    let (options, mut argued) = (options().minimize(Minimize::Average), 0);
    for Sample { puzzle, toml, least, .. } in plain_and_wider(9, Mix::AVERAGES, 80) {
        let Some(mut solution) = solve(&puzzle, &options).ok().filter(|_| least > Some(0)) else {
            continue;
        };
        let (proof, mean) =
            (proved(&puzzle, &options).unwrap(), solution.average.as_mut().unwrap());
        assert_eq!(proof.least_total(), Some(mean.total), "{toml}");
        argued += usize::from(depth(&proof) > 0);
        mean.total += 1;
        assert_eq!(
            proof::prove(&puzzle, &solution, &options).expect_err(&toml).kind(),
            ErrorKind::Internal
        );
    }
    assert!(argued >= 15, "{argued}");
}

#[test]
#[ignore = "a long sweep"]
fn the_shares_of_a_question_settle_it_between_them() {
    for Sample { puzzle, toml, least, .. } in plain_and_wider(10, Mix::ADAPTIVE, 50) {
        let Some(least @ 2..=4) = least else { continue };
        let shares = |weighings| {
            [0, 1, 2].map(|it| solve_share(&puzzle, weighings, (it, 3), &options()).unwrap())
        };
        assert!(shares(least).iter().any(|it| matches!(it, Shared::Solved(_))), "{toml}");
        let parts = shares(least - 1)
            .map(|it| if let Shared::Refuted(part) = it { part } else { panic!("{toml}") });
        assert_eq!(Proof::join(parts).unwrap().check(&puzzle, &options()), Ok(Ok(())), "{toml}");
    }
}

/// These files stand for what users have saved. Never change them; add to them.
#[test]
fn saved_proofs_stay_right() {
    let first = [("thirteen", Some(3)), ("all-equal-10", Some(2)), ("two-coins", None)];
    let second = [
        ("one-lie-9", Some(3)),
        ("one-of-two-broken", None),
        ("chameleon-11", Some(3)),
        ("sort-five", Some(6)),
    ];
    for (format, saved) in [(1, &first[..]), (2, &first[..2]), (2, &second)] {
        for &(name, too_few) in saved {
            let file = path(&format!("tests/saved/proof-format-{format}/{name}.json"));
            let proof = Proof::from_json(&std::fs::read_to_string(file).unwrap()).unwrap();
            let proof = Proof::from_json(&proof.to_json()).unwrap();
            assert_eq!(proof.check(&example(name), &options()), Ok(Ok(())), "{name}");
            assert_eq!(proof.weighings(), too_few, "{name}");
        }
    }
}
