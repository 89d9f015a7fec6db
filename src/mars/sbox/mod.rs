//! The forms of the S-box. All but [`Indexed`] read every entry, so no address depends on an index.

pub(super) mod byte_planes;
pub(super) mod circuit;
pub(super) mod diagonals;
pub(super) mod rows;
pub(super) mod selects;
#[cfg(test)]
mod tests;

use super::spec::SBOX;

/// A way to look words of type `W` up in the S-box.
pub(crate) trait Sbox<W: Copy>: Copy {
    /// `S` of the low nine bits of `index`.
    fn entry(self, index: W) -> W;

    /// `S0`, `S1`, `S0` and `S1` of the word's bytes, from the least significant.
    fn byte_entries(self, word: W) -> [W; 4];

    /// How many look-ups, up to three, cost about as much as one.
    const ENTRIES_AT_ONCE: usize = 1;

    /// [`entry`](Self::entry) for the last `ENTRIES_AT_ONCE` indices. The others may give anything.
    #[inline(always)]
    fn entries(self, indices: [W; 3]) -> [W; 3] {
        generate!(|i| self.entry(indices[i]))
    }
}

/// The S-box as an array.
#[derive(Clone, Copy)]
pub(crate) struct Indexed;

impl Sbox<u32> for Indexed {
    #[inline(always)]
    fn entry(self, index: u32) -> u32 {
        SBOX.0[index as usize % 512]
    }

    #[inline(always)]
    fn byte_entries(self, word: u32) -> [u32; 4] {
        generate!(|i| SBOX.half(i % 2)[usize::from((word >> (8 * i)) as u8)])
    }
}

/// Transposes a constant matrix of bits. Bit by bit, the tables would take seconds to compile.
const fn transposed(mut rows: [u32; 32]) -> [u32; 32] {
    let mut distance = 16;
    while distance > 0 {
        let (low_bits, mut row) = (u32::MAX / ((1 << distance) + 1), 0);
        while row < 32 {
            let difference = (rows[row] >> distance ^ rows[row + distance]) & low_bits;
            rows[row] ^= difference << distance;
            rows[row + distance] ^= difference;
            row = (row + distance + 1) & !distance;
        }
        distance /= 2;
    }
    rows
}
