//! The field, the S-box and MixColumns, on columns: words with row `r` in byte `r`.

/// The constant of the S-box's affine map, in every row.
pub(super) const AFFINE_CONSTANT: u32 = 0x6363_6363;

/// Multiplies each byte by x, modulo x⁸ + x⁴ + x³ + x + 1.
#[inline(always)]
pub(super) const fn double(column: u32) -> u32 {
    let top = column & 0x8080_8080;
    (column ^ top) << 1 ^ top.wrapping_sub(top >> 7) & 0x1b1b_1b1b
}

/// MixColumns, or its inverse.
///
/// The inverse is a multiplication by {04}x² + {05}, and then MixColumns (Chodowiec and Gaj).
#[inline(always)]
pub(super) const fn mix_column<const DECRYPT: bool>(mut column: u32) -> u32 {
    if DECRYPT {
        column ^= double(double(column ^ column.rotate_right(16)));
    }
    let pairs = column ^ column.rotate_right(8);
    double(pairs) ^ column.rotate_right(8) ^ pairs.rotate_right(16)
}

/// ShiftRows, or its inverse, on a 16-byte block.
#[inline(always)]
pub(super) fn shift_rows<const DECRYPT: bool>(state: [u32; 4]) -> [u32; 4] {
    let exchange = |a: u32, b: u32, rows: u32| {
        let difference = (a ^ b) & rows;
        (a ^ difference, b ^ difference)
    };
    // The odd rows move one place, and then two of the rows move two places.
    let (a, b) = exchange(state[0], state[1], 0xff00_ff00);
    let (b, c) = exchange(b, state[2], 0xff00_ff00);
    let (c, d) = exchange(c, state[3], 0xff00_ff00);
    let far_rows = if DECRYPT { 0x00ff_ff00 } else { 0xffff_0000 };
    let ((a, c), (b, d)) = (exchange(a, c, far_rows), exchange(b, d, far_rows));
    [a, b, c, d]
}

/// The S-box, or its inverse, from its definition.
pub(super) const fn sbox<const DECRYPT: bool>() -> [u8; 256] {
    // x + 1 generates the field, so its powers give every inverse.
    let mut powers = [1; 255];
    let mut i = 1;
    while i < 255 {
        powers[i] = powers[i - 1] ^ double(powers[i - 1] as u32) as u8;
        i += 1;
    }
    let constant = AFFINE_CONSTANT as u8;
    let mut table = [if DECRYPT { 0 } else { constant }; 256];
    while i > 0 {
        i -= 1;
        let (x, y) = (powers[i], powers[(255 - i) % 255]);
        let image = y ^ y.rotate_left(1) ^ y.rotate_left(2) ^ y.rotate_left(3) ^ y.rotate_left(4);
        if DECRYPT {
            table[(image ^ constant) as usize] = x;
        } else {
            table[x as usize] = image ^ constant;
        }
    }
    table
}
