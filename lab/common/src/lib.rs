//! What the benches and the lab share. A new type of the library is declared in `list.rs`.

#![cfg_attr(not(feature = "std"), no_std)]

mod list;
pub mod messerges;
pub mod properties;
pub mod subject;

#[cfg(feature = "std")]
pub mod filter;
#[cfg(feature = "std")]
pub mod table;
#[cfg(feature = "std")]
pub mod units;
#[cfg(feature = "std")]
pub mod welch;

#[cfg(feature = "tools")]
pub mod axis;
#[cfg(feature = "tools")]
pub mod chart;
#[cfg(feature = "tools")]
pub mod host;
#[cfg(feature = "tools")]
pub mod options;
#[cfg(feature = "tools")]
pub mod plot;
#[cfg(feature = "tools")]
pub mod race;
#[cfg(feature = "tools")]
pub mod stopwatch;
