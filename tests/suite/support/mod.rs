//! What the tests are built from.

pub mod cipher;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod forced_backend;
pub mod rng;
pub mod vectors;

use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2000), failure_persistence: None, ..Config::default() }
}

pub fn runner(cases: u32) -> TestRunner {
    TestRunner::new(seeded(cases))
}
