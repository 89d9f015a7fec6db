//! How the benches and the checks seed, judge, show and save what they measure.

#[cfg(feature = "charts")]
mod axis;
#[cfg(feature = "charts")]
pub mod chart;
pub mod paths;
#[cfg(feature = "charts")]
pub mod plot;
mod random;
mod report;
mod table;
pub mod units;
pub mod welch;

#[cfg(feature = "charts")]
pub use {axis::Axis, chart::Chart};
pub use {random::Random, report::Report, table::Table};
