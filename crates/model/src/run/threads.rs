//! The threads that jobs run on. Their stacks fit the longest strategy, whatever the caller's is.

use crate::Options;
use crate::error::Result;

/// Runs `job` with the threads that `options` ask for. A job within a job stays on its threads.
///
/// Pools are kept for later jobs. Each serves one job at a time, so that no caller waits for
/// another.
#[cfg(not(target_family = "wasm"))]
pub fn on_threads<T: Send>(options: &Options, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    use std::cell::Cell;
    use std::num::NonZero;
    use std::sync::{LazyLock, Mutex};

    const MOST_IDLE_POOLS: usize = 8;
    // The idle pools, with the id of the process that started them.
    static IDLE: Mutex<(u32, Vec<rayon::ThreadPool>)> = Mutex::new((0, Vec::new()));
    static DEFAULT_THREADS: LazyLock<usize> = LazyLock::new(|| {
        let stated = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
        stated.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    });
    thread_local!(static IS_OURS: Cell<bool> = const { Cell::new(false) });

    if IS_OURS.get() {
        return job();
    }
    let threads = options.threads.filter(|&threads| threads > 0).unwrap_or(*DEFAULT_THREADS);
    let threads = threads.min(crate::limits::THREADS);
    let idle = || {
        let mut idle = IDLE.lock().expect("no thread panics with the idle pools");
        // A forked process has its parent's pools without their threads.
        if idle.0 != std::process::id() {
            std::mem::forget(std::mem::replace(&mut *idle, (std::process::id(), Vec::new())));
        }
        idle
    };
    let kept = idle().1.extract_if(.., |pool| pool.current_num_threads() == threads).next();
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20);
    let pool = kept.map_or_else(
        || builder.thread_name(|_| "oddcoin".into()).start_handler(|_| IS_OURS.set(true)).build(),
        Ok,
    );
    let pool =
        pool.map_err(|it| crate::Error::too_large(format!("cannot start the threads: {it}")))?;
    let result = pool.install(job);
    let mut idle = idle();
    idle.1.insert(0, pool);
    idle.1.truncate(MOST_IDLE_POOLS);
    result
}

/// WebAssembly has one thread, on which `rayon` runs everything.
#[cfg(target_family = "wasm")]
pub fn on_threads<T>(_: &Options, job: impl FnOnce() -> Result<T>) -> Result<T> {
    job()
}
