//! Masked batches, with a block in each lane of four registers. One byte of all those blocks fills
//! a register, which is what a look-up takes.

use super::SharedKeys;
use super::byte_planes::{MAPS, look_up};
use super::circuit::FixedAddresses;
use crate::direction::{AnyDirection, Direction};
use crate::engine::bit_swaps::swap_rows;
use crate::engine::scan::{bytes_to_words, words_to_bytes};
use crate::engine::{ByteMap, Interleaved, Simd, Word, Words};
use crate::mars::rounds::{self, Adder, Engine, Mixer, Mixing};
use crate::mars::spec::CORE_ROUNDS;
use crate::masking::vector::{Batch, VectorMasking, VectorScheme, VectorWord, share_by_share};
use crate::masking::{Boolean, gadgets};

type Four<S, const N: usize> = Interleaved<VectorWord<S, N>, 4>;

impl<const N: usize> VectorScheme<N> for SharedKeys<FixedAddresses<N>> {
    const BLOCKS_PER_LANE: usize = 4;
    const FEWEST_BLOCKS: usize = 2;
    const MOST_SEGMENTS: usize = 12;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(&mut self, engine: &mut VectorMasking<S, N>, blocks: Batch<N>) {
        self.run_on_vectors(engine, D::ANY, blocks);
    }
}

impl<const N: usize> SharedKeys<FixedAddresses<N>> {
    #[inline(always)]
    fn run_on_vectors<S: Simd>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        direction: AnyDirection,
        mut blocks: Batch<N>,
    ) {
        engine.enter(inlined!(move |engine| {
            engine.refresh_keys(&mut self.0);
            let mut state = [Interleaved([engine.zero(); 4]); 4];
            for row in 0..4 {
                for (four, word) in state.iter_mut().zip(blocks.load(engine, row, 0)) {
                    four.0[row] = word;
                }
            }
            state = rounds::crypt(engine, &self.0, CORE_ROUNDS, direction, state);
            for row in 0..4 {
                blocks.store(engine, row, 0, &mut generate!(|i| state[i].0[row]));
            }
        }));
    }
}

impl<S: Simd, const N: usize> Adder for VectorMasking<'_, S, N> {
    type Word = Four<S, N>;

    #[inline(always)]
    fn rotl(word: Four<S, N>, distance: u32) -> Four<S, N> {
        word.rotl(distance)
    }

    #[inline(always)]
    fn add(&mut self, a: Four<S, N>, b: Four<S, N>) -> Four<S, N> {
        if const { N == 2 } {
            row_by_row(self, a, &b, inlined!(|e, a, b| VectorWord(gadgets::add(a.0, b.0, e))))
        } else {
            add_sliced(self, &a, &b)
        }
    }

    #[inline(always)]
    fn sub(&mut self, a: Four<S, N>, b: Four<S, N>) -> Four<S, N> {
        !Adder::add(self, !a, b)
    }
}

impl<S: Simd, const N: usize> Mixer for VectorMasking<'_, S, N> {
    #[inline(always)]
    fn byte_entries(&mut self, word: Four<S, N>) -> [Four<S, N>; 4] {
        let (bytes, (halves, _)) = (to_bytes(word), MAPS.as_chunks::<32>());
        generate!(|i| entries(self, &halves[i % 2], &bytes[i..]))
    }
}

impl<S: Simd, const N: usize> Engine for VectorMasking<'_, S, N> {
    type Key = Boolean<N>;

    #[inline(always)]
    fn subkey(&mut self, key: &Boolean<N>) -> Four<S, N> {
        self.enter(inlined!(move |e| {
            e.expect_ands(4);
            Interleaved(generate!(|_| e.key(key)))
        }))
    }

    #[inline(always)]
    fn mul(&mut self, a: Four<S, N>, b: Four<S, N>) -> Four<S, N> {
        row_by_row(
            self,
            a,
            &b,
            inlined!(|e, a, b| {
                let (a, b) = (e.to_number(a), e.to_number(b));
                let product = Words::mul(e, a, b);
                e.to_word(product)
            }),
        )
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Four<S, N>, amount: Four<S, N>) -> Four<S, N> {
        row_by_row(self, word, &amount, inlined!(|e, word, amount| Words::rotl_by(e, word, amount)))
    }

    #[inline(always)]
    fn entry(&mut self, index: Four<S, N>) -> Four<S, N> {
        entries(self, &MAPS, &to_bytes(index))
    }

    #[inline(always)]
    fn mix(&mut self, mixing: Mixing, state: [Four<S, N>; 4]) -> [Four<S, N>; 4] {
        rounds::mix(self, mixing, state)
    }
}

/// Runs a gadget on each pair of registers, in a function of its own.
#[inline(always)]
fn row_by_row<'p, S: Simd, const N: usize>(
    engine: &mut VectorMasking<'p, S, N>,
    mut a: Four<S, N>,
    b: &Four<S, N>,
    gadget: impl Fn(
        &mut VectorMasking<'p, S, N>,
        VectorWord<S, N>,
        VectorWord<S, N>,
    ) -> VectorWord<S, N>,
) -> Four<S, N> {
    engine.enter(inlined!(|engine| {
        for (a, &b) in a.0.iter_mut().zip(&b.0) {
            engine.expect_ands(if N == 2 { 9 } else { 0 });
            *a = gadget(engine, *a, b);
        }
    }));
    a
}

/// With more than two shares, the ANDs that `add_rows` saves repay slicing the words.
#[inline(always)]
fn add_sliced<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    a: &Four<S, N>,
    b: &Four<S, N>,
) -> Four<S, N> {
    engine.enter(inlined!(move |engine| {
        let simd = engine.simd;
        let slice = inlined!(|mut rows: [VectorWord<S, N>; 4]| {
            share_by_share(
                &mut rows,
                inlined!(|rows| {
                    swap_rows::<1, _, 4>(rows, simd.splat(0x5555_5555));
                    swap_rows::<2, _, 4>(rows, simd.splat(0x3333_3333));
                }),
            );
            rows
        });
        let (a, b) = (slice(a.0), slice(b.0));
        let mut sum: [_; 4] = generate!(|row| a[row].0);
        gadgets::add_rows(&mut sum, &generate!(|row| b[row].0), engine);
        Interleaved(slice(generate!(|row| VectorWord(sum[row]))))
    }))
}

#[inline(always)]
fn entries<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    table: &[[ByteMap; 4]],
    index: &[VectorWord<S, N>],
) -> Four<S, N> {
    engine.enter(inlined!(move |engine| {
        let mut bytes = look_up(engine, table, index);
        share_by_share(&mut bytes, inlined!(|bytes| *bytes = bytes_to_words(*bytes)));
        Interleaved(bytes)
    }))
}

#[inline(always)]
fn to_bytes<S: Simd, const N: usize>(mut word: Four<S, N>) -> [VectorWord<S, N>; 4] {
    let simd = word.0[0].0[0].simd;
    simd.enter(inlined!(|| share_by_share(
        &mut word.0,
        inlined!(|words| *words = words_to_bytes(simd, *words))
    )));
    word.0
}
