//! What is a breach and what is not, on small texts.

use super::{FEATURES, breaches};
use crate::structure::source::parse;

const ENUMS: &str = "
    enum Goal { Fakes, Count }
    enum ScaleKind { Balance, Digital }
    enum Answer { Count(u32), Both { light: u32, heavy: u32 } }
    enum Other { Fakes, Count }";

/// The breaches in the body of a function.
fn found_in(file: &str, body: &str) -> Vec<String> {
    breaches(&parse([("src/lib.rs", ENUMS), (file, &format!("fn f() {{\n{body}\n}}"))]))
}

#[track_caller]
fn assert_each_breaches(breach: &str, bodies: &[&str]) {
    for body in bodies {
        assert_eq!(found_in(FEATURES, body), [format!("{FEATURES}:2: {breach}")], "{body}");
    }
}

#[test]
fn a_wildcard_is_found_however_the_variant_is_written() {
    assert_each_breaches(
        "an arm takes any `Goal`",
        &[
            "match g { Goal::Count => 1, _ => 0 }",
            "match g { &crate::Goal::Count if c => 1, other => 0 }",
            "match g { all @ (Goal::Count | _) => 1 }",
            "impl Goal { fn f(self) { match self { Self::Count => 1, _ => 0 } } }",
            "use Goal::*; match g { Count => 1, _ => 0 }",
            "use crate::Goal::{Count as Number}; match g { Number => 1, _ => 0 }",
            "use crate::Goal as Aim; match g { Aim::Count => 1, _ => 0 }",
            "format!(\"{}\", match g { Goal::Count => 1, _ => 0 })",
            "vec![match g { Goal::Count => 1, _ => 0 }; 3]",
        ],
    );
    assert_each_breaches(
        "an arm takes any `Answer`",
        &[
            "match a { Answer::Count(_) => 1, _ => 0 }",
            "use Answer::*; match a { Both { .. } => 1, _ => 0 }",
        ],
    );
}

#[test]
fn a_wildcard_is_found_at_any_depth() {
    assert_each_breaches(
        "an arm takes any `Goal`",
        &[
            "match p { (Goal::Count, 1) => 1, (_, 2) => 0 }",
            "match p { (Goal::Count, 1) => 1, _ => 0 }",
            "match p { (1, Goal::Count) => 1, (2, ..) => 0 }",
            "match p { (.., Goal::Count) => 1, (1, 2, goal) => 0 }",
            "match p { Some(Goal::Count) => 1, Some(_) => 2, None => 0 }",
            "match p { File { find: Goal::Count, n: 1 } => 1, File { n: 2, .. } => 0 }",
        ],
    );
}

#[test]
fn singling_out_a_goal_or_a_scale_is_found() {
    assert_each_breaches(
        "a comparison singles out a `Goal`",
        &[
            "g == Goal::Count",
            "Some(&Goal::Count) != g",
            "use Goal::*; assert!(c && (g, 1) == (Count, 1), \"why\")",
            "matches!(n, 1 if g == Goal::Count)",
        ],
    );
    assert_each_breaches(
        "`matches!` singles out a `ScaleKind`",
        &[
            "matches!(k, ScaleKind::Balance)",
            "assert!(!std::matches!(p, (1, ScaleKind::Balance | ScaleKind::Digital) if c,))",
        ],
    );
}

#[test]
fn hidden_keys_are_found_only_where_features_are_derived() {
    let bodies = ["let Rules { pan, .. } = r;", "impl Rules { fn f(Self { pan, .. }: Self) {} }"];
    assert_each_breaches("`..` hides keys of `Rules`", &bodies);
    assert_eq!(found_in("src/other.rs", bodies[0]), [""; 0]);
}

#[test]
fn code_that_fails_closed_passes() {
    for body in [
        "match g { _ if c => 2, Goal::Count => 1, Goal::Fakes => 0 }",
        "match p { (Goal::Count, _) => 1, (Goal::Fakes, ..) => 0 }",
        "match p { (.., Goal::Count) => 1, (_, Goal::Fakes) => 0 }",
        "match p { Ok(Goal::Count | Goal::Fakes) => 1, Err(_) => 0 }",
        "match a { Answer::Count(_) => 1, Answer::Both { .. } => 0 }",
        "match s { Step::Answer(_) => 1, _ => 0 }",
        "match n { 1 => Goal::Count, _ => Goal::Fakes }",
        "impl Other { fn f(self) { match self { Self::Count => 1, _ => 0 } } }",
        "{ use Goal::*; } use Other::*; match o { Count => 1, _ => 0 }",
        "g == other.goal() && size(Goal::Count) == 1 && matches!(a, Answer::Count(_))",
        "let Rules { pan, uses: _ } = r; let Other { pan, .. } = o;",
        "#[cfg(test)] fn g() { g == Goal::Count }",
    ] {
        assert_eq!(found_in(FEATURES, body), [""; 0], "{body}");
    }
}
