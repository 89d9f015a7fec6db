//! 512-bit vectors with AVX-512.

use core::arch::x86_64::*;

use super::{Avx2, unaligned};
use crate::simd::byte_map::{ByteMap, sum_by_shuffles};
use crate::simd::{self, Simd, Vector};
use crate::words::{Alu, Block, Register, Word};

/// The proof of avx512f, avx512bw, avx512vl, bmi1, bmi2; and with `GFNI`, of avx512vbmi and gfni.
#[derive(Clone, Copy)]
pub(crate) struct Avx512<const GFNI: bool = false>(pub(super) ());

#[derive(Clone, Copy)]
pub(crate) struct Zmm<const GFNI: bool = false>(pub(crate) __m512i);

impl<const GFNI: bool> Zmm<GFNI> {
    #[inline(always)]
    pub fn simd(self) -> Avx512<GFNI> {
        Avx512(())
    }
}

impl<const GFNI: bool> Register for Avx512<GFNI> {
    type Lanes = Zmm<GFNI>;
    const LANES: usize = 16;

    #[inline(always)]
    fn splat(self, word: u32) -> Zmm<GFNI> {
        // SAFETY: the token proves that the processor has these instructions.
        Zmm(unsafe { _mm512_set1_epi32(word as i32) })
    }

    transposed_words!();

    #[inline(always)]
    fn enter<T>(self, f: impl FnOnce() -> T) -> T {
        if GFNI { self.enter_with_gfni(f) } else { self.enter_without(f) }
    }
}

impl<const GFNI: bool> Avx512<GFNI> {
    enter_with!(enter_with_gfni, "avx512f,avx512bw,avx512vl,bmi1,bmi2,avx512vbmi,gfni");
    enter_with!(enter_without, "avx512f,avx512bw,avx512vl,bmi1,bmi2");
}

impl<const GFNI: bool> Simd for Avx512<GFNI> {
    const NAME: &'static str = if GFNI { "avx512-gfni" } else { "avx512" };
    const ROTATES: bool = true;
    const TERNARY: bool = true;
    type Narrow = Avx2;

    compile_once_with!("avx512f,avx512bw,avx512vl");

    #[inline(always)]
    fn narrow(self) -> Avx2 {
        Avx2(())
    }

    #[inline(always)]
    fn load(self, blocks: &[Block]) -> Zmm<GFNI> {
        let from = blocks.as_ptr();
        // SAFETY: the token proves the instructions, and each arm reads only blocks that exist.
        Zmm(unsafe {
            match blocks.len() {
                0 => _mm512_setzero_si512(),
                len @ 1..4 => _mm512_maskz_loadu_epi32((1 << (4 * len)) - 1, from.cast()),
                _ => unaligned::read(from),
            }
        })
    }

    #[inline(always)]
    fn broadcast(self, block: &Block) -> Zmm<GFNI> {
        // SAFETY: the token proves the instructions, and the load reads the block's 16 bytes.
        Zmm(unsafe { _mm512_broadcast_i32x4(unaligned::read(block.as_ptr())) })
    }

    #[inline(always)]
    fn sum_maps(
        self,
        maps: &[[ByteMap; 4]],
        bytes: impl Fn(usize) -> Zmm<GFNI>,
        results: &mut [[Zmm<GFNI>; 4]; 4],
    ) {
        let Some(gfni) = super::extended(self) else {
            return sum_by_shuffles(self, maps, bytes, results);
        };
        gfni.enter(inlined!(move || {
            let (len, mut sums): (_, [[_; 4]; 4]) =
                (maps.len() / 4, registers!(|_| registers!(|_| self.splat(0))));
            let rows: [_; 4] = registers!(|row| &maps[row * len..][..len]);
            // Two at a time, since one instruction XORs three registers.
            for pair in 0..len / 2 {
                let bytes = [bytes(2 * pair).0, bytes(2 * pair + 1).0];
                sums = registers!(|row| registers!(|k| {
                    // SAFETY: `gfni` proves that the processor has these instructions.
                    let [first, second] = registers!(|i| Zmm(unsafe {
                        let matrix = _mm512_set1_epi64(rows[row][2 * pair + i][k].matrix as i64);
                        _mm512_gf2p8affine_epi64_epi8::<0>(bytes[i], matrix)
                    }));
                    sums[row][k] ^ first ^ second
                }));
            }
            *results = sums;
        }));
    }

