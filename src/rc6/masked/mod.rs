//! The rounds and the key schedule on shares. Subkeys are stored as arithmetic ones.

mod vector;

use rand_core::CryptoRng;

use super::key_schedule::{self, MAX_KEY_WORDS};
use super::rounds;
use super::spec::{INITIAL, KEY_LENGTHS, LG_32, ROUNDS, SUBKEYS};
use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::low::compiler::in_registers;
use crate::low::memory::WipeOnDrop;
use crate::masking::{KeyShares, MaskedEngine, MaskedWord, Scheme, WordIo};
use crate::words::Words;

#[derive(Clone, Copy)]
pub(crate) struct Subkeys<W: MaskedWord>([[W::Number; 2]; SUBKEYS / 2]);

impl<W: WordIo<SHARES>, const SHARES: usize> Scheme<SHARES> for Subkeys<W> {
    type Word = W;

    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([[W::ZERO_NUMBER; 2]; SUBKEYS / 2]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let subkeys = self.0.as_flattened_mut();
        let mut words = [W::ZERO_NUMBER; MAX_KEY_WORDS];
        let count = key_schedule::key_words(key.len(), 4);
        let words = &mut *WipeOnDrop::new(&mut words[..count], W::ZERO_NUMBER);
        in_registers(
            rng,
            inlined!(|rng| {
                let e = &mut W::words(rng);
                for (subkey, &initial) in subkeys.iter_mut().zip(&INITIAL) {
                    *subkey = e.constant(initial);
                }
                for (index, number) in words.iter_mut().enumerate() {
                    let word = key.word(index, e.rng());
                    *number = e.to_number(word);
                }
                key_schedule::mix(e, subkeys, words, |sum| sum);
            }),
        );
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [W], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            in_registers(
                rng,
                inlined!(|rng| {
                    rounds::crypt_with::<_, D, 1>(
                        &mut W::words(rng),
                        inlined!(|e, pair| e.refresh_pair(&mut self.0[pair])),
                        (ROUNDS, LG_32),
                        core::array::from_mut(block),
                    )
                }),
            );
        }
    }
}
