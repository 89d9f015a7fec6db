//! Masked batches. Each lane holds a state of the fixsliced rounds: two 16-byte blocks, or one
//! wider block.

use super::circuit::RoundKeys;
use crate::direction::Direction;
use crate::masking::vector::{Batch, Lanes, VectorMasking, VectorScheme, VectorWord};
use crate::masking::{Boolean, Share};
use crate::rijndael::kernels::fixsliced::{self, State, state_len};
use crate::rijndael::kernels::linear_layers::Layer;
use crate::rijndael::kernels::ordered_wire::Stored;
use crate::rijndael::sbox::circuit;
use crate::rijndael::spec::{MAX_ROUND_KEYS, bounded};
use crate::simd::Simd;

impl<const BLOCK: usize, const N: usize> VectorScheme<N> for RoundKeys<BLOCK, Boolean<N>> {
    const BLOCKS_PER_LANE: usize = state_len(BLOCK) / BLOCK;
    const FEWEST_BLOCKS: usize = state_len(BLOCK) / BLOCK + 1;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        mut blocks: Batch<N>,
    ) {
        engine.refresh_keys(self.keys[..=bounded(self.rounds)].as_flattened_mut());
        let mut state = VectorState { planes: [engine.zero(); 8], keys: &self.keys, engine };
        for half in 0..2 {
            let (row, offset) = place::<BLOCK>(half);
            let words = blocks.load(state.engine, row, offset);
            for (i, &word) in words.iter().enumerate() {
                state.planes[slot::<BLOCK>(half, i)] = word;
            }
        }
        fixsliced::crypt::<BLOCK, D>(&mut state, self.rounds);
        for half in 0..2 {
            let (row, offset) = place::<BLOCK>(half);
            let words = &mut registers!(|i| state.planes[slot::<BLOCK>(half, i)]);
            blocks.store(state.engine, row, offset, words);
        }
    }
}

/// The row and the offset of half a state. The halves of a wide block may overlap.
#[inline(always)]
fn place<const BLOCK: usize>(half: usize) -> (usize, usize) {
    if BLOCK == 16 { (half, 0) } else { (0, half * (BLOCK - 16)) }
}

/// Where a state holds word `index` of a half.
#[inline(always)]
fn slot<const BLOCK: usize>(half: usize, index: usize) -> usize {
    if BLOCK == 16 { 2 * index + half } else { half * (BLOCK / 4 - 4) + index }
}

struct VectorState<'a, 'p, S: Simd, const N: usize> {
    planes: [VectorWord<S, N>; 8],
    keys: &'a [[Boolean<N>; 8]; MAX_ROUND_KEYS],
    engine: &'a mut VectorMasking<'p, S, N>,
}

impl<S: Simd, const N: usize> State for VectorState<'_, '_, S, N> {
    #[inline(always)]
    fn sub_bytes(&mut self) {
        let planes = &mut self.planes;
        self.engine.enter(inlined!(move |engine| {
            engine.expect_ands(circuit::ANDS);
            circuit::sub_bytes(engine, planes);
        }));
    }

    /// Runs on one share after another, so its gates need no barriers.
    #[inline(always)]
    fn linear(&mut self, layer: impl Layer, round: usize) {
        let key = round_key(self.engine, &self.keys[round]);
        for share in 0..N {
            let x = layer.apply(
                registers!(|i| self.planes[i].0[share]),
                inlined!(|x| registers!(|i| x[i].xor(key[i].0[share]))),
            );
            unrolled!(|i| self.planes[i].0[share] = x[i]);
        }
    }
}

#[inline(always)]
fn round_key<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    key: &[Boolean<N>; 8],
) -> [VectorWord<S, N>; 8] {
    engine.enter(inlined!(move |engine| {
        engine.expect_refreshes(key.len());
        registers!(|i| engine.key(&key[i]))
    }))
}

impl<S: Simd> Stored for Lanes<S> {
    type Bare = Self;

    #[inline(always)]
    fn from_bits(bits: Self) -> Self {
        bits
    }

    #[inline(always)]
    fn bits(self) -> Self {
        self
    }

    #[inline(always)]
    fn public(self, value: u32) -> Self {
        self.constant(value)
    }
}
