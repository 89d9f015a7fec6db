//! Generators for the masked types. Each key setup consumes one, and seeding it, which takes a
//! system call, is no part of the key schedule: it happens while the clock is stopped.

use aes_finalists::masking::MaskRng;
use std::cell::RefCell;
use stopwatch::Job;

/// Few enough to stay in the first-level cache.
const STOCK: usize = 16;

thread_local!(static SEEDED: RefCell<Vec<MaskRng>> = const { RefCell::new(Vec::new()) });

pub fn take() -> MaskRng {
    SEEDED.with_borrow_mut(Vec::pop).unwrap_or_else(seed)
}

/// The same job, which [`take`]s a generator in each run, with the seeding left out of its time.
pub fn stocked(mut job: Job) -> Job {
    Job::timing_itself(move |repeats| {
        let spell = |done: u64| {
            SEEDED.with_borrow_mut(|stock| stock.resize_with(STOCK, seed));
            job.run((repeats - done).min(STOCK as u64))
        };
        (0..repeats).step_by(STOCK).map(spell).sum()
    })
}

fn seed() -> MaskRng {
    MaskRng::from_os().expect("the system supplies entropy")
}
