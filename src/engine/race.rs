//! A lower bound and a best strategy, as they close in on each other.

use crate::run::Watch;
use crate::solution::Finding;
use crate::{Reason, limits};

/// `T` is a strategy in the engine's own form. Each improvement is reported to the caller.
#[derive(Clone)]
pub(crate) struct Race<'a, T> {
    pub watch: &'a Watch,
    /// Any strategy within so many rounds ends the race. Without it, only a shortest one does.
    pub within: Option<u32>,
    pub lower_bound: u32,
    pub reason: Reason,
    /// The shortest strategy so far, after its length.
    pub best: Option<(u32, T)>,
}

impl<'a, T> Race<'a, T> {
    pub fn new(watch: &'a Watch, within: Option<u32>) -> Self {
        Self { watch, within, lower_bound: 0, reason: Reason::Trivial, best: None }
    }

    /// The same race, on another clock.
    pub fn under(self, watch: &Watch) -> Race<'_, T> {
        let Self { within, lower_bound, reason, best, .. } = self;
        Race { watch, within, lower_bound, reason, best }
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
            self.watch.report(self.lower_bound, self.length());
        }
    }

    /// Takes note that no number of rounds is enough.
    pub fn rule_out_all(&mut self, reason: Reason) {
        self.raise(Finding::bound(self.lower_bound, reason));
    }

    /// Takes a strategy if it is shorter than the best, and within the limit of length.
    pub fn offer(&mut self, length: u32, strategy: T) {
        if length < self.length().unwrap_or(limits::WEIGHINGS + 1) {
            self.best = Some((length, strategy));
            self.watch.report(self.lower_bound, Some(length));
        }
    }

    /// The bound, and the best strategy if it is within the rounds asked for.
    pub fn finish(self) -> (Finding, Option<T>) {
        let best = self.best.filter(|&(length, _)| self.within.is_none_or(|most| length <= most));
        (Finding::bound(self.lower_bound, self.reason), best.map(|(_, strategy)| strategy))
    }
}
