//! Checked batches on vector registers.

use super::Twice;
use crate::direction::Direction;
use crate::low::memory::stack;
use crate::masking::Scheme;
use crate::masking::vector::{Batch, Form, VectorMasking, VectorScheme, VectorWord};
use crate::simd::Simd;
use crate::words::{Block, Gates, Word};

/// Two copies of the longest pass with up to eight shares, which is Twofish's.
const BUFFER_BYTES: usize = 32 << 10;
/// The most lanes in a register.
const MOST_LANES: usize = 16;

impl<K: Scheme<N> + VectorScheme<N>, const N: usize> VectorScheme<N> for Twice<K> {
    const BLOCKS_PER_LANE: usize = K::BLOCKS_PER_LANE;
    const FEWEST_BLOCKS: usize = K::FEWEST_BLOCKS;
    const MOST_SEGMENTS: usize = K::MOST_SEGMENTS;
    const MULTIPLIES: bool = K::MULTIPLIES;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        mut blocks: Batch<N>,
    ) {
        let bytes_per_block = 2 * N * size_of::<Block>();
        while blocks.len() > 0 {
            let part = &mut blocks.take(BUFFER_BYTES / bytes_per_block);
            let mut is_done = false;
            stack::with_buffer::<BUFFER_BYTES>(part.len() * bytes_per_block, |buffer| {
                is_done = self.pass_in::<S, D, N>(buffer, engine, part);
            });
            if !is_done {
                self.stop();
            }
        }
    }
}

impl<K: Copy> Twice<K> {
    /// Computes on two copies in `buffer`, and writes to `blocks` only if they agree.
    #[inline(always)]
    fn pass_in<S: Simd, D: Direction, const N: usize>(
        &mut self,
        buffer: &mut [u8],
        engine: &mut VectorMasking<S, N>,
        blocks: &mut Batch<N>,
    ) -> bool
    where
        K: VectorScheme<N>,
    {
        let rows = 0..blocks.len().div_ceil(S::LANES);
        let (first, second) = buffer.split_at_mut(buffer.len() / 2);
        for (scheme, bytes) in self.schemes.iter_mut().zip([&mut *first, &mut *second]) {
            let mut copy = on_shares(bytes);
            for row in rows.clone() {
                let words = &mut blocks.load(engine, row, 0);
                copy.store(engine, row, 0, words);
            }
            engine.enter(inlined!(move |engine| scheme.pass::<S, D>(engine, copy)));
        }

        let (first, second) = (&mut on_shares(first), &mut on_shares(second));
        let mut agreement = !engine.zero();
        for row in rows.clone() {
            let [ours, twins] = [first.load(engine, row, 0), second.load(engine, row, 0)];
            engine.enter(inlined!(|engine| {
                for (&word, &twin) in ours.iter().zip(&twins) {
                    agreement = engine.and(agreement, !(word ^ twin));
                }
            }));
        }
        if !is_all_ones(agreement, engine) || !self.is_sound() {
            return false;
        }
        for row in rows {
            let words = &mut first.load(engine, row, 0);
            blocks.store(engine, row, 0, words);
        }
        true
    }
}

#[inline(always)]
fn on_shares<const N: usize>(bytes: &mut [u8]) -> Batch<'_, N> {
    Batch::new(bytes, size_of::<Block>(), Form::Shares)
}

/// Unmasks one answer for each lane.
#[inline(always)]
fn is_all_ones<S: Simd, const N: usize>(
    mut word: VectorWord<S, N>,
    engine: &mut VectorMasking<S, N>,
) -> bool {
    engine.enter(inlined!(|engine| {
        for distance in [16, 8, 4, 2, 1] {
            word = engine.and(word, word.rotl(distance));
        }
    }));
    let mut answers = [[0xff; size_of::<Block>()]; MOST_LANES];
    let lanes = answers[..S::LANES].as_flattened_mut();
    Batch::new(lanes, size_of::<Block>(), Form::Whole).store(engine, 0, 0, &mut [word; 4]);
    answers.as_flattened().iter().fold(0xff, |all, byte| all & byte) == 0xff
}
