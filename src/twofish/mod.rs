//! Twofish, by Schneier, Kelsey, Whiting, Wagner, Hall and Ferguson.
//!
//! Keys have 1 to 32 bytes, and are padded with zeros to the next of 16, 24 and 32.
//!
//! The four S-boxes depend on the key: each is a chain of three to five fixed permutations,
//! `q0` or `q1`, with key bytes between them. [`Table`] and, on vector processors, [`Twofish`]
//! tabulate the chains during key setup. The other types evaluate them in every round, so
//! their rounds are slower with longer keys.

mod bitsliced;
mod circuits;
mod compact;
mod constants;
mod default;
mod key_schedule;
mod linear;
mod masked;
mod masked_table;
mod planes;
#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
mod rounds;
mod several;
mod sliced;
mod table;
mod vector;

pub use bitsliced::Bitsliced;
pub use compact::Compact;
pub use default::Twofish;
pub use masked::Masked;
pub use masked_table::MaskedTable;
pub use table::Table;

use crate::key::KeyLengths;

const KEY_LENGTHS: KeyLengths = KeyLengths { cipher: "Twofish", min: 1, max: 32, step: 1 };
