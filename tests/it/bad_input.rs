//! A bad puzzle gets exit status 2 and a message with the place and the cause.

use crate::support::oddcoin;

/// Each puzzle is given with `;` for its line breaks, and a `^` before the value to be blamed.
fn assert_refused(puzzles: &[(&str, &str)]) {
    for (marked, cause) in puzzles {
        let marked = marked.replace("; ", "\n");
        let run = oddcoin("solve -", marked.replace('^', ""));
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{marked}\n{}", run.err);
        assert!(run.err.contains(cause), "{marked}\n{}", run.err);
        if let Some((before, _)) = marked.split_once('^') {
            let lines: Vec<&str> = before.split('\n').collect();
            let column = lines.last().unwrap().chars().count() + 1;
            let place = format!("standard input:{}:{column}\n", lines.len());
            assert!(run.err.contains(&place), "{marked}\n{}", run.err);
        }
    }
}

#[test]
fn malformed_toml_and_unknown_keys() {
    assert_refused(&[
        ("", "missing key `coins`"),
        ("coins = 3; ^coins = 4", "duplicate key"),
        ("coins = 3; ^coin = 4", "unknown key `coin`"),
        ("coins = 3; [[fakes]]; ^amount = 1", "unknown key `amount`"),
        ("coins = 3; [scale]; ^lie = 1", "unknown key `lie`"),
        ("coins = 3; [rules]; ^pans = 1", "unknown key `pans`"),
        ("coins = 3; ^[fakes]; count = 1", "in double brackets"),
        ("coins = 3; find = ^'all'", "unknown value `all`"),
        ("coins = 3; sizes = ^'known'", "unknown value `known`"),
        ("coins = 3; genuine = ^-1", "expected a whole number from 0"),
        ("coins = 3; [rules]; fixed = ^'yes'", "expected true or false"),
    ]);
}

#[test]
fn coins_and_names() {
    assert_refused(&[
        ("coins = ^0", "`coins` must be at least 1"),
        ("coins = ^[]", "`coins` must be at least 1"),
        ("coins = ^-3", "expected a number of coins"),
        ("coins = ^2.5", "expected a number of coins"),
        ("coins = ^'12'", "write `coins = 12` for a count"),
        ("coins = ^'A B C'", "leave out spaces and commas"),
        ("coins = 3; scale = ^['balance', 1]", "expected a table with keys"),
        ("coins = 3; fakes = ^[[2, 'light']]", "expected a table with keys"),
        ("coins = 3; [[fakes]]; ^genuine = 1", "move it above the first table"),
        ("coins = ^'A-L'", "spell ranges out"),
        ("coins = ^'ABA'", "two coins are named `A`"),
        ("coins = ['é', 1, ^'1']", "two coins are named `1`"),
        ("coins = ['a', ^' ']", "name is blank"),
        ("coins = ['a', ^\"b\\n\"]", "control character"),
        ("coins = ['a', ^'G1']; genuine = 1", "`G1` is the name of a spare"),
        ("coins = 3; not_light = [1, ^4]", "no coin is named `4`"),
        ("coins = 3; not_heavy = [1, ^1]", "`1` is listed twice"),
    ]);
}

#[test]
fn fakes() {
    assert_refused(&[
        ("coins = 3; [[fakes]]; count = ^[2, 1]", "runs backwards"),
        ("coins = 3; [[fakes]]; count = ^[1, 2, 3]", "[fewest, most]"),
        ("coins = 3; [[fakes]]; count = ^4", "no case is possible"),
        ("coins = 2; not_light = [1, 2]; [[fakes]]; off = 'light'", "no case is possible"),
        ("coins = 3; [[fakes]]; [[fakes]]; off = ^[1, 0]", "cannot be off by 0"),
        ("coins = 3; [[fakes]]; off = ^[]", "lists no offset"),
        ("coins = 3; [[fakes]]; off = ^'lighter'", "expected \"light\""),
        ("coins = 3; [[fakes]]; among = [^'x']", "no coin is named `x`"),
        ("coins = 3; genuine = 1; [[fakes]]; among = ^['G1']", "`G1` is a spare"),
    ]);
}

#[test]
fn weights_and_other_ways_to_state_the_cases() {
    assert_refused(&[
        ("coins = 3; find = ^'weights'", "needs `weight`"),
        ("coins = 3; weight = ^-1", "`weight` must be at least 0"),
        ("coins = 3; weight = ^[1, 2]", "lists 2 weights for 3 coins"),
        ("coins = 2; weight = [1, 2]; genuine = ^1", "excludes `genuine`"),
        ("coins = 2; weight = 5; shuffled = ^true", "needs `weight` as a list"),
        ("coins = 2; weight = [1, 2]; shuffled = ^true; [[fakes]]", "in place of [[fakes]]"),
        ("coins = 2; shuffled = ^true; cases = [[0, 1]]", "keep one"),
        ("coins = 2; cases = ^[]", "lists no case"),
        ("coins = 2; cases = [[0, 1], ^[1]]", "has 1 offset for 2 coins"),
        ("coins = 2; weight = 5; sizes = ^'unknown'; [[fakes]]; [[fakes]]", "one [[fakes]] table"),
        ("coins = 4; sizes = ^'unknown'; [[fakes]]; [[fakes]]; [[fakes]]", "up to two"),
    ]);
}

