//! What each algorithm spent and achieved, for `--stats`.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

/// Collects the counters of every run that is given it through [`Options::stats`](crate::Options::stats).
/// It displays as a table.
///
/// ```
/// use oddcoin::{Fakes, Options, Puzzle, Stats, solve};
///
/// let stats = Stats::default();
/// let puzzle = Puzzle::builder(13).fakes(Fakes::exactly(2).light()).build()?;
/// solve(&puzzle, &Options::default().stats(&stats))?;
/// assert!(stats.rows().iter().any(|row| row.strategies_found > 0));
/// # Ok::<(), oddcoin::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stats(Arc<Mutex<Vec<Counters>>>);

/// What one finder, prover or checker spent and achieved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Its name. The names may change from one release to the next.
    pub name: &'static str,
    /// How often it was run.
    pub turns: u32,
    /// The time from start to end of those turns. Two entries may run at once.
    pub time: Duration,
    /// How often it raised the lower bound.
    pub bounds_raised: u32,
    /// How often it found a better strategy.
    pub strategies_found: u32,
}

impl Stats {
    /// The counters so far, in the order in which the algorithms first finished a turn.
    pub fn rows(&self) -> Vec<Counters> {
        self.0.lock().map(|rows| rows.clone()).unwrap_or_default()
    }

    fn add(&self, turn: &Counters) {
        let Ok(mut rows) = self.0.lock() else { return };
        let Some(row) = rows.iter_mut().find(|row| row.name == turn.name) else {
            return rows.push(turn.clone());
        };
        row.turns += turn.turns;
        row.time += turn.time;
        row.bounds_raised += turn.bounds_raised;
        row.strategies_found += turn.strategies_found;
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:<26}turns   seconds   bounds raised   strategies found", "entry")?;
        for Counters { name, turns, time, bounds_raised, strategies_found } in self.rows() {
            let seconds = time.as_secs_f64();
            write!(
                f,
                "\n{name:<26}{turns:>5}{seconds:>10.3}{bounds_raised:>16}{strategies_found:>19}"
            )?;
        }
        Ok(())
    }
}

/// The counters of one turn. Dropping it stops the clock and adds them to the run's [`Stats`].
pub struct Record {
    counters: Counters,
    running: Option<(Stats, Instant)>,
}

impl Record {
    pub(super) fn start(name: &'static str, stats: Option<&Stats>) -> Self {
        let counters = Counters { name, turns: 1, ..Counters::default() };
        Self { counters, running: stats.map(|stats| (stats.clone(), Instant::now())) }
    }
}

impl Deref for Record {
    type Target = Counters;

    fn deref(&self) -> &Counters {
        &self.counters
    }
}

impl DerefMut for Record {
    fn deref_mut(&mut self) -> &mut Counters {
        &mut self.counters
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        if let Some((stats, start)) = &self.running {
            self.counters.time = start.elapsed();
            stats.add(&self.counters);
        }
    }
}
