//! Masked batches, with a block in each lane of four registers.
//!
//! These are the rounds of [`crate::mars::rounds`], in place. By value, copying the words took a
//! tenth of the time and a third of the stack.

use super::SharedKeys;
use super::circuit::FixedAddresses;
use super::vector_words::{Four, InPlace, Sign};
use crate::direction::{AnyDirection, Direction};
use crate::mars::spec::CORE_ROUNDS;
use crate::masking::Boolean;
use crate::masking::vector::{Batch, VectorMasking, VectorScheme};
use crate::simd::Simd;

type State<'s, S, const N: usize> = [&'s mut Four<S, N>; 4];

impl<const N: usize> VectorScheme<N> for SharedKeys<FixedAddresses<N>> {
    const BLOCKS_PER_LANE: usize = 4;
    const FEWEST_BLOCKS: usize = 3;
    const MULTIPLIES: bool = true;
    const MOST_SEGMENTS: usize = 12;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(&mut self, engine: &mut VectorMasking<S, N>, blocks: Batch<N>) {
        self.run_on_vectors(engine, D::ANY, blocks);
    }
}

impl<const N: usize> SharedKeys<FixedAddresses<N>> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "the row is the second index")]
    fn run_on_vectors<S: Simd>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        direction: AnyDirection,
        mut blocks: Batch<N>,
    ) {
        engine.enter(inlined!(move |engine| {
            engine.refresh_keys(&mut self.0);
            let mut words = [[engine.zero(); 4]; 4];
            for row in 0..4 {
                for (four, word) in words.iter_mut().zip(blocks.load(engine, row, 0)) {
                    four[row] = word;
                }
            }
            let temporaries = &mut [[engine.zero(); 4]; 4];
            crypt(&mut InPlace::new(engine), &self.0, direction, words.each_mut(), temporaries);
            for row in 0..4 {
                blocks.store(engine, row, 0, &mut generate!(|i| words[i][row]));
            }
        }));
    }
}

/// Needs no vector instructions of its own, since each step is a call.
#[inline(never)]
fn crypt<S: Simd, const N: usize>(
    e: &mut InPlace<S, N>,
    keys: &[Boolean<N>; 40],
    direction: AnyDirection,
    mut state: State<S, N>,
    temporaries: &mut [Four<S, N>; 4],
) {
    let (first, last) = if direction.decrypts() { (36, 0) } else { (0, 36) };
    for (word, key) in state.iter_mut().zip(&keys[first..]) {
        e.subkey(&mut temporaries[0], key);
        e.combine(word, Sign::Plus, &temporaries[0]);
    }
    if direction.decrypts() {
        state.reverse();
    }
    mix_forward(e, &mut state, temporaries);
    core(e, keys[4..36].as_chunks().0, direction, &mut state, temporaries);
    mix_backward(e, &mut state, temporaries);
    if direction.decrypts() {
        state.reverse();
    }
    for (word, key) in state.iter_mut().zip(&keys[last..]) {
        e.subkey(&mut temporaries[0], key);
        e.combine(word, Sign::Minus, &temporaries[0]);
    }
}

fn mix_forward<S: Simd, const N: usize>(
    e: &mut InPlace<S, N>,
    state: &mut State<S, N>,
    entries: &mut [Four<S, N>; 4],
) {
    for round in 0..8 {
        let [a, b, c, d] = state;
        e.byte_entries(entries, a);
        let [s0, s1, s2, s3] = entries;
        e.xor(b, s0);
        e.combine(b, Sign::Plus, s1);
        e.combine(c, Sign::Plus, s2);
        e.xor(d, s3);
        e.rotl(a, 8);
        match round % 4 {
            0 => e.combine(a, Sign::Plus, d),
            1 => e.combine(a, Sign::Plus, b),
            _ => {}
        }
        turn(state);
    }
}

fn mix_backward<S: Simd, const N: usize>(
    e: &mut InPlace<S, N>,
    state: &mut State<S, N>,
    entries: &mut [Four<S, N>; 4],
) {
    for round in 0..8 {
        let [a, b, c, d] = state;
        match round % 4 {
            2 => e.combine(a, Sign::Minus, d),
            3 => e.combine(a, Sign::Minus, b),
            _ => {}
        }
        e.rotl(a, 24);
        e.byte_entries(entries, a);
        let [s1, s2, s3, s0] = entries;
        e.xor(b, s0);
        e.combine(c, Sign::Minus, s3);
        e.combine(d, Sign::Minus, s2);
        e.xor(d, s1);
        turn(state);
    }
}

/// The keyed rounds. With the words in reverse order, decryption has the shape of encryption.
fn core<S: Simd, const N: usize>(
    e: &mut InPlace<S, N>,
    keys: &[[Boolean<N>; 2]],
    direction: AnyDirection,
    state: &mut State<S, N>,
    [l, m, r, key]: &mut [Four<S, N>; 4],
) {
    for step in 0..CORE_ROUNDS {
        let [a, b, c, d] = state;
        let (round, sign, distance, [before, after]) = match direction {
            AnyDirection::Encrypt => (step, Sign::Plus, 13, [&mut *m, &mut *r]),
            AnyDirection::Decrypt => {
                (CORE_ROUNDS - 1 - step, Sign::Minus, 32 - 13, [&mut *r, &mut *m])
            }
        };
        e.copy(before, a);
        e.rotl(a, distance);
        e.copy(after, a);

        let [addend, factor] = &keys[round];
        e.subkey(key, addend);
        e.combine(m, Sign::Plus, key);
        e.subkey(key, factor);
        e.mul(r, key);
        e.rotl(r, 5);
        e.entry(l, m);
        e.xor(l, r);
        e.rotl_by(m, r);
        e.rotl(r, 5);
        e.xor(l, r);
        e.rotl_by(l, r);

        let (takes_l, takes_r) = if step < CORE_ROUNDS / 2 { (b, d) } else { (d, b) };
        e.combine(takes_l, sign, l);
        e.combine(c, sign, m);
        e.xor(takes_r, r);
        turn(state);
    }
}

/// `(a, b, c, d) = (b, c, d, a)`.
#[inline(always)]
fn turn<T>(state: &mut [T; 4]) {
    for i in 0..3 {
        state.swap(i, i + 1);
    }
}
