//! Look-ups for a register of index bytes, which give the entries as four byte planes.
//!
//! Two such look-ups can share a scan, by a batch code (Ishai, Kushilevitz, Ostrovsky and Sahai,
//! 2004). The table is cut into groups of 64 entries, and their XOR is one more, the *parity*.
//! Each group is then read at one position. If both indices lie in the same group, the first
//! gets it, and the second entry is the XOR of the other groups and the parity.

use core::hint::black_box;

use crate::mars::spec::WordTable;
use crate::simd::scan::{Layout, Scan, ScanTable};
use crate::simd::{Simd, Vector};
use crate::words::{Block, Word};

/// A byte of each of several words, for each significance from the lowest.
pub(crate) type BytePlanes<V> = [V; 4];

/// One byte of the entries of a group, in the rows of a [`ScanTable`].
type Group = [Block; 4];

pub(crate) struct PlaneTable {
    halves: [BytePlanes<ScanTable>; 2],
    /// The parities of the first half, of the second, and of both.
    parities: [BytePlanes<Group>; 3],
}

impl PlaneTable {
    pub const fn new(WordTable(words): &WordTable, layout: Layout) -> Self {
        let mut table =
            Self { halves: [[ScanTable::BLANK; 4]; 2], parities: [[[[0; 16]; 4]; 4]; 3] };
        let mut part = 0;
        while part < 8 {
            let (half, plane) = (part / 4, part % 4);
            let (mut bytes, mut i) = ([0; 256], 0);
            while i < 256 {
                bytes[i] = words[256 * half + i].to_le_bytes()[plane];
                i += 1;
            }
            table.halves[half][plane] = ScanTable::new(&bytes, layout);
            while i > 0 {
                i -= 1;
                let byte = table.halves[half][plane].0[i / 16][i % 16];
                table.parities[half][plane][i / 16 % 4][i % 16] ^= byte;
                table.parities[2][plane][i / 16 % 4][i % 16] ^= byte;
            }
            part += 1;
        }
        table
    }

    /// The entries for indices into one half. The table must be in the layout of `S`.
    ///
    /// Long scans are functions of their own, so that rounds fit the micro-op cache.
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn look_up_8<S: Simd>(&self, simd: S, half: usize, indices: &S::Lanes) -> BytePlanes<S::Lanes> {
        let tables = &self.halves[half];
        let scan = inlined!(move || {
            let indices = indices.indices();
            generate!(|plane| S::Lanes::scan(&indices, &tables[plane]))
        });
        // Where a register holds a quarter of a table, a scan is shorter than a call.
        if const { S::SEGMENTS > 2 } { scan() } else { simd.enter(scan) }
    }

    /// The entries for the low nine bits of indices that are given as two byte planes.
    #[inline(always)]
    pub fn look_up_9<S: Simd>(&self, simd: S, [low, high]: &[S::Lanes; 2]) -> BytePlanes<S::Lanes> {
        let (first, second) = (self.look_up_8(simd, 0, low), self.look_up_8(simd, 1, low));
        let bit_8 = high.shl(7).opaque();
        generate!(|plane| bit_8.blend_bytes(second[plane], first[plane]))
    }

    /// The entries for two registers of indices into one half.
    #[inline(always)]
    pub fn look_up_8_twice<S: Simd>(
        &self,
        simd: S,
        half: usize,
        [x, y]: [&S::Lanes; 2],
    ) -> [BytePlanes<S::Lanes>; 2] {
        if const { matches!(S::Lanes::LAYOUT, Layout::Plain) } {
            return [self.look_up_8(simd, half, x), self.look_up_8(simd, half, y)];
        }
        let (halves, parity) = (core::array::from_ref(&self.halves[half]), &self.parities[half]);
        simd.enter(inlined!(move || {
            let zero = simd.splat(0);
            scan_pair(simd, halves, parity, [[*x, zero], [*y, zero]])
        }))
    }

    /// [`look_up_9`](Self::look_up_9) for two registers of indices.
    #[inline(always)]
    pub fn look_up_9_twice<S: Simd>(
        &self,
        simd: S,
        indices: &[[S::Lanes; 2]; 2],
    ) -> [BytePlanes<S::Lanes>; 2] {
        if const { matches!(S::Lanes::LAYOUT, Layout::Plain) } {
            return [self.look_up_9(simd, &indices[0]), self.look_up_9(simd, &indices[1])];
        }
        simd.enter(inlined!(move || scan_pair(simd, &self.halves, &self.parities[2], *indices)))
    }
}

/// Two look-ups in one scan of [`Layout::Differenced`] rows.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn scan_pair<S: Simd, const HALVES: usize>(
    simd: S,
    halves: &[BytePlanes<ScanTable>; HALVES],
    parity: &BytePlanes<Group>,
    [x, y]: [[S::Lanes; 2]; 2],
) -> [BytePlanes<S::Lanes>; 2] {
    // A group is named by bits 6 and 7 in place, with bit 8 at the bottom.
    let (six_bits, one_bit) = (simd.splat_byte(63), simd.splat_byte(1));
    let (x_position, x_group) = (x[0] & six_bits, x[0] & !six_bits | x[1] & one_bit);
    let (y_position, y_group) = (y[0] & six_bits, y[0] & !six_bits | y[1] & one_bit);
    let apart = (!x_group.equal_bytes(y_group)).opaque();

    // A group that neither index needs gives zeros, so all groups sum to the two entries.
    let reads: [[_; 4]; HALVES] = generate!(|half| {
        generate!(|group| {
            let name = simd.splat_byte((group << 6 | half) as u8);
            let is_first = x_group.equal_bytes(name).opaque();
            let is_idle = apart & !y_group.equal_bytes(name).opaque();
            (is_first, is_first.blend_bytes(x_position, y_position | is_idle))
        })
    });
    let mut sum = scan_group(simd, generate!(|plane| &parity[plane]), y_position | apart);
    let mut first = sum;
    // With the reads in memory, the sums stay in registers.
    for (reads, tables) in black_box(&reads).iter().zip(halves) {
        for (group, &(is_first, position)) in reads.iter().enumerate() {
            let rows = generate!(|plane| &tables[plane].0.as_chunks().0[group]);
            let found = scan_group(simd, rows, position);
            for plane in 0..4 {
                sum[plane] = (sum[plane] ^ found[plane]).opaque();
                first[plane] = is_first.blend_bytes(found[plane], first[plane]);
            }
        }
    }
    let second = generate!(|plane| sum[plane] ^ first[plane]);
    [first, second]
}

/// The entries at positions below 64, or zeros at position 255.
///
/// Rows past the wanted one get a negative index. The shuffles of the back ends with this layout
/// give zero for that, and ignore bits 4 to 6.
#[inline(always)]
fn scan_group<S: Simd>(
    simd: S,
    planes: BytePlanes<&Group>,
    position: S::Lanes,
) -> BytePlanes<S::Lanes> {
    let in_row: [_; 4] = generate!(|row| position.sub_bytes(simd.splat_byte(16 * row as u8)));
    generate!(|plane| {
        let [a, b, c, d] =
            generate!(|row| simd.broadcast(&planes[plane][row]).shuffle(in_row[row]));
        a ^ b ^ c ^ d
    })
}
