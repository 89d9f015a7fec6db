//! A layout for vectors that cannot rotate their lanes, in which a rotation is a byte shuffle.
//!
//! Each byte holds one bit position of eight blocks, so a segment holds half a word: one
//! register takes the even bits and another the odd ones. Rotating by an odd count swaps the
//! two. A round of eight registers takes 15 shuffles where lanes take 40 shifts and ORs.

use core::ops::{BitXor, Not};

use super::key_schedule::RoundKeys;
use super::rounds::{self, State};
use super::{ROUNDS, lanes, sboxes};
use crate::engine::simd::{load_registers, store_registers, transpose_words};
use crate::engine::{Block, Plain, Secret, Simd, Vector, Word, generate, write_words};

/// The byte of a segment that holds bit `2 * pair` or `2 * pair + 1` of a word.
///
/// This is the order in which [`transpose_bits`] and [`transpose_words`] leave them.
const fn position(pair: usize) -> usize {
    pair % 4 * 4 + pair / 4
}

/// Shuffles that move each pair of bits up by 0 to 16 places, with or without wrapping round.
const fn moves(wrap: bool) -> [Block; 17] {
    let mut moves = [[0x80; 16]; 17];
    let mut i = 0;
    while i < 17 * 16 {
        let (places, pair) = (i / 16, i % 16);
        if wrap || pair + places < 16 {
            moves[places][position((pair + places) % 16)] = position(pair) as u8;
        }
        i += 1;
    }
    moves
}

const ROTATIONS: &[Block; 17] = &moves(true);
const SHIFTS: &[Block; 17] = &moves(false);

/// One word of each of `2 * S::LANES` blocks.
#[derive(Clone, Copy)]
struct Halves<S: Simd> {
    simd: S,
    even: S::Lanes,
    odd: S::Lanes,
}

impl<S: Simd> Halves<S> {
    /// Moves each bit up by `distance`, which is at most 32.
    #[inline(always)]
    fn moved(self, moves: &[Block; 17], distance: u32) -> Self {
        let Self { simd, even, odd } = self;
        let (to_even, to_odd) = if distance.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        Self {
            simd,
            even: to_even.shuffle(simd.broadcast(&moves[distance.div_ceil(2) as usize])),
            odd: to_odd.shuffle(simd.broadcast(&moves[distance as usize / 2])),
        }
    }
}

impl<S: Simd> BitXor for Halves<S> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self { even: self.even ^ other.even, odd: self.odd ^ other.odd, ..self }
    }
}

impl<S: Simd> Not for Halves<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { even: !self.even, odd: !self.odd, ..self }
    }
}

impl<S: Simd> Word for Halves<S> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.moved(SHIFTS, distance)
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        (self ^ self.shl(32 - distance).rotl(distance)).rotr(distance)
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.moved(ROTATIONS, distance)
    }
}

/// Round keys with a byte for each bit: the even halves of the four words, then the odd halves.
type SpreadKeys = [[Block; 8]; ROUNDS + 1];

/// For each byte of a spread round key, the byte of the round key and the bit that it repeats.
const SOURCES: &([Block; 8], [Block; 8]) = &{
    let (mut bytes, mut bits) = ([[0; 16]; 8], [[0; 16]; 8]);
    let mut i = 0;
    while i < 8 * 16 {
        let (half, pair) = (i / 16, i % 16);
        let bit = half % 4 * 32 + 2 * pair + half / 4;
        bytes[half][position(pair)] = (bit / 8) as u8;
        bits[half][position(pair)] = 1 << (bit % 8);
        i += 1;
    }
    (bytes, bits)
};

#[inline(always)]
fn spread<S: Simd>(simd: S, keys: &RoundKeys, spread_keys: &mut SpreadKeys) {
    let (bytes, bits) = SOURCES;
    for (&key, halves) in keys.iter().zip(spread_keys) {
        let mut block = Block::default();
        write_words(key, &mut block);
        let key = simd.broadcast(&block);
        for register in 0..8 / S::SEGMENTS {
            let half = register * S::SEGMENTS;
            let bit = simd.load(&bits[half..]);
            let picked = key.shuffle(simd.load(&bytes[half..])) & bit;
            picked.equal_bytes(bit).store(&mut halves[half..]);
        }
    }
}

