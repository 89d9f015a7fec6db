//! Whether a check passed, in a form that one glitch does not turn from no to yes.

use core::hint::black_box;

use rand_core::CryptoRng;

use super::{MaskedEngine, MaskedWord, Parts};
use crate::low::compiler::opaque;
use crate::{Error, key};

/// Half its bits are set, so it is far from zero, all ones, a length and an address.
const PASSED: u32 = 0x6969_6969;
/// The shortest tag of any mode.
const MIN_LEN: usize = 4;

/// The findings of two separate runs of one check.
///
/// A `Result` is one word, and each `?` on it one branch. So hand this out of closures and of
/// functions that are not inlined, and call [`or`](Self::or) last, in an `#[inline(always)]`
/// function. The caller's own test of the result then compiles to both branches.
///
/// It has two fields rather than an array, so that it is returned in registers, and not in memory
/// that may still hold an earlier success.
#[derive(Clone, Copy)]
#[must_use]
pub(crate) struct Verdict(u32, u32);

impl Verdict {
    pub const REFUSED: Self = Self(0, 0);

    /// Whether `words` begin with the four or more bytes `expected`. Nothing else is unmasked.
    #[inline(always)]
    pub fn of_match<W: MaskedWord>(words: &[W], expected: &[u8], rng: &mut impl CryptoRng) -> Self {
        let first = compare(words, expected, rng);
        Self(first, if IS_CONTROL { first } else { compare(words, expected, rng) })
    }

    /// The verdict of `last_step`, which ciphers a tag's last block and compares the result.
    ///
    /// A checked cipher cannot tell that its call was skipped, or its result overwritten, and the
    /// tag would then be one that a forger can foresee. So for it each finding has a step of its own.
    #[inline(always)]
    pub fn of_last_step<C: Parts>(last_step: impl Fn() -> Self) -> Self {
        let first = last_step();
        if C::IS_CHECKED { Self(first.0, last_step().1) } else { first }
    }

    /// Whether `difference` gives zero, both times that it is called.
    #[inline(always)]
    pub fn of_difference(difference: impl Fn() -> u32) -> Self {
        // The compiler must not know that both calls do the same.
        let find = inlined!(|| opaque(black_box(&difference)()) ^ PASSED);
        let first = find();
        Self(first, if IS_CONTROL { first } else { find() })
    }

    /// `Ok` if both runs passed. The barrier keeps the two branches apart.
    #[inline(always)]
    pub fn or(self, refusal: Error) -> Result<(), Error> {
        if self.0 != PASSED || !IS_CONTROL && opaque(self.1) != PASSED {
            return Err(refusal);
        }
        Ok(())
    }
}

/// The lab's control, which compares once and decides on one bit with one branch.
const IS_CONTROL: bool = cfg!(aes_finalists_lab = "fail_open");

/// [`PASSED`] if `words` begin with `expected`, and otherwise zero.
///
/// The lab finds this function by its name.
#[inline(never)]
fn compare<W: MaskedWord, R: CryptoRng>(words: &[W], expected: &[u8], rng: &mut R) -> u32 {
    let (mut agreement, mut compared) = (if IS_CONTROL { !W::ZERO } else { W::ZERO }, 0);
    for (&word, bytes) in words.iter().zip(expected.chunks(4)) {
        let present = u32::MAX >> (32 - 8 * bytes.len());
        let same_bits = !((word ^ key::word(bytes, 0)) & present);
        agreement = match compared {
            0 if !IS_CONTROL => same_bits.refresh(rng),
            _ => W::words(rng).and_words(agreement, same_bits),
        };
        compared = opaque(compared + bytes.len() as u32);
    }
    let agreement = all_ones(agreement, rng);
    if IS_CONTROL {
        return if (agreement & 1).unmask(rng) == 1 { PASSED } else { 0 };
    }
    // A loop that ended early, or a length that was lost, has found no agreement.
    let is_whole = compared as usize == expected.len().max(MIN_LEN);
    (agreement & if is_whole { PASSED } else { 0 }).unmask(rng)
}

/// Sets every bit to the AND of all bits, on shares.
#[inline(always)]
pub(crate) fn all_ones<W: MaskedWord, R: CryptoRng>(mut word: W, rng: &mut R) -> W {
    for distance in [16, 8, 4, 2, 1] {
        word = and(word, word.rotr(distance), rng);
    }
    word
}

/// `b` may be a rotation of `a`, so it first gets masks of its own.
#[inline(never)]
pub(crate) fn and<W: MaskedWord, R: CryptoRng>(a: W, b: W, rng: &mut R) -> W {
    let b = b.refresh(rng);
    W::words(rng).and_words(a, b)
}
