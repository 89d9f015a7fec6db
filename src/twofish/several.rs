//! The words of several blocks, whose rounds are interleaved.

use core::ops::{BitXor, Not};

use crate::engine::{Word, generate};

/// `N` words or registers that act as one.
#[derive(Clone, Copy)]
pub(super) struct Several<W, const N: usize>(pub [W; N]);

impl<W: Word, const N: usize> Several<W, N> {
    /// Separates the first and the second word of each pair.
    #[inline(always)]
    pub fn unzip(pairs: [[W; 2]; N]) -> [Self; 2] {
        generate(
            #[inline(always)]
            |half| {
                Self(generate(
                    #[inline(always)]
                    |i| pairs[i][half],
                ))
            },
        )
    }

    #[inline(always)]
    fn map(self, f: impl Fn(W) -> W) -> Self {
        Self(generate(
            #[inline(always)]
            |i| f(self.0[i]),
        ))
    }
}

impl<W: Word, const N: usize> BitXor for Several<W, N> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(generate(
            #[inline(always)]
            |i| self.0[i] ^ other.0[i],
        ))
    }
}

impl<W: Word, const N: usize> Not for Several<W, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(
            #[inline(always)]
            |w| !w,
        )
    }
}

impl<W: Word, const N: usize> Word for Several<W, N> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.map(
            #[inline(always)]
            |w| w.shl(distance),
        )
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self.map(
            #[inline(always)]
            |w| w.shr(distance),
        )
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.map(
            #[inline(always)]
            |w| w.rotl(distance),
        )
    }
}
