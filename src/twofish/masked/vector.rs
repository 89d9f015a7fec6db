//! Masked batches, with a block in each bit of a register.
//!
//! A word is 32 bit planes, so the rounds work in place in a loop of their own.

use core::mem;

use super::Schedule;
use super::circuit::Circuit;
use crate::direction::{AnyDirection, Direction};
use crate::masking::gadgets::full_adder;
use crate::masking::vector::{Batch, VectorMasking, VectorScheme, VectorWord, share_by_share};
use crate::masking::{Arithmetic, Boolean};
use crate::simd::Simd;
use crate::twofish::kernels::plane_mixing::{mds, xor};
use crate::twofish::sbox::fewest_ands;
use crate::twofish::spec::{LAYERS, Q, ROUNDS};
use crate::words::{PlaneWords, Word, Words};

type Planes<S, const N: usize> = [VectorWord<S, N>; 32];
type Byte<S, const N: usize> = [VectorWord<S, N>; 8];

impl<const N: usize> VectorScheme<N> for Schedule<Circuit<N>> {
    const BLOCKS_PER_LANE: usize = 32;
    const FEWEST_BLOCKS: usize = 10;
    const MOST_SEGMENTS: usize = 8;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(&mut self, engine: &mut VectorMasking<S, N>, blocks: Batch<N>) {
        self.run(engine, D::ANY, blocks);
    }
}

impl<const N: usize> Schedule<Circuit<N>> {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        direction: AnyDirection,
        mut blocks: Batch<N>,
    ) {
        engine.enter(inlined!(move |engine| {
            engine.refresh_keys(self.whitening.as_flattened_mut());
            engine.refresh_keys(&mut self.sbox[self.first_layer..]);
            engine.refresh_arithmetic_keys(self.rounds.as_flattened_mut());
            let (whitening, _) = self.whitening.as_flattened().as_chunks::<4>();
            let decrypts = usize::from(direction.decrypts());

            // An array of words would be filled from one more word on the stack.
            let mut storage = [engine.zero(); 6 * 32];
            let words = storage.as_chunks_mut().0;
            let Some([a, b, c, d, t @ ..]) = words.first_chunk_mut::<6>() else { unreachable!() };
            load(engine, &mut blocks, &whitening[decrypts], [a, b, c, d]);
            let (mut left, mut right) = ([a, b], [c, d]);
            for step in 0..ROUNDS {
                let round = if direction.decrypts() { ROUNDS - 1 - step } else { step };
                engine.enter(inlined!(|engine| self.substitute(engine, &left, t)));
                t.iter_mut().for_each(|word| multiply(engine.simd, word));
                let keys = generate!(|i| round_key(engine, &self.rounds[round][i]));
                engine.enter(inlined!(|engine| add_and_rotate(
                    engine, t, &keys, &mut right, direction
                )));
                mem::swap(&mut left, &mut right);
            }
            let ([a, b], [c, d]) = (left, right);
            store(engine, &mut blocks, &whitening[1 - decrypts], [c, d, a, b]);
        }));
    }

    /// The S-boxes of `g`, on the first word and on the second rotated left by a byte.
    #[inline(always)]
    fn substitute<S: Simd>(
        &self,
        engine: &mut VectorMasking<S, N>,
        words: &[&mut Planes<S, N>; 2],
        outputs: &mut [Planes<S, N>; 2],
    ) {
        for (column, &q) in LAYERS[self.first_layer].iter().enumerate() {
            for (skew, output) in outputs.iter_mut().enumerate() {
                let input = &words[skew].as_chunks().0[(column + 4 - skew) % 4];
                permute(engine, q, Input::Other(input), &mut output.as_chunks_mut().0[column]);
            }
        }
        for (key, permutations) in self.sbox.iter().zip(&LAYERS[1..]).skip(self.first_layer) {
            let key = engine.key(key);
            for (column, &q) in permutations.iter().enumerate() {
                let key = key_byte(engine, &key, column);
                for output in outputs.iter_mut() {
                    permute(engine, q, Input::Keyed(&key), &mut output.as_chunks_mut().0[column]);
                }
            }
        }
    }
}

/// The planes of one byte of an S-box key.
#[inline(always)]
fn key_byte<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    key: &VectorWord<S, N>,
    column: usize,
) -> Byte<S, N> {
    engine.enter(inlined!(move |engine| {
        engine.expect_refreshes(8);
        let key = key.shr(8 * column as u32);
        registers!(|bit| engine.plane_of(key, bit))
    }))
}

