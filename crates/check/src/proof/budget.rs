//! The limits on writing and checking a proof, and the ways in which either stops short.

use oddcoin_model::english::with_commas;
use oddcoin_model::error::Error;
use oddcoin_model::run::{Halt, Meter, Watch};

/// The steps that any proof may cost. A step is about one look at a group or a share.
const FREE_STEPS: u64 = 2_000_000_000;
/// The further steps that are allowed for each weighing that the proof lists.
const STEPS_A_WEIGHING: u64 = 200_000;
/// The most picks in one weighing or pattern, and the most groups in a state. Both bound the recursion.
pub(crate) const MOST_PICKS: usize = 500;
pub(crate) const MOST_GROUPS: usize = 2_000;

pub type Halting<T = ()> = Result<T, Stop>;

pub enum Stop {
    OutOfTime,
    /// A limit is passed, or oddcoin is at fault.
    Refused(Error),
    /// The proof is wrong, for this reason.
    Flaw(String),
}

impl Stop {
    pub fn too_large(what: &str, limit: usize) -> Self {
        let limit = with_commas(limit as u64);
        Self::Refused(Error::too_large(format!(
            "the proof is too large: the limit is {limit} {what}"
        )))
    }

    /// Says where in the proof a flaw lies.
    pub fn within(self, place: impl FnOnce() -> String) -> Self {
        match self {
            Self::Flaw(flaw) => Self::Flaw(format!("{}, {flaw}", place())),
            other => other,
        }
    }
}

/// Keeps the work in proportion to the proof's length, whatever numbers it holds.
pub struct Budget<'a> {
    watch: &'a Watch,
    meter: Meter<'a>,
    /// The further steps that each listed weighing earns.
    wage: u64,
}

impl<'a> Budget<'a> {
    /// With a `cap`, the work ends after that many steps, however long the proof is.
    pub fn new(watch: &'a Watch, cap: Option<u64>) -> Self {
        let wage = if cap.is_some() { 0 } else { STEPS_A_WEIGHING };
        Self { watch, meter: Meter::new(watch, cap.unwrap_or(FREE_STEPS)), wage }
    }

    pub fn earn_for_a_weighing(&mut self) {
        self.meter.allowance += self.wage;
    }

    pub fn spend(&mut self, steps: usize) -> Halting {
        let what = "steps of checking for each weighing that it lists";
        self.meter.spend(steps).map_err(|Halt| match self.watch.must_stop() {
            true => Stop::OutOfTime,
            false => Stop::too_large(what, STEPS_A_WEIGHING as usize),
        })
    }
}
