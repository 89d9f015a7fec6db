//! XTS tweaks: elements of GF(2^128) modulo x^128 + x^7 + x^2 + x + 1, little-endian.
//!
//! Block `j` of a run has the tweak `seed * x^j`. Tweaks are secret.

use crate::low::compiler::opaque;
use crate::low::memory::Secret;
use crate::modes::xor::xor_short;
use crate::simd::{Kernel, Simd, Vector, dispatch};
use crate::words::{Alu, Block, read_words, write_words};

/// Multiplies by x.
#[inline]
pub(super) fn double(tweak: &mut Block) {
    let [a, b, c, d] = read_words(tweak);
    let reduction = opaque((d.cast_signed() >> 31).cast_unsigned()) & 0x87;
    write_words([a << 1 ^ reduction, b << 1 | a >> 31, c << 1 | b >> 31, d << 1 | c >> 31], tweak);
}

/// Multiplies by x to the power of a public `distance`.
#[inline(never)]
pub(super) fn advance(tweak: &mut Block, mut distance: usize) {
    /// The overflow of this many bits still fits when it is multiplied by x^7.
    const LONGEST_STEP: usize = 120;

    let mut value = u128::from_le_bytes(*tweak);
    while distance > 0 {
        let step = distance.min(LONGEST_STEP);
        let overflow = value >> (128 - step);
        value = value << step ^ overflow << 7 ^ overflow << 2 ^ overflow << 1 ^ overflow;
        distance -= step;
    }
    *tweak = value.to_le_bytes();
}

/// Cuts `blocks` into equal runs, one for each seed, and XORs each block with its tweak.
///
/// Computing the tweaks again after the cipher is faster than storing and wiping them.
#[cfg_attr(aes_finalists_on_demand, inline)]
pub(super) fn whiten(seeds: &[Block], run_len: usize, blocks: &mut [Block]) {
    dispatch(Whiten { seeds, run_len, blocks });
}

struct Whiten<'a> {
    seeds: &'a [Block],
    run_len: usize,
    blocks: &'a mut [Block],
}

impl Kernel for Whiten<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        for (i, seed) in self.seeds.iter().enumerate() {
            let run = &mut self.blocks[i * self.run_len..][..self.run_len];
            let (groups, rest) = run.as_chunks_mut::<GROUP>();
            let mut tweaks = Tweaks::new(simd, seed);
            for blocks in groups {
                tweaks.whiten(blocks);
                tweaks.advance();
            }
            if !rest.is_empty() {
                tweaks.whiten(rest);
            }
        }
    }

    fn portable(self) {
        for (run, seed) in self.blocks.chunks_mut(self.run_len).zip(self.seeds) {
            let mut tweak = Secret::new(*seed);
            for block in run {
                xor_short(block, &*tweak);
                double(&mut tweak);
            }
        }
    }
}

/// With eight tweaks in flight each is multiplied by x^8, which moves whole bytes.
const GROUP: usize = 8;

/// The shuffle index that gives a zero byte.
const ZERO: u8 = 0x80;

/// Consecutive tweaks, one in each segment of the first `REGISTERS` registers.
pub(crate) struct Tweaks<S: Simd> {
    simd: S,
    registers: [S::Lanes; GROUP],
    /// What each of the next eight bytes to overflow will add, as 16-bit numbers.
    reductions: [S::Lanes; GROUP],
    /// How many of those are spent.
    step: usize,
}

impl<S: Simd> Tweaks<S> {
    const REGISTERS: usize = GROUP / S::SEGMENTS;

    /// `seed * x^j` for `j` from 0 to 7.
    #[inline(always)]
    pub fn new(simd: S, seed: &Block) -> Self {
        const DISTANCES: [Block; GROUP] = in_each_word([0, 1, 2, 3, 4, 5, 6, 7]);
        const LOW_BITS: [Block; GROUP] = in_each_word([0, 1, 3, 7, 15, 31, 63, 127]);

        let seed = simd.broadcast(seed);
        let mut registers = [seed; GROUP];
        for (i, register) in registers[..Self::REGISTERS].iter_mut().enumerate() {
            let rotated = seed.rotl_by(simd.load(&DISTANCES[i * S::SEGMENTS..]));
            let carries = rotated & simd.load(&LOW_BITS[i * S::SEGMENTS..]);
            let carried = carries.shuffle(simd.broadcast(&const { rotate_bytes(4) }));
            let overflow = carries.shuffle(simd.broadcast(&const { only_pair(12) }));
            *register = rotated ^ carries ^ carried ^ reduction(overflow);
        }
        Self { simd, registers, reductions: registers, step: 0 }
    }

    /// The next `N` registers of tweaks. Only the last call may end inside a group of eight.
    #[inline(always)]
    pub fn take<const N: usize>(&mut self) -> [S::Lanes; N] {
        let mut taken = [self.registers[0]; N];
        for group in 0..N.div_ceil(Self::REGISTERS) {
            for i in 0..Self::REGISTERS.min(N) {
                taken[group * Self::REGISTERS + i] = self.registers[i];
            }
            self.advance();
        }
        taken
    }

    /// Multiplies by x^8.
    #[inline(always)]
    fn advance(&mut self) {
        const FROM_THE_TOP: [Block; 8] = {
            let mut shuffles = [[ZERO; 16]; 8];
            let mut i = 0;
            while i < 8 {
                shuffles[i] = only_pair(14 - 2 * i as u8);
                i += 1;
            }
            shuffles
        };

        let step = self.step % 8;
        self.step = step + 1;
        if step == 0 {
            // Reductions enter at the bottom, so none reaches the top half in eight steps.
            for i in 0..Self::REGISTERS {
                self.reductions[i] = reduction(self.registers[i].zip_high_8(self.simd.splat(0)));
            }
        }
        let rotation = self.simd.broadcast(&const { rotate_bytes(1) });
        let next = self.simd.broadcast(&FROM_THE_TOP[step]);
        for i in 0..Self::REGISTERS {
            self.registers[i] =
                self.registers[i].shuffle(rotation) ^ self.reductions[i].shuffle(next);
        }
    }

    #[inline(always)]
    fn whiten(&self, blocks: &mut [Block]) {
        for (i, &register) in self.registers[..Self::REGISTERS].iter().enumerate() {
            let blocks = blocks.get_mut(i * S::SEGMENTS..).unwrap_or_default();
            (self.simd.load(blocks) ^ register).store(blocks);
        }
    }
}

/// What turns a 128-bit rotation into a product. The bits that overflowed stand for multiples
/// of x^128 = x^7 + x^2 + x + 1, and the rotation has already added the last term.
#[inline(always)]
fn reduction<V: Vector>(overflow: V) -> V {
    overflow.shl(7) ^ overflow.shl(2) ^ overflow.shl(1)
}

/// The shuffle that moves each byte up by `distance` places.
const fn rotate_bytes(distance: u32) -> Block {
    0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100_u128.rotate_left(8 * distance).to_le_bytes()
}

/// The shuffle that moves two bytes to the bottom and clears the others.
const fn only_pair(index: u8) -> Block {
    let mut indices = [ZERO; 16];
    (indices[0], indices[1]) = (index, index + 1);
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
