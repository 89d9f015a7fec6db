//! GHASH on carry-less multipliers, as sums of products with the powers of the hash key H.
//!
//! A register holds blocks with their bytes reversed. GHASH is then POLYVAL under the key H·x
//! (RFC 8452, appendix A), whose product is a·b·x^-128 modulo x^128 + x^127 + x^126 + x^121 + 1.
//! Each product takes three multiplications, by Karatsuba's method, and a sum of them is reduced
//! once.

use core::ops::Range;
use core::slice;

use crate::low::compiler::opaque;
use crate::modes::counter::reverse_bytes;
use crate::simd::carryless::{Carryless, CarrylessKernel, Lanes};
use crate::simd::{Simd, Vector, VectorOnly};
use crate::words::{Block, Register};

/// The most blocks in a step of a kernel's loop.
pub(super) const GROUP: usize = 16;

/// The registers in such a step.
pub(super) const fn registers<S: Simd>() -> usize {
    if S::SEGMENTS > 2 { GROUP / S::SEGMENTS } else { 8 }
}

/// Calls `work` with the index and the range of blocks of each register of a step.
#[inline(always)]
pub(super) fn each_of_step<S: Simd>(mut work: impl FnMut(usize, Range<usize>)) {
    unrolled!(|i| if i < const { registers::<S>() } {
        work(i, i * S::SEGMENTS..(i + 1) * S::SEGMENTS);
    });
}

/// The most blocks in a sum: a group, a partial block and the lengths.
const POWERS: usize = GROUP + 2;

/// The powers of H, falling, so that consecutive blocks meet consecutive entries.
#[derive(Clone, Copy)]
#[cfg_attr(target_arch = "x86_64", repr(align(32)))]
pub(super) struct Powers {
    whole: [Block; POWERS],
    /// The XOR of the two halves of each.
    folded: [Block; POWERS],
}

impl Powers {
    pub const BLANK: Self = Self { whole: [[0; 16]; POWERS], folded: [[0; 16]; POWERS] };
}

/// Fills `powers` from the hash key. It takes registers of one segment.
pub(super) struct Expansion<'a> {
    pub key: &'a Block,
    pub powers: &'a mut VectorOnly<Powers>,
}

impl CarrylessKernel for Expansion<'_> {
    #[inline(always)]
    fn run<M: Carryless>(self, multiplier: M) {
        let simd = multiplier.simd();
        let powers = self.powers.get_mut(simd);
        let mut power = simd.broadcast(&times_x(self.key));
        for exponent in 1..=POWERS {
            if exponent > 1 {
                let mut sum = Sum::new(multiplier, powers, simd.splat(0), exponent / 2);
                sum.add_reversed(simd.broadcast(&powers.whole[POWERS - exponent.div_ceil(2)]), 1);
                power = sum.reduce();
            }
            power.store(&mut powers.whole[POWERS - exponent..][..1]);
            fold(power).store(&mut powers.folded[POWERS - exponent..][..1]);
        }
    }
}

/// H·x, in the order of a register.
#[inline(always)]
fn times_x(key: &Block) -> Block {
    let key = u128::from_be_bytes(*key);
    let overflow = opaque((key.cast_signed() >> 127) as u32);
    (key << 1 ^ u128::from(overflow & 0xc200_0000) << 96 ^ u128::from(overflow & 1)).to_le_bytes()
}

/// Takes `digest` through `string`, padded to whole blocks, and then through `lengths`.
pub(super) struct Absorption<'a> {
    pub powers: &'a VectorOnly<Powers>,
    pub digest: &'a mut Block,
    pub string: &'a [u8],
    pub lengths: Option<u128>,
}

impl CarrylessKernel for Absorption<'_> {
    #[inline(always)]
    fn run<M: Carryless>(self, multiplier: M) {
        let (simd, segments) = (multiplier.simd(), M::Simd::SEGMENTS);
        let mut digest = load_digest(simd, self.digest);
        let (mut blocks, partial) = self.string.as_chunks();
        let step = const { registers::<M::Simd>() } * segments;
        while blocks.len() > GROUP {
            let mut sum = Sum::new(multiplier, self.powers.get(simd), digest, step);
            each_of_step::<M::Simd>(inlined!(|_, at| sum.add(&blocks[at])));
            (digest, blocks) = (sum.reduce(), &blocks[step..]);
        }

        let count =
            blocks.len() + usize::from(!partial.is_empty()) + usize::from(self.lengths.is_some());
        if count > 0 {
            let mut sum = Sum::new(multiplier, self.powers.get(simd), digest, count);
            let mut registers = blocks.chunks_exact(segments);
            for blocks in &mut registers {
                sum.add(blocks);
            }
            if !registers.remainder().is_empty() {
                sum.add(registers.remainder());
            }
            if !partial.is_empty() {
                sum.add(&[padded(partial)]);
            }
            if let Some(lengths) = self.lengths {
                sum.add_reversed(simd.load(&[lengths.to_le_bytes()]), 1);
            }
            digest = sum.reduce();
        }
        store_digest(simd, digest, self.digest);
    }
}

