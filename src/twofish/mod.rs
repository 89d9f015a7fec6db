//! Twofish, by Schneier, Kelsey, Whiting, Wagner, Hall and Ferguson.
//!
//! Keys have 1 to 32 bytes, and are padded with zeros to the next of 16, 24 and 32.
//!
//! The four S-boxes depend on the key: each is a chain of three to five fixed permutations,
//! `q0` or `q1`, with key bytes between them. [`Table`] and, on vector processors, [`Twofish`]
//! tabulate the chains during key setup. The other types evaluate them in every round, so
//! their rounds are slower with longer keys.
//!
//! # Kernels
//!
//! The names are those of the source files that run.
//!
//! | Type | A few blocks | A batch |
//! |---|---|---|
//! | [`Twofish`], with vectors | `kernels/few_blocks` | `kernels/byte_planes` |
//! | [`Twofish`] without, and [`Bitsliced`] | `kernels/nibble_sliced` | `kernels/bit_planes` |
//! | [`Table`] | `kernels/tables` | the same |
//! | [`Compact`] | `kernels/on_the_fly` | the same |
//! | [`Masked`] | `masked/circuit` | `masked/vector`, if there are vectors |
//! | [`Hardened`] | `masked/hardened` | the same |
//! | `MaskedTable` | `masked/table` | the same |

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
