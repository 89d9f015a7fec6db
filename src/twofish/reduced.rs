//! Twofish with a chosen number of rounds.

use core::array;

use zeroize::ZeroizeOnDrop;

use super::rounds::{Decrypt, Encrypt, ROUNDS};
use super::{KEY_LENGTHS, Table};
use crate::engine::Block;
use crate::{BlockCipher, Error};

/// Twofish with 1 to 16 rounds. **Not for protecting data.**
///
/// It runs the cipher's first rounds with their usual subkeys. As in the full cipher, the last
/// round's swap is undone, and the input and the output are whitened with subkeys 0 to 7.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat::ReducedTwofish};
///
/// // One round leaves the first half of the block unchanged but for its whitening.
/// let cipher = ReducedTwofish::with_key(&[7; 16], 1)?;
/// let mut blocks = [[0; 16], [1; 16]];
/// cipher.encrypt_batch(&mut blocks);
/// assert_eq!(blocks[0][0] ^ blocks[1][0], 1);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReducedTwofish {
    table: Table,
    rounds: usize,
}

impl ReducedTwofish {
    /// Expands a key of 1 to 32 bytes for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::Rounds`] unless `rounds` is 1 to 16, and [`Error::KeyLength`] for another length.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        if !(1..=ROUNDS).contains(&rounds) {
            return Err(Error::Rounds { cipher: KEY_LENGTHS.cipher, given: rounds, max: ROUNDS });
        }
        Ok(Self { table: Table::with_key(key)?, rounds })
    }
}

impl BlockCipher for ReducedTwofish {
    fn encrypt(&self, block: &mut Block) {
        self.table.run::<Encrypt, 1>(array::from_mut(block), self.rounds);
    }

    fn decrypt(&self, block: &mut Block) {
        self.table.run::<Decrypt, 1>(array::from_mut(block), self.rounds);
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        self.table.run_batch::<Encrypt>(blocks, self.rounds);
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        self.table.run_batch::<Decrypt>(blocks, self.rounds);
    }
}

impl ZeroizeOnDrop for ReducedTwofish {}
