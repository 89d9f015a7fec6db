//! Words as 32 bit planes, and the circuits that add, multiply and rotate them.

use core::ops::{BitXor, Not};

use super::bit_swaps::swap_rows;
use super::{Bits, Block, Register, Word, Words};
use crate::low::compiler::opaque;

/// One word of each of `32 * R::LANES` blocks. Plane `i` holds bit `i` of all of them.
#[derive(Clone, Copy)]
pub(crate) struct Planes<R: Register>(pub [R::Lanes; 32]);

impl<R: Register> BitXor for Planes<R> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(generate!(|i| self.0[i] ^ other.0[i]))
    }
}

impl<R: Register> Not for Planes<R> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(generate!(|i| !self.0[i]))
    }
}

impl<R: Register> Planes<R> {
    /// Plane `i`, or zeros if there is none.
    #[inline(always)]
    #[allow(clippy::eq_op, reason = "a register can only be made from another")]
    fn get(&self, i: usize) -> R::Lanes {
        if i < 32 { self.0[i] } else { self.0[0] ^ self.0[0] }
    }
}

impl<R: Register> Word for Planes<R> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        Self(generate!(|i| self.get(i.wrapping_sub(distance as usize))))
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        Self(generate!(|i| self.get(i + distance as usize)))
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        Self(generate!(|i| self.0[i.wrapping_sub(distance as usize) % 32]))
    }
}

/// The engine of [`Planes`]. Each circuit is a function of its own, which keeps rounds small.
#[derive(Clone, Copy)]
pub(crate) struct PlaneWords<R>(pub R);

impl<R: Register> PlaneWords<R> {
    /// The number of blocks in a full state.
    pub const BLOCKS: usize = 32 * R::LANES;

    /// Slices the first `BLOCKS` blocks. Missing ones read as zeros.
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn load(self, blocks: &[Block]) -> [Planes<R>; 4] {
        self.0.enter(inlined!(|| {
            let mut state = [Planes([self.0.splat(0); 32]); 4];
            for (row, group) in blocks.chunks(R::LANES).take(32).enumerate() {
                let words = self.0.load_words(group);
                for (planes, word) in state.iter_mut().zip(words) {
                    planes.0[row] = word;
                }
            }
            for planes in &mut state {
                self.transpose(&mut planes.0);
            }
            state
        }))
    }

    /// The inverse of `load`. It uses `state` as scratch space.
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn store(self, state: &mut [Planes<R>; 4], blocks: &mut [Block]) {
        self.0.enter(inlined!(|| {
            for planes in state.iter_mut() {
                self.transpose(&mut planes.0);
            }
            for (row, group) in blocks.chunks_mut(R::LANES).take(32).enumerate() {
                self.0.store_words(generate!(|i| state[i].0[row]), group);
            }
        }));
    }

    /// Transposes the 32 x 32 bit matrix in each lane.
    #[inline(always)]
    pub fn transpose(self, rows: &mut [R::Lanes; 32]) {
        swap_rows::<16, _, 32>(rows, self.0.splat(0x0000_ffff));
        swap_rows::<8, _, 32>(rows, self.0.splat(0x00ff_00ff));
        swap_rows::<4, _, 32>(rows, self.0.splat(0x0f0f_0f0f));
        swap_rows::<2, _, 32>(rows, self.0.splat(0x3333_3333));
        swap_rows::<1, _, 32>(rows, self.0.splat(0x5555_5555));
    }

    /// The sum and the carry of three bits.
    #[inline(always)]
    fn full_adder(a: R::Lanes, b: R::Lanes, carry: R::Lanes) -> (R::Lanes, R::Lanes) {
        let differ = a ^ b;
        (differ ^ carry, differ.select(carry, a))
    }

    /// Adds `factor & row[i]` to `sum[i]` for every plane of `sum`, with a rippling carry.
    #[inline(always)]
    fn accumulate(self, sum: &mut [R::Lanes], row: &[R::Lanes], factor: R::Lanes) {
        let mut carry = self.0.splat(0);
        for (sum, &bit) in sum.iter_mut().zip(row) {
            (*sum, carry) = Self::full_adder(*sum, bit & factor, carry);
        }
    }

