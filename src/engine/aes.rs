//! The AES instructions.

use super::{Register, Simd};
use crate::direction::{Decrypt, Direction, Encrypt};

/// The register that `A` works on.
pub(crate) type Lanes<A> = <<A as Aes>::Simd as Register>::Lanes;

/// AES rounds on each segment of a vector, and the proof that this processor has them.
///
/// To decrypt, they are the rounds of the equivalent inverse cipher.
pub(crate) trait Aes: Copy {
    type Simd: Simd;

    /// Whether the instructions add a key before their other steps, and not after. If so, an XOR
    /// before a round is free, and so is a key of zeros.
    const ADDS_KEY_FIRST: bool = false;

    fn simd(self) -> Self::Simd;

    /// ShiftRows, SubBytes, MixColumns, and then the key.
    fn round<D: Direction>(self, state: Lanes<Self>, key: Lanes<Self>) -> Lanes<Self>;

    /// The same without MixColumns.
    fn last_round<D: Direction>(self, state: Lanes<Self>, key: Lanes<Self>) -> Lanes<Self>;

    /// InvMixColumns.
    #[inline(always)]
    fn unmix_columns(self, state: Lanes<Self>) -> Lanes<Self> {
        let zero = self.simd().splat(0);
        self.round::<Decrypt>(self.last_round::<Encrypt>(state, zero), zero)
    }
}

/// Work for the AES instructions. Mark `run` `#[inline(always)]`.
pub(crate) trait AesKernel {
    fn run<A: Aes>(self, aes: A);
}
