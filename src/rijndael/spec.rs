//! The sizes, the field and the linear steps, on columns: words with row `r` in byte `r`.
//!
//! Section numbers are those of FIPS 197. The sizes that AES lacks are from Daemen and Rijmen's
//! *The Design of Rijndael*.

use crate::direction::Direction;
use crate::key::KeyLengths;

pub(crate) const KEY_LENGTHS: KeyLengths =
    KeyLengths { cipher: "Rijndael", min: 16, max: 32, step: 4 };

/// The most round keys that any block and key size needs.
pub(crate) const MAX_ROUND_KEYS: usize = 15;

/// A stored round count, with a bound that the compiler can see. Checks of the round keys' indices
/// would otherwise link the formatting of panics, which takes 2 KiB of a firmware.
#[inline(always)]
pub(crate) fn bounded(rounds: usize) -> usize {
    rounds.min(MAX_ROUND_KEYS - 1)
}

/// The number of rounds. Every constructor calls this, so it also vets the block size.
#[inline(always)]
pub(crate) fn round_count<const BLOCK: usize>(key_len: usize) -> usize {
    const {
        assert!(
            matches!(BLOCK, 16 | 20 | 24 | 28 | 32),
            "Rijndael's block has 16, 20, 24, 28 or 32 bytes"
        );
    }
    BLOCK.max(key_len) / 4 + 6
}

/// How many places ShiftRows, or its inverse, rotates `row` to the left.
#[inline(always)]
pub(crate) const fn row_shift<D: Direction>(columns: usize, row: usize) -> usize {
    let shift = match (columns, row) {
        (7, 3) | (8, 2 | 3) => row + 1,
        _ => row,
    };
    if D::DECRYPTS { (columns - shift) % columns } else { shift }
}

/// The constant of the S-box's affine map, in every row.
pub(crate) const AFFINE_CONSTANT: u32 = 0x6363_6363;

/// Multiplies each byte by x, modulo x⁸ + x⁴ + x³ + x + 1 (4.2).
#[inline(always)]
pub(crate) const fn double(column: u32) -> u32 {
    let top = column & 0x8080_8080;
    (column ^ top) << 1 ^ top.wrapping_sub(top >> 7) & 0x1b1b_1b1b
}

/// MixColumns (5.1.3), or its inverse (5.3.3).
///
/// The inverse is a multiplication by {04}x² + {05}, and then MixColumns (Chodowiec and Gaj).
#[inline(always)]
pub(crate) const fn mix_column<D: Direction>(mut column: u32) -> u32 {
    if D::DECRYPTS {
        column ^= double(double(column ^ column.rotate_right(16)));
    }
    let pairs = column ^ column.rotate_right(8);
    double(pairs) ^ column.rotate_right(8) ^ pairs.rotate_right(16)
}

/// ShiftRows (5.1.2), or its inverse (5.3.1), on a 16-byte block.
#[inline(always)]
pub(crate) fn shift_rows<D: Direction>(state: [u32; 4]) -> [u32; 4] {
    let exchange = |a: u32, b: u32, rows: u32| {
        let difference = (a ^ b) & rows;
        (a ^ difference, b ^ difference)
    };
    // The odd rows move one place, and then two of the rows move two places.
    let (a, b) = exchange(state[0], state[1], 0xff00_ff00);
    let (b, c) = exchange(b, state[2], 0xff00_ff00);
    let (c, d) = exchange(c, state[3], 0xff00_ff00);
    let far_rows = if D::DECRYPTS { 0x00ff_ff00 } else { 0xffff_0000 };
    let ((a, c), (b, d)) = (exchange(a, c, far_rows), exchange(b, d, far_rows));
    [a, b, c, d]
}
