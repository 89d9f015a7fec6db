//! Cipher types behind one interface, for the benchmarks to time.
//!
//! Every test of the library has this crate built, as one of its dev-dependencies. So functions
//! that name cipher types are generic or `#[inline]`: only a program that calls one compiles it.

mod contender;
pub mod ours;
pub mod rustcrypto;

pub use contender::{BULK, Contender, Direction, Keyring, Message, Work, key};
