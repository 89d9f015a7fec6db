//! Word permutations with AVX-512.

use core::arch::x86_64::*;

use super::{Avx512, Zmm, unaligned};
use crate::simd::Permute;
use crate::words::Register;

/// `_mm512_mask_blend_epi32` on registers alone. The compiler would turn a blend with a spilled
/// operand into a load under the secret mask.
#[inline]
#[target_feature(enable = "avx512f")]
fn blend(mask: __mmask16, clear: __m512i, set: __m512i) -> __m512i {
    let blended;
    // SAFETY: the function's feature includes the instruction, and it touches only its operands.
    unsafe {
        core::arch::asm!(
            "vpblendmd {0}{{{1}}}, {2}, {3}",
            lateout(zmm_reg) blended, in(kreg) mask, in(zmm_reg) clear, in(zmm_reg) set,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    blended
}

/// The lanes whose index has `bit` set.
#[inline(always)]
fn lanes_with<const GFNI: bool>(indices: Zmm<GFNI>, bit: u32) -> __mmask16 {
    // SAFETY: a vector exists only on a processor that has its instructions.
    unsafe { _mm512_test_epi32_mask(indices.0, indices.simd().splat(1 << bit).0) }
}

#[inline(always)]
fn choose<const GFNI: bool>(
    indices: Zmm<GFNI>,
    bit: u32,
    [clear, set]: [Zmm<GFNI>; 2],
) -> Zmm<GFNI> {
    // SAFETY: a vector exists only on a processor that has its instructions.
    Zmm(unsafe { blend(lanes_with(indices, bit), clear.0, set.0) })
}

/// A masked `vpermi2d` leaves the index in the lanes that it skips, so two in a row need no blend.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn look_up_6<const GFNI: bool>(table: &[u32; 64], indices: Zmm<GFNI>) -> Zmm<GFNI> {
    let upper = lanes_with(indices, 5);
    // SAFETY: the vector proves the instructions, and each load reads 16 of the 64 words.
    unsafe {
        let [a, b, c, d] = generate!(|row| unaligned::read(table[16 * row..].as_ptr()));
        let partial = _mm512_mask2_permutex2var_epi32(c, indices.0, upper, d);
        Zmm(_mm512_mask2_permutex2var_epi32(a, partial, !upper, b))
    }
}

impl<const GFNI: bool> Permute for Avx512<GFNI> {
    type Extended = Avx512<true>;

    #[inline(always)]
    fn extended(self) -> Option<Avx512<true>> {
        super::extended(self)
    }

    #[inline(always)]
    fn look_up_8(self, table: &[u32; 256], indices: Zmm<GFNI>) -> Zmm<GFNI> {
        let [a, b, c, d] = generate!(|quarter| look_up_6(&table.as_chunks().0[quarter], indices));
        choose(indices, 7, [choose(indices, 6, [a, b]), choose(indices, 6, [c, d])])
    }

    #[inline(always)]
    fn look_up_9(self, table: &[u32; 512], indices: Zmm<GFNI>) -> Zmm<GFNI> {
        let (halves, _) = table.as_chunks();
        let lower = self.look_up_8(&halves[0], indices);
        choose(indices, 8, [lower, self.look_up_8(&halves[1], indices)])
    }
}
