//! Key unwrapping, as in RFC 3394, section 2.2.2.

use super::bytes::add_bytes;
use super::compare::authenticate;
use crate::Error;
use crate::direction::Decrypt;
use crate::low::memory::{Secret, scrubbed};
use crate::masking::{MAX_MASKED_KEY_LEN, MaskedCipher, MaskedKey, MaskedWord};

/// Half a block: the length of the integrity value, and of each piece of the key.
const PIECE: usize = 8;
const INTEGRITY_VALUE: [u8; PIECE] = [0xa6; PIECE];
const PASSES: usize = 6;

/// Unwraps a key of 16 to 64 bytes without unmasking it (RFC 3394, and KW in NIST SP 800-38F).
///
/// `kek` holds the key-encryption key. With AES-128, this command makes `wrapped`:
///
/// ```text
/// openssl enc -id-aes128-wrap -iv A6A6A6A6A6A6A6A6 -K KEK -in key -out wrapped
/// ```
///
/// This is the only mode here that links the cipher's decryption.
///
/// # Errors
///
/// [`Error::WrappedKeyLength`] unless `wrapped` has 24 to 72 bytes in steps of 8, and
/// [`Error::Authentication`] if it was changed or is for another key.
pub fn unwrap_key<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    wrapped: &[u8],
) -> Result<MaskedKey<SHARES>, Error> {
    let len = wrapped.len().saturating_sub(PIECE);
    if !(2 * PIECE..=MAX_MASKED_KEY_LEN).contains(&len) || !len.is_multiple_of(PIECE) {
        return Err(Error::WrappedKeyLength { given: wrapped.len() });
    }
    MaskedKey::build(len, |key| {
        let mut verdict = Err(Error::Authentication);
        scrubbed(|| verdict = unwrap_into(key, kek, wrapped));
        verdict
    })
}

#[inline(always)]
fn unwrap_into<C: MaskedCipher<SHARES>, const SHARES: usize>(
    key: &mut MaskedKey<SHARES>,
    kek: &C,
    wrapped: &[u8],
) -> Result<(), Error> {
    let (integrity, rest) = wrapped.split_at(PIECE);
    for (index, &bytes) in rest.as_chunks().0.iter().enumerate() {
        key.set_word(index, C::Word::ZERO ^ u32::from_le_bytes(bytes));
    }
    // The RFC's A, and then its R[i].
    let mut block = Secret::new([C::Word::ZERO; 4]);
    add_bytes(&mut *block, 0, integrity);
    let pieces = rest.len() / PIECE;
    for step in (0..PASSES * pieces).rev() {
        let first = 2 * (step % pieces);
        // The steps count from 1, big-endian, and stay below 256.
        add_bytes(&mut *block, PIECE - 1, &[step as u8 + 1]);
        (block[2], block[3]) = (key.word(first), key.word(first + 1));
        kek.crypt_words::<Decrypt>(&mut *block);
        key.set_word(first, block[2]);
        key.set_word(first + 1, block[3]);
    }
    authenticate(&*block, &INTEGRITY_VALUE, &mut *kek.rng())
}
