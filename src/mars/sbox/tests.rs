//! Every way of looking up, on every index, with noise in the bits that it must ignore.

use super::byte_planes::PlaneTable;
use super::diagonals::{Diagonals, by_gates, parity, twice_by_gates};
use super::rows::RowTable;
use super::selects;
use crate::low::memory::MaskedCopy;
use crate::mars::spec::WordTable;
use crate::simd::scan::Scan;
use crate::simd::{Kernel, Permute, Simd, Vector, dispatch};
use crate::words::read_words;

static TABLE: WordTable = {
    let (mut words, mut i) = ([0x9e37_79b9u32; 512], 1);
    while i < 512 {
        words[i] = words[i - 1].wrapping_mul(0x2c92_77b5).wrapping_add(1).rotate_left(13);
        i += 1;
    }
    WordTable(words)
};

fn indices() -> impl Iterator<Item = u32> {
    (0..).zip(TABLE.0).map(|(index, noise)| index | noise << 9)
}

fn entry(index: u32) -> u32 {
    TABLE.0[index as usize % 512]
}

#[test]
fn gates_find_every_entry() {
    let diagonals = Diagonals::new(&TABLE);
    for index in indices() {
        assert_eq!(by_gates(diagonals.whole(), index), entry(index));
        assert_eq!(by_gates(diagonals.half(0), index), entry(index & 0xff));
        assert_eq!(by_gates(diagonals.half(1), index), entry(index | 0x100));
    }
}

#[test]
fn gates_find_every_pair() {
    let diagonals = Diagonals::new(&TABLE);
    let (whole, half) = (diagonals.whole(), diagonals.half(1));
    let (whole_parity, half_parity) = (parity(whole), parity(half));
    for pair in indices().flat_map(|x| indices().map(move |y| [x, y])) {
        assert_eq!(twice_by_gates(whole, &whole_parity, pair), pair.map(entry));
        assert_eq!(twice_by_gates(half, &half_parity, pair), pair.map(|i| entry(i | 0x100)));
    }
}

#[test]
fn selects_find_every_entry_and_pair() {
    let (whole, half) = (selects::groups(&TABLE), &selects::groups(&TABLE)[4..]);
    let (whole_parity, half_parity) = (selects::parity(whole), selects::parity(half));
    for x in indices() {
        assert_eq!(selects::look_up(whole, x), entry(x));
        for pair in indices().map(|y| [x, y]) {
            assert_eq!(selects::look_up_twice(whole, &whole_parity, pair), pair.map(entry));
            let expected = pair.map(|i| entry(i | 0x100));
            assert_eq!(selects::look_up_twice(half, &half_parity, pair), expected);
        }
    }
}

#[test]
fn a_masked_copy_holds_every_entry() {
    for (index_mask, entry_mask) in indices().zip(TABLE.0) {
        MaskedCopy::with(&TABLE.0, index_mask, entry_mask, |copy| {
            assert_eq!((copy.index_mask, copy.entry_mask), (index_mask, entry_mask));
            assert_eq!(
                copy.table.entries,
                generate!(|i| entry(i as u32 ^ index_mask) ^ entry_mask)
            );
        });
    }
}

fn planes_find_every_pair<S: Simd>(simd: S) {
    let table = PlaneTable::new(&TABLE, S::Lanes::LAYOUT);
    let planes = |index: u32| [simd.splat_byte(index as u8), simd.splat_byte((index >> 8) as u8)];
    let word = |planes: [S::Lanes; 4]| {
        u32::from_le_bytes(planes.map(|plane| {
            let mut blocks = [[0; 16]; 2];
            plane.store(&mut blocks);
            blocks[S::SEGMENTS - 1][15]
        }))
    };
    simd.enter(|| {
        for x in indices() {
            assert_eq!(word(table.look_up_9(simd, &planes(x))), entry(x), "{}", S::NAME);
            for y in indices() {
                let found = table.look_up_9_twice(simd, &[planes(x), planes(y)]);
                assert_eq!(found.map(word), [entry(x), entry(y)], "{}", S::NAME);
                let half = x as usize / 256 % 2;
                let found = table.look_up_8_twice(simd, half, [&planes(x)[0], &planes(y)[0]]);
                assert_eq!(found.map(word), [entry(x), entry(y & 0xff | x & 0x100)], "{}", S::NAME);
            }
        }
    });
}

/// Checks the back end that runs it and the narrower ones.
struct EveryEntry;

impl Kernel for EveryEntry {
    type Output = ();

    fn vector<S: Simd>(self, simd: S) {
        let rows = RowTable::new(&TABLE);
        for index in indices() {
            assert_eq!(rows.look_up(simd, index), entry(index), "{}", S::NAME);
            let three = [index, !index, index.wrapping_mul(5)];
            assert_eq!(rows.look_up_three(simd, three), three.map(entry), "{}", S::NAME);
            for word in [index, index.rotate_left(8), index.rotate_left(16), index.swap_bytes()] {
                let expected = generate!(|i| TABLE.half(i % 2)[usize::from(word.to_le_bytes()[i])]);
                assert_eq!(rows.look_up_bytes(simd, word), expected, "{}", S::NAME);
            }
        }
        planes_find_every_pair(simd);
        if S::SEGMENTS > 1 {
            self.vector(simd.narrow());
        }
    }

    fn portable(self) {}

    fn permuting<S: Permute>(self, simd: S) {
        let words = |lanes: S::Lanes| {
            let mut blocks = [[0; 16]; 4];
            lanes.store(&mut blocks);
            blocks.map(|block| read_words(&block))
        };
        let blocks: [_; 4] = generate!(|i| generate!(|j| (37 * (16 * i + j)) as u8));
        for index in indices() {
            let lanes = simd.load(&blocks) ^ simd.splat(index);
            let expected = |mask: u32| words(lanes).map(|words| words.map(|i| entry(i & mask)));
            assert_eq!(words(simd.look_up_9(&TABLE.0, lanes)), expected(0x1ff));
            assert_eq!(words(simd.look_up_8(TABLE.half(0), lanes)), expected(0xff));
        }
        self.vector(simd.narrow());
    }
}

#[test]
fn vectors_find_every_entry() {
    dispatch(EveryEntry);
}
