//! One or two blocks, with the least latency.
//!
//! One register holds the input of `g` for both blocks, `a`, `b <<< 8`, `a'`, `b' <<< 8`, and
//! another holds their other halves. Every segment holds the same.

use crate::direction::Direction;
use crate::simd::scan::Scan;
use crate::simd::{Simd, Vector};
use crate::twofish::key_schedule::Subkeys;
use crate::twofish::sbox::scan_tables::{Sboxes, double, excess};
use crate::twofish::spec::ROUNDS;
use crate::words::{Alu, Block};

/// In a pattern of [`each_word`], a zero byte.
const NONE: u8 = 0x80;

/// Takes up to two blocks through the cipher.
#[inline(always)]
pub fn run<S: Simd, D: Direction>(
    simd: S,
    subkeys: &Subkeys,
    sboxes: &Sboxes,
    blocks: &mut [Block],
) {
    let (Some(first), Some(last)) = (blocks.first(), blocks.last()) else { return };
    let (first, last) = (simd.broadcast(first), simd.broadcast(last));
    let (input, output) = if D::DECRYPTS { (2, 0) } else { (0, 2) };
    let left = first.zip_low_64(last) ^ both(simd, subkeys.0[input]);
    let right = first.zip_high_64(last) ^ both(simd, subkeys.0[input + 1]);

    // A round rotates one word of `right` by a bit before its XOR, and the other after it.
    // The second word is kept rotated left by 8, ready for `g`, so its rotation before the XOR
    // also undoes that (24 = -8), and the one after restores it.
    let (before, after) =
        if D::DECRYPTS { ([1, 24], [0, 8 - 1]) } else { ([0, 24 + 1], [32 - 1, 8]) };
    let (before, after) = (both(simd, before), both(simd, after));
    let (skew, unskew) = (both(simd, [0, 8]), both(simd, [0, 24]));
    let (mut left, mut right) = (left.rotl_by(skew), right.rotl_by(skew));
    for step in 0..ROUNDS {
        let keys = both(simd, subkeys.of_round(if D::DECRYPTS { ROUNDS - 1 - step } else { step }));
        let t = mds_words(simd, left.scan_columns(sboxes));
        let swapped =
            t.shuffle(simd.broadcast(&[4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11]));
        let f = t.add(keys).add(swapped).add(t & both(simd, [0, !0]));
        (left, right) = ((right.rotl_by(before) ^ f).rotl_by(after), left);
    }

    let low = right.rotl_by(unskew) ^ both(simd, subkeys.0[output]);
    let high = left.rotl_by(unskew) ^ both(simd, subkeys.0[output + 1]);
    let (first, last) = blocks.split_at_mut(1);
    low.zip_low_64(high).store(first);
    if let [last] = last {
        low.zip_high_64(high).store(core::slice::from_mut(last));
    }
}

/// Two words, repeated across the register.
#[inline(always)]
fn both<S: Simd>(simd: S, [even, odd]: [u32; 2]) -> S::Lanes {
    simd.splat(even).zip_low_32(simd.splat(odd))
}

/// Multiplies each word of table entries by the MDS matrix.
#[inline(always)]
fn mds_words<S: Simd>(simd: S, z: S::Lanes) -> S::Lanes {
    let opposite = z ^ each_word(simd, z, [2, 3, 0, 1]);
    let all = opposite ^ each_word(simd, opposite, [1, 0, 3, 2]);
    let middle = each_word(simd, z, [1, 2, 3, 0]) ^ each_word(simd, z, [NONE, 1, 0, 2]);
    // The barriers keep XORs that need not wait off the critical path.
    let last = (all ^ excess(simd) ^ each_word(simd, z, [0, 3, 2, 1])).opaque();
    double(simd, double(simd, all, middle.opaque()), last)
}

/// Shuffles the bytes of every word by `pattern`.
#[inline(always)]
fn each_word<S: Simd>(simd: S, words: S::Lanes, pattern: [u8; 4]) -> S::Lanes {
    let starts = simd.broadcast(&[0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12]);
    words.shuffle((starts | simd.splat(u32::from_le_bytes(pattern))).opaque())
}
