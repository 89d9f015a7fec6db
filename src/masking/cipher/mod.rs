//! What the modes on shares ask of a masked cipher.

pub(super) mod keyed;

use core::cell::RefMut;

use rand_core::CryptoRng;

use super::WordIo;
use crate::BlockCipher;
use crate::direction::Direction;

/// A masked type of this crate with 16-byte blocks, as [`modes::masked`](crate::modes::masked)
/// takes it. No other type can implement this.
#[expect(private_bounds, reason = "the words of a sharing are safe only inside this crate")]
pub trait MaskedCipher<const SHARES: usize>: BlockCipher + WordCipher<SHARES> {}

/// A cipher's rounds on its own kind of shared word, and its generator.
pub(crate) trait WordCipher<const SHARES: usize> {
    type Word: WordIo<SHARES>;
    type Rng: CryptoRng;

    /// Takes the little-endian words of one or two blocks through the rounds. They may come with
    /// any masks or none, and they leave with fresh ones.
    fn crypt_words<D: Direction>(&self, words: &mut [Self::Word]);

    /// The cipher cannot run until this is dropped.
    fn rng(&self) -> RefMut<'_, Self::Rng>;
}
