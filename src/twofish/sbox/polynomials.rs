//! The function `h` on two words at once, from gates and fixed shifts.
//!
//! The eight bytes are *sliced* into two words, one of high nibbles and one of low nibbles.
//! Byte `p` of such a word holds bit `p` of all eight, so rotating the word by bytes rotates
//! every nibble. The nibbles of a word go through different tables, so each table is evaluated
//! as a polynomial whose coefficients differ from bit to bit.

use crate::low::memory::Secret;
use crate::twofish::key_schedule::{KeyWords, Schedule, counters};
use crate::twofish::spec::{LAST_LAYER, LAYERS, T, mds};
use crate::words::bit_swaps::swap_bits;
use crate::words::{GateWords, Register, Scalar, Word};

/// Each step exchanges the choice of word with one bit of the position in it: `(distance, mask)`.
pub(crate) const SLICING: [(u32, u32); 5] =
    [(2, 0x3333_3333), (16, 0x0000_ffff), (1, 0x5555_5555), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f)];

/// The position in its word of the byte that ends up in each bit of a sliced byte.
const COLUMN_OF_BIT: [usize; 8] = [0, 2, 0, 2, 1, 3, 1, 3];

#[inline(always)]
fn exchange<R: Register>(register: R, words: [R::Lanes; 2], step: usize) -> [R::Lanes; 2] {
    let (distance, mask) = SLICING[step];
    swap_bits(words, distance, register.splat(mask))
}

/// Slices two words into their low and their high nibbles.
#[inline(always)]
pub(crate) fn slice<R: Register>(register: R, mut words: [R::Lanes; 2]) -> [R::Lanes; 2] {
    for step in 0..SLICING.len() {
        words = exchange(register, words, step);
    }
    words
}

/// Undoes the slicing, and applies the MDS matrix to both words.
#[inline(always)]
pub(crate) fn finish<R: Register>(register: R, mut words: [R::Lanes; 2]) -> [R::Lanes; 2] {
    for step in (0..SLICING.len()).rev() {
        words = exchange(register, words, step);
    }
    [mds(register, words[0]), mds(register, words[1])]
}

/// The linear step before each half of `q`.
#[inline(always)]
pub(crate) fn mix_nibbles<W: Word>(a: W, b: W) -> [W; 2] {
    [a ^ b, a ^ b.rotr(8) ^ a.shl(24)]
}

/// The algebraic normal forms of the tables that the eight nibbles of a sliced word go through.
///
/// ANDing the word with its rotations gives words of monomials, of four kinds; a permutation has
/// none of degree four. Mask `k` of a kind selects those that are added `k` bytes higher.
#[derive(Clone, Copy)]
pub(crate) struct Polynomial {
    pub constant: u32,
    /// For `x`.
    pub single: [u32; 4],
    /// For `x & (x >>> 16)`, which repeats after two bytes.
    pub opposite: [u32; 2],
    /// For `x & (x >>> 8)`.
    pub adjacent: [u32; 4],
    /// For `x & (x >>> 8) & (x >>> 16)`.
    pub triple: [u32; 4],
}

impl Polynomial {
    /// For the table `t0`, `t1`, `t2` or `t3` of each byte's permutation in `layer`.
    const fn new(layer: usize, table: usize) -> Self {
        let (mut bits_of_q, mut bit) = ([0; 2], 0);
        while bit < 8 {
            bits_of_q[LAYERS[layer][COLUMN_OF_BIT[bit]] as usize] |= 1 << bit;
            bit += 1;
        }
        Self {
            constant: masks::<1>(bits_of_q, table, 0b0000)[0],
            single: masks(bits_of_q, table, 0b0001),
            opposite: masks(bits_of_q, table, 0b0101),
            adjacent: masks(bits_of_q, table, 0b0011),
            triple: masks(bits_of_q, table, 0b0111),
        }
    }

    #[inline(always)]
    fn evaluate<R: Register>(&self, register: R, x: R::Lanes) -> R::Lanes {
        let (adjacent, opposite) = (x & x.rotr(8), x & x.rotr(16));
        let triple = adjacent & opposite;
        let mut sum = register.splat(0);
        for k in (0..4).rev() {
            sum = sum.rotl(8)
                ^ (x & register.splat(self.single[k]))
                ^ (adjacent & register.splat(self.adjacent[k]))
                ^ (triple & register.splat(self.triple[k]));
            if let Some(&mask) = self.opposite.get(k) {
                sum = sum ^ (opposite & register.splat(mask));
            }
        }
        sum ^ register.splat(self.constant)
    }
}

