//! The rounds and the key schedule on shares.

pub(super) mod circuit;
pub(super) mod table;

use core::marker::PhantomData;

use rand_core::CryptoRng;

use super::key_schedule::{PAIRS, counters, first_layer, subkey_pair};
use super::rounds;
use super::rounds::{Network, mix};
use super::spec::{KEY_LENGTHS, LAST_LAYER, ROUNDS, WHITENING, reed_solomon};
use crate::direction::Direction;
use crate::engine::opaque;
use crate::key::KeyLengths;
use crate::masking::{Arithmetic, Boolean, KeyShares, Masking, Scheme};

/// Two words on shares.
pub(crate) type Pair<const SHARES: usize> = [Boolean<SHARES>; 2];

/// A way to compute `h` of two masked words, with what it needs for one block or key schedule.
pub(crate) trait MaskedH<const SHARES: usize> {
    const BLANK: Self;

    /// Begins a block or a key schedule.
    fn start<R: CryptoRng>(&mut self, first_layer: usize, rng: &mut R);

    /// Sets the two words' key words that follow `layer`.
    fn set_key(&mut self, layer: usize, pair: &Pair<SHARES>);

    fn apply<R: CryptoRng>(&self, words: &mut Pair<SHARES>, rng: &mut R);
}

pub(crate) struct Schedule<H, const SHARES: usize> {
    whitening: [Pair<SHARES>; WHITENING],
    rounds: [[Arithmetic<SHARES>; 2]; ROUNDS],
    sbox: [Boolean<SHARES>; LAST_LAYER],
    first_layer: usize,
    h: PhantomData<H>,
}

impl<H, const SHARES: usize> Clone for Schedule<H, SHARES> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H, const SHARES: usize> Copy for Schedule<H, SHARES> {}

impl<H: MaskedH<SHARES>, const SHARES: usize> Scheme<SHARES> for Schedule<H, SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self {
        whitening: [[Boolean::ZERO; 2]; WHITENING],
        rounds: [[Arithmetic::ZERO; 2]; ROUNDS],
        sbox: [Boolean::ZERO; LAST_LAYER],
        first_layer: 0,
        h: PhantomData,
    };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        self.first_layer = first_layer(key.len());
        let mut h = H::BLANK;
        h.start(self.first_layer, rng);
        for (i, sbox) in self.sbox.iter_mut().skip(self.first_layer).enumerate() {
            let pair = [key.word(2 * i, rng), key.word(2 * i + 1, rng)];
            h.set_key(LAST_LAYER - 1 - i, &pair);
            [*sbox] = share_by_share(pair, |pair| [reed_solomon(pair)]);
        }
        for pair in 0..PAIRS {
            let mut outputs = counters(pair).map(Boolean::constant);
            h.apply(&mut outputs, rng);
            let (even, odd) = subkey_pair(&mut Masking(&mut *rng), outputs);
            match pair.checked_sub(WHITENING) {
                None => self.whitening[pair] = [even.to_boolean(rng), odd],
                Some(round) => self.rounds[round] = [even, odd.to_arithmetic(rng)],
            }
        }
    }

    #[inline(always)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        self.run::<D, R>(words, rng);
    }
}

impl<H: MaskedH<SHARES>, const SHARES: usize> Schedule<H, SHARES> {
    #[inline(never)]
    fn run<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        let mut h = H::BLANK;
        for block in words.as_chunks_mut().0 {
            h.start(self.first_layer, rng);
            for layer in self.first_layer..LAST_LAYER {
                self.sbox[layer] = self.sbox[layer].refresh(rng);
                h.set_key(layer, &[self.sbox[layer]; 2]);
            }
            *block =
                rounds::crypt::<D, _>(&mut Rounds { schedule: self, h: &h, rng }, *block, ROUNDS);
        }
    }
}

struct Rounds<'a, H, R, const SHARES: usize> {
    schedule: &'a mut Schedule<H, SHARES>,
    h: &'a H,
    rng: &'a mut R,
}

impl<H: MaskedH<SHARES>, R: CryptoRng, const SHARES: usize> Network for Rounds<'_, H, R, SHARES> {
    type Word = Boolean<SHARES>;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> Pair<SHARES> {
        let keys = &mut self.schedule.whitening[pair];
        *keys = [keys[0].refresh(self.rng), keys[1].refresh(self.rng)];
        *keys
    }

    #[inline(always)]
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> Pair<SHARES> {
        let mut t = [a, b.rotate_left(8)];
        self.h.apply(&mut t, self.rng);
        let keys = &mut self.schedule.rounds[round % ROUNDS];
        *keys = [keys[0].refresh(self.rng), keys[1].refresh(self.rng)];
        mix(&mut Masking(&mut *self.rng), t, *keys)
    }
}

/// Applies a public function that is linear over XOR to one whole share after another.
#[inline(always)]
fn share_by_share<const SHARES: usize, const IN: usize, const OUT: usize>(
    words: [Boolean<SHARES>; IN],
    f: impl Fn([u32; IN]) -> [u32; OUT],
) -> [Boolean<SHARES>; OUT] {
    let mut outputs = [Boolean::ZERO; OUT];
    for share in 0..SHARES {
        let results = f(generate!(|i| opaque(words[i].0[share])));
        for (output, result) in outputs.iter_mut().zip(results) {
            output.0[share] = opaque(result);
        }
    }
    outputs
}
