//! The search at sizes that the oracle cannot reach, against known values, and its limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use oddcoin::format::{self, Format};
use oddcoin::{
    Engine, ErrorKind, Fakes, Goal, Minimize, Options, Puzzle, PuzzleBuilder, Reason, ScaleKind,
    Solution, Status, Step, Strategy, solve,
};

use crate::support::example;

fn search() -> Options {
    Options::default().engine(Engine::Search)
}

fn light(fakes: u64, coins: u64) -> PuzzleBuilder {
    Puzzle::builder(coins).fakes(Fakes::exactly(fakes).light())
}

fn least(puzzle: PuzzleBuilder) -> u32 {
    let solution = solve(&puzzle.build().unwrap(), &search()).unwrap();
    assert_eq!(solution.status, Status::Optimal);
    solution.weighings.unwrap()
}

fn json(puzzle: &Puzzle, solution: &Solution) -> Vec<u8> {
    let mut out = Vec::new();
    format::write(puzzle, solution, Format::Json, &mut out).unwrap();
    out
}

#[test]
fn one_fake_meets_the_closed_forms() {
    for weighings in 2..=6 {
        let most = (3_u64.pow(weighings) - 3) / 2;
        for (extra, variant) in [(0, 0), (1, 1), (1, 2), (2, 3)] {
            let goal = if variant & 2 == 0 { Goal::FakesAndDirection } else { Goal::Fakes };
            let puzzle = |coins| Puzzle::builder(coins).genuine(variant & 1).find(goal);
            assert_eq!(least(puzzle(most + extra)), weighings);
            assert_eq!(least(puzzle(most + extra + 1)), weighings + 1);
        }
    }
}

#[test]
fn any_number_of_light_coins_meets_oeis_a160511() {
    for (coins, weighings) in (1..).zip([1, 2, 3, 3, 4, 4, 5, 6, 6, 7, 7, 8, 9]) {
        let puzzle = Puzzle::builder(coins).genuine(coins as u32);
        assert_eq!(least(puzzle.fakes(Fakes::between(0, coins).light())), weighings);
    }
}

#[test]
fn rules_meet_their_closed_forms() {
    // Two balances at once settle 5^w coins, and two uses of each coin 2w^2 + 1.
    assert_eq!(least(light(1, 625).scales(2).together(true)), 4);
    assert_eq!(least(light(1, 626).scales(2).together(true)), 5);
    assert_eq!(least(light(1, 51).uses(2)), 5);
    assert_eq!(least(light(1, 52).uses(2)), 6);
    // Pans of three settle nine coins in two weighings, and six more with each further one.
    assert_eq!(least(light(1, 9 + 6 * 100).pan(3)), 102);
    assert_eq!(least(light(1, 10 + 6 * 100).pan(3)), 103);
}

#[test]
fn small_pans_on_a_lying_scale_are_settled() {
    assert_eq!(least(light(1, 100).lies(1).pan(3)), 34);
    assert_eq!(least(Puzzle::builder(100).find(Goal::Fakes).lies(1).pan(3)), 35);
}

#[test]
fn broken_scales_are_settled() {
    assert_eq!(least(light(1, 100).scales(3).broken(1)), 7);
    let up_to_two = Puzzle::builder(81).fakes(Fakes::between(0, 2).light());
    assert_eq!(least(up_to_two.find(Goal::AnyFake).scales(3).broken(1)), 5);
}

#[test]
fn one_of_two_fakes_takes_a_cover_of_the_cases() {
    assert_eq!(least(Puzzle::builder(40).fakes(Fakes::exactly(2)).find(Goal::OneFake)), 5);
}

#[test]
fn coins_that_wear_out_on_a_broken_scale_get_a_strategy() {
    let puzzle = light(2, 81).find(Goal::OneFake).scales(3).broken(1).uses(4).build().unwrap();
    assert_eq!(solve(&puzzle, &search().weighings(100)).unwrap().status, Status::Feasible);
}

#[test]
fn a_strategy_too_large_for_its_format_is_refused_before_the_search() {
    let puzzle = Puzzle::builder(10_000).build().unwrap();
    assert!(Format::Lists.admit(&puzzle).unwrap_err().message().contains("10,000 lists"));
    assert!(Format::Lists.admit(&Puzzle::builder(12).build().unwrap()).is_ok());
}

