//! The engines' line to the caller: what is asked, whether to stop, and how far they have come.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::{Options, Progress};

pub(crate) struct Watch {
    pub options: Options,
    deadline: Option<Instant>,
    stopped: AtomicBool,
}

impl Watch {
    /// Starts the clock.
    pub fn new(options: &Options) -> Self {
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { options: options.clone(), deadline, stopped: AtomicBool::new(false) }
    }

    /// The same clock for a side question, whose progress is not the caller's.
    pub fn silent(&self) -> Self {
        Self {
            deadline: self.deadline,
            ..Self::new(&Options { listener: None, ..self.options.clone() })
        }
    }

    /// Whether the time is up or the caller has interrupted. Once true, it stays true.
    pub fn must_stop(&self) -> bool {
        let interrupt = self.options.interrupt.as_ref();
        if interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            self.stopped.store(true, Ordering::Relaxed);
        }
        self.stopped.load(Ordering::Relaxed)
    }

    /// The time until the limit, if there is one.
    pub fn remaining(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }

    pub fn report(&self, lower_bound: u32, best: Option<u32>) {
        if let Some(listener) = &self.options.listener {
            listener.0(Progress { lower_bound, best });
        }
    }
}
