//! MARS, by IBM: eight rounds of unkeyed mixing, sixteen keyed rounds, and eight more of mixing.
//!
//! This is the second-round version, with the key schedule as revised in August 1999. Keys have
//! 16 to 56 bytes, in steps of four. Words are little-endian.
//!
//! | Type | Resists |
//! |---|---|
//! | [`Mars`] | timing and cache attacks |
//! | [`Table`] | nothing |
//! | [`Bitsliced`] | the same as `Mars`, also where multiplication or rotation takes variable time |
//! | [`Masked`] | also power analysis |
//! | [`MaskedTable`] | first-order power analysis, on cores with no cache |

mod batch;
mod bitsliced;
mod byte_sliced;
mod circuit;
mod default;
mod key_schedule;
mod masked;
mod masked_table;
mod permuted;
mod planes;
#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
mod rounds;
mod sbox;
mod shared;
mod table;
mod unmasked;

pub use bitsliced::Bitsliced;
pub use default::Mars;
pub use masked::Masked;
pub use masked_table::MaskedTable;
pub use table::Table;

use crate::engine::Block;
use crate::key::KeyLengths;

const KEY_LENGTHS: KeyLengths = KeyLengths { cipher: "MARS", min: 16, max: 56, step: 4 };

/// Splits off the blocks past the last whole batch, if they are too few to be worth padding.
#[inline(always)]
fn split_leftovers(
    blocks: &mut [Block],
    batch: usize,
    crossover: usize,
) -> (&mut [Block], &mut [Block]) {
    let leftovers = blocks.len() % batch;
    blocks.split_at_mut(blocks.len() - if leftovers < crossover { leftovers } else { 0 })
}
