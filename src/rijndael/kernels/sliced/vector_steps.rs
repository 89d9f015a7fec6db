//! The steps of a round in the layout of [`super::bit_planes`].

use super::plane_mixing::mix_columns;
use crate::direction::Direction;
use crate::rijndael::kernels::shuffles::displaced;
use crate::rijndael::sbox::circuit::{self, undo_affine};
use crate::simd::{Simd, Vector};
use crate::words::bit_swaps::transpose_bytes;
use crate::words::{Block, Plain, Register};

pub(crate) type Slices<S> = [<S as Register>::Lanes; 8];

/// For each lag, the shuffles that bring up the bytes one and two rows below.
static BELOW: [[Block; 2]; 4] = [below(0), below(1), below(2), below(3)];

const fn below(lag: usize) -> [Block; 2] {
    [displaced(1, lag, 0), displaced(2, 2 * lag, 0)]
}

/// ShiftRows, 0 to 3 times.
static SHIFT_ROWS: [Block; 4] =
    [displaced(0, 0, 0), displaced(0, 0, 1), displaced(0, 0, 2), displaced(0, 0, 3)];

/// The steps of a round, on four columns.
#[derive(Clone, Copy)]
pub(crate) struct Steps<S: Simd> {
    simd: S,
    /// In each byte, the bit that stands for its column in a round key's plane.
    column_bits: S::Lanes,
}

impl<S: Simd> Steps<S> {
    #[inline(always)]
    pub fn new(simd: S, positions: [u8; 4]) -> Self {
        Self { simd, column_bits: simd.broadcast(&generate!(|i| 1 << positions[i / 4])) }
    }

    /// For 16-byte blocks. A key's plane has each bit twice, and the segments take turns, so that
    /// no bit of a share is copied more often than it must be.
    #[inline(always)]
    pub fn for_shares(simd: S) -> Self {
        const fn bits(copy: usize) -> Block {
            let (mut bits, mut i) = ([0; 16], 0);
            while i < 16 {
                bits[i] = 1 << (i / 4 * 2 + copy);
                i += 1;
            }
            bits
        }
        Self { simd, column_bits: simd.load(&const { [bits(0), bits(1), bits(0), bits(1)] }) }
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn slice(self, x: Slices<S>) -> Slices<S> {
        transpose_bytes(x, inlined!(|mask| self.simd.splat(mask)))
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn sub_bytes<D: Direction>(self, x: Slices<S>) -> Slices<S> {
        let mut x = if D::DECRYPTS { undo_affine(x) } else { x };
        circuit::sub_bytes(&mut Plain::new(), &mut x);
        if D::DECRYPTS { undo_affine(x) } else { x }
    }

    /// Catches up on the ShiftRows that `rounds` rounds skip, or falls behind by as many.
    #[inline(always)]
    pub fn shift_rows<D: Direction>(self, x: Slices<S>, rounds: usize) -> Slices<S> {
        let times = if D::DECRYPTS { rounds.wrapping_neg() } else { rounds };
        generate!(|i| x[i].shuffle(self.simd.broadcast(&SHIFT_ROWS[times % 4])))
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn mix_columns<D: Direction>(self, x: Slices<S>, lag: usize) -> Slices<S> {
        mix_columns::<_, D>(
            x,
            inlined!(|plane, rows| plane.shuffle(self.simd.broadcast(&BELOW[lag][rows - 1]))),
        )
    }

    #[inline(always)]
    pub fn add_key(self, x: Slices<S>, key: &[u32; 8]) -> Slices<S> {
        generate!(|i| x[i] ^ self.spread(self.simd.splat(key[i])))
    }

    /// Copies each bit of a key's plane, which is in every lane, to the eight blocks of its byte.
    #[inline(always)]
    pub fn spread(self, key: S::Lanes) -> S::Lanes {
        (key & self.column_bits).equal_bytes(self.column_bits)
    }
}
