//! First-order look-ups in byte tables that are recomputed under fresh masks (Messerges, 2000).
//!
//! A table holds `S[v ^ m] ^ q`. All its look-ups share the masks `m` and `q`, so an index or an
//! entry that has no other mask exists only inside `frames::look_up_bytes`.

use rand_core::CryptoRng;

use super::{Framed, Rotated};
use crate::low::arch::frames::{self, ByteEntries, FRAME};
use crate::masking::Random;

/// A constant table as words, and again with neighbouring entries exchanged.
pub(crate) struct ByteTable([u32; 128]);

impl ByteTable {
    pub const fn new(entries: &[u8; 256]) -> Self {
        let mut words = [0; 128];
        let mut i = 0;
        while i < 512 {
            words[i / 4] |= (entries[(i % 256) ^ (i / 256)] as u32) << (8 * (i % 4));
            i += 1;
        }
        Self(words)
    }
}

/// `TABLES` tables under one pair of masks. They hold no secret.
#[derive(Clone, Copy)]
pub(crate) struct Recomputed<const TABLES: usize> {
    tables: [ByteEntries; TABLES],
    /// `m` and `q`, each in all four bytes.
    index_mask: Rotated<FRAME>,
    entry_mask: Rotated<FRAME>,
}

impl<const TABLES: usize> Recomputed<TABLES> {
    pub const BLANK: Self = Self {
        tables: [ByteEntries::new([[0; 4]; 64]); TABLES],
        index_mask: Rotated(0),
        entry_mask: Rotated(0),
    };

    /// Draws new masks and fills the tables, four entries at a time.
    #[inline(never)]
    pub fn recompute<R: CryptoRng>(&mut self, sources: &[ByteTable; TABLES], rng: &mut R) {
        let [m, q, ..] = rng.next_u32().to_le_bytes();
        let entry_mask = u32::from_ne_bytes([q; 4]);
        self.index_mask = Rotated::constant(u32::from_ne_bytes([m; 4]));
        self.entry_mask = Rotated::constant(entry_mask);
        // Bit 0 of `m` picks the copy, bit 1 exchanges half words, and the others pick the word.
        let (first, rotation) = (usize::from(m >> 2 | (m & 1) << 6), u32::from(m & 2) << 3);
        for (table, source) in self.tables.iter_mut().zip(sources) {
            for (row, entries) in table.entries.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let first = first ^ (8 * row);
                unrolled!(|i| {
                    let word = source.0[(first ^ i) % 128].rotate_right(rotation);
                    entries[i] = (word ^ entry_mask).to_le_bytes();
                });
            }
        }
    }

    /// Replaces byte `i` of `word` by its entry in table `tables[i]`, under one fresh mask.
    #[inline(always)]
    pub fn substitute(
        &self,
        Framed([x0, x1]): Framed,
        tables: [usize; 4],
        masks: &mut impl Random<u32>,
    ) -> Framed {
        let [a, b, c, d] = tables;
        let tables = [&self.tables[a], &self.tables[b], &self.tables[c], &self.tables[d]];
        let index = [x0, (Rotated(x1) ^ self.index_mask).0];
        let mask = masks.draw();
        Framed([frames::look_up_bytes(tables, index, (Rotated(mask) ^ self.entry_mask).0), mask])
    }
}
