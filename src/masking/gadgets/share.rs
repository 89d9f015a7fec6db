//! One share of a word: what the gadgets compute on.

use core::ops::{BitAnd, BitOr, BitXor};

use rand_core::CryptoRng;

use crate::low::compiler::{generate, opaque};
use crate::words::Word;

/// A share, with the operations whose results an attacker may probe.
///
/// On `u32` and on vectors each operation of two shares passes through a barrier, so that the
/// compiler keeps the order of evaluation on which a gadget's security rests. The tests record
/// each result on words of a few bits instead.
pub(crate) trait Share: Copy {
    /// What [`map`](Self::map) computes on. Its operators have no barriers.
    type Bare: Word
        + BitOr<Output = Self::Bare>
        + BitAnd<u32, Output = Self::Bare>
        + BitXor<u32, Output = Self::Bare>;

    const BITS: u32;

    /// The distances of the two-share adder's carry tree.
    const CARRY_STEPS: [u32; 5] = [1, 2, 4, 8, 16];

    /// The most shares for which the shortest gadgets are inlined.
    const INLINED_SHARES: usize = 2;

    /// A public value. Only a vector has a use for `self`, which proves its instructions.
    fn constant(self, value: u32) -> Self;

    /// Calls `f` where this share's instructions may be used. A gadget that is not inlined
    /// starts here.
    #[inline(always)]
    fn enter<T>(self, f: impl FnOnce() -> T) -> T {
        f()
    }

    /// An item for each of `N` shares. Wrap the closure in `inlined!`.
    #[inline(always)]
    fn each<T: Copy, const N: usize>(f: impl FnMut(usize) -> T) -> [T; N] {
        generate(f)
    }

    fn xor(self, other: Self) -> Self;

    fn and(self, other: Self) -> Self;

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    fn add(self, other: Self) -> Self;

    fn sub(self, other: Self) -> Self;

    fn mul(self, other: Self) -> Self;

    fn rotl_by(self, amount: Self) -> Self;

    fn rotr_by(self, amount: Self) -> Self;

    /// All ones if bit `index` is set, else zero.
    fn spread(self, index: u32) -> Self;

    /// Applies a public function to this one share. Its result tells no more than its operand.
    fn map(self, f: impl FnOnce(Self::Bare) -> Self::Bare) -> Self;
}

impl Share for u32 {
    type Bare = u32;

    const BITS: u32 = 32;

    #[inline(always)]
    fn constant(self, value: u32) -> u32 {
        value
    }

    #[inline(always)]
    fn xor(self, other: u32) -> u32 {
        opaque(self ^ other)
    }

    #[inline(always)]
    fn and(self, other: u32) -> u32 {
        opaque(self & other)
    }

    #[inline(always)]
    fn and_not(self, other: u32) -> u32 {
        opaque(self & !other)
    }

    #[inline(always)]
    fn add(self, other: u32) -> u32 {
        opaque(self.wrapping_add(other))
    }

    #[inline(always)]
    fn sub(self, other: u32) -> u32 {
        opaque(self.wrapping_sub(other))
    }

    #[inline(always)]
    fn mul(self, other: u32) -> u32 {
        opaque(self.wrapping_mul(other))
    }

    #[inline(always)]
    fn rotl_by(self, amount: u32) -> u32 {
        opaque(self.rotate_left(amount))
    }

    #[inline(always)]
    fn rotr_by(self, amount: u32) -> u32 {
        opaque(self.rotate_right(amount))
    }

    #[inline(always)]
    fn spread(self, index: u32) -> u32 {
        opaque(((self << (31 - index)) as i32 >> 31) as u32)
    }

    #[inline(always)]
    fn map(self, f: impl FnOnce(u32) -> u32) -> u32 {
        f(self)
    }
}

/// A source of fresh masks.
pub(crate) trait Random<W> {
    fn draw(&mut self) -> W;

    /// Says that up to this many draws follow with no call between them. It is only a hint.
    #[inline(always)]
    fn expect(&mut self, _draws: usize) {}
}

impl<R: CryptoRng> Random<u32> for R {
    #[inline(always)]
    fn draw(&mut self) -> u32 {
        self.next_u32()
    }
}
