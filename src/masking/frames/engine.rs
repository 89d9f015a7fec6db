//! The engines that run a cipher's rounds in frames.

use rand_core::CryptoRng;

use super::Framed;
use super::gadgets::{self, Lanes};
use super::rotations::{FRAME, KEY_PAIR_STEP};
use crate::low::arch::frames;
use crate::low::compiler::opaque;
use crate::masking::rng::supply::{Masks, reserve};
use crate::masking::{MaskedEngine, MaskedWord, Random};
use crate::words::{Gates, Word, Words};

/// The gates of one circuit, which must never take a bare product as a left operand.
pub(super) struct FramedGates<'r, R>(pub Masks<'r, R>);

impl<R: CryptoRng> Gates for FramedGates<'_, R> {
    type Wire = Framed;

    #[inline(always)]
    fn and(&mut self, a: Framed, b: Framed) -> Framed {
        Framed(gadgets::and(a.0, b.0, self.0.draw()))
    }
}

/// A secret word as two arithmetic shares, of which share 1 is stored rotated.
#[derive(Clone, Copy)]
pub(crate) struct FramedNumber(pub(super) [u32; 2]);

/// The word operations.
pub(crate) struct FramedWords<'r, R> {
    pub(super) rng: &'r mut R,
}

/// A carry out of the top bit is dropped, so that the tree can rotate instead of shifting.
const BELOW_TOP: u32 = u32::MAX >> 1;

/// One for the first product, and one for each level of the tree.
const ADDER_MASKS: usize = 6;

impl<R: CryptoRng> FramedWords<'_, R> {
    /// Draws two masks: the result's, and a cover that stays inside. Every cipher with arithmetic
    /// shares comes through here.
    #[inline(always)]
    fn convert(Framed([x0, x1]): Framed, masks: &mut Masks<'_, R>) -> FramedNumber {
        const {
            assert!(
                frames::ALLOWS_NUMBERS,
                "this cipher's `Hardened` would leak on a target other than Cortex-M with Thumb-2: \
                 use `Masked<3>`, or turn the feature `hazmat` on to study it"
            );
        }
        let (mask, cover) = (masks.draw(), masks.draw());
        let (remasked, covered) = (x1.xor(mask), mask.xor(cover));
        FramedNumber([frames::to_arithmetic([x0, remasked], covered, cover), mask])
    }

    /// `-(k0 + k1)` is `(1 - k0) + !k1`, and NOT needs no frame.
    #[inline(always)]
    fn negate(FramedNumber([k0, k1]): FramedNumber) -> [u32; 2] {
        [opaque(1u32.wrapping_sub(k0)), opaque(!k1)]
    }

    #[inline(always)]
    fn zero(mask: u32) -> FramedNumber {
        FramedNumber([opaque(mask.rol(-FRAME).wrapping_neg()), mask])
    }
}

impl<R: CryptoRng> Words for FramedWords<'_, R> {
    type Word = Framed;
    type Number = FramedNumber;

    #[inline(always)]
    fn to_number(&mut self, word: Framed) -> FramedNumber {
        Self::convert(word, &mut reserve::<2, R>(self.rng))
    }

    /// Adds the two shares. Read as Boolean shares, they are the sum without its carries.
    #[inline(always)]
    fn to_word(&mut self, FramedNumber(shares): FramedNumber) -> Framed {
        let masks = &mut reserve::<ADDER_MASKS, R>(self.rng);
        let propagate = (Framed(shares) & BELOW_TOP).0;
        let generate = gadgets::and_of_shares(propagate, masks.draw());
        Framed(shares) ^ Framed(gadgets::carries(generate, propagate, masks))
    }

    #[inline(always)]
    fn constant(&mut self, value: u32) -> FramedNumber {
        FramedNumber([value, 0])
    }

    #[inline(always)]
    fn add(
        &mut self,
        FramedNumber(a): FramedNumber,
        FramedNumber(b): FramedNumber,
    ) -> FramedNumber {
        FramedNumber([opaque(a[0].wrapping_add(b[0])), frames::add(a[1], b[1])])
    }

    #[inline(always)]
    fn sub(
        &mut self,
        FramedNumber(a): FramedNumber,
        FramedNumber(b): FramedNumber,
    ) -> FramedNumber {
        FramedNumber([opaque(a[0].wrapping_sub(b[0])), frames::sub(a[1], b[1])])
    }

    #[inline(always)]
    fn mul(&mut self, a: FramedNumber, b: FramedNumber) -> FramedNumber {
        let masks = &mut reserve::<2, R>(self.rng);
        let (mask, cover) = (masks.draw(), masks.draw());
        FramedNumber([frames::mul(a.0, b.0, mask, cover), mask])
    }

    #[inline(always)]
    fn quadratic(&mut self, x: FramedNumber) -> FramedNumber {
        let [double_0, double_1] = Framed(x.0).shl(1).0;
        self.mul(x, FramedNumber([opaque(double_0 | 1), opaque(double_1)]))
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Framed, amount: Framed) -> Framed {
        let masks = &mut reserve::<3, R>(self.rng);
        let amount = Self::convert(amount, masks);
        Framed(frames::rotate_right(word.0, Self::negate(amount), masks.draw()))
    }

    #[inline(always)]
    fn rotr_by(&mut self, word: Framed, amount: Framed) -> Framed {
        let masks = &mut reserve::<3, R>(self.rng);
        let amount = Self::convert(amount, masks);
        Framed(frames::rotate_right(word.0, amount.0, masks.draw()))
    }

    #[inline(always)]
    fn rotl_by_number(&mut self, word: Framed, amount: FramedNumber) -> Framed {
        Framed(frames::rotate_right(word.0, Self::negate(amount), self.rng.draw()))
    }
}

impl<R: CryptoRng> MaskedEngine for FramedWords<'_, R> {
    type Rng = R;

    #[inline(always)]
    fn rng(&mut self) -> &mut R {
        self.rng
    }

    /// An AND rotates its left operand. The older one may have been seen at such a rotation.
    #[inline(always)]
    fn add_words(&mut self, older: Framed, newer: Framed) -> Framed {
        let masks = &mut reserve::<ADDER_MASKS, R>(self.rng);
        let generate = gadgets::and((newer & BELOW_TOP).0, older.0, masks.draw());
        let half_sum = older ^ newer;
        half_sum ^ Framed(gadgets::carries(generate, (half_sum & BELOW_TOP).0, masks))
    }

    #[inline(always)]
    fn and_words(&mut self, a: Framed, b: Framed) -> Framed {
        Framed(gadgets::and(a.0, b.0, self.rng.draw())).refresh(self.rng)
    }

    #[inline(always)]
    fn constant_word(&mut self, value: u32) -> Framed {
        Framed::mask(value, self.rng)
    }

    #[inline(always)]
    fn refresh_pair(&mut self, keys: &mut [FramedNumber; 2]) -> [FramedNumber; 2] {
        let mask: u32 = self.rng.draw();
        keys[0] = self.add(keys[0], Self::zero(mask));
        keys[1] = self.add(keys[1], Self::zero(mask.rol(KEY_PAIR_STEP)));
        *keys
    }
}
