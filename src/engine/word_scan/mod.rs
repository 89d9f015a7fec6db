//! Look-ups in a table of 512 words that read every entry, so that no address depends on an index.
//!
//! They use gates alone ([`Diagonals`]), byte shuffles for one block ([`RowTable`]) or for many
//! ([`PlaneTable`]), or permutations of words across registers ([`Permute`]).
//! [`MaskedCopy`] is the exception: it hides an index under a mask instead.

mod byte_planes;
mod diagonals;
mod masked_copy;
mod rows;
#[cfg(test)]
mod tests;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

pub(crate) use byte_planes::PlaneTable;
pub(crate) use diagonals::{Diagonals, Matrix, apply, by_gates};
pub(crate) use masked_copy::MaskedCopy;
pub(crate) use rows::RowTable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use x86::dispatch;

use super::{Kernel, Simd};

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
