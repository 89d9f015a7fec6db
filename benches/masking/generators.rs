//! Generators for the masked types. Each key setup consumes one, and seeding it, which takes a
//! system call, is no part of the key schedule: it happens while the clock is stopped.

use crate::harness::stopwatch::Job;
use aes_finalists::masking::MaskRng;
use std::{cell::RefCell, time::Duration};

/// Few enough to stay in the first-level cache.
const STOCK: usize = 16;

thread_local!(static SEEDED: RefCell<Vec<MaskRng>> = const { RefCell::new(Vec::new()) });

pub fn take() -> MaskRng {
    SEEDED.with_borrow_mut(Vec::pop).unwrap_or_else(seed)
}

/// Times `repeats` runs of a job that [`take`]s a generator in each.
pub fn run_stocked(job: &mut Job, repeats: u64) -> Duration {
    let spell = |done: u64| {
        SEEDED.with_borrow_mut(|stock| stock.resize_with(STOCK, seed));
        job.run((repeats - done).min(STOCK as u64))
    };
    (0..repeats).step_by(STOCK).map(spell).sum()
}

fn seed() -> MaskRng {
    MaskRng::from_os().expect("the system supplies entropy")
}
