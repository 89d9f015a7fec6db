//! Look-ups with gates and fixed shifts, by way of a *one-hot* code that has a bit for each entry.
//!
//! The entry is a linear function of the code, so the same map serves each share of a masked one.

use super::Sbox;
use super::transposed;
use crate::low::arch::for_each_four;
use crate::low::compiler::opaque;
use crate::mars::spec::{SBOX, WordTable};
use crate::words::{Bits, GateWords, Register, Words};

/// `S`, for look-ups with gates alone.
pub(crate) static DIAGONALS: Diagonals = Diagonals::new(&SBOX);

/// The parities of `S0`, of `S1` and of `S`.
static PARITIES: [Matrix; 3] =
    [parity(DIAGONALS.half(0)), parity(DIAGONALS.half(1)), parity(DIAGONALS.whole())];

/// The table as 16 bit matrices of 32 entries, each stored by diagonals from the last to the first.
///
/// Bit `j` of diagonal `k` is bit `j + k` of entry `j`. A matrix times a word of the code is then
/// the XOR of `(word & diagonal[k]).rotate_left(k)` over all `k`.
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
pub(crate) struct Diagonals([Matrix; 16]);

pub(crate) type Matrix = [[u32; 4]; 8];

impl Diagonals {
    pub const fn new(WordTable(entries): &WordTable) -> Self {
        let mut matrices = [[[0; 4]; 8]; 16];
        let mut matrix = 0;
        while matrix < 16 {
            let (mut rows, mut j) = ([0; 32], 0);
            while j < 32 {
                rows[j] = entries[32 * matrix + j].rotate_right(j as u32);
                j += 1;
            }
            let (diagonals, mut k) = (transposed(rows), 0);
            while k < 32 {
                matrices[matrix][(31 - k) / 4][(31 - k) % 4] = diagonals[k];
                k += 1;
            }
            matrix += 1;
        }
        Self(matrices)
    }

    #[inline(always)]
    pub const fn whole(&self) -> &[Matrix; 16] {
        &self.0
    }

    /// The first or the second 256 entries.
    #[inline(always)]
    pub const fn half(&self, half: usize) -> &[Matrix; 8] {
        &self.0.as_chunks().0[half]
    }
}

/// The entry for the low eight or nine bits of `index`, as there are 8 or 16 matrices.
#[inline(always)]
pub(crate) fn by_gates<const WORDS: usize>(matrices: &[Matrix; WORDS], index: u32) -> u32 {
    let mut code = [GateWords.rotl_by(opaque(1), index); WORDS];
    let high_bits = [index << 26, index << 25, index << 24, index << 23];
    for (k, &bit) in high_bits[..WORDS.ilog2() as usize].iter().enumerate() {
        let set = GateWords::spread_top_bit(bit);
        for word in 0..1 << k {
            (code[word], code[word + (1 << k)]) = (code[word] & !set, code[word] & set);
        }
    }
    apply(matrices, &code, 1)
}

/// The XOR of all `matrices`.
pub(crate) const fn parity(matrices: &[Matrix]) -> Matrix {
    let (mut sum, mut i) = ([[0; 4]; 8], 0);
    while i < 32 * matrices.len() {
        sum[i / 4 % 8][i % 4] ^= matrices[i / 32][i / 4 % 8][i % 4];
        i += 1;
    }
    sum
}

/// [`by_gates`] for two indices in one scan, by the batch code of [`super::byte_planes`].
///
/// Each matrix is read at one position. If both indices lie in the same matrix, the first gets it,
/// and the second entry is the XOR of the other matrices and the parity.
#[inline(never)]
pub(crate) fn twice_by_gates(matrices: &[Matrix], parity: &Matrix, [x, y]: [u32; 2]) -> [u32; 2] {
    let matrix_bits = (matrices.len() as u32 - 1) << 5;
    let together = GateWords::spread_top_bit(((x ^ y) & matrix_bits).wrapping_sub(1));
    let [x_code, y_code] = generate!(|i| GateWords.rotl_by(opaque(1), [x, y][i]));
    // A bit for each matrix, from the top down, that says whether an index reads it.
    let [mut x_reads, y_reads] =
        generate!(|i| GateWords.rotr_by(opaque(1 << 31), ([x, y][i] >> 5) & (matrix_bits >> 5)));
    let mut y_reads = y_reads | together;

    let (mut first, mut both) = (0, sum_in_one_word([(parity, y_code & together)].into_iter()));
    for matrix in matrices {
        let is_first = GateWords::spread_top_bit(x_reads);
        let code = is_first.select(x_code, y_code & GateWords::spread_top_bit(y_reads));
        let found = sum_in_one_word([(matrix, code)].into_iter());
        (first, both) = (first ^ found & is_first, both ^ found);
        (x_reads, y_reads) = (opaque(x_reads << 1), opaque(y_reads << 1));
    }
    [first, both ^ first]
}

