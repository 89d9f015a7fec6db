//! Twofish, by Schneier, Kelsey, Whiting, Wagner, Hall and Ferguson.
//!
//! Keys have 1 to 32 bytes, and are padded with zeros to the next of 16, 24 and 32.
//!
//! The four S-boxes depend on the key: each is a chain of three to five fixed permutations,
//! `q0` or `q1`, with key bytes between them. [`Table`] and, on vector processors, [`Twofish`]
//! tabulate the chains during key setup. The other types evaluate them in every round, so
//! their rounds are slower with longer keys.

#[cfg(feature = "hazmat")]
pub(crate) mod hazmat;
mod kernels;
mod key_schedule;
mod masked;
#[cfg(test)]
mod reference;
mod rounds;
mod sbox;
mod spec;
mod types;

#[cfg(feature = "hazmat")]
pub use hazmat::MaskedTable;
pub use types::{Bitsliced, Compact, Hardened, Masked, Table, Twofish};
