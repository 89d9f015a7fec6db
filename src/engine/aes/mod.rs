//! The AES instructions, and the choice among their widths at run time.

use super::{Register, Simd};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[path = "x86.rs"]
mod arch;

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
#[path = "armv8.rs"]
mod arch;

#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
)))]
mod arch {
    /// This target has no AES instructions.
    #[derive(Clone, Copy)]
    pub(crate) enum Instructions {}

    impl Instructions {
        #[inline(always)]
        pub fn detect() -> Option<Self> {
            None
        }

        pub fn name(self) -> &'static str {
            match self {}
        }

        pub fn run(self, _: impl super::AesKernel) {}

        pub fn run_narrow(self, _: impl super::AesKernel) {}
    }
}

pub(crate) use arch::Instructions;

/// The register that `A` works on.
pub(crate) type Lanes<A> = <<A as Aes>::Simd as Register>::Lanes;

/// AES rounds on each segment of a vector, and the proof that this processor has them.
///
/// With `DECRYPT`, they are the rounds of the equivalent inverse cipher.
pub(crate) trait Aes: Copy {
    type Simd: Simd;

    /// Whether the instructions add a key before their other steps, and not after. If so, an XOR
    /// before a round is free, and so is a key of zeros.
    const ADDS_KEY_FIRST: bool = false;

    fn simd(self) -> Self::Simd;

    /// ShiftRows, SubBytes, MixColumns, and then the key.
    fn round<const DECRYPT: bool>(self, state: Lanes<Self>, key: Lanes<Self>) -> Lanes<Self>;

    /// The same without MixColumns.
    fn last_round<const DECRYPT: bool>(self, state: Lanes<Self>, key: Lanes<Self>) -> Lanes<Self>;

    /// InvMixColumns.
    #[inline(always)]
    fn unmix_columns(self, state: Lanes<Self>) -> Lanes<Self> {
        let zero = self.simd().splat(0);
        self.round::<true>(self.last_round::<false>(state, zero), zero)
    }
}

/// Work for the AES instructions. Mark `run` `#[inline(always)]`.
pub(crate) trait AesKernel {
    fn run<A: Aes>(self, aes: A);
}
