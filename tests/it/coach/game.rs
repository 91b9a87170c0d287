//! Playing, against the adversary and against a hidden case.

use itertools::Itertools;
use oddcoin::coach::{Game, Opponent, Review};
use oddcoin::{Answer, Puzzle, Step, Weighing, Weight, coach};

use super::{TWELVE, assert_says, options, puzzle, round};
use crate::random::{Mix, Sample, plain_and_wider};

fn new_game(puzzle: &Puzzle, opponent: Opponent) -> Game {
    Game::new(puzzle, opponent, &options()).unwrap()
}

fn verdict(puzzle: &Puzzle, line: &str) -> Answer {
    let Step::Answer(answer) = coach::read_step(puzzle, line).unwrap() else { panic!("{line}") };
    answer
}

fn follow_hints(game: &mut Game) -> Review {
    loop {
        match game.hint().unwrap().step.unwrap() {
            Step::Weigh(round) => drop(game.weigh(round).unwrap()),
            Step::Answer(verdict) => return game.review(Some(&verdict)).unwrap(),
        }
    }
}

/// Every weighing of equal pans, up to the order within each group of coins.
fn weighings_of(groups: &[Vec<u32>]) -> Vec<Weighing> {
    let cuts = groups.iter().map(|group| {
        (0..=group.len()).flat_map(|left| (left..=group.len()).map(move |right| (left, right)))
    });
    let weighings = cuts.multi_cartesian_product().map(|cuts| {
        let parts = || groups.iter().zip(&cuts);
        let left = parts().flat_map(|(group, &(left, _))| group[..left].to_vec());
        Weighing::new(left, parts().flat_map(|(group, &(left, right))| group[left..right].to_vec()))
    });
    weighings.filter(|each| !each.left.is_empty() && each.left.len() == each.right.len()).collect()
}

/// Plays every way on. Coins of which the same is known are interchangeable, and unequal pans
/// tell nothing.
fn count_lost_games(game: &mut Game) -> usize {
    let standing = game.standing();
    assert_eq!(standing.verdict, None, "{:?}", game.made());
    if game.left() == 0 {
        return 1;
    }
    let groups = (0..12).into_group_map_by(|&coin| standing.coins[coin as usize]);
    let games = weighings_of(&groups.into_values().collect_vec()).into_iter().map(|weighing| {
        game.weigh(weighing.into()).unwrap();
        let lost = count_lost_games(game);
        game.undo();
        lost
    });
    games.sum()
}

#[test]
fn six_against_six_always_loses_in_three() {
    let twelve = puzzle(TWELVE);
    let mut game = new_game(&twelve, Opponent::Adversary);
    game.weigh(round(&twelve, "1-6 v 7-12")).unwrap();
    assert!(count_lost_games(&mut game) > 1000);

    for _ in 0..2 {
        let hint = game.hint().unwrap();
        assert_says(&hint, "You have only");
        let Some(Step::Weigh(best)) = hint.step else { panic!("{hint}") };
        game.weigh(best).unwrap();
    }
    assert_says(game.weigh(round(&twelve, "1 v 2")).unwrap_err(), "no weighing is left");
    for (coin, way) in (1..=12).cartesian_product(["light", "heavy"]) {
        let review = game.review(Some(&verdict(&twelve, &format!("{coin} {way}")))).unwrap();
        assert_eq!((review.is_won, review.losing_round), (false, Some(0)));
        assert_says(review, "Move 1 lost the game: after 1-6 v 7-12, 12 cases are left");
    }
}

#[test]
fn following_the_hints_always_wins() {
    let twelve = puzzle(TWELVE);
    let hidden = (0..200).map(|seed| Opponent::Hidden { seed });
    let reviews = hidden.chain([Opponent::Adversary]).map(|opponent| {
        let review = follow_hints(&mut new_game(&twelve, opponent));
        assert!(review.is_won && !review.to_string().contains("lucky"), "{review}");
        review.case
    });
    assert_eq!(reviews.unique().count(), 24);
}

#[test]
#[ignore = "a long sweep"]
fn the_adversary_makes_perfect_play_take_the_optimum_in_any_puzzle() {
    for (Sample { puzzle, toml, least, .. }, seed) in plain_and_wider(31, Mix::ALL, 200).zip(0..) {
        let Some(least) = least else {
            assert!(Game::new(&puzzle, Opponent::Adversary, &options()).is_err(), "{toml}");
            continue;
        };
        let mut game = new_game(&puzzle, Opponent::Adversary);
        assert!(follow_hints(&mut game).is_won, "{toml}");
        assert_eq!(game.made().len() as u32, least, "{toml}");
        assert!(follow_hints(&mut new_game(&puzzle, Opponent::Hidden { seed })).is_won, "{toml}");
    }
}

#[test]
fn the_adversary_goes_by_weighings_and_not_by_cases() {
    // `=` leaves three cases that one weighing settles; `<` leaves two, whose coins are used up.
    let cases = "[[-1,0,0,0,0], [0,1,0,0,0], [0,0,-1,0,0], [0,0,0,-1,0], [0,0,0,0,-1]]";
    let puzzle = puzzle(&format!("coins = 5\ncases = {cases}\n[rules]\nuses = 1"));
    let mut game = Game::new(&puzzle, Opponent::Adversary, &options().weighings(2)).unwrap();
    assert_eq!(game.weigh(round(&puzzle, "1 v 2")).unwrap(), Some(Weight::Light.into()));
}

#[test]
fn a_guess_loses_to_the_adversary_and_may_beat_a_hidden_case() {
    let twelve = puzzle(TWELVE);
    let guess = verdict(&twelve, "1 is light");
    let review = |opponent| new_game(&twelve, opponent).review(Some(&guess)).unwrap();
    assert_says(review(Opponent::Adversary), "a guess, with 3 weighings still in hand");
    let lucky = (0..).map(|seed| review(Opponent::Hidden { seed })).find(|review| review.is_won);
    assert_says(lucky.unwrap(), "You were lucky");
}

#[test]
fn undo_gives_the_weighing_back() {
    let twelve = puzzle(TWELVE);
    let mut game = new_game(&twelve, Opponent::Adversary);
    assert_eq!(game.undo(), None);
    game.weigh(round(&twelve, "1-4 v 5-8")).unwrap();
    game.weigh(round(&twelve, "1 v 2")).unwrap();
    assert_eq!(game.review(None).unwrap().losing_round, Some(1));
    assert!(game.weigh(Weighing::new([0], [99]).into()).is_err());
    assert_eq!(game.undo(), Some(round(&twelve, "1 v 2")));
    assert!(follow_hints(&mut game).is_won);
}

#[test]
fn a_fixed_plan_shows_its_results_at_the_end_and_meets_its_weakest_run() {
    let puzzle = puzzle("coins = 9\n[[fakes]]\noff = 'light'\n[rules]\nfixed = true");
    let mut game = new_game(&puzzle, Opponent::Adversary);
    assert_eq!(game.weigh(round(&puzzle, "1-3 v 4-6")).unwrap(), None);
    assert!(game.review(Some(&verdict(&puzzle, "1 is light"))).is_err());
    assert!(game.weigh(round(&puzzle, "1 4 v 2 5")).unwrap().is_some());
    assert_eq!((game.standing().cases, game.left()), (3, 0));
    game.undo();
    assert_eq!((game.made().len(), game.waiting().len()), (0, 1));
    game.weigh(round(&puzzle, "1 4 7 v 2 5 8")).unwrap();
    assert!(follow_hints(&mut game).is_won);
}
