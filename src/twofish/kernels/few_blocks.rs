//! Up to four blocks, with the least latency.
//!
//! One register holds the input of `g` for a pair of blocks, `a`, `b <<< 8`, `a'`, `b' <<< 8`, and
//! another holds their other halves. Every segment holds the same. Two pairs share their scans.

use crate::direction::Direction;
use crate::simd::scan::Scan;
use crate::simd::{Simd, Vector};
use crate::twofish::key_schedule::Subkeys;
use crate::twofish::sbox::scan_tables::{Sboxes, double, excess};
use crate::twofish::spec::ROUNDS;
use crate::words::{Alu, Block};

/// In a pattern of [`each_word`], a zero byte.
const NONE: u8 = 0x80;

/// Takes up to `PAIRS` pairs of blocks through the cipher, of which there are one or two.
#[inline(always)]
pub fn run<S: Simd, D: Direction, const PAIRS: usize>(
    simd: S,
    subkeys: &Subkeys,
    sboxes: &Sboxes,
    blocks: &mut [Block],
) {
    let Some(last) = blocks.last() else { return };
    let block = inlined!(|i: usize| simd.broadcast(blocks.get(i).unwrap_or(last)));
    let (input, output) = if D::DECRYPTS { (2, 0) } else { (0, 2) };

    // A round rotates one word of `right` by a bit before its XOR, and the other after it.
    // The second word is kept rotated left by 8, ready for `g`, so its rotation before the XOR
    // also undoes that (24 = -8), and the one after restores it.
    let (before, after) =
        if D::DECRYPTS { ([1, 24], [0, 8 - 1]) } else { ([0, 24 + 1], [32 - 1, 8]) };
    let (before, after) = (both(simd, before), both(simd, after));
    let (skew, unskew) = (both(simd, [0, 8]), both(simd, [0, 24]));
    let mut left: [_; PAIRS] = registers!(|i| {
        (block(2 * i).zip_low_64(block(2 * i + 1)) ^ both(simd, subkeys.0[input])).rotl_by(skew)
    });
    let mut right: [_; PAIRS] = registers!(|i| {
        let words = block(2 * i).zip_high_64(block(2 * i + 1));
        (words ^ both(simd, subkeys.0[input + 1])).rotl_by(skew)
    });
    for step in 0..ROUNDS {
        let keys = both(simd, subkeys.of_round(if D::DECRYPTS { ROUNDS - 1 - step } else { step }));
        let entries = scan(left, sboxes);
        let next = registers!(|i| {
            let f = mix(simd, mds_words(simd, entries[i]), keys);
            (right[i].rotl_by(before) ^ f).rotl_by(after)
        });
        (left, right) = (next, left);
    }

    for (i, pair) in blocks.chunks_mut(2).take(PAIRS).enumerate() {
        let low = right[i].rotl_by(unskew) ^ both(simd, subkeys.0[output]);
        let high = left[i].rotl_by(unskew) ^ both(simd, subkeys.0[output + 1]);
        let (first, second) = pair.split_at_mut(1);
        low.zip_low_64(high).store(first);
        low.zip_high_64(high).store(second);
    }
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn scan<V: Scan, const PAIRS: usize>(words: [V; PAIRS], sboxes: &Sboxes) -> [V; PAIRS] {
    if const { PAIRS == 1 } {
        [words[0].scan_columns(sboxes); PAIRS]
    } else {
        let entries = V::scan_columns_of_two([words[0], words[PAIRS - 1]], sboxes);
        registers!(|i| entries[i])
    }
}

/// The pseudo-Hadamard transform of each block's two words, and the addition of its subkeys.
#[inline(always)]
fn mix<S: Simd>(simd: S, t: S::Lanes, keys: S::Lanes) -> S::Lanes {
    const SWAP: Block = [4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11];
    t.add(keys).add(t.shuffle(simd.broadcast(&SWAP))).add(t & both(simd, [0, !0]))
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
