//! What may be typed, and what is refused.

use itertools::Itertools;
use oddcoin::{ErrorKind, Step, coach, format};

use super::{NINE_LIGHT, TWELVE, assert_says, options, puzzle};

const WORDS: &str = "coins = 'FAMDOLIKETNC'";
const ALPHABET: &str = "coins = 26";
const BAGS: &str = "coins = 4\nweight = 10\n[scale]\nkind = 'digital'\n[rules]\ntake = 5";
const DIFFERENCE: &str = "coins = 4\nweight = 10\n[scale]\nkind = 'difference'";
const TWO_SCALES: &str = "coins = 9\n[scale]\ncount = 2\ntogether = true";
const BROKEN: &str = "coins = 9\n[scale]\ncount = 3\nbroken = 1";
const ODD_NAMES: &str = r#"coins = ["<b>", '"', "a;b", "v", "x # y", 'back\', "1-2", "is"]"#;

/// A move as oddcoin writes it, or the message that refuses it.
fn reread(toml: &str, line: &str) -> Result<String, String> {
    let puzzle = puzzle(toml);
    match coach::read_step(&puzzle, line).map_err(|error| error.to_string())? {
        Step::Weigh(round) => Ok(format::round(&puzzle, &round).to_string()),
        Step::Answer(answer) => Ok(format::answer(&puzzle, &answer).to_string()),
    }
}

#[test]
fn a_weighing_has_many_spellings() {
    for line in [
        "1 2 3 v 4 5 6",
        "1,2,3 vs 4,5,6",
        "1+2+3 VS. 4 + 5 + 6",
        "(1, 2, 3) versus [4 5 6]",
        "weigh 1, 2 and 3 against 4, 5 & 6.",
        "1-3|4–6",
        "1..3 4..6",
        "{1 2 3}{4 5 6}",
        "ABC DEF",
        "a-c v d e f  # a comment",
        "3,2,1 6,5,4",
        "1. 1 2 3 v 4 5 6",
        "2) coins 1-3 against coins 4-6",
        "3: ABC DEF",
        "Weighing 1: 1-3 v 4-6",
        "- 1-3 v 4-6",
        "#1 #2 #3 v #4 #5 #6",
        "1 to 3 against 4 through 6",
        "Put 1, 2, 3 on the left and 4, 5, 6 on the right",
    ] {
        assert_eq!(reread(TWELVE, line).as_deref(), Ok("1-3 v 4-6"), "{line}");
    }
}

