//! The MDS and RS matrices, with no table, multiplication or branch.

use crate::engine::{Bits, GateWords, Register, Word, opaque};

/// The MDS field's polynomial, `x^8 + x^6 + x^5 + x^3 + 1`, without its top term.
pub(super) const MDS_POLYNOMIAL: u8 = 0x69;

/// The RS field's polynomial, `x^8 + x^6 + x^3 + x^2 + 1`.
const RS_POLYNOMIAL: u32 = 0x14d;

/// Divides by `x` in the MDS field. It branches on `byte`, so it is for constants only.
pub(super) const fn halve(byte: u8) -> u8 {
    if byte & 1 == 0 { byte >> 1 } else { (byte ^ MDS_POLYNOMIAL) >> 1 | 0x80 }
}

/// Multiplies the bytes of `y` by the MDS matrix.
///
/// ```text
/// 01 ef 5b 5b     1 1 1 1         0 1 0 0         0 1 1 1
/// 5b ef ef 01  =  1 1 1 1 + 1/x   0 1 1 0 + 1/x²  1 1 1 0
/// ef 5b 01 ef     1 1 1 1         1 0 0 1         1 1 0 1
/// ef 01 ef 5b     1 1 1 1         1 0 1 0         1 0 1 1
/// ```
#[inline(always)]
pub(super) fn mds<R: Register>(register: R, y: R::Lanes) -> R::Lanes {
    let opposite = y ^ y.rotr(16);
    let all = opposite ^ opposite.rotr(8);
    let last = all ^ y ^ (opposite & register.splat(0xff00_ff00));
    let middle = y.rotr(8)
        ^ (y & register.splat(0x0000_ff00))
        ^ (y.shl(16) & register.splat(0x00ff_0000))
        ^ (y.shl(8) & register.splat(0xff00_0000));
    // A compiler that knew this mask would multiply by the polynomial.
    let low_bits = register.splat(opaque(0x0101_0101));
    all ^ halve_bytes(middle ^ halve_bytes(last, low_bits), low_bits)
}

/// Divides each byte by `x`. A low bit that falls off comes back as `0xb4`.
#[inline(always)]
fn halve_bytes<W: Word + Bits>(y: W, low_bits: W) -> W {
    let low = y & low_bits;
    let twice = low ^ low.shl(2);
    (y ^ low).shr(1) ^ twice.shl(2) ^ twice.shl(5)
}

/// Multiplies eight key bytes by the RS matrix, which is to take a remainder by the code's
/// generator `z^4 + (x + 1/x) z^3 + x z^2 + (x + 1/x) z + 1`.
#[inline]
pub(super) fn reed_solomon([low, high]: [u32; 2]) -> u32 {
    let mut remainder = 0;
    for word in [high, low] {
        remainder ^= word;
        for _ in 0..4 {
            let top = remainder >> 24;
            let double = top << 1 ^ (GateWords::spread_top_bit(remainder) & RS_POLYNOMIAL);
            let half = (top ^ (GateWords::spread_top_bit(top << 31) & RS_POLYNOMIAL)) >> 1;
            let both = opaque(double ^ half);
            remainder = remainder << 8 ^ both << 24 ^ double << 16 ^ both << 8 ^ top;
        }
    }
    remainder
}
