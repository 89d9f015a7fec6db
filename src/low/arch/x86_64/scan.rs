//! Scans with byte shuffles (SSSE3, AVX2) word permutations (AVX-512) and byte permutations (VBMI).

use core::arch::x86_64::*;
use core::hint::black_box;

use super::{Xmm, Ymm, Zmm};
use crate::simd::scan::{Layout, Scan, ScanTable};
use crate::simd::{Simd, Vector};
use crate::words::{Block, Register, Word};

/// Indices for a scan of [`Layout::Differenced`] rows.
#[derive(Clone, Copy)]
pub(crate) struct RowIndices<V> {
    /// The low six bits less 16 for each row. A negative index shuffles to zero, so the
    /// differences of a group add up to the wanted row.
    in_row: [V; 4],
    /// Bits 6 and 7, each moved to the top, which choose the group.
    bit_6: V,
    bit_7: V,
}

impl<V: Vector> RowIndices<V> {
    #[inline(always)]
    fn choose(&self, [first, second, third, fourth]: [V; 4]) -> V {
        let low = self.bit_6.blend_bytes(second, first);
        let high = self.bit_6.blend_bytes(fourth, third);
        self.bit_7.blend_bytes(high, low)
    }
}

#[inline(always)]
fn row_indices<S: Simd>(simd: S, bytes: S::Lanes) -> RowIndices<S::Lanes> {
    let step = simd.splat_byte(16).opaque();
    let mut in_row = [bytes & simd.splat_byte(63); 4];
    for row in 1..4 {
        in_row[row] = in_row[row - 1].sub_bytes(step);
    }
    RowIndices { in_row, bit_6: bytes.add_bytes(bytes).opaque(), bit_7: bytes }
}

/// Relies on `pshufb` ignoring bits 4 to 6 of an index.
#[inline(always)]
fn scan_rows<S: Simd>(simd: S, indices: &RowIndices<S::Lanes>, table: &ScanTable) -> S::Lanes {
    indices.choose(generate!(|group| {
        let [a, b, c, d] =
            generate!(|row| simd.broadcast(&table.0[4 * group + row]).shuffle(indices.in_row[row]));
        a ^ b ^ c ^ d
    }))
}

/// For each of `N` columns and each row of a group, what is added to the low six bits of an index.
/// The bytes of the other columns become negative.
const fn column_steps<const N: usize>() -> [[Block; 4]; N] {
    let mut steps = [[[0x80; 16]; 4]; N];
    let mut i = 0;
    while i < 64 {
        let (row, byte) = (i / 16, i % 16);
        steps[byte % N][row][byte] = (16 * row as u8).wrapping_neg();
        i += 1;
    }
    steps
}

/// Looks up byte `i` in `tables[i % N]`. It gives each segment different rows, so the entries are
/// the XOR of the result's segments.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn scan_column_rows<S: Simd, const N: usize>(
    simd: S,
    bytes: S::Lanes,
    tables: &[ScanTable; N],
) -> S::Lanes {
    let indices = row_indices(simd, bytes);
    // Otherwise a caller's loop would start by copying the tables to the stack.
    let tables = black_box(tables);
    let mut groups = [simd.splat(0); 4];
    for (table, steps) in tables.iter().zip(const { &column_steps::<N>() }) {
        for part in 0..4 / S::SEGMENTS {
            let row = part * S::SEGMENTS;
            let in_row = indices.in_row[0].add_bytes(simd.load(&steps[row..]));
            for (group, sum) in groups.iter_mut().enumerate() {
                *sum = (*sum ^ simd.load(&table.0[4 * group + row..]).shuffle(in_row)).opaque();
            }
        }
    }
    indices.choose(groups).settled()
}

/// Trades the high half of each of `x`'s words for the low half of `y`'s.
#[inline(always)]
fn exchange_halves<V: Vector>([x, y]: [V; 2]) -> [V; 2] {
    [y.shl(16).with_low_16(x), y.with_low_16(x.shr(16))]
}

impl Xmm {
    #[inline(always)]
    fn xor_segments(self) -> Self {
        self
    }
}

