//! Checking a value on shares against a public one.

use rand_core::CryptoRng;

use super::bytes::truncate;
use crate::Error;
use crate::key;
use crate::masking::{MaskedEngine, MaskedWord};

/// Whether `words` begin with the bytes `expected`, of which there must be some.
///
/// A tree of masked ANDs folds the agreement of all bits into one, and only that is unmasked.
#[inline(never)]
pub(super) fn authenticate<W: MaskedWord, R: CryptoRng>(
    words: &[W],
    expected: &[u8],
    rng: &mut R,
) -> Result<(), Error> {
    let mut all_agree = !W::ZERO;
    for (&word, bytes) in words.iter().zip(expected.chunks(4)) {
        all_agree = and(all_agree, !truncate(word ^ key::word(bytes, 0), bytes.len()), rng);
    }
    for distance in [16, 8, 4, 2, 1] {
        all_agree = and(all_agree, all_agree.rotr(distance), rng);
    }
    match (all_agree & 1).unmask(rng) {
        1 => Ok(()),
        _ => Err(Error::Authentication),
    }
}

/// `b` may be a rotation of `a`, so it first gets masks of its own.
#[inline(never)]
fn and<W: MaskedWord, R: CryptoRng>(a: W, b: W, rng: &mut R) -> W {
    let b = b.refresh(rng);
    W::words(rng).and_words(a, b)
}
