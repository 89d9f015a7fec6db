//! The bare cipher, from one key on shares to another.

use super::bytes::BLOCK;
use crate::Error;
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::key::KeyLengths;
use crate::low::memory::{Secret, scrubbed};
use crate::masking::{MAX_MASKED_KEY_LEN, MaskedCipher, MaskedKey, MaskedWord};

const LENGTHS: KeyLengths =
    KeyLengths { cipher: "block-wise ciphering", min: BLOCK, max: MAX_MASKED_KEY_LEN, step: BLOCK };

/// Encrypts each block of `key` on its own, and keeps the result on shares.
///
/// This is a part for protocols that define a key as the encryption of a block, as LoRaWAN and
/// AUTOSAR's SHE do. [`MaskedKey::mask`] brings a public block in. To send or keep a key under
/// another, use [`wrap_key`](super::wrap_key), which also protects it from changes.
///
/// # Errors
///
/// [`Error::KeyLength`] unless the key has 16, 32, 48 or 64 bytes.
pub fn encrypt_key<C: MaskedCipher<SHARES>, const SHARES: usize>(
    cipher: &C,
    key: &MaskedKey<SHARES>,
) -> Result<MaskedKey<SHARES>, Error> {
    crypt::<Encrypt, C, SHARES>(cipher, key)
}

/// The inverse of [`encrypt_key`].
///
/// # Errors
///
/// [`Error::KeyLength`] unless the key has 16, 32, 48 or 64 bytes.
pub fn decrypt_key<C: MaskedCipher<SHARES>, const SHARES: usize>(
    cipher: &C,
    key: &MaskedKey<SHARES>,
) -> Result<MaskedKey<SHARES>, Error> {
    crypt::<Decrypt, C, SHARES>(cipher, key)
}

#[inline(always)]
fn crypt<D: Direction, C: MaskedCipher<SHARES>, const SHARES: usize>(
    cipher: &C,
    key: &MaskedKey<SHARES>,
) -> Result<MaskedKey<SHARES>, Error> {
    /// A cipher takes two blocks at once.
    const WORDS: usize = 2 * BLOCK / 4;

    LENGTHS.check_len(key.len())?;
    let mut result = MaskedKey::zeros(key.len());
    scrubbed(|| {
        let mut pair = Secret::new([C::Word::ZERO; WORDS]);
        for first in (0..key.len() / 4).step_by(WORDS) {
            let words = &mut pair[..WORDS.min(key.len() / 4 - first)];
            (first..).zip(&mut *words).for_each(|(index, word)| *word = key.word(index));
            cipher.crypt_words::<D>(words);
            (first..).zip(&*words).for_each(|(index, &word)| result.set_word(index, word));
        }
    });
    Ok(result.hand_over())
}
