//! The checks of RFC 5649, section 3, on shares.

use rand_core::CryptoRng;

use super::{PIECE, padded_integrity_value};
use crate::Error;
use crate::low::memory::Secret;
use crate::masking::verdict::{all_ones, and};
use crate::masking::{MaskedKey, Verdict, WordIo};
use crate::modes::masked::bytes::truncate;

/// Where the low byte of the key's length lies, in the integrity value's second word.
const LENGTH_SHIFT: u32 = 24;
const LENGTH: u32 = 0xff << LENGTH_SHIFT;

/// Checks the integrity value and the padding of `key`, and cuts the key to its length.
///
/// The length's byte is replaced by a masked bit that says whether it fits the padding. So one
/// comparison gives the verdict, and a refusal does not tell which part was wrong.
#[inline(never)]
pub(super) fn remove<W: WordIo<SHARES>, const SHARES: usize>(
    integrity: &[W],
    key: &mut MaskedKey<SHARES>,
    rng: &mut impl CryptoRng,
) -> Verdict {
    let &[constant, length] = integrity else { return Verdict::REFUSED };
    // At most one length fits, so XOR serves as OR.
    let mut any_fits = W::ZERO;
    for len in key.len() - (PIECE - 1)..=key.len() {
        any_fits = any_fits ^ fits(length, len, key, rng);
    }
    let words = Secret::new([constant, (length & !LENGTH) ^ (any_fits & 1 << LENGTH_SHIFT)]);
    let verdict = Verdict::of_match(&*words, &padded_integrity_value(1), rng);
    if verdict.or(Error::Authentication).is_ok() {
        key.truncate(((length & LENGTH).unmask(rng) >> LENGTH_SHIFT) as usize);
    }
    verdict
}

/// All ones if the length's byte says `len` and only zeros follow that many bytes, and else zero.
#[inline(never)]
fn fits<W: WordIo<SHARES>, const SHARES: usize>(
    length: W,
    len: usize,
    key: &MaskedKey<SHARES>,
    rng: &mut impl CryptoRng,
) -> W {
    let mut all_agree = (!((length ^ (len as u32) << LENGTH_SHIFT) & LENGTH)).refresh(rng);
    for index in len / 4..key.len() / 4 {
        let word: W = key.word(index);
        let padding = word ^ truncate(word, len.saturating_sub(4 * index));
        all_agree = and(all_agree, !padding, rng);
    }
    all_ones(all_agree, rng)
}
