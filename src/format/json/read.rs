//! Reads the parts of a strategy. Keys may come in any order, and unknown ones are passed over.

use itertools::Itertools;
use serde::de::{Error, MapAccess, SeqAccess};

use super::seed::{Context, Part, each_key, skip};
use crate::{
    Answer, Coin, CoinList, Outcome, Plan, Puzzle, Reading, Recipe, Round, Strategy, Tree,
    Weighing, Weight, limits,
};

impl Part for Coin {
    const EXPECTED: &'static str = "a coin's name, in quotes";

    fn from_text<E: Error>(context: Context, name: &str) -> Result<Self, E> {
        let unknown = || E::custom(format_args!("the puzzle has no coin named {name:?}"));
        context.puzzle.coin(name).ok_or_else(unknown)
    }
}

impl Part for CoinList {
    const EXPECTED: &'static str = "a list of coins";

    fn from_list<'de, A: SeqAccess<'de>>(context: Context, list: A) -> Result<Self, A::Error> {
        Vec::from_list(context, list).map(Self::from_iter::<Vec<Coin>>)
    }
}

impl Part for Weighing {
    const EXPECTED: &'static str = r#"a weighing, such as {"left": ["1"], "right": ["2"]}"#;

    fn from_object<'de, A: MapAccess<'de>>(context: Context, object: A) -> Result<Self, A::Error> {
        let mut weighing = Self::new([], []);
        each_key(object, |key, object| {
            match key {
                "left" => weighing.left = object.next_value_seed(context.seed())?,
                "right" => weighing.right = object.next_value_seed(context.seed())?,
                "pans" if context.puzzle.scales().pans > 2 => {
                    let pans: Vec<Vec<Coin>> = object.next_value_seed(context.seed())?;
                    weighing = Self::of_pans(pans).on(weighing.scale);
                }
                "scale" => {
                    let scale = object.next_value::<u32>()?.checked_sub(1);
                    weighing.scale = scale.ok_or_else(|| Error::custom("scales count from 1"))?;
                }
                _ => skip(object)?,
            }
            Ok(())
        })?;
        Ok(weighing)
    }
}

impl Part for Round {
    const EXPECTED: &'static str = "a round, which is a list of weighings";

    fn from_list<'de, A: SeqAccess<'de>>(context: Context, list: A) -> Result<Self, A::Error> {
        Vec::from_list(context, list).map(Self::from_iter::<Vec<Weighing>>)
    }
}

/// An outcome, written just as it prints.
pub(crate) fn outcome_of(puzzle: &Puzzle, text: &str) -> Option<Outcome> {
    let readings = text.split(',').map(|written| {
        let pan = |pan: &str| 1_u16.checked_shl(pan.parse::<u32>().ok()?.checked_sub(1)?);
        let number = match puzzle.scales().pans {
            2 => written.parse().ok().map(Reading::Number),
            _ => written
                .split('+')
                .try_fold(0, |all, it| Some(all | pan(it)?))
                .map(Reading::Lightest),
        };
        let words = Weight::ALL.map(Reading::Tilt).into_iter();
        let mut all = number.into_iter().chain(words).chain([false, true].map(Reading::Detected));
        all.find(|reading| reading.to_string() == written)
    });
    readings.collect()
}

pub(super) fn outcome<E: Error>(context: Context, text: &str) -> Result<Outcome, E> {
    outcome_of(context.puzzle, text).ok_or_else(|| {
        E::custom(format_args!(
            "{text:?} is no outcome: expected `<`, `=`, `>`, a whole number, `yes`, `no` or pans \
             such as `1+3`, with commas between those of one round"
        ))
    })
}

/// The value of `then`.
struct Branches(Vec<(Outcome, Tree)>);

impl Part for Branches {
    const EXPECTED: &'static str = "an object with a key for each outcome";

