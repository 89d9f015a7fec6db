//! The kernel for registers that shuffle bytes. Each word fills four or eight registers.
//!
//! The S-box is four byte tables, scanned for a register of index bytes. The mixing rounds keep
//! their words as byte planes; the core multiplies and rotates, so it works on whole words.

use core::ops::BitXor;

use super::word_lanes::{Batch, BatchSbox, State};
use crate::mars::rounds::{self, Adder, Mixer, Mixing};
use crate::mars::sbox::byte_planes::PlaneTable;
use crate::mars::spec::SBOX;
use crate::simd::scan::{Layout, Scan, bytes_to_words, words_to_bytes};
use crate::simd::{Simd, Vector};
use crate::words::Interleaved;

#[inline(always)]
fn table<S: Simd>() -> &'static PlaneTable {
    static PLAIN: PlaneTable = PlaneTable::new(&SBOX, Layout::Plain);
    static DIFFERENCED: PlaneTable = PlaneTable::new(&SBOX, Layout::Differenced);
    match S::Lanes::LAYOUT {
        Layout::Plain => &PLAIN,
        Layout::Differenced => &DIFFERENCED,
    }
}

/// The S-box as byte tables.
pub(crate) struct ByteScan;

impl<S: Simd> BatchSbox<S, 4> for ByteScan {
    #[inline(always)]
    fn entry(simd: S, index: [S::Lanes; 4]) -> [S::Lanes; 4] {
        bytes_to_words(table::<S>().look_up_9(simd, &low_bytes(simd, index)))
    }

    #[inline(always)]
    fn mix(batch: &mut Batch<S, Self, 4>, mixing: Mixing, mut state: State<S, 4>) -> State<S, 4> {
        let [a, b, c, d] = &mut state;
        mix(batch.0, mixing, [&mut a.0, &mut b.0, &mut c.0, &mut d.0]);
        state
    }
}

/// With twice the blocks, the core's look-ups come in pairs too.
impl<S: Simd> BatchSbox<S, 8> for ByteScan {
    #[inline(always)]
    fn entry(simd: S, index: [S::Lanes; 8]) -> [S::Lanes; 8] {
        let (halves, _) = index.as_chunks();
        let indices = [low_bytes(simd, halves[0]), low_bytes(simd, halves[1])];
        let [first, second] = table::<S>().look_up_9_twice(simd, &indices);
        let ([a, b, c, d], [e, f, g, h]) = (bytes_to_words(first), bytes_to_words(second));
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn mix(batch: &mut Batch<S, Self, 8>, mixing: Mixing, mut state: State<S, 8>) -> State<S, 8> {
        for half in 0..2 {
            mix(batch.0, mixing, state.each_mut().map(|word| &mut word.0.as_chunks_mut().0[half]));
        }
        state
    }
}

#[inline(always)]
fn low_bytes<S: Simd>(simd: S, words: [S::Lanes; 4]) -> [S::Lanes; 2] {
    let [low, high, ..] = words_to_bytes(simd, words);
    [low, high]
}

/// Eight mixing rounds on byte planes.
#[inline(always)]
fn mix<S: Simd>(simd: S, mixing: Mixing, state: [&mut [S::Lanes; 4]; 4]) {
    simd.enter(inlined!(move || {
        let planes = generate!(|i| Bytes::new(simd, words_to_bytes(simd, *state[i])));
        let planes = rounds::mix(&mut ByteMixer(simd), mixing, planes);
        for (word, planes) in state.into_iter().zip(planes) {
            *word = bytes_to_words(planes.plain());
        }
    }));
}

/// One word of each block of a batch as byte planes, the least significant first.
///
/// Each byte has its top bit flipped, so that signed comparisons find the carries. The compiler
/// cancels the flips of a word that is only looked up and added.
#[derive(Clone, Copy)]
struct Bytes<S: Simd> {
    flipped: Interleaved<S::Lanes, 4>,
    simd: S,
}

impl<S: Simd> Bytes<S> {
    #[inline(always)]
    fn new(simd: S, planes: [S::Lanes; 4]) -> Self {
        Self { flipped: Interleaved(planes) ^ Interleaved([simd.splat_byte(0x80); 4]), simd }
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
        Self { flipped: self.flipped ^ Interleaved(other.plain()), ..self }
    }
}

/// The engine of [`Bytes`]. A carry or a borrow is a byte of all ones, which is -1.
struct ByteMixer<S>(S);

impl<S: Simd> Adder for ByteMixer<S> {
    type Word = Bytes<S>;

    #[inline(always)]
    fn rotl(word: Bytes<S>, distance: u32) -> Bytes<S> {
        let flipped =
            Interleaved(generate!(|i| word.flipped.0[(i + 4 - distance as usize / 8) % 4]));
        Bytes { flipped, ..word }
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn add(&mut self, a: Bytes<S>, b: Bytes<S>) -> Bytes<S> {
        let mut carry = self.0.splat(0);
        let (mut planes, b) = (a.flipped.0, b.plain());
        for (i, plane) in planes.iter_mut().enumerate() {
            let partial = plane.add_bytes(b[i]).opaque();
            let sum = partial.sub_bytes(carry);
            carry = plane.greater_bytes(partial) | partial.greater_bytes(sum);
            *plane = sum;
        }
        Bytes { flipped: Interleaved(planes), ..a }
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn sub(&mut self, a: Bytes<S>, b: Bytes<S>) -> Bytes<S> {
        let mut borrow = self.0.splat(0);
        let (mut planes, b) = (a.flipped.0, b.plain());
        for (i, plane) in planes.iter_mut().enumerate() {
            let partial = plane.sub_bytes(b[i]).opaque();
            let difference = partial.add_bytes(borrow);
            borrow = partial.greater_bytes(*plane) | difference.greater_bytes(partial);
            *plane = difference;
        }
        Bytes { flipped: Interleaved(planes), ..a }
    }
}

impl<S: Simd> Mixer for ByteMixer<S> {
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn byte_entries(&mut self, word: Bytes<S>) -> [Bytes<S>; 4] {
        let (simd, [b0, b1, b2, b3]) = (self.0, &word.plain());
        let [s0, s2] = table::<S>().look_up_8_twice(simd, 0, [b0, b2]);
        let [s1, s3] = table::<S>().look_up_8_twice(simd, 1, [b1, b3]);
        [Bytes::new(simd, s0), Bytes::new(simd, s1), Bytes::new(simd, s2), Bytes::new(simd, s3)]
    }
}
