//! The construction on the caller's coins and scale, one weighing at a time.

use std::hash::Hash;
use std::iter::FusedIterator;

use oddcoin_engine::one_fake::{Planner, State, by_direction};
use oddcoin_model::error::{Error, Result};
use oddcoin_model::puzzle::CoinRanges;
use rustc_hash::FxHashMap;

use super::scale::Scale;
use crate::{Weight, limits};

/// A puzzle with at most one fake, on coins of any hashable type.
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup<C> {
    /// Each coin as it was given, with whether it may be light and may be heavy.
    entries: Vec<(C, [bool; 2])>,
    may_be_none: bool,
    direction_asked: bool,
}

impl<C: Clone + Eq + Hash> Setup<C> {
    /// One of these coins is light or heavy.
    pub fn new(coins: impl IntoIterator<Item = C>) -> Self {
        Self { entries: Vec::new(), may_be_none: false, direction_asked: true }
            .with(coins, [true, true])
    }

    /// Either one of `light` is light, or one of `heavy` is heavy. A coin may stand in both lists,
    /// as in the [`Suspects`] that a run yields.
    ///
    /// ```
    /// use oddcoin::one_fake::{Balance, Setup, Weight};
    ///
    /// let run = Setup::from_suspects(1..=4, 5..=8).run(Balance::new(6, Weight::Heavy))?;
    /// assert_eq!(run.most_weighings(), 2);
    /// assert_eq!(run.finish()?.heavy, [6]);
    /// # Ok::<(), oddcoin::Error>(())
    /// ```
    pub fn from_suspects(
        light: impl IntoIterator<Item = C>,
        heavy: impl IntoIterator<Item = C>,
    ) -> Self {
        Self::new([]).with(light, [true, false]).with(heavy, [false, true])
    }

    /// Adds coins known to be genuine, with which a pan may be padded.
    pub fn genuine(self, spares: impl IntoIterator<Item = C>) -> Self {
        self.with(spares, [false, false])
    }

    /// Allows that no coin is fake.
    pub fn possibly_no_fake(self) -> Self {
        Self { may_be_none: true, ..self }
    }

    /// Asks only which coin is fake, so the run may end with it both a light and a heavy suspect.
    pub fn without_direction(self) -> Self {
        Self { direction_asked: false, ..self }
    }

    fn with(mut self, coins: impl IntoIterator<Item = C>, ways: [bool; 2]) -> Self {
        self.entries.extend(coins.into_iter().map(|coin| (coin, ways)));
        self
    }

    /// Plans a shortest strategy, ready to be run on `scale`.
    ///
    /// It is an error if a coin is given twice, if no case is possible, or if no strategy exists,
    /// as with two coins and no genuine one.
    pub fn run<S: Scale<C>>(self, scale: S) -> Result<Run<C, S>> {
        self.plan(scale)
    }

    /// The same for a scale that may fail, which is handed to [`Run::try_weigh`] each time.
    pub fn start(self) -> Result<Run<C, ()>> {
        self.plan(())
    }

    fn plan<S>(self, scale: S) -> Result<Run<C, S>> {
        let (coins, ways): (Vec<C>, Vec<[bool; 2]>) = distinct(self.entries)?.into_iter().unzip();
        let ranges = (0..).zip(&ways).map(|(coin, &ways)| (coin..coin + 1, ways));
        let state = State::new(by_direction(ranges), self.may_be_none, self.direction_asked);
        if state.cases() == 0 {
            return Err(Error::bad_input("one coin must be fake, but there is no suspect"));
        }
        let mut planner = Planner::default();
        let cost = planner.plan(state.counts()).ok_or_else(|| {
            Error::bad_input("no weighings can settle this without more coins known to be genuine")
        })?;
        Ok(Run { coins, scale, planner, state, most_weighings: cost.weighings, failure: None })
    }
}

