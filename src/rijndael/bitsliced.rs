//! The variant made of Boolean gates.

use core::fmt;

use super::fixsliced::SlicedKeys;
use super::{FORWARD, INVERSE, KEY_LENGTHS, round_count, vector};
use crate::engine::{Secret, backend_name};
use crate::{BlockCipher, Error};

/// Rijndael from Boolean gates and fixed moves of bits, key schedule included, on the widest
/// registers at hand. It uses no table, multiplier, variable shift or AES instruction.
///
/// A batch of 8, 16 or 32 blocks, by the width of the vectors, costs no more than one block.
/// Without vectors, it takes two 16-byte blocks or one wider block at a time.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let cipher = wide::Bitsliced::<32>::with_key(&[7; 32])?;
/// let mut blocks = [[1; 32]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [1; 32]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitsliced<const BLOCK: usize>(Secret<SlicedKeys>);

impl<const BLOCK: usize> Bitsliced<BLOCK> {
    /// Expands a key.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the key has 16, 20, 24, 28 or 32 bytes.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let blank = SlicedKeys::blank(round_count::<BLOCK>(key.len()));
        Ok(Self(Secret::build_scrubbed(blank, |keys| keys.expand::<BLOCK>(key))))
    }
}

impl<const BLOCK: usize> BlockCipher<BLOCK> for Bitsliced<BLOCK> {
    #[inline]
    fn encrypt(&self, block: &mut [u8; BLOCK]) {
        self.encrypt_batch(core::slice::from_mut(block));
    }

    #[inline]
    fn decrypt(&self, block: &mut [u8; BLOCK]) {
        self.decrypt_batch(core::slice::from_mut(block));
    }

    #[inline]
    fn encrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        vector::crypt::<BLOCK, FORWARD>(&self.0, blocks);
    }

    #[inline]
    fn decrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        vector::crypt::<BLOCK, INVERSE>(&self.0, blocks);
    }
}

impl<const BLOCK: usize> fmt::Debug for Bitsliced<BLOCK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bitsliced").field("backend", &backend_name()).finish_non_exhaustive()
    }
}

impl<const BLOCK: usize> zeroize::ZeroizeOnDrop for Bitsliced<BLOCK> {}
