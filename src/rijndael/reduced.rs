//! Rijndael with a chosen number of rounds.

use super::{KEY_LENGTHS, Table, round_count};
use crate::{BlockCipher, Error};

/// Rijndael with 16-byte blocks and fewer rounds. **Not for protecting data.**
///
/// The last round has no MixColumns, whatever the count, and the round keys are the first ones
/// of the full schedule. The full count is 10 for a 16-byte key, and one more for every 4 bytes.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat::ReducedRijndael};
///
/// // One round, having no MixColumns, changes one byte for one byte.
/// let mut blocks = [[0; 16]; 2];
/// blocks[1][0] = 1;
/// ReducedRijndael::with_key(&[7; 16], 1)?.encrypt_batch(&mut blocks);
/// assert_eq!(blocks[0][1..], blocks[1][1..]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReducedRijndael(Table);

impl ReducedRijndael {
    /// Expands a key for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the key has 16, 20, 24, 28 or 32 bytes, and [`Error::Rounds`]
    /// unless `rounds` is from 1 to the full count for that key.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let max = round_count::<16>(key.len());
        if !(1..=max).contains(&rounds) {
            return Err(Error::Rounds { cipher: KEY_LENGTHS.cipher, given: rounds, max });
        }
        Ok(Self(Table::with_rounds(key, rounds)))
    }
}

impl BlockCipher for ReducedRijndael {
    #[inline]
    fn encrypt(&self, block: &mut [u8; 16]) {
        self.0.encrypt(block);
    }

    #[inline]
    fn decrypt(&self, block: &mut [u8; 16]) {
        self.0.decrypt(block);
    }
}

impl zeroize::ZeroizeOnDrop for ReducedRijndael {}
