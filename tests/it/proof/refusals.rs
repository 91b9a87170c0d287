//! Wrong proofs, by hand and at random.

use fastrand::Rng;
use oddcoin::proof::{self, Proof};
use oddcoin::{ErrorKind, Minimize, Puzzle, solve};
use serde_json::{Value, json};

use super::{as_value, options, proved, puzzle};
use crate::random::{Mix, Sample, plain_and_wider};
use crate::support::{example, path};

fn proof_of(puzzle: &Puzzle, too_few: u32) -> Value {
    as_value(&proved(puzzle, &options().weighings(too_few)).unwrap())
}

fn of_format_1(name: &str) -> Value {
    std::fs::read_to_string(path(&format!("tests/saved/proof-format-1/{name}.json")))
        .unwrap()
        .parse()
        .unwrap()
}

/// That two weighings do not find the fake among five, with its first weighings argued by hand.
fn five_coins() -> Value {
    let either = json!([[[0, -1, 1]], [[0, 1, 1]]]);
    let three = json!({"lots": [{"size": 3}, {"size": 2}], "patterns": either});
    let contains = json!({"claim": 0, "map": [[0, 2, 3], [1, 0, 1], [1, 1, 1]]});
    let even =
        json!({"weigh": [[0, -1, 1], [0, 1, 1]], "shows": "=", "because": {"contains": contains}});
    let claims = json!([
        {"state": three, "weighings": 1, "because": {"every": []}},
        {"state": {"lots": [{"size": 5}], "patterns": either}, "weighings": 2, "because": {"every": [even]}},
    ]);
    let terms = json!({"find": "fakes", "pan": null, "take": 1, "tiny": true});
    json!({"format": 2, "proof": {"terms": terms, "claims": claims}})
}

const LIGHT_AND_HEAVY: &str = "sizes = 'unknown'\nfakes = [{off = 'light'}, {off = 'heavy'}]";

/// That three cases take a total of 6 and not 3, by counting each again with a wrong result.
fn cases_twice() -> Value {
    let (lots, light) = (json!([{"size": 3}]), json!([[0, -1, 1]]));
    let twice = json!({"lots": lots, "patterns": [light, {"fakes": light, "wrong": [1]}]});
    let contains = json!({"contains": {"claim": 0, "map": [[0, 0, 3]]}});
    let claims = json!([
        {"state": twice, "weighings": null, "total": 6, "because": {"huffman": 6}},
        {"state": {"lots": lots, "patterns": [light]}, "weighings": null, "total": 6, "because": contains},
    ]);
    let terms = json!({"find": "fakes-and-direction", "pan": null, "take": 1, "tiny": true});
    json!({"format": 2, "proof": {"terms": terms, "claims": claims}})
}

/// For each kind of argument, a proof that rests on it and has been made to claim something false.
pub fn forgeries() -> Vec<(&'static str, Puzzle, Value)> {
    let raised = |file: &mut Value, key: &str| {
        for claim in claims(file).iter_mut().filter(|it| it[key].is_u64()) {
            claim[key] = json!(claim[key].as_u64().unwrap() + 1);
        }
    };
    let bounds = [
        ("count", example("twelve")),
        ("volume", example("one-lie-9")),
        ("volume", puzzle("coins = 15\nfind = 'fakes'")),
        ("outcomes", example("sort-five")),
        ("every", example("detector-two-16")),
        ("placed", example("chameleon-11")),
        ("wrong", puzzle("coins = 4\nfind = 'direction'\nscale.lies = 1")),
        ("may_pass", example("chameleon-11")),
        ("contains", example("alternator-21")),
    ];
    let bounds = bounds.into_iter().map(|(kind, puzzle)| (kind, puzzle, "weighings", options()));
    let averages =
        [("huffman", example("nine-one-light")), ("shows", puzzle("coins = 8\nrules.pan = 1"))];
    let averages =
        averages.map(|(kind, it)| (kind, it, "total", options().minimize(Minimize::Average)));
    let forged = bounds.chain(averages).map(|(kind, puzzle, key, options)| {
        let mut file = as_value(&proved(&puzzle, &options).unwrap());
        assert!(file.to_string().contains(&format!("\"{kind}\"")), "no {kind} in {file}");
        raised(&mut file, key);
        (kind, puzzle, file)
    });
    let mut forged: Vec<_> = forged.collect();

    let one_fake = puzzle("coins = 3\nfind = 'one-fake'");
    let unanswerable = with(&proof_of(&one_fake, 1), "0/because", json!({"no-answer": 0}));
    forged.push(("no-answer", one_fake, with(&unanswerable, "0/weighings", Value::Null)));
    let itself = json!({"contains": {"claim": 0, "map": [[0, 0, 12]]}});
    let circle = with(&proof_of(&example("twelve"), 2), "0/because", itself);
    forged.push(("a circle", example("twelve"), with(&circle, "0/weighings", Value::Null)));

    // Two weighings do find these fakes. A case's opposite has another answer, so it adds no volume.
    let pair = puzzle(&format!("coins = 3\ngenuine = 1\n{LIGHT_AND_HEAVY}"));
    let doubled = with(&proof_of(&pair, 1), "0/because", json!({"volume": 11}));
    forged.push(("opposites", pair.clone(), with(&doubled, "0/weighings", json!(2))));
    let mut averaged = with(&proof_of(&pair, 1), "0/because", json!({"every": []}));
    (claims(&mut averaged)[0]["weighings"], claims(&mut averaged)[0]["total"]) =
        (Value::Null, json!(1));
    forged.push(("an average over unknown sizes", pair, averaged));
    forged.extend(super::rules::forgeries());
    forged.push(("a case twice", puzzle("coins = 3\n[[fakes]]\noff = 'light'"), cases_twice()));
    forged
}

