//! Look-ups for one block with byte shuffles, on registers of one or two segments.

use super::Sbox;
use crate::mars::spec::{SBOX, WordTable};
use crate::simd::{Simd, Vector};
use crate::words::{Block, read_words};

/// The table in groups of 64 words, and those in eight rows of two segments. Each row but a
/// group's first is XORed with the row before it, so rows 0 to `i` add up to the true row `i`.
#[cfg_attr(target_pointer_width = "64", repr(align(64)))]
pub(crate) struct RowTable([[[Block; 2]; 8]; 8]);

/// An index taken apart, in every byte of a lane.
struct Position<V> {
    /// Bits 0 and 1, as the shuffle that picks the word from a segment.
    word: V,
    /// Bits 3 to 5, in place.
    row: V,
    /// Bits 2, 6 and 7 in place and bit 8 at the bottom, which name a segment of a group.
    place: V,
    /// Bits 6 to 8, each at the top.
    group: [V; 3],
}

impl<V: Vector> Position<V> {
    #[inline(always)]
    fn new<S: Simd<Lanes = V>>(simd: S, low_byte: V, bit_8: V) -> Self {
        Self {
            word: (low_byte & simd.splat_byte(3)).shl(2) | simd.splat(0x0302_0100),
            row: low_byte & simd.splat_byte(0x38),
            place: low_byte & simd.splat_byte(0xc4) | bit_8 & simd.splat_byte(1),
            group: [low_byte.add_bytes(low_byte).opaque(), low_byte, bit_8.shl(7).opaque()],
        }
    }
}

/// The [`Position::place`] of each segment of each group.
const PLACES: [[Block; 2]; 8] = {
    let mut places = [[[0; 16]; 2]; 8];
    let mut group = 0;
    while group < 8 {
        let place = (group as u8).rotate_right(2) & 0xc0 | group as u8 >> 2;
        places[group] = [[place; 16], [place | 4; 16]];
        group += 1;
    }
    places
};

/// The XOR of a register's segments.
#[inline(always)]
fn fold<S: Simd>(simd: S, register: S::Lanes) -> [u32; 4] {
    let mut blocks = [[0; 16]; 2];
    register.store(&mut blocks);
    let narrow = simd.narrow();
    (narrow.broadcast(&blocks[0]) ^ narrow.broadcast(&blocks[1])).opaque().store(&mut blocks);
    read_words(&blocks[0])
}

impl RowTable {
    pub const fn new(WordTable(words): &WordTable) -> Self {
        let mut groups = [[[[0; 16]; 2]; 8]; 8];
        let mut byte = 0;
        while byte < 2048 {
            let i = byte / 4;
            let word = if i % 64 < 8 { words[i] } else { words[i] ^ words[i - 8] };
            groups[i / 64][i / 8 % 8][i / 4 % 2][byte % 16] = word.to_le_bytes()[byte % 4];
            byte += 1;
        }
        Self(groups)
    }

    /// The entry for the low nine bits of `index`.
    ///
    /// Rows are masked whole, which needs no shuffle port, and the word is picked at the end.
    #[inline(always)]
    pub fn look_up<S: Simd>(&self, simd: S, index: u32) -> u32 {
        let index = simd.splat(index);
        let (low, high) = (index.shuffle(simd.splat(0)), index.shuffle(simd.splat_byte(1)));
        let lanes = Position::new(simd, low, high);
        let found = self.gather(simd, &lanes, inlined!(|row, past| row & !past));
        fold(simd, found.shuffle(lanes.word))[0]
    }

    /// An entry for each byte of `word`: from the first half of the table for bytes 0 and 2,
    /// and from the second for bytes 1 and 3.
    #[inline(always)]
    pub fn look_up_bytes<S: Simd>(&self, simd: S, word: u32) -> [u32; 4] {
        const BYTE_PER_LANE: Block = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        const HALF: Block = [0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1];
        let bytes = simd.splat(word).shuffle(simd.broadcast(&BYTE_PER_LANE));
        self.look_up_lanes(simd, Position::new(simd, bytes, simd.broadcast(&HALF)))
    }