#[test]
fn names_letters_bags_and_scales_are_read() {
    for (toml, line, meaning) in [
        (TWELVE, "I J", "9 v 10"),
        (TWELVE, "1 v nothing", "1 v nothing"),
        ("coins = 3\ngenuine = 3", "1-3 v g1-G3", "1-3 v G1-G3"),
        (WORDS, "MADO v LIKE", "A M D O v L I K E"),
        (WORDS, "ME TO v FIND", "M O E T v F D I N"),
        (WORDS, "FAKE COIN", "F A K E v O I N C"),
        (WORDS, "k light", "K is light"),
        (ALPHABET, "U V", "21 v 22"),
        (ALPHABET, "V v A", "22 v 1"),
        (ALPHABET, "U V | A B", "21 22 v 1 2"),
        (ALPHABET, "T-V v A-C", "20-22 v 1-3"),
        (BAGS, "1 2*2 3×3", "1 2*2 3*3"),
        (BAGS, "2*A-B", "2*1 2*2"),
        (TWO_SCALES, "1 v 2; 3 4", "1 v 2 on scale 1; 3 v 4 on scale 2"),
        (BROKEN, "1 v 2 ON SCALE 3", "1 v 2 on scale 3"),
        (ODD_NAMES, r#""<b>" "\"" v "a;b" "v""#, r#""<b>" "\"" v "a;b" "v""#),
    ] {
        assert_eq!(reread(toml, line).as_deref(), Ok(meaning), "{line}");
    }
}

#[test]
fn verdicts_are_read_for_every_goal() {
    let goal = |find| {
        format!("coins = 3\nweight = 5\nfind = '{find}'\n[[fakes]]\ncount = [0, 3]\noff = [-1, 1]")
    };
    for (find, line, meaning) in [
        ("fakes-and-direction", "coin 2 is LIGHTER", "2 is light"),
        ("fakes-and-direction", "3 heavy, 1 and 2 light", "1 2 are light and 3 is heavy"),
        ("fakes-and-direction", "none", "no coin is fake"),
        ("fakes-and-direction", "3H", "3 is heavy"),
        ("fakes-and-direction", "2 l", "2 is light"),
        ("fakes", "2 light", "2 is fake"),
        ("fakes", "the fakes are 1 and 3", "1 3 are fake"),
        ("fakes", "1 is counterfeit", "1 is fake"),
        ("direction", "even", "the total is even"),
        ("count", "2 fakes", "there are 2 fakes"),
        ("any-fake", "all are genuine", "no coin is fake"),
        ("one-fake", "B is fake", "2 is fake"),
        ("one-genuine", "3 genuine", "3 is genuine"),
        ("weights", "weights 4, 5, 5", "the weights are 4 5 5"),
    ] {
        assert_eq!(reread(&goal(find), line).as_deref(), Ok(meaning), "{line}");
    }
    assert_eq!(reread(NINE_LIGHT, "4 is fake").as_deref(), Ok("4 is light"));
    assert_says(reread(&goal("count"), "2 is fake").unwrap_err(), "there are 2 fakes");
}

#[test]
fn what_is_unclear_gets_a_message() {
    for (toml, line, message) in [
        (TWELVE, "1 2 3 4", "write `v` between the pans"),
        (TWELVE, "1, 2", "write `v` between the pans"),
        (TWELVE, "123 v 456", "column 1: no coin is named `123`; the coins are 1-12, with spaces"),
        (TWELVE, "1 v 2 v 3", "column 7: a weighing has two pans"),
        (TWELVE, "4-1 v 5-8", "runs backwards"),
        (TWELVE, "ABC-DEF v G", "a range runs from one coin to another"),
        (TWELVE, "1 (2 v 3 4", "not closed"),
        (TWELVE, "1 v", "on each side"),
        (TWELVE, "\"1 v 2", "never closed"),
        (TWELVE, "1 2 < 3 4", "without its result"),
        (TWELVE, "7 is fake", "`2 is light`"),
        (NINE_LIGHT, "7", "or a verdict like"),
        (TWELVE, "(1) 2 3 v 4 5", "a coin or the line's number"),
        (TWELVE, "1 v 2; 3 v 4", "one weighing a line"),
        (WORDS, "me to v find", "may be a word or coins"),
        (TWELVE, "7 light and 7 heavy", "twice"),
        (TWELVE, "the fake is 3 3", "column 5: this verdict names a coin twice"),
        (ALPHABET, "1 2 v 3 4 OK", "`OK` stands among numbers"),
        (ALPHABET, "A B v C D ok", "does not understand `ok`"),
        (ALPHABET, "U V v W X", "write `|`"),
        ("coins = ['A', 'B', 'C', 'AB']", "ABC v A", "letter by letter"),
        ("coins = 'andxyz'", "x and y v z", "a word or three coins"),
        ("coins = 'FAKEWXYZ'\nfind = 'fakes'", "WXYZ FAKE", "a verdict or a weighing"),
        (BAGS, "1 v 2", "one pan"),
        (BROKEN, "1 v 2", "add `on scale 1`"),
        (BROKEN, "1 v 2 on scale 4", "from 1 to 3"),
    ] {
        assert_says(reread(toml, line).expect_err(line), message);
    }
}

#[test]
fn results_are_read_wherever_they_stand() {
    for (toml, line, outcome) in [
        (TWELVE, "1 2 < 3 4", "<"),
        (TWELVE, "AB CD down", "<"),
        (TWELVE, "1 2 v 3 4: UP", ">"),
        (TWELVE, "1 2 v 3 4 =", "="),
        (TWELVE, "1-4 v 5-8 -> even", "="),
        (TWELVE, "1-4 v 5-8: the pans balance", "="),
        (TWELVE, "1-4 v 5-8 left is heavier", ">"),
        (TWELVE, "1-4 v 5-8, left pan goes up", "<"),
        (TWELVE, "1. AB CD → the right side is lighter", ">"),
        (WORDS, "MADO v LEFT down", "<"),
        (BAGS, "1 2 3: 29", "29"),
        (BAGS, "1 2 3 = 29", "29"),
        (DIFFERENCE, "1 v 2: -1", "-1"),
        (TWO_SCALES, "1 < 2; 3 v 4 even", "<,="),
        (TWO_SCALES, "1 v 2; 3 v 4: >,=", ">,="),
        (BROKEN, "1 v 2 on scale 2: <", "<"),
        (BROKEN, "1 > 2 on scale 2", ">"),
    ] {
        let told = coach::read_told(&puzzle(toml), line, None).expect(line);
        assert_eq!(told.outcome.unwrap().to_string(), outcome, "{line}");
    }
    for line in ["1 v 2: the pan goes down", "1 v 2: left", "AB v CD not even"] {
        assert!(coach::read_told(&puzzle(ALPHABET), line, None).is_err(), "{line}");
    }
}

#[test]
fn a_line_at_the_scale_is_read_in_full_or_refused() {
    let (twelve, proposed) = (puzzle(TWELVE), oddcoin::Weighing::new([6], [7]).into());
    let told = |line| coach::read_told(&twelve, line, Some(&proposed));
    for line in ["the right side went down", "7 < 8", "8 is heavier than 7", "It tips right."] {
        let told = told(line).expect(line);
        assert_eq!((&told.round, told.outcome.unwrap().to_string()), (&proposed, "<".into()));
    }
    for line in ["7 is light", "8 is heavier", "7L"] {
        assert_says(told(line).expect_err(line), "a verdict");
    }
    for line in ["nearly even", "same", "not even", "left", "heavier", "even or up", "9 went up"] {
        assert!(told(line).is_err(), "{line}");
    }
    for line in ["never weigh 1 against 2", "1 v 2 or 3", "7 is not light", "7 is light and"] {
        assert!(coach::read_step(&twelve, line).is_err(), "{line}");
    }
}

#[test]
fn a_tree_may_be_written_in_words() {
    let three = "coins = 3\n[[fakes]]\noff = 'light'";
    let tree = "1. 1 v 2\n  - If balanced: 3\n  - left is lighter: 1L\n  - left down -> 2";
    assert!(super::checked(three, tree).is_right);
    assert!(!super::checked(three, &tree.replace("1L", "2L")).is_right);
}

#[test]
fn a_likely_slip_gets_a_remark() {
    let three = "coins = 3\nfind = 'fakes'\n[[fakes]]\noff = 'light'";
    for (toml, text, remark) in [
        (TWELVE, "1-4 v 5-8\n1 2 5 v 3 6", "Line 2 has 3 coins against 2"),
        (three, "A B\n  =: A C", "known before the weighing on line 2"),
        (three, "1 v 2\n  =: 3 is heavy", "were not judged"),
    ] {
        assert_says(super::checked(toml, text), remark);
    }
    let deduction = coach::deduce(&puzzle(TWELVE), "ABCD v EFGH L down", &options()).unwrap();
    assert_says(deduction, "Line 1 has 4 coins against 5");
    let mut game =
        coach::Game::new(&puzzle(TWELVE), coach::Opponent::Adversary, &options()).unwrap();
    assert_says(game.weigh(super::round(&puzzle(TWELVE), "1 2 v 3")).unwrap_err(), "fuller pan");
    assert_eq!(game.left(), 3);
}

#[test]
fn a_malformed_outline_names_its_line() {
    for (text, line, message) in [
        ("# nothing\n", 1, "no strategy"),
        ("<: 1 v 2", 1, "starts with a weighing"),
        ("1 v 2\n  3 v 4\n  =: 5 v 6", 2, "the result that leads here"),
        ("1 v 2\n  <: 1 v 3\n  <: 2 v 3", 3, "line 2 already says"),
        ("1 v 2\n  <: 1 is light\n    =: 2 v 3", 3, "under line 2"),
        ("1 v 2\n    <: 1 v 3\n  >: 2 v 3", 3, "not in line"),
        ("1 v 2\n  <,=: 1 v 3", 2, "expected 1 result"),
        ("1 v 2\n  =: mirror", 2, "no opposite"),
        ("1 v 2\n  <: mirror\n  >: mirror", 2, "needs the branch `>`"),
        ("1 v 2\n    <: 1 v 3\n\t=: 1 v 4", 3, "width of a tab"),
        ("1 v 2\n1 v 3\n<: 1 is light", 3, "expected 2 results"),
    ] {
        let error = coach::check(&puzzle(TWELVE), text, &options()).expect_err(text);
        assert_says(&error, message);
        assert_eq!(error.place().unwrap().line, line, "{text}");
    }
}

#[test]
fn texts_past_a_limit_are_refused() {
    for text in ["1 v 2\n".repeat(1001), "4000000000*1 v 2".to_owned()] {
        let error = coach::check(&puzzle(TWELVE), &text, &options()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn no_text_makes_a_reader_panic() {
    let pieces = "1|2|3|4|0|99999999999999999999|A|V|AB|G1| v | v | vs. |<|=|>|:|: |;|,|-|..|.|*|(|)|\
        {|\"|\\|\"<b>\"|#|\n|\n  |\n    <: |\n  >: |\r|\t| | |\u{feff}|é|\0| is light| are | fake|\
        mirror|nothing|left |->|1. |7L|if | on scale | up|and|weights |no |impossible|\
        weigh |otherwise |assume |good |two |them| balance|A = |from |and so on|•|…|>!|L|R|g|Case 1|\
        Left,Right,Result\n|```|├─ |## |**|then |(known good)|Left: |Right: |same|?|!|/|true|My plan";
    let pieces = pieces.split('|').chain(["|"]).collect_vec();
    let starts = ["", "", "1 v 2", "1 v 2\n  <: ", "1 < 2\n", "1 2: "];
    let weights = "coins = 3\nweight = [1, 2, 3]\nshuffled = true\nfind = 'weights'";
    let puzzles = ["coins = 4", WORDS, BAGS, DIFFERENCE, TWO_SCALES, BROKEN, ODD_NAMES, weights];
    let puzzles = puzzles.map(puzzle);
    let hasty = options().time_limit(std::time::Duration::ZERO);
    let mut random = fastrand::Rng::with_seed(6);
    let mut read = 0;
    for _ in 0..40_000 {
        let mut text = random.choice(starts).unwrap().to_owned();
        (0..random.u32(..9)).for_each(|_| text += *random.choice(&pieces).unwrap());
        let puzzle = random.choice(&puzzles).unwrap();
        let errors = [
            coach::check(puzzle, &text, &hasty).err(),
            coach::deduce(puzzle, &text, &hasty).err(),
            coach::read_step(puzzle, &text).err(),
            coach::read_told(puzzle, &text, Some(&oddcoin::Weighing::new([0], []).into())).err(),
        ];
        read += errors.iter().filter(|error| error.is_none()).count();
        for error in errors.into_iter().flatten() {
            assert_ne!(error.kind(), ErrorKind::Internal, "{text:?}: {error}");
            assert!(error.place().is_none_or(|at| text.get(at.span.clone()).is_some()), "{text:?}");
        }
    }
    assert!(read > 2000, "only {read} texts were readable");
}

#[test]
fn odd_names_stay_text_and_read_back() {
    let puzzle = puzzle(ODD_NAMES);
    assert!(super::check::reads_back(&puzzle).unwrap().is_right);
    let log = r#""<b>" "a;b" < "\"" "x # y"
        "<b>" "\"" > "v" "is""#;
    let deduction = coach::deduce(&puzzle, log, &options()).unwrap();
    assert_eq!(deduction.to_string(), r#"Solved: "\"" is heavy."#);
    assert_says(deduction.to_json(&puzzle), r#""heavy":["\""]"#);
}
