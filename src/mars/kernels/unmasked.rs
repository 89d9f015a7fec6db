//! The engine of the variants that do not mask: some arithmetic, and some form of the S-box.

use crate::direction::AnyDirection;
use crate::mars::key_schedule::{Revised, Scheduler, Version};
use crate::mars::rounds::{self, Adder, Engine, Mixer, Mixing};
use crate::mars::sbox::Sbox;
use crate::mars::spec::{CORE_ROUNDS, Subkeys};
use crate::words::{Block, GateWords, Word, Words, read_words, write_words};

#[derive(Clone, Copy)]
pub(crate) struct Unmasked<A, S>(pub A, pub S);

impl<A: Words<Word = u32, Number = u32>, S: Sbox<u32>> Unmasked<A, S> {
    /// Expands a key of a legal length.
    #[inline(always)]
    pub fn expand_key(self, key: &[u8], keys: &mut Subkeys) {
        Revised::expand(self, key, keys);
    }

    #[inline(always)]
    pub fn crypt_block(self, keys: &Subkeys, direction: AnyDirection, block: &mut Block) {
        self.crypt_reduced(keys, CORE_ROUNDS, direction, block);
    }

    #[inline(always)]
    pub fn crypt_reduced(
        mut self,
        keys: &Subkeys,
        rounds: usize,
        direction: AnyDirection,
        block: &mut Block,
    ) {
        write_words(rounds::crypt(&mut self, keys, rounds, direction, read_words(block)), block);
    }
}

impl<W: Word, A: Words<Word = W, Number = W>, S> Adder for Unmasked<A, S> {
    type Word = W;

    #[inline(always)]
    fn rotl(word: W, distance: u32) -> W {
        word.rotl(distance)
    }

    #[inline(always)]
    fn add(&mut self, a: W, b: W) -> W {
        self.0.add(a, b)
    }

    #[inline(always)]
    fn sub(&mut self, a: W, b: W) -> W {
        self.0.sub(a, b)
    }
}

impl<W: Word, A: Words<Word = W, Number = W>, S: Sbox<W>> Mixer for Unmasked<A, S> {
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn byte_entries(&mut self, word: W) -> [W; 4] {
        self.1.byte_entries(word)
    }
}

impl<W: Word, A: Words<Word = W, Number = W>, S: Sbox<W>> Engine for Unmasked<A, S> {
    type Key = u32;

    #[inline(always)]
    fn subkey(&mut self, key: &u32) -> W {
        self.0.constant(*key)
    }

    #[inline(always)]
    fn mul(&mut self, a: W, b: W) -> W {
        self.0.mul(a, b)
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: W, amount: W) -> W {
        self.0.rotl_by(word, amount)
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn entry(&mut self, index: W) -> W {
        self.1.entry(index)
    }

    #[inline(always)]
    fn mix(&mut self, mixing: Mixing, state: [W; 4]) -> [W; 4] {
        rounds::mix(self, mixing, state)
    }

    const ENTRIES_AT_ONCE: usize = S::ENTRIES_AT_ONCE;

    #[inline(always)]
    fn entries(&mut self, indices: [W; 3]) -> [W; 3] {
        self.1.entries(indices)
    }
}

impl<A: Words<Word = u32, Number = u32>, S: Sbox<u32>> Scheduler for Unmasked<A, S> {
    #[inline(always)]
    fn constant(&mut self, value: u32) -> u32 {
        value
    }

    #[inline(always)]
    fn and(&mut self, a: u32, b: u32) -> u32 {
        a & b
    }

    #[inline(always)]
    fn pattern(&mut self, key: u32) -> u32 {
        crate::mars::key_schedule::pattern_by_gates(key, GateWords::spread_top_bit, |a, b| a & b)
    }
}
