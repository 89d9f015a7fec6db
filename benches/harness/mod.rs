//! What the benchmarks share: subjects, a stopwatch, tables and charts.

// Each benchmark compiles its own copy of this module and uses a part of it.
#![allow(dead_code)]

pub mod axis;
pub mod chart;
pub mod finalist;
pub mod host;
pub mod options;
pub mod race;
pub mod rustcrypto;
pub mod stopwatch;
pub mod subject;
pub mod table;
pub mod units;
