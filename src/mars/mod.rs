//! MARS, by IBM: eight rounds of unkeyed mixing, sixteen keyed rounds, and eight more of mixing.
//!
//! This is the second-round version, with the key schedule as revised in August 1999. Keys have
//! 16 to 56 bytes, in steps of four. Words are little-endian. Some software, such as Delphi's
//! DCPcrypt, still has the key schedule of 1998, which gives other bytes. For its data, use
//! `hazmat::mars_1998`.

#[cfg(feature = "hazmat")]
pub(crate) mod hazmat;
mod kernels;
mod key_schedule;
#[cfg(feature = "hazmat")]
mod key_schedule_1998;
mod masked;
#[cfg(test)]
mod reference;
mod rounds;
mod sbox;
mod shared_look_ups;
mod spec;
mod types;

#[cfg(feature = "hazmat")]
pub use hazmat::MaskedTable;
pub use types::{Bitsliced, Hardened, Mars, Masked, Table};