    fn from_object<'de, A: MapAccess<'de>>(context: Context, object: A) -> Result<Self, A::Error> {
        limits::check_length(context.depth + 1).map_err(Error::custom)?;
        let (below, mut branches) = (Context { depth: context.depth + 1, ..context }, Vec::new());
        each_key(object, |key, object| {
            let shown = outcome(context, key)?;
            let Stated::Whole(Strategy::Tree(tree)) = object.next_value_seed(below.seed())? else {
                return Err(Error::custom("a plan or a recipe cannot be a branch of a tree"));
            };
            branches.push((shown, tree));
            Ok(())
        })?;
        Ok(Self(branches))
    }
}

/// The value of `table`.
struct Table(Vec<(Vec<Outcome>, Answer)>);

impl Part for Table {
    const EXPECTED: &'static str = "an object with a key for each run of results";

    fn from_object<'de, A: MapAccess<'de>>(context: Context, object: A) -> Result<Self, A::Error> {
        let mut rows = Vec::new();
        each_key(object, |key, object| {
            let run = key.split(' ').filter(|_| !key.is_empty()).map(|it| outcome(context, it));
            let run = run.try_collect()?;
            rows.push((run, object.next_value_seed(context.seed())?));
            Ok(())
        })?;
        Ok(Self(rows))
    }
}

impl Table {
    fn into_plan<E: Error>(self, rounds: Vec<Round>) -> Result<Plan, E> {
        let rows = self.0.into_iter().map(|(run, answer)| {
            if !run.iter().map(|outcome| outcome.len()).eq(rounds.iter().map(|round| round.len())) {
                return Err(E::custom(format_args!(
                    "the table's key \"{}\" does not have one result for each weighing of the plan",
                    run.iter().format(" ")
                )));
            }
            Ok((run.iter().flat_map(|outcome| outcome.iter().copied()).collect(), answer))
        });
        let table = rows.try_collect()?;
        Plan::new(rounds, table).map_err(E::custom)
    }
}

/// The value of `strategy`, or a branch of a tree.
pub(super) enum Stated {
    Whole(Strategy),
    /// A fixed plan without its table.
    Rounds(Vec<Round>),
}

impl Part for Stated {
    const EXPECTED: &'static str = "a strategy: `answer` alone, `weigh` with `then`, `plan` with `table`, or `start` with `recipe`";

    fn from_object<'de, A: MapAccess<'de>>(context: Context, object: A) -> Result<Self, A::Error> {
        let (mut answer, mut round, mut then) = (None::<Answer>, None::<Round>, None::<Branches>);
        let (mut plan, mut table) = (None, None::<Table>);
        let (mut start, mut situations) = (None, None);
        each_key(object, |key, object| {
            match key {
                "answer" => answer = Some(object.next_value_seed(context.seed())?),
                "weigh" => round = Some(object.next_value_seed(context.seed())?),
                "then" => then = Some(object.next_value_seed(context.seed())?),
                "plan" => plan = Some(object.next_value_seed(context.seed())?),
                "start" if context.depth == 0 => {
                    start = Some(object.next_value_seed(context.seed())?)
                }
                "recipe" if context.depth == 0 => {
                    situations = Some(object.next_value_seed(context.seed())?)
                }
                "table" => table = Some(object.next_value_seed(context.seed())?),
                _ => skip(object)?,
            }
            Ok(())
        })?;
        let whole = match (answer, round, then, plan, table) {
            (None, None, None, None, None)
                if let Some((start, situations)) = start.zip(situations) =>
            {
                Recipe::new(context.puzzle, start, situations)
                    .map(Strategy::Recipe)
                    .map_err(Error::custom)
            }
            (Some(answer), None, None, None, None) => Ok(Strategy::Tree(Tree::answer(&answer))),
            (None, Some(round), Some(Branches(branches)), None, None) => {
                Tree::weigh(&round, branches).map(Strategy::Tree).map_err(Error::custom)
            }
            (None, None, None, Some(rounds), Some(table)) => {
                table.into_plan(rounds).map(Strategy::Plan)
            }
            (None, None, None, Some(rounds), None) => return Ok(Self::Rounds(rounds)),
            _ => Err(Error::custom(format_args!("expected {}", Self::EXPECTED))),
        };
        whole.map(Self::Whole)
    }
}
