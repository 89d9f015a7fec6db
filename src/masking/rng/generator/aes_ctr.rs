//! AES-128 in counter mode, on the processor's instructions.
//!
//! A counter block is a little-endian number: 256 times the step, plus the block's place in it.
//!
//! Until the second MixColumns, no S-box sees both the place and the step. So after two rounds a
//! block is the XOR of a part for each, and long requests compute each part only once.

use core::ops::Range;

use super::chacha;
use super::keystream::{STEP_WORDS, Step};
use crate::direction::Encrypt;
use crate::low::memory::casts::as_blocks;
use crate::simd::aes::{Aes, AesKernel, Keys, Lanes};
use crate::simd::{AesInstructions, Simd, Vector, VectorOnly};
use crate::words::{Alu, Block, Register, read_words, write_words};

const ROUNDS: usize = 10;
const ROUND_CONSTANTS: [u32; ROUNDS] = [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];

/// Enough independent rounds to hide the instructions' latency.
const REGISTERS: usize = 8;

/// The rounds in which the place and the step stay apart.
const SEPARATE_ROUNDS: usize = 2;

const STEP_BLOCKS: usize = STEP_WORDS / 4;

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
        let (steps, _) = as_blocks(steps.as_flattened_mut()).as_chunks_mut();
        instructions.run(Steps { cipher: self, first, steps });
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

/// Consecutive steps, from number `first`.
struct Steps<'a> {
    cipher: &'a AesCtr,
    first: u32,
    steps: &'a mut [[Block; STEP_BLOCKS]],
}

impl AesKernel for Steps<'_> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let (simd, segments) = (aes.simd(), A::Simd::SEGMENTS);
        let cipher = Rounds { aes, keys: self.cipher.round_keys.get(simd) };
        let start_of = inlined!(|index: usize| {
            simd.splat(self.first + index as u32).shuffle(simd.broadcast(&TIMES_256))
        });
        let Some(last) = self.steps.len().checked_sub(1) else { return };
        let passes = STEP_BLOCKS / (REGISTERS * segments);

        // The first step leaves its early rounds in the place of the last.
        let mut next = start_of(0) ^ simd.load(&PLACES);
        for pass in 0..passes {
            let state: [_; REGISTERS] = cipher.begin(registers!(|_| {
                let counters = next;
                next = next.add(simd.broadcast(&PLACES[segments]));
                counters
            }));
            unrolled!(|i| state[i].store(register::<A>(&mut self.steps[last], pass, i)));
            cipher.finish(state, &mut self.steps[0], pass);
        }

        let [origin, mut next] = cipher.begin([start_of(0), start_of(1)]);
        for index in 1..last + 1 {
            let difference = (next ^ origin).opaque();
            // A step ahead, or the rounds would wait for it.
            [next] = cipher.begin([start_of(index + 1)]);
            for pass in 0..passes {
                let early = &mut self.steps[last];
                let state = registers!(|i| simd.load(register::<A>(early, pass, i)) ^ difference);
                cipher.finish(state, &mut self.steps[index], pass);
            }
        }
    }
}

/// The blocks of one register of a pass. At opt-level z, taking a range would be a call.
#[inline(always)]
fn register<A: Aes>(step: &mut [Block; STEP_BLOCKS], pass: usize, index: usize) -> &mut [Block] {
    let index = pass * REGISTERS + index;
    match A::Simd::SEGMENTS {
        1 => &mut step.as_chunks_mut::<1>().0[index],
        2 => &mut step.as_chunks_mut::<2>().0[index],
        _ => &mut step.as_chunks_mut::<4>().0[index],
    }
}

/// The counters of a step's first blocks, less the step.
const PLACES: [Block; 5] = [place(0), place(1), place(2), place(3), place(4)];

const fn place(number: u128) -> Block {
    number.to_le_bytes()
}

/// The shuffle that multiplies a word by 256.
const TIMES_256: Block = {
    let mut indices = [0x80; 16];
    [indices[1], indices[2], indices[3], indices[4]] = [0, 1, 2, 3];
    indices
};

/// Not `RoundKeys::crypt`, whose loops keep the state in memory at opt-levels s and z.
#[derive(Clone, Copy)]
struct Rounds<'a, A> {
    aes: A,
    keys: &'a Keys,
}

impl<A: Aes> Rounds<'_, A> {
    #[inline(always)]
    fn begin<const N: usize>(self, counters: [Lanes<A>; N]) -> [Lanes<A>; N] {
        self.middle(registers!(|i| counters[i] ^ self.late_key(0)), 1..SEPARATE_ROUNDS + 1)
    }

    #[inline(always)]
    fn finish(self, state: [Lanes<A>; REGISTERS], step: &mut [Block; STEP_BLOCKS], pass: usize) {
        let (state, key) = (self.middle(state, SEPARATE_ROUNDS + 1..ROUNDS), self.key(ROUNDS));
        unrolled!(|i| {
            let state = self.with_early_key(state[i], ROUNDS - 1);
            let last = self.aes.last_round::<Encrypt>(state, key);
            last.store(register::<A>(step, pass, i));
        });
    }

    #[inline(always)]
    fn middle<const N: usize>(self, mut x: [Lanes<A>; N], rounds: Range<usize>) -> [Lanes<A>; N] {
        for round in rounds {
            let key = self.late_key(round);
            x = registers!(|i| self
                .aes
                .round::<Encrypt>(self.with_early_key(x[i], round - 1), key));
        }
        x
    }

    /// Adds a key that the instructions take before the next round.
    #[inline(always)]
    fn with_early_key(self, state: Lanes<A>, round: usize) -> Lanes<A> {
        if A::ADDS_KEY_FIRST { state ^ self.key(round) } else { state }
    }

    /// A key that the instructions take after its own round.
    #[inline(always)]
    fn late_key(self, round: usize) -> Lanes<A> {
        if A::ADDS_KEY_FIRST { self.aes.simd().splat(0) } else { self.key(round) }
    }

    #[inline(always)]
    fn key(self, round: usize) -> Lanes<A> {
        self.aes.simd().broadcast(&self.keys[round])
    }
}
