//! Looking up each byte of a vector in a 256-byte table, in constant time.
//!
//! A scan loads the whole table and picks entries with shuffles, so no address depends on an
//! index. It works on *byte planes*: registers that hold the same byte of many blocks.

use super::{Simd, Vector, transpose_words};
use crate::words::Block;

/// How a back end wants a table's sixteen rows.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// As they are.
    Plain,
    /// In groups of four, each row but a group's first XORed with the row before it.
    Differenced,
}

/// A table of 256 bytes in one [`Layout`].
#[derive(Clone, Copy)]
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
pub(crate) struct ScanTable(pub [Block; 16]);

impl ScanTable {
    pub const BLANK: Self = Self([[0; 16]; 16]);

    /// Lays out a constant table.
    pub const fn new(entries: &[u8; 256], layout: Layout) -> Self {
        let mut table = Self::BLANK;
        let mut i = 0;
        while i < 256 {
            table.0[i / 16][i % 16] = match layout {
                Layout::Differenced if i % 64 >= 16 => entries[i] ^ entries[i - 16],
                _ => entries[i],
            };
            i += 1;
        }
        table
    }

    /// Turns plain rows into `layout`, in place.
    #[inline(always)]
    pub fn arrange(&mut self, layout: Layout) {
        if let Layout::Differenced = layout {
            for group in self.0.as_chunks_mut::<4>().0 {
                for row in (1..4).rev() {
                    group[row] = generate!(|i| group[row][i] ^ group[row - 1][i]);
                }
            }
        }
    }
}

/// A vector whose bytes can index a [`ScanTable`].
pub(crate) trait Scan: Copy {
    const LAYOUT: Layout;

    /// The part of a look-up that does not depend on the table.
    type Indices: Copy;

    fn indices(self) -> Self::Indices;

    /// The entry for each index. The table must be in `Self::LAYOUT`.
    fn scan(indices: &Self::Indices, table: &ScanTable) -> Self;

    /// Looks up byte `i` of each word in `tables[i]`, with as little latency as possible.
    /// All segments must be equal, and will be equal in the result.
    fn scan_columns(self, tables: &[ScanTable; 4]) -> Self;

    /// [`scan_columns`](Self::scan_columns) for two registers, which may share the work.
    #[inline(always)]
    fn scan_columns_of_two([x, y]: [Self; 2], tables: &[ScanTable; 4]) -> [Self; 2] {
        [x.scan_columns(tables), y.scan_columns(tables)]
    }

    /// Zero in each byte whose top bit is set, and elsewhere the byte that `splat` is made of.
    fn unless_top_bit(self, splat: Self) -> Self;

    /// Each byte times `x` modulo `x^8 + POLYNOMIAL`, plus `POLYNOMIAL`, which is quicker to add
    /// than to leave out. `splat` has it in every byte.
    #[inline(always)]
    fn double_plus<const POLYNOMIAL: i32>(self, splat: Self) -> Self
    where
        Self: Vector,
    {
        self.add_bytes(self) ^ self.unless_top_bit(splat)
    }
}

/// Turns four registers of words into four byte planes, the least significant first.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn words_to_bytes<S: Simd>(simd: S, words: [S::Lanes; 4]) -> [S::Lanes; 4] {
    const BY_SIGNIFICANCE: Block = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
    // Without the barrier the compiler merges the three layers into more shuffles and blends.
    let order = simd.broadcast(&BY_SIGNIFICANCE).opaque();
    transpose_words(generate!(|i| words[i].shuffle(order)))
}

/// The inverse of [`words_to_bytes`].
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn bytes_to_words<V: Vector>([b0, b1, b2, b3]: [V; 4]) -> [V; 4] {
    let (first_low, last_low) = (b0.zip_low_8(b1), b0.zip_high_8(b1));
    let (first_high, last_high) = (b2.zip_low_8(b3), b2.zip_high_8(b3));
    [
        first_low.zip_low_16(first_high),
        first_low.zip_high_16(first_high),
        last_low.zip_low_16(last_high),
        last_low.zip_high_16(last_high),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Kernel, Permute, dispatch};

    /// Runs the checks on the widest back end and on the narrower ones.
    struct Checks;

    impl Kernel for Checks {
        type Output = ();

        fn vector<S: Simd>(self, simd: S) {
            check(simd);
            check(simd.narrow());
            check(simd.narrow().narrow());
        }

        fn permuting<S: Permute>(self, simd: S) {
            self.vector(simd);
            if let Some(extended) = simd.extended() {
                check(extended);
            }
        }

        fn portable(self) {}
    }

    fn check<S: Simd>(simd: S) {
        let entries: [[u8; 256]; 4] =
            generate!(|t| generate!(|i| ((6 * i + 167) * i + 13 * t) as u8 ^ (i >> 3) as u8));
        let tables = entries.map(|entries| ScanTable::new(&entries, S::Lanes::LAYOUT));
        let mut arranged = ScanTable::new(&entries[0], Layout::Plain);
        arranged.arrange(S::Lanes::LAYOUT);
        assert_eq!(arranged.0, tables[0].0);

        let expect = |found: S::Lanes, expected: [Block; 4]| {
            let mut blocks = [[0; 16]; 4];
            found.store(&mut blocks);
            assert_eq!(blocks[..S::SEGMENTS], expected[..S::SEGMENTS], "{}", S::NAME);
        };
        for first in 0..256 {
            let indices: [Block; 4] =
                generate!(|i| generate!(|j| (first + 37 * (16 * i + j)) as u8));
            let bytes = simd.load(&indices);
            expect(
                S::Lanes::scan(&bytes.indices(), &tables[0]),
                indices.map(|row| row.map(|index| entries[0][usize::from(index)])),
            );
            expect(
                simd.broadcast(&indices[0]).scan_columns(&tables),
                [generate!(|i| entries[i % 4][usize::from(indices[0][i])]); 4],
            );
            let two = generate!(|i| simd.broadcast(&indices[i]));
            for (found, row) in Scan::scan_columns_of_two(two, &tables).into_iter().zip(indices) {
                expect(found, [generate!(|i| entries[i % 4][usize::from(row[i])]); 4]);
            }
            expect(
                bytes.unless_top_bit(simd.splat_byte(0x69)),
                indices.map(|row| row.map(|index| if index < 0x80 { 0x69 } else { 0 })),
            );
            expect(
                bytes.double_plus::<0x69>(simd.splat_byte(0x69)),
                indices.map(|row| row.map(|byte| byte << 1 ^ if byte < 0x80 { 0x69 } else { 0 })),
            );
        }
    }

    #[test]
    fn scans_find_every_entry() {
        dispatch(Checks);
    }
}
