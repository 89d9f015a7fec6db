//! AES-NI.

use core::arch::x86_64::*;

use super::{Aes, AesKernel};
use crate::engine::Simd;
use crate::engine::simd::arch::{Backend, Ssse3, Xmm, backend};

/// The AES instructions that this processor has and the build allows.
#[derive(Clone, Copy)]
pub(crate) struct Instructions(AesNi);

impl Instructions {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(has_aes, "aes");
        let ssse3 = match backend() {
            Backend::Portable => return None,
            Backend::Ssse3(simd) => simd,
            Backend::Avx2(simd) => simd.narrow(),
            Backend::Avx512(simd) => simd.narrow().narrow(),
        };
        has_aes::get().then_some(Self(AesNi(ssse3)))
    }

    pub fn name(self) -> &'static str {
        "aes-ni"
    }

    /// Runs `kernel` on the widest registers.
    #[inline(always)]
    pub fn run(self, kernel: impl AesKernel) {
        self.run_narrow(kernel);
    }

    /// Runs `kernel` on registers of one segment.
    #[inline(always)]
    pub fn run_narrow(self, kernel: impl AesKernel) {
        #[target_feature(enable = "aes,ssse3")]
        fn enter(kernel: impl AesKernel, aes: AesNi) {
            kernel.run(aes);
        }
        // SAFETY: the token proves that the processor has these instructions.
        unsafe { enter(kernel, self.0) }
    }
}

/// Implements a round with an intrinsic for each direction.
macro_rules! round {
    ($method:ident($vector:ident) = $encrypt:ident, $decrypt:ident) => {
        #[inline(always)]
        fn $method<const DECRYPT: bool>(self, state: $vector, key: $vector) -> $vector {
            // SAFETY: the token proves that the processor has these instructions.
            $vector(unsafe {
                if DECRYPT { $decrypt(state.0, key.0) } else { $encrypt(state.0, key.0) }
            })
        }
    };
}

/// The proof of aes and ssse3.
#[derive(Clone, Copy)]
struct AesNi(Ssse3);

impl Aes for AesNi {
    type Simd = Ssse3;

    #[inline(always)]
    fn simd(self) -> Ssse3 {
        self.0
    }

    round!(round(Xmm) = _mm_aesenc_si128, _mm_aesdec_si128);
    round!(last_round(Xmm) = _mm_aesenclast_si128, _mm_aesdeclast_si128);

    #[inline(always)]
    fn unmix_columns(self, state: Xmm) -> Xmm {
        // SAFETY: the token proves that the processor has this instruction.
        Xmm(unsafe { _mm_aesimc_si128(state.0) })
    }
}
