//! Unwrapping, as in RFC 3394, section 2.2.2.

use super::{INTEGRITY_VALUE, PIECE, padding, steps};
use crate::Error;
use crate::direction::Decrypt;
use crate::low::compiler::opaque;
use crate::low::memory::{Secret, scrubbed};
use crate::masking::{MAX_MASKED_KEY_LEN, MaskedCipher, MaskedKey, MaskedWord, Verdict};
use crate::modes::masked::bytes::add_bytes;

/// Unwraps a key of 16 to 64 bytes without unmasking it (RFC 3394, and KW in NIST SP 800-38F).
///
/// `kek` holds the key-encryption key. With AES-128, this command makes `wrapped`:
///
/// ```text
/// openssl enc -id-aes128-wrap -iv A6A6A6A6A6A6A6A6 -K KEK -in key -out wrapped
/// ```
///
/// # Errors
///
/// [`Error::WrappedKeyLength`] unless `wrapped` has 24 to 72 bytes in steps of 8, and
/// [`Error::Authentication`] if it was changed or is for another key.
#[inline(always)]
pub fn unwrap_key<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    wrapped: &[u8],
) -> Result<MaskedKey<SHARES>, Error> {
    let mut key = MaskedKey::zeros(body_len(wrapped, 2 * PIECE)?);
    let check = |integrity: &[_], _: &mut _, rng: &mut _| {
        Verdict::of_match(integrity, &INTEGRITY_VALUE, rng)
    };
    unwrap(kek, wrapped, &mut key, check).or(Error::Authentication)?;
    Ok(key.hand_over())
}

/// [`unwrap_key`] for a key of 1 to 64 bytes (RFC 5649, and KWP in NIST SP 800-38F).
///
/// The integrity value, the length and the padding are checked on shares, with one verdict. Only
/// after that is the length unmasked. With AES-128, this command makes `wrapped`:
///
/// ```text
/// openssl enc -id-aes128-wrap-pad -iv A65959A6 -K KEK -in key -out wrapped
/// ```
///
/// # Errors
///
/// [`Error::WrappedKeyLength`] unless `wrapped` has 16 to 72 bytes in steps of 8, and
/// [`Error::Authentication`] if it was changed or is for another key.
#[inline(always)]
pub fn unwrap_key_padded<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    wrapped: &[u8],
) -> Result<MaskedKey<SHARES>, Error> {
    let len = body_len(wrapped, PIECE)?;
    let mut key = MaskedKey::zeros(len);
    // A lone piece takes one call of the cipher. If a glitch skipped that, plaintext would pass.
    if len == PIECE {
        unwrap(kek, wrapped, &mut key, padding::remove).or(Error::Authentication)?;
        key = MaskedKey::zeros(len);
    }
    unwrap(kek, wrapped, &mut key, padding::remove).or(Error::Authentication)?;
    Ok(key.hand_over())
}

/// The length of what follows the integrity value, which must be at least `min`.
#[inline(always)]
fn body_len(wrapped: &[u8], min: usize) -> Result<usize, Error> {
    let len = wrapped.len().saturating_sub(PIECE);
    if !(min..=MAX_MASKED_KEY_LEN).contains(&len) || !len.is_multiple_of(PIECE) {
        return Err(Error::WrappedKeyLength { given: wrapped.len(), min: min + PIECE });
    }
    Ok(len)
}

/// Deciphers into `key`, and has `check` judge the integrity value.
#[inline(never)]
fn unwrap<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    wrapped: &[u8],
    key: &mut MaskedKey<SHARES>,
    check: impl FnOnce(&[C::Word], &mut MaskedKey<SHARES>, &mut C::Generator) -> Verdict,
) -> Verdict {
    let mut verdict = Verdict::REFUSED;
    let Some((integrity, body)) = wrapped.split_first_chunk::<PIECE>() else { return verdict };
    scrubbed(|| {
        for (index, &bytes) in body.as_chunks().0.iter().enumerate() {
            key.set_word(index, C::Word::ZERO ^ u32::from_le_bytes(bytes));
        }
        // The RFC's A, and then its R[i].
        let mut block = Secret::new([C::Word::ZERO; 4]);
        add_bytes(&mut *block, 0, integrity);
        let (mut steps_left, mut done) = (steps(body.len() / PIECE), 1);
        let Some(last) = steps_left.next() else { return };
        for step in steps_left.rev() {
            undo_step(kek, &mut block, key, step);
            done = opaque(done + 1);
        }
        // A glitch that ends the loop, or sends it to other memory, leaves the sender's own integrity
        // value in `block`. So the last step has a call and a block of its own.
        let mut result = block.clone();
        undo_step(kek, &mut result, key, last);
        if done as usize == steps(key.len() / PIECE).len() {
            verdict = check(&result[..2], key, &mut kek.rng());
        }
    });
    verdict
}

#[inline(never)]
fn undo_step<C: MaskedCipher<SHARES>, const SHARES: usize>(
    kek: &C,
    block: &mut [C::Word; 4],
    key: &mut MaskedKey<SHARES>,
    (at, count): (usize, u8),
) {
    add_bytes(block, PIECE - 1, &[count]);
    (block[2], block[3]) = (key.word(at), key.word(at + 1));
    kek.crypt_words::<Decrypt>(block);
    key.set_word(at, block[2]);
    key.set_word(at + 1, block[3]);
}
