//! What all masked ciphers have in common: shares in and out, and the generator they own.

use core::cell::{RefCell, RefMut};
use core::mem;

use rand_core::CryptoRng;

use crate::Error;
use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::low::compiler::apart;
use crate::low::memory::stack::HAS_ROOM;
use crate::low::memory::{FixedTiming, Secret, build_in_return_slot, scrubbed};
use crate::masking::vector::{self, Batch, Form, VectorScheme};
use crate::masking::{MaskedKey, MaskedWord, WordIo};

/// The most words that a scheme gets at once: two 16-byte blocks, or one wider block.
const GROUP_WORDS: usize = 8;

/// A cipher's masked subkeys, and its rounds on shares.
pub(crate) trait Scheme<const SHARES: usize>: Copy {
    type Word: WordIo<SHARES>;

    const KEY_LENGTHS: KeyLengths;

    /// Storage for `expand` to fill.
    const BLANK: Self;

    /// Runs the key schedule. The key has a legal length.
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R);

    /// Takes the freshly masked little-endian words of one block, or of two 16-byte blocks,
    /// through the rounds, and refreshes the stored subkeys.
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Self::Word], rng: &mut R);
}

/// The shares of a key.
#[derive(Clone, Copy)]
pub(crate) enum KeyShares<'k, const SHARES: usize> {
    /// XOR shares. An empty one after the first stands for zeros.
    Bytes(&'k [&'k [u8]; SHARES]),
    Masked(&'k MaskedKey<SHARES>),
}

impl<const SHARES: usize> KeyShares<'_, SHARES> {
    /// The length in bytes.
    #[inline(always)]
    pub fn len(&self) -> usize {
        match self {
            Self::Bytes(shares) => shares[0].len(),
            Self::Masked(key) => key.len(),
        }
    }

    /// Little-endian word `index`, freshly masked. The key is padded with zeros.
    #[inline]
    pub fn word<W: WordIo<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W {
        match self {
            Self::Bytes(shares) => W::read_key(shares, index, rng),
            Self::Masked(key) => key.word::<W>(index).refresh(rng),
        }
    }
}

/// A block as the caller holds it: whole, or as shares.
pub(crate) trait CallerBlock<const BLOCK: usize, const SHARES: usize>: Sized {
    fn as_batch(blocks: &mut [Self]) -> Batch<'_, SHARES>;

    fn read<W: WordIo<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W;

    fn write<W: WordIo<SHARES>, R: CryptoRng>(&mut self, index: usize, word: W, rng: &mut R);
}

impl<const BLOCK: usize, const SHARES: usize> CallerBlock<BLOCK, SHARES> for [u8; BLOCK] {
    #[inline(always)]
    fn as_batch(blocks: &mut [Self]) -> Batch<'_, SHARES> {
        Batch::new(blocks.as_flattened_mut(), BLOCK, Form::Whole)
    }

    #[inline(always)]
    fn read<W: WordIo<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W {
        W::mask(u32::from_le_bytes(self.as_chunks().0[index]), rng)
    }

    #[inline(always)]
    fn write<W: WordIo<SHARES>, R: CryptoRng>(&mut self, index: usize, word: W, rng: &mut R) {
        self.as_chunks_mut().0[index] = word.unmask(rng).to_le_bytes();
    }
}

impl<const BLOCK: usize, const SHARES: usize> CallerBlock<BLOCK, SHARES> for [[u8; BLOCK]; SHARES] {
    #[inline(always)]
    fn as_batch(blocks: &mut [Self]) -> Batch<'_, SHARES> {
        Batch::new(blocks.as_flattened_mut().as_flattened_mut(), BLOCK, Form::Shares)
    }

    #[inline(always)]
    fn read<W: WordIo<SHARES>, R: CryptoRng>(&self, index: usize, rng: &mut R) -> W {
        W::read(generate!(|i| &self[i].as_chunks().0[index]), rng)
    }

    #[inline(always)]
    fn write<W: WordIo<SHARES>, R: CryptoRng>(&mut self, index: usize, word: W, rng: &mut R) {
        word.write(self, index, rng);
    }
}

/// A scheme with its generator. The cells let `&self` refresh subkeys, and rule out `Sync`.
///
/// In one cell, the two would be put together on the stack and then copied to their place.
///
/// The generator comes first, so that in a `Result` the error overlaps it. Otherwise the compiler
/// moves the subkeys in two parts, by way of another copy.
#[repr(C)]
pub(crate) struct Keyed<S: Copy, R> {
    rng: RefCell<R>,
    scheme: RefCell<Secret<S>>,
}

