//! Wide blocks: each lane holds one, as a state of the fixsliced rounds.

use super::Planes;
use crate::direction::Direction;
use crate::masking::vector::{Batch, Lanes, VectorMasking};
use crate::masking::{Boolean, Share};
use crate::rijndael::kernels::sliced::fixsliced::{self, State};
use crate::rijndael::kernels::sliced::linear_layers::Layer;
use crate::rijndael::kernels::sliced::ordered_wire::Stored;
use crate::rijndael::sbox::circuit;
use crate::rijndael::spec::MAX_ROUND_KEYS;
use crate::simd::Simd;

type Keys<const N: usize> = [[Boolean<N>; 8]; MAX_ROUND_KEYS];

#[inline(always)]
pub(super) fn pass<S: Simd, D: Direction, const BLOCK: usize, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    keys: &Keys<N>,
    rounds: usize,
    mut blocks: Batch<N>,
) {
    // The first four columns and the last four, which may overlap.
    let halves = [0, BLOCK / 4 - 4];
    let mut state = VectorState { planes: [engine.zero(); 8], keys, engine };
    for column in halves {
        state.planes[column..][..4].copy_from_slice(&blocks.load(state.engine, 0, 4 * column));
    }
    fixsliced::crypt::<BLOCK, D>(&mut state, rounds);
    for column in halves {
        blocks.store(state.engine, 0, 4 * column, &mut registers!(|i| state.planes[column + i]));
    }
}

struct VectorState<'a, 'p, S: Simd, const N: usize> {
    planes: Planes<S, N>,
    keys: &'a Keys<N>,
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
) -> Planes<S, N> {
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
