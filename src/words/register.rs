//! Registers that hold one word of each of several blocks.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Bits, Block, Word, read_words, write_words};
use crate::low::compiler::opaque;

/// A kind of register, and the proof that this processor has it.
pub(crate) trait Register: Copy {
    type Lanes: Word + Bits;

    /// The number of 32-bit lanes, and so of blocks in four registers.
    const LANES: usize;

    fn splat(self, word: u32) -> Self::Lanes;

    /// Spreads the first `LANES` blocks over four registers, word `i` of each in register `i`.
    /// Missing blocks read as zeros. Which block is in which lane is left open.
    fn load_words(self, blocks: &[Block]) -> [Self::Lanes; 4];

    /// The inverse of `load_words`. Missing blocks are not written.
    fn store_words(self, words: [Self::Lanes; 4], blocks: &mut [Block]);

    /// Calls `f` in a function of its own that may use this register's instructions.
    /// Wrap the closure in `inlined!`.
    fn enter<T>(self, f: impl FnOnce() -> T) -> T;
}

/// A `u32`.
#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl Register for Scalar {
    type Lanes = u32;
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(self, word: u32) -> u32 {
        word
    }

    #[inline(always)]
    fn load_words(self, blocks: &[Block]) -> [u32; 4] {
        blocks.first().map_or([0; 4], read_words)
    }

    #[inline(always)]
    fn store_words(self, words: [u32; 4], blocks: &mut [Block]) {
        if let Some(block) = blocks.first_mut() {
            write_words(words, block);
        }
    }

    #[inline(never)]
    fn enter<T>(self, f: impl FnOnce() -> T) -> T {
        f()
    }
}

/// The widest general-purpose register.
#[cfg(target_pointer_width = "64")]
pub(crate) use self::Double as Portable;
#[cfg(not(target_pointer_width = "64"))]
pub(crate) use self::Scalar as Portable;

/// A `u64`, used as two lanes.
#[derive(Clone, Copy)]
pub(crate) struct Double;

/// Two words in a `u64`.
#[derive(Clone, Copy)]
pub(crate) struct Pair(u64);

impl Pair {
    #[inline(always)]
    fn new(low: u32, high: u32) -> Self {
        Self(u64::from(low) | u64::from(high) << 32)
    }
}

impl Register for Double {
    type Lanes = Pair;
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(self, word: u32) -> Pair {
        // Without the barrier this may become a multiplication by 2^32 + 1.
        Pair::new(word, opaque(word))
    }

    #[inline(always)]
    fn load_words(self, blocks: &[Block]) -> [Pair; 4] {
        let low = Scalar.load_words(blocks);
        let high = Scalar.load_words(blocks.get(1..).unwrap_or_default());
        generate!(|i| Pair::new(low[i], high[i]))
    }

    #[inline(always)]
    fn store_words(self, words: [Pair; 4], blocks: &mut [Block]) {
        Scalar.store_words(generate!(|i| words[i].0 as u32), blocks);
        let high = generate!(|i| (words[i].0 >> 32) as u32);
        Scalar.store_words(high, blocks.get_mut(1..).unwrap_or_default());
    }

    #[inline(never)]
    fn enter<T>(self, f: impl FnOnce() -> T) -> T {
        f()
    }
}

impl Word for Pair {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        Self(self.0 << distance) & Self::new(!0 << distance, !0 << distance)
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        Self(self.0 >> distance) & Self::new(!0 >> distance, !0 >> distance)
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.shl(distance) | self.shr((32 - distance) % 32)
    }
}

impl BitXor for Pair {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitAnd for Pair {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Pair {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Pair {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
