//! The classic form.

use zeroize::ZeroizeOnDrop;

use super::key_schedule::{self, RoundKeys};
use super::{DECRYPT, ENCRYPT, KEY_LENGTHS, ROUNDS, single};
use crate::engine::{Block, Secret};
use crate::{BlockCipher, Error};

/// Serpent as it was run in 2000: the baseline of the overheads.
///
/// This is the submission's "bitslice mode": one block at a time in four words, with a circuit
/// for each S-box. The name matches the other ciphers' baselines, but there is no table, and
/// nothing is indexed by a secret. [`Serpent`](super::Serpent) is several times faster in batches
/// on processors with vectors.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::serpent::Table;
///
/// let cipher = Table::with_key(&[7; 32])?;
/// let mut blocks = [[0; 16]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [0; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    keys: Secret<RoundKeys>,
}

impl Table {
    /// Expands a key of 1 to 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    #[inline]
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        Ok(Self { keys: key_schedule::expand(key, ROUNDS) })
    }
}

impl BlockCipher for Table {
    fn encrypt(&self, block: &mut Block) {
        single::run::<ENCRYPT>(&self.keys, block);
    }

    fn decrypt(&self, block: &mut Block) {
        single::run::<DECRYPT>(&self.keys, block);
    }
}

impl ZeroizeOnDrop for Table {}
