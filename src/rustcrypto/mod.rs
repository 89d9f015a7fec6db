//! RustCrypto's `cipher` traits, through which its mode crates use this crate's types.

mod backend;
mod block_traits;
mod fixed_key;

pub use fixed_key::*;