    /// Five layers of multiplexers. Layer `k` takes plane `i + (step << k)` for plane `i`.
    #[inline(always)]
    fn barrel<const STEP: usize>(self, word: &Planes<R>, amount: &Planes<R>) -> Planes<R> {
        self.0.enter(inlined!(|| {
            let mut word = *word;
            for k in 0..5 {
                let from = word.0;
                word.0 = generate!(|i| amount.0[k].select(from[(i + (STEP << k)) % 32], from[i]));
            }
            word
        }))
    }
}

impl<R: Register> Words for PlaneWords<R> {
    type Word = Planes<R>;
    type Number = Planes<R>;

    #[inline(always)]
    fn to_number(&mut self, word: Planes<R>) -> Planes<R> {
        word
    }

    #[inline(always)]
    fn to_word(&mut self, number: Planes<R>) -> Planes<R> {
        number
    }

    #[inline(always)]
    fn constant(&mut self, mut value: u32) -> Planes<R> {
        let register = self.0;
        register.enter(inlined!(move || {
            Planes(generate!(|_| {
                let plane = register.splat(super::GateWords::spread_top_bit(value << 31));
                value = opaque(value >> 1);
                plane
            }))
        }))
    }

    #[inline(always)]
    fn add(&mut self, a: Planes<R>, b: Planes<R>) -> Planes<R> {
        self.0.enter(inlined!(|| {
            let mut carry = self.0.splat(0);
            Planes(generate!(|i| {
                let sum;
                (sum, carry) = Self::full_adder(a.0[i], b.0[i], carry);
                sum
            }))
        }))
    }

    #[inline(always)]
    fn sub(&mut self, a: Planes<R>, b: Planes<R>) -> Planes<R> {
        self.0.enter(inlined!(|| {
            let mut borrow = self.0.splat(0);
            Planes(generate!(|i| {
                let differ = a.0[i] ^ b.0[i];
                let difference = differ ^ borrow;
                borrow = differ.select(b.0[i], borrow);
                difference
            }))
        }))
    }

    #[inline(always)]
    fn mul(&mut self, a: Planes<R>, b: Planes<R>) -> Planes<R> {
        self.0.enter(inlined!(|| {
            let mut product = generate!(|i| a.0[i] & b.0[0]);
            for row in 1..32 {
                self.accumulate(&mut product[row..], &a.0, b.0[row]);
            }
            Planes(product)
        }))
    }

    /// `2x²` is the sum of `x_i 2^(2i+1)` and of `x_i x_j 2^(i+j+2)` for `i < j`, so the rows
    /// hold less than half of a general product's bits.
    #[inline(always)]
    fn quadratic(&mut self, x: Planes<R>) -> Planes<R> {
        self.0.enter(inlined!(|| {
            let mut sum = x.0;
            for i in 0..16 {
                // Row `i` is `x_i` times the bits 1, 0, x_(i+1), x_(i+2), ... from position 2i + 1.
                let low = 2 * i + 1;
                let mut carry = sum[low] & x.0[i];
                sum[low] = sum[low] ^ x.0[i];
                if i < 15 {
                    (sum[low + 1], carry) = (sum[low + 1] ^ carry, sum[low + 1] & carry);
                }
                for (sum, &bit) in sum.iter_mut().skip(low + 2).zip(&x.0[i + 1..]) {
                    (*sum, carry) = Self::full_adder(*sum, bit & x.0[i], carry);
                }
            }
            Planes(sum)
        }))
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Planes<R>, amount: Planes<R>) -> Planes<R> {
        self.barrel::<31>(&word, &amount)
    }

    #[inline(always)]
    fn rotr_by(&mut self, word: Planes<R>, amount: Planes<R>) -> Planes<R> {
        self.barrel::<1>(&word, &amount)
    }
}
