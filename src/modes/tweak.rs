//! XTS tweaks: elements of GF(2^128) modulo x^128 + x^7 + x^2 + x + 1, little-endian.
//!
//! Block `j` of a run has the tweak `seed * x^j`. Tweaks are secret.

use super::xor::xor_short;
use crate::engine::{Alu, Block, Kernel, Simd, Vector, dispatch, opaque, read_words, write_words};

/// Multiplies by x.
#[inline]
pub(super) fn double(tweak: &mut Block) {
    let [a, b, c, d] = read_words(tweak);
    let reduction = opaque((d.cast_signed() >> 31).cast_unsigned()) & 0x87;
    write_words([a << 1 ^ reduction, b << 1 | a >> 31, c << 1 | b >> 31, d << 1 | c >> 31], tweak);
}

/// Cuts `blocks` into runs of `run_len`, one for each seed. XORs each block with its tweak,
/// and leaves that in `tweaks`, which is as long as `blocks`.
pub(super) fn whiten(seeds: &[Block], run_len: usize, blocks: &mut [Block], tweaks: &mut [Block]) {
    dispatch(Whiten { seeds, run_len, blocks, tweaks });
}

struct Whiten<'a> {
    seeds: &'a [Block],
    run_len: usize,
    blocks: &'a mut [Block],
    tweaks: &'a mut [Block],
}

impl Kernel for Whiten<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        for (i, seed) in self.seeds.iter().enumerate() {
            let run = i * self.run_len..(i + 1) * self.run_len;
            let (groups, rest) = self.blocks[run.clone()].as_chunks_mut::<GROUP>();
            let (tweak_groups, rest_tweaks) = self.tweaks[run].as_chunks_mut::<GROUP>();
            let mut group = Group::first(simd, seed);
            for (blocks, tweaks) in groups.iter_mut().zip(tweak_groups) {
                group.whiten(blocks, tweaks);
                group.advance();
            }
            if !rest.is_empty() {
                group.whiten(rest, rest_tweaks);
            }
        }
    }

    fn portable(self) {
        let runs = self.blocks.chunks_mut(self.run_len).zip(self.tweaks.chunks_mut(self.run_len));
        for ((blocks, tweaks), seed) in runs.zip(self.seeds) {
            let mut next = *seed;
            for (block, tweak) in blocks.iter_mut().zip(tweaks) {
                *tweak = next;
                xor_short(block, tweak);
                double(&mut next);
            }
        }
    }
}

/// With eight tweaks in flight each is multiplied by x^8, which moves whole bytes.
const GROUP: usize = 8;

/// The shuffle index that gives a zero byte.
const ZERO: u8 = 0x80;

/// Consecutive tweaks, one in each segment of the first `REGISTERS` registers.
struct Group<S: Simd> {
    simd: S,
    registers: [S::Lanes; GROUP],
}

impl<S: Simd> Group<S> {
    const REGISTERS: usize = GROUP / S::SEGMENTS;

    /// `seed * x^j` for `j` from 0 to 7.
    #[inline(always)]
    fn first(simd: S, seed: &Block) -> Self {
        const DISTANCES: [Block; GROUP] = in_each_word([0, 1, 2, 3, 4, 5, 6, 7]);
        const LOW_BITS: [Block; GROUP] = in_each_word([0, 1, 3, 7, 15, 31, 63, 127]);

        let seed = simd.broadcast(seed);
        let mut registers = [seed; GROUP];
        for (i, register) in registers[..Self::REGISTERS].iter_mut().enumerate() {
            let rotated = seed.rotl_by(simd.load(&DISTANCES[i * S::SEGMENTS..]));
            let carries = rotated & simd.load(&LOW_BITS[i * S::SEGMENTS..]);
            let carried = carries.shuffle(simd.broadcast(&const { rotate_bytes(4) }));
            let overflow = carries.shuffle(simd.broadcast(&const { only_byte(12) }));
            *register = reduce(rotated ^ carries ^ carried, overflow);
        }
        Self { simd, registers }
    }

    #[inline(always)]
    fn advance(&mut self) {
        let rotation = self.simd.broadcast(&const { rotate_bytes(1) });
        let top_byte = self.simd.broadcast(&const { only_byte(15) });
        for register in &mut self.registers[..Self::REGISTERS] {
            *register = reduce(register.shuffle(rotation), register.shuffle(top_byte));
        }
    }

    #[inline(always)]
    fn whiten(&self, blocks: &mut [Block], tweaks: &mut [Block]) {
        for (i, &register) in self.registers[..Self::REGISTERS].iter().enumerate() {
            let blocks = blocks.get_mut(i * S::SEGMENTS..).unwrap_or_default();
            (self.simd.load(blocks) ^ register).store(blocks);
            register.store(tweaks.get_mut(i * S::SEGMENTS..).unwrap_or_default());
        }
    }
}

/// Turns a 128-bit rotation into a product. The bits that overflowed stand for multiples of
/// x^128 = x^7 + x^2 + x + 1, and the rotation has already added the last term.
#[inline(always)]
fn reduce<V: Vector>(rotated: V, overflow: V) -> V {
    rotated ^ overflow.shl(7) ^ overflow.shl(2) ^ overflow.shl(1)
}

/// The shuffle that moves each byte up by `distance` places.
const fn rotate_bytes(distance: u32) -> Block {
    0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100_u128.rotate_left(8 * distance).to_le_bytes()
}

/// The shuffle that moves one byte to the bottom and clears the others.
const fn only_byte(index: u8) -> Block {
    let mut indices = [ZERO; 16];
    indices[0] = index;
    indices
}

const fn in_each_word(values: [u8; GROUP]) -> [Block; GROUP] {
    let mut blocks = [[0; 16]; GROUP];
    let mut i = 0;
    while i < GROUP {
        blocks[i] = (values[i] as u128 * 0x1_0000_0001_0000_0001_0000_0001).to_le_bytes();
        i += 1;
    }
    blocks
}
