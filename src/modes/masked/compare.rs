//! Checking a value on shares against a public one.

use rand_core::CryptoRng;

use crate::Error;
use crate::masking::{MaskedWord, Verdict};

/// Whether `words` begin with the four or more bytes `expected`.
#[inline(always)]
pub(super) fn authenticate<W: MaskedWord, R: CryptoRng>(
    words: &[W],
    expected: &[u8],
    rng: &mut R,
) -> Result<(), Error> {
    Verdict::of_match(words, expected, rng).or(Error::Authentication)
}
