//! MARS, by IBM: eight rounds of unkeyed mixing, sixteen keyed rounds, and eight more of mixing.
//!
//! This is the second-round version, with the key schedule as revised in August 1999. Keys have
//! 16 to 56 bytes, in steps of four. Words are little-endian. Some software, such as Delphi's
//! DCPcrypt, still has the key schedule of 1998, which gives other bytes. For its data, use
//! `hazmat::mars_1998`.
//!
//! # Kernels
//!
//! The names are those of the source files that run.
//!
//! | Type | One block | A batch |
//! |---|---|---|
//! | [`Mars`], on AVX-512 with VBMI | `kernels/word_permute` | `kernels/byte_planes`, or `kernels/word_permute` if short |
//! | [`Mars`], on other AVX-512 | `kernels/word_permute` | `kernels/word_permute` |
//! | [`Mars`], on other vectors | `kernels/unmasked` with `sbox/rows` | `kernels/byte_planes` |
//! | [`Mars`], on Cortex-M4 and M7 | `kernels/unmasked` with `sbox/selects` | `kernels/bit_planes` |
//! | [`Mars`] elsewhere, and [`Bitsliced`] | `kernels/unmasked` with `sbox/diagonals` | `kernels/bit_planes` |
//! | [`Table`] | `kernels/unmasked`, indexing the S-box | the same |
//! | [`Masked`] | `masked/circuit` | `masked/vector`, if there are vectors |
//! | [`Hardened`] | `masked/hardened` | the same |
//! | `MaskedTable` | `masked/table` | the same |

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
