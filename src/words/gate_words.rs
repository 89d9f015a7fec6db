//! Arithmetic on one block's words from Boolean gates and fixed shifts.

use super::{Bits, Words};
use crate::low::compiler::opaque;

/// An adder, a multiplier and a barrel rotator built from gates on whole words.
#[derive(Clone, Copy)]
pub(crate) struct GateWords;

impl GateWords {
    /// All ones if the top bit of `word` is set, else zero.
    ///
    /// The barrier keeps the compiler from making a branch or a multiplication of its uses.
    #[inline(always)]
    pub fn spread_top_bit(word: u32) -> u32 {
        opaque((word as i32 >> 31) as u32)
    }

    /// Kogge and Stone's carry tree: bit `i` of the result is the carry out of position `i`.
    #[inline(always)]
    fn carries(mut generate: u32, mut propagate: u32) -> u32 {
        generate |= propagate & generate << 1;
        propagate &= propagate << 1;
        generate |= propagate & generate << 2;
        propagate &= propagate << 2;
        generate |= propagate & generate << 4;
        propagate &= propagate << 4;
        generate |= propagate & generate << 8;
        propagate &= propagate << 8;
        generate | propagate & generate << 16
    }

    /// Three addends as two: `a + b + c = sum + 2 * carry`.
    #[inline(always)]
    fn carry_save(a: u32, b: u32, c: u32) -> (u32, u32) {
        (a ^ b ^ c, a & b | (a ^ b) & c)
    }

    /// Five multiplexers, for the bits of `amount` from the highest down.
    #[inline(always)]
    fn barrel(mut word: u32, amount: u32, rotate: impl Fn(u32, u32) -> u32) -> u32 {
        word = Self::spread_top_bit(amount << 27).select(rotate(word, 16), word);
        word = Self::spread_top_bit(amount << 28).select(rotate(word, 8), word);
        word = Self::spread_top_bit(amount << 29).select(rotate(word, 4), word);
        word = Self::spread_top_bit(amount << 30).select(rotate(word, 2), word);
        Self::spread_top_bit(amount << 31).select(rotate(word, 1), word)
    }
}

impl Words for GateWords {
    type Word = u32;
    type Number = u32;

    #[inline(always)]
    fn to_number(&mut self, word: u32) -> u32 {
        word
    }

    #[inline(always)]
    fn to_word(&mut self, number: u32) -> u32 {
        number
    }

    #[inline(always)]
    fn constant(&mut self, value: u32) -> u32 {
        value
    }

    #[inline]
    fn add(&mut self, a: u32, b: u32) -> u32 {
        a ^ b ^ Self::carries(a & b, a ^ b) << 1
    }

    #[inline]
    fn sub(&mut self, a: u32, b: u32) -> u32 {
        !self.add(!a, b)
    }

    /// Horner's rule over the bits of `b`, with the sum in carry-save form.
    #[inline]
    fn mul(&mut self, a: u32, mut b: u32) -> u32 {
        let (mut sum, mut carry) = (0, 0);
        for _ in 0..32 {
            (sum, carry) = Self::carry_save(a & Self::spread_top_bit(b), sum << 1, carry << 2);
            // The barrier keeps unrolled shifts by one from merging into a variable shift.
            b = opaque(b << 1);
        }
        self.add(sum, carry << 1)
    }

    /// `x²` is the sum of `x_i 4^i (4 (x >> (i + 1)) + 1)`, which has half as many rows as a
    /// general product. What the rotation brings in at the top is shifted out again.
    #[inline]
    fn quadratic(&mut self, x: u32) -> u32 {
        let (mut sum, mut carry, mut rotated) = (0, 0, x.rotate_right(16));
        for _ in 0..16 {
            let row = (rotated << 2 | 1) & Self::spread_top_bit(rotated);
            (sum, carry) = Self::carry_save(row, sum << 2, carry << 3);
            rotated = opaque(rotated.rotate_left(1));
        }
        (sum, carry) = Self::carry_save(x, sum << 1, carry << 2);
        self.add(sum, carry << 1)
    }

    #[inline]
    fn rotl_by(&mut self, word: u32, amount: u32) -> u32 {
        Self::barrel(word, amount, inlined!(|word, by| word.rotate_left(by)))
    }

    #[inline]
    fn rotr_by(&mut self, word: u32, amount: u32) -> u32 {
        Self::barrel(word, amount, inlined!(|word, by| word.rotate_right(by)))
    }
}
