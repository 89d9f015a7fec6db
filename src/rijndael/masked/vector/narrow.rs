//! Blocks of 16 bytes, in the layout of `bit_planes`, where MixColumns moves bytes by shuffles.

use super::Planes;
use crate::direction::{AnyDirection, Decrypt, Encrypt};
use crate::masking::Boolean;
use crate::masking::vector::{Batch, VectorMasking, share_by_share};
use crate::rijndael::kernels::sliced::vector_steps::{Slices, Steps};
use crate::rijndael::sbox::circuit::{self, undo_affine};
use crate::simd::{Simd, transpose_words};

#[inline(always)]
pub(super) fn pass<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    keys: &[[Boolean<N>; 8]],
    direction: AnyDirection,
    mut blocks: Batch<N>,
) {
    engine.enter(inlined!(move |engine| {
        let steps = Steps::for_shares(engine.simd);
        let state = &mut [engine.zero(); 8];
        for (row, words) in state.as_chunks_mut().0.iter_mut().enumerate() {
            *words = blocks.load(engine, row, 0);
        }
        share_by_share(state, inlined!(|x| *x = steps.slice(transpose_halves::<S>(*x))));
        run_rounds(engine, keys, direction, state);
        share_by_share(state, inlined!(|x| *x = transpose_halves::<S>(steps.slice(*x))));
        for (row, words) in state.as_chunks_mut().0.iter_mut().enumerate() {
            blocks.store(engine, row, 0, words);
        }
    }));
}

#[inline(always)]
fn run_rounds<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    keys: &[[Boolean<N>; 8]],
    direction: AnyDirection,
    state: &mut Planes<S, N>,
) {
    engine.enter(inlined!(move |engine| {
        let (steps, last) = (Steps::for_shares(engine.simd), keys.len() - 1);
        for step in 0..keys.len() {
            let round = if direction.decrypts() { last - step } else { step };
            if step > 0 {
                share_by_share(
                    state,
                    inlined!(|x| *x = match direction {
                        AnyDirection::Decrypt => undo_affine(*x),
                        _ if round == last => steps.shift_rows::<Encrypt>(*x, last),
                        _ => steps.mix_columns::<Encrypt>(*x, round % 4),
                    }),
                );
            }
            engine.expect_refreshes(8);
            unrolled!(|i| {
                let key = engine.mapped_key(&keys[round][i], inlined!(|key| steps.spread(key)));
                state[i] = state[i] ^ key;
            });
            if step == last {
                break;
            }
            if direction.decrypts() {
                share_by_share(
                    state,
                    inlined!(|x| *x = undo_affine(match step {
                        0 => steps.shift_rows::<Decrypt>(*x, last),
                        _ => steps.mix_columns::<Decrypt>(*x, round % 4),
                    })),
                );
            }
            engine.expect_ands(circuit::ANDS);
            circuit::sub_bytes(engine, state);
        }
    }));
}

/// From registers of words to registers of whole blocks, or back.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d, e, f, g, h]: Slices<S>) -> Slices<S> {
    let ([a, b, c, d], [e, f, g, h]) =
        (transpose_words([a, b, c, d]), transpose_words([e, f, g, h]));
    [a, b, c, d, e, f, g, h]
}
