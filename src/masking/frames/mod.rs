//! Two shares that also resist transitions, because share 1 is stored rotated.
//!
//! The design keeps four rules.
//!
//! 1. **Frames.** Share 1, Boolean or arithmetic, is rotated left by `FRAME`. No move, spill or
//!    copy can then put two shares of one bit in the same position.
//! 2. **Any pair.** For any two words that compiled Rust computes, the XOR in each position has a
//!    mean that is independent of the secrets. No register allocation or schedule can then leak.
//! 3. **Reset.** Share 1 of a product is its fresh mask.
//! 4. **Blocks.** What needs both shares unrotated is in `low::arch::frames`.
//!
//! Rule 2 does not compose: it breaks wherever a mask is seen again after a move by `FRAME` bits.
//! So these words stay private, and the lab's pair test checks each whole cipher.

#[cfg(feature = "hazmat")]
mod byte_table;
mod engine;
#[cfg(test)]
mod exact;
mod gadgets;
mod rotations;
mod word;

#[cfg(feature = "hazmat")]
pub(crate) use byte_table::{ByteTable, Recomputed};
pub(crate) use word::{Framed, Rotated};
