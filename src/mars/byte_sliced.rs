//! The kernel for registers that shuffle bytes. A batch fills four registers with each word.
//!
//! The S-box is four byte tables, scanned for a register of index bytes. The mixing rounds keep
//! their words as byte planes; the core multiplies and rotates, so it works on whole words.

use core::ops::BitXor;

use super::batch::{Batch, BatchSbox, Group, State};
use super::rounds::{self, Adder, Mixer, Mixing};
use super::sbox::SBOX;
use crate::engine::scan::{Layout, Scan, ScanTable, bytes_to_words, words_to_bytes};
use crate::engine::{Simd, Vector, Word, generate};

/// Byte `j` of the entries of half `i` of the S-box is table `[i][j]`.
type ByteTables = [[ScanTable; 4]; 2];

const fn byte_tables(layout: Layout) -> ByteTables {
    let mut tables = [[ScanTable::BLANK; 4]; 2];
    let mut table = 0;
    while table < 8 {
        let (mut bytes, mut i) = ([0; 256], 0);
        while i < 256 {
            bytes[i] = SBOX.half(table / 4)[i].to_le_bytes()[table % 4];
            i += 1;
        }
        tables[table / 4][table % 4] = ScanTable::new(&bytes, layout);
        table += 1;
    }
    tables
}

/// The byte planes of the entries for a plane of indices into one half of the S-box.
///
/// All rounds call one copy of this, which keeps them in the micro-op cache.
#[inline(always)]
fn look_up<S: Simd>(simd: S, half: usize, indices: &S::Lanes) -> [S::Lanes; 4] {
    static PLAIN: ByteTables = byte_tables(Layout::Plain);
    static DIFFERENCED: ByteTables = byte_tables(Layout::Differenced);
    let tables = match S::Lanes::LAYOUT {
        Layout::Plain => &PLAIN[half],
        Layout::Differenced => &DIFFERENCED[half],
    };
    simd.enter(
        #[inline(always)]
        move || {
            let indices = indices.indices();
            generate(
                #[inline(always)]
                |byte| S::Lanes::scan(&indices, &tables[byte]),
            )
        },
    )
}

/// The S-box as byte tables.
pub(super) struct ByteScan;

impl<S: Simd> BatchSbox<S, 4> for ByteScan {
    #[inline(always)]
    fn entry(simd: S, index: [S::Lanes; 4]) -> [S::Lanes; 4] {
        let [low, high, ..] = words_to_bytes(simd, index);
        let (first, second) = (look_up(simd, 0, &low), look_up(simd, 1, &low));
        let bit_8 = high.shl(7).opaque();
        bytes_to_words(generate(
            #[inline(always)]
            |byte| bit_8.blend_bytes(second[byte], first[byte]),
        ))
    }

    #[inline(always)]
    fn mix(batch: &mut Batch<S, Self, 4>, mixing: Mixing, state: State<S, 4>) -> State<S, 4> {
        let simd = batch.0;
        let planes = generate(
            #[inline(always)]
            |i| Bytes::new(simd, words_to_bytes(simd, state[i].0)),
        );
        let planes = rounds::mix(&mut ByteMixer(simd), mixing, planes);
        generate(
            #[inline(always)]
            |i| Group(bytes_to_words(planes[i].plain())),
        )
    }
}

/// One word of each block of a batch as byte planes, the least significant first.
///
/// Each byte has its top bit flipped, so that signed comparisons find the carries. The compiler
/// cancels the flips of a word that is only looked up and added.
#[derive(Clone, Copy)]
struct Bytes<S: Simd> {
    flipped: Group<S::Lanes, 4>,
    simd: S,
}

impl<S: Simd> Bytes<S> {
    #[inline(always)]
    fn new(simd: S, planes: [S::Lanes; 4]) -> Self {
        Self { flipped: Group(planes) ^ Group([simd.splat_byte(0x80); 4]), simd }
    }

    #[inline(always)]
    fn plain(self) -> [S::Lanes; 4] {
        Self::new(self.simd, self.flipped.0).flipped.0
    }
}

impl<S: Simd> BitXor for Bytes<S> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self { flipped: self.flipped ^ Group(other.plain()), ..self }
    }
}

/// The engine of [`Bytes`]. A carry or a borrow is a byte of all ones, which is -1.
struct ByteMixer<S>(S);

impl<S: Simd> Adder for ByteMixer<S> {
    type Word = Bytes<S>;

    #[inline(always)]
    fn rotl(word: Bytes<S>, distance: u32) -> Bytes<S> {
        let flipped = Group(generate(
            #[inline(always)]
            |i| word.flipped.0[(i + 4 - distance as usize / 8) % 4],
        ));
        Bytes { flipped, ..word }
    }

    #[inline(always)]
    fn add(&mut self, a: Bytes<S>, b: Bytes<S>) -> Bytes<S> {
        let mut carry = self.0.splat(0);
        let (mut planes, b) = (a.flipped.0, b.plain());
        for (i, plane) in planes.iter_mut().enumerate() {
            let partial = plane.add_bytes(b[i]).opaque();
            let sum = partial.sub_bytes(carry);
            carry = plane.greater_bytes(partial) | partial.greater_bytes(sum);
            *plane = sum;
        }
        Bytes { flipped: Group(planes), ..a }
    }

    #[inline(always)]
    fn sub(&mut self, a: Bytes<S>, b: Bytes<S>) -> Bytes<S> {
        let mut borrow = self.0.splat(0);
        let (mut planes, b) = (a.flipped.0, b.plain());
        for (i, plane) in planes.iter_mut().enumerate() {
            let partial = plane.sub_bytes(b[i]).opaque();
            let difference = partial.add_bytes(borrow);
            borrow = partial.greater_bytes(*plane) | difference.greater_bytes(partial);
            *plane = difference;
        }
        Bytes { flipped: Group(planes), ..a }
    }
}

impl<S: Simd> Mixer for ByteMixer<S> {
    #[inline(always)]
    fn byte_entries(&mut self, word: Bytes<S>) -> [Bytes<S>; 4] {
        let (simd, bytes) = (self.0, word.plain());
        generate(
            #[inline(always)]
            |i| Bytes::new(simd, look_up(simd, i % 2, &bytes[i])),
        )
    }
}
