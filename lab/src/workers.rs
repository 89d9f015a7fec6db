//! Spreading independent jobs over the cores.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::Result;

#[derive(Clone, Copy, clap::Args)]
pub struct Workers {
    /// How many threads emulate; the results do not depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

impl Workers {
    /// The result of `work` for each item, in order.
    pub fn map<T: Sync, U: Send>(self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
        let collect = |done: &mut Vec<_>, job| {
            done.push((job, work(&items[job])));
            Ok(())
        };
        let done = self.run(0..items.len(), || Ok(Vec::new()), collect).expect("no job fails");
        let mut done: Vec<_> = done.into_iter().flatten().collect();
        done.sort_by_key(|&(job, _)| job);
        done.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs `work` for each of `jobs`. Every thread has a state from `start`, and they are
    /// returned. The first error stops them all.
    pub fn run<S: Send>(
        self,
        jobs: Range<usize>,
        start: impl Fn() -> Result<S> + Sync,
        work: impl Fn(&mut S, usize) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let next = AtomicUsize::new(jobs.start);
        let worker = || {
            let mut state = start()?;
            loop {
                let job = next.fetch_add(1, Relaxed);
                if job >= jobs.end {
                    return Ok(state);
                }
                work(&mut state, job).inspect_err(|_| next.store(jobs.end, Relaxed))?;
            }
        };
        let threads = self.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        thread::scope(|scope| {
            let others: Vec<_> =
                (1..threads.min(jobs.len())).map(|_| scope.spawn(worker)).collect();
            let own = worker();
            let others = others.into_iter().map(|other| other.join().expect("a worker panicked"));
            others.chain([own]).collect()
        })
    }
}
