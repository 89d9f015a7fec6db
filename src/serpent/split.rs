//! A layout for vectors that cannot rotate their lanes, in which a rotation is a byte shuffle.
//!
//! Each byte holds one bit position of eight blocks, so a segment holds half a word: one
//! register takes the even bits and another the odd ones. Rotating by an odd count swaps the
//! two. A round of eight registers takes 15 shuffles where lanes take 40 shifts and ORs.

use core::ops::{BitXor, Not};

use super::key_schedule::RoundKeys;
use super::rounds::{self, Set, State};
use super::{ROUNDS, sboxes};
use crate::engine::simd::{load_registers, store_registers, transpose_words};
use crate::engine::{Block, Plain, Simd, Vector, Word, generate};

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
    /// The same word in every block.
    #[inline(always)]
    fn splat(simd: S, word: u32) -> Self {
        const EVEN_BITS: Block = [1, 1, 1, 1, 4, 4, 4, 4, 16, 16, 16, 16, 64, 64, 64, 64];
        let (word, even) = (simd.splat(word), simd.broadcast(&EVEN_BITS));
        let odd = even.shl(1);
        Self { simd, even: (word & even).equal_bytes(even), odd: (word & odd).equal_bytes(odd) }
    }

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

/// Transposes the 8 x 8 bit matrices whose rows are the same byte of each register.
#[inline(always)]
fn transpose_bits<S: Simd>(simd: S, rows: &mut [S::Lanes; 8]) {
    swap_bits::<1, S>(rows, simd.splat_byte(0x55));
    swap_bits::<2, S>(rows, simd.splat_byte(0x33));
    swap_bits::<4, S>(rows, simd.splat_byte(0x0f));
}

#[inline(always)]
fn swap_bits<const DISTANCE: usize, S: Simd>(rows: &mut [S::Lanes; 8], mask: S::Lanes) {
    for pair in 0..4 {
        let low = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
        let change = (rows[low].shr(DISTANCE as u32) ^ rows[low + DISTANCE]) & mask;
        rows[low] = rows[low] ^ change.shl(DISTANCE as u32);
        rows[low + DISTANCE] = rows[low + DISTANCE] ^ change;
    }
}

#[inline(always)]
fn join<S: Simd>(simd: S, even: [S::Lanes; 4], odd: [S::Lanes; 4]) -> [Halves<S>; 4] {
    generate(
        #[inline(always)]
        |i| Halves { simd, even: even[i], odd: odd[i] },
    )
}

#[inline(always)]
fn part<S: Simd>([a, b, c, d]: [Halves<S>; 4]) -> ([S::Lanes; 4], [S::Lanes; 4]) {
    ([a.even, b.even, c.even, d.even], [a.odd, b.odd, c.odd, d.odd])
}

#[inline(always)]
fn load<S: Simd>(simd: S, blocks: &[Block]) -> [Halves<S>; 4] {
    let mut rows = load_registers(simd, blocks);
    transpose_bits(simd, &mut rows);
    let [r0, r1, r2, r3, r4, r5, r6, r7] = rows;
    join(simd, transpose_words([r0, r2, r4, r6]), transpose_words([r1, r3, r5, r7]))
}

#[inline(always)]
fn store<S: Simd>(simd: S, set: [Halves<S>; 4], blocks: &mut [Block]) {
    let (even, odd) = part(set);
    let ([r0, r2, r4, r6], [r1, r3, r5, r7]) = (transpose_words(even), transpose_words(odd));
    let mut rows = [r0, r1, r2, r3, r4, r5, r6, r7];
    transpose_bits(simd, &mut rows);
    store_registers(simd, rows, blocks);
}

/// Sets that wait in memory and pass through each round in turn.
///
/// They hide each other's latency, and share the work of spreading the round key.
struct Split<'a, S: Simd> {
    simd: S,
    sets: &'a mut [[Halves<S>; 4]],
    keys: &'a RoundKeys,
}

impl<S: Simd> State for Split<'_, S> {
    type Word = Halves<S>;

    #[inline(always)]
    fn substitute<const BOX: usize, const INVERSE: bool>(x: Set<Self>) -> Set<Self> {
        let (even, odd) = part(x);
        let even = sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), even);
        let odd = sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), odd);
        join(x[0].simd, even, odd)
    }

    #[inline(always)]
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>) {
        let key = generate(
            #[inline(always)]
            |i| Halves::splat(self.simd, self.keys[n][i]),
        );
        for set in &mut *self.sets {
            *set = step(*set, key);
        }
    }
}

/// The most sets that go through the rounds together.
const SETS: usize = 16;

/// Any number of blocks.
#[inline(always)]
pub(super) fn batch<const INVERSE: bool, S: Simd>(simd: S, keys: &RoundKeys, blocks: &mut [Block]) {
    let width = 2 * S::LANES;
    let mut sets = [[Halves::splat(simd, 0); 4]; SETS];
    for group in blocks.chunks_mut(SETS * width) {
        let sets = &mut sets[..group.len().div_ceil(width)];
        for (set, blocks) in sets.iter_mut().zip(group.chunks(width)) {
            *set = load(simd, blocks);
        }
        rounds::unrolled::<INVERSE, _>(&mut Split { simd, sets, keys }, ROUNDS);
        for (set, blocks) in sets.iter().zip(group.chunks_mut(width)) {
            store(simd, *set, blocks);
        }
    }
}
