//! RC6-32/20, by Rivest, Robshaw, Sidney and Yin. Keys have 0 to 255 bytes.
//!
//! As the definition says, a key is padded with zeros to whole words, and the empty key counts as
//! one word. Keys that differ only in that padding are the same key.

mod bitsliced;
mod default;
mod masked;
#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
#[cfg(feature = "hazmat")]
pub(crate) mod resized;
mod rounds;
mod schedule;
mod table;

pub use bitsliced::Bitsliced;
pub use default::Rc6;
pub use masked::Masked;
pub use table::Table;

use crate::key::KeyLengths;

const KEY_LENGTHS: KeyLengths = KeyLengths { cipher: "RC6", min: 0, max: 255, step: 1 };
const ROUNDS: usize = 20;
const SUBKEYS: usize = subkey_count(ROUNDS);

type Subkeys = [u32; SUBKEYS];

const fn subkey_count(rounds: usize) -> usize {
    2 * rounds + 4
}
