//! The encoding of balanced Serpent's blocks. `lab/firmware/src/balanced/` is the other side.

use std::array;

use super::traces::Block;

/// The lowest bit of each nibble.
const RAIL: u32 = 0x1111_1111;
const ZEROS: u32 = 0xaaaa_aaaa;

/// Each word becomes four slices, with a nibble for each of its bits.
pub fn encode(block: &Block) -> Vec<u8> {
    let words = block.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let slices = words.flat_map(|word| (0..4).map(move |it| ((word >> it & RAIL) * 15) ^ ZEROS));
    slices.flat_map(u32::to_le_bytes).collect()
}

pub fn decode(encoded: &[u8]) -> Block {
    let bits = |word: usize, slice: usize| {
        (u32::from_le_bytes(encoded.as_chunks().0[4 * word + slice]) & RAIL) << slice
    };
    let word = |word| (0..4).fold(0, |sum, slice| sum | bits(word, slice));
    array::from_fn(|byte| word(byte / 4).to_le_bytes()[byte % 4])
}
