//! The timing harness of the benches.

pub mod host;
mod job;
mod options;
mod race;

pub use job::Job;
pub use options::Options;
pub use race::{Race, Times};
