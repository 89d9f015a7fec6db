//! The rounds and the key schedule on shares. Words and subkeys are Boolean shares throughout; only
//! the multiplication and the rotations pass through arithmetic ones.

pub(crate) mod byte_planes;
pub(super) mod circuit;
pub(super) mod hardened;
#[cfg(feature = "hazmat")]
pub(super) mod table;
mod vector;
mod vector_words;

use rand_core::CryptoRng;

use super::key_schedule::{self, Scheduler};
use super::rounds::{self, Adder, Engine, Mixer, Mixing};
use super::spec::{CORE_ROUNDS, KEY_LENGTHS, Subkeys};
use crate::direction::{AnyDirection, Direction};
use crate::key::KeyLengths;
use crate::low::compiler::{apart, in_registers};
use crate::masking::{KeyShares, MaskedEngine, MaskedWord, Scheme, WordIo};
use crate::words::Word;

/// A way to look shares up in the S-box.
pub(crate) trait MaskedSbox: Sized {
    type Word: MaskedWord;

    /// Calls `f` with an S-box that serves one block or one key schedule.
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R));

    /// `S` of the low nine bits of `index`.
    fn entry<R: CryptoRng>(&self, index: Self::Word, rng: &mut R) -> Self::Word;

    /// `S0` or `S1` of the low byte of `index`.
    fn half_entry<R: CryptoRng>(&self, half: usize, index: Self::Word, rng: &mut R) -> Self::Word;

    /// See [`Scheduler::pattern`].
    fn pattern(
        &self,
        key: Self::Word,
        engine: &mut impl MaskedEngine<Word = Self::Word>,
    ) -> Self::Word;
}

/// The subkeys of a variant whose S-box is `S`.
pub(crate) struct SharedKeys<S: MaskedSbox>(Subkeys<S::Word>);

impl<S: MaskedSbox> Clone for SharedKeys<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: MaskedSbox> Copy for SharedKeys<S> {}

impl<S: MaskedSbox> SharedKeys<S> {
    #[inline(never)]
    fn run<R: CryptoRng>(&mut self, direction: AnyDirection, words: &mut [S::Word], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            with_sbox::<S, R>(
                rng,
                inlined!(|sbox, rng| {
                    for keys in self.0.as_chunks_mut::<4>().0 {
                        S::Word::refresh_key(keys, rng);
                    }
                    let engine = &mut OnShares { sbox, words: S::Word::words(rng) };
                    *block = rounds::crypt(engine, &self.0, CORE_ROUNDS, direction, *block);
                }),
            );
        }
    }
}

impl<S: MaskedSbox<Word = W>, W: WordIo<SHARES>, const SHARES: usize> Scheme<SHARES>
    for SharedKeys<S>
{
    type Word = W;

    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([W::ZERO; 40]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        with_sbox::<S, R>(
            rng,
            inlined!(|sbox, rng| {
                let engine = &mut OnShares { sbox, words: W::words(rng) };
                key_schedule::expand(
                    engine,
                    key.len() / 4,
                    |e, i| key.word(i, e.words.rng()),
                    &mut self.0,
                );
            }),
        );
    }

    #[inline]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [W], rng: &mut R) {
        self.run(D::ANY, words, rng);
    }
}

#[inline(always)]
fn with_sbox<S: MaskedSbox, R: CryptoRng>(rng: &mut R, f: impl FnOnce(&S, &mut R)) {
    in_registers(rng, inlined!(|rng| S::with(rng, f)));
}

/// The engine of one block or one key schedule.
struct OnShares<'a, S, E> {
    sbox: &'a S,
    words: E,
}

impl<S: MaskedSbox, E: MaskedEngine<Word = S::Word>> Adder for OnShares<'_, S, E> {
    type Word = S::Word;

    #[inline(always)]
    fn rotl(word: Self::Word, distance: u32) -> Self::Word {
        word.rotl(distance)
    }

    #[inline(always)]
    fn add(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        apart(inlined!(|| self.words.add_words(a, b)))
    }

    #[inline(always)]
    fn sub(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        !self.add(!a, b)
    }
}

impl<S: MaskedSbox, E: MaskedEngine<Word = S::Word>> Mixer for OnShares<'_, S, E> {
    #[inline(always)]
    fn byte_entries(&mut self, word: Self::Word) -> [Self::Word; 4] {
        let mut entry = inlined!(|i: u32| self.sbox.half_entry(
            i as usize % 2,
            word.rotr(8 * i),
            self.words.rng()
        ));
        [entry(0), entry(1), entry(2), entry(3)]
    }
}

impl<S: MaskedSbox, E: MaskedEngine<Word = S::Word>> Engine for OnShares<'_, S, E> {
    type Key = Self::Word;

    #[inline(always)]
    fn subkey(&mut self, key: &Self::Word) -> Self::Word {
        *key
    }

    #[inline(always)]
    fn mul(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        let (a, b) = (self.words.to_number(a), self.words.to_number(b));
        let product = self.words.mul(a, b);
        self.words.to_word(product)
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        self.words.rotl_by(word, amount)
    }

    #[inline(always)]
    fn entry(&mut self, index: Self::Word) -> Self::Word {
        self.sbox.entry(index, self.words.rng())
    }

    #[inline(always)]
    fn mix(&mut self, mixing: Mixing, state: [Self::Word; 4]) -> [Self::Word; 4] {
        rounds::mix(self, mixing, state)
    }
}

impl<S: MaskedSbox, E: MaskedEngine<Word = S::Word>> Scheduler for OnShares<'_, S, E> {
    #[inline(always)]
    fn constant(&mut self, value: u32) -> Self::Word {
        self.words.constant_word(value)
    }

    #[inline(always)]
    fn and(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        self.words.and_words(a, b)
    }

    #[inline(always)]
    fn pattern(&mut self, key: Self::Word) -> Self::Word {
        self.sbox.pattern(key, &mut self.words)
    }
}
