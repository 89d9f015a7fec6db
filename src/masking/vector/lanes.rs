//! One share in a vector register.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::low::compiler::generate_unrolled;
use crate::masking::Share;
use crate::simd::{Simd, Vector};
use crate::words::{Alu, Word};

/// The same share of many words. As on `u32`, the methods of [`Share`] end in a barrier and the
/// operators do not, so those are only for values that come from one share.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd> {
    pub simd: S,
    pub bits: S::Lanes,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn with(self, bits: S::Lanes) -> Self {
        Self { simd: self.simd, bits }
    }

    /// The result of a gate, behind a barrier.
    #[inline(always)]
    pub fn gate(self, bits: S::Lanes) -> Self {
        self.with(bits.opaque())
    }

    /// [`gate`](Self::gate), for the gates that kernels have thousands of.
    #[inline(always)]
    fn gate_of(self, bits: impl FnOnce() -> S::Lanes) -> Self {
        self.simd.compile_once(inlined!(move || self.gate(bits())))
    }
}

impl<S: Simd> Share for Lanes<S> {
    type Bare = Self;

    const BITS: u32 = 32;
    const INLINED_SHARES: usize = 3;

    #[inline(always)]
    fn constant(self, value: u32) -> Self {
        self.with(self.simd.splat(value))
    }

    #[inline(always)]
    fn enter<T>(self, f: impl FnOnce() -> T) -> T {
        self.simd.enter(f)
    }

    #[inline(always)]
    fn each<T: Copy, const N: usize>(f: impl FnMut(usize) -> T) -> [T; N] {
        generate_unrolled(f)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.gate_of(inlined!(|| self.bits ^ other.bits))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.gate_of(inlined!(|| self.bits & other.bits))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self.gate_of(inlined!(|| self.bits & !other.bits))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.gate_of(inlined!(|| self.bits.add(other.bits)))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.gate_of(inlined!(|| self.bits.sub(other.bits)))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.gate_of(inlined!(|| self.bits.mul(other.bits)))
    }

    #[inline(always)]
    fn rotl_by(self, amount: Self) -> Self {
        self.gate_of(inlined!(|| self.bits.rotl_by(amount.bits)))
    }

    #[inline(always)]
    fn rotr_by(self, amount: Self) -> Self {
        self.gate_of(inlined!(|| self.bits.rotr_by(amount.bits)))
    }

    #[inline(always)]
    fn spread(self, index: u32) -> Self {
        self.gate(self.simd.splat(0).sub(self.bits.shl(31 - index).shr(31)))
    }

    #[inline(always)]
    fn map(self, f: impl FnOnce(Self) -> Self) -> Self {
        f(self)
    }
}

impl<S: Simd> BitXor for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.with(self.bits ^ other.bits)
    }
}

impl<S: Simd> BitAnd for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.with(self.bits & other.bits)
    }
}

impl<S: Simd> BitOr for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.with(self.bits | other.bits)
    }
}

impl<S: Simd> BitXor<u32> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, public: u32) -> Self {
        self ^ self.constant(public)
    }
}

impl<S: Simd> BitAnd<u32> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, public: u32) -> Self {
        self & self.constant(public)
    }
}

impl<S: Simd> Not for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.with(!self.bits)
    }
}

impl<S: Simd> Word for Lanes<S> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.with(self.bits.shl(distance))
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self.with(self.bits.shr(distance))
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.with(self.bits.rotl(distance))
    }
}
