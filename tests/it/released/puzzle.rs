//! Stating a puzzle, and the errors of a wrong statement.

use std::borrow::Cow;
use std::ops::Range;

use oddcoin::{
    Coin, Error, ErrorKind, Fakes, Goal, Place, Puzzle, PuzzleBuilder, Rules, ScaleKind, Scales,
};
use serde_json::{from_value, json};

use super::{classic, one_light};

fn cases(builder: PuzzleBuilder) -> u128 {
    builder.build().unwrap().case_count()
}

#[test]
fn a_puzzle_tells_its_coins() {
    let builder = Puzzle::builder(0_u64).names(["ruby", "opal", "jade"]).genuine(2_u32);
    let puzzle = builder.weight(10_i64).build().unwrap();
    assert_eq!((puzzle.coins(), puzzle.spares()), (3_u32, 2_u32));
    let opal: Option<Coin> = puzzle.coin("opal");
    assert_eq!((opal, puzzle.coin("onyx")), (Some(1_u32), None));
    let spare: Cow<str> = puzzle.name(3);
    assert_eq!(spare, "G1");
    assert_eq!((puzzle.weight(0), classic(3).weight(0)), (Some(10_i64), None));
}

#[test]
fn a_puzzle_is_read_written_and_varied() {
    let text: String = Puzzle::from_toml("coins = 12").unwrap().to_toml();
    assert_eq!(cases(PuzzleBuilder::from_toml(&text).unwrap()), 24);
    assert_eq!(cases(classic(12).to_builder().coins(5_u64)), 10);
}

#[test]
fn cases_are_stated_in_every_way() {
    let four = || Puzzle::builder(4);
    assert_eq!(cases(four().fakes(Fakes::exactly(2_u64))), 12);
    assert_eq!(cases(four().fakes(Fakes::between(0_u64, 1_u64).heavy())), 5);
    assert_eq!(cases(four().fakes(Fakes::exactly(1).off([-1_i64, 1, 2]).among(1..=2))), 6);
    assert_eq!(cases(four().fake_count(1_u64, 2_u64).unwrap()), 20);
    assert_eq!(cases(four().fake_offsets([3_i64]).unwrap()), 4);
    assert_eq!(cases(four().not_light([1, 2]).not_heavy(["3"])), 5);
    assert_eq!(cases(four().weights([1_i64, 2, 3, 4]).shuffled()), 24);
    assert_eq!(cases(four().cases([[0_i64, 0, 0, 1], [1, 0, 0, -1]])), 2);
    let two_sorts = || one_light(4).fakes(Fakes::exactly(1).heavy());
    assert_eq!((cases(two_sorts()), cases(two_sorts().unknown_sizes())), (12, 36));
    assert!(two_sorts().fake_count(1, 1).is_err());
}

#[test]
fn scales_and_rules_are_set_and_read() {
    let builder = one_light(4).scales(4_u32).lies(2_u32).broken(1_u32).together(true);
    let puzzle = builder.fixed(true).pan(5_u32).uses(6_u32).take(7_u32).build().unwrap();
    let &Scales { kind, lies, count, broken, together, .. } = puzzle.scales();
    assert_eq!((lies, count, broken), (2_u32, 4_u32, 1_u32));
    assert_eq!((kind, together), (ScaleKind::Balance, true));
    let &Rules { fixed, pan, uses, take, .. } = puzzle.rules();
    assert_eq!((fixed, pan, uses, take), (true, Some(5_u32), Some(6_u32), 7_u32));
}

#[test]
fn scales_and_rules_are_plain_data() {
    let (mut scales, mut rules) = (Scales::default(), Rules::default());
    assert_eq!((classic(3).scales(), classic(3).rules()), (&scales, &rules));
    (scales.lies, rules.pan) = (1, Some(2));
    assert_eq!(from_value::<Scales>(json!({"lies": 1})).unwrap(), scales);
    assert_eq!(from_value::<Rules>(json!({"pan": 2})).unwrap(), rules);
    assert_eq!(
        json!([scales, rules]),
        json!([
            {"kind": "balance", "lies": 1, "count": 1, "broken": 0, "together": false},
            {"fixed": false, "pan": 2, "uses": null, "take": 1},
        ])
    );
}

#[test]
fn goals_have_their_words() {
    for (goal, word) in [
        (Goal::FakesAndDirection, "fakes-and-direction"),
        (Goal::Fakes, "fakes"),
        (Goal::Direction, "direction"),
        (Goal::Count, "count"),
        (Goal::AnyFake, "any-fake"),
        (Goal::OneFake, "one-fake"),
        (Goal::OneGenuine, "one-genuine"),
        (Goal::Weights, "weights"),
    ] {
        assert_eq!((word.parse(), json!(goal)), (Ok(goal), json!(word)));
        assert_eq!(from_value::<Goal>(json!(word)).unwrap(), goal);
        assert_eq!(one_light(3).weight(9).off_by_one().find(goal).build().unwrap().goal(), goal);
    }
    assert_eq!(Goal::default(), Goal::FakesAndDirection);
    assert_eq!("gold".parse::<Goal>().unwrap_err().kind(), ErrorKind::BadInput);
}

#[test]
fn kinds_of_scale_have_their_words() {
    for (kind, word) in [
        (ScaleKind::Balance, "balance"),
        (ScaleKind::Digital, "digital"),
        (ScaleKind::Difference, "difference"),
    ] {
        assert_eq!((word.parse(), json!(kind)), (Ok(kind), json!(word)));
        assert_eq!(from_value::<ScaleKind>(json!(word)).unwrap(), kind);
        assert_eq!(one_light(3).weight(9).scale(kind).build().unwrap().scales().kind, kind);
    }
    assert_eq!(ScaleKind::default(), ScaleKind::Balance);
}

#[test]
fn an_error_has_a_kind_a_message_and_a_place() {
    let error: Error = Puzzle::from_toml("coins = 3\nfind = 'gold'").unwrap_err();
    let Place { span, line, column, .. } = error.place().unwrap();
    let place: (&Range<usize>, &usize, &usize) = (span, line, column);
    assert_eq!((error.kind(), place), (ErrorKind::BadInput, (&(17..23), &2, &8)));
    let message: &str = error.message();
    assert!(message.contains("gold"), "{message}");
    assert_eq!(error.to_string(), format!("line 2, column 8: {message}"));

    let error = Puzzle::builder(u64::MAX).build().unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::TooLarge, None));
    for other in [ErrorKind::Unsupported, ErrorKind::OutOfTime, ErrorKind::Internal] {
        assert_ne!(error.kind(), other);
    }
}
