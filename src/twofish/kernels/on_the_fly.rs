//! Zero keying: S-boxes and subkeys computed as they are needed.

use crate::direction::Direction;
use crate::twofish::key_schedule::{KeyWords, counters, subkey_pair};
use crate::twofish::rounds::{self, Network, mix};
use crate::twofish::sbox::polynomials::SlicedKey;
use crate::twofish::spec::{ROUNDS, WHITENING};
use crate::words::{Block, Native, Scalar, read_words, write_words};

#[derive(Clone, Copy)]
pub(crate) struct Keys {
    subkeys: SlicedKey,
    sboxes: SlicedKey,
}

impl Keys {
    pub const BLANK: Self = Self { subkeys: SlicedKey::BLANK, sboxes: SlicedKey::BLANK };

    #[inline(always)]
    pub fn expand(&mut self, words: &KeyWords) {
        self.subkeys.fill(words.first_layer, |layer| words.pairs[layer]);
        self.sboxes.fill(words.first_layer, |layer| [words.sbox[layer]; 2]);
    }

    #[inline(always)]
    pub fn crypt<D: Direction>(&self, block: &mut Block) {
        write_words(rounds::crypt::<D, _>(&mut &*self, read_words(block), ROUNDS), block);
    }

    #[inline(never)]
    fn subkey_pair(&self, pair: usize) -> [u32; 2] {
        let [even, odd] = counters(pair);
        subkey_pair(&mut Native(Scalar), self.subkeys.h(Scalar, even, odd)).into()
    }
}

impl Network for &Keys {
    type Word = u32;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [u32; 2] {
        self.subkey_pair(pair)
    }

    #[inline(never)]
    fn f(&mut self, a: u32, b: u32, round: usize) -> [u32; 2] {
        let t = self.sboxes.h(Scalar, a, b.rotate_left(8));
        mix(&mut Native(Scalar), t, self.subkey_pair(WHITENING + round))
    }
}