/// Maps a code, whose words lie `stride` apart, to its entry.
#[inline(always)]
pub(crate) fn apply(matrices: &[Matrix], code: &[u32], stride: usize) -> u32 {
    let terms = matrices.iter().enumerate().map(|(i, matrix)| (matrix, code[i * stride]));
    if usize::BITS > 32 { sum_in_vectors(terms) } else { sum_in_one_word(terms) }
}

/// Horner's rule. A matrix turns the sum full circle, so the next can carry on from it.
#[inline(always)]
fn sum_in_one_word<'m>(terms: impl Iterator<Item = (&'m Matrix, u32)>) -> u32 {
    let mut sum = 0u32;
    for (matrix, word) in terms {
        for_each_four(
            matrix,
            inlined!(|diagonals| {
                for diagonal in diagonals {
                    sum = sum.rotate_left(1) ^ (word & diagonal);
                }
            }),
        );
    }
    sum
}

/// Sums each diagonal over all matrices, and rotates once. The barriers ask for the sums whole in
/// memory, which leads the compiler to use whole vectors, and none of its shifts by lane.
#[inline(always)]
fn sum_in_vectors<'m>(terms: impl Iterator<Item = (&'m Matrix, u32)>) -> u32 {
    /// Across cache lines, the loads of these would wait for the stores.
    #[repr(align(128))]
    struct Aligned([[u32; 4]; 8]);

    let Aligned(sums) = &mut Aligned([[0; 4]; 8]);
    for (matrix, word) in terms {
        let word = opaque(word);
        for (sum, diagonal) in sums.as_flattened_mut().iter_mut().zip(matrix.as_flattened()) {
            *sum ^= word & diagonal;
        }
    }
    zeroize::optimization_barrier(sums);
    let [a, b, c, d, e, f, g, h] = *sums;
    let halve = |high: [u32; 4], low: [u32; 4], distance| -> [u32; 4] {
        generate!(|i| high[i].rotate_left(distance) ^ low[i])
    };
    let (ae, bf, cg, dh) = (halve(a, e, 16), halve(b, f, 16), halve(c, g, 16), halve(d, h, 16));
    let four = halve(halve(ae, cg, 8), halve(bf, dh, 8), 4);
    zeroize::optimization_barrier(&four);
    four.into_iter().fold(0, |sum, word| opaque(sum).rotate_left(1) ^ word)
}

/// Masks and sums every entry, in a function that may use the instructions of `R`.
#[derive(Clone, Copy)]
pub(crate) struct GateScan<R>(pub R);

impl<R: Register> GateScan<R> {
    #[inline(always)]
    fn scan<const WORDS: usize>(self, matrices: &[Matrix; WORDS], index: u32) -> u32 {
        self.0.enter(inlined!(move || by_gates(matrices, index)))
    }
}

impl<R: Register> Sbox<u32> for GateScan<R> {
    #[inline(always)]
    fn entry(self, index: u32) -> u32 {
        self.scan(DIAGONALS.whole(), index)
    }

    /// A shared scan sums each matrix apart, which would undo the gain of vectors.
    const ENTRIES_AT_ONCE: usize = if usize::BITS > 32 { 1 } else { 2 };

    #[inline(always)]
    fn entries(self, [unused, x, y]: [u32; 3]) -> [u32; 3] {
        let [x, y] = twice_by_gates(DIAGONALS.whole(), &PARITIES[2], [x, y]);
        [unused, x, y]
    }

    #[inline(always)]
    fn byte_entries(self, word: u32) -> [u32; 4] {
        let (s0, s1) = (DIAGONALS.half(0), DIAGONALS.half(1));
        if const { Self::ENTRIES_AT_ONCE > 1 } {
            let [a, c] = twice_by_gates(s0, &PARITIES[0], [word, word >> 16]);
            let [b, d] = twice_by_gates(s1, &PARITIES[1], [word >> 8, word >> 24]);
            return [a, b, c, d];
        }
        [
            self.scan(s0, word),
            self.scan(s1, word >> 8),
            self.scan(s0, word >> 16),
            self.scan(s1, word >> 24),
        ]
    }
}
