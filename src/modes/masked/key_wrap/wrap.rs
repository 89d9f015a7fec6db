//! Wrapping, as in RFC 3394, section 2.2.1.

use super::{INTEGRITY_VALUE, PIECE, padded_integrity_value, steps};
use crate::Error;
use crate::direction::Encrypt;
use crate::key::KeyLengths;
use crate::low::memory::{Secret, scrubbed};
use crate::masking::{MAX_MASKED_KEY_LEN, MaskedCipher, MaskedKey, MaskedWord};
use crate::modes::masked::bytes::{add_bytes, release};

const LENGTHS: KeyLengths =
    KeyLengths { cipher: "key wrapping", min: 2 * PIECE, max: MAX_MASKED_KEY_LEN, step: PIECE };
const PADDED_LENGTHS: KeyLengths =
    KeyLengths { cipher: "padded key wrapping", min: 1, max: MAX_MASKED_KEY_LEN, step: 1 };

/// Wraps a key without unmasking it (RFC 3394, and KW in NIST SP 800-38F).
///
/// `kek` holds the key-encryption key. The result goes to the start of `out`. Its length, 8 bytes
/// more than the key's, is returned. With AES-128, this command unwraps it:
///
/// ```text
/// openssl enc -d -id-aes128-wrap -iv A6A6A6A6A6A6A6A6 -K KEK -in wrapped -out key
/// ```
///
/// # Errors
///
/// [`Error::KeyLength`] unless the key has 16 to 64 bytes in steps of 8, and
/// [`Error::ShortBuffer`] if the result does not fit. Nothing is written then.
pub fn wrap_key<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    key: &MaskedKey<SHARES>,
    out: &mut [u8],
) -> Result<usize, Error> {
    LENGTHS.check_len(key.len())?;
    wrap(kek, &INTEGRITY_VALUE, key, out)
}

/// [`wrap_key`] for a key of any length (RFC 5649, and KWP in NIST SP 800-38F).
///
/// The result has 8 bytes more than the key's length, rounded up to a multiple of 8. With AES-128,
/// this command unwraps it:
///
/// ```text
/// openssl enc -d -id-aes128-wrap-pad -iv A65959A6 -K KEK -in wrapped -out key
/// ```
///
/// # Errors
///
/// [`Error::KeyLength`] if the key is empty, and [`Error::ShortBuffer`] if the result does not fit.
/// Nothing is written then.
pub fn wrap_key_padded<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    key: &MaskedKey<SHARES>,
    out: &mut [u8],
) -> Result<usize, Error> {
    PADDED_LENGTHS.check_len(key.len())?;
    wrap(kek, &padded_integrity_value(key.len() as u8), key, out)
}

fn wrap<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    integrity: &[u8; PIECE],
    key: &MaskedKey<SHARES>,
    out: &mut [u8],
) -> Result<usize, Error> {
    let pieces = key.len().div_ceil(PIECE);
    let (given, needed) = (out.len(), PIECE * (pieces + 1));
    let Some((first, rest)) =
        out.get_mut(..needed).and_then(<[u8]>::split_first_chunk_mut::<PIECE>)
    else {
        return Err(Error::ShortBuffer { content: "the wrapped key", given, needed });
    };
    scrubbed(|| {
        let mut words = Secret::new([C::Word::ZERO; MAX_MASKED_KEY_LEN / 4]);
        words.iter_mut().enumerate().for_each(|(index, word)| *word = key.word(index));
        // The RFC's A, and then its R[i].
        let mut block = Secret::new([C::Word::ZERO; 4]);
        add_bytes(&mut *block, 0, integrity);
        for (at, count) in steps(pieces) {
            (block[2], block[3]) = (words[at], words[at + 1]);
            kek.crypt_words::<Encrypt>(&mut *block);
            (words[at], words[at + 1]) = (block[2], block[3]);
            add_bytes(&mut *block, PIECE - 1, &[count]);
        }
        let rng = &mut *kek.rng();
        release(&*block, first, rng);
        release(&*words, rest, rng);
    });
    Ok(needed)
}
