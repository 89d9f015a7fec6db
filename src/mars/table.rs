//! The classic implementation, which indexes the S-box with secrets.

use super::KEY_LENGTHS;
use super::rounds::{Direction, Subkeys};
use super::sbox::SBOX;
use super::unmasked::{Sbox, Unmasked};
use crate::engine::{Block, Native, Scalar, Secret, generate};
use crate::{BlockCipher, Error};

/// MARS with plain table look-ups. **It leaks its key through caches.**
///
/// It is the baseline of the benchmarks. Use [`Mars`](super::Mars) to protect data.
///
/// ```
/// use aes_finalists::{BlockCipher, mars};
///
/// let cipher = mars::Table::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(block[..4], [0xdc, 0xc0, 0x7b, 0x8d]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) keys: Secret<Subkeys>,
}

pub(super) const ENGINE: Unmasked<Native<Scalar>, Indexed> = Unmasked(Native(Scalar), Indexed);

impl Table {
    /// Expands a key of 16 to 56 bytes, in steps of four.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        Ok(Self { keys: Secret::build_scrubbed([0; 40], |keys| ENGINE.expand_key(key, keys)) })
    }
}

impl BlockCipher for Table {
    fn encrypt(&self, block: &mut Block) {
        ENGINE.crypt_block(&self.keys, Direction::Encrypt, block);
    }

    fn decrypt(&self, block: &mut Block) {
        ENGINE.crypt_block(&self.keys, Direction::Decrypt, block);
    }
}

impl zeroize::ZeroizeOnDrop for Table {}

/// The S-box as an array.
#[derive(Clone, Copy)]
pub(super) struct Indexed;

impl Sbox<u32> for Indexed {
    #[inline(always)]
    fn entry(self, index: u32) -> u32 {
        SBOX.0[index as usize % 512]
    }

    #[inline(always)]
    fn byte_entries(self, word: u32) -> [u32; 4] {
        generate(|i| SBOX.half(i % 2)[usize::from((word >> (8 * i)) as u8)])
    }
}
