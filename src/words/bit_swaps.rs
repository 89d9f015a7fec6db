//! Transposing matrices of bits, which turns bytes or words into bit planes and back.

use super::{Bits, Word};

/// Exchanges the bits of `high` that `mask` selects with those of `low` that lie `distance` above.
#[inline(always)]
pub(crate) fn swap_bits<W: Word + Bits>([low, high]: [W; 2], distance: u32, mask: W) -> [W; 2] {
    let difference = (low.shr(distance) ^ high) & mask;
    let high = high ^ difference;
    [low ^ difference.shl(distance), high]
}

/// One layer of a transposition: [`swap_bits`] between all rows that lie `DISTANCE` apart.
#[inline(always)]
pub(crate) fn swap_rows<const DISTANCE: usize, W: Word + Bits, const ROWS: usize>(
    rows: &mut [W; ROWS],
    mask: W,
) {
    for pair in 0..ROWS / 2 {
        let low = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
        let high = low + DISTANCE;
        [rows[low], rows[high]] = swap_bits([rows[low], rows[high]], DISTANCE as u32, mask);
    }
}

/// Transposes the 8 x 8 bit matrix at each byte position.
#[inline(always)]
pub(crate) fn transpose_bytes<W: Word + Bits>(
    mut rows: [W; 8],
    splat: impl Fn(u32) -> W,
) -> [W; 8] {
    swap_rows::<1, W, 8>(&mut rows, splat(0x5555_5555));
    swap_rows::<2, W, 8>(&mut rows, splat(0x3333_3333));
    swap_rows::<4, W, 8>(&mut rows, splat(0x0f0f_0f0f));
    rows
}
