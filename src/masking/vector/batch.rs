//! The caller's blocks, and their way into vectors of shares and back.

use core::mem;

use super::{Lanes, VectorMasking, VectorWord};
use crate::engine::{Block, Simd};
use crate::masking::gadgets::refresh_boolean;

/// The most lanes in a register.
const MOST_LANES: usize = 16;

/// How the caller holds a block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Whole,
    /// XOR shares, one after another.
    Shares,
}

/// Blocks of either form and any size, so that one kernel serves them all.
pub(crate) struct Batch<'b, const N: usize> {
    bytes: &'b mut [u8],
    block_len: usize,
    form: Form,
}

impl<'b, const N: usize> Batch<'b, N> {
    #[inline(always)]
    pub fn new(bytes: &'b mut [u8], block_len: usize, form: Form) -> Self {
        Self { bytes, block_len, form }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.bytes.len() / self.stride()
    }

    /// Takes up to `count` blocks from the front.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Self {
        let len = self.bytes.len().min(count * self.stride());
        let front;
        (front, self.bytes) = mem::take(&mut self.bytes).split_at_mut(len);
        Self { bytes: front, ..*self }
    }

    /// Four freshly masked words of register `row`'s blocks, from byte `offset` of each.
    /// Missing blocks read as zeros.
    #[inline(always)]
    pub fn load<S: Simd>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        row: usize,
        offset: usize,
    ) -> [VectorWord<S, N>; 4] {
        engine.enter(inlined!(move |engine| {
            let (simd, mut words) = (engine.simd, [engine.zero(); 4]);
            for share in 0..self.held_shares() {
                let mut blocks = [[0; 16]; MOST_LANES];
                self.for_each::<S>(row, share, offset, inlined!(|lane, held| blocks[lane] = *held));
                for (word, bits) in words.iter_mut().zip(simd.load_words(&blocks)) {
                    word.0[share] = Lanes { simd, bits };
                }
            }
            engine.expect_ands(4);
            for word in &mut words {
                word.0 = refresh_boolean(word.0, engine);
            }
            words
        }))
    }

    /// The inverse of `load`, after new masks. Whole blocks are put together where the caller
    /// holds them, so the lanes of missing blocks are never unmasked.
    #[inline(always)]
    pub fn store<S: Simd>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        row: usize,
        offset: usize,
        words: &mut [VectorWord<S, N>; 4],
    ) {
        engine.enter(inlined!(move |engine| {
            engine.expect_ands(4);
            for word in words.iter_mut() {
                word.0 = refresh_boolean(word.0, engine);
            }
            for share in 0..N {
                let mut blocks = [[0; 16]; MOST_LANES];
                engine.simd.store_words(generate!(|i| words[i].0[share].bits), &mut blocks);
                if share < self.held_shares() {
                    self.for_each::<S>(
                        row,
                        share,
                        offset,
                        inlined!(|lane, held| *held = blocks[lane]),
                    );
                } else {
                    self.for_each::<S>(
                        row,
                        0,
                        offset,
                        inlined!(|lane, held| {
                            *held = generate!(|i| held[i] ^ blocks[lane][i]);
                        }),
                    );
                }
            }
        }));
    }

    /// Calls `f` with each lane of register `row` that has a block, and 16 bytes of one share.
    #[inline(always)]
    fn for_each<S: Simd>(
        &mut self,
        row: usize,
        share: usize,
        offset: usize,
        mut f: impl FnMut(usize, &mut Block),
    ) {
        const { assert!(S::LANES <= MOST_LANES) };
        let stride = self.stride();
        for lane in 0..S::LANES {
            let start = (row * S::LANES + lane) * stride + share * self.block_len + offset;
            match self.bytes.get_mut(start..).and_then(<[u8]>::first_chunk_mut) {
                Some(held) => f(lane, held),
                None => break,
            }
        }
    }

    #[inline(always)]
    fn held_shares(&self) -> usize {
        if self.form == Form::Shares { N } else { 1 }
    }

    #[inline(always)]
    fn stride(&self) -> usize {
        self.held_shares() * self.block_len
    }
}
