//! GHASH from multiplications with 32-bit results, for Cortex-M3.
//!
//! There a multiplication with a 64-bit result ends early for small operands, and the `ghash` crate
//! uses those wherever it sees the `v7` feature. The technique is that of BearSSL's `ctmul32`.
//!
//! Bit `i` of a number is the coefficient of `x^i`, which is the reverse of the standard's order.

use crate::words::Block;

/// Whether this target's code may run on a Cortex-M3.
pub(super) const ARE_NEEDED: bool = cfg!(all(aes_finalists_thumb2, not(aes_finalists_dsp)));

/// Takes `digest` through `string`, padded to whole blocks.
pub(super) fn absorb(key: &Block, digest: &mut Block, string: &[u8]) {
    let read = |block: &Block| u128::from_be_bytes(*block).reverse_bits();
    for block in string.chunks(size_of::<Block>()) {
        digest.iter_mut().zip(block).for_each(|(sum, byte)| *sum ^= byte);
        *digest = multiply(read(digest), read(key)).reverse_bits().to_be_bytes();
    }
}

/// The product modulo `x^128 + x^7 + x^2 + x + 1`, by Karatsuba's method.
fn multiply(a: u128, b: u128) -> u128 {
    let product = |a: u128, b: u128| product_64(a as u64, b as u64);
    let (low, high) = (product(a, b), product(a >> 64, b >> 64));
    let middle = product(a ^ a >> 64, b ^ b >> 64) ^ low ^ high;
    let (low, high) = (low ^ middle << 64, high ^ middle >> 64);
    let excess = high ^ high >> 127 ^ high >> 126 ^ high >> 121;
    low ^ excess ^ excess << 1 ^ excess << 2 ^ excess << 7
}

fn product_64(a: u64, b: u64) -> u128 {
    let product = |a: u64, b: u64| u128::from(product_32(a as u32, b as u32));
    let (low, high) = (product(a, b), product(a >> 32, b >> 32));
    low ^ (product(a ^ a >> 32, b ^ b >> 32) ^ low ^ high) << 32 ^ high << 64
}

/// The high half is the low half for reversed operands.
fn product_32(a: u32, b: u32) -> u64 {
    let high = low_half(a.reverse_bits(), b.reverse_bits()).reverse_bits() >> 1;
    u64::from(high) << 32 | u64::from(low_half(a, b))
}

/// Each factor keeps every fourth bit, so the carries of a product fall in the gaps.
fn low_half(a: u32, b: u32) -> u32 {
    let every_fourth = |word: u32, first: u32| word & 0x1111_1111 << (first % 4);
    let term = |i, k| every_fourth(a, i).wrapping_mul(every_fourth(b, 4 + k - i));
    let sum = |k| every_fourth(term(0, k) ^ term(1, k) ^ term(2, k) ^ term(3, k), k);
    sum(0) | sum(1) | sum(2) | sum(3)
}

#[cfg(test)]
mod tests {
    use ghash::GHash;
    use ghash::universal_hash::UniversalHash;

    use super::*;

    #[test]
    fn agrees_with_the_ghash_crate() {
        let mixed: [u8; 70] = core::array::from_fn(|i| (i * i * 167 + 89 * i + 3) as u8);
        for bytes in [mixed, [0xff; 70]] {
            for start in 0..54 {
                let (key, string) = bytes[start..].split_first_chunk().unwrap();
                let (mut digest, mut expected) = ([0; 16], GHash::new(key.into()));
                absorb(key, &mut digest, string);
                expected.update_padded(string);
                assert_eq!(digest, Block::from(expected.finalize()));
            }
        }
    }
}
