//! The fixed parts of the cipher, from section 4 of *Twofish: A 128-Bit Block Cipher* (1998): the
//! permutations `q0` and `q1` (4.3.5), their order in `h` (4.3.2), and the MDS (4.2) and RS (4.3)
//! matrices, which are computed with no table, multiplication or branch.

use crate::key::KeyLengths;
use crate::low::compiler::opaque;
use crate::words::{Bits, GateWords, Register, Word};
use Q::{Q0, Q1};

pub(crate) const KEY_LENGTHS: KeyLengths =
    KeyLengths { cipher: "Twofish", min: 1, max: 32, step: 1 };

pub(crate) const ROUNDS: usize = 16;

/// The number of pairs of whitening subkeys, which come before the rounds' subkeys.
pub(crate) const WHITENING: usize = 4;

/// One of the two fixed byte permutations.
#[derive(Clone, Copy)]
pub(crate) enum Q {
    Q0,
    Q1,
}

/// The permutation that each byte of a word meets in each layer of `h`.
///
/// A key word is XORed in after every layer but the last. Keys of 24 bytes start at layer 1,
/// and keys of 16 bytes at layer 2.
pub(crate) const LAYERS: [[Q; 4]; 5] =
    [[Q1, Q0, Q0, Q1], [Q1, Q1, Q0, Q0], [Q0, Q1, Q0, Q1], [Q0, Q0, Q1, Q1], [Q1, Q0, Q1, Q0]];

/// The layer that has no key word after it.
pub(crate) const LAST_LAYER: usize = 4;

/// The nibble tables `t0` to `t3` of `q0`, and of `q1`.
pub(crate) const T: [[[u8; 16]; 4]; 2] = [
    [
        [8, 1, 7, 13, 6, 15, 3, 2, 0, 11, 5, 9, 14, 12, 10, 4],
        [14, 12, 11, 8, 1, 2, 3, 5, 15, 4, 10, 6, 7, 0, 9, 13],
        [11, 10, 5, 14, 6, 13, 9, 0, 12, 8, 15, 3, 2, 4, 7, 1],
        [13, 7, 15, 4, 1, 2, 6, 14, 9, 11, 3, 0, 8, 5, 12, 10],
    ],
    [
        [2, 8, 11, 13, 15, 7, 6, 14, 3, 1, 9, 4, 0, 10, 12, 5],
        [1, 14, 2, 11, 4, 12, 3, 7, 6, 13, 10, 5, 15, 9, 0, 8],
        [4, 12, 7, 5, 1, 6, 9, 10, 0, 14, 13, 8, 2, 11, 3, 15],
        [11, 9, 5, 1, 12, 3, 13, 14, 6, 4, 7, 15, 2, 0, 8, 10],
    ],
];

/// Rotates a nibble right by one bit.
pub(crate) const fn ror4(nibble: u8) -> u8 {
    (nibble >> 1 | nibble << 3) & 15
}

impl Q {
    /// The permutation by its definition. It indexes by `byte`, so it is for constants only.
    pub const fn permute(self, byte: u8) -> u8 {
        let t = &T[self as usize];
        let (mut a, mut b) = (byte >> 4, byte & 15);
        let mut half = 0;
        while half < 2 {
            (a, b) = (a ^ b, a ^ ror4(b) ^ (a << 3 & 15));
            (a, b) = (t[2 * half][a as usize], t[2 * half + 1][b as usize]);
            half += 1;
        }
        b << 4 | a
    }

    pub const fn table(self) -> [u8; 256] {
        let mut table = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            table[byte] = self.permute(byte as u8);
            byte += 1;
        }
        table
    }
}

/// The MDS field's polynomial, `x^8 + x^6 + x^5 + x^3 + 1`, without its top term.
pub(crate) const MDS_POLYNOMIAL: u8 = 0x69;

/// The RS field's polynomial, `x^8 + x^6 + x^3 + x^2 + 1`.
const RS_POLYNOMIAL: u32 = 0x14d;

/// Divides by `x` in the MDS field. It branches on `byte`, so it is for constants only.
pub(crate) const fn halve(byte: u8) -> u8 {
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
pub(crate) fn mds<R: Register>(register: R, y: R::Lanes) -> R::Lanes {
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
pub(crate) fn reed_solomon([low, high]: [u32; 2]) -> u32 {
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
