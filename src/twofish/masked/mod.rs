//! The rounds and the key schedule on shares.

pub(super) mod circuit;
pub(super) mod hardened;
#[cfg(feature = "hazmat")]
pub(super) mod table;
mod vector;

use rand_core::CryptoRng;

use super::key_schedule::{PAIRS, counters, first_layer, subkey_pair};
use super::rounds::{self, Network, mix};
use super::spec::{KEY_LENGTHS, LAST_LAYER, ROUNDS, WHITENING};
use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::masking::{KeyShares, MaskedEngine, MaskedWord, Scheme, WordIo};
use crate::words::{Word, Words};

/// A way to compute `h` of two masked words, with what it needs for one block or key schedule.
pub(crate) trait MaskedH {
    type Word: MaskedWord;

    const BLANK: Self;

    /// The key word of the S-boxes that two words of the key give.
    fn reed_solomon<R: CryptoRng>(pair: [Self::Word; 2], rng: &mut R) -> Self::Word;

    /// Begins a block or a key schedule.
    fn start<R: CryptoRng>(&mut self, first_layer: usize, rng: &mut R);

    /// Sets the two words' key words that follow `layer`.
    fn set_key<R: CryptoRng>(&mut self, layer: usize, pair: &[Self::Word; 2], rng: &mut R);

    fn apply<R: CryptoRng>(&self, words: &mut [Self::Word; 2], rng: &mut R);
}

pub(crate) struct Schedule<H: MaskedH> {
    whitening: [[H::Word; 2]; WHITENING],
    rounds: [[<H::Word as MaskedWord>::Number; 2]; ROUNDS],
    sbox: [H::Word; LAST_LAYER],
    first_layer: usize,
}

impl<H: MaskedH> Clone for Schedule<H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: MaskedH> Copy for Schedule<H> {}

impl<H: MaskedH<Word = W>, W: WordIo<SHARES>, const SHARES: usize> Scheme<SHARES> for Schedule<H> {
    type Word = W;

    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self {
        whitening: [[W::ZERO; 2]; WHITENING],
        rounds: [[W::ZERO_NUMBER; 2]; ROUNDS],
        sbox: [W::ZERO; LAST_LAYER],
        first_layer: 0,
    };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        self.first_layer = first_layer(key.len());
        let mut h = H::BLANK;
        h.start(self.first_layer, rng);
        for (i, sbox) in self.sbox.iter_mut().skip(self.first_layer).enumerate() {
            let pair = [key.word(2 * i, rng), key.word(2 * i + 1, rng)];
            h.set_key(LAST_LAYER - 1 - i, &pair, rng);
            *sbox = H::reed_solomon(pair, rng);
        }
        let e = &mut W::words(rng);
        for pair in 0..PAIRS {
            let mut outputs = counters(pair).map(|counter| W::ZERO ^ counter);
            h.apply(&mut outputs, e.rng());
            let (even, odd) = subkey_pair(e, outputs);
            match pair.checked_sub(WHITENING) {
                None => self.whitening[pair] = [e.to_word(even), odd],
                Some(round) => self.rounds[round] = [even, e.to_number(odd)],
            }
        }
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [W], rng: &mut R) {
        let mut h = H::BLANK;
        for block in words.as_chunks_mut().0 {
            h.start(self.first_layer, rng);
            for layer in self.first_layer..LAST_LAYER {
                self.sbox[layer] = self.sbox[layer].refresh(rng);
                h.set_key(layer, &[self.sbox[layer]; 2], rng);
            }
            let network = &mut Rounds { schedule: self, h: &h, engine: W::words(rng) };
            *block = rounds::crypt::<D, _>(network, *block, ROUNDS);
        }
    }
}

struct Rounds<'a, H: MaskedH, E> {
    schedule: &'a mut Schedule<H>,
    h: &'a H,
    engine: E,
}

impl<H: MaskedH, E> Network for Rounds<'_, H, E>
where
    E: MaskedEngine<Word = H::Word, Number = <H::Word as MaskedWord>::Number>,
{
    type Word = H::Word;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [H::Word; 2] {
        H::Word::refresh_key(&mut self.schedule.whitening[pair], self.engine.rng());
        self.schedule.whitening[pair]
    }

    #[inline(always)]
    fn f(&mut self, a: H::Word, b: H::Word, round: usize) -> [H::Word; 2] {
        let mut t = [a, b.rotl(8)];
        self.h.apply(&mut t, self.engine.rng());
        let keys = self.engine.refresh_pair(&mut self.schedule.rounds[round % ROUNDS]);
        mix(&mut self.engine, t, keys)
    }
}
