//! The form that uses nothing but gates and fixed shifts.

use zeroize::ZeroizeOnDrop;

use super::key_schedule::{self, RoundKeys};
use super::{DECRYPT, ENCRYPT, KEY_LENGTHS, ROUNDS, lanes, single};
use crate::engine::{Block, Kernel, Secret, Simd, dispatch};
use crate::{BlockCipher, Error};

/// Serpent from Boolean gates and fixed shifts alone, key schedule included.
///
/// Serpent's rounds are bitsliced by design: a block's 32 S-boxes are one circuit on four words.
/// Batches put a block in each 32-bit lane of the widest vectors at hand.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::serpent::Bitsliced;
///
/// let cipher = Bitsliced::with_key(&[7; 32])?;
/// let mut blocks = [[0; 16]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [0; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bitsliced {
    keys: Secret<RoundKeys>,
}

impl Bitsliced {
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

impl BlockCipher for Bitsliced {
    fn encrypt(&self, block: &mut Block) {
        single::run::<ENCRYPT>(&self.keys, block);
    }

    fn decrypt(&self, block: &mut Block) {
        single::run::<DECRYPT>(&self.keys, block);
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        dispatch(Batch::<ENCRYPT>(&self.keys, blocks));
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        dispatch(Batch::<DECRYPT>(&self.keys, blocks));
    }
}

impl ZeroizeOnDrop for Bitsliced {}

struct Batch<'a, const INVERSE: bool>(&'a RoundKeys, &'a mut [Block]);

impl<const INVERSE: bool> Kernel for Batch<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        lanes::batch::<INVERSE, S>(simd, self.0, self.1);
    }

    #[inline(always)]
    fn portable(self) {
        single::serial::<INVERSE>(self.0, self.1);
    }
}
