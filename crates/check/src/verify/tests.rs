//! Counting, listing and the model must agree. The strategies are grown at random over the model's
//! own list of cases, and are right only as far as their weighings happen to tell the cases apart.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use oddcoin_model::strategy::TreeBuilder;
use oddcoin_model::{Answer, Coin, Fake, Goal, Node, Reading, ScaleKind, Step, Weighing, Weight};

use super::*;

const SORTS: [&str; 5] = [
    "[[fakes]]\ncount = [0, 2]",
    "[[fakes]]\ncount = 3\noff = 'light'",
    "[[fakes]]\noff = 2\n[[fakes]]\ncount = [1, 2]\noff = [-1, 1]\namong = [1, 2, 3, 4]",
    "[[fakes]]\ncount = [3, 6]\noff = 'heavy'",
    "[[fakes]]\noff = 'light'\n[[fakes]]\noff = 'heavy'",
];
const GOALS: [Goal; 8] = [
    Goal::FakesAndDirection,
    Goal::Fakes,
    Goal::Direction,
    Goal::Count,
    Goal::AnyFake,
    Goal::OneFake,
    Goal::OneGenuine,
    Goal::Weights,
];

struct Grower<'a> {
    puzzle: &'a Puzzle,
    rng: &'a mut Rng,
    tree: TreeBuilder,
    is_right: bool,
    total: u128,
}

impl Grower<'_> {
    fn grow(&mut self, cases: &[&[Fake]], depth: u32) {
        let answer = self.puzzle.answer(cases[0]).unwrap_or(Answer::AnyFake(false));
        let fits = cases.iter().all(|case| self.puzzle.accepts(&answer, case));
        if fits || depth == 0 {
            self.is_right &= fits;
            return self.tree.answer(&answer);
        }
        let mut coins: Vec<Coin> = (0..self.puzzle.all_coins()).collect();
        self.rng.shuffle(&mut coins);
        let pan = self.rng.usize(1..=3);
        let weighing = Weighing::new(coins[..pan].to_vec(), coins[pan..2 * pan].to_vec());
        let mut parts: BTreeMap<Reading, Vec<&[Fake]>> = BTreeMap::new();
        for case in cases {
            parts.entry(self.puzzle.reading(&weighing, case)).or_default().push(case);
        }
        self.total += cases.len() as u128;
        let open = self.tree.weigh(&[weighing]);
        for (reading, part) in parts {
            self.tree.branch(&[reading]);
            self.grow(&part, depth - 1);
        }
        self.tree.close(open);
    }
}

#[test]
fn counting_and_listing_agree() {
    let (mut rng, mut verdicts) = (Rng::with_seed(1), Vec::new());
    let kinds = [ScaleKind::Balance, ScaleKind::Difference];
    for (sorts, goal, kind, depth) in itertools::iproduct!(SORTS, GOALS, kinds, [0, 1, 3, 6, 25]) {
        let toml = format!("coins = 7\ngenuine = 1\nweight = 9\n{sorts}");
        let puzzle = oddcoin_model::PuzzleBuilder::from_toml(&toml)
            .unwrap()
            .off_by_one()
            .find(goal)
            .scale(kind)
            .build()
            .unwrap();
        let list = puzzle.list_cases().unwrap();
        let tree = TreeBuilder::default();
        let mut grower = Grower { puzzle: &puzzle, rng: &mut rng, tree, is_right: true, total: 0 };
        grower.grow(&list.iter().collect_vec(), depth);
        let strategy = Strategy::Tree(grower.tree.finish());

        let expected = Average::new(grower.total, list.len() as u128);
        let replays = [0, 3, 1 << 20].map(|cases_worth_a_pattern| {
            let watch = Watch::new(&Options::default());
            let walk = Walk::new(&puzzle, cases_worth_a_pattern, &watch).unwrap();
            replay(walk, &[], Subject::Whole(&strategy)).unwrap().map_err(|flaw| flaw.path)
        });
        for replay in &replays {
            let average = replay.as_ref().ok().and_then(|replay| replay.average);
            assert_eq!(average, grower.is_right.then_some(expected), "{}", puzzle.to_toml());
        }
        assert!(replays.iter().all_equal(), "{replays:?}");
        verdicts.push(grower.is_right);
    }
    assert!(verdicts.into_iter().counts().values().all(|&count| (100..300).contains(&count)));
}

/// Copies a right tree, with one slip at the node that is visited when `countdown` reaches 0.
fn copy_with_slip(node: Node, tree: &mut TreeBuilder, countdown: &mut i32, slip: u32) {
    *countdown -= 1;
    let (kind, slip) = (slip, (*countdown == 0).then_some(slip));
    let weighing = match (node.step(), slip) {
        (Step::Weigh(round), _) => round[0].clone(),
        (Step::Answer(Answer::FakesAndDirection { light, heavy }), Some(slip)) => {
            return match slip % 3 {
                0 => tree.answer_fakes(&heavy, &light),
                1 => tree.answer_fakes(&[&light[..], &[7]].concat(), &heavy),
                _ => tree.answer(&Answer::Count(2)),
            };
        }
        (Step::Answer(_), Some(_)) => return tree.answer_fakes(&[0], &[]),
        (Step::Answer(answer), None) => return tree.answer(&answer),
    };
    let padded = |left: Coin, right: Coin| {
        let with = |pan: &[Coin], coin| [pan, &[coin]].concat();
        Weighing::new(with(&weighing.left, left), with(&weighing.right, right))
    };
    let open = tree.weigh(&[match slip {
        Some(0) => padded(7, 7),
        Some(1) => padded(8, 9),
        Some(2) => weighing.clone().on(1),
        Some(3) => Weighing::new([], []),
        Some(4) => Weighing::new([&weighing.left[..], &[7]].concat(), weighing.right.to_vec()),
        _ => weighing.clone(),
    }]);
    let mut branches = node.branches().collect_vec();
    match slip {
        Some(5) => drop(branches.pop()),
        Some(6) => branches.push(branches[0].clone()),
        Some(7) => branches.push((Weight::Even.into(), branches[0].1)),
        _ => {}
    }
    for (outcome, branch) in branches {
        tree.branch(&outcome);
        copy_with_slip(branch, tree, countdown, kind);
    }
    tree.close(open);
}

