//! The engine that runs a cipher's rounds on shares.

use rand_core::CryptoRng;

use super::{Arithmetic, Boolean};
use crate::engine::{Gates, Words};

/// Gates and word operations on `SHARES` shares, with masks from the generator that it holds.
pub(crate) struct Masking<'r, R, const SHARES: usize>(pub &'r mut R);

impl<R: CryptoRng, const SHARES: usize> Gates for Masking<'_, R, SHARES> {
    type Wire = Boolean<SHARES>;

    #[inline(always)]
    fn and(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        a.and(b, self.0)
    }
}

impl<R: CryptoRng, const SHARES: usize> Words for Masking<'_, R, SHARES> {
    type Word = Boolean<SHARES>;
    type Number = Arithmetic<SHARES>;

    #[inline(always)]
    fn to_number(&mut self, word: Self::Word) -> Self::Number {
        word.to_arithmetic(self.0)
    }

    #[inline(always)]
    fn to_word(&mut self, number: Self::Number) -> Self::Word {
        number.to_boolean(self.0)
    }

    #[inline(always)]
    fn constant(&mut self, value: u32) -> Self::Number {
        Arithmetic::constant(value)
    }

    #[inline(always)]
    fn add(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        a + b
    }

    #[inline(always)]
    fn sub(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        a - b
    }

    #[inline(always)]
    fn mul(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        a.mul(b, self.0)
    }

    #[inline(always)]
    fn quadratic(&mut self, x: Self::Number) -> Self::Number {
        x.mul(x * 2 + 1, self.0)
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotate_left_by(amount, self.0)
    }

    #[inline(always)]
    fn rotr_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotate_right_by(amount, self.0)
    }

    #[inline(always)]
    fn rotl_by_number(&mut self, word: Self::Word, amount: Self::Number) -> Self::Word {
        word.rotate_left_by_arithmetic(amount, self.0)
    }
}
