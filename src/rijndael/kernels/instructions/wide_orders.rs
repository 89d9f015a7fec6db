//! How the AES instructions hold a wide block, in the same segment of a pair of registers.

use core::marker::PhantomData;

use crate::direction::Direction;
use crate::rijndael::kernels::shuffles::{WideShift, join, split};
use crate::rijndael::spec::row_shift;
use crate::simd::{Simd, Vector, load_registers, store_registers};
use crate::words::{Block, Register};

type Pair<S> = [<S as Register>::Lanes; 2];

pub(crate) trait Order: Copy {
    /// Fills `N` pairs with blocks. Missing blocks read as zeros.
    fn load<S: Simd, const N: usize>(self, simd: S, block_len: usize, bytes: &[u8])
    -> [Pair<S>; N];

    /// The inverse of `load`. Missing blocks are not written.
    fn store<S: Simd, const N: usize>(
        self,
        simd: S,
        pairs: [Pair<S>; N],
        block_len: usize,
        bytes: &mut [u8],
    );

    /// The wide ShiftRows, less the one that the instruction will do.
    fn shift<S: Simd>(self, simd: S, pair: Pair<S>) -> Pair<S>;
}

/// Four registers of four segments.
const MOST_BLOCKS: usize = 4 * 4;

/// A block as its two halves.
impl Order for &WideShift {
    #[inline(always)]
    fn load<S: Simd, const N: usize>(
        self,
        simd: S,
        block_len: usize,
        bytes: &[u8],
    ) -> [Pair<S>; N] {
        const { assert!(N * S::SEGMENTS <= MOST_BLOCKS) };
        let (count, [mut firsts, mut seconds]) = (N * S::SEGMENTS, [[[0; 16]; MOST_BLOCKS]; 2]);
        split(bytes, block_len, [&mut firsts[..count], &mut seconds[..count]]);
        let [a, b]: [[_; N]; 2] = [load_registers(simd, &firsts), load_registers(simd, &seconds)];
        generate!(|i| [a[i], b[i]])
    }

    #[inline(always)]
    fn store<S: Simd, const N: usize>(
        self,
        simd: S,
        pairs: [Pair<S>; N],
        block_len: usize,
        bytes: &mut [u8],
    ) {
        let (count, [mut firsts, mut seconds]) = (N * S::SEGMENTS, [[[0; 16]; MOST_BLOCKS]; 2]);
        store_registers::<S, N>(simd, generate!(|i| pairs[i][0]), &mut firsts);
        store_registers::<S, N>(simd, generate!(|i| pairs[i][1]), &mut seconds);
        join([&firsts[..count], &seconds[..count]], block_len, bytes);
    }

    #[inline(always)]
    fn shift<S: Simd>(self, simd: S, halves: Pair<S>) -> Pair<S> {
        self.apply(simd, halves)
    }
}

/// A 32-byte block as its even and its odd columns, each with its rows in the order 1, 2, 3, 0.
///
/// Rows 1 and 2 are those that shift by an odd distance, so what crosses between the registers is
/// the low half of each word: one blend. MixColumns is circulant, and does not mind the order.
#[derive(Clone, Copy)]
pub(crate) struct EvenOdd<D>(pub PhantomData<D>);

impl<D: Direction> EvenOdd<D> {
    /// Within a half, the even columns and then the odd ones, with their rows in order.
    const GATHER: Block = [1, 2, 3, 0, 9, 10, 11, 8, 5, 6, 7, 4, 13, 14, 15, 12];
    const SCATTER: Block = [3, 0, 1, 2, 11, 8, 9, 10, 7, 4, 5, 6, 15, 12, 13, 14];

    /// For each register, the shuffle that follows the blend.
    const SHIFTS: [Block; 2] = {
        let (mut shifts, mut i) = ([[0; 16]; 2], 0);
        while i < 32 {
            let (parity, column, place) = (i / 16, i / 4 % 4, i % 4);
            let from = (2 * column + parity + row_shift::<D>(8, (place + 1) % 4)) % 8 / 2;
            let to = (column + row_shift::<D>(4, place)) % 4;
            shifts[parity][4 * to + place] = (4 * from + place) as u8;
            i += 1;
        }
        shifts
    };

    #[inline(always)]
    pub fn of_halves<S: Simd>(simd: S, [first, second]: Pair<S>) -> Pair<S> {
        let gather = simd.broadcast(&Self::GATHER).opaque();
        let (first, second) = (first.shuffle(gather), second.shuffle(gather));
        [first.zip_low_64(second), first.zip_high_64(second)]
    }

    #[inline(always)]
    fn to_halves<S: Simd>(simd: S, [even, odd]: Pair<S>) -> Pair<S> {
        let scatter = simd.broadcast(&Self::SCATTER).opaque();
        [even.zip_low_64(odd).shuffle(scatter), even.zip_high_64(odd).shuffle(scatter)]
    }
}

impl<D: Direction> Order for EvenOdd<D> {
    #[inline(always)]
    fn load<S: Simd, const N: usize>(self, simd: S, _: usize, bytes: &[u8]) -> [Pair<S>; N] {
        generate!(|i| {
            let halves = bytes.as_chunks().0.get(2 * i * S::SEGMENTS..).unwrap_or_default();
            Self::of_halves(simd, simd.exchange_segments(load_registers(simd, halves)))
        })
    }

    #[inline(always)]
    fn store<S: Simd, const N: usize>(
        self,
        simd: S,
        pairs: [Pair<S>; N],
        _: usize,
        bytes: &mut [u8],
    ) {
        for (i, &pair) in pairs.iter().enumerate() {
            let halves = bytes.as_chunks_mut().0.get_mut(2 * i * S::SEGMENTS..).unwrap_or_default();
            store_registers(simd, simd.exchange_segments(Self::to_halves(simd, pair)), halves);
        }
    }

    #[inline(always)]
    fn shift<S: Simd>(self, simd: S, [even, odd]: Pair<S>) -> Pair<S> {
        // Were these known, the compiler would make four shuffles of the blends and the shuffles.
        let [to_even, to_odd] = generate!(|i| simd.broadcast(&Self::SHIFTS[i]).opaque());
        [even.with_low_16(odd).shuffle(to_even), odd.with_low_16(even).shuffle(to_odd)]
    }
}
