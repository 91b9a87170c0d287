//! A lower bound and a best strategy, as they close in on each other.

use oddcoin_model::run::Watch;
use oddcoin_model::{Reason, limits};

use crate::finding::Finding;

/// Offers a strategy of this length to the [`Keeper`](oddcoin_model::solution::Keeper), and says whether that
/// now holds it.
pub(crate) type Submit<'a, T> = dyn Fn(u32, &T) -> bool + Sync + 'a;

/// `T` is a strategy in the engine's own form. Each better bound is reported to the caller.
#[derive(Clone)]
pub(crate) struct Race<'a, T> {
    pub watch: &'a Watch,
    /// Any strategy within so many rounds ends the race. Without it, only a shortest one does.
    pub within: Option<u32>,
    pub lower_bound: u32,
    pub reason: Reason,
    /// The shortest strategy so far, after its length.
    pub best: Option<(u32, T)>,
    /// A race on a side question has none, as its strategies are not the caller's.
    pub submit: Option<&'a Submit<'a, T>>,
    /// Whether the keeper holds the best strategy.
    pub is_kept: bool,
}

impl<'a, T> Race<'a, T> {
    pub fn new(watch: &'a Watch, within: Option<u32>) -> Self {
        let (best, submit) = (None, None);
        Self {
            watch,
            within,
            lower_bound: 0,
            reason: Reason::Trivial,
            best,
            submit,
            is_kept: false,
        }
    }

    /// The same race on a side question, on another clock.
    pub fn under(self, watch: &Watch) -> Race<'_, T> {
        let Self { within, lower_bound, reason, best, .. } = self;
        Race { lower_bound, reason, best, ..Race::new(watch, within) }
    }

    pub fn length(&self) -> Option<u32> {
        self.best.as_ref().map(|&(length, _)| length)
    }

    pub fn is_settled(&self) -> bool {
        let enough = self.within.unwrap_or(self.lower_bound);
        self.reason.is_final()
            || self.lower_bound > enough
            || self.length().is_some_and(|length| length <= enough)
    }

    pub fn is_over(&self) -> bool {
        self.is_settled() || self.watch.must_stop()
    }

    /// Takes a bound if it says more than the present one.
    pub fn raise(&mut self, Finding { lower_bound, reason, .. }: Finding) {
        if !self.reason.is_final() && (reason.is_final() || lower_bound > self.lower_bound) {
            (self.lower_bound, self.reason) = (lower_bound, reason);
            self.watch.report(self.lower_bound);
        }
    }

    /// Takes note that no number of rounds is enough.
    pub fn rule_out_all(&mut self, reason: Reason) {
        self.raise(Finding::bound(self.lower_bound, reason));
    }

    /// Takes a strategy if it is shorter than the best, and within the limit of length.
    pub fn offer(&mut self, length: u32, strategy: T) {
        if length < self.length().unwrap_or(limits::WEIGHINGS + 1) {
            (self.best, self.is_kept) = (Some((length, strategy)), false);
            self.submit_best();
        }
    }

    /// Takes the bound and the strategy of a copy that has run beside it, where they are better.
    pub fn merge(&mut self, other: Self) {
        self.raise(Finding::bound(other.lower_bound, other.reason));
        if let Some((length, _)) = other.best
            && self.length().is_none_or(|own| length < own)
        {
            (self.best, self.is_kept) = (other.best, other.is_kept);
        }
    }

    /// Offers the best strategy to the keeper, which may have declined it before. Once the race is
    /// over there is no need, as the engine returns it.
    pub fn submit_best(&mut self) {
        if let (Some(submit), Some((length, best)), None) = (self.submit, &self.best, self.within)
            && !self.is_kept
            && !self.is_over()
        {
            self.is_kept = submit(*length, best);
        }
    }

    /// The bound, and the best strategy if it is within the rounds asked for and the keeper lacks it.
    pub fn finish_unkept(self) -> (Finding, Option<T>) {
        let is_kept = self.is_kept;
        let (bound, best) = self.finish();
        (bound, best.filter(|_| !is_kept))
    }

    /// The bound, and the best strategy if it is within the rounds asked for.
    pub fn finish(self) -> (Finding, Option<T>) {
        let best = self.best.filter(|&(length, _)| self.within.is_none_or(|most| length <= most));
        (Finding::bound(self.lower_bound, self.reason), best.map(|(_, strategy)| strategy))
    }
}
