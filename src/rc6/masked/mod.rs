//! The rounds and the key schedule on shares.

use rand_core::CryptoRng;

use super::key_schedule::MAX_KEY_WORDS;
use super::spec::{INITIAL, KEY_LENGTHS, LG_32, ROUNDS, SUBKEYS};
use super::{key_schedule, rounds};
use crate::direction::Direction;
use crate::engine::{in_registers, wipe};
use crate::key::KeyLengths;
use crate::masking::{Arithmetic, Boolean, KeyShares, Masking, Scheme};

#[derive(Clone, Copy)]
pub(crate) struct Subkeys<const SHARES: usize>([Arithmetic<SHARES>; SUBKEYS]);

impl<const SHARES: usize> Subkeys<SHARES> {
    #[inline(always)]
    fn refreshed<R: CryptoRng>(&mut self, index: usize, rng: &mut R) -> Arithmetic<SHARES> {
        self.0[index] = self.0[index].refresh(rng);
        self.0[index]
    }
}

impl<const SHARES: usize> Scheme<SHARES> for Subkeys<SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([Arithmetic::ZERO; SUBKEYS]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        for (subkey, &initial) in self.0.iter_mut().zip(&INITIAL) {
            *subkey = Arithmetic::constant(initial);
        }
        let mut words = [Arithmetic::ZERO; MAX_KEY_WORDS];
        let words = &mut words[..key_schedule::key_words(key.len(), 4)];
        for (index, word) in words.iter_mut().enumerate() {
            *word = key.word(index, rng).to_arithmetic(rng);
        }
        in_registers(
            rng,
            inlined!(|rng| key_schedule::mix(&mut Masking(rng), &mut self.0, words, |sum| sum)),
        );
        wipe(words, Arithmetic::ZERO);
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            in_registers(
                rng,
                inlined!(|rng| {
                    rounds::crypt_with::<_, D, 1>(
                        &mut Masking(rng),
                        inlined!(|e, index| self.refreshed(index, e.0)),
                        (ROUNDS, LG_32),
                        core::array::from_mut(block),
                    )
                }),
            );
        }
    }
}
