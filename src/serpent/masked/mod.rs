//! The rounds and the key schedule on shares.

use rand_core::CryptoRng;

use super::key_schedule::{Prekeys, RoundKeys};
use super::rounds::Layers;
use super::sbox::fewest_ands;
use super::spec::{KEY_LENGTHS, ROUNDS};
use super::{key_schedule, rounds};
use crate::direction::{Direction, Encrypt};
use crate::engine::{Secret, in_registers};
use crate::key::KeyLengths;
use crate::masking::{Boolean, KeyShares, Masking, Scheme};

#[derive(Clone, Copy)]
pub(crate) struct Subkeys<const SHARES: usize>(RoundKeys<Boolean<SHARES>>);

impl<const SHARES: usize> Subkeys<SHARES> {
    #[inline(always)]
    fn run<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            in_registers(
                rng,
                inlined!(|rng| rounds::rolled::<D, _>(&mut Pass { keys: &mut self.0, rng }, block)),
            );
        }
    }

    /// Computes one share of all the prekeys, from that share of a key of `len` bytes.
    /// The `FIRST` share also takes the padding and the constants.
    #[inline(never)]
    fn run_recurrence<const FIRST: bool>(
        &mut self,
        share: usize,
        key: &[Boolean<SHARES>; 8],
        len: usize,
    ) {
        let mut prekeys = Secret::new(Prekeys::default());
        prekeys.load(len, |i| key[i % 8].0[share]);
        if FIRST {
            prekeys.pad(len);
        }
        for (n, words) in self.0.iter_mut().enumerate() {
            let constants = if FIRST { key_schedule::constants(n) } else { [0; 4] };
            for (word, prekey) in words.iter_mut().zip(prekeys.advance(constants)) {
                word.0[share] = prekey;
            }
        }
    }
}

impl<const SHARES: usize> Scheme<SHARES> for Subkeys<SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([[Boolean::ZERO; 4]; ROUNDS + 1]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let mut words = Secret::new([Boolean::ZERO; 8]);
        for i in 0..key.len().div_ceil(4) {
            words[i % 8] = key.word(i, rng);
        }
        self.run_recurrence::<true>(0, &words, key.len());
        for share in 1..SHARES {
            self.run_recurrence::<false>(share, &words, key.len());
        }
        in_registers(
            rng,
            inlined!(|rng| {
                key_schedule::finish(
                    &mut self.0,
                    inlined!(|index, words| fewest_ands::select::<Encrypt, _>(
                        &mut Masking(rng),
                        index,
                        words
                    )),
                )
            }),
        );
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        self.run::<D, R>(words, rng);
    }
}

/// A block's pass through the rounds, which refreshes each round key as it uses it.
struct Pass<'a, R, const SHARES: usize> {
    keys: &'a mut RoundKeys<Boolean<SHARES>>,
    rng: &'a mut R,
}

impl<R: CryptoRng, const SHARES: usize> Layers for Pass<'_, R, SHARES> {
    type Word = Boolean<SHARES>;

    #[inline(always)]
    fn round_key<D: Direction>(&mut self, n: usize) -> [Self::Word; 4] {
        let key = &mut self.keys[n];
        generate!(|i| {
            key[i] = key[i].refresh(self.rng);
            key[i]
        })
    }

    #[inline(always)]
    fn substitute<D: Direction>(&mut self, n: usize, x: [Self::Word; 4]) -> [Self::Word; 4] {
        fewest_ands::select::<D, _>(&mut Masking(self.rng), n, x)
    }
}
