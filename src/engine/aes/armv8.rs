//! The AES instructions of Armv8.

use core::arch::aarch64::*;

use super::{Aes, AesKernel};
use crate::engine::Register;
use crate::engine::simd::arch::{Neon, Quad};

/// The proof of aes and neon.
#[derive(Clone, Copy)]
pub(crate) struct Instructions(Neon);

impl Instructions {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(has_aes, "aes");
        Neon::detect().filter(|_| has_aes::get()).map(Self)
    }

    pub fn name(self) -> &'static str {
        "armv8-aes"
    }

    #[inline(always)]
    pub fn run(self, kernel: impl AesKernel) {
        #[target_feature(enable = "aes")]
        fn enter(kernel: impl AesKernel, aes: Instructions) {
            kernel.run(aes);
        }
        // SAFETY: the token proves that the processor has these instructions.
        unsafe { enter(kernel, self) }
    }

    #[inline(always)]
    pub fn run_narrow(self, kernel: impl AesKernel) {
        self.run(kernel);
    }
}

/// The instructions get a key of zeros, and the compiler moves a preceding XOR into its place.
impl Aes for Instructions {
    type Simd = Neon;
    const ADDS_KEY_FIRST: bool = true;

    #[inline(always)]
    fn simd(self) -> Neon {
        self.0
    }

    #[inline(always)]
    fn round<const DECRYPT: bool>(self, state: Quad, key: Quad) -> Quad {
        let state = self.last_round::<DECRYPT>(state, self.0.splat(0));
        // SAFETY: the token proves that the processor has these instructions.
        key ^ Quad(unsafe { mix_columns::<DECRYPT>(state.0) })
    }

    #[inline(always)]
    fn last_round<const DECRYPT: bool>(self, Quad(state): Quad, key: Quad) -> Quad {
        let Quad(zero) = self.0.splat(0);
        // SAFETY: the token proves that the processor has these instructions.
        key ^ Quad(unsafe { shift_and_substitute::<DECRYPT>(state, zero) })
    }

    #[inline(always)]
    fn unmix_columns(self, state: Quad) -> Quad {
        // SAFETY: the token proves that the processor has this instruction.
        Quad(unsafe { mix_columns::<true>(state.0) })
    }
}

// These intrinsics may be called only from functions that have their feature.

#[inline]
#[target_feature(enable = "aes")]
fn shift_and_substitute<const DECRYPT: bool>(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    if DECRYPT { vaesdq_u8(state, key) } else { vaeseq_u8(state, key) }
}

#[inline]
#[target_feature(enable = "aes")]
fn mix_columns<const DECRYPT: bool>(state: uint8x16_t) -> uint8x16_t {
    if DECRYPT { vaesimcq_u8(state) } else { vaesmcq_u8(state) }
}
