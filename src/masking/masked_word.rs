//! What a masked cipher asks of its words, so that one set of rounds serves each kind of sharing.

use core::ops::{BitAnd, BitXor};

use rand_core::CryptoRng;

use crate::words::{Gates, Word, Words};

/// A masked 32-bit word. A plain `u32` operand is public.
pub(crate) trait MaskedWord:
    Word + BitXor<u32, Output = Self> + BitAnd<u32, Output = Self>
{
    /// The same word in arithmetic shares.
    type Number: Copy;

    type Engine<'r, R: CryptoRng + 'r>: MaskedEngine<Word = Self, Number = Self::Number, Rng = R>;

    /// Zero with no masks, for blank storage.
    const ZERO: Self;
    const ZERO_NUMBER: Self::Number;

    /// The word operations, for one block or one key schedule.
    fn words<R: CryptoRng>(rng: &mut R) -> Self::Engine<'_, R>;

    /// The gates, for one circuit with `ANDS` non-linear ones.
    fn gates<const ANDS: usize, R: CryptoRng>(rng: &mut R) -> impl Gates<Wire = Self>;

    fn mask<R: CryptoRng>(value: u32, rng: &mut R) -> Self;

    fn unmask<R: CryptoRng>(self, rng: &mut R) -> u32;

    fn refresh<R: CryptoRng>(self, rng: &mut R) -> Self;

    /// Gives up to eight stored words of a round key new masks.
    fn refresh_key<const N: usize, R: CryptoRng>(key: &mut [Self; N], rng: &mut R);

    /// Stands between two linear maps whose moves of a bit must not add up. Only a sharing that
    /// depends on the positions of its masks has work to do here.
    fn decouple<const N: usize, R: CryptoRng>(words: &mut [Self; N], rng: &mut R);
}

/// A [`MaskedWord`] that callers hold as `SHARES` strings of bytes.
pub(crate) trait WordIo<const SHARES: usize>: MaskedWord {
    /// How far share 1 is rotated left as it is stored.
    const ROTATION: u32;

    /// Reads a little-endian word from each share, and masks it afresh.
    fn read<R: CryptoRng>(shares: [&[u8; 4]; SHARES], rng: &mut R) -> Self;

    /// [`read`](Self::read) for word `index` of a key, whose shares are padded with zeros.
    fn read_key<R: CryptoRng>(shares: &[&[u8]; SHARES], index: usize, rng: &mut R) -> Self;

    /// Masks the word afresh, and writes it as word `index` of each share.
    fn write<const BLOCK: usize, R: CryptoRng>(
        self,
        shares: &mut [[u8; BLOCK]; SHARES],
        index: usize,
        rng: &mut R,
    );

    /// The shares as they are stored. A linear map that commutes with rotation may run on each.
    fn stored(&mut self) -> &mut [u32; SHARES];
}

/// [`Words`] on shares, with the operations that only masked ciphers need.
pub(crate) trait MaskedEngine: Words {
    type Rng: CryptoRng;

    fn rng(&mut self) -> &mut Self::Rng;

    /// Adds without leaving Boolean shares. `newer` is the operand with the younger masks.
    fn add_words(&mut self, older: Self::Word, newer: Self::Word) -> Self::Word;

    /// An AND whose operands and result may be used in any way.
    fn and_words(&mut self, a: Self::Word, b: Self::Word) -> Self::Word;

    /// A public value, masked if this sharing needs every word to be.
    fn constant_word(&mut self, value: u32) -> Self::Word;

    /// Gives a stored pair of subkeys new masks, and returns it.
    fn refresh_pair(&mut self, keys: &mut [Self::Number; 2]) -> [Self::Number; 2];
}