// A constructor makes the public type's whole `Result`, since wrapping it later is a copy.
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
        Self::build(KeyShares::Bytes(&generate!(|i| if i == 0 { key } else { &[] })), rng, wrap)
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
        Self::build(KeyShares::Bytes(&key), rng, wrap)
    }

    #[inline(always)]
    pub fn with_masked_key<const SHARES: usize, T>(
        key: &MaskedKey<SHARES>,
        rng: R,
        wrap: impl FnOnce(Self) -> T,
    ) -> Result<T, Error>
    where
        S: Scheme<SHARES>,
    {
        S::KEY_LENGTHS.check_len(key.len())?;
        Self::build(KeyShares::Masked(key), rng, wrap)
    }

    /// Puts a blank cipher in `slot`, and runs the key schedule there.
    #[inline(always)]
    pub fn with_masked_key_in<'s, const SHARES: usize, T>(
        slot: &'s mut Option<T>,
        key: &MaskedKey<SHARES>,
        rng: R,
        wrap: impl FnOnce(Self) -> T,
        inside: impl FnOnce(&mut T) -> &mut Self,
    ) -> Result<&'s mut T, Error>
    where
        S: Scheme<SHARES>,
    {
        /// If the generator panics, no cipher with half a key may stay behind.
        struct EmptyOnDrop<'s, T>(&'s mut Option<T>);

        impl<T> Drop for EmptyOnDrop<'_, T> {
            fn drop(&mut self) {
                *self.0 = None;
            }
        }

        S::KEY_LENGTHS.check_len(key.len())?;
        // Dropping the old cipher first lets the compiler write the new one straight to the slot.
        *slot = None;
        *slot = Some(wrap(Self::new(Secret::new(S::BLANK), rng)));
        let guard = EmptyOnDrop(slot);
        if let Some(cipher) = guard.0 {
            let Self { scheme, rng } = inside(cipher);
            Self::expand(scheme.get_mut(), KeyShares::Masked(key), rng.get_mut());
        }
        mem::forget(guard);
        let Some(cipher) = slot else { unreachable!() };
        Ok(cipher)
    }

    /// On a small stack the subkeys are a return value of their own. The optimiser then expands them
    /// where the cipher will lie, or else moves them there with no whole cipher in between.
    #[inline(always)]
    fn build<const SHARES: usize, T>(
        key: KeyShares<'_, SHARES>,
        mut rng: R,
        wrap: impl FnOnce(Self) -> T,
    ) -> Result<T, Error>
    where
        S: Scheme<SHARES>,
    {
        if const { HAS_ROOM } {
            return Self::build_and_wipe(key, rng, wrap);
        }
        let blank = inlined!(|| Secret::new(S::BLANK));
        let scheme = build_in_return_slot(blank, |scheme| Self::expand(scheme, key, &mut rng));
        Ok(wrap(Self::new(scheme, rng)))
    }

    /// Expands into a local that is wiped, and copies that once.
    #[inline(never)]
    fn build_and_wipe<const SHARES: usize, T>(
        key: KeyShares<'_, SHARES>,
        mut rng: R,
        wrap: impl FnOnce(Self) -> T,
    ) -> Result<T, Error>
    where
        S: Scheme<SHARES>,
    {
        let mut scheme = apart(inlined!(|| Secret::new(S::BLANK)));
        Self::expand(&mut scheme, key, &mut rng);
        apart(inlined!(|| Ok(wrap(Self::new(scheme.clone(), rng)))))
    }

    #[inline(always)]
    fn new(scheme: Secret<S>, rng: R) -> Self {
        Self { scheme: RefCell::new(scheme), rng: RefCell::new(rng) }
    }

    #[inline(always)]
    fn expand<const SHARES: usize>(scheme: &mut S, key: KeyShares<'_, SHARES>, rng: &mut R)
    where
        S: Scheme<SHARES>,
    {
        const { assert!(SHARES >= 2, "masking needs at least two shares") };
        scrubbed(|| scheme.expand(key, rng));
    }

    #[inline(always)]
    pub fn rng(&self) -> RefMut<'_, R> {
        borrow(&self.rng)
    }

    /// Takes one or two 16-byte blocks through the rounds, with new masks before and after.
    #[inline(never)]
    pub fn crypt_words<D: Direction, const SHARES: usize>(&self, words: &mut [S::Word])
    where
        S: Scheme<SHARES>,
    {
        let _timing = FixedTiming::begin();
        let (scheme, rng) = (&mut *borrow(&self.scheme), &mut *self.rng());
        refresh_each(words, rng);
        scheme.crypt::<D, R>(words, rng);
        refresh_each(words, rng);
    }

    /// [`crypt`](Self::crypt), on vector registers for the blocks that are quicker there.
    #[inline]
    pub fn crypt_batch<D: Direction, const BLOCK: usize, const SHARES: usize>(
        &self,
        mut blocks: &mut [impl CallerBlock<BLOCK, SHARES>],
    ) where
        S: Scheme<SHARES> + VectorScheme<SHARES>,
    {
        let _timing = FixedTiming::begin();
        if const { vector::IS_AVAILABLE } {
            let (count, batch) = (blocks.len(), &mut CallerBlock::as_batch(blocks));
            vector::crypt::<S, D, R, SHARES>(&mut borrow(&self.scheme), batch, &mut self.rng());
            let done = count - batch.len();
            blocks = &mut blocks[done..];
        }
        self.crypt::<D, BLOCK, SHARES>(blocks);
    }

    #[inline]
    pub fn crypt<D: Direction, const BLOCK: usize, const SHARES: usize>(
        &self,
        blocks: &mut [impl CallerBlock<BLOCK, SHARES>],
    ) where
        S: Scheme<SHARES>,
    {
        let _timing = FixedTiming::begin();
        let (scheme, rng) = (&mut *borrow(&self.scheme), &mut *self.rng());
        let width = BLOCK / 4;
        let mut words = Secret::new([S::Word::ZERO; GROUP_WORDS]);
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
    }
}

#[inline(never)]
fn refresh_each<W: MaskedWord, R: CryptoRng>(words: &mut [W], rng: &mut R) {
    for word in words {
        *word = word.refresh(rng);
    }
}

#[inline(always)]
fn borrow<T>(cell: &RefCell<T>) -> RefMut<'_, T> {
    // `borrow_mut` would link the string formatter into firmware.
    let Ok(value) = cell.try_borrow_mut() else {
        panic!("a generator called the cipher that owns it");
    };
    value
}
