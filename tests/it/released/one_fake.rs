//! `oddcoin::one_fake`.

use std::cmp::Ordering;

use oddcoin::one_fake::{Balance, Run, Scale, Setup, Suspects, Weight};
use oddcoin::{Error, ErrorKind};

/// A scale of an outside program, on which a coin weighs as much as its name is long.
struct ByLength;

impl Scale<String> for ByLength {
    fn weigh(&mut self, left: &[String], right: &[String]) -> oddcoin::Weight {
        match left.concat().len().cmp(&right.concat().len()) {
            Ordering::Less => Weight::Light,
            Ordering::Equal => Weight::Even,
            Ordering::Greater => Weight::Heavy,
        }
    }
}

#[test]
fn a_run_works_on_an_outside_scale() {
    let setup: Setup<String> = Setup::new(["ruby", "opal", "topaz", "jade"].map(String::from));
    let run: Run<String, ByLength> = setup.clone().run(ByLength).unwrap();
    assert_eq!(run.most_weighings(), 3_u32);
    let Suspects { light, heavy, may_be_none, .. } = run.finish().unwrap();
    assert_eq!((light, heavy, may_be_none), (Vec::<String>::new(), vec!["topaz".into()], false));

    let scale: &mut dyn Scale<String> = &mut ByLength;
    assert_eq!(setup.run(scale).unwrap().finish().unwrap().heavy, ["topaz"]);
}

#[test]
fn a_run_yields_the_suspects_after_each_weighing() {
    let mut balance: Balance<u8> = Balance::new(6, Weight::Heavy);
    let run = Setup::from_suspects(1..=4, 5..=8).run(&mut balance).unwrap();
    assert_eq!(run.suspects().light, [1, 2, 3, 4]);
    let steps: Vec<Suspects<u8>> = run.collect::<Result<_, Error>>().unwrap();
    assert_eq!(steps.last().unwrap().heavy, [6]);
    assert_eq!(balance.weighings(), u32::try_from(steps.len()).unwrap());
    assert_eq!(balance.weigh(&[1], &[6]), Weight::Light);
}

#[test]
fn a_setup_has_its_variants() {
    let most = |setup: Setup<u8>| setup.run(Balance::without_fake()).unwrap().most_weighings();
    assert_eq!(most(Setup::new(1..=13)), 4);
    assert_eq!(most(Setup::new(1..=13).genuine([0])), 3);
    assert_eq!(most(Setup::new(1..=13).without_direction()), 3);
    let run = Setup::new(1..=12).possibly_no_fake().run(Balance::without_fake()).unwrap();
    assert!(run.finish().unwrap().may_be_none);
    let repeated = Setup::new([1, 1, 2]).run(Balance::without_fake());
    assert_eq!(repeated.unwrap_err().kind(), ErrorKind::BadInput);
}
