//! One block, with the round keys computed as it goes.

use crate::direction::{Direction, Encrypt};
use crate::key;
use crate::low::memory::Secret;
use crate::serpent::key_schedule::{self, Prekeys};
use crate::serpent::rounds::{self, Layers};
use crate::serpent::sbox::fewest_gates;
use crate::serpent::spec::ROUNDS;
use crate::words::{Block, Plain, read_words, write_words};

#[derive(Clone, Copy, Default)]
pub(crate) struct Ends {
    first: Prekeys,
    last: Prekeys,
}

impl Ends {
    #[inline(always)]
    pub fn expand(&mut self, key: &[u8]) {
        self.first.load(key.len(), |i| key::word(key, i));
        self.first.pad(key.len());
        self.last = self.first;
        for n in 0..=ROUNDS {
            self.last.advance(key_schedule::constants(n));
        }
    }

    #[inline(always)]
    pub fn crypt<D: Direction>(&self, block: &mut Block) {
        let mut prekeys = Secret::new(if D::DECRYPTS { self.last } else { self.first });
        let mut words = read_words(block);
        rounds::rolled::<D, _>(&mut *prekeys, &mut words);
        write_words(words, block);
    }
}

impl Layers for Prekeys {
    type Word = u32;

    #[inline(always)]
    fn round_key<D: Direction>(&mut self, n: usize) -> [u32; 4] {
        let constants = key_schedule::constants(n);
        let prekeys = if D::DECRYPTS { self.retreat(constants) } else { self.advance(constants) };
        key_schedule::correct(n, substitute::<Encrypt>(key_schedule::key_box(n), prekeys))
    }

    #[inline(always)]
    fn substitute<D: Direction>(&mut self, n: usize, x: [u32; 4]) -> [u32; 4] {
        substitute::<D>(n, x)
    }
}

#[inline(never)]
fn substitute<D: Direction>(index: usize, words: [u32; 4]) -> [u32; 4] {
    fewest_gates::select::<D, _>(&mut Plain::new(), index, words)
}
