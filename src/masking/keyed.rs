//! What all masked ciphers have in common: shares in and out, and the generator they own.

use core::cell::RefCell;

use rand_core::CryptoRng;

use super::{Shares, Sharing};
use crate::Error;
use crate::direction::Direction;
use crate::engine::{Secret, build_in_place, scrubbed, wipe};
use crate::key::KeyLengths;

/// The most words that a scheme gets at once: two 16-byte blocks, or one wider block.
const GROUP_WORDS: usize = 8;

/// A cipher's masked subkeys, and its rounds on shares.
pub(crate) trait Scheme<const SHARES: usize>: Copy {
    type Word: Shares<SHARES>;

    const KEY_LENGTHS: KeyLengths;

    /// Storage for `expand` to fill.
    const BLANK: Self;

    /// Runs the key schedule. The key has a legal length.
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R);

    /// Takes the freshly masked little-endian words of one block, or of two 16-byte blocks,
    /// through the rounds, and refreshes the stored subkeys.
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Self::Word], rng: &mut R);
}

/// The XOR shares of a key. An empty share after the first stands for zeros.
#[derive(Clone, Copy)]
pub(crate) struct KeyShares<'k, const SHARES: usize>([&'k [u8]; SHARES]);

impl<const SHARES: usize> KeyShares<'_, SHARES> {
    /// The length in bytes.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0[0].len()
    }

    /// Little-endian word `index`, freshly masked. The key is padded with zeros.
    #[inline(always)]
    pub fn word<W: Shares<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W {
        W::read_key(&self.0, index, rng)
    }
}

/// A block as the caller holds it: whole, or as shares.
pub(crate) trait Shared<const BLOCK: usize, const SHARES: usize> {
    fn read<W: Shares<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W;

    fn write<W: Shares<SHARES>, R: CryptoRng>(&mut self, index: usize, word: W, rng: &mut R);
}

impl<const BLOCK: usize, const SHARES: usize> Shared<BLOCK, SHARES> for [u8; BLOCK] {
    #[inline(always)]
    fn read<W: Shares<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W {
        W::mask(u32::from_le_bytes(self.as_chunks().0[index]), rng)
    }

    #[inline(always)]
    fn write<W: Shares<SHARES>, R: CryptoRng>(&mut self, index: usize, word: W, rng: &mut R) {
        self.as_chunks_mut().0[index] = word.unmask(rng).to_le_bytes();
    }
}

impl<const BLOCK: usize, const SHARES: usize> Shared<BLOCK, SHARES> for [[u8; BLOCK]; SHARES] {
    #[inline(always)]
    fn read<W: Shares<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W {
        W::read(generate!(|i| &self[i].as_chunks().0[index]), rng)
    }

    #[inline(always)]
    fn write<W: Shares<SHARES>, R: CryptoRng>(&mut self, index: usize, word: W, rng: &mut R) {
        word.write(self, index, rng);
    }
}

/// A scheme with its generator. The cell lets `&self` refresh subkeys, and rules out `Sync`.
pub(crate) struct Keyed<S: Copy, R> {
    state: RefCell<(Secret<S>, R)>,
}

impl<S: Copy, R: CryptoRng> Keyed<S, R> {
    #[inline(always)]
    pub fn with_key<const SHARES: usize, T>(
        key: &[u8],
        rng: R,
        wrap: impl FnOnce(Self) -> T,
    ) -> Result<T, Error>
    where
        S: Scheme<SHARES>,
    {
        S::KEY_LENGTHS.check(key)?;
        Self::expand(KeyShares(generate!(|i| if i == 0 { key } else { &[] })), rng, wrap)
    }

    #[inline(always)]
    pub fn with_key_shares<const SHARES: usize, T>(
        key: [&[u8]; SHARES],
        rng: R,
        wrap: impl FnOnce(Self) -> T,
    ) -> Result<T, Error>
    where
        S: Scheme<SHARES>,
    {
        S::KEY_LENGTHS.check_shares(&key)?;
        Self::expand(KeyShares(key), rng, wrap)
    }

    /// Returns the public type's `Result`, so that no caller copies the shares to make that.
    #[inline(never)]
    fn expand<const SHARES: usize, T>(
        key: KeyShares<'_, SHARES>,
        rng: R,
        wrap: impl FnOnce(Self) -> T,
    ) -> Result<T, Error>
    where
        S: Scheme<SHARES>,
    {
        const { assert!(SHARES >= 2, "masking needs at least two shares") };
        let blank = Self { state: RefCell::new((Secret::new(S::BLANK), rng)) };
        Ok(wrap(build_in_place(blank, |keyed| {
            let (scheme, rng) = keyed.state.get_mut();
            scrubbed(|| scheme.expand(key, rng));
        })))
    }

    #[inline]
    pub fn crypt<D: Direction, const BLOCK: usize, const SHARES: usize>(
        &self,
        blocks: &mut [impl Shared<BLOCK, SHARES>],
    ) where
        S: Scheme<SHARES>,
    {
        // `borrow_mut` would link the string formatter into firmware.
        let Ok(mut state) = self.state.try_borrow_mut() else {
            panic!("a generator called the cipher that owns it");
        };
        let (scheme, rng) = &mut *state;
        let width = BLOCK / 4;
        let mut words = [S::Word::ZERO; GROUP_WORDS];
        for group in blocks.chunks_mut(GROUP_WORDS / width) {
            let words = &mut words[..group.len() * width];
            for (block, words) in group.iter().zip(words.chunks_exact_mut(width)) {
                for (index, word) in words.iter_mut().enumerate() {
                    *word = block.read(index, rng);
                }
            }
            scheme.crypt::<D, R>(words, rng);
            for (block, words) in group.iter_mut().zip(words.chunks_exact(width)) {
                for (index, &word) in words.iter().enumerate() {
                    block.write(index, word, rng);
                }
            }
        }
        wipe(&mut words, S::Word::ZERO);
    }
}
