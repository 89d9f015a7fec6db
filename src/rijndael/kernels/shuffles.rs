//! Byte orders for kernels that hold 16 bytes of a block in each segment of a vector.
//!
//! A wide block is two *halves*: its first four columns and its last four. They overlap unless
//! the block has 32 bytes, and a column that is in both is computed twice.

use crate::direction::Direction;
use crate::rijndael::spec::row_shift;
use crate::simd::{Simd, Vector};
use crate::words::Block;

/// The index that makes a shuffle give zero.
pub(crate) const NOTHING: u8 = 0x80;

/// Gives each byte the one `down` rows below it and `right + slope * row` columns to its right.
pub(crate) const fn displaced(down: usize, right: usize, slope: usize) -> Block {
    let mut indices = [0; 16];
    let mut i = 0;
    while i < 16 {
        let (column, row) = (i / 4, i % 4);
        indices[i] = ((column + right + slope * row) % 4 * 4 + (row + down) % 4) as u8;
        i += 1;
    }
    indices
}

/// ShiftRows on a wide block: the shuffle that takes each half's bytes from each half.
#[derive(Clone, Copy)]
pub(crate) struct WideShift([[Block; 2]; 2]);

impl WideShift {
    /// The shifts of the blocks of 20, 24, 28 and 32 bytes. If `narrow_follows`, they leave to
    /// each half a ShiftRows of its own, as the AES instructions do.
    pub const fn all<D: Direction>(narrow_follows: bool) -> [Self; 4] {
        let mut shifts = [Self([[[NOTHING; 16]; 2]; 2]); 4];
        let mut i = 0;
        while i < 4 * 32 {
            let (size, half, column, row) = (i / 32, i / 16 % 2, i / 4 % 4, i % 4);
            let (columns, second_half) = (size + 5, size + 1);
            let from = (half * second_half + column + row_shift::<D>(columns, row)) % columns;
            let to = (column + if narrow_follows { row_shift::<D>(4, row) } else { 0 }) % 4;
            let (source, from) = if from < 4 { (0, from) } else { (1, from - second_half) };
            shifts[size].0[half][source][4 * to + row] = (4 * from + row) as u8;
            i += 1;
        }
        shifts
    }

    #[inline(always)]
    pub fn of(all: &[Self; 4], block_len: usize) -> &Self {
        &all[block_len / 4 - 5]
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, [first, second]: [S::Lanes; 2]) -> [S::Lanes; 2] {
        let [[a, b], [c, d]] = &self.0;
        [
            first.shuffle(simd.broadcast(a)) | second.shuffle(simd.broadcast(b)),
            first.shuffle(simd.broadcast(c)) | second.shuffle(simd.broadcast(d)),
        ]
    }
}

/// The halves of a block or a round key.
#[inline(always)]
pub(crate) fn halves(block: &[u8]) -> [&Block; 2] {
    [&block.as_chunks().0[0], &block[block.len() - 16..].as_chunks().0[0]]
}

/// Copies the halves of each block into two lists, as far as those reach.
#[inline(always)]
pub(crate) fn split(bytes: &[u8], block_len: usize, [firsts, seconds]: [&mut [Block]; 2]) {
    for (i, (first, second)) in firsts.iter_mut().zip(seconds).enumerate() {
        if (i + 1) * block_len <= bytes.len() {
            let halves = halves(&bytes[i * block_len..][..block_len]);
            (*first, *second) = (*halves[0], *halves[1]);
        }
    }
}

/// The inverse of [`split`].
#[inline(always)]
pub(crate) fn join([firsts, seconds]: [&[Block]; 2], block_len: usize, bytes: &mut [u8]) {
    for (i, (first, second)) in firsts.iter().zip(seconds).enumerate() {
        if (i + 1) * block_len <= bytes.len() {
            let block = &mut bytes[i * block_len..][..block_len];
            block[..16].copy_from_slice(first);
            block[block_len - 16..].copy_from_slice(second);
        }
    }
}
