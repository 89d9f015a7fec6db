//! Scans with NEON's look-ups in four registers.

use core::arch::aarch64::*;

use super::neon::Quad;
use crate::simd::scan::{Layout, Scan, ScanTable};
use crate::simd::{Simd, Vector};
use crate::words::Register;

impl Scan for Quad {
    const LAYOUT: Layout = Layout::Plain;

    /// The index within each quarter of the table: 64 or more in the three that lack the entry.
    type Indices = [Self; 4];

    #[inline(always)]
    fn indices(self) -> [Self; 4] {
        generate!(|quarter| self ^ self.simd().splat_byte(64 * quarter as u8))
    }

    #[inline(always)]
    fn scan(indices: &[Self; 4], table: &ScanTable) -> Self {
        let (quarters, _) = table.0.as_chunks::<4>();
        // SAFETY: the target has NEON, and each load reads the 64 bytes of one quarter.
        unsafe {
            let mut found = vqtbl4q_u8(vld1q_u8_x4(quarters[0].as_ptr().cast()), indices[0].0);
            for i in 1..4 {
                found = vqtbx4q_u8(found, vld1q_u8_x4(quarters[i].as_ptr().cast()), indices[i].0);
            }
            Self(found)
        }
    }

    #[inline(always)]
    fn scan_columns(self, tables: &[ScanTable; 4]) -> Self {
        let indices = self.indices();
        let [a, b, c, d] =
            generate!(|i| Self::scan(&indices, &tables[i]) & self.simd().splat(0xff << (8 * i)));
        a | b | c | d
    }

    #[inline(always)]
    fn unless_top_bit(self, splat: Self) -> Self {
        splat & !self.simd().splat(0).greater_bytes(self)
    }
}
