//! Where plain bytes meet the little-endian words of a block on shares.

use rand_core::CryptoRng;

use crate::masking::MaskedWord;

pub(super) const BLOCK: usize = 16;

/// XORs public bytes into `words`, from byte `offset` on.
#[inline(never)]
pub(super) fn add_bytes<W: MaskedWord>(words: &mut [W], offset: usize, bytes: &[u8]) {
    for (at, &byte) in (offset..).zip(bytes) {
        words[at / 4] = words[at / 4] ^ u32::from(byte) << (8 * (at % 4));
    }
}

/// Keeps the first `len` bytes of a word, which may be more than it has, and clears the others.
#[inline(always)]
pub(super) fn truncate<W: MaskedWord>(word: W, len: usize) -> W {
    word & if len < 4 { (1 << (8 * len)) - 1 } else { u32::MAX }
}

/// Unmasks the first bytes of `words` into `bytes`. The rest of the last word stays secret.
#[inline(never)]
pub(super) fn release<W: MaskedWord>(words: &[W], bytes: &mut [u8], rng: &mut impl CryptoRng) {
    for (&word, bytes) in words.iter().zip(bytes.chunks_mut(4)) {
        let plain = truncate(word, bytes.len()).unmask(rng).to_le_bytes();
        bytes.iter_mut().zip(plain).for_each(|(byte, plain)| *byte = plain);
    }
}