#[test]
fn the_short_cut_accepts_just_what_counting_does() {
    let (mut rng, mut verdicts) = (Rng::with_seed(2), Vec::new());
    for (sorts, goal) in SORTS.into_iter().cartesian_product([Goal::FakesAndDirection, Goal::Count])
    {
        let stated = Puzzle::from_toml(&format!("coins = 7\ngenuine = 1\n{sorts}"));
        let puzzle = stated.unwrap().to_builder().find(goal).build().unwrap();
        let list = puzzle.list_cases().unwrap();
        let mut cases = list.iter().collect_vec();
        let tree = TreeBuilder::default();
        let mut grower = Grower { puzzle: &puzzle, rng: &mut rng, tree, is_right: true, total: 0 };
        grower.grow(&cases, 99);
        let grown = grower.tree.finish();
        // One walk serves all the trees, so a refusal that left coins on the scale would show.
        let watch = oddcoin_model::run::Watch::new(&oddcoin_model::Options::default());
        let mut walk = Walk::new(&puzzle, 0, &watch).unwrap();
        for (mut countdown, slip) in (0..12).cartesian_product(0..8) {
            let mut tree = TreeBuilder::default();
            copy_with_slip(grown.root(), &mut tree, &mut countdown, slip);
            let tree = tree.finish();
            let quickly = quick::accept(&mut walk, tree.root(), listed::Listed(&mut cases));
            let counted = Counted::all(&puzzle).go_on(&mut walk, tree.root()).ok();
            assert_eq!(quickly, counted, "{}", puzzle.to_toml());
            verdicts.push(quickly.is_some());
        }
    }
    let accepted = verdicts.iter().filter(|&&is_accepted| is_accepted).count();
    assert!((100..400).contains(&accepted), "{accepted}");
}

#[test]
fn rounds_already_made_narrow_the_cases_and_count_as_uses() {
    let made = [(Weighing::new([0], [1]).into(), Weight::Light.into())];
    let mut tree = TreeBuilder::default();
    let open = tree.weigh_pans(&[0], &[2]);
    tree.branch(&[Reading::Tilt(Weight::Light)]);
    tree.answer_fakes(&[0], &[]);
    tree.branch(&[Reading::Tilt(Weight::Even)]);
    tree.answer_fakes(&[], &[1]);
    tree.close(open);
    let strategy = Strategy::Tree(tree.finish());
    let with_uses = |uses| {
        let puzzle = Puzzle::builder(5).uses(uses).build().unwrap();
        let (subject, watch) = (Subject::Whole(&strategy), Watch::new(&Options::default()));
        verify_after(&puzzle, &made, subject, &watch).unwrap().map_err(|flaw| flaw.kind)
    };
    assert_eq!(with_uses(2), Ok(Replay { worst: 1, average: Some(Average::new(2, 2)) }));
    assert_eq!(with_uses(1), Err(FlawKind::UsedTooOften(0)));
}

#[test]
fn comparing_runs_accepts_just_the_plans_that_a_replay_does() {
    let (mut rng, mut verdicts) = (Rng::with_seed(3), Vec::new());
    let errors = [(1, 0, 1), (2, 0, 1), (1, 0, 2), (0, 1, 3), (0, 1, 4), (1, 1, 3)];
    let goals = [Goal::FakesAndDirection, Goal::Fakes, Goal::Count];
    for ((lies, broken, scales), goal, length) in itertools::iproduct!(errors, goals, 4..40) {
        let stated =
            Puzzle::from_toml("coins = 4\ngenuine = 2\n[[fakes]]\ncount = [0, 1]").unwrap();
        let builder = stated.to_builder().find(goal).lies(lies).scales(scales).broken(broken);
        let puzzle = builder.build().unwrap();
        let mut coins: Vec<Coin> = (0..6).collect();
        let rounds = (0..length.min(9 * scales).min(24)).map(|round| {
            rng.shuffle(&mut coins);
            let pan = rng.usize(1..=3);
            let weighing = Weighing::new(coins[..pan].to_vec(), coins[pan..2 * pan].to_vec());
            let mut load = load::Load::empty(&puzzle);
            load.put(&puzzle, &weighing.on(round % scales));
            vec![load]
        });
        let (rounds, watch) = (rounds.collect_vec(), Watch::new(&Options::default()));
        let mut walk = Walk::new(&puzzle, CASES_WORTH_A_PATTERN, &watch).unwrap();
        let is_right = Counted::all(&puzzle).go_on(&mut walk, &rounds[..]).is_ok();
        assert_eq!(distance::are_apart(&walk, &rounds), is_right, "{}", puzzle.to_toml());
        verdicts.push(is_right);
    }
    assert!(verdicts.into_iter().counts().values().all(|&count| (100..550).contains(&count)));
}
