//! What is known beyond the suspects: where the fakes lie, and how many lies may be left.

use itertools::Itertools;

use super::suspects::{Suspects, abridged};
use crate::Puzzle;
use crate::english::plural;
use crate::puzzle::{CoinRanges, Knowledge, Share, Shares, fakes_in};

/// Up to this many patterns are spelt out one by one.
const MOST_SPELT: usize = 3;
/// The most rows in a table of how many fakes lie in each group.
const MOST_TABULATED: usize = 16;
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
    let coins = |group: u32| {
        let coins: CoinRanges = known.groups[group as usize].iter().map(|&it| it..it + 1).collect();
        abridged(puzzle, &coins).to_string()
    };
    let groups = (0..known.groups.len() as u32)
        .sorted_by_key(|&it| known.groups[it as usize][0])
        .collect_vec();
    let kinds = ways.iter().flatten().map(|it| (it.offset, it.habit)).unique().collect_vec();
    let has_sizes = !kinds.iter().map(|it| it.0.abs()).all_equal();
    let spelt = |shares: &Shares| {
        let some_of = |it: &&Share| match it.count as usize == known.groups[it.group as usize].len()
        {
            true => coins(it.group),
            false => format!("{} of {}", it.count, coins(it.group)),
        };
        let of_kinds = kinds.iter().filter_map(|&(offset, habit)| {
            let alike = shares.iter().filter(|it| (it.offset, it.habit) == (offset, habit));
            let alike = alike.sorted_by_key(|it| known.groups[it.group as usize][0]).collect_vec();
            let verb =
                if alike.iter().map(|it| it.count).sum1::<u32>()? == 1 { "is" } else { "are" };
            let kind = super::fakes::one_kind(puzzle, (offset, habit.as_stated()), has_sizes);
            Some(format!("{} {verb} {kind}", alike.iter().map(some_of).join(" + ")))
        });
        of_kinds.pad_using(1, |_| "none is fake".into()).join(" and ")
    };
    if ways.len() <= MOST_SPELT {
        let either = if ways.len() > 1 { "either " } else { "" };
        return vec![format!("{either}{}", ways.iter().map(spelt).join(", or "))];
    }
    let counts = |shares: &Shares| groups.iter().map(|&it| fakes_in(shares, it)).collect_vec();
    let rows = ways.iter().map(counts).sorted().dedup().collect_vec();
    let most_in_all = rows.iter().map(|row| row.iter().sum()).fold(0, u32::max);
    let bounds = groups.iter().enumerate().filter_map(|(column, &group)| {
        let (least, most) = rows.iter().map(|row| row[column]).minmax().into_option()?;
        let size = known.groups[group as usize].len() as u32;
        let (bound, count) = match (least > 0, most < most_in_all.min(size)) {
            _ if least == size => return Some(format!("{} must be fake", coins(group))),
            _ if least == most => (String::new(), most),
            (true, true) => (format!("{least} to "), most),
            (true, false) => ("at least ".into(), least),
            (false, true) => ("at most ".into(), most),
            (false, false) => return None,
        };
        Some(format!("{} hold {bound}{}", coins(group), plural(count, "fake")))
    });
    let table = (kinds.len() == 1 && groups.len() > 1 && rows.len() <= MOST_TABULATED).then(|| {
        let (heads, rows) =
            (groups.iter().map(|&it| coins(it)), rows.iter().map(|it| it.iter().join("/")));
        format!("the fakes among {} number {}", heads.format(" / "), rows.format(" or "))
    });
    bounds.chain(table).collect()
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
