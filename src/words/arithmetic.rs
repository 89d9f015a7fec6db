//! The engine of ciphers that add, multiply and rotate 32-bit words.

use super::{Bits, Register, Wire};

/// One 32-bit word of each of one or more blocks, perhaps masked, with its linear operations.
///
/// Distances are public and below 32.
pub(crate) trait Word: Wire {
    fn shl(self, distance: u32) -> Self;

    fn shr(self, distance: u32) -> Self;

    fn rotl(self, distance: u32) -> Self;

    #[inline(always)]
    fn rotr(self, distance: u32) -> Self {
        self.rotl((32 - distance) % 32)
    }
}

/// Words that the processor can compute with directly.
pub(crate) trait Alu: Word + Bits {
    fn add(self, other: Self) -> Self;

    fn sub(self, other: Self) -> Self;

    fn mul(self, other: Self) -> Self;

    /// Rotates by the low five bits of `amount`.
    fn rotl_by(self, amount: Self) -> Self;

    fn rotr_by(self, amount: Self) -> Self;
}

/// The non-linear operations on words.
///
/// A value has two forms: a `Word` can be XORed and rotated, and a `Number` can be added and
/// multiplied. Only masked engines tell them apart, and pay to convert.
pub(crate) trait Words {
    type Word: Word;
    type Number: Copy;

    fn to_number(&mut self, word: Self::Word) -> Self::Number;

    fn to_word(&mut self, number: Self::Number) -> Self::Word;

    /// A value that is the same in every block.
    fn constant(&mut self, value: u32) -> Self::Number;

    fn add(&mut self, a: Self::Number, b: Self::Number) -> Self::Number;

    fn sub(&mut self, a: Self::Number, b: Self::Number) -> Self::Number;

    fn mul(&mut self, a: Self::Number, b: Self::Number) -> Self::Number;

    /// `x * (2x + 1)`, which most engines can do for less than a general product.
    #[inline(always)]
    fn quadratic(&mut self, x: Self::Number) -> Self::Number {
        let (double, one) = (self.add(x, x), self.constant(1));
        let odd = self.add(double, one);
        self.mul(x, odd)
    }

    /// Rotates by the low five bits of `amount`.
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word;

    fn rotr_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word;

    /// `rotl_by` for an amount that is the result of arithmetic.
    #[inline(always)]
    fn rotl_by_number(&mut self, word: Self::Word, amount: Self::Number) -> Self::Word {
        let amount = self.to_word(amount);
        self.rotl_by(word, amount)
    }
}

/// The processor's own adder, multiplier and rotator, on a scalar or on each lane of a vector.
#[derive(Clone, Copy)]
pub(crate) struct Native<R>(pub R);

impl<R: Register<Lanes: Alu>> Words for Native<R> {
    type Word = R::Lanes;
    type Number = R::Lanes;

    #[inline(always)]
    fn to_number(&mut self, word: R::Lanes) -> R::Lanes {
        word
    }

    #[inline(always)]
    fn to_word(&mut self, number: R::Lanes) -> R::Lanes {
        number
    }

    #[inline(always)]
    fn constant(&mut self, value: u32) -> R::Lanes {
        self.0.splat(value)
    }

    #[inline(always)]
    fn add(&mut self, a: R::Lanes, b: R::Lanes) -> R::Lanes {
        a.add(b)
    }

    #[inline(always)]
    fn sub(&mut self, a: R::Lanes, b: R::Lanes) -> R::Lanes {
        a.sub(b)
    }

    #[inline(always)]
    fn mul(&mut self, a: R::Lanes, b: R::Lanes) -> R::Lanes {
        a.mul(b)
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: R::Lanes, amount: R::Lanes) -> R::Lanes {
        word.rotl_by(amount)
    }

    #[inline(always)]
    fn rotr_by(&mut self, word: R::Lanes, amount: R::Lanes) -> R::Lanes {
        word.rotr_by(amount)
    }
}

impl Word for u32 {
    #[inline(always)]
    fn shl(self, distance: u32) -> u32 {
        self << distance
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> u32 {
        self >> distance
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> u32 {
        self.rotate_left(distance)
    }
}

impl Alu for u32 {
    #[inline(always)]
    fn add(self, other: u32) -> u32 {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn sub(self, other: u32) -> u32 {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn mul(self, other: u32) -> u32 {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn rotl_by(self, amount: u32) -> u32 {
        self.rotate_left(amount)
    }

    #[inline(always)]
    fn rotr_by(self, amount: u32) -> u32 {
        self.rotate_right(amount)
    }
}
