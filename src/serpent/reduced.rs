//! Serpent with a chosen number of rounds.

use zeroize::ZeroizeOnDrop;

use super::key_schedule::{self, RoundKeys};
use super::{DECRYPT, ENCRYPT, KEY_LENGTHS, ROUNDS, single};
use crate::engine::{Block, Secret};
use crate::{BlockCipher, Error};

/// The first 1 to 32 rounds of Serpent. **Not for protecting data.**
///
/// With `r` rounds it uses round keys 0 to `r` of the usual schedule. The last round ends as
/// Serpent's own does: round key `r` takes the place of the linear transformation.
///
/// ```
/// use aes_finalists::hazmat::ReducedSerpent;
/// use aes_finalists::{BlockCipher, Serpent};
///
/// let mut block = [0; 16];
/// ReducedSerpent::with_key(&[7; 16], 32)?.encrypt(&mut block);
/// Serpent::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [0; 16]);
/// assert!(ReducedSerpent::with_key(&[7; 16], 33).is_err());
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReducedSerpent {
    keys: Secret<RoundKeys>,
    rounds: usize,
}

impl ReducedSerpent {
    /// Expands a key of 1 to 32 bytes for 1 to 32 rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] or [`Error::Rounds`] if either is out of range.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        if !(1..=ROUNDS).contains(&rounds) {
            return Err(Error::Rounds { cipher: KEY_LENGTHS.cipher, given: rounds, max: ROUNDS });
        }
        Ok(Self { keys: key_schedule::expand(key, rounds), rounds })
    }
}

impl BlockCipher for ReducedSerpent {
    fn encrypt(&self, block: &mut Block) {
        single::run_rounds::<ENCRYPT>(&self.keys, self.rounds, block);
    }

    fn decrypt(&self, block: &mut Block) {
        single::run_rounds::<DECRYPT>(&self.keys, self.rounds, block);
    }
}

impl ZeroizeOnDrop for ReducedSerpent {}
