//! Look-ups in a table of 512 words that read every entry, so that no address depends on an index.
//!
//! There are three ways: gates alone ([`by_gates`]), byte shuffles within a segment
//! ([`RowTable`]), and permutations of words across registers ([`Permute`]).

mod rows;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

pub(crate) use rows::RowTable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use x86::dispatch;

use super::{Bits, GateWords, Kernel, Simd, Words, opaque};

/// 512 words, aligned for vector loads where there are any.
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(align(64)))]
pub(crate) struct WordTable(pub [u32; 512]);

impl WordTable {
    /// The first or the second 256 words.
    #[inline(always)]
    pub const fn half(&self, half: usize) -> &[u32; 256] {
        &self.0.as_chunks().0[half]
    }
}

/// The entry for the low byte of `index`, found with gates and fixed shifts.
#[inline(always)]
pub(crate) fn by_gates(table: &[u32; 256], index: u32) -> u32 {
    // A row fits the registers of a 32-bit core, and fills the vectors of a 64-bit one.
    const ROW: usize = if usize::BITS > 32 { 16 } else { 8 };

    // The top bit is set when the wanted row comes by.
    let mut wanted = GateWords.rotr_by(1 << 31, (index & 0xff) >> ROW.ilog2());
    let mut found = [0; ROW];
    for row in table.as_chunks::<ROW>().0 {
        let mask = GateWords::spread_top_bit(wanted);
        for (found, entry) in found.iter_mut().zip(row) {
            *found ^= entry & mask;
        }
        wanted = opaque(wanted << 1);
    }
    if ROW > 8 {
        // Whole in memory, the row is summed in whole vectors.
        zeroize::optimization_barrier(&found);
    }
    for bit in (0..ROW.ilog2()).rev() {
        let upper = GateWords::spread_top_bit(index << (31 - bit));
        for i in 0..1 << bit {
            found[i] = upper.select(found[i + (1 << bit)], found[i]);
        }
    }
    found[0]
}

/// An instruction set that can index whole registers of words, each lane for itself.
pub(crate) trait Permute: Simd {
    /// In each lane, the entry for the low byte of the index.
    fn look_up_8(self, table: &[u32; 256], indices: Self::Lanes) -> Self::Lanes;

    /// In each lane, the entry for the low nine bits of the index.
    fn look_up_9(self, table: &WordTable, indices: Self::Lanes) -> Self::Lanes;
}

/// A [`Kernel`] that has a better form for instruction sets that permute words.
pub(crate) trait ScanKernel: Kernel {
    fn permuting<S: Permute>(self, simd: S) -> Self::Output;
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[inline(always)]
pub(crate) fn dispatch<K: ScanKernel>(kernel: K) -> K::Output {
    super::dispatch(kernel)
}
