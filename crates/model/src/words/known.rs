//! What is known beyond the suspects: where the fakes lie, and how many lies may be left.

use itertools::Itertools;

use super::suspects::{Suspects, abridged};
use crate::english::plural;
use crate::puzzle::{CoinRanges, Knowledge, Shares, fakes_in};
use crate::{Case, Puzzle};

/// Up to this many cases are listed one by one.
const MOST_LISTED: u128 = 4;
/// With more groups than this, nothing is said of where the fakes lie.
const MOST_GROUPS: usize = 7;

/// Clauses such as `5-8 hold at most 1 fake`. There are none where the suspects tell all.
pub fn facts(puzzle: &Puzzle, known: &Knowledge) -> Vec<String> {
    [places(puzzle, known), lies(puzzle, known)].concat()
}

fn places(puzzle: &Puzzle, known: &Knowledge) -> Vec<String> {
    let has_several = |shares: &Shares| shares.iter().map(|it| it.count).sum::<u32>() > 1;
    let ways = known.distinct(puzzle).into_iter().sorted().dedup().collect_vec();
    if !ways.iter().any(has_several)
        || known.groups.len() > MOST_GROUPS
        || puzzle.question().asks_sizes()
    {
        return Vec::new();
    }
    if known.case_count(puzzle) <= MOST_LISTED {
        return vec![listed(puzzle, known)];
    }
    let coins = |group: u32| {
        let coins: CoinRanges = known.groups[group as usize].iter().map(|&it| it..it + 1).collect();
        abridged(puzzle, &coins).to_string()
    };
    let groups = (0..known.groups.len() as u32)
        .sorted_by_key(|&it| known.groups[it as usize][0])
        .collect_vec();
    let counts = |shares: &Shares| groups.iter().map(|&it| fakes_in(shares, it)).collect_vec();
    let rows = ways.iter().map(counts).sorted().dedup().collect_vec();
    let most_in_all = rows.iter().map(|row| row.iter().sum()).fold(0, u32::max);
    let bounds = groups.iter().enumerate().filter_map(|(column, &group)| {
        let (least, most) = rows.iter().map(|row| row[column]).minmax().into_option()?;
        let size = known.groups[group as usize].len() as u32;
        let (bound, count) = match (least > 0, most < most_in_all.min(size)) {
            _ if groups.len() == 1 && least == most && least < size => return None,
            _ if least == size => return Some(format!("{} must be fake", coins(group))),
            _ if least == most => (String::new(), most),
            (true, true) => (format!("{least} to "), most),
            (true, false) => ("at least ".into(), least),
            (false, true) => ("at most ".into(), most),
            (false, false) => return None,
        };
        Some(format!("{} hold {bound}{}", coins(group), plural(count, "fake")))
    });
    bounds.collect()
}

/// The few cases that are left, such as `the fakes are 1 6 or 1 14`.
fn listed(puzzle: &Puzzle, known: &Knowledge) -> String {
    let cases = known.cases(puzzle).into_iter().dedup().collect_vec();
    let are_alike = cases.iter().flatten().map(|it| (it.offset, it.habit)).all_equal();
    if are_alike && cases.iter().all(|case| !case.is_empty()) {
        let fakes = |case: &Case| {
            super::coins(puzzle, &case.iter().map(|it| it.coin).collect_vec()).to_string()
        };
        return format!("the fakes are {}", cases.iter().map(fakes).format(" or "));
    }
    let either = if cases.len() > 1 { "either " } else { "" };
    format!("{either}{}", cases.iter().map(|case| super::case(puzzle, case)).format(", or "))
}

fn lies(puzzle: &Puzzle, known: &Knowledge) -> Vec<String> {
    let scales = puzzle.scales();
    let by_lies = known
        .patterns
        .iter()
        .filter(|_| scales.lies > 0)
        .into_group_map_by(|it| scales.lies_left(it.1));
    let is_alike = by_lies.len() == 1;
    let clauses =
        by_lies.into_iter().sorted_by_key(|it| it.0).rev().filter_map(|(left, patterns)| {
            let lead = format!("{} may be left", plural(left, "lie"));
            let some = Knowledge {
                groups: known.groups.clone(),
                patterns: patterns.into_iter().cloned().collect(),
            };
            Some(match (left, is_alike) {
                (0, true) => "no lie is left".to_owned(),
                (0, false) => return None,
                (_, true) => lead,
                _ if puzzle.most_fakes() > 1 => {
                    format!("{lead} in {}", plural(some.case_count(puzzle), "case"))
                }
                _ => format!("{lead} with {}", Suspects::of(puzzle, &some).words(puzzle)),
            })
        });
    clauses.collect()
}
