//! The library's types, as data. A new one is declared in `list.rs`.

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "std")]
mod filter;
mod list;
pub mod messerges;
mod properties;
mod subject;

#[cfg(feature = "std")]
pub use filter::{Filter, NoMatch};
pub use properties::{Addresses, Batches, Power, Properties, Purpose};
pub use subject::{Cipher, Subject, Variant};
