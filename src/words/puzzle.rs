//! What a puzzle is, in sentences.

use itertools::Itertools;

use crate::english::{plural, with_commas};
use crate::puzzle::{CheckedSort, Pattern};
use crate::{Coin, Goal, Puzzle, ScaleKind, Weight};

/// The characters of the longest list that a statement spells out.
const LONGEST_LIST: usize = 70;

/// A puzzle in brief: its coins and cases, its goal, and any unusual scale or rule.
///
/// ```
/// let puzzle = oddcoin::Puzzle::builder(12).build()?;
/// assert_eq!(
///     oddcoin::format::statement(&puzzle),
///     "12 coins, 1 of them light or heavy: 24 cases. Find the fake and its direction."
/// );
/// # Ok::<(), oddcoin::Error>(())
/// ```
pub fn statement(puzzle: &Puzzle) -> String {
    let mut coins = match puzzle.rules().take {
        1 => plural(puzzle.coins(), "coin"),
        take => format!("{} of {}", plural(puzzle.coins(), "bag"), plural(take, "coin")),
    };
    if !puzzle.is_numbered() {
        let all = Vec::from_iter(0..puzzle.coins());
        coins.extend(if_short(super::coins(puzzle, &all)).map(|names| format!(" ({names})")));
    }
    let cases = match puzzle.case_count() {
        _ if puzzle.has_unknown_sizes() => ", by unknown amounts".to_owned(),
        count if puzzle.sorts().is_empty() && !puzzle.is_shuffled() => {
            format!(": {}", plural(count, "listed case"))
        }
        count => format!(": {}", plural(count, "case")),
    };
    let statement =
        format!("{coins}, {}{cases}. {}", fakes(puzzle), goal(puzzle.goal(), puzzle.most_fakes()));
    [statement].into_iter().chain(facts(puzzle)).chain(conditions(puzzle)).join(" ")
}

/// A list, unless it is too long for a statement.
fn if_short(list: impl ToString) -> Option<String> {
    Some(list.to_string()).filter(|list| list.chars().count() <= LONGEST_LIST)
}

fn some_coins(puzzle: &Puzzle, coins: &[Coin]) -> String {
    if_short(super::coins(puzzle, coins))
        .unwrap_or_else(|| plural(coins.len() as u64, "given coin"))
}

fn true_weights(puzzle: &Puzzle) -> String {
    let weights = (0..puzzle.coins()).take(LONGEST_LIST).filter_map(|coin| puzzle.weight(coin));
    if_short(weights.format(" ")).unwrap_or_else(|| "as listed".to_owned())
}

fn how_many(fewest: u32, most: u32) -> String {
    match fewest {
        _ if fewest == most => with_commas(most),
        0 => format!("at most {}", with_commas(most)),
        _ => format!("{} to {}", with_commas(fewest), with_commas(most)),
    }
}

/// Which coins may be off, and how.
fn fakes(puzzle: &Puzzle) -> String {
    let sorts = puzzle.sorts();
    if puzzle.is_shuffled() {
        let verb = if puzzle.goal().question().asks_sizes() { "weigh" } else { "should weigh" };
        return format!("which {verb} {} but may lie in any order", true_weights(puzzle));
    } else if sorts.is_empty() {
        let counts = puzzle.patterns().iter().map(Pattern::fake_count);
        let (fewest, most) = counts.minmax().into_option().unwrap_or_default();
        return format!("{} of them {}", how_many(fewest, most), way(puzzle));
    }
    let one_size = sorts.iter().flat_map(|sort| &sort.offsets).map(|off| off.abs()).all_equal();
    let has_sizes = !puzzle.has_unknown_sizes() && (puzzle.weight(0).is_some() || !one_size);
    let is_alike = sorts.len() > 1 && !has_sizes && !puzzle.has_unknown_sizes();
    let sorts = sorts.iter().map(|sort| sort_of_fake(puzzle, sort, has_sizes)).join(" and ");
    if is_alike { format!("{sorts}, by the same amount") } else { sorts }
}

