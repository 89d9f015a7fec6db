//! AES-NI, and VAES on 256-bit vectors.

use core::arch::x86_64::*;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Avx2, Backend, Ssse3, Xmm, Ymm, backend};
use crate::direction::{Direction, Encrypt};
use crate::engine::aes::{Aes, AesKernel};
use crate::engine::{Register, Simd, Vector};

/// The AES instructions that this processor has and the build allows.
#[derive(Clone, Copy)]
pub(crate) struct AesInstructions {
    narrow: AesNi,
    wide: Option<Vaes>,
}

impl AesInstructions {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(has_aes, "aes");
        let (ssse3, avx2) = match backend() {
            Backend::Portable => return None,
            Backend::Ssse3(simd) => (simd, None),
            Backend::Avx2(simd) => (simd.narrow(), Some(simd)),
            Backend::Avx512(simd) => (simd.narrow().narrow(), Some(simd.narrow())),
        };
        has_aes::get().then(|| Self { narrow: AesNi(ssse3), wide: avx2.and_then(Vaes::detect) })
    }

    pub fn name(self) -> &'static str {
        if self.wide.is_some() { "vaes" } else { "aes-ni" }
    }

    /// Runs `kernel` on the widest registers.
    #[inline(always)]
    pub fn run(self, kernel: impl AesKernel) {
        #[target_feature(enable = "aes,vaes,avx2")]
        fn enter(kernel: impl AesKernel, aes: Vaes) {
            kernel.run(aes);
        }
        match self.wide {
            // SAFETY: the token proves that the processor has these instructions.
            Some(aes) => unsafe { enter(kernel, aes) },
            None => self.run_narrow(kernel),
        }
    }

    /// Runs `kernel` on registers of one segment.
    #[inline(always)]
    pub fn run_narrow(self, kernel: impl AesKernel) {
        #[target_feature(enable = "aes,ssse3")]
        fn enter(kernel: impl AesKernel, aes: AesNi) {
            kernel.run(aes);
        }
        // SAFETY: the token proves that the processor has these instructions.
        unsafe { enter(kernel, self.narrow) }
    }
}

/// Implements a round with an intrinsic for each direction.
macro_rules! round {
    ($method:ident($vector:ident) = $encrypt:ident, $decrypt:ident) => {
        #[inline(always)]
        fn $method<D: Direction>(self, state: $vector, key: $vector) -> $vector {
            // SAFETY: the token proves that the processor has these instructions.
            $vector(unsafe {
                if D::DECRYPTS { $decrypt(state.0, key.0) } else { $encrypt(state.0, key.0) }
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

/// The proof of aes, vaes and avx2.
#[derive(Clone, Copy)]
struct Vaes(Avx2);

impl Vaes {
    #[inline]
    fn detect(simd: Avx2) -> Option<Self> {
        static CHECKED: AtomicBool = AtomicBool::new(false);
        cpufeatures::new!(has_vaes, "aes", "vaes");
        if !has_vaes::get() {
            return None;
        }
        if !CHECKED.load(Relaxed) {
            // SAFETY: the processor has these instructions.
            unsafe { Self(simd).keeps_segments_apart() }.then_some(())?;
            CHECKED.store(true, Relaxed);
        }
        Some(Self(simd))
    }

    /// QEMU 7.2 reports VAES, but computes both segments from the first one's state.
    #[cold]
    #[target_feature(enable = "aes,vaes,avx2")]
    fn keeps_segments_apart(self) -> bool {
        let mut blocks = [[0; 16], [1; 16]];
        let state = self.0.load(&blocks).opaque();
        self.round::<Encrypt>(state, self.0.splat(0)).store(&mut blocks);
        blocks[0] != blocks[1]
    }
}

impl Aes for Vaes {
    type Simd = Avx2;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        self.0
    }

    round!(round(Ymm) = _mm256_aesenc_epi128, _mm256_aesdec_epi128);
    round!(last_round(Ymm) = _mm256_aesenclast_epi128, _mm256_aesdeclast_epi128);
}
