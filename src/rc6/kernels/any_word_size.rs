//! The engine of RC6-w/r, which holds words of any size in `u128`s.

use core::ops::{BitXor, Not};

use crate::words::{Word, Words};

/// A word: a quarter of a block, in the low bits of a `u128`.
#[derive(Clone, Copy)]
pub(crate) struct Quarter<const BLOCK: usize>(pub u128);

impl<const BLOCK: usize> Quarter<BLOCK> {
    pub const BITS: u32 = 2 * BLOCK as u32;

    pub fn new(value: u128) -> Self {
        Self(value & u128::MAX >> (128 - Self::BITS))
    }

    pub fn read(bytes: &[u8]) -> Self {
        Self(bytes.iter().rfold(0, |word, &byte| word << 8 | u128::from(byte)))
    }
}

impl<const BLOCK: usize> BitXor for Quarter<BLOCK> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl<const BLOCK: usize> Not for Quarter<BLOCK> {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(!self.0)
    }
}

impl<const BLOCK: usize> Word for Quarter<BLOCK> {
    fn shl(self, distance: u32) -> Self {
        Self::new(self.0 << (distance % Self::BITS))
    }

    fn shr(self, distance: u32) -> Self {
        Self(self.0 >> (distance % Self::BITS))
    }

    fn rotl(self, distance: u32) -> Self {
        Self(self.shl(distance).0 | self.shr(distance.wrapping_neg()).0)
    }

    fn rotr(self, distance: u32) -> Self {
        self.rotl(distance.wrapping_neg())
    }
}

/// The engine of [`Quarter`]s.
pub(crate) struct Quarters<const BLOCK: usize>;

impl<const BLOCK: usize> Words for Quarters<BLOCK> {
    type Word = Quarter<BLOCK>;
    type Number = Quarter<BLOCK>;

    fn to_number(&mut self, word: Self::Word) -> Self::Number {
        word
    }

    fn to_word(&mut self, number: Self::Number) -> Self::Word {
        number
    }

    fn constant(&mut self, value: u32) -> Self::Number {
        Quarter::new(value.into())
    }

    fn add(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        Quarter::new(a.0.wrapping_add(b.0))
    }

    fn sub(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        Quarter::new(a.0.wrapping_sub(b.0))
    }

    fn mul(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        Quarter::new(a.0.wrapping_mul(b.0))
    }

    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotl(amount.0 as u32)
    }

    fn rotr_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotr(amount.0 as u32)
    }
}
