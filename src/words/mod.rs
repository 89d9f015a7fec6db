//! The operations that rounds are written against.
//!
//! Linear operations belong to the values ([`Wire`], [`Word`]). The others belong to an
//! *engine* ([`Gates`], [`Words`]), because a masked engine draws randomness for them.

// Only x86-64 with every feature has a caller for each operation.
#![cfg_attr(
    not(all(
        target_arch = "x86_64",
        target_os = "linux",
        feature = "cipher",
        feature = "getrandom",
        feature = "hazmat"
    )),
    allow(dead_code, unused_imports, unused_macros)
)]

mod arithmetic;
pub(crate) mod bit_swaps;
mod gate_words;
mod gates;
mod interleaved;
mod planes;
mod register;

pub(crate) use arithmetic::{Alu, Native, Word, Words};
pub(crate) use gate_words::GateWords;
#[cfg(test)]
pub(crate) use gates::AndCounter;
pub(crate) use gates::{Bits, Gates, Plain, Wire};
pub(crate) use interleaved::Interleaved;
pub(crate) use planes::{PlaneWords, Planes};
pub(crate) use register::{Portable, Register, Scalar};

/// A 128-bit block.
pub(crate) type Block = [u8; 16];

/// The four little-endian words of a block.
#[inline(always)]
pub(crate) fn read_words(block: &Block) -> [u32; 4] {
    let (words, _) = block.as_chunks();
    generate!(|i| u32::from_le_bytes(words[i]))
}

/// The inverse of [`read_words`].
#[inline(always)]
pub(crate) fn write_words(words: [u32; 4], block: &mut Block) {
    let (bytes, _) = block.as_chunks_mut();
    for i in 0..4 {
        bytes[i] = words[i].to_le_bytes();
    }
}
