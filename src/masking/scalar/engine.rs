//! The engine that runs a cipher's rounds on [`Boolean`] and [`Arithmetic`] shares.

use rand_core::CryptoRng;

use crate::key;
use crate::masking::{Arithmetic, Boolean, MaskedEngine, MaskedWord, WordIo};
use crate::words::{Gates, Words};

/// Gates and word operations on `SHARES` shares, with masks from the generator that it holds.
pub(crate) struct Masking<'r, R, const SHARES: usize>(pub &'r mut R);

impl<R: CryptoRng, const SHARES: usize> Gates for Masking<'_, R, SHARES> {
    type Wire = Boolean<SHARES>;

    #[inline(always)]
    fn and(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        a.and(b, self.0)
    }
}

impl<R: CryptoRng, const SHARES: usize> Words for Masking<'_, R, SHARES> {
    type Word = Boolean<SHARES>;
    type Number = Arithmetic<SHARES>;

    #[inline(always)]
    fn to_number(&mut self, word: Self::Word) -> Self::Number {
        word.to_arithmetic(self.0)
    }

    #[inline(always)]
    fn to_word(&mut self, number: Self::Number) -> Self::Word {
        number.to_boolean(self.0)
    }

    #[inline(always)]
    fn constant(&mut self, value: u32) -> Self::Number {
        Arithmetic::constant(value)
    }

    #[inline(always)]
    fn add(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        a + b
    }

    #[inline(always)]
    fn sub(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        a - b
    }

    #[inline(always)]
    fn mul(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        a.mul(b, self.0)
    }

    #[inline(always)]
    fn quadratic(&mut self, x: Self::Number) -> Self::Number {
        x.mul(x * 2 + 1, self.0)
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotate_left_by(amount, self.0)
    }

    #[inline(always)]
    fn rotr_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotate_right_by(amount, self.0)
    }

    #[inline(always)]
    fn rotl_by_number(&mut self, word: Self::Word, amount: Self::Number) -> Self::Word {
        word.rotate_left_by_arithmetic(amount, self.0)
    }
}

impl<R: CryptoRng, const SHARES: usize> MaskedEngine for Masking<'_, R, SHARES> {
    type Rng = R;

    #[inline(always)]
    fn rng(&mut self) -> &mut R {
        self.0
    }

    #[inline(always)]
    fn add_words(&mut self, older: Self::Word, newer: Self::Word) -> Self::Word {
        older.add(newer, self.0)
    }

    #[inline(always)]
    fn and_words(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.and(b, self.0)
    }

    #[inline(always)]
    fn constant_word(&mut self, value: u32) -> Self::Word {
        Boolean::constant(value)
    }

    #[inline(always)]
    fn refresh_pair(&mut self, keys: &mut [Self::Number; 2]) -> [Self::Number; 2] {
        keys[0] = keys[0].refresh(self.0);
        keys[1] = keys[1].refresh(self.0);
        *keys
    }
}

impl<const SHARES: usize> MaskedWord for Boolean<SHARES> {
    type Number = Arithmetic<SHARES>;
    type Engine<'r, R: CryptoRng + 'r> = Masking<'r, R, SHARES>;

    const ZERO: Self = Self::constant(0);
    const ZERO_NUMBER: Self::Number = Arithmetic::constant(0);

    #[inline(always)]
    fn words<R: CryptoRng>(rng: &mut R) -> Masking<'_, R, SHARES> {
        Masking(rng)
    }

    #[inline(always)]
    fn gates<const ANDS: usize, R: CryptoRng>(rng: &mut R) -> impl Gates<Wire = Self> {
        Masking(rng)
    }

    #[inline(always)]
    fn mask<R: CryptoRng>(value: u32, rng: &mut R) -> Self {
        Self::mask(value, rng)
    }

    #[inline(always)]
    fn unmask<R: CryptoRng>(self, rng: &mut R) -> u32 {
        self.unmask(rng)
    }

    #[inline(always)]
    fn refresh<R: CryptoRng>(self, rng: &mut R) -> Self {
        self.refresh(rng)
    }

    #[inline(always)]
    fn refresh_key<const N: usize, R: CryptoRng>(key: &mut [Self; N], rng: &mut R) {
        for word in key {
            *word = word.refresh(rng);
        }
    }

    #[inline(always)]
    fn decouple<const N: usize, R: CryptoRng>(_: &mut [Self; N], _: &mut R) {}
}

impl<const SHARES: usize> WordIo<SHARES> for Boolean<SHARES> {
    const ROTATION: u32 = 0;

    #[inline(always)]
    fn read<R: CryptoRng>(shares: [&[u8; 4]; SHARES], rng: &mut R) -> Self {
        Self::from_shares(generate!(|i| u32::from_le_bytes(*shares[i]))).refresh(rng)
    }

    #[inline]
    fn read_key<R: CryptoRng>(shares: &[&[u8]; SHARES], index: usize, rng: &mut R) -> Self {
        Self::from_shares(generate!(|i| key::word(shares[i], index))).refresh(rng)
    }

    #[inline(always)]
    fn write<const BLOCK: usize, R: CryptoRng>(
        self,
        shares: &mut [[u8; BLOCK]; SHARES],
        index: usize,
        rng: &mut R,
    ) {
        for (block, share) in shares.iter_mut().zip(self.refresh(rng).0) {
            block.as_chunks_mut().0[index] = share.to_le_bytes();
        }
    }

    #[inline(always)]
    fn stored(&mut self) -> &mut [u32; SHARES] {
        &mut self.0
    }
}
