//! Weighings, outcomes and answers, and walking a strategy.

use std::collections::BTreeSet;

use oddcoin::{
    Answer, Coin, CoinList, Goal, Node, Outcome, Plan, Puzzle, Reading, Round, Step, Strategy,
    Tree, Weighing, Weight,
};

use super::{one_light, solved};

fn list(coins: &[Coin]) -> CoinList {
    coins.iter().copied().collect()
}

#[test]
fn a_coin_list_is_a_sorted_slice() {
    let coins = list(&[3, 1, 3]);
    let slice: &[u32] = &coins;
    assert_eq!(slice, [1, 3, 3]);
    let iterator: std::slice::Iter<Coin> = (&coins).into_iter();
    assert_eq!(iterator.sum::<u32>(), 7);
    assert!(CoinList::default().is_empty() && coins < list(&[2]));
}

#[test]
fn a_round_is_a_slice_of_weighings() {
    let (first, second) = (Weighing::new(0..2, [3, 2]), Weighing::new([4], [5]).on(1_u32));
    let Weighing { scale, left, right, .. } = first.clone();
    assert_eq!((scale, left, right), (0_u32, list(&[0, 1]), list(&[2, 3])));
    let round: Round = [first.clone(), second].into_iter().collect();
    let weighings: &[Weighing] = &round;
    assert_eq!((weighings.len(), weighings[1].scale), (2, 1));
    assert_eq!(*Round::from(first), weighings[..1]);
}

#[test]
fn an_outcome_is_a_slice_of_readings() {
    let (even, number) = (Reading::Tilt(Weight::Even), Reading::Number(-4_i64));
    let outcome: Outcome = [even, number].into_iter().collect();
    let readings: &[Reading] = &outcome;
    assert_eq!(readings, [even, number]);
    assert_eq!((outcome.to_string(), number.to_string()), ("=,-4".into(), "-4".into()));
    assert_eq!(Outcome::from(even), Outcome::from(Weight::Even));
}

#[test]
fn there_are_just_three_weights_in_rising_order() {
    let weights = [Weight::Light, Weight::Even, Weight::Heavy];
    assert!(weights.is_sorted());
    for weight in weights {
        let sign = match weight {
            Weight::Light => "<",
            Weight::Even => "=",
            Weight::Heavy => ">",
        };
        assert_eq!(Reading::Tilt(weight).to_string(), sign);
    }
}

fn tree(puzzle: &Puzzle) -> Tree {
    let Some(Strategy::Tree(tree)) = solved(puzzle).strategy else { panic!("no tree") };
    tree
}

fn tilt(weighing: &Weighing, light: Coin) -> Weight {
    match (weighing.left.contains(&light), weighing.right.contains(&light)) {
        (true, _) => Weight::Light,
        (_, true) => Weight::Heavy,
        _ => Weight::Even,
    }
}

fn answers(node: Node<'_>) -> BTreeSet<Answer> {
    match node.step() {
        Step::Weigh(_) => node.branches().flat_map(|(_, next)| answers(next)).collect(),
        Step::Answer(answer) => BTreeSet::from([answer]),
    }
}

#[test]
fn a_tree_is_followed_to_the_fake() {
    let tree = tree(&one_light(9).find(Goal::OneFake).build().unwrap());
    assert_eq!(tree.root().branches().len(), 3);
    assert!(tree.root().branches().map(|(outcome, _)| -> Outcome { outcome }).is_sorted());
    for fake in 0..9 {
        let mut node: Node = tree.root();
        while let Step::Weigh(round) = node.step() {
            node = node.after(&tilt(&round[0], fake).into()).unwrap();
        }
        assert_eq!(node.step(), Step::Answer(Answer::OneFake(fake)));
        assert!(node.after(&Weight::Even.into()).is_none());
    }
}

#[test]
fn a_plan_is_looked_up_in_its_table() {
    let puzzle = one_light(9).find(Goal::OneFake).fixed(true).build().unwrap();
    let Some(Strategy::Plan(plan)) = solved(&puzzle).strategy else { panic!("no plan") };
    let rounds: &[Round] = Plan::rounds(&plan);
    assert_eq!((rounds.len(), plan.table().len()), (2, 9));
    for fake in 0..9 {
        let shown: Vec<_> = rounds.iter().map(|it| Reading::Tilt(tilt(&it[0], fake))).collect();
        let row: Option<(&[Reading], &Answer)> = plan.table().find(|(run, _)| *run == shown);
        assert_eq!(row.unwrap().1, &Answer::OneFake(fake));
    }
}

#[test]
fn each_goal_has_its_kind_of_answer() {
    let (light, heavy) = (list(&[0]), list(&[]));
    for (goal, answer) in [
        (Goal::FakesAndDirection, Answer::FakesAndDirection { light, heavy }),
        (Goal::Fakes, Answer::Fakes(list(&[0]))),
        (Goal::Direction, Answer::Direction(Weight::Light)),
        (Goal::Count, Answer::Count(1_u32)),
        (Goal::AnyFake, Answer::AnyFake(true)),
        (Goal::OneFake, Answer::OneFake(0_u32)),
        (Goal::OneGenuine, Answer::OneGenuine(1_u32)),
        (Goal::Weights, Answer::Weights(vec![8_i64, 9])),
    ] {
        let puzzle = Puzzle::builder(2).weight(9).cases([[-1, 0]]).find(goal).build().unwrap();
        assert_eq!(answers(tree(&puzzle).root()), BTreeSet::from([answer]));
    }
}