impl Ymm {
    #[inline(always)]
    fn xor_segments(self) -> Self {
        // SAFETY: a vector exists only on a processor that has its instructions.
        self ^ Self(unsafe { _mm256_permute2x128_si256::<1>(self.0, self.0) })
    }
}

macro_rules! scan_by_rows {
    ($($vector:ty),*) => {$(
        impl Scan for $vector {
            const LAYOUT: Layout = Layout::Differenced;
            type Indices = RowIndices<Self>;

            #[inline(always)]
            fn indices(self) -> RowIndices<Self> {
                row_indices(self.simd(), self)
            }

            #[inline(always)]
            fn scan(indices: &RowIndices<Self>, table: &ScanTable) -> Self {
                scan_rows(indices.bit_7.simd(), indices, table)
            }

            #[inline(always)]
            fn scan_columns(self, tables: &[ScanTable; 4]) -> Self {
                scan_column_rows(self.simd(), self, tables).xor_segments()
            }

            /// With two columns of both in each register, no table is read twice.
            #[inline(always)]
            fn scan_columns_of_two(words: [Self; 2], tables: &[ScanTable; 4]) -> [Self; 2] {
                let (halves, (tables, _)) = (exchange_halves(words), tables.as_chunks::<2>());
                exchange_halves(registers!(|i| {
                    scan_column_rows(halves[i].simd(), halves[i], &tables[i]).xor_segments()
                }))
            }

            #[inline(always)]
            fn unless_top_bit(self, splat: Self) -> Self {
                splat.shuffle(self)
            }
        }
    )*};
}

scan_by_rows!(Xmm, Ymm);

/// Indices for a scan that reads the table as 128 pairs of entries.
#[derive(Clone, Copy)]
pub(crate) struct PairIndices<V> {
    /// The indices as they came, which is all that byte permutations need.
    bytes: V,
    /// For the even and the odd bytes: the pair within a half of the table, and that half.
    pair: [V; 2],
    upper_half: [__mmask32; 2],
    /// The shuffle that takes each entry from its pair.
    in_pair: V,
}

