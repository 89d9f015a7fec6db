//! RC6 with other word sizes: the same rounds and schedule on an engine of `u128`s.

use core::ops::{BitXor, Not};

use zeroize::ZeroizeOnDrop;

use super::{KEY_LENGTHS, rounds, schedule, subkey_count};
use crate::engine::{Secret, Word, Words, generate};
use crate::{BlockCipher, Error};

const MAX_ROUNDS: usize = 255;
const MAX_SUBKEYS: usize = subkey_count(MAX_ROUNDS);

/// The first 128 bits after the point of e and of the golden ratio.
const E: u128 = 0xb7e1_5162_8aed_2a6a_bf71_5880_9cf4_f3c7;
const PHI: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834;

/// RC6-w/r with 1 to 255 rounds. **Not for protecting data.**
///
/// A block is four words, so `BLOCK` is 4, 8, 16, 32 or 64 for words of 8, 16, 32, 64 or 128 bits.
/// It makes no claim of constant time.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat::Rc6Wr};
///
/// // RC6-8/12, from Ted Krovetz's test vectors.
/// let mut block = [0, 1, 2, 3];
/// Rc6Wr::<4>::with_key(&[0, 1, 2, 3], 12)?.encrypt(&mut block);
/// assert_eq!(block, [0xae, 0xfc, 0x46, 0x12]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// Other sizes do not compile:
///
/// ```compile_fail,E0080
/// aes_finalists::hazmat::Rc6Wr::<12>::with_key(b"key", 20);
/// ```
#[derive(Clone, Debug)]
pub struct Rc6Wr<const BLOCK: usize> {
    subkeys: Secret<[Quarter<BLOCK>; MAX_SUBKEYS]>,
    rounds: usize,
}

impl<const BLOCK: usize> Rc6Wr<BLOCK> {
    /// Expands a key of 0 to 255 bytes for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] or [`Error::Rounds`] if either is out of range.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        const { assert!(matches!(BLOCK, 4 | 8 | 16 | 32 | 64), "blocks have 4, 8, 16, 32 or 64 bytes") };
        KEY_LENGTHS.check(key)?;
        if !(1..=MAX_ROUNDS).contains(&rounds) {
            return Err(Error::Rounds { cipher: "RC6-w/r", given: rounds, max: MAX_ROUNDS });
        }
        let [p, q] = [E, PHI].map(|digits| digits >> (128 - Quarter::<BLOCK>::BITS) | 1);
        let initial = generate(|i| Quarter::new(q.wrapping_mul(i as u128).wrapping_add(p)));
        let subkeys = Secret::build(initial, |subkeys| {
            let mut words = Secret::new([Quarter(0); KEY_LENGTHS.max]);
            for (word, bytes) in words.iter_mut().zip(key.chunks(BLOCK / 4)) {
                *word = Quarter::read(bytes);
            }
            let words = &mut words[..schedule::key_words(key.len(), BLOCK / 4)];
            schedule::mix(&mut Quarters, &mut subkeys[..subkey_count(rounds)], words, |sum| sum);
        });
        Ok(Self { subkeys, rounds })
    }

    fn with_words(block: &mut [u8; BLOCK], f: impl FnOnce(&mut [[Quarter<BLOCK>; 4]; 1])) {
        let width = BLOCK / 4;
        let mut words = [generate(|i| Quarter::read(&block[i * width..][..width]))];
        f(&mut words);
        for (bytes, word) in block.chunks_mut(width).zip(words[0]) {
            bytes.copy_from_slice(&word.0.to_le_bytes()[..width]);
        }
    }

    fn size(&self) -> (usize, u32) {
        (self.rounds, Quarter::<BLOCK>::BITS.ilog2())
    }
}

impl<const BLOCK: usize> BlockCipher<BLOCK> for Rc6Wr<BLOCK> {
    fn encrypt(&self, block: &mut [u8; BLOCK]) {
        Self::with_words(block, |words| {
            rounds::encrypt(&mut Quarters, |_, i| self.subkeys[i], self.size(), words);
        });
    }

    fn decrypt(&self, block: &mut [u8; BLOCK]) {
        Self::with_words(block, |words| {
            rounds::decrypt(&mut Quarters, |_, i| self.subkeys[i], self.size(), words);
        });
    }
}

impl<const BLOCK: usize> ZeroizeOnDrop for Rc6Wr<BLOCK> {}

/// A word: a quarter of a block, in the low bits of a `u128`.
#[derive(Clone, Copy)]
struct Quarter<const BLOCK: usize>(u128);

impl<const BLOCK: usize> Quarter<BLOCK> {
    const BITS: u32 = 2 * BLOCK as u32;

    fn new(value: u128) -> Self {
        Self(value & u128::MAX >> (128 - Self::BITS))
    }

    fn read(bytes: &[u8]) -> Self {
        Self(bytes.iter().rfold(0, |word, &byte| word << 8 | u128::from(byte)))
    }
}

impl<const BLOCK: usize> BitXor for Quarter<BLOCK> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl<const BLOCK: usize> Not for Quarter<BLOCK> {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(!self.0)
    }
}

impl<const BLOCK: usize> Word for Quarter<BLOCK> {
    fn shl(self, distance: u32) -> Self {
        Self::new(self.0 << (distance % Self::BITS))
    }

    fn shr(self, distance: u32) -> Self {
        Self(self.0 >> (distance % Self::BITS))
    }

    fn rotl(self, distance: u32) -> Self {
        Self(self.shl(distance).0 | self.shr(distance.wrapping_neg()).0)
    }

    fn rotr(self, distance: u32) -> Self {
        self.rotl(distance.wrapping_neg())
    }
}

/// The engine of [`Quarter`]s.
struct Quarters<const BLOCK: usize>;

impl<const BLOCK: usize> Words for Quarters<BLOCK> {
    type Word = Quarter<BLOCK>;
    type Number = Quarter<BLOCK>;

    fn to_number(&mut self, word: Self::Word) -> Self::Number {
        word
    }

    fn to_word(&mut self, number: Self::Number) -> Self::Word {
        number
    }

    fn constant(&mut self, value: u32) -> Self::Number {
        Quarter::new(value.into())
    }

    fn add(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        Quarter::new(a.0.wrapping_add(b.0))
    }

    fn sub(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        Quarter::new(a.0.wrapping_sub(b.0))
    }

    fn mul(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        Quarter::new(a.0.wrapping_mul(b.0))
    }

    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotl(amount.0 as u32)
    }

    fn rotr_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotr(amount.0 as u32)
    }
}
