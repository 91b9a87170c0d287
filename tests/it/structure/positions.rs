//! Positions inside the value that a `match` examines, and what a pattern says of them.

use syn::punctuated::Punctuated;
use syn::{Member, Pat, Token};

use super::source::{Segments, segments};

/// One step into a value.
#[derive(Clone)]
pub struct Step {
    /// The variant or struct that is opened; empty for a tuple or a slice.
    constructor: String,
    /// What the part is called. An element is counted from each end that no `..` hides.
    keys: Vec<String>,
}

/// The path of each variant, struct or constant that a pattern names, with the steps to it.
pub fn named_in(pattern: &Pat) -> Vec<(Segments, Vec<Step>)> {
    let mut named = Vec::new();
    for pattern in alternatives(pattern) {
        named.extend(path_of(pattern).map(|path| (path, Vec::new())));
        for (step, part) in parts(pattern) {
            for (path, mut position) in named_in(part) {
                position.insert(0, step.clone());
                named.push((path, position));
            }
        }
    }
    named
}

/// Whether a pattern takes whatever stands at a position. One with a guard does not.
pub fn catches_all(pattern: &Pat, position: &[Step]) -> bool {
    alternatives(pattern).into_iter().any(|pattern| match (pattern, position) {
        (Pat::Wild(_), _) => true,
        (Pat::Ident(_), _) => path_of(pattern).is_none(),
        (Pat::Guard(_), _) | (_, []) => false,
        (_, [step, deeper @ ..]) => {
            let is_there = |other: &Step| other.keys.iter().any(|key| step.keys.contains(key));
            constructor(pattern) == step.constructor
                && match parts(pattern).iter().find(|(other, _)| is_there(other)) {
                    Some((_, part)) => catches_all(part, deeper),
                    None => has_rest(pattern),
                }
        }
    })
}

pub fn without_guard(pattern: &Pat) -> &Pat {
    if let Pat::Guard(guarded) = pattern { &guarded.pat } else { pattern }
}

/// The cases of an or-pattern, without `&`, `name @` and brackets.
fn alternatives(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(either) => either.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(inner) => alternatives(&inner.pat),
        Pat::Reference(inner) => alternatives(&inner.pat),
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => alternatives(inner),
        _ => vec![pattern],
    }
}

/// A lone name is a path if it has a capital, and otherwise a binding.
fn path_of(pattern: &Pat) -> Option<Segments> {
    match pattern {
        Pat::Path(unit) => Some(segments(&unit.path)),
        Pat::TupleStruct(tuple) => Some(segments(&tuple.path)),
        Pat::Struct(record) => Some(segments(&record.path)),
        Pat::Ident(lone) => {
            let name = lone.ident.to_string();
            name.starts_with(char::is_uppercase).then(|| vec![name])
        }
        _ => None,
    }
}

fn constructor(pattern: &Pat) -> String {
    path_of(pattern).and_then(|mut path| path.pop()).unwrap_or_default()
}

fn elements(pattern: &Pat) -> Option<&Punctuated<Pat, Token![,]>> {
    match pattern {
        Pat::Tuple(tuple) => Some(&tuple.elems),
        Pat::TupleStruct(tuple) => Some(&tuple.elems),
        Pat::Slice(slice) => Some(&slice.elems),
        _ => None,
    }
}

fn is_rest(element: &Pat) -> bool {
    matches!(alternatives(element)[..], [Pat::Rest(_)])
}

fn has_rest(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Struct(record) if record.rest.is_some())
        || elements(pattern).is_some_and(|elements| elements.iter().any(is_rest))
}

fn parts(pattern: &Pat) -> Vec<(Step, &Pat)> {
    let step = |keys| Step { constructor: constructor(pattern), keys };
    if let Pat::Struct(record) = pattern {
        let key = |member: &Member| match member {
            Member::Named(name) => name.to_string(),
            Member::Unnamed(number) => number.index.to_string(),
        };
        return record.fields.iter().map(|it| (step(vec![key(&it.member)]), &*it.pat)).collect();
    }
    let Some(elements) = elements(pattern) else { return Vec::new() };
    let rest = elements.iter().position(is_rest);
    let keys = |index: usize| {
        let from_start = rest.is_none_or(|rest| index < rest).then(|| index.to_string());
        let from_end = (rest < Some(index)).then(|| format!("-{}", elements.len() - index));
        from_start.into_iter().chain(from_end).collect()
    };
    elements.iter().enumerate().map(|(index, element)| (step(keys(index)), element)).collect()
}
