//! One word of a key, with its shares as they are stored.
//!
//! Bits move only by whole bytes. `FRAME` is odd, so no such move lines two shares up.

use rand_core::CryptoRng;

use super::MaskedKey;
use crate::low::compiler::opaque;
use crate::masking::frames::Framed;
use crate::masking::{Boolean, MaskedWord};

#[inline(always)]
pub(super) fn xor<const SHARES: usize>(a: [u32; SHARES], b: [u32; SHARES]) -> [u32; SHARES] {
    generate!(|i| opaque(a[i] ^ b[i]))
}

/// Clears the bits of the secret that are not among the public `bits`.
#[inline(always)]
pub(super) fn keep<const SHARES: usize>(word: [u32; SHARES], bits: u32) -> [u32; SHARES] {
    let rotated = bits.rotate_left(MaskedKey::<SHARES>::ROTATION);
    generate!(|i| opaque(word[i] & if i == 1 { rotated } else { bits }))
}

#[inline(always)]
pub(super) fn rotate_bytes<const SHARES: usize>(word: [u32; SHARES], by: usize) -> [u32; SHARES] {
    generate!(|i| opaque(word[i].rotate_left(8 * by as u32)))
}

#[inline(always)]
pub(super) fn refresh<const SHARES: usize>(
    word: [u32; SHARES],
    rng: &mut impl CryptoRng,
) -> [u32; SHARES] {
    match word[..] {
        [first, second] => {
            let Framed(shares) = Framed([first, second]).refresh(rng);
            generate!(|i| shares[i])
        }
        _ => Boolean::from_shares(word).refresh(rng).to_shares(),
    }
}
