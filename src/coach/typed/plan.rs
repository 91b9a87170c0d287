//! Statements that make a fixed plan: its weighings, and then a table of verdicts.

use std::collections::BTreeMap;

use super::conditions::Condition;
use super::notes::Notes;
use super::results::check_length;
use super::statements::{NEEDS_RESULT, Statement, repeats};
use super::{Body, Entry, Parsed, Script};
use crate::{Outcome, limits};

const NEEDS_RUN: &str = "after several weighings that have no condition, only verdicts may follow, \
    each after all of its results, as in `< =: 2 is light`";

pub(super) fn plan(statements: Vec<Statement>, notes: &mut Notes) -> Parsed<Script> {
    let (mut rounds, mut table) = (Vec::new(), BTreeMap::<Outcome, Entry>::new());
    let (edge, mut number, mut weighings) = (statements[0].indent.narrow + 1, None, 0);
    for mut statement in statements {
        let (line, is_indented) = (statement.line, statement.indent.narrow > edge);
        let added = match (statement.condition.take(), statement.body.take()) {
            (_, None) => Ok(()),
            (None, _) if is_indented || !table.is_empty() => Err(NEEDS_RESULT.to_owned()),
            (None, _) if rounds.len() == limits::WEIGHINGS as usize => {
                return Err(statement.too_deep());
            }
            (None, Some(Body::Weigh(round))) => {
                let in_order = statement.margin.check_order(&mut number).map_err(String::from);
                in_order.map(|()| {
                    weighings += round.len();
                    rounds.push((line, round));
                })
            }
            (Some(Condition::Results(results)), Some(body))
                if !matches!(body, Body::Weigh(_) | Body::Mirror) =>
            {
                match table.get(&results) {
                    Some(earlier) => Err(repeats(earlier.line)),
                    None => check_length(&results, weighings).map(|()| {
                        _ = table.insert(results, Entry { line, body, branches: vec![] })
                    }),
                }
            }
            _ => Err(NEEDS_RUN.to_owned()),
        };
        if let Err(cause) = added {
            notes.reject(&statement.quote, cause);
        }
    }
    Ok(Script::Plan { rounds, table })
}
