//! A layout for vectors that cannot rotate their lanes, in which a rotation is a byte shuffle.
//!
//! Each byte holds one bit position of eight blocks, so a segment holds half a word: one
//! register takes the even bits and another the odd ones. Rotating by an odd count swaps the
//! two. A round of eight registers takes 15 shuffles where lanes take 40 shifts and ORs.

use core::ops::{BitXor, Not};

use crate::direction::Direction;
use crate::low::memory::wipe;
use crate::serpent::key_schedule::RoundKeys;
use crate::serpent::rounds::{self, Set, State};
use crate::serpent::sbox::fewest_gates;
use crate::serpent::spec::ROUNDS;
use crate::simd::{Simd, Vector, load_registers, store_registers, transpose_words};
use crate::words::bit_swaps::transpose_bytes;
use crate::words::{Block, Plain, Word};

/// Shuffles that move each pair of bits up by 0 to 16 places, with or without wrapping round.
const fn moves(wrap: bool) -> [Block; 17] {
    let mut moves = [[0x80; 16]; 17];
    let mut i = 0;
    while i < 17 * 16 {
        let (places, pair) = (i / 16, i % 16);
        if wrap || pair + places < 16 {
            moves[places][(pair + places) % 16] = pair as u8;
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
        const BYTES: Block = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        // The barrier keeps the compiler from making three shuffles of this one.
        let word = simd.splat(word).opaque().shuffle(simd.broadcast(&BYTES));
        let (even, odd) = (simd.splat(0x4010_0401), simd.splat(0x8020_0802));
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

/// Output `i` interleaves the bytes of lane `i` of the four inputs, in each segment.
#[inline(always)]
fn interleave<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (ab_low, ab_high) = (a.zip_low_8(b), a.zip_high_8(b));
    let (cd_low, cd_high) = (c.zip_low_8(d), c.zip_high_8(d));
    [
        ab_low.zip_low_16(cd_low),
        ab_low.zip_high_16(cd_low),
        ab_high.zip_low_16(cd_high),
        ab_high.zip_high_16(cd_high),
    ]
}

#[inline(always)]
fn deinterleave<S: Simd>(simd: S, words: [S::Lanes; 4]) -> [S::Lanes; 4] {
    const COLUMNS: Block = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
    transpose_words(generate!(|i| words[i].shuffle(simd.broadcast(&COLUMNS))))
}

#[inline(always)]
fn join<S: Simd>(simd: S, even: [S::Lanes; 4], odd: [S::Lanes; 4]) -> [Halves<S>; 4] {
    generate!(|i| Halves { simd, even: even[i], odd: odd[i] })
}

#[inline(always)]
fn part<S: Simd>([a, b, c, d]: [Halves<S>; 4]) -> ([S::Lanes; 4], [S::Lanes; 4]) {
    ([a.even, b.even, c.even, d.even], [a.odd, b.odd, c.odd, d.odd])
}

#[inline(always)]
fn load<S: Simd>(simd: S, blocks: &[Block]) -> [Halves<S>; 4] {
    let rows = transpose_bytes(load_registers(simd, blocks), inlined!(|mask| simd.splat(mask)));
    let [r0, r1, r2, r3, r4, r5, r6, r7] = rows;
    join(simd, interleave([r0, r2, r4, r6]), interleave([r1, r3, r5, r7]))
}

#[inline(always)]
fn store<S: Simd>(simd: S, set: [Halves<S>; 4], blocks: &mut [Block]) {
    let (even, odd) = part(set);
    let ([r0, r2, r4, r6], [r1, r3, r5, r7]) = (deinterleave(simd, even), deinterleave(simd, odd));
    let rows = transpose_bytes([r0, r1, r2, r3, r4, r5, r6, r7], inlined!(|mask| simd.splat(mask)));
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
    fn substitute<const BOX: usize, D: Direction>(x: Set<Self>) -> Set<Self> {
        let (even, odd) = part(x);
        let even = fewest_gates::apply::<BOX, D, _>(&mut Plain::new(), even);
        let odd = fewest_gates::apply::<BOX, D, _>(&mut Plain::new(), odd);
        join(x[0].simd, even, odd)
    }

    #[inline(always)]
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>) {
        let key = generate!(|i| Halves::splat(self.simd, self.keys[n][i]));
        for set in &mut *self.sets {
            *set = step(*set, key);
        }
    }
}

/// The most sets that go through the rounds together: 4 KiB of stack with AVX2.
const SETS: usize = 16;

/// Any number of blocks.
#[inline(always)]
pub(crate) fn batch<D: Direction, S: Simd>(simd: S, keys: &RoundKeys, blocks: &mut [Block]) {
    let width = 2 * S::LANES;
    let zero = simd.splat(0);
    let blank = join(simd, [zero; 4], [zero; 4]);
    let mut sets = [blank; SETS];
    for group in blocks.chunks_mut(SETS * width) {
        let sets = &mut sets[..group.len().div_ceil(width)];
        for (set, blocks) in sets.iter_mut().zip(group.chunks(width)) {
            *set = load(simd, blocks);
        }
        rounds::unrolled::<D, _>(&mut Split { simd, sets, keys }, ROUNDS);
        for (set, blocks) in sets.iter().zip(group.chunks_mut(width)) {
            store(simd, *set, blocks);
        }
        wipe(sets, blank);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Kernel, dispatch};
    use crate::words::read_words;

    fn mixture<W: Word>([a, b, c, d]: [W; 4], key: W, distance: u32) -> [W; 4] {
        [a.shl(distance), b.shr(distance), c.rotl(distance), !d ^ key]
    }

    fn check<S: Simd>(simd: S) {
        const KEY: u32 = 0x1234_abcf;
        let blocks: [Block; 32] = generate!(|i| {
            (i as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835).to_le_bytes()
        });
        for distance in 0..32 {
            let mut results = blocks;
            let set = mixture(load(simd, &blocks), Halves::splat(simd, KEY), distance);
            store(simd, set, &mut results);
            for (block, result) in blocks.iter().zip(&results).take(2 * S::LANES) {
                let expected = mixture(read_words(block), KEY, distance);
                assert_eq!(read_words(result), expected, "{} by {distance}", S::NAME);
            }
        }
    }

    #[test]
    fn halves_act_as_words() {
        struct Check;

        impl Kernel for Check {
            type Output = ();

            fn vector<S: Simd>(self, simd: S) {
                check(simd);
                check(simd.narrow());
            }

            fn portable(self) {}
        }

        dispatch(Check);
    }
}
