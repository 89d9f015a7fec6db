//! Key derivation in counter mode, as in NIST SP 800-108.

use super::Cmac;
use super::bytes::BLOCK;
use crate::Error;
use crate::key::KeyLengths;
use crate::masking::{MAX_MASKED_KEY_LEN, MaskedCipher, MaskedKey};

const LENGTHS: KeyLengths =
    KeyLengths { cipher: "key derivation", min: 1, max: MAX_MASKED_KEY_LEN, step: 1 };

/// Derives a key of `len` bytes that is never unmasked (NIST SP 800-108, counter mode, on CMAC).
///
/// `label` names the key's purpose, and `context` what it is for, such as one image or session.
/// Both are public. Keep zero bytes out of the label, since one separates it from the context.
///
/// Each 16 bytes are the CMAC of a 32-bit counter from 1, the label, a zero byte, the context, and
/// the length in bits as 32 bits, all big-endian. With AES-128, this command gives the same key:
///
/// ```text
/// openssl kdf -keylen LEN -kdfopt mac:CMAC -kdfopt cipher:AES-128-CBC -kdfopt hexkey:KEY \
///     -kdfopt salt:LABEL -kdfopt info:CONTEXT KBKDF
/// ```
///
/// Other layouts of SP 800-108, such as SCP03's, take a few lines with [`Cmac::finish_key`] and
/// [`MaskedKey::append`].
///
/// Use `master` for derivation alone. A [`Cmac`] or any encryption under the same key, of bytes
/// that an attacker chooses, can give derived keys away.
///
/// # Errors
///
/// [`Error::KeyLength`] unless `len` is 1 to 64.
pub fn derive_key<C: MaskedCipher<SHARES>, const SHARES: usize>(
    master: &C,
    label: &[u8],
    context: &[u8],
    len: usize,
) -> Result<MaskedKey<SHARES>, Error> {
    LENGTHS.check_len(len)?;
    let bits = (8 * len as u32).to_be_bytes();
    let mut key = MaskedKey::zeros(len.next_multiple_of(BLOCK));
    for block in 0..len.div_ceil(BLOCK) {
        let mut mac = Cmac::new(master);
        for part in [&(block as u32 + 1).to_be_bytes(), label, &[0], context, &bits] {
            mac.update(part);
        }
        mac.finish_into(&mut key, block);
    }
    key.truncate(len);
    Ok(key.hand_over())
}