#[test]
fn each_kind_of_argument_can_fail() {
    for (kind, puzzle, file) in forgeries() {
        let proof = Proof::from_json(&file.to_string()).unwrap();
        assert!(proof.check(&puzzle, &options()).unwrap().is_err(), "{kind}");
    }
}

fn assert_gap(puzzle: &Puzzle, file: &Value, cause: &str) {
    let proof = Proof::from_json(&file.to_string()).unwrap();
    let gap = proof.check(puzzle, &options()).unwrap().unwrap_err().to_string();
    assert!(gap.contains(cause), "{gap}");
}

fn is_accepted(puzzle: &Puzzle, file: &Value) -> Option<Proof> {
    let proof = Proof::from_json(&file.to_string()).ok()?;
    proof.check(puzzle, &options()).is_ok_and(|verdict| verdict.is_ok()).then_some(proof)
}

fn claims(file: &mut Value) -> &mut Vec<Value> {
    file["proof"]["claims"].as_array_mut().unwrap()
}

/// The file with one value replaced; `pointer` starts at the claims.
fn with(file: &Value, pointer: &str, value: Value) -> Value {
    let mut file = file.clone();
    *file.pointer_mut(&format!("/proof/claims/{pointer}")).unwrap() = value;
    file
}

#[test]
fn no_weighing_may_be_left_out() {
    let all_equal = proof_of(&example("all-equal-10"), 2);
    for (name, mut whole) in [("thirteen", of_format_1("thirteen")), ("all-equal-10", all_equal)] {
        let last = claims(&mut whole).len() - 1;
        let listed = claims(&mut whole)[last]["because"]["every"].as_array().unwrap().len();
        assert!(listed > 2);
        for weighing in 0..listed {
            let mut file = whole.clone();
            let listed = claims(&mut file)[last]["because"]["every"].as_array_mut().unwrap();
            let gone = &listed.remove(weighing)["weigh"];
            assert_gap(
                &example(name),
                &file,
                &format!("claim {last}, the weighing {gone} is left out"),
            );
        }
    }
}

#[test]
fn two_outcomes_are_not_taken_on_trust() {
    let (thirteen, sorting) = (example("thirteen"), example("sort-five"));
    let file = with(&proof_of(&thirteen, 3), "0/because", json!({"two-outcomes": 26}));
    assert_gap(&thirteen, &with(&file, "0/weighings", json!(4)), "more outcomes");
    let file = proof_of(&sorting, 6);
    assert_gap(&sorting, &with(&file, "0/weighings", json!(7)), "it fits");
    assert_gap(&sorting, &with(&file, "0/because/outcomes/count", json!(121)), "count is wrong");
}