    /// The entries for the low nine bits of three indices.
    #[inline(always)]
    pub fn look_up_three<S: Simd>(&self, simd: S, [x, y, z]: [u32; 3]) -> [u32; 3] {
        const LOW: Block = [0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8, 8, 8];
        const HIGH: Block = [1, 1, 1, 1, 5, 5, 5, 5, 9, 9, 9, 9, 9, 9, 9, 9];
        let indices = simd.splat(x).zip_low_32(simd.splat(y)).zip_low_64(simd.splat(z));
        let (low, high) =
            (indices.shuffle(simd.broadcast(&LOW)), indices.shuffle(simd.broadcast(&HIGH)));
        let [x, y, z, _] = self.look_up_lanes(simd, Position::new(simd, low, high));
        [x, y, z]
    }

    /// An entry for each lane of a segment.
    #[inline(always)]
    fn look_up_lanes<S: Simd>(&self, simd: S, lanes: Position<S::Lanes>) -> [u32; 4] {
        let found = self.gather(simd, &lanes, inlined!(|row, past| row.shuffle(lanes.word | past)));
        fold(simd, found)
    }

    /// Sums `take(row, past)` over each group, and keeps the wanted segment of the wanted group.
    /// `take` must give zeros where `past` is set.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        lanes: &Position<S::Lanes>,
        take: impl Fn(S::Lanes, S::Lanes) -> S::Lanes,
    ) -> S::Lanes {
        let past: [_; 8] = generate!(|row| match row {
            0 => simd.splat(0),
            _ => simd.splat_byte(8 * row as u8).opaque().greater_bytes(lanes.row).opaque(),
        });
        // A tree of blends takes half the instructions, where a blend is one.
        if const { S::SEGMENTS > 1 } {
            let sum = inlined!(|group: usize| {
                let row = inlined!(|row: usize| take(simd.load(&self.0[group][row]), past[row]));
                let [a, b, c, d] = registers!(|i| row(2 * i) ^ row(2 * i + 1));
                (a ^ b).opaque() ^ (c ^ d)
            });
            let [bit_6, bit_7, bit_8] = lanes.group;
            let [a, b, c, d] = registers!(|i| bit_6.blend_bytes(sum(2 * i + 1), sum(2 * i)));
            let found = bit_8.blend_bytes(bit_7.blend_bytes(d, c), bit_7.blend_bytes(b, a));
            return found & simd.load(&PLACES[0]).equal_bytes(lanes.place & simd.splat_byte(4));
        }
        let mut found = simd.splat(0);
        for (group, rows) in self.0.iter().enumerate() {
            for segment in 0..2 {
                let mut sum = simd.splat(0);
                for (row, past) in rows.iter().zip(past) {
                    sum = sum ^ take(simd.load(&row[segment..]), past);
                }
                let here = simd.load(&PLACES[group][segment..]).equal_bytes(lanes.place);
                found = found ^ (sum & here);
            }
        }
        found
    }
}

/// One block's look-ups, on vector registers that shuffle bytes.
#[derive(Clone, Copy)]
pub(crate) struct RowScan<S>(pub S);

static ROWS: RowTable = RowTable::new(&SBOX);

impl<S: Simd> RowScan<S> {
    /// With one segment a scan is twice as long, and stays a function of its own.
    #[inline(always)]
    fn run<T>(self, scan: impl FnOnce() -> T) -> T {
        if const { S::SEGMENTS == 1 } { self.0.enter(scan) } else { scan() }
    }
}

impl<S: Simd> Sbox<u32> for RowScan<S> {
    #[inline(always)]
    fn entry(self, index: u32) -> u32 {
        self.run(inlined!(move || ROWS.look_up(self.0, index)))
    }

    #[inline(always)]
    fn byte_entries(self, word: u32) -> [u32; 4] {
        ROWS.look_up_bytes(self.0, word)
    }

    const ENTRIES_AT_ONCE: usize = 3;

    #[inline(always)]
    fn entries(self, [x, y, z]: [u32; 3]) -> [u32; 3] {
        self.run(inlined!(move || ROWS.look_up_three(self.0, [x, y, z])))
    }
}