/// Transposes the 8 x 8 bit matrices whose rows are the same byte of each register.
#[inline(always)]
fn transpose_bits<S: Simd>(simd: S, rows: &mut [S::Lanes; 8]) {
    for (distance, mask) in [(1, 0x55), (2, 0x33), (4, 0x0f)] {
        for pair in 0..4 {
            let low = pair / distance * 2 * distance + pair % distance;
            let high = low + distance;
            let change = (rows[low].shr(distance as u32) ^ rows[high]) & simd.splat_byte(mask);
            rows[low] = rows[low] ^ change.shl(distance as u32);
            rows[high] = rows[high] ^ change;
        }
    }
}

struct Split<'a, S: Simd> {
    simd: S,
    even: [S::Lanes; 4],
    odd: [S::Lanes; 4],
    keys: &'a SpreadKeys,
}

impl<'a, S: Simd> Split<'a, S> {
    #[inline(always)]
    fn load(simd: S, keys: &'a SpreadKeys, blocks: &[Block]) -> Self {
        let mut rows = load_registers(simd, blocks);
        transpose_bits(simd, &mut rows);
        let [r0, r1, r2, r3, r4, r5, r6, r7] = rows;
        let (even, odd) = (transpose_words([r0, r2, r4, r6]), transpose_words([r1, r3, r5, r7]));
        Self { simd, even, odd, keys }
    }

    #[inline(always)]
    fn store(self, blocks: &mut [Block]) {
        let [r0, r2, r4, r6] = transpose_words(self.even);
        let [r1, r3, r5, r7] = transpose_words(self.odd);
        let mut rows = [r0, r1, r2, r3, r4, r5, r6, r7];
        transpose_bits(self.simd, &mut rows);
        store_registers(self.simd, rows, blocks);
    }
}

impl<S: Simd> State for Split<'_, S> {
    #[inline(always)]
    fn mix_key(&mut self, n: usize) {
        for i in 0..4 {
            self.even[i] = self.even[i] ^ self.simd.broadcast(&self.keys[n][i]);
            self.odd[i] = self.odd[i] ^ self.simd.broadcast(&self.keys[n][4 + i]);
        }
    }

    #[inline(always)]
    fn substitute<const BOX: usize, const INVERSE: bool>(&mut self) {
        self.even = sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), self.even);
        self.odd = sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), self.odd);
    }

    #[inline(always)]
    fn transform<const INVERSE: bool>(&mut self) {
        let words = rounds::transform::<INVERSE, _>(generate(
            #[inline(always)]
            |i| Halves { simd: self.simd, even: self.even[i], odd: self.odd[i] },
        ));
        for (i, word) in words.iter().enumerate() {
            (self.even[i], self.odd[i]) = (word.even, word.odd);
        }
    }
}

/// The fewest blocks that repay spreading the round keys.
pub(super) const MIN_BLOCKS: usize = 25;

/// Any number of blocks.
///
/// Spread keys take 4 KiB, so they are made for each call and not kept with the cipher.
#[inline(always)]
pub(super) fn batch<const INVERSE: bool, S: Simd>(simd: S, keys: &RoundKeys, blocks: &mut [Block]) {
    let mut spread_keys = Secret::new([[[0; 16]; 8]; ROUNDS + 1]);
    spread(simd, keys, &mut spread_keys);
    for group in blocks.chunks_mut(2 * S::LANES) {
        if group.len() > S::LANES {
            let mut state = Split::load(simd, &spread_keys, group);
            rounds::unrolled::<INVERSE>(&mut state, ROUNDS);
            state.store(group);
        } else {
            lanes::few::<INVERSE, S>(simd, keys, group);
        }
    }
}
