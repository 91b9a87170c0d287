//! Checks that a puzzle's keys fit together, and turns them into a [`Puzzle`].

use std::ops::RangeInclusive;

use super::file::{Coins, Name, PuzzleFile, Sort, Weight};
use super::patterns::{CheckedSort, Marks, Source};
use super::{Coin, Names, Puzzle, PuzzleBuilder, patterns};
use crate::english::{plural, with_commas};
use crate::error::{Error, Result};
use crate::limits;

pub(super) fn build(stated: PuzzleBuilder) -> Result<Puzzle> {
    let checker = Checker { stated: &stated, file: &stated.file };
    let names = checker.names()?;
    checker.scale_and_rules()?;
    checker.weights(&names)?;
    let marks = Marks {
        coins: names.coins(),
        spares: names.spares(),
        weight: stated.file.weight.as_ref(),
        not_light: checker.coins(&names, "not_light", &stated.file.not_light)?,
        not_heavy: checker.coins(&names, "not_heavy", &stated.file.not_heavy)?,
    };
    let source = checker.source(&names)?;
    let (groups, patterns) = patterns::derive(&marks, &source)?;
    let key = if stated.file.cases.is_some() { "cases" } else { "fakes.0.count" };
    checker.need(!patterns.is_empty(), key, || {
        let cause = match marks.not_light.len() + marks.not_heavy.len() {
            0 => "the coins that may be fake are too few for the fakes asked for",
            _ => "with `not_light` and `not_heavy` kept, no coins are left for the fakes asked for",
        };
        format!("no case is possible: {cause}")
    })?;
    let sorts = match source {
        Source::Sorts(sorts) | Source::UnknownSizes { sorts, .. } => sorts,
        Source::Shuffle(_) | Source::Rows(_) => Vec::new(),
    };
    let barred = [marks.not_light, marks.not_heavy];
    let (stated, features) = (stated.clone(), Vec::new());
    let mut puzzle = Puzzle { stated, names, groups, patterns, sorts, barred, features };
    checker.readings_fit(&puzzle)?;
    puzzle.features = puzzle.list_features();
    Ok(puzzle)
}

struct Checker<'a> {
    stated: &'a PuzzleBuilder,
    file: &'a PuzzleFile,
}

impl<'a> Checker<'a> {
    fn need(&self, holds: bool, path: &str, cause: impl FnOnce() -> String) -> Result<()> {
        if holds { Ok(()) } else { Err(self.stated.locate(path, Error::bad_input(cause()))) }
    }

    fn in_range(&self, path: &str, value: i128, range: RangeInclusive<i128>) -> Result<()> {
        let key = path.rsplit('.').find(|step| step.parse::<usize>().is_err()).unwrap_or(path);
        let (least, most) = range.into_inner();
        self.need(value >= least, path, || {
            format!("`{key}` must be at least {least}, and it is {value}")
        })?;
        if value > most {
            let limit = with_commas(most.unsigned_abs());
            let cause = format!("`{key}` is {value}, and the limit is {limit}");
            return Err(self.stated.locate(path, Error::too_large(cause)));
        }
        Ok(())
    }

    fn names(&self) -> Result<Names> {
        let (count, listed): (u64, Vec<String>) = match &self.file.coins {
            Coins::Count(count) => (*count, Vec::new()),
            Coins::Letters(letters) => (letters.chars().count() as u64, self.letters(letters)?),
            Coins::Names(names) => (names.len() as u64, names.iter().map(Name::text).collect()),
        };
        self.in_range("coins", count.into(), 1..=limits::COINS.into())?;
        let spares = self.file.genuine.among(count);
        self.in_range("genuine", spares.into(), 0..=(limits::COINS - count).into())?;
        let mut names =
            Names::numbered(if listed.is_empty() { count as u32 } else { 0 }, spares as u32);
        for (position, name) in listed.into_iter().enumerate() {
            let path = format!("coins.{position}");
            self.need(!name.trim().is_empty(), &path, || "a coin's name is blank".into())?;
            self.need(!name.contains(char::is_control), &path, || {
                format!("the name {name:?} holds a control character")
            })?;
            self.need(names.push(name.clone()), &path, || match names.coin(&name) {
                Some(coin) if coin >= names.coins() => format!("`{name}` is the name of a spare"),
                _ => format!("two coins are named `{name}`"),
            })?;
        }
        Ok(names)
    }