/// What a permutation takes, when it writes a byte.
#[derive(Clone, Copy)]
enum Input<'a, S: Simd, const N: usize> {
    Other(&'a Byte<S, N>),
    /// That byte's XOR with this one.
    Keyed(&'a Byte<S, N>),
}

#[inline(always)]
fn permute<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    q: Q,
    input: Input<S, N>,
    byte: &mut Byte<S, N>,
) {
    engine.enter(inlined!(move |engine| {
        engine.expect_ands(fewest_ands::ANDS);
        let input = match input {
            Input::Other(other) => *other,
            Input::Keyed(key) => xor(*byte, *key),
        };
        *byte = fewest_ands::permute(engine, q, input);
    }));
}

/// The rest of a round in one pass from the lowest bit up: four adders, and for each word of
/// `right` a XOR and a rotation by one bit.
#[inline(always)]
fn add_and_rotate<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    [t0, t1]: &[Planes<S, N>; 2],
    &[k0, k1]: &[VectorWord<S, N>; 2],
    [c, d]: &mut [&mut Planes<S, N>; 2],
    direction: AnyDirection,
) {
    let (xor_first, rotate_first) = if direction.decrypts() { (d, c) } else { (c, d) };
    // Both top planes are needed at the other end of the pass.
    let (mut below, top) = (rotate_first[31], xor_first[31]);
    let mut carries = [engine.zero().0; 4];
    for bit in 0..32 {
        // A plane of each subkey, and an AND for each adder.
        engine.expect_ands(2 + carries.len());
        let [k0, k1] = [engine.plane_of(k0, bit).0, engine.plane_of(k1, bit).0];
        let sum = full_adder(t0[bit].0, t1[bit].0, &mut carries[0], engine);
        let keyed = full_adder(t1[bit].0, k1, &mut carries[1], engine);
        let f0 = VectorWord(full_adder(sum, k0, &mut carries[2], engine));
        let f1 = VectorWord(full_adder(sum, keyed, &mut carries[3], engine));
        let (early, late) = if direction.decrypts() { (f1, f0) } else { (f0, f1) };
        (rotate_first[bit], below) = (below ^ late, rotate_first[bit]);
        xor_first[(bit + 31) % 32] = if bit == 31 { top } else { xor_first[bit] } ^ early;
    }
}

/// Subkeys are stored as arithmetic shares, and the adders here take Boolean ones.
#[inline(always)]
fn round_key<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    key: &Arithmetic<N>,
) -> VectorWord<S, N> {
    engine.enter(inlined!(move |engine| {
        let key = engine.arithmetic_key(key);
        engine.to_word(key)
    }))
}

/// Masks and whitens the blocks while they are words, and then slices them.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the row is the second index")]
fn load<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    blocks: &mut Batch<N>,
    keys: &[Boolean<N>; 4],
    mut state: [&mut Planes<S, N>; 4],
) {
    for row in 0..32 {
        let words = blocks.load(engine, row, 0);
        engine.expect_refreshes(keys.len());
        for i in 0..4 {
            state[i][row] = words[i] ^ engine.key(&keys[i]);
        }
    }
    state.iter_mut().for_each(|word| transpose_shares(engine.simd, word));
}

/// The inverse of [`load`].
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the row is the second index")]
fn store<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    blocks: &mut Batch<N>,
    keys: &[Boolean<N>; 4],
    mut state: [&mut Planes<S, N>; 4],
) {
    state.iter_mut().for_each(|word| transpose_shares(engine.simd, word));
    for row in 0..blocks.len().div_ceil(S::LANES).min(32) {
        engine.expect_refreshes(keys.len());
        let words = &mut generate!(|i| state[i][row] ^ engine.key(&keys[i]));
        blocks.store(engine, row, 0, words);
    }
}

#[inline(always)]
fn transpose_shares<S: Simd, const N: usize>(simd: S, word: &mut Planes<S, N>) {
    simd.enter(inlined!(move || share_by_share(word, inlined!(|planes| transpose(simd, planes)))));
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, planes: &mut [S::Lanes; 32]) {
    simd.enter(inlined!(move || PlaneWords(simd).transpose(planes)));
}

/// By the MDS matrix, one share after another.
#[inline(always)]
fn multiply<S: Simd, const N: usize>(simd: S, word: &mut Planes<S, N>) {
    simd.enter(inlined!(move || {
        for share in 0..N {
            let bytes = mds(registers!(|byte| registers!(|bit| word[8 * byte + bit].0[share])));
            for (plane, &bits) in word.iter_mut().zip(bytes.as_flattened()) {
                plane.0[share] = bits;
            }
        }
    }));
}