/// The masks of the monomial whose bits are `kind` in byte 0, and rotate with the byte.
/// `bits_of_q` are the bits of a sliced byte that go through `q0`, and those that go through `q1`.
const fn masks<const N: usize>(bits_of_q: [u32; 2], table: usize, kind: usize) -> [u32; N] {
    let mut masks = [0; N];
    let mut i = 0;
    while i < 8 * N {
        let (k, byte, q) = (i / 8, i / 2 % 4, i % 2);
        let in_outputs = COEFFICIENTS[q][table][(kind * 0x11) << byte >> 4 & 15];
        masks[k] |= ((in_outputs as u32 >> ((byte + k) % 4) & 1) * bits_of_q[q]) << (8 * byte);
        i += 1;
    }
    masks
}

/// For each table of [`T`] and each product of input bits, its coefficient in each output bit.
const COEFFICIENTS: [[[u8; 16]; 4]; 2] = {
    let (mut tables, mut i) = (T, 0);
    while i < 8 * 4 * 16 {
        let (table, bit, input) = (&mut tables[i / 256][i / 64 % 4], 1 << (i / 16 % 4), i % 16);
        if input & bit != 0 {
            table[input] ^= table[input ^ bit];
        }
        i += 1;
    }
    tables
};

/// For each layer and each half of `q`, the polynomials of the nibbles `a` and `b`.
pub(crate) static POLYNOMIALS: [[[Polynomial; 2]; 2]; 5] = {
    let mut all = [[[Polynomial::new(0, 0); 2]; 2]; 5];
    let mut i = 0;
    while i < 20 {
        all[i / 4][i / 2 % 2][i % 2] = Polynomial::new(i / 4, i % 4);
        i += 1;
    }
    all
};

/// The sliced key words of the two words that [`SlicedKey::h`] takes.
#[derive(Clone, Copy)]
pub(crate) struct SlicedKey {
    words: [[u32; 2]; LAST_LAYER],
    first_layer: u8,
}

impl SlicedKey {
    pub const BLANK: Self = Self { words: [[0; 2]; LAST_LAYER], first_layer: 0 };

    /// Takes the two key words of each layer from `pair`.
    #[inline(always)]
    pub fn fill(&mut self, first_layer: usize, pair: impl Fn(usize) -> [u32; 2]) {
        self.first_layer = first_layer as u8;
        for layer in first_layer..LAST_LAYER {
            let [first, second] = pair(layer);
            self.set(layer, first, second);
        }
    }

    #[inline(never)]
    fn set(&mut self, layer: usize, first: u32, second: u32) {
        self.words[layer % LAST_LAYER] = slice(Scalar, [first, second]);
    }

    /// `h` of two words, compiled once for each kind of register.
    #[inline(always)]
    pub fn h<R: Register>(&self, register: R, first: R::Lanes, second: R::Lanes) -> [R::Lanes; 2] {
        register.enter(inlined!(move || self.layers(register, [first, second])))
    }

    #[inline(always)]
    fn layers<R: Register>(&self, register: R, words: [R::Lanes; 2]) -> [R::Lanes; 2] {
        let [mut low, mut high] = slice(register, words);
        for (layer, halves) in POLYNOMIALS.iter().enumerate().skip(self.first_layer.into()) {
            let (mut a, mut b) = (high, low);
            for [for_a, for_b] in halves {
                [a, b] = mix_nibbles(a, b);
                (a, b) = (for_a.evaluate(register, a), for_b.evaluate(register, b));
            }
            (low, high) = (a, b);
            if let Some(&[key_low, key_high]) = self.words.get(layer) {
                (low, high) = (low ^ register.splat(key_low), high ^ register.splat(key_high));
            }
        }
        finish(register, [low, high])
    }
}

impl Schedule {
    /// Runs the key schedule on gates.
    pub fn expand_by_gates(&mut self, words: &KeyWords) {
        let mut key = Secret::new(SlicedKey::BLANK);
        key.fill(words.first_layer, |layer| words.pairs[layer]);
        for (pair, outputs) in self.subkeys.0.iter_mut().enumerate() {
            let [even, odd] = counters(pair);
            *outputs = key.h(Scalar, even, odd);
        }
        self.subkeys.finish(GateWords);
        (self.sbox, self.first_layer) = (words.sbox, words.first_layer);
    }
}
