//! The kernel for registers that shuffle bytes. A batch fills four registers with each word.
//!
//! The S-box is four byte tables, scanned for a register of index bytes. The mixing rounds keep
//! their words as byte planes; the core multiplies and rotates, so it works on whole words.

use core::ops::BitXor;

use super::rounds::{self, Adder, CORE_ROUNDS, Direction, Engine, Mixer, Mixing, Subkeys};
use super::sbox::SBOX;
use crate::engine::scan::{
    Layout, Scan, ScanTable, bytes_to_words, load_batch, store_batch, words_to_bytes,
};
use crate::engine::{Alu, Block, Simd, Vector, Word, generate};

/// Encrypts or decrypts up to `4 * S::LANES` blocks.
#[inline(always)]
pub(super) fn crypt<S: Simd>(simd: S, keys: &Subkeys, direction: Direction, blocks: &mut [Block]) {
    simd.enter(
        #[inline(always)]
        move || {
            let [a, b, c, d] = load_batch(simd, blocks);
            let state = [Four(a), Four(b), Four(c), Four(d)];
            let [a, b, c, d] = rounds::crypt(&mut Batch(simd), keys, CORE_ROUNDS, direction, state);
            store_batch(simd, &[a.0, b.0, c.0, d.0], blocks);
        },
    );
}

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
#[inline(always)]
fn look_up<S: Simd>(simd: S, half: usize, indices: S::Lanes) -> [S::Lanes; 4] {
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

/// One word of each block of a batch.
#[derive(Clone, Copy)]
struct Four<V>([V; 4]);

impl<V: Vector> Four<V> {
    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(V, V) -> V) -> Self {
        let (Self(a), Self(b)) = (self, other);
        Self([f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])])
    }
}

impl<V: Vector> BitXor for Four<V> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(
            other,
            #[inline(always)]
            |a, b| a ^ b,
        )
    }
}

/// The engine of [`Four`].
struct Batch<S>(S);

impl<S: Simd> Adder for Batch<S> {
    type Word = Four<S::Lanes>;

    #[inline(always)]
    fn rotl(word: Self::Word, distance: u32) -> Self::Word {
        Four(generate(
            #[inline(always)]
            |i| word.0[i].rotl(distance),
        ))
    }

    #[inline(always)]
    fn add(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.zip(
            b,
            #[inline(always)]
            |a, b| a.add(b),
        )
    }

    #[inline(always)]
    fn sub(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.zip(
            b,
            #[inline(always)]
            |a, b| a.sub(b),
        )
    }
}

impl<S: Simd> Engine for Batch<S> {
    type Key = u32;

    #[inline(always)]
    fn subkey(&mut self, key: &u32) -> Self::Word {
        Four([self.0.splat(*key); 4])
    }

    #[inline(always)]
    fn mul(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.zip(
            b,
            #[inline(always)]
            |a, b| a.mul(b),
        )
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.zip(
            amount,
            #[inline(always)]
            |a, b| a.rotl_by(b),
        )
    }

    #[inline(always)]
    fn entry(&mut self, index: Self::Word) -> Self::Word {
        let [low, high, ..] = words_to_bytes(self.0, index.0);
        let (first, second, bit_8) =
            (look_up(self.0, 0, low), look_up(self.0, 1, low), high.shl(7));
        Four(bytes_to_words(generate(
            #[inline(always)]
            |byte| bit_8.blend_bytes(second[byte], first[byte]),
        )))
    }

    #[inline(always)]
    fn mix(&mut self, mixing: Mixing, state: [Self::Word; 4]) -> [Self::Word; 4] {
        let simd = self.0;
        let planes = generate(
            #[inline(always)]
            |i| Bytes::new(simd, words_to_bytes(simd, state[i].0)),
        );
        let planes = rounds::mix(&mut ByteMixer(simd), mixing, planes);
        generate(
            #[inline(always)]
            |i| Four(bytes_to_words(planes[i].plain())),
        )
    }
}

/// One word of each block of a batch as byte planes, the least significant first.
///
/// Each byte has its top bit flipped, so that signed comparisons find the carries. The compiler
/// cancels the flips of a word that is only looked up and added.
#[derive(Clone, Copy)]
struct Bytes<S: Simd> {
    flipped: Four<S::Lanes>,
    simd: S,
}

impl<S: Simd> Bytes<S> {
    #[inline(always)]
    fn new(simd: S, planes: [S::Lanes; 4]) -> Self {
        Self { flipped: Four(planes) ^ Four([simd.splat_byte(0x80); 4]), simd }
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
        Self { flipped: self.flipped ^ Four(other.plain()), ..self }
    }
}

/// The engine of [`Bytes`]. A carry or a borrow is a byte of all ones, which is -1.
struct ByteMixer<S>(S);

impl<S: Simd> Adder for ByteMixer<S> {
    type Word = Bytes<S>;

    #[inline(always)]
    fn rotl(word: Bytes<S>, distance: u32) -> Bytes<S> {
        let flipped = Four(generate(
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
        Bytes { flipped: Four(planes), ..a }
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
        Bytes { flipped: Four(planes), ..a }
    }
}

impl<S: Simd> Mixer for ByteMixer<S> {
    #[inline(always)]
    fn byte_entries(&mut self, word: Bytes<S>) -> [Bytes<S>; 4] {
        let (simd, bytes) = (self.0, word.plain());
        generate(
            #[inline(always)]
            |i| Bytes::new(simd, look_up(simd, i % 2, bytes[i])),
        )
    }
}
