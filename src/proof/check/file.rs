//! A proof as data, in the shape of its JSON file. `docs/proofs.md` defines the format.

use serde::{Deserialize, Serialize};

use super::budget::{Halting, Stop};
use super::state::{Picks, State, Transfer};
use super::terms::Terms;
use crate::error::{Error, Result};

const FORMAT: u64 = 1;

/// The weighings that are too few; `None` says that any number is.
pub(crate) type TooFew = Option<u32>;

/// Whether the first claim implies the second.
pub(crate) fn implies(proved: TooFew, wanted: TooFew) -> bool {
    proved.is_none_or(|proved| wanted.is_some_and(|wanted| wanted <= proved))
}

/// What must be too few after one weighing.
pub(crate) fn one_fewer(weighings: TooFew) -> Halting<TooFew> {
    let none_left = || Stop::Flaw("no weighing is left to make".to_owned());
    weighings.map(|weighings| weighings.checked_sub(1).ok_or_else(none_left)).transpose()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<P> {
    format: u64,
    proof: P,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Body {
    pub terms: Terms,
    /// Each may rest on those before it. The last is about the puzzle itself.
    pub claims: Vec<Claim>,
}

/// No strategy solves the state within so many weighings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    pub state: State,
    #[serde(deserialize_with = "Option::deserialize")]
    pub weighings: TooFew,
    pub because: Argument,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Argument {
    /// The state needs so many answers, which is more than the weighings have room for.
    Count(u128),
    /// No weighing has three outcomes, and so many answers do not fit two for each weighing.
    TwoOutcomes(u128),
    /// The cases of the pattern at this position have no right answer.
    NoAnswer(usize),
    /// The state holds all cases of an earlier claim, whose coins `map` moves to its own groups.
    Contains { claim: usize, map: Vec<Transfer> },
    /// Every weighing has an outcome for which one weighing fewer is too few.
    Every(Vec<Defeat>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Defeat {
    pub weigh: Picks,
    pub shows: Tilt,
    pub because: Argument,
}

/// How the left pan compares with the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tilt {
    #[serde(rename = "<")]
    Lighter,
    #[serde(rename = "=")]
    Even,
    #[serde(rename = ">")]
    Heavier,
}

impl Tilt {
    pub const ALL: [Self; 3] = [Self::Lighter, Self::Even, Self::Heavier];

    pub fn sign(self) -> char {
        ['<', '=', '>'][self as usize]
    }
}

pub(crate) fn write(body: &Body) -> String {
    let file = File { format: FORMAT, proof: body };
    let json = serde_json::to_string(&file).expect("a proof is plain data");
    // A line for each claim and weighing. A proof holds no free text that these could match.
    json.replace(r#"{"state""#, "\n{\"state\"").replace(r#"{"weigh""#, "\n  {\"weigh\"") + "\n"
}

pub(crate) fn read(json: &str) -> Result<Body> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let located = |error| Error::in_json(json, &error);
    let Version { format } = serde_json::from_str(json).map_err(located)?;
    if format != FORMAT {
        return Err(Error::unsupported(format!(
            "this proof has format {format}, and this release reads format {FORMAT}"
        )));
    }
    serde_json::from_str(json).map(|file: File<Body>| file.proof).map_err(located)
}
