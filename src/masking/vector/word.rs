//! The vector forms of `Boolean` and `Arithmetic`.

use core::ops::{BitXor, Not};

use super::Lanes;
use crate::masking::Share;
use crate::masking::gadgets::{linear, xor};
use crate::simd::Simd;
use crate::words::Word;

/// A register of words, or one bit plane, in `N` Boolean shares.
#[derive(Clone, Copy)]
pub(crate) struct VectorWord<S: Simd, const N: usize>(pub [Lanes<S>; N]);

/// A register of words in `N` arithmetic shares.
#[derive(Clone, Copy)]
pub(crate) struct VectorNumber<S: Simd, const N: usize>(pub [Lanes<S>; N]);

impl<S: Simd, const N: usize> VectorWord<S, N> {
    #[inline(always)]
    fn simd(&self) -> S {
        self.0[0].simd
    }

    /// Reveals the value. Refresh it first.
    #[inline(always)]
    pub(super) fn unmask(self) -> S::Lanes {
        let mut sum = self.0[0];
        for i in 1..N {
            sum = sum.xor(self.0[i]);
        }
        sum.bits
    }
}

impl<S: Simd, const N: usize> BitXor for VectorWord<S, N> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.simd().compile_once(inlined!(|| Self(xor(self.0, other.0))))
    }
}

impl<S: Simd, const N: usize> Not for VectorWord<S, N> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        self.0[0] = !self.0[0];
        self
    }
}

impl<S: Simd, const N: usize> Word for VectorWord<S, N> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.simd()
            .compile_once(inlined!(|| Self(linear(self.0, inlined!(|share| share.shl(distance))))))
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self.simd()
            .compile_once(inlined!(|| Self(linear(self.0, inlined!(|share| share.shr(distance))))))
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.simd()
            .compile_once(inlined!(|| Self(linear(self.0, inlined!(|share| share.rotl(distance))))))
    }
}

/// Applies a map that is linear over XOR to one whole share after another.
#[inline(always)]
pub(crate) fn share_by_share<S: Simd, const N: usize, const LEN: usize>(
    words: &mut [VectorWord<S, N>; LEN],
    map: impl Fn(&mut [S::Lanes; LEN]),
) {
    for share in 0..N {
        let mut registers = generate!(|i| words[i].0[share].bits);
        map(&mut registers);
        for (word, &bits) in words.iter_mut().zip(&registers) {
            word.0[share].bits = bits;
        }
    }
}
