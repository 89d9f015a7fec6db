//! The choice between AES-CTR and ChaCha12, and the count of what a key has given.

use super::aes_ctr::AesCtr;
use super::chacha::Key;
use super::chacha_stream::ChaCha;
use crate::simd::AesInstructions;

pub(super) const HAS_VECTORS: bool =
    cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "sse2"));

/// The words that are made at once: one ChaCha block, or eight to fill vectors.
pub(super) const STEP_WORDS: usize = if HAS_VECTORS { 128 } else { 16 };

pub(super) type Step = [u32; STEP_WORDS];

/// The most steps that may be asked for between two calls of `needs_start`.
pub(super) const MOST_STEPS: usize = 256;

/// The steps after which a key is spent. That is 32 GiB, so no 32-bit block counter wraps.
pub(super) const LIFETIME: u32 = ((1u64 << 33) / STEP_WORDS as u64) as u32;

const NOT_STARTED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Keystream {
    /// The number of the next step.
    pub position: u32,
    /// If these are present, `aes` makes the stream, and otherwise `chacha`.
    instructions: Option<AesInstructions>,
    aes: AesCtr,
    chacha: ChaCha,
}

impl Keystream {
    #[inline(always)]
    pub fn new(key: Key) -> Self {
        let (aes, chacha) = (AesCtr::BLANK, ChaCha::new(key));
        Self { position: NOT_STARTED, instructions: None, aes, chacha }
    }

    /// The key that the next `start` will use.
    #[inline(always)]
    pub fn key(&mut self) -> &mut Key {
        &mut self.chacha.key
    }

    #[inline(always)]
    pub fn start(&mut self) {
        self.position = 0;
        // Where they lag, ChaCha12 is faster.
        self.instructions = AesInstructions::detect().filter(|aes| !aes.lag_far_behind_vectors());
        match self.instructions {
            Some(instructions) => self.aes.set_key(instructions, &self.chacha.key),
            None => self.chacha.prepare(),
        }
    }

    #[inline(always)]
    pub fn has_started(&self) -> bool {
        self.position != NOT_STARTED
    }

    /// Whether the stream has not started, or its key is spent.
    #[inline(always)]
    pub fn needs_start(&self) -> bool {
        self.position >= LIFETIME
    }

    #[inline(always)]
    pub fn fill(&mut self, steps: &mut [Step]) {
        let first = self.position;
        self.position += steps.len() as u32;
        match self.instructions {
            Some(instructions) => self.aes.fill(instructions, first, steps),
            None => self.chacha.fill(first, steps),
        }
    }
}
