//! The default type, and its choice of kernel.

use core::fmt;

use zeroize::ZeroizeOnDrop;

use super::key_schedule::{self, RoundKeys};
use super::{DECRYPT, ENCRYPT, KEY_LENGTHS, ROUNDS, lanes, single, split};
use crate::engine::{Block, Kernel, Secret, Simd, backend_name, dispatch};
use crate::{BlockCipher, Error};

/// Serpent in constant time, on the fastest code that this processor runs.
///
/// Batches use AVX-512, AVX2, SSSE3 or NEON where there is one.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::Serpent;
///
/// let cipher = Serpent::with_key(&[7; 32])?;
/// let mut blocks = [[0; 16]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [0; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Serpent {
    keys: Secret<RoundKeys>,
}

impl Serpent {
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

impl BlockCipher for Serpent {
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

impl ZeroizeOnDrop for Serpent {}

impl fmt::Debug for Serpent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Serpent").field("backend", &backend_name()).finish_non_exhaustive()
    }
}

struct Batch<'a, const INVERSE: bool>(&'a RoundKeys, &'a mut [Block]);

impl<const INVERSE: bool> Kernel for Batch<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let Self(keys, blocks) = self;
        // Fewer blocks do not repay changing the layout and spreading the round keys.
        if const { !S::ROTATES } && blocks.len() > 5 * S::LANES {
            split::batch::<INVERSE, S>(simd, keys, blocks);
        } else {
            lanes::batch::<INVERSE, S>(simd, keys, blocks);
        }
    }

    #[inline(always)]
    fn portable(self) {
        single::serial::<INVERSE>(self.0, self.1);
    }
}
