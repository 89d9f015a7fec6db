//! The caller's blocks, and their way into vectors of shares and back.

use core::mem;

use super::{Lanes, VectorMasking, VectorWord};
use crate::masking::gadgets::refresh_boolean;
use crate::simd::Simd;
use crate::words::Block;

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
                let mut gathered;
                let blocks = match self.full_row::<S>(row) {
                    Some(blocks) => blocks,
                    None => {
                        gathered = [[0; 16]; MOST_LANES];
                        self.gather(&mut gathered[..S::LANES], row, share, offset);
                        &mut gathered
                    }
                };
                for (word, bits) in words.iter_mut().zip(simd.load_words(blocks)) {
                    word.0[share] = Lanes { simd, bits };
                }
            }
            engine.expect_refreshes(words.len());
            for word in &mut words {
                word.0 = refresh_boolean(word.0, engine);
            }
            words
        }))
    }

    /// The inverse of `load`, after new masks. The lanes of missing blocks are never unmasked.
    #[inline(always)]
    pub fn store<S: Simd>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        row: usize,
        offset: usize,
        words: &mut [VectorWord<S, N>; 4],
    ) {
        engine.enter(inlined!(move |engine| {
            engine.expect_refreshes(words.len());
            for word in words.iter_mut() {
                word.0 = refresh_boolean(word.0, engine);
            }
            if let Some(blocks) = self.full_row::<S>(row) {
                return engine.simd.store_words(generate!(|i| words[i].unmask()), blocks);
            }
            for share in 0..N {
                let mut blocks = [[0; 16]; MOST_LANES];
                engine.simd.store_words(generate!(|i| words[i].0[share].bits), &mut blocks);
                self.scatter(&blocks[..S::LANES], row, share, offset);
            }
        }));
    }

    /// The blocks of a row, if they are all there, whole, and side by side.
    #[inline(always)]
    fn full_row<S: Simd>(&mut self, row: usize) -> Option<&mut [Block]> {
        const { assert!(S::LANES <= MOST_LANES) };
        let is_dense = self.stride() == size_of::<Block>();
        self.bytes
            .as_chunks_mut()
            .0
            .get_mut(row * S::LANES..(row + 1) * S::LANES)
            .filter(|_| is_dense)
    }

    #[inline(never)]
    fn gather(&mut self, blocks: &mut [Block], row: usize, share: usize, offset: usize) {
        for (held, block) in self.pieces(row * blocks.len(), share, offset).zip(blocks) {
            *block = *held;
        }
    }

    /// The shares that the caller does not hold are added to the first.
    #[inline(never)]
    fn scatter(&mut self, blocks: &[Block], row: usize, share: usize, offset: usize) {
        let is_held = share < self.held_shares();
        let pieces = self.pieces(row * blocks.len(), if is_held { share } else { 0 }, offset);
        for (held, block) in pieces.zip(blocks) {
            *held = if is_held { *block } else { generate!(|i| held[i] ^ block[i]) };
        }
    }

    /// 16 bytes of one share of each block, from block `first` on.
    #[inline(always)]
    fn pieces(
        &mut self,
        first: usize,
        share: usize,
        offset: usize,
    ) -> impl Iterator<Item = &mut Block> {
        let stride = self.stride();
        let start = first * stride + share * self.block_len + offset;
        let bytes = self.bytes.get_mut(start..).unwrap_or_default();
        bytes.chunks_mut(stride).filter_map(<[u8]>::first_chunk_mut)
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
