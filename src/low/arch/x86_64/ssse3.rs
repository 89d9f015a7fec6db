//! 128-bit vectors with SSSE3.

use core::arch::x86_64::*;

use super::unaligned;
use crate::simd::{self, Simd, Vector};
use crate::words::{Alu, Block, Register, Word};

/// The proof of ssse3.
#[derive(Clone, Copy)]
pub(crate) struct Ssse3(pub(super) ());

#[derive(Clone, Copy)]
pub(crate) struct Xmm(pub(crate) __m128i);

impl Xmm {
    #[inline(always)]
    pub fn simd(self) -> Ssse3 {
        Ssse3(())
    }

    /// The low and the high halves of each lane's 64-bit product.
    #[inline(always)]
    fn widening_mul(self, other: Self) -> (Self, Self) {
        // SAFETY: a vector exists only on a processor that has its instructions.
        let (even, odd) = unsafe {
            let odd = _mm_mul_epu32(_mm_srli_epi64::<32>(self.0), _mm_srli_epi64::<32>(other.0));
            (Self(_mm_mul_epu32(self.0, other.0)), Self(odd))
        };
        let (first, last) = (even.zip_low_32(odd), even.zip_high_32(odd));
        (first.zip_low_64(last), first.zip_high_64(last))
    }
}

impl Register for Ssse3 {
    type Lanes = Xmm;
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(self, word: u32) -> Xmm {
        // SAFETY: the token proves that the processor has these instructions.
        Xmm(unsafe { _mm_set1_epi32(word as i32) })
    }

    transposed_words!();

    enter_with!("ssse3");
}

impl Simd for Ssse3 {
    const NAME: &'static str = "ssse3";
    type Narrow = Ssse3;

    compile_once_with!("ssse3");

    #[inline(always)]
    fn narrow(self) -> Ssse3 {
        self
    }

    #[inline(always)]
    fn load(self, blocks: &[Block]) -> Xmm {
        match blocks.first() {
            Some(block) => self.broadcast(block),
            None => self.splat(0),
        }
    }

    #[inline(always)]
    fn broadcast(self, block: &Block) -> Xmm {
        // SAFETY: the load reads the block's 16 bytes.
        Xmm(unsafe { unaligned::read(block.as_ptr()) })
    }
}

bitwise!(for Xmm: _mm_xor_si128, _mm_and_si128, _mm_or_si128);

impl Word for Xmm {
    shifts! {
        shl = _mm_sll_epi32;
        shr = _mm_srl_epi32;
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.shl(distance) | self.shr(32 - distance)
    }
}

impl Alu for Xmm {
    intrinsics! {
        add = _mm_add_epi32;
        sub = _mm_sub_epi32;
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.widening_mul(other).0
    }

    /// SSSE3 has no shift by a count for each lane, so this multiplies by a power of two.
    #[inline(always)]
    fn rotl_by(self, amount: Self) -> Self {
        const LOW_BYTES: Block = [0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12];
        const POWERS: Block = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let simd = self.simd();
        let amount = (amount & simd.splat(31)).shuffle(simd.broadcast(&LOW_BYTES));
        // Byte `k` of the power is entry `amount - 8k`, or zero where that is outside 0..8.
        let entry = amount.sub_bytes(simd.splat(0x1810_0800));
        let entry = entry | entry.greater_bytes(simd.splat_byte(7));
        let (low, high) = self.widening_mul(simd.broadcast(&POWERS).shuffle(entry));
        low | high
    }

    #[inline(always)]
    fn rotr_by(self, amount: Self) -> Self {
        self.rotl_by(self.simd().splat(0).sub(amount))
    }
}

impl Vector for Xmm {
    intrinsics! {
        shuffle = _mm_shuffle_epi8;
        add_bytes = _mm_add_epi8;
        sub_bytes = _mm_sub_epi8;
        equal_bytes = _mm_cmpeq_epi8;
        greater_bytes = _mm_cmpgt_epi8;
        zip_low_8 = _mm_unpacklo_epi8;
        zip_high_8 = _mm_unpackhi_epi8;
        zip_low_16 = _mm_unpacklo_epi16;
        zip_high_16 = _mm_unpackhi_epi16;
        zip_low_32 = _mm_unpacklo_epi32;
        zip_high_32 = _mm_unpackhi_epi32;
        zip_low_64 = _mm_unpacklo_epi64;
        zip_high_64 = _mm_unpackhi_epi64;
    }

    #[inline(always)]
    fn store(self, blocks: &mut [Block]) {
        if let Some(block) = blocks.first_mut() {
            // SAFETY: the store writes the block's 16 bytes.
            unsafe { unaligned::write(block.as_mut_ptr(), self.0) };
        }
    }

    barrier!(xmm_reg: __m128i, "ssse3");

    #[inline(always)]
    fn blend_bytes(self, set: Self, clear: Self) -> Self {
        let mask = self.simd().splat(0).greater_bytes(self);
        crate::words::Bits::select(mask, set, clear)
    }
}
