//! ChaCha12's stream, with one block in each lane of the widest registers that the request fills.
//!
//! Masks may come in any order, so the lanes are stored as they lie: word 0 of each block of a step,
//! then word 1 of each, and so on.

use super::chacha::{self, BLOCK_WORDS, COUNTER, DOUBLE_ROUNDS, Key};
use super::keystream::{HAS_VECTORS, STEP_WORDS, Step};
use crate::low::compiler::{read_alone, write_alone};
use crate::low::memory::casts::as_blocks;
use crate::simd::{Kernel, Simd, Vector, dispatch, store_registers};
use crate::words::{Alu, Block};

const STEP_BLOCKS: usize = STEP_WORDS / BLOCK_WORDS;

/// The numbers of sixteen lanes, as little-endian words.
const LANE_NUMBERS: [Block; 4] = [
    [0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0],
    [4, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0, 7, 0, 0, 0],
    [8, 0, 0, 0, 9, 0, 0, 0, 10, 0, 0, 0, 11, 0, 0, 0],
    [12, 0, 0, 0, 13, 0, 0, 0, 14, 0, 0, 0, 15, 0, 0, 0],
];

#[derive(Clone, Copy)]
pub(super) struct ChaCha {
    pub key: Key,
}

impl ChaCha {
    #[inline(always)]
    pub fn new(key: Key) -> Self {
        Self { key }
    }

    /// Only the Thumb-2 form computes anything ahead.
    #[inline(always)]
    pub fn prepare(&mut self) {}

    /// Fills `steps`, starting with step number `first`.
    pub fn fill(&mut self, first: u32, steps: &mut [Step]) {
        let counter = first * STEP_BLOCKS as u32;
        dispatch(Blocks { key: &self.key, counter, words: steps.as_flattened_mut() });
    }
}

/// Consecutive blocks, from number `counter`.
struct Blocks<'a> {
    key: &'a Key,
    counter: u32,
    words: &'a mut [u32],
}

impl Blocks<'_> {
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn in_lanes<S: Simd>(self, simd: S) {
        let words = chacha::input(self.key);
        let mut counters = simd.splat(self.counter).add(simd.load(&LANE_NUMBERS));
        for pass in as_blocks(self.words).chunks_exact_mut(BLOCK_WORDS * S::SEGMENTS) {
            let input = generate!(|i| if i == COUNTER { counters } else { simd.splat(words[i]) });
            let output = chacha::block(input);
            if const { S::LANES > STEP_BLOCKS } {
                store_as_two_steps::<S>(output, pass);
            } else {
                store_registers(simd, output, pass);
            }
            counters = counters.add(simd.splat(S::LANES as u32));
        }
    }

    /// Plain loops over the lanes, which the compiler gives to any vectors that the target has.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "the lane is the second index")]
    fn side_by_side(self) {
        let mut input = chacha::input(self.key).map(|word| [word; STEP_BLOCKS]);
        input[COUNTER] = generate!(|lane| self.counter + lane as u32);
        for x in self.words.as_chunks_mut().0.as_chunks_mut().0 {
            *x = input;
            for _ in 0..DOUBLE_ROUNDS {
                for lane in 0..STEP_BLOCKS {
                    let mut block = generate!(|i| x[i][lane]);
                    chacha::double_round(&mut block);
                    (0..BLOCK_WORDS).for_each(|i| x[i][lane] = block[i]);
                }
            }
            for (word, input) in x.as_flattened_mut().iter_mut().zip(input.as_flattened()) {
                *word = word.wrapping_add(*input);
            }
            input[COUNTER] = input[COUNTER].map(|counter| counter + STEP_BLOCKS as u32);
        }
    }

    #[inline(always)]
    fn one_by_one(self) {
        let mut input = chacha::input(self.key);
        input[COUNTER] = self.counter;
        for block in self.words.as_chunks_mut().0 {
            *block = chacha::block(input);
            input[COUNTER] += 1;
        }
    }

    /// For a core with eight working registers, such as Cortex-M0. Each block is made where it will
    /// lie, four words at a time. Left to itself, the compiler spills 400 bytes.
    #[inline(always)]
    fn in_place(self) {
        let mut input = chacha::input(self.key);
        input[COUNTER] = self.counter;
        for block in self.words.as_chunks_mut::<BLOCK_WORDS>().0 {
            block.iter_mut().zip(&input).for_each(|(place, &word)| write_alone(place, word));
            for _ in 0..DOUBLE_ROUNDS {
                unrolled!(|quarter| {
                    let places = chacha::QUARTERS[quarter];
                    let mut words: [u32; 4] = registers!(|i| read_alone(&block[places[i]]));
                    chacha::quarter_round(&mut words, [0, 1, 2, 3]);
                    unrolled!(|i| if i < 4 {
                        write_alone(&mut block[places[i]], words[i]);
                    });
                });
            }
            block.iter_mut().zip(&input).for_each(|(word, &first)| *word = word.add(first));
            input[COUNTER] += 1;
        }
    }
}

/// Each half of a register goes to a step of its own, so that a step's words do not depend on how
/// many steps were asked for.
#[inline(always)]
fn store_as_two_steps<S: Simd>(registers: [S::Lanes; BLOCK_WORDS], pass: &mut [Block]) {
    let (first, second) = pass.as_chunks_mut::<2>().0.split_at_mut(BLOCK_WORDS);
    for (i, register) in registers.into_iter().enumerate() {
        let mut halves = [[[0; 16]; 2]; 2];
        register.store(halves.as_flattened_mut());
        [first[i], second[i]] = halves;
    }
}

impl Kernel for Blocks<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        if const { S::LANES > STEP_BLOCKS } {
            // A single step stays off the widest registers, which lower some processors' clocks.
            let paired = self.words.len() - self.words.len() % (2 * STEP_WORDS);
            let (pairs, last) = self.words.split_at_mut(paired);
            if !pairs.is_empty() {
                Blocks { words: pairs, ..self }.in_lanes(simd);
            }
            let counter = self.counter + (paired / BLOCK_WORDS) as u32;
            Blocks { words: last, counter, ..self }.in_lanes(simd.narrow());
        } else {
            self.in_lanes(simd);
        }
    }

    #[inline(never)]
    fn portable(self) {
        match (HAS_VECTORS, cfg!(target_arch = "arm")) {
            (true, _) => self.side_by_side(),
            (false, true) => self.in_place(),
            (false, false) => self.one_by_one(),
        }
    }
}
