//! PCLMULQDQ, and VPCLMULQDQ on 256-bit and 512-bit vectors.

use core::arch::asm;
use core::arch::x86_64::*;

use super::aes::{self, AesNi, Vaes, Vaes512};
use super::{AesInstructions, Avx2, Avx512, Backend, Ssse3, Xmm, Ymm, Zmm, backend};
use crate::simd::carryless::{Carryless, CarrylessKernel, JointKernel};
use crate::simd::{Permute, Simd};

/// The carry-less multipliers that this processor has and the build allows.
#[derive(Clone, Copy)]
pub(crate) struct Multipliers {
    narrow: Pclmul,
    wide: Option<Wide>,
}

#[derive(Clone, Copy)]
enum Wide {
    Vpclmul(Vpclmul),
    Vpclmul512(Vpclmul512),
}

impl Multipliers {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(has_narrow, "pclmulqdq");
        cpufeatures::new!(has_wide, "pclmulqdq", "vpclmulqdq");
        let (ssse3, wide) = match backend() {
            Backend::Portable => return None,
            Backend::Ssse3(simd) => (simd, None),
            Backend::Avx2(simd) => (simd.narrow(), Some(Wide::Vpclmul(Vpclmul(simd)))),
            Backend::Avx512(simd) => {
                let wide = match simd.extended() {
                    Some(_) => Wide::Vpclmul512(Vpclmul512(simd)),
                    None => Wide::Vpclmul(Vpclmul(simd.narrow())),
                };
                (simd.narrow().narrow(), Some(wide))
            }
        };
        let wide = wide.filter(|_| has_wide::get());
        has_narrow::get().then_some(Self { narrow: Pclmul(ssse3), wide })
    }

    /// Runs `kernel` on the widest registers.
    #[inline(always)]
    pub fn run(self, kernel: impl CarrylessKernel) {
        // SAFETY: each token proves that the processor has the instructions of its function.
        unsafe {
            match self.wide {
                Some(Wide::Vpclmul512(multiplier)) => enter_512(kernel, multiplier),
                Some(Wide::Vpclmul(multiplier)) => enter_256(kernel, multiplier),
                None => enter_128(kernel, self.narrow),
            }
        }
    }

    /// Runs `kernel` on registers of one segment.
    #[inline(always)]
    pub fn run_narrow(self, kernel: impl CarrylessKernel) {
        // SAFETY: as in `run`.
        unsafe { enter_128(kernel, self.narrow) }
    }

    /// Runs `kernel` on the widest registers that both kinds of instruction take.
    #[inline(always)]
    pub fn run_with(self, aes: AesInstructions, kernel: impl JointKernel) {
        // SAFETY: as in `run`, for each pair of tokens.
        unsafe {
            match (aes.wide, self.wide) {
                (Some(aes::Wide::Vaes512(aes)), Some(Wide::Vpclmul512(multiplier))) => {
                    enter_with_aes_512(kernel, aes, multiplier)
                }
                (Some(aes::Wide::Vaes(aes)), Some(Wide::Vpclmul(multiplier))) => {
                    enter_with_aes_256(kernel, aes, multiplier)
                }
                _ => enter_with_aes_128(kernel, aes.narrow, self.narrow),
            }
        }
    }
}

#[target_feature(enable = "pclmulqdq,ssse3")]
fn enter_128(kernel: impl CarrylessKernel, multiplier: Pclmul) {
    kernel.run(multiplier);
}

#[target_feature(enable = "pclmulqdq,vpclmulqdq,avx2")]
fn enter_256(kernel: impl CarrylessKernel, multiplier: Vpclmul) {
    kernel.run(multiplier);
}

#[target_feature(enable = "pclmulqdq,vpclmulqdq,avx512f,avx512bw,avx512vl")]
fn enter_512(kernel: impl CarrylessKernel, multiplier: Vpclmul512) {
    kernel.run(multiplier);
}

#[target_feature(enable = "aes,pclmulqdq,ssse3")]
fn enter_with_aes_128(kernel: impl JointKernel, aes: AesNi, multiplier: Pclmul) {
    kernel.run(aes, multiplier);
}

#[target_feature(enable = "aes,vaes,pclmulqdq,vpclmulqdq,avx2")]
fn enter_with_aes_256(kernel: impl JointKernel, aes: Vaes, multiplier: Vpclmul) {
    super::align_frame();
    kernel.run(aes, multiplier);
}

#[target_feature(enable = "aes,vaes,pclmulqdq,vpclmulqdq,avx512f,avx512bw,avx512vl")]
fn enter_with_aes_512(kernel: impl JointKernel, aes: Vaes512, multiplier: Vpclmul512) {
    kernel.run(aes, multiplier);
}

/// Implements both products with an intrinsic, and `in_order` for a class of registers.
macro_rules! products {
    ($vector:ident($raw:ty) in $register:ident, $feature:literal = $multiply:ident) => {
        #[inline(always)]
        fn multiply_low(self, a: $vector, b: $vector) -> $vector {
            // SAFETY: the token proves that the processor has this instruction.
            $vector(unsafe { $multiply::<0x00>(a.0, b.0) })
        }

        #[inline(always)]
        fn multiply_high(self, a: $vector, b: $vector) -> $vector {
            // SAFETY: the token proves that the processor has this instruction.
            $vector(unsafe { $multiply::<0x11>(a.0, b.0) })
        }

        #[inline(always)]
        fn in_order(self, value: $vector) -> $vector {
            #[inline]
            #[target_feature(enable = $feature)]
            fn in_order(mut value: $raw) -> $raw {
                // SAFETY: the template holds no instruction.
                unsafe { asm!("/* {0} */", inout($register) value, options(nomem, nostack, preserves_flags)) };
                value
            }
            // SAFETY: the token proves that the processor has these registers.
            $vector(unsafe { in_order(value.0) })
        }
    };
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

    products!(Xmm(__m128i) in xmm_reg, "ssse3" = _mm_clmulepi64_si128);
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

    products!(Ymm(__m256i) in ymm_reg, "avx2" = _mm256_clmulepi64_epi128);

    #[inline(always)]
    fn sum_segments(self, Ymm(segments): Ymm) -> Ymm {
        // SAFETY: the token proves that the processor has these instructions.
        Ymm(unsafe {
            let high = _mm256_extracti128_si256::<1>(segments);
            _mm256_zextsi128_si256(_mm_xor_si128(_mm256_castsi256_si128(segments), high))
        })
    }
}

/// The proof of pclmulqdq, vpclmulqdq and what [`Avx512`] proves.
#[derive(Clone, Copy)]
struct Vpclmul512(Avx512);

impl Carryless for Vpclmul512 {
    type Simd = Avx512;

    #[inline(always)]
    fn simd(self) -> Avx512 {
        self.0
    }

    products!(Zmm(__m512i) in zmm_reg, "avx512f" = _mm512_clmulepi64_epi128);

    #[inline(always)]
    fn sum_segments(self, Zmm(segments): Zmm) -> Zmm {
        // SAFETY: the token proves that the processor has these instructions.
        Zmm(unsafe {
            let (low, high) =
                (_mm512_castsi512_si256(segments), _mm512_extracti64x4_epi64::<1>(segments));
            _mm512_zextsi256_si512(Vpclmul(self.0.narrow()).sum_segments(Ymm(low) ^ Ymm(high)).0)
        })
    }
}
