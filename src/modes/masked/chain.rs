//! The CBC-MAC inside CMAC and CCM.

use super::bytes::{BLOCK, add_bytes};
use crate::direction::Encrypt;
use crate::low::memory::Secret;
use crate::masking::{MaskedKey, MaskedWord, WordCipher};
use crate::words::Word;

/// A chaining value on shares.
///
/// A block is encrypted only once more bytes follow it, because both modes have plans of their own
/// for the last one.
pub(super) struct Chain<'c, C: WordCipher<SHARES>, const SHARES: usize> {
    pub cipher: &'c C,
    /// The last output of the cipher, XORed with the `filled` bytes that came since.
    pub value: Secret<[C::Word; 4]>,
    pub filled: usize,
}

impl<'c, C: WordCipher<SHARES>, const SHARES: usize> Chain<'c, C, SHARES> {
    pub fn new(cipher: &'c C) -> Self {
        Self { cipher, value: Secret::new([C::Word::ZERO; 4]), filled: 0 }
    }

    pub fn absorb(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            if self.filled >= BLOCK {
                self.encrypt();
            }
            let piece;
            (piece, bytes) = bytes.split_at(bytes.len().min(BLOCK - self.filled));
            add_bytes(&mut *self.value, self.filled, piece);
            self.filled += piece.len();
        }
    }

    /// [`absorb`](Self::absorb) for bytes on shares, of which each word gets new masks first.
    pub fn absorb_key(&mut self, key: &MaskedKey<SHARES>) {
        for index in 0..key.len().div_ceil(4) {
            let word = key.word::<C::Word>(index).refresh(&mut *self.cipher.rng());
            for byte in 0..(key.len() - 4 * index).min(4) {
                if self.filled >= BLOCK {
                    self.encrypt();
                }
                let distance = 8 * (self.filled.wrapping_sub(byte) % 4) as u32;
                let sum = &mut self.value[self.filled / 4];
                *sum = *sum ^ (word & 0xff << (8 * byte)).rotl(distance);
                self.filled += 1;
            }
        }
    }

    /// Ends the block, which zeros fill up.
    pub fn encrypt(&mut self) {
        self.cipher.crypt_words::<Encrypt>(&mut *self.value);
        self.filled = 0;
    }
}