#[test]
fn halving_tells_whether_any_coin_is_fake() {
    let puzzle = Puzzle::builder(64).fakes(Fakes::between(0, 63).light()).find(Goal::AnyFake);
    let solution = solve(&puzzle.build().unwrap(), &search().weighings(6)).unwrap();
    assert!(solution.weighings.is_some_and(|weighings| weighings <= 6));
}

#[test]
fn halving_keeps_to_the_one_pan_of_a_digital_scale() {
    assert_eq!(least(light(1, 8).weight(10).scale(ScaleKind::Digital).find(Goal::OneFake)), 3);
}

#[test]
fn sorting_six_takes_ten_comparisons() {
    assert_eq!(least(Puzzle::builder(6).weights(1..=6).shuffled().find(Goal::Weights).pan(1)), 10);
}

#[test]
fn bags_give_up_few_coins() {
    for (name, coins) in [("ten-bags", 45), ("ten-bags-any-fake", 1023)] {
        let solution = solve(&example(name), &search()).unwrap();
        let Some(Strategy::Tree(tree)) = solution.strategy else { panic!("no tree") };
        let Step::Weigh(round) = tree.root().step() else { panic!("no weighing") };
        assert_eq!(round[0].left.len(), coins);
    }
    let bags = Puzzle::builder(13).fakes(Fakes::between(0, 13).heavy());
    assert_eq!(least(bags.weight(10).scale(ScaleKind::Digital).take(5_000)), 1);
}

