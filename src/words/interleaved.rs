//! The words of several blocks, whose rounds are interleaved.

use core::ops::{BitXor, Not};

use super::Word;

/// `N` words or registers that act as one.
#[derive(Clone, Copy)]
pub(crate) struct Interleaved<W, const N: usize>(pub [W; N]);

impl<W: Word, const N: usize> Interleaved<W, N> {
    /// Separates the first and the second word of each pair.
    #[inline(always)]
    pub fn unzip(pairs: [[W; 2]; N]) -> [Self; 2] {
        generate!(|half| { Self(generate!(|i| pairs[i][half])) })
    }

    /// Combines the items of two, pair by pair.
    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(W, W) -> W) -> Self {
        Self(generate!(|i| f(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn map(self, f: impl Fn(W) -> W) -> Self {
        Self(generate!(|i| f(self.0[i])))
    }
}

impl<W: Word, const N: usize> BitXor for Interleaved<W, N> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(generate!(|i| self.0[i] ^ other.0[i]))
    }
}

impl<W: Word, const N: usize> Not for Interleaved<W, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(inlined!(|w| !w))
    }
}

impl<W: Word, const N: usize> Word for Interleaved<W, N> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.map(inlined!(|w| w.shl(distance)))
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self.map(inlined!(|w| w.shr(distance)))
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.map(inlined!(|w| w.rotl(distance)))
    }
}
