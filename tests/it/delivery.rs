//! A strategy that was announced is delivered, however little time is left for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use oddcoin::{Minimize, Options, Puzzle, solve, verify};

const LIMIT: Duration = Duration::from_secs(6);

/// Holds the run up at its first announcement until it is far past its limit, as a machine that is
/// suddenly busy would.
fn assert_delivered(toml: &str, options: Options) {
    let (puzzle, announced) =
        (Puzzle::from_toml(toml).unwrap(), Arc::new(AtomicU32::new(u32::MAX)));
    let (heard, too_late) = (Arc::clone(&announced), Instant::now() + LIMIT * 4 / 3);
    let options = options.time_limit(LIMIT).threads(1).on_progress(move |progress| {
        if let Some(best) = progress.best {
            heard.fetch_min(best, Ordering::Relaxed);
            std::thread::sleep(too_late.saturating_duration_since(Instant::now()));
        }
    });
    let (solution, announced) =
        (solve(&puzzle, &options).unwrap(), announced.load(Ordering::Relaxed));
    assert!(announced < u32::MAX, "nothing was announced for\n{toml}");
    // A strategy of lower average may be longer.
    let is_as_good = |length| length <= announced || solution.average.is_some();
    assert!(solution.weighings.is_some_and(is_as_good), "{announced} is lost for\n{toml}");
    if let Some(strategy) = &solution.strategy {
        assert_eq!(Some(verify(&puzzle, strategy).unwrap().unwrap().worst), solution.weighings);
    }
}

#[test]
#[ignore = "a long sweep"]
fn by_every_engine() {
    let two_light = "coins = 38\nfakes = [{count = 2, off = 'light'}]";
    let count = "coins = 12\nfind = 'count'\nfakes = [{count = [0, 11], off = 'light'}]";
    let alternator = "coins = 14\nfind = 'fakes'\nfakes = [{cycle = [-1, 0]}]\nrules.fixed = true";
    let plan = &format!("{two_light}\nrules.fixed = true");
    std::thread::scope(|scope| {
        for (toml, options) in [
            (&plan[..], Options::default()),
            (plan, Options::default().summary(true)),
            (alternator, Options::default()),
            (count, Options::default()),
            (two_light, Options::default().minimize(Minimize::Average)),
        ] {
            scope.spawn(move || assert_delivered(toml, options));
        }
    });
}