    fn letters(&self, letters: &str) -> Result<Vec<String>> {
        let counts_up = ["1234567890", "0123456789"].iter().any(|run| run.starts_with(letters));
        let is_count = letters.parse::<u64>().is_ok() && !(counts_up && letters.len() > 2);
        self.need(!is_count, "coins", || {
            format!(
                "\"{letters}\" in quotes would name one coin for each digit; \
                 write `coins = {letters}` for a count, or a list of names"
            )
        })?;
        let is_joint = |letter: char| letter.is_whitespace() || ",;.-–".contains(letter);
        self.need(!letters.contains(is_joint), "coins", || {
            "each character of the string names a coin, so leave out spaces and commas and \
             spell ranges out, or write a list of names"
                .into()
        })?;
        Ok(letters.chars().map(String::from).collect())
    }

    fn coins(&self, names: &Names, path: &str, listed: &[Name]) -> Result<Vec<Coin>> {
        let mut coins = std::collections::BTreeSet::new();
        for (position, name) in listed.iter().enumerate() {
            let (name, path) = (name.text(), format!("{path}.{position}"));
            let coin = names.coin(&name);
            self.need(coin.is_some(), &path, || format!("no coin is named `{name}`"))?;
            self.need(coin.is_some_and(|coin| coins.insert(coin)), &path, || {
                format!("`{name}` is listed twice")
            })?;
        }
        Ok(coins.into_iter().collect())
    }

    fn scale_and_rules(&self) -> Result<()> {
        let (scale, rules) = (&self.file.scale, &self.file.rules);
        self.in_range("scale.count", scale.count.into(), 1..=limits::SCALES.into())?;
        self.in_range("scale.lies", scale.lies.into(), 0..=limits::LIES.into())?;
        self.in_range("rules.take", rules.take.into(), 1..=limits::TAKE.into())?;
        for (path, limit) in [("rules.pan", rules.pan), ("rules.uses", rules.uses)] {
            self.in_range(path, limit.unwrap_or(1).into(), 1..=i128::MAX)?;
        }
        self.need(scale.broken <= scale.count, "scale.broken", || {
            format!("{} cannot be broken among {}", plural(scale.broken, "scale"), scale.count)
        })?;
        if scale.kind.shows_number() {
            for (key, value) in [("lies", scale.lies), ("broken", scale.broken)] {
                self.need(value == 0, &format!("scale.{key}"), || {
                    format!("`{key}` is for balances only, and this scale shows a number")
                })?;
            }
            self.need(self.file.sizes.is_none(), "sizes", || {
                "unknown sizes are for balances only, and this scale shows a number".into()
            })?;
            self.need(self.file.weight.is_some(), "scale.kind", || {
                "a scale that shows a number needs `weight`, the coins' true weight".into()
            })?;
        }
        Ok(())
    }

    fn weights(&self, names: &Names) -> Result<()> {
        let Some(weight) = &self.file.weight else {
            return self.need(!self.file.find.question().asks_sizes(), "find", || {
                "to find the weights, the puzzle needs `weight`".into()
            });
        };
        for (position, &each) in weight.all().iter().enumerate() {
            self.in_range(&format!("weight.{position}"), each.into(), 0..=limits::WEIGHT.into())?;
        }
        if let Weight::List(weights) = weight {
            self.need(weights.len() == names.coins() as usize, "weight", || {
                let (listed, coins) = (weights.len() as u64, plural(names.coins(), "coin"));
                format!("`weight` lists {} for {coins}", plural(listed, "weight"))
            })?;
            self.need(names.spares() == 0, "genuine", || {
                "a list of weights excludes `genuine`: nothing says what a spare weighs".into()
            })?;
        }
        self.need(self.file.sizes.is_none(), "sizes", || {
            "unknown sizes exclude `weight`: the offsets are tiny beside a coin".into()
        })
    }

