//! PCLMULQDQ, and VPCLMULQDQ on 256-bit vectors. Processors with AVX-512 use those too.

use core::arch::asm;
use core::arch::x86_64::*;

use super::aes::{AesNi, Vaes};
use super::{AesInstructions, Avx2, Backend, Ssse3, Xmm, Ymm, backend};
use crate::simd::Simd;
use crate::simd::carryless::{Carryless, CarrylessKernel, JointKernel};

/// The carry-less multipliers that this processor has and the build allows.
#[derive(Clone, Copy)]
pub(crate) struct Multipliers {
    narrow: Pclmul,
    wide: Option<Vpclmul>,
}

impl Multipliers {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(has_narrow, "pclmulqdq");
        cpufeatures::new!(has_wide, "pclmulqdq", "vpclmulqdq");
        let (ssse3, avx2) = match backend() {
            Backend::Portable => return None,
            Backend::Ssse3(simd) => (simd, None),
            Backend::Avx2(simd) => (simd.narrow(), Some(simd)),
            Backend::Avx512(simd) => (simd.narrow().narrow(), Some(simd.narrow())),
        };
        let wide = avx2.filter(|_| has_wide::get()).map(Vpclmul);
        has_narrow::get().then_some(Self { narrow: Pclmul(ssse3), wide })
    }

    /// Runs `kernel` on the widest registers.
    #[inline(always)]
    pub fn run(self, kernel: impl CarrylessKernel) {
        #[target_feature(enable = "pclmulqdq,vpclmulqdq,avx2")]
        fn enter(kernel: impl CarrylessKernel, multiplier: Vpclmul) {
            kernel.run(multiplier);
        }

        match self.wide {
            // SAFETY: the token proves that the processor has these instructions.
            Some(multiplier) => unsafe { enter(kernel, multiplier) },
            None => self.run_narrow(kernel),
        }
    }

    /// Runs `kernel` on registers of one segment.
    #[inline(always)]
    pub fn run_narrow(self, kernel: impl CarrylessKernel) {
        #[target_feature(enable = "pclmulqdq,ssse3")]
        fn enter(kernel: impl CarrylessKernel, multiplier: Pclmul) {
            kernel.run(multiplier);
        }
        // SAFETY: the token proves that the processor has these instructions.
        unsafe { enter(kernel, self.narrow) }
    }

    /// Runs `kernel` on the widest registers that both kinds of instruction take.
    #[inline(always)]
    pub fn run_with(self, aes: AesInstructions, kernel: impl JointKernel) {
        #[target_feature(enable = "aes,vaes,pclmulqdq,vpclmulqdq,avx2")]
        fn enter(kernel: impl JointKernel, aes: Vaes, multiplier: Vpclmul) {
            super::align_frame();
            kernel.run(aes, multiplier);
        }

        #[target_feature(enable = "aes,pclmulqdq,ssse3")]
        fn enter_narrow(kernel: impl JointKernel, aes: AesNi, multiplier: Pclmul) {
            kernel.run(aes, multiplier);
        }

        match (aes.up_to_256(), self.wide) {
            // SAFETY: the tokens prove that the processor has these instructions.
            ((_, Some(aes)), Some(multiplier)) => unsafe { enter(kernel, aes, multiplier) },
            // SAFETY: the same.
            ((aes, _), _) => unsafe { enter_narrow(kernel, aes, self.narrow) },
        }
    }
}

/// The proof of pclmulqdq and ssse3.
#[derive(Clone, Copy)]
struct Pclmul(Ssse3);

impl Carryless for Pclmul {
    type Simd = Ssse3;

    #[inline(always)]
    fn simd(self) -> Ssse3 {
        self.0
    }

    #[inline(always)]
    fn multiply_low(self, Xmm(a): Xmm, Xmm(b): Xmm) -> Xmm {
        // SAFETY: the token proves that the processor has this instruction.
        Xmm(unsafe { _mm_clmulepi64_si128::<0x00>(a, b) })
    }

    #[inline(always)]
    fn multiply_high(self, Xmm(a): Xmm, Xmm(b): Xmm) -> Xmm {
        // SAFETY: the token proves that the processor has this instruction.
        Xmm(unsafe { _mm_clmulepi64_si128::<0x11>(a, b) })
    }

    #[inline(always)]
    fn in_order(self, Xmm(mut value): Xmm) -> Xmm {
        // SAFETY: the template holds no instruction.
        unsafe {
            asm!("/* {0} */", inout(xmm_reg) value, options(nomem, nostack, preserves_flags))
        };
        Xmm(value)
    }
}

/// The proof of pclmulqdq, vpclmulqdq and avx2.
#[derive(Clone, Copy)]
struct Vpclmul(Avx2);

impl Carryless for Vpclmul {
    type Simd = Avx2;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn multiply_low(self, Ymm(a): Ymm, Ymm(b): Ymm) -> Ymm {
        // SAFETY: the token proves that the processor has this instruction.
        Ymm(unsafe { _mm256_clmulepi64_epi128::<0x00>(a, b) })
    }

    #[inline(always)]
    fn multiply_high(self, Ymm(a): Ymm, Ymm(b): Ymm) -> Ymm {
        // SAFETY: the token proves that the processor has this instruction.
        Ymm(unsafe { _mm256_clmulepi64_epi128::<0x11>(a, b) })
    }

    #[inline(always)]
    fn in_order(self, Ymm(value): Ymm) -> Ymm {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn in_order(mut value: __m256i) -> __m256i {
            // SAFETY: the template holds no instruction.
            unsafe {
                asm!("/* {0} */", inout(ymm_reg) value, options(nomem, nostack, preserves_flags))
            };
            value
        }
        // SAFETY: the token proves that the processor has these registers.
        Ymm(unsafe { in_order(value) })
    }

    #[inline(always)]
    fn sum_segments(self, Ymm(segments): Ymm) -> Ymm {
        // SAFETY: the token proves that the processor has these instructions.
        Ymm(unsafe {
            let high = _mm256_extracti128_si256::<1>(segments);
            _mm256_zextsi128_si256(_mm_xor_si128(_mm256_castsi256_si128(segments), high))
        })
    }
}