/// Reads a quarter of the table with each permutation. Bit 6 chooses within each half.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn scan_halves(indices: __m512i, [a, b, c, d]: [__m512i; 4]) -> [__m512i; 2] {
    let bit_6 = _mm512_test_epi8_mask(indices, _mm512_set1_epi8(0x40));
    let (mut lower, mut upper) =
        (_mm512_permutexvar_epi8(indices, a), _mm512_permutexvar_epi8(indices, c));
    // The compiler would fold the table's loads into these, which puts them under a secret mask.
    // SAFETY: the function's features include the instruction, and it touches only its operands.
    unsafe {
        core::arch::asm!(
            "vpermb {lower}{{{bit_6}}}, {indices}, {b}",
            "vpermb {upper}{{{bit_6}}}, {indices}, {d}",
            lower = inout(zmm_reg) lower, upper = inout(zmm_reg) upper,
            indices = in(zmm_reg) indices, b = in(zmm_reg) b, d = in(zmm_reg) d, bit_6 = in(kreg) bit_6,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    [lower, upper]
}

impl<const GFNI: bool> Scan for Zmm<GFNI> {
    const LAYOUT: Layout = Layout::Plain;
    type Indices = PairIndices<Self>;

    #[inline(always)]
    fn indices(self) -> PairIndices<Self> {
        const PAIRS: Block = [0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14];
        let simd = self.simd();
        let in_pair = self & simd.splat_byte(1) | simd.broadcast(&PAIRS);
        // SAFETY: a vector exists only on a processor that has its instructions.
        unsafe {
            let even_top = _mm512_test_epi16_mask(self.0, _mm512_set1_epi16(0x80));
            PairIndices {
                bytes: self,
                pair: [Self(_mm512_srli_epi16::<1>(self.0)), Self(_mm512_srli_epi16::<9>(self.0))],
                upper_half: [even_top, _mm512_movepi16_mask(self.0)],
                in_pair,
            }
        }
    }

    #[inline(always)]
    fn scan(indices: &PairIndices<Self>, table: &ScanTable) -> Self {
        const ODD_BYTES: __mmask64 = 0xaaaa_aaaa_aaaa_aaaa;
        let in_pair = indices.in_pair;
        let [a, b, c, d] = generate!(|quarter| in_pair.simd().load(&table.0[4 * quarter..]).0);
        if GFNI {
            // SAFETY: a vector exists only on a processor that has its instructions.
            let [lower, upper] = unsafe { scan_halves(indices.bytes.0, [a, b, c, d]) };
            return indices.bytes.blend_bytes(Self(upper), Self(lower));
        }
        // SAFETY: a vector exists only on a processor that has its instructions.
        unsafe {
            let [even, odd] = generate!(|i| {
                // No blend: a spilled operand would make it a load under a secret mask.
                let upper = indices.upper_half[i];
                let partial = _mm512_mask2_permutex2var_epi16(c, indices.pair[i].0, upper, d);
                _mm512_mask2_permutex2var_epi16(a, partial, !upper, b)
            });
            let even = _mm512_shuffle_epi8(even, in_pair.0);
            Self(_mm512_mask_shuffle_epi8(even, ODD_BYTES, odd, in_pair.0))
        }
    }

    /// Reads each table as 64 words. Segment `s` finds the entries of word `s`, one in each lane.
    #[inline(always)]
    fn scan_columns(self, tables: &[ScanTable; 4]) -> Self {
        const BYTE_OF_LANE: [Block; 4] = {
            let mut order = [[0x80; 16]; 4];
            let mut lane = 0;
            while lane < 16 {
                order[lane / 4][lane % 4 * 4] = lane as u8;
                lane += 1;
            }
            order
        };
        const DIAGONAL: Block = [0, 0, 0, 0, 5, 0, 0, 0, 10, 0, 0, 0, 15, 0, 0, 0];
        let simd = self.simd();
        let index = self.shuffle(simd.load(&BYTE_OF_LANE).opaque());
        let in_word = self & simd.splat_byte(3) | simd.splat(0x0c08_0400);
        // Masks that the compiler cannot see, or it would apply them in further instructions.
        let lanes = black_box(&[0x1111, 0x2222, 0x4444, 0x8888]);
        let last_two = *black_box(&0xcccc_cccc_cccc_cccc);
        // SAFETY: a vector exists only on a processor that has its instructions.
        unsafe {
            // Each permutation replaces the indices in one column's lanes by what they select.
            let in_upper = _mm512_test_epi32_mask(index.0, simd.splat(0x80).0);
            let [first, last] = generate!(|side| {
                let mut halves = [index.shr(2).0; 2];
                for column in [2 * side, 2 * side + 1] {
                    for (half, found) in halves.iter_mut().enumerate() {
                        let rows = &tables[column].0[8 * half..];
                        let (a, b) = (simd.load(rows).0, simd.load(&rows[4..]).0);
                        *found = _mm512_mask2_permutex2var_epi32(a, *found, lanes[column], b);
                    }
                }
                _mm512_mask_blend_epi32(in_upper, halves[0], halves[1])
            });
            let first = _mm512_shuffle_epi8(first, in_word.0);
            let entries = Self(_mm512_mask_shuffle_epi8(first, last_two, last, in_word.0)).opaque();
            Self(_mm512_permutexvar_epi32(simd.broadcast(&DIAGONAL).0, entries.0)).opaque()
        }
    }

    #[inline(always)]
    fn unless_top_bit(self, splat: Self) -> Self {
        splat.shuffle(self)
    }

    #[inline(always)]
    fn double_plus<const POLYNOMIAL: i32>(self, splat: Self) -> Self {
        if !GFNI {
            return self.add_bytes(self) ^ self.unless_top_bit(splat);
        }
        // Byte `7 - i` of the matrix selects the bits whose sum is bit `i`.
        let matrix = const {
            let (mut rows, mut i) = ([0; 8], 0);
            while i < 8 {
                rows[7 - i] = (1 << i) >> 1 | (POLYNOMIAL as u8 >> i) << 7;
                i += 1;
            }
            i64::from_le_bytes(rows)
        };
        // SAFETY: a vector exists only on a processor that has its instructions.
        Self(unsafe {
            _mm512_gf2p8affine_epi64_epi8::<POLYNOMIAL>(self.0, _mm512_set1_epi64(matrix))
        })
    }
}