fn sort_of_fake(puzzle: &Puzzle, sort: &CheckedSort, has_sizes: bool) -> String {
    let ways = sort.offsets.iter().sorted_by_key(|off| (off.signum(), off.abs())).map(|&offset| {
        let way = super::direction(Weight::of(offset.into()));
        if has_sizes { format!("{way} by {}", offset.abs()) } else { way.to_owned() }
    });
    let ways = ways.dedup().collect_vec();
    let together = match sort.most {
        _ if ways.len() == 1 => "",
        0 | 1 => "",
        2 if sort.fewest == 2 => "both ",
        _ => "all ",
    };
    let ways = ways.iter().map(|way| format!("{together}{way}")).join(" or ");
    let ways = if_short(ways).unwrap_or_else(|| format!("{together}off by a listed amount"));
    let among = sort.among.as_ref().map_or("them".to_owned(), |coins| some_coins(puzzle, coins));
    format!("{} of {among} {ways}", how_many(sort.fewest, sort.most))
}

/// A sentence for each further thing that is known of the coins.
fn facts(puzzle: &Puzzle) -> impl Iterator<Item = String> {
    let weights = puzzle.groups().iter().filter_map(|group| group.weight).dedup();
    let weights = match weights.at_most_one() {
        _ if puzzle.is_shuffled() => None,
        Ok(weight) => weight.map(|weight| format!("A genuine coin weighs {weight}.")),
        Err(_) => Some(format!("The true weights are {}.", true_weights(puzzle))),
    };
    let barred = puzzle.barred().iter().zip(["light", "heavy"]).filter(|(it, _)| !it.is_empty());
    let barred = barred.map(|(coins, way)| format!("Not {way}: {}.", some_coins(puzzle, coins)));
    weights.into_iter().chain(barred)
}

/// How to read the results in a strategy.
pub(crate) fn legend(puzzle: &Puzzle) -> String {
    let results = match puzzle.scales().kind {
        ScaleKind::Balance => {
            "Results: < the left pan is lighter, = even, > the left pan is heavier."
        }
        ScaleKind::Digital | ScaleKind::Difference => "Results are the scale's readings.",
    };
    let bags = if puzzle.rules().take > 1 { " 3*7 would be three coins from bag 7." } else { "" };
    format!("{results}{bags}")
}

fn way(puzzle: &Puzzle) -> &'static str {
    match puzzle.offsets().map(i32::is_negative).minmax().into_option() {
        Some((true, true)) => "light",
        Some((false, false)) => "heavy",
        Some(_) => "light or heavy",
        None => "fake",
    }
}

fn goal(goal: Goal, most_fakes: u32) -> &'static str {
    match goal {
        Goal::FakesAndDirection if most_fakes == 1 => "Find the fake and its direction.",
        Goal::FakesAndDirection => "Find the fakes and their directions.",
        Goal::Fakes if most_fakes == 1 => "Find the fake.",
        Goal::Fakes => "Find the fakes.",
        Goal::Direction => "Find whether the total is light, heavy or even.",
        Goal::Count => "Count the fakes.",
        Goal::AnyFake => "Find whether any coin is fake.",
        Goal::OneFake => "Find one fake.",
        Goal::OneGenuine => "Find one genuine coin.",
        Goal::Weights => "Find each coin's weight.",
    }
}

/// A sentence for each way in which the spares, the scales and the rules depart from the classic.
fn conditions(puzzle: &Puzzle) -> impl Iterator<Item = String> {
    let (scales, rules) = (puzzle.scales(), puzzle.rules());
    let some = |count: u32| (count > 0).then_some(count);
    let shows = match scales.kind {
        ScaleKind::Balance => None,
        ScaleKind::Digital => Some("the weight on its one pan"),
        ScaleKind::Difference => Some("left minus right"),
    };
    let manner = if scales.together { "at once" } else { "one at a time" };
    let sentences = [
        some(puzzle.spares()).map(|spares| format!("With {}.", plural(spares, "genuine spare"))),
        shows.map(|shows| format!("The scale shows {shows}.")),
        (scales.count > 1).then(|| format!("{} scales are used {manner}.", scales.count)),
        some(scales.broken).map(|broken| match scales.count {
            1 => "The only scale may show anything.".to_owned(),
            _ => format!("{} may show anything.", plural(broken, "scale")),
        }),
        some(scales.lies).map(|lies| format!("{} may be wrong.", plural(lies, "result"))),
        rules.pan.map(|pan| format!("A pan holds {}.", plural(pan, "coin"))),
        rules.uses.map(|uses| format!("A coin may be weighed {}.", plural(uses, "time"))),
        rules.fixed.then(|| "All weighings are fixed in advance.".to_owned()),
    ];
    sentences.into_iter().flatten()
}