    /// Where the cases come from: tables of fakes, a shuffle or a list.
    fn source(&self, names: &Names) -> Result<Source<'a>> {
        let file = self.file;
        let key = if file.shuffled { "shuffled" } else { "cases" };
        if file.shuffled || file.cases.is_some() {
            self.need(!(file.shuffled && file.cases.is_some()), key, || {
                "`shuffled` and `cases` each state all the cases; keep one".into()
            })?;
            self.need(file.fakes.is_none() && file.sizes.is_none(), key, || {
                format!("`{key}` stands in place of [[fakes]] and `sizes`; keep one or the other")
            })?;
        }
        match (&file.cases, &file.weight) {
            (Some(rows), _) => self.rows(names, rows).map(|()| Source::Rows(rows)),
            (None, Some(Weight::List(weights))) if file.shuffled => Ok(Source::Shuffle(weights)),
            _ => {
                self.need(!file.shuffled, key, || {
                    "`shuffled` needs `weight` as a list, with one for each coin".into()
                })?;
                self.sorts(names)
            }
        }
    }

    fn rows(&self, names: &Names, rows: &[Vec<i64>]) -> Result<()> {
        self.need(!rows.is_empty(), "cases", || "`cases` lists no case".into())?;
        for (position, row) in rows.iter().enumerate() {
            let path = format!("cases.{position}");
            self.need(row.len() == names.coins() as usize, &path, || {
                let (listed, coins) = (row.len() as u64, plural(names.coins(), "coin"));
                format!("this case has {} for {coins}", plural(listed, "offset"))
            })?;
            self.offsets(&path, row)?;
        }
        Ok(())
    }

    fn offsets(&self, path: &str, offsets: &[i64]) -> Result<()> {
        let limit = i128::from(limits::WEIGHT);
        offsets.iter().try_for_each(|&offset| self.in_range(path, offset.into(), -limit..=limit))
    }

    fn sorts(&self, names: &Names) -> Result<Source<'a>> {
        let classic = [Sort::default()];
        let sorts = self.file.fakes.as_deref().unwrap_or(&classic);
        self.in_range("fakes", sorts.len() as i128, 0..=limits::SORTS as i128)?;
        let checked = sorts.iter().enumerate().map(|(i, sort)| self.sort(names, i, sort));
        let checked = checked.collect::<Result<_>>()?;
        if self.file.sizes.is_none() {
            return Ok(Source::Sorts(checked));
        }
        self.need(sorts.len() <= 2, "sizes", || {
            format!("unknown sizes serve up to two [[fakes]] tables, and there are {}", sorts.len())
        })?;
        Ok(Source::UnknownSizes { sorts: checked, take: self.file.rules.take })
    }

    fn sort(&self, names: &Names, position: usize, sort: &Sort) -> Result<CheckedSort> {
        let path = |key: &str| format!("fakes.{position}.{key}");
        let (coins, (fewest, most)) = (u64::from(names.coins()), sort.count.bounds());
        let (fewest, most) = (fewest.among(coins), most.among(coins));
        self.need(fewest <= most, &path("count"), || {
            format!("the count of fakes runs backwards, from {fewest} down to {most}")
        })?;
        let offsets = sort.off.offsets();
        self.need(!offsets.is_empty(), &path("off"), || "`off` lists no offset".into())?;
        self.need(!offsets.contains(&0), &path("off"), || {
            "a fake cannot be off by 0; for a fake that may be missing, write `count = [0, 1]`"
                .into()
        })?;
        self.offsets(&path("off"), offsets)?;
        let among = sort.among.as_ref().map(|among| self.coins(names, &path("among"), among));
        let among = among.transpose()?;
        if let Some(&spare) = among.iter().flatten().find(|&&coin| coin >= names.coins()) {
            self.need(false, &path("among"), || {
                format!("`{}` is a spare, known to be genuine", names.name(spare))
            })?;
        }
        Ok(CheckedSort {
            fewest: fewest.min(coins + 1) as u32,
            most: most.min(coins) as u32,
            offsets: offsets.iter().map(|&offset| offset as i32).collect(),
            among,
        })
    }

    /// Every reading, and the difference of any two, must fit 64 bits.
    fn readings_fit(&self, puzzle: &Puzzle) -> Result<()> {
        let offset = puzzle.offsets().map(i32::unsigned_abs).max().unwrap_or(0);
        let weight = self.file.weight.iter().flat_map(Weight::all).max().copied().unwrap_or(1);
        let heaviest = i128::from(weight) + i128::from(offset);
        let total = heaviest * i128::from(puzzle.all_coins()) * i128::from(self.file.rules.take);
        if total < 1 << 61 {
            return Ok(());
        }
        Err(Error::too_large("all the coins together weigh more than the limit of 2^61"))
    }
}
