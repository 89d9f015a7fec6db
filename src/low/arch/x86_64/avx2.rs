//! 256-bit vectors with AVX2.

use core::arch::x86_64::*;

use super::{Ssse3, unaligned};
use crate::simd::{self, Simd, Vector};
use crate::words::{Alu, Block, Register, Word};

/// The proof of avx2, bmi1, bmi2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(pub(super) ());

#[derive(Clone, Copy)]
pub(crate) struct Ymm(pub(crate) __m256i);

impl Ymm {
    #[inline(always)]
    pub fn simd(self) -> Avx2 {
        Avx2(())
    }
}

impl Register for Avx2 {
    type Lanes = Ymm;
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(self, word: u32) -> Ymm {
        // SAFETY: the token proves that the processor has these instructions.
        Ymm(unsafe { _mm256_set1_epi32(word as i32) })
    }

    transposed_words!();

    enter_with!("avx2,bmi1,bmi2");
}

impl Simd for Avx2 {
    const NAME: &'static str = "avx2";
    type Narrow = Ssse3;

    compile_once_with!("avx2");

    #[inline(always)]
    fn narrow(self) -> Ssse3 {
        Ssse3(())
    }

    #[inline(always)]
    fn load(self, blocks: &[Block]) -> Ymm {
        let from = blocks.as_ptr();
        // SAFETY: the token proves the instructions, and each arm reads only blocks that exist.
        Ymm(unsafe {
            match blocks.len() {
                0 => _mm256_setzero_si256(),
                1 => _mm256_zextsi128_si256(unaligned::read(from)),
                _ => unaligned::read(from),
            }
        })
    }

    #[inline(always)]
    fn broadcast(self, block: &Block) -> Ymm {
        // SAFETY: the token proves the instructions, and the load reads the block's 16 bytes.
        Ymm(unsafe { _mm256_broadcastsi128_si256(unaligned::read(block.as_ptr())) })
    }

    #[inline(always)]
    fn exchange_segments(self, [Ymm(a), Ymm(b)]: [Ymm; 2]) -> [Ymm; 2] {
        // SAFETY: the token proves that the processor has these instructions.
        unsafe {
            [
                Ymm(_mm256_permute2x128_si256::<0x20>(a, b)),
                Ymm(_mm256_permute2x128_si256::<0x31>(a, b)),
            ]
        }
    }
}

bitwise!(for Ymm: _mm256_xor_si256, _mm256_and_si256, _mm256_or_si256);

impl Word for Ymm {
    shifts! {
        shl = _mm256_sll_epi32;
        shr = _mm256_srl_epi32;
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.shl(distance) | self.shr(32 - distance)
    }
}

impl Alu for Ymm {
    intrinsics! {
        add = _mm256_add_epi32;
        sub = _mm256_sub_epi32;
        mul = _mm256_mullo_epi32;
    }

    /// Without the barrier, LLVM adds a comparison and a mask for the shift by 32.
    #[inline(always)]
    fn rotl_by(self, amount: Self) -> Self {
        let amount = amount & self.simd().splat(31);
        let rest = self.simd().splat(32).sub(amount).opaque();
        // SAFETY: a vector exists only on a processor that has its instructions.
        unsafe {
            Self(_mm256_sllv_epi32(self.0, amount.0)) | Self(_mm256_srlv_epi32(self.0, rest.0))
        }
    }

    #[inline(always)]
    fn rotr_by(self, amount: Self) -> Self {
        let amount = amount & self.simd().splat(31);
        let rest = self.simd().splat(32).sub(amount).opaque();
        // SAFETY: a vector exists only on a processor that has its instructions.
        unsafe {
            Self(_mm256_srlv_epi32(self.0, amount.0)) | Self(_mm256_sllv_epi32(self.0, rest.0))
        }
    }
}

impl Vector for Ymm {
    intrinsics! {
        shuffle = _mm256_shuffle_epi8;
        with_low_16 = _mm256_blend_epi16::<0x55>;
        add_bytes = _mm256_add_epi8;
        sub_bytes = _mm256_sub_epi8;
        equal_bytes = _mm256_cmpeq_epi8;
        greater_bytes = _mm256_cmpgt_epi8;
        zip_low_8 = _mm256_unpacklo_epi8;
        zip_high_8 = _mm256_unpackhi_epi8;
        zip_low_16 = _mm256_unpacklo_epi16;
        zip_high_16 = _mm256_unpackhi_epi16;
        zip_low_32 = _mm256_unpacklo_epi32;
        zip_high_32 = _mm256_unpackhi_epi32;
        zip_low_64 = _mm256_unpacklo_epi64;
        zip_high_64 = _mm256_unpackhi_epi64;
    }

    #[inline(always)]
    fn store(self, blocks: &mut [Block]) {
        let to = blocks.as_mut_ptr();
        // SAFETY: the vector proves the instructions, and each arm writes only blocks that exist.
        unsafe {
            match blocks.len() {
                0 => {}
                1 => unaligned::write(to, _mm256_castsi256_si128(self.0)),
                _ => unaligned::write(to, self.0),
            }
        }
    }

    barrier!(ymm_reg: __m256i, "avx2");

    #[inline(always)]
    fn blend_bytes(self, set: Self, clear: Self) -> Self {
        // SAFETY: a vector exists only on a processor that has its instructions.
        Self(unsafe { _mm256_blendv_epi8(clear.0, set.0, self.0) })
    }
}
