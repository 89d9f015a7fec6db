//! AES-128 in counter mode, on the processor's instructions.
//!
//! A counter block is the block's number as a little-endian word, and twelve zeros.

use super::chacha;
use super::keystream::{STEP_WORDS, Step};
use crate::direction::Encrypt;
use crate::low::memory::casts::as_blocks;
use crate::simd::aes::{Aes, AesKernel, Keys};
use crate::simd::{AesInstructions, Simd, Vector, VectorOnly};
use crate::words::{Alu, Block, Register, read_words, write_words};

const ROUNDS: usize = 10;
const ROUND_CONSTANTS: [u32; ROUNDS] = [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];

/// Enough independent rounds to hide the instructions' latency.
const REGISTERS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct AesCtr {
    round_keys: VectorOnly<Keys>,
}

impl AesCtr {
    pub const BLANK: Self = Self { round_keys: VectorOnly::new([[0; 16]; 15]) };

    /// The key is the first 16 bytes of ChaCha12's stream, so that it depends on the whole seed.
    pub fn set_key(&mut self, instructions: AesInstructions, seed: &chacha::Key) {
        let [a, b, c, d, ..] = chacha::block(chacha::input(seed));
        instructions.run_narrow(Expansion { cipher: self, key: [a, b, c, d] });
    }

    /// Fills `steps`, starting with step number `first`.
    #[inline(always)]
    pub fn fill(&self, instructions: AesInstructions, first: u32, steps: &mut [Step]) {
        let blocks = as_blocks(steps.as_flattened_mut());
        instructions.run(Blocks { cipher: self, counter: first * (STEP_WORDS / 4) as u32, blocks });
    }
}

struct Expansion<'a> {
    cipher: &'a mut AesCtr,
    key: [u32; 4],
}

impl AesKernel for Expansion<'_> {
    #[inline(always)]
    fn run<A: Aes>(mut self, aes: A) {
        let simd = aes.simd();
        let [first, later @ ..] = self.cipher.round_keys.get_mut(simd);
        write_words(self.key, first);
        for (round_key, constant) in later.iter_mut().zip(ROUND_CONSTANTS) {
            // With four equal columns ShiftRows does nothing, which leaves SubWord.
            let rotated = simd.splat(self.key[3].rotate_right(8));
            let substituted = aes.last_round::<Encrypt>(rotated, simd.splat(constant));
            substituted.store(core::slice::from_mut(round_key));
            let [mut previous, ..] = read_words(round_key);
            for word in &mut self.key {
                *word ^= previous;
                previous = *word;
            }
            write_words(self.key, round_key);
        }
    }
}

/// Consecutive blocks, from number `counter`.
struct Blocks<'a> {
    cipher: &'a AesCtr,
    counter: u32,
    blocks: &'a mut [Block],
}

impl AesKernel for Blocks<'_> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let (simd, segments) = (aes.simd(), A::Simd::SEGMENTS);
        let keys = self.cipher.round_keys.get(simd);
        let numbers = const { [counter(0), counter(1), counter(2), counter(3)] };
        let stride = simd.broadcast(&counter(segments as u32));
        let mut next = simd.broadcast(&counter(self.counter)).add(simd.load(&numbers));
        for pass in self.blocks.chunks_exact_mut(REGISTERS * segments) {
            // Not `aes::crypt`, whose loops keep the state in memory at opt-levels s and z.
            let key = inlined!(|round: usize| simd.broadcast(&keys[round]));
            let early = inlined!(|x, round| if A::ADDS_KEY_FIRST { x ^ key(round) } else { x });
            let late = inlined!(|round| if A::ADDS_KEY_FIRST { simd.splat(0) } else { key(round) });
            let mut state: [_; REGISTERS] = registers!(|_| {
                let counters = next;
                next = next.add(stride);
                counters ^ late(0)
            });
            for round in 1..ROUNDS {
                state =
                    registers!(|i| aes.round::<Encrypt>(early(state[i], round - 1), late(round)));
            }
            unrolled!(|i| {
                let last = aes.last_round::<Encrypt>(early(state[i], ROUNDS - 1), key(ROUNDS));
                last.store(&mut pass[i * segments..]);
            });
        }
    }
}

#[inline(always)]
const fn counter(number: u32) -> Block {
    (number as u128).to_le_bytes()
}
