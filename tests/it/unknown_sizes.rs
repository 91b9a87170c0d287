//! On a balance, a word for `off` beside `weight` means an unknown amount.

use oddcoin::{Options, Puzzle, solve, verify};

use crate::support::{oddcoin, path};

const SAVED: &str = "tests/saved/error-of-one";

#[test]
fn the_strategy_works_whatever_the_error() {
    let stated = Puzzle::from_toml("coins = 4\nweight = [1, 2, 2, 3]").unwrap();
    let strategy = solve(&stated, &Options::default()).unwrap().strategy.unwrap();
    for tenths in 1..10 {
        let toml = format!(
            "coins = 4\nweight = [10, 20, 20, 30]\nfakes = [{{off = [-{tenths}, {tenths}]}}]"
        );
        let exact = Puzzle::from_toml(&toml).unwrap();
        for case in exact.cases().unwrap() {
            let mut at = strategy.start();
            while let oddcoin::Step::Weigh(round) = at.step() {
                at = at.after(&exact.reading(&round[0], &case).into()).unwrap();
            }
            let oddcoin::Step::Answer(answer) = at.step() else { unreachable!() };
            assert!(exact.accepts(&answer, &case), "{case:?}");
        }
    }
    let spelt_out = stated.to_builder().unknown_sizes().build().unwrap();
    assert!(verify(&spelt_out, &strategy).unwrap().is_ok());
    assert_eq!(stated.to_toml(), spelt_out.to_toml());
}

#[test]
fn one_weight_for_all_coins_makes_the_puzzle_no_harder_to_solve() {
    for (flags, least) in [("120", 5), ("39 --fixed", 4), ("66 --fakes 2 --light", 7)] {
        let run = oddcoin(&format!("solve {flags} --weight 10 --summary"), "");
        assert!(run.out.contains(&format!("Optimal: {least} weighings")), "{run:?}");
    }
    assert!(oddcoin("most 1 --weight 10 --weighings 5", "").out.contains("Optimal: 120 coins"));
}

#[test]
fn most_ends_although_large_counts_have_too_many_sizes() {
    let run = oddcoin("most 1 --weight 10 --pans 3 --off light --weighings 2", "");
    assert!(run.out.contains("coins in 2 weighings"), "{run:?}");
}

#[test]
fn where_that_is_not_served_both_ways_to_write_it_are_shown() {
    for keys in [
        "fakes = [{off = 'light'}, {off = 'heavy'}]",
        "fakes = [{off = 'light', may_pass = true}]",
        "find = 'weights'",
        "rules.take = 1000",
    ] {
        let run = oddcoin("solve -", format!("coins = 4\nweight = 10\n{keys}"));
        let shows_both = run.err.contains("`off = -1`") && run.err.contains("leave out `weight`");
        assert!(run.status == 2 && shows_both && run.err.contains("standard input:"), "{run:?}");
    }
    let other = oddcoin("solve -", "coins = 4\nweight = 10\nfakes = [{count = [3, 1]}]").err;
    assert!(other.contains("backwards") && other.contains(":3:") && !other.contains("unknown"));
}

#[test]
fn a_proof_for_an_error_of_one_bounds_the_harder_puzzle() {
    for (name, claim) in
        [("uneven", "2 weighings are too few"), ("thirteen", "3 weighings are too few")]
    {
        let run = oddcoin(&format!("check {SAVED}/{name}.toml {SAVED}/{name}.proof.json"), "");
        assert!(run.status == 0 && run.out.contains(claim), "{run:?}");
    }
    let of_twelve = oddcoin(&format!("check 12 --weight 10 {SAVED}/thirteen.proof.json"), "");
    assert_eq!(of_twelve.status, 1);
}

#[test]
fn a_result_for_an_error_of_one_opens_and_is_judged_for_the_puzzle_as_stated() {
    let unknown = oddcoin(&format!("check {SAVED}/uneven.toml {SAVED}/uneven.json"), "");
    assert!(unknown.status == 1 && unknown.out.contains("exactly 1"), "{unknown:?}");
    let exact = oddcoin(&format!("check {SAVED}/uneven.toml --off -1,1 {SAVED}/uneven.json"), "");
    assert_eq!(exact.status, 0, "{exact:?}");
}

#[test]
fn a_kept_folder_for_an_error_of_one_serves_either_meaning() {
    for off in ["light", "-1"] {
        let folder = tempfile::tempdir().unwrap();
        for file in std::fs::read_dir(path(SAVED).join("kept")).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let table = "table 4 --weight 10 --fakes 2 --coins 4 --format bfile --keep";
        let run = oddcoin(&format!("{table} {:?} --off {off}", folder.path()), "");
        assert_eq!((run.status, &*run.out, &*run.err), (0, "4 2\n", ""), "{off}");
    }
}

#[test]
fn a_limit_on_the_pans_is_worded_as_one() {
    assert!(oddcoin("solve 4 --pan 2", "").out.contains("A pan holds at most 2 coins."));
}

#[test]
fn a_kept_folder_whose_evidence_needs_an_error_of_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let table = format!("table 4 --weight 1 --fakes 2 --coins 4 --keep {:?}", folder.path());
    assert_eq!(oddcoin(&format!("{table} --off -1,1"), "").status, 0);
    let as_released = "coins = 4\nweight = 1\n[[fakes]]\ncount = 2\noff = \"either\"";
    std::fs::write(folder.path().join("4.toml"), as_released).unwrap();
    let refused = oddcoin(&table, "");
    assert!(refused.status == 2 && refused.err.contains("`--off -1,1`"), "{refused:?}");
    let exact = oddcoin(&format!("{table} --off -1,1"), "");
    assert!(exact.status == 0 && !exact.err.contains("not confirmed"), "{exact:?}");
}