#[test]
fn counts_and_outcomes_must_be_true() {
    let thirteen = example("thirteen");
    let file = of_format_1("thirteen");
    let first = |change: Value| with(&file, "0/because/every/0", change);
    let weigh = json!([[0, -1, 1], [0, 1, 1]]);
    let defeat =
        |shows, count| json!({"weigh": weigh, "shows": shows, "because": {"count": count}});
    assert!(is_accepted(&thirteen, &first(defeat("=", 22))).is_some());
    assert_gap(&thirteen, &first(defeat("=", 23)), "the count is 22, not 23");
    assert_gap(&thirteen, &first(defeat("<", 2)), "a count of 2 fits the room, 9");
    assert_gap(&thirteen, &with(&file, "0/weighings", json!(4)), "fits the room, 27");
    assert_gap(&thirteen, &with(&file, "0/weighings", json!(0)), "no weighing is left");
    assert_gap(&thirteen, &with(&file, "0/because", json!({"no-answer": 0})), "not a pattern");
    assert_gap(&thirteen, &with(&file, "0/because/every/0/weigh/0/2", json!(13)), "malformed");
    assert_gap(&thirteen, &with(&file, "0/because/every/0/weigh/0/2", json!(2)), "no case shows =");
}

#[test]
fn a_solved_state_is_not_refuted_by_having_no_weighing() {
    let solved = puzzle("coins = 1\n[[fakes]]\noff = 'light'");
    let state = json!({"lots": [{"size": 1}], "patterns": [[[0, -1, 1]]]});
    let mut file = proof_of(&example("thirteen"), 3);
    *claims(&mut file) = vec![json!({"state": state, "weighings": 1, "because": {"every": []}})];
    assert_gap(&solved, &file, "one answer is right in every case");
}

#[test]
fn a_cited_claim_must_be_earlier_as_strong_and_contained() {
    let five = puzzle("coins = 5\nfind = 'fakes'");
    let file = five_coins();
    let cites = "1/because/every/0/because/contains";
    let changed = |key: &str, value| with(&file, &format!("{cites}/{key}"), value);
    assert_gap(&five, &changed("claim", json!(1)), "claim 1 is not an earlier one");
    assert_gap(&five, &changed("map/0/2", json!(1)), "each coin once");
    assert_gap(&five, &changed("map/0/1", json!(9)), "not alike");
    let crossed = json!([[0, 0, 1], [0, 1, 1], [0, 2, 1], [1, 2, 2]]);
    assert_gap(&five, &changed("map", crossed), "further cases");
    let weaker = with(&with(&file, "0/weighings", json!(0)), "0/because", json!({"count": 3}));
    assert_gap(&five, &weaker, "fewer weighings");
    assert_gap(&five, &with(&file, "0/state/lots/0/size", json!(0)), "malformed");
    assert!(is_accepted(&five, &file).is_some());
    let mut worn = file.clone();
    claims(&mut worn)[0]["state"]["lots"][0]["uses"] = json!(1);
    assert_gap(&five, &worn, "not alike");
}

#[test]
fn a_proof_holds_only_for_its_own_puzzle() {
    let file = proof_of(&example("thirteen"), 3);
    for other in
        ["coins = 12", "coins = 14", "coins = 13\ngenuine = 1", "coins = 13\nrules.uses = 3"]
    {
        assert_gap(&puzzle(other), &file, "other coins or cases");
    }
    for key in ["find = 'fakes'", "rules.take = 2", "rules.pan = 4", "weight = 1", "scale.lies = 1"]
    {
        assert_gap(&puzzle(&format!("coins = 13\n{key}")), &file, "another goal, scale or rule");
    }
}

#[test]
fn unreadable_files_and_later_formats_are_errors() {
    let mut file = proof_of(&example("thirteen"), 3);
    let error = |file: &Value| Proof::from_json(&file.to_string()).unwrap_err();
    assert!(error(&with(&file, "0/weighings", json!(-1))).place().is_some());
    claims(&mut file).clear();
    assert_eq!(error(&file).message(), "the proof makes no claim");
    file["format"] = json!(4);
    assert_eq!(error(&file).kind(), ErrorKind::Unsupported);
}

#[test]
fn huge_numbers_in_a_short_proof_are_refused_at_the_limit() {
    let thirteen = puzzle("coins = 13\nrules.pan = 6");
    let mut file = proof_of(&thirteen, 3);
    claims(&mut file)[0]["weighings"] = json!(u32::MAX);
    let checked = Proof::from_json(&file.to_string()).unwrap().check(&thirteen, &options());
    assert_eq!(checked.unwrap_err().kind(), ErrorKind::TooLarge);
}

