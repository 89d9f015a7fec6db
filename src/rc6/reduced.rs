use zeroize::ZeroizeOnDrop;

use super::{ROUNDS, Subkeys, rounds, schedule, subkey_count};
use crate::engine::{Block, Native, Scalar, Secret};
use crate::{BlockCipher, Error};

/// RC6-32 with 1 to 20 rounds. **Not for protecting data.**
///
/// This follows RC6's own definition: the whitening stays, and the key schedule makes only the
/// subkeys needed, so fewer rounds are not a prefix of more. [`Rc6Wr`](super::resized::Rc6Wr) is
/// slower, and takes more rounds and other word sizes.
///
/// ```
/// use aes_finalists::{BlockCipher, Rc6, hazmat::ReducedRc6};
///
/// let mut block = [1; 16];
/// ReducedRc6::with_key(b"key", 20)?.encrypt(&mut block);
/// Rc6::with_key(b"key")?.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReducedRc6 {
    subkeys: Secret<Subkeys>,
    rounds: usize,
}

impl ReducedRc6 {
    /// Expands a key of 0 to 255 bytes for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] or [`Error::Rounds`] if either is out of range.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        if !(1..=ROUNDS).contains(&rounds) {
            return Err(Error::Rounds { cipher: "RC6", given: rounds, max: ROUNDS });
        }
        Ok(Self { subkeys: schedule::expand(Native(Scalar), key, subkey_count(rounds))?, rounds })
    }

    fn subkeys(&self) -> &[u32] {
        &self.subkeys[..subkey_count(self.rounds.min(ROUNDS))]
    }
}

impl BlockCipher for ReducedRc6 {
    fn encrypt(&self, block: &mut Block) {
        rounds::crypt_block::<false>(Native(Scalar), self.subkeys(), block);
    }

    fn decrypt(&self, block: &mut Block) {
        rounds::crypt_block::<true>(Native(Scalar), self.subkeys(), block);
    }
}

impl ZeroizeOnDrop for ReducedRc6 {}
