//! The default type, which chooses between the AES instructions and bitslicing.

use core::fmt;

use super::fixsliced::SlicedKeys;
use super::key_schedule::Schedule;
use super::{FORWARD, INVERSE, KEY_LENGTHS, hardware, hardware_keys, round_count, vector};
use crate::engine::aes::Instructions;
use crate::engine::{Secret, backend_name, scrubbed};
use crate::{BlockCipher, Error};

/// Rijndael in constant time, key schedule included, on the fastest code that this processor runs.
///
/// Every block size uses the AES instructions of x86-64 (AES-NI, or 256-bit VAES) and AArch64.
/// Without them it is [`Bitsliced`](super::wide::Bitsliced). `Debug` names the choice.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let cipher = wide::Rijndael::<32>::with_key(&[7; 32])?;
/// let mut block = [1; 32];
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(block, [1; 32]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Rijndael<const BLOCK: usize>(Secret<Keys<BLOCK>>);

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "the lint cannot see the size of a generic schedule")]
enum Keys<const BLOCK: usize> {
    Hardware(Instructions, Schedule<BLOCK>),
    Sliced(SlicedKeys),
}

impl<const BLOCK: usize> Rijndael<BLOCK> {
    /// Expands a key.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the key has 16, 20, 24, 28 or 32 bytes.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let rounds = round_count::<BLOCK>(key.len());
        let blank = match Instructions::detect() {
            Some(aes) => Keys::Hardware(aes, Schedule::blank(rounds)),
            None => Keys::Sliced(SlicedKeys::blank(rounds)),
        };
        Ok(Self(Secret::build(blank, |keys| match keys {
            Keys::Hardware(aes, schedule) => hardware_keys::expand(*aes, key, schedule),
            Keys::Sliced(keys) => scrubbed(|| keys.expand::<BLOCK>(key)),
        })))
    }

    #[inline(always)]
    fn crypt<const DECRYPT: bool>(&self, blocks: &mut [[u8; BLOCK]]) {
        match &*self.0 {
            Keys::Hardware(aes, schedule) => {
                hardware::crypt::<BLOCK, DECRYPT>(*aes, schedule, blocks);
            }
            Keys::Sliced(keys) => vector::crypt::<BLOCK, DECRYPT>(keys, blocks),
        }
    }
}

impl<const BLOCK: usize> BlockCipher<BLOCK> for Rijndael<BLOCK> {
    #[inline]
    fn encrypt(&self, block: &mut [u8; BLOCK]) {
        self.crypt::<FORWARD>(core::slice::from_mut(block));
    }

    #[inline]
    fn decrypt(&self, block: &mut [u8; BLOCK]) {
        self.crypt::<INVERSE>(core::slice::from_mut(block));
    }

    #[inline]
    fn encrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        self.crypt::<FORWARD>(blocks);
    }

    #[inline]
    fn decrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        self.crypt::<INVERSE>(blocks);
    }
}

impl<const BLOCK: usize> fmt::Debug for Rijndael<BLOCK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let backend = match &*self.0 {
            Keys::Hardware(aes, _) => aes.name(),
            Keys::Sliced(_) => backend_name(),
        };
        f.debug_struct("Rijndael").field("backend", &backend).finish_non_exhaustive()
    }
}

impl<const BLOCK: usize> zeroize::ZeroizeOnDrop for Rijndael<BLOCK> {}