/// Fewer than 16 bytes, and then zeros. A call of `memcpy` would put every register on the stack.
#[inline(always)]
fn padded(mut partial: &[u8]) -> Block {
    #[inline(always)]
    fn prepend<const N: usize>(value: u128, partial: &mut &[u8]) -> u128 {
        let Some((rest, piece)) = partial.split_last_chunk::<N>() else { return value };
        if partial.len() & N == 0 {
            return value;
        }
        let mut word = [0; 8];
        word[..N].copy_from_slice(piece);
        *partial = rest;
        value << (8 * N) | u128::from(u64::from_le_bytes(word))
    }

    let value = prepend::<1>(0, &mut partial);
    let value = prepend::<2>(value, &mut partial);
    let value = prepend::<4>(value, &mut partial);
    prepend::<8>(value, &mut partial).to_le_bytes()
}

#[inline(always)]
pub(super) fn load_digest<S: Simd>(simd: S, digest: &Block) -> S::Lanes {
    reverse_bytes(simd, simd.load(slice::from_ref(digest)))
}

#[inline(always)]
pub(super) fn store_digest<S: Simd>(simd: S, register: S::Lanes, digest: &mut Block) {
    reverse_bytes(simd, register).store(slice::from_mut(digest));
}

/// The products of some blocks with the powers of H down to the first, not yet reduced.
pub(super) struct Sum<'a, M: Carryless> {
    multiplier: M,
    powers: &'a Powers,
    /// The entry for the next block.
    next: usize,
    /// The digest of earlier blocks, until the first block has taken it.
    pending: Lanes<M>,
    low: Lanes<M>,
    high: Lanes<M>,
    folded: Lanes<M>,
}

impl<'a, M: Carryless> Sum<'a, M> {
    /// `count` blocks will follow `digest`.
    #[inline(always)]
    pub fn new(multiplier: M, powers: &'a Powers, digest: Lanes<M>, count: usize) -> Self {
        let (next, zero) = (POWERS - count, multiplier.simd().splat(0));
        Self { multiplier, powers, next, pending: digest, low: zero, high: zero, folded: zero }
    }

    /// Adds the next blocks, which fit in a register.
    #[inline(always)]
    pub fn add(&mut self, blocks: &[Block]) {
        let simd = self.multiplier.simd();
        self.add_reversed(reverse_bytes(simd, simd.load(blocks)), blocks.len());
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn add_reversed(&mut self, blocks: Lanes<M>, count: usize) {
        let (multiplier, simd) = (self.multiplier, self.multiplier.simd());
        let blocks = blocks ^ self.pending;
        let whole = simd.load(&self.powers.whole[self.next..][..count]);
        let folded = simd.load(&self.powers.folded[self.next..][..count]);
        self.low = multiplier.in_order(self.low ^ multiplier.multiply_low(blocks, whole));
        self.high = multiplier.in_order(self.high ^ multiplier.multiply_high(blocks, whole));
        self.folded =
            multiplier.in_order(self.folded ^ multiplier.multiply_low(fold(blocks), folded));
        (self.pending, self.next) = (simd.splat(0), self.next + count);
    }

    /// The digest, by Montgomery's reduction. Each step adds the multiple of the modulus that
    /// clears the lowest 64 bits, and drops them.
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn reduce(self) -> Lanes<M> {
        /// The modulus' terms x^127, x^126 and x^121, over x^64.
        const MODULUS: Block = 0xc200_0000_0000_0000_u128.to_le_bytes();
        const SWAP_HALVES: Block = [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7];

        let Self { multiplier, low, high, folded, .. } = self;
        let (simd, mut sum) = (multiplier.simd(), low);
        for above in [folded ^ low ^ high, high] {
            let multiple = multiplier.multiply_low(sum, simd.broadcast(&MODULUS));
            sum = above ^ sum.shuffle(simd.broadcast(&SWAP_HALVES)) ^ multiple;
        }
        multiplier.sum_segments(sum)
    }
}

/// The XOR of each segment's halves, in its low half.
#[inline(always)]
fn fold<V: Vector>(segments: V) -> V {
    segments ^ segments.zip_high_64(segments)
}