/// The writer lists weighings and counts as the checker does. If they missed the weighing that
/// wins, or overstated a count, this would yield an accepted proof.
#[test]
#[ignore = "a long sweep"]
fn a_bound_that_is_too_high_cannot_be_proved() {
    for Sample { puzzle, toml, least, .. } in plain_and_wider(8, Mix::ADAPTIVE, 250) {
        let Some(least) = least else { continue };
        let mut solution = solve(&puzzle, &options()).unwrap();
        solution.lower_bound = least + 1;
        let error = proof::prove(&puzzle, &solution, &options()).expect_err(&toml);
        assert_eq!(error.kind(), ErrorKind::Internal, "{toml}");
    }
}

/// Changes, drops or repeats one randomly chosen part.
pub fn damage(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match rng.u32(..8) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => damage(&mut items[at], rng),
            }
        }
        Value::Object(fields) if !fields.is_empty() => {
            let at = rng.usize(..fields.len());
            damage(fields.values_mut().nth(at).unwrap(), rng);
        }
        Value::Number(number) => {
            let old = number.as_i64().unwrap_or(i64::MAX - 1);
            let choices = [old - 1, old + 1, old + 1, -old, 0, i32::MAX.into()];
            *value = json!(rng.choice(choices));
        }
        _ => *value = json!(rng.choice(["<", "=", ">"])),
    }
}

/// Makes each count that the checker finds false true, so that it has to find a deeper flaw.
fn mend_counts(puzzle: &Puzzle, file: &mut Value) {
    for _ in 0..20 {
        let Ok(proof) = Proof::from_json(&file.to_string()) else { return };
        let Ok(Err(gap)) = proof.check(puzzle, &options()) else { return };
        let gap = gap.to_string();
        let counts =
            gap.split_once("the count is ").and_then(|(_, both)| both.split_once(", not "));
        let Some((right, wrong)) = counts else { return };
        let [right, wrong] = [right, wrong].map(|count| format!("{{\"count\":{count}}}"));
        *file = serde_json::from_str(&file.to_string().replacen(&wrong, &right, 1)).unwrap();
    }
}

/// Each proof is raised to claim that the oracle's number of weighings is too few, then damaged.
#[test]
#[ignore = "a long sweep"]
fn damaged_proofs_never_pass_for_a_solvable_puzzle() {
    let mut rng = Rng::with_seed(0);
    for Sample { puzzle, toml, least, .. } in plain_and_wider(6, Mix::ADAPTIVE, 120) {
        let Some(least @ 1..) = least else { continue };
        let right = proof_of(&puzzle, least - 1);
        // Long proofs cost the most time, and damage is least likely to mend them.
        let turns = if right.to_string().len() < 5_000 { 12 } else { 0 };
        for turn in 0..turns {
            let mut file = right.clone();
            let count = claims(&mut file).len();
            let raised = if turn % 2 == 0 { 0 } else { count - 1 };
            for claim in &mut claims(&mut file)[raised..] {
                claim["weighings"] = json!(claim["weighings"].as_u64().unwrap() + 1);
            }
            (0..turn / 2).for_each(|_| damage(&mut file["proof"]["claims"], &mut rng));
            mend_counts(&puzzle, &mut file);
            // Damage may lower the claim again, to one that is true.
            let too_few = is_accepted(&puzzle, &file).map(|proof| proof.weighings());
            assert!(too_few.is_none_or(|so| so.is_some_and(|so| so < least)), "{toml}\n{file}");
        }
    }
}

/// A proof for a harder puzzle, with this puzzle's terms and state put in, is nearly right.
#[test]
#[ignore = "a long sweep"]
fn no_proof_can_be_made_over_for_an_easier_puzzle() {
    let mut tried = 0;
    for Sample { puzzle, toml, least, .. } in plain_and_wider(7, Mix::ADAPTIVE, 70) {
        let Some(least @ 1..) = least else { continue };
        let mut own = proof_of(&puzzle, least - 1);
        let limits = [puzzle.to_builder().pan(1), puzzle.to_builder().take(1)];
        for harder in limits.map(|builder| builder.build().unwrap()) {
            let proof = proved(&harder, &options()).unwrap();
            if proof.weighings().is_none_or(|too_few| too_few >= least) {
                let mut file = as_value(&proof);
                file["proof"]["terms"] = own["proof"]["terms"].clone();
                claims(&mut file).last_mut().unwrap()["state"] =
                    claims(&mut own).last().unwrap()["state"].clone();
                assert!(is_accepted(&puzzle, &file).is_none(), "{toml}\n{file}");
                tried += 1;
            }
        }
    }
    assert!(tried >= 5, "{tried}");
}