#[test]
fn scales_and_rules() {
    assert_refused(&[
        ("coins = 3; [scale]; kind = ^'digital'", "needs `weight`"),
        (
            "coins = 3; weight = 5; [scale]; kind = 'digital'; lies = ^1",
            "for balances and detectors",
        ),
        (
            "coins = 3; weight = 5; [scale]; kind = 'difference'; broken = ^1",
            "for balances and detectors",
        ),
        ("coins = 3; sizes = ^'unknown'; [scale]; kind = 'counter'", "for balances only"),
        ("coins = 3; [scale]; count = ^0", "`count` must be at least 1"),
        ("coins = 3; [scale]; broken = ^2", "2 scales cannot be broken among 1"),
        ("coins = 3; [rules]; pan = ^0", "`pan` must be at least 1"),
        ("coins = 3; [rules]; uses = ^0", "`uses` must be at least 1"),
        ("coins = 3; [rules]; take = ^0", "`take` must be at least 1"),
    ]);
}

#[test]
fn puzzles_past_a_limit() {
    let many_sorts = format!("coins = 99{}", "; [[fakes]]".repeat(65));
    let shuffle = format!("coins = 20; shuffled = true; weight = {:?}", Vec::from_iter(1..=20));
    let unknown = "coins = 999; sizes = 'unknown'; [[fakes]]; count = 200; [[fakes]]; count = 200";
    assert_refused(&[
        ("coins = ^9_000_000_000_000", "the limit is 4,000,000,000"),
        ("coins = 4_000_000_000; genuine = ^1", "the limit is 0"),
        ("coins = 1_000_000_000", "up to 10,000,000 coins"),
        ("coins = 3; weight = ^2_000_000_000", "the limit is 1,000,000,000"),
        ("coins = 3; [[fakes]]; off = ^2_000_000_000", "the limit is 1,000,000,000"),
        ("coins = 3; [scale]; count = ^17", "the limit is 16"),
        ("coins = 3; [scale]; lies = ^31", "the limit is 30"),
        ("coins = 3; [rules]; take = ^2_000_000", "the limit is 1,000,000"),
        ("coins = 9999; weight = 1_000_000_000; [rules]; take = 1_000_000", "limit of 2^61"),
        ("coins = 9_000_000; [[fakes]]; count = [0, 9_000_000]", "more than 500,000 cases"),
        (&many_sorts, "the limit is 64"),
        (&shuffle, "more than 500,000 cases"),
        (unknown, "may be 10,000 at most"),
    ]);
}

#[test]
fn a_flag_is_not_blamed_on_the_file() {
    let run = oddcoin("solve - --pan 0", "coins = 3\n[rules]\npan = 2");
    assert_eq!(run.status, 2);
    assert!(
        run.err.contains("`pan` must be at least 1") && !run.err.contains("pan = 2"),
        "{run:?}"
    );
}

#[test]
fn files_that_cannot_be_read() {
    let missing = oddcoin("solve no-such-puzzle.toml", "");
    assert!(missing.status == 2 && missing.err.contains("no-such-puzzle.toml"), "{missing:?}");
    let latin = oddcoin("solve -", b"coins = 3\n# caf\xe9");
    assert!(latin.status == 2 && latin.err.contains("line 2: this is not UTF-8"), "{latin:?}");
}

#[test]
fn files_as_editors_save_them_give_the_same_result() {
    let clean = "coins = 'ABC'\n[[fakes]]\noff = 'light'\n";
    let expected = oddcoin("solve -", clean).out;
    let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}{clean}").into(), clean.replace('\n', " \t\r\n").into(), utf_16]
    {
        let run = oddcoin("solve -", &saved as &Vec<u8>);
        assert_eq!((run.status, &run.out), (0, &expected));
    }
}

#[test]
fn habits_pans_and_goals_with_counts() {
    assert_refused(&[
        ("coins = 3; [[fakes]]; cycle = ^[-1, 0]", "has no direction"),
        ("coins = 3; find = 'fakes'; [[fakes]]; cycle = ^[]", "lists no offset"),
        ("coins = 3; find = 'fakes'; [[fakes]]; off = 1; cycle = ^[1, 0]", "keep one"),
        ("coins = 3; [[fakes]]; start = ^'first'", "`start` needs `cycle`"),
        ("coins = 3; [[fakes]]; may_pass = ^true; [rules]; take = 2", "excludes `take`"),
        ("coins = 3; not_light = [1]; [[fakes]]; may_pass = ^true", "excludes `not_light`"),
        ("coins = 3; [[fakes]]; adjacent = ^'line'", "unknown value `line`"),
        ("coins = 3; [scale]; pans = ^10", "9"),
        ("coins = 3; [scale]; pans = 3; lies = ^1", "exclude `lies`"),
        ("coins = 3; [scale]; ties = ^'shown'", "set `pans`"),
        ("coins = 3; [scale]; kind = 'detector'; pans = ^3", "for balances only"),
        ("coins = 3; [scale]; kind = 'counter'; lies = ^1", "shows a number"),
        ("coins = 3; find = ^'suspects'", "needs `how_many`"),
        ("coins = 3; how_many = ^2", "`how_many` is for the goals"),
        ("coins = 3; find = 'genuine-coins'; how_many = ^4", "cannot be named among 3"),
        ("coins = 3; about = ^[]", "names no coin"),
        ("coins = 3; about = [1, ^4]", "no coin is named `4`"),
        ("coins = 3; weight = 5; find = 'weights'; about = ^[1]", "but `weights`"),
    ]);
}

#[test]
fn an_assumed_size_and_a_weightless_coin_get_a_remark() {
    let remarks = |keys: &str| oddcoin("solve -", format!("coins = 4\n{keys}")).err;
    let trap = remarks("weight = [1, 2, 2, 3]\nscale.kind = 'digital'");
    assert!(trap.contains("off by exactly 1") && trap.contains("coin 1 weighs 0"), "{trap}");
    assert!(remarks("weight = 2\nfakes = [{off = -3}]").contains("weighs -1"));
    assert_eq!(remarks("weight = [1, 2, 2, 3]"), "");
    assert_eq!(remarks("weight = 10\nfakes = [{off = -1}]"), "");
}
