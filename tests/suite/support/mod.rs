//! What the tests are built from.

pub mod cipher;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod forced_backend;
pub mod rng;
pub mod vectors;

use aes_finalists::Rc6;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// The back end that runs, which `Debug` shows in quotes.
pub fn backend_name() -> String {
    format!("{:?}", Rc6::with_key(&[0]).unwrap()).split('"').nth(1).unwrap().into()
}

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2000), failure_persistence: None, ..Config::default() }
}

pub fn runner(cases: u32) -> TestRunner {
    TestRunner::new(seeded(cases))
}
