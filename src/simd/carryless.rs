//! The instructions that multiply polynomials over GF(2).

use super::Simd;
use super::aes::Aes;
pub(crate) use crate::low::arch::Multipliers;
use crate::words::Register;

/// The register that `M` works on.
pub(crate) type Lanes<M> = <<M as Carryless>::Simd as Register>::Lanes;

/// Carry-less products in each segment of a vector, and the proof that this processor has them.
pub(crate) trait Carryless: Copy {
    type Simd: Simd;

    fn simd(self) -> Self::Simd;

    /// The 128-bit products of the segments' low halves.
    fn multiply_low(self, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self>;

    /// The same for the high halves.
    fn multiply_high(self, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self>;

    /// Hides the value from the optimiser, and keeps its place among other such barriers. Without
    /// them the compiler puts off the XORs of a sum, and parts the products from the AES rounds.
    fn in_order(self, value: Lanes<Self>) -> Lanes<Self>;

    /// The XOR of all segments in the first, and zeros in the others.
    #[inline(always)]
    fn sum_segments(self, segments: Lanes<Self>) -> Lanes<Self> {
        const { assert!(Self::Simd::SEGMENTS == 1) };
        segments
    }
}

/// Work for the multipliers. Mark `run` `#[inline(always)]`.
pub(crate) trait CarrylessKernel {
    fn run<M: Carryless>(self, multiplier: M);
}

/// The same for the multipliers and the AES instructions together.
pub(crate) trait JointKernel {
    fn run<A: Aes, M: Carryless<Simd = A::Simd>>(self, aes: A, multiplier: M);
}
