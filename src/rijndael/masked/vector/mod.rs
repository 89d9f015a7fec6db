//! Masked batches, in one layout for 16-byte blocks and another for wider ones.

mod narrow;
mod wide;

use super::circuit::RoundKeys;
use crate::direction::Direction;
use crate::masking::Boolean;
use crate::masking::vector::{Batch, VectorMasking, VectorScheme, VectorWord};
use crate::rijndael::kernels::sliced::fixsliced::state_len;
use crate::rijndael::spec::bounded;
use crate::simd::Simd;

type Planes<S, const N: usize> = [VectorWord<S, N>; 8];

impl<const BLOCK: usize, const N: usize> VectorScheme<N> for RoundKeys<BLOCK, Boolean<N>> {
    const BLOCKS_PER_LANE: usize = state_len(BLOCK) / BLOCK;
    const FEWEST_BLOCKS: usize = state_len(BLOCK) / BLOCK + 1;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(&mut self, engine: &mut VectorMasking<S, N>, blocks: Batch<N>) {
        let rounds = bounded(self.rounds);
        engine.refresh_keys(self.keys[..=rounds].as_flattened_mut());
        if const { BLOCK == 16 } {
            narrow::pass(engine, &self.keys[..=rounds], D::ANY, blocks);
        } else {
            wide::pass::<S, D, BLOCK, N>(engine, &self.keys, rounds, blocks);
        }
    }
}