#[test]
fn any_number_of_bags_is_numbered() {
    let bags = |count, take| light(1, count).weight(10).scale(ScaleKind::Digital).take(take);
    for (count, take, weighings) in [(1_001, 1_000, 1), (1_002, 1_000, 2), (10_000, 99, 2)] {
        let solution = solve(&bags(count, take).build().unwrap(), &Options::default()).unwrap();
        assert_eq!((solution.status, solution.weighings), (Status::Optimal, Some(weighings)));
    }
    let refusal = solve(&bags(100_000, 100_000).build().unwrap(), &Options::default());
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn least_averages_are_the_known_ones() {
    for (puzzle, total, cases, worst) in [
        (Puzzle::builder(8), 44, 16, 3),
        (Puzzle::builder(13), 80, 26, 4),
        (Puzzle::builder(20), 142, 40, 4),
        (light(2, 7), 60, 21, 3),
        (light(1, 6), 12, 6, 2),
        (light(1, 6).genuine(1), 11, 6, 2),
    ] {
        let solution =
            solve(&puzzle.build().unwrap(), &search().minimize(Minimize::Average)).unwrap();
        let average = solution.average.unwrap();
        assert_eq!((average.total, average.cases), (total, cases));
        assert_eq!((solution.status, solution.weighings), (Status::Optimal, Some(worst)));
    }
}

#[test]
fn the_reason_is_the_plainest_that_holds() {
    let reason = |name| solve(&example(name), &search()).unwrap().reason;
    assert!(matches!(reason("twelve"), Reason::Counting { answers: 24, outcomes: 9, .. }));
    assert!(matches!(reason("thirteen"), Reason::FirstWeighing { answers: 26, room: 9, .. }));
    assert!(matches!(reason("one-lie-9"), Reason::Volume { needed: 63, outcomes: 27, .. }));
    assert_eq!(reason("all-equal-10"), Reason::Search);
    assert!(matches!(reason("two-coins"), Reason::Inseparable(Some(_))));
}

#[test]
fn all_light_looks_like_none_at_any_size() {
    let puzzle = Puzzle::builder(60).fakes(Fakes::between(0, 60).light()).build().unwrap();
    let Reason::Inseparable(Some(cases)) = solve(&puzzle, &search()).unwrap().reason else {
        panic!("the puzzle is impossible")
    };
    assert_eq!(cases.map(|case| case.len()), [0, 60]);
}

#[test]
fn the_seed_alone_decides_the_strategy() {
    for name in
        ["two-light-344", "three-light-35", "any-light-11", "broken-balance-9", "all-equal-10"]
    {
        let puzzle = example(name);
        let on =
            |threads| json(&puzzle, &solve(&puzzle, &search().seed(7).threads(threads)).unwrap());
        assert!(on(1) == on(2) && on(1) == on(5), "{name}");
    }
    let puzzle = example("two-light-66");
    let with = |seed| json(&puzzle, &solve(&puzzle, &search().seed(seed)).unwrap());
    assert_ne!(with(1), with(2));
}

#[test]
fn out_of_time_is_unknown() {
    let options = search().weighings(10).time_limit(Duration::ZERO);
    let solution = solve(&example("two-light-344"), &options).unwrap();
    assert_eq!((solution.status, solution.lower_bound), (Status::Unknown, 10));
}

#[test]
fn a_strategy_that_is_too_long_does_not_end_the_search_for_one_in_pieces() {
    // Two parts take 8 weighings, and the whole is too large to hold in so little memory.
    let puzzle = Puzzle::builder(11).genuine(11).fakes(Fakes::between(0, 11).light());
    let options = search().summary(true).memory_limit(40_000).weighings(7);
    assert_eq!(solve(&puzzle.build().unwrap(), &options).unwrap().weighings, Some(7));
}

#[test]
fn an_interrupt_keeps_the_best_strategy_so_far() {
    let interrupt = Arc::new(AtomicBool::new(false));
    let options = search().interrupt(Arc::clone(&interrupt));
    let options =
        options.on_progress(move |now| interrupt.store(now.best.is_some(), Ordering::Relaxed));
    let solution = solve(&example("pair-sum-1062"), &options).unwrap();
    assert_eq!(solution.status, Status::Feasible);
    assert!(solution.weighings > Some(solution.lower_bound));
}

#[test]
fn a_reported_bound_never_falls() {
    let (sender, heard) = std::sync::mpsc::channel();
    let options = Options::default().on_progress(move |now| sender.send(now.lower_bound).unwrap());
    let solution = solve(&example("one-of-two-broken"), &options.threads(1)).unwrap();
    let bounds: Vec<u32> = heard.try_iter().collect();
    assert_eq!(solution.status, Status::Impossible);
    assert!(bounds.len() > 1 && bounds.is_sorted(), "{bounds:?}");
}

#[test]
fn tables_that_evict_change_no_answer() {
    for (name, weighings) in [("all-equal-10", 3), ("sort-five", 7), ("two-light-66", 7)] {
        let solution = solve(&example(name), &search().memory_limit(20_000)).unwrap();
        assert_eq!((solution.status, solution.weighings), (Status::Optimal, Some(weighings)));
    }
}

#[test]
fn a_tree_too_large_to_build_gives_way_to_a_recipe_and_can_be_ruled_out() {
    let puzzle = light(10, 1_000).build().unwrap();
    let strategy = solve(&puzzle, &search().weighings(200)).unwrap().strategy;
    assert!(matches!(strategy, Some(oddcoin::Strategy::Recipe(_))));
    assert_eq!(solve(&puzzle, &search().weighings(40)).unwrap().status, Status::Impossible);
}

#[test]
#[ignore = "a long sweep"]
fn fifteen_genuine_coins_of_a_hundred_take_more_than_two_weighings() {
    let fifteen = example("fourteen-genuine-of-100").to_builder().how_many(15).build().unwrap();
    let solution = solve(&fifteen, &Options::default().weighings(2)).unwrap();
    assert_eq!(solution.status, Status::Impossible);
}

/// The search for a strategy of any length does not finish here. The bound must not climb for ever either.
#[test]
fn a_bound_past_all_the_uses_of_the_coins_makes_a_puzzle_impossible() {
    let toml = "coins = 4\nfind = 'count'\nscale.lies = 1\nrules.uses = 4\n\
                [[fakes]]\ncount = [0, 1]\ncycle = [-1, 0]\namong = [2, 3, 4]";
    let solution = solve(&Puzzle::from_toml(toml).unwrap(), &Options::default()).unwrap();
    assert_eq!(solution.status, Status::Impossible);
}

/// Its first strategy has billions of verdicts. Whenever the time runs out, that is no reason to refuse four coins.
#[test]
fn a_first_strategy_that_is_too_large_to_write_is_no_error_at_the_time_limit() {
    let toml = "coins = 4\nfind = 'one-fake'\nscale = { count = 3, broken = 1 }\n\
                [[fakes]]\ncount = [1, 2]\ncycle = [-1, 0]\nadjacent = 'ring'";
    for limit in [50, 200, 800].map(std::time::Duration::from_millis) {
        let options = Options::default().threads(1).time_limit(limit);
        let solution = solve(&Puzzle::from_toml(toml).unwrap(), &options).unwrap();
        assert_ne!(solution.status, Status::Impossible);
    }
}