    #[inline(always)]
    fn exchange_segments(self, [a, b]: [Zmm<GFNI>; 2]) -> [Zmm<GFNI>; 2] {
        // SAFETY: the token proves that the processor has these instructions.
        unsafe {
            let even = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
            let odd = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
            [
                Zmm(_mm512_permutex2var_epi64(a.0, even, b.0)),
                Zmm(_mm512_permutex2var_epi64(a.0, odd, b.0)),
            ]
        }
    }
}

bitwise!(<const GFNI> for Zmm<GFNI>: _mm512_xor_si512, _mm512_and_si512, _mm512_or_si512);

impl<const GFNI: bool> Word for Zmm<GFNI> {
    shifts! {
        shl = _mm512_sll_epi32;
        shr = _mm512_srl_epi32;
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.rotl_by(self.simd().splat(distance))
    }
}

impl<const GFNI: bool> Alu for Zmm<GFNI> {
    intrinsics! {
        add = _mm512_add_epi32;
        sub = _mm512_sub_epi32;
        mul = _mm512_mullo_epi32;
        rotl_by = _mm512_rolv_epi32;
        rotr_by = _mm512_rorv_epi32;
    }
}

impl<const GFNI: bool> Vector for Zmm<GFNI> {
    intrinsics! {
        shuffle = _mm512_shuffle_epi8;
        add_bytes = _mm512_add_epi8;
        sub_bytes = _mm512_sub_epi8;
        zip_low_8 = _mm512_unpacklo_epi8;
        zip_high_8 = _mm512_unpackhi_epi8;
        zip_low_16 = _mm512_unpacklo_epi16;
        zip_high_16 = _mm512_unpackhi_epi16;
        zip_low_32 = _mm512_unpacklo_epi32;
        zip_high_32 = _mm512_unpackhi_epi32;
        zip_low_64 = _mm512_unpacklo_epi64;
        zip_high_64 = _mm512_unpackhi_epi64;
    }

    #[inline(always)]
    fn store(self, blocks: &mut [Block]) {
        let to = blocks.as_mut_ptr();
        // SAFETY: the vector proves the instructions, and each arm writes only blocks that exist.
        unsafe {
            match blocks.len() {
                0 => {}
                len @ 1..4 => _mm512_mask_storeu_epi32(to.cast(), (1 << (4 * len)) - 1, self.0),
                _ => unaligned::write(to, self.0),
            }
        }
    }

    barrier!(zmm_reg: __m512i, "avx512f");

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: a vector exists only on a processor that has its instructions.
        Self(unsafe { _mm512_ternarylogic_epi32::<TABLE>(a.0, b.0, c.0) })
    }

    #[inline(always)]
    fn with_low_16(self, other: Self) -> Self {
        Self::gate::<0xca>(self.simd().splat(0xffff).opaque(), other, self)
    }

    #[inline(always)]
    fn blend_bytes(self, set: Self, clear: Self) -> Self {
        if GFNI {
            // This matrix copies the top bit to all others. A blend could become a load under a
            // secret mask.
            let matrix = self.simd().splat_byte(0x80).opaque();
            // SAFETY: a vector exists only on a processor that has its instructions.
            let mask = Self(unsafe { _mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrix.0) });
            return Self::gate::<0xca>(mask, set, clear);
        }
        // SAFETY: a vector exists only on a processor that has its instructions.
        Self(unsafe { _mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), clear.0, set.0) })
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        // SAFETY: a vector exists only on a processor that has its instructions.
        Self(unsafe { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(self.0, other.0)) })
    }

    #[inline(always)]
    fn greater_bytes(self, other: Self) -> Self {
        // SAFETY: a vector exists only on a processor that has its instructions.
        Self(unsafe { _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(self.0, other.0)) })
    }
}
