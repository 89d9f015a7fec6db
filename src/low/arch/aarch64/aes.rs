//! The AES instructions of Armv8.

use core::arch::aarch64::*;
use core::mem::transmute;

use super::neon::{Neon, Quad};
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::simd::aes::{Aes, AesKernel, Keys, run_rounds};
use crate::words::{Block, Register};

/// The proof of aes and neon.
#[derive(Clone, Copy)]
pub(crate) struct AesInstructions(Neon);

impl AesInstructions {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(has_aes, "aes");
        Neon::detect().filter(|_| has_aes::get()).map(Self)
    }

    pub fn name(self) -> &'static str {
        "armv8-aes"
    }

    pub fn lag_far_behind_vectors(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn run(self, kernel: impl AesKernel) {
        #[target_feature(enable = "aes")]
        fn enter(kernel: impl AesKernel, aes: AesInstructions) {
            kernel.run(aes);
        }
        // SAFETY: the token proves that the processor has these instructions.
        unsafe { enter(kernel, self) }
    }

    #[inline(always)]
    pub fn run_narrow(self, kernel: impl AesKernel) {
        self.run(kernel);
    }

    /// See [`RoundKeys::crypt_block`](crate::simd::aes::RoundKeys::crypt_block).
    #[inline(always)]
    #[allow(improper_ctypes_definitions, reason = "only Rust calls them")]
    pub fn crypt_block<D: Direction>(self, keys: &Keys, rounds: usize, block: Block) -> Block {
        // Rust's own calling convention passes vectors in memory.
        #[target_feature(enable = "aes")]
        extern "C" fn encrypt(
            aes: AesInstructions,
            keys: &Keys,
            rounds: usize,
            x: uint8x16_t,
        ) -> uint8x16_t {
            let mut state = [Quad(x)];
            run_rounds::<_, Encrypt, 1>(aes, keys, rounds, &mut state);
            state[0].0
        }

        #[target_feature(enable = "aes")]
        extern "C" fn decrypt(
            aes: AesInstructions,
            keys: &Keys,
            rounds: usize,
            x: uint8x16_t,
        ) -> uint8x16_t {
            let mut state = [Quad(x)];
            run_rounds::<_, Decrypt, 1>(aes, keys, rounds, &mut state);
            state[0].0
        }

        // SAFETY: the token proves the instructions, and any 16 bytes are valid as either type.
        unsafe {
            let x = transmute::<Block, uint8x16_t>(block);
            let x = if D::DECRYPTS {
                decrypt(self, keys, rounds, x)
            } else {
                encrypt(self, keys, rounds, x)
            };
            transmute::<uint8x16_t, Block>(x)
        }
    }
}

/// The instructions get a key of zeros, and the compiler moves a preceding XOR into its place.
impl Aes for AesInstructions {
    type Simd = Neon;
    const ADDS_KEY_FIRST: bool = true;

    #[inline(always)]
    fn simd(self) -> Neon {
        self.0
    }

    #[inline(always)]
    fn round<D: Direction>(self, state: Quad, key: Quad) -> Quad {
        let state = self.last_round::<D>(state, self.0.splat(0));
        // SAFETY: the token proves that the processor has these instructions.
        key ^ Quad(unsafe { mix_columns::<D>(state.0) })
    }

    #[inline(always)]
    fn last_round<D: Direction>(self, Quad(state): Quad, key: Quad) -> Quad {
        let Quad(zero) = self.0.splat(0);
        // SAFETY: the token proves that the processor has these instructions.
        key ^ Quad(unsafe { shift_and_substitute::<D>(state, zero) })
    }

    #[inline(always)]
    fn unmix_columns(self, state: Quad) -> Quad {
        // SAFETY: the token proves that the processor has this instruction.
        Quad(unsafe { mix_columns::<Decrypt>(state.0) })
    }
}

// These intrinsics may be called only from functions that have their feature.

#[inline]
#[target_feature(enable = "aes")]
fn shift_and_substitute<D: Direction>(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    if D::DECRYPTS { vaesdq_u8(state, key) } else { vaeseq_u8(state, key) }
}

#[inline]
#[target_feature(enable = "aes")]
fn mix_columns<D: Direction>(state: uint8x16_t) -> uint8x16_t {
    if D::DECRYPTS { vaesimcq_u8(state) } else { vaesmcq_u8(state) }
}
