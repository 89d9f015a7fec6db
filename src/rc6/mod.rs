//! RC6-32/20, by Rivest, Robshaw, Sidney and Yin. Keys have 1 to 255 bytes.
//!
//! As the definition says, a key is padded with zeros to whole words, so keys that differ only in
//! that padding are the same key. The empty key is refused; one zero byte gives the same cipher.
//!
//! # Kernels
//!
//! The names are those of the source files that run.
//!
//! | Type | One block | A batch, with vectors | A batch, without |
//! |---|---|---|---|
//! | [`Rc6`] | `kernels/one_block` | `kernels/word_lanes` | `kernels/one_block` |
//! | [`Table`] | `kernels/one_block` | the same | the same |
//! | [`Bitsliced`] | `kernels/one_block`, on gates | `kernels/bit_planes` | `kernels/bit_planes` |
//! | [`Masked`] | `masked` | `masked/vector` | `masked` |
//! | [`Hardened`] | `masked` | the same | the same |

#[cfg(feature = "hazmat")]
pub(crate) mod hazmat;
mod kernels;
mod key_schedule;
mod masked;
#[cfg(test)]
mod reference;
mod rounds;
mod spec;
mod types;

pub use types::{Bitsliced, Hardened, Masked, Rc6, Table};
