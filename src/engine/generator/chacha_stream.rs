//! ChaCha12's stream, with one block in each lane of the widest registers that a step fills.
//!
//! Masks may come in any order, so the lanes are stored as they lie: word 0 of each block, then
//! word 1 of each, and so on.

use super::chacha::{self, BLOCK_WORDS, COUNTER, Key};
use super::keystream::{self, STEP_WORDS, Step};
use crate::engine::simd::store_registers;
use crate::engine::{Alu, Block, Kernel, Simd, dispatch};

const STEP_BLOCKS: usize = STEP_WORDS / BLOCK_WORDS;

/// The numbers of eight lanes, as little-endian words.
const LANE_NUMBERS: [Block; 2] = [
    [0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0],
    [4, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0, 7, 0, 0, 0],
];

#[derive(Clone, Copy)]
pub(super) struct ChaCha(Key);

impl ChaCha {
    pub const BLANK: Self = Self([0; 8]);

    pub fn set_key(&mut self, key: &[u8; 32]) {
        self.0 = chacha::read_key(key);
    }

    /// Fills `steps`, starting with step number `first`.
    pub fn fill(&mut self, first: u32, steps: &mut [Step]) {
        let counter = first * STEP_BLOCKS as u32;
        dispatch(Blocks { key: &self.0, counter, words: steps.as_flattened_mut() });
    }
}

/// Consecutive blocks, from number `counter`.
struct Blocks<'a> {
    key: &'a Key,
    counter: u32,
    words: &'a mut [u32],
}

impl Blocks<'_> {
    #[inline(always)]
    fn in_lanes<S: Simd>(self, simd: S) {
        let words = chacha::input(self.key);
        let mut counters = simd.splat(self.counter).add(simd.load(&LANE_NUMBERS));
        for pass in keystream::as_blocks(self.words).chunks_exact_mut(BLOCK_WORDS * S::SEGMENTS) {
            let input = generate!(|i| if i == COUNTER { counters } else { simd.splat(words[i]) });
            store_registers(simd, chacha::block(input), pass);
            counters = counters.add(simd.splat(S::LANES as u32));
        }
    }
}

impl Kernel for Blocks<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        if const { S::LANES > STEP_BLOCKS } {
            self.in_lanes(simd.narrow());
        } else {
            self.in_lanes(simd);
        }
    }

    #[inline(never)]
    fn portable(self) {
        let mut input = chacha::input(self.key);
        input[COUNTER] = self.counter;
        for block in self.words.as_chunks_mut().0 {
            *block = chacha::block(input);
            input[COUNTER] += 1;
        }
    }
}