/// Merges a coin that is a light and a heavy suspect, and refuses any other repeat.
fn distinct<C: Clone + Eq + Hash>(entries: Vec<(C, [bool; 2])>) -> Result<Vec<(C, [bool; 2])>> {
    limits::check(entries.len() as u64, limits::COINS, "coins")?;
    let mut coins: Vec<(C, [bool; 2])> = Vec::with_capacity(entries.len());
    let mut positions = FxHashMap::default();
    for (index, (coin, ways)) in entries.into_iter().enumerate() {
        let position = *positions.entry(coin.clone()).or_insert(coins.len());
        match (coins.get_mut(position), ways) {
            (None, _) => coins.push((coin, ways)),
            (Some((_, known @ [true, false])), [false, true]) => *known = [true, true],
            _ => {
                let cause =
                    format!("the coin at index {index} of those given repeats an earlier one");
                return Err(Error::bad_input(cause));
            }
        }
    }
    Ok(coins)
}

/// What is still possible. A coin whose direction is open stands in both lists.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspects<C> {
    /// The coins that may be light.
    pub light: Vec<C>,
    /// The coins that may be heavy.
    pub heavy: Vec<C>,
    /// Whether it may be that no coin is fake.
    pub may_be_none: bool,
}

/// Makes one weighing for each item, and yields the suspects that it leaves.
///
/// It ends when the fake is known, or with an error if the scale shows what no case allows.
#[derive(Debug)]
#[must_use]
pub struct Run<C, S> {
    coins: Vec<C>,
    scale: S,
    planner: Planner,
    state: State,
    most_weighings: u32,
    failure: Option<Error>,
}

impl<C: Clone, S> Run<C, S> {
    /// The weighings that the whole run takes in the worst case.
    pub fn most_weighings(&self) -> u32 {
        self.most_weighings
    }

    /// The suspects at this point.
    pub fn suspects(&self) -> Suspects<C> {
        let [light, heavy] = [self.state.light(), self.state.heavy()].map(|coins| self.ids(&coins));
        Suspects { light, heavy, may_be_none: self.state.may_be_none }
    }

    /// Makes the remaining weighings, and returns the last suspects: the fake alone, or no coin.
    pub fn finish(mut self) -> Result<Suspects<C>>
    where
        S: Scale<C>,
    {
        self.by_ref().for_each(drop);
        self.failure.take().map_or_else(|| Ok(self.suspects()), Err)
    }

    /// Makes the next weighing with `weigh`, and returns the suspects that it leaves; or none, if
    /// the run has ended. An error of `weigh` comes through as it is, and leaves the run unchanged.
    ///
    /// ```
    /// use oddcoin::one_fake::{Balance, Scale, Setup, Weight};
    ///
    /// type Failure = Box<dyn std::error::Error>;
    /// let (mut run, mut balance) = (Setup::new(1..=12).start()?, Balance::new(7, Weight::Light));
    /// assert!(run.try_weigh(|_, _| Err(Failure::from("unplugged"))).is_err());
    /// while run.try_weigh(|a, b| Ok::<_, Failure>(balance.weigh(a, b)))?.is_some() {}
    /// assert_eq!(run.suspects().light, [7]);
    /// # Ok::<(), Failure>(())
    /// ```
    pub fn try_weigh<E: From<Error>>(
        &mut self,
        weigh: impl FnOnce(&[C], &[C]) -> Result<Weight, E>,
    ) -> Result<Option<Suspects<C>>, E> {
        self.step(|_, left, right| weigh(left, right))
    }

    fn step<E: From<Error>>(
        &mut self,
        weigh: impl FnOnce(&mut S, &[C], &[C]) -> Result<Weight, E>,
    ) -> Result<Option<Suspects<C>>, E> {
        let split = self.planner.split(self.state.counts()).filter(|_| self.failure.is_none());
        let Some(layout) = split.map(|split| self.state.lay_out(split)) else { return Ok(None) };
        let [left, right] = layout.pans().map(|pan| self.ids(&pan));
        let Some(state) = layout.after(weigh(&mut self.scale, &left, &right)?) else {
            let cause = "the scale contradicts itself or the set-up: no case fits all its results";
            return Err(self.failure.insert(Error::bad_input(cause)).clone().into());
        };
        self.state = state;
        Ok(Some(self.suspects()))
    }

    fn ids(&self, coins: &CoinRanges) -> Vec<C> {
        coins.coins().map(|coin| self.coins[coin as usize].clone()).collect()
    }
}

impl<C: Clone, S: Scale<C>> Iterator for Run<C, S> {
    type Item = Result<Suspects<C>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step(|scale, left, right| Ok(scale.weigh(left, right))).transpose()
    }
}

impl<C: Clone, S: Scale<C>> FusedIterator for Run<C, S> {}
