use zeroize::ZeroizeOnDrop;

use super::{SUBKEYS, Subkeys, rounds, schedule};
use crate::engine::{Block, Native, Scalar, Secret};
use crate::{BlockCipher, Error};

/// The classic word-by-word RC6, and the baseline of its overheads. **It promises no protection.**
///
/// RC6 has no S-box, so this indexes nothing by secrets. Use [`Rc6`](super::Rc6) all the same:
/// it is as fast on one block, and much faster on many.
///
/// ```
/// use aes_finalists::{BlockCipher, rc6};
///
/// let cipher = rc6::Table::with_key(b"sixteen byte key")?;
/// let mut block = *b"sixteen bytes in";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table(Secret<Subkeys>);

impl Table {
    /// Expands a key of 0 to 255 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if it is longer.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        schedule::expand(Native(Scalar), key, SUBKEYS).map(Self)
    }
}

impl BlockCipher for Table {
    fn encrypt(&self, block: &mut Block) {
        rounds::crypt_block::<false>(Native(Scalar), &*self.0, block);
    }

    fn decrypt(&self, block: &mut Block) {
        rounds::crypt_block::<true>(Native(Scalar), &*self.0, block);
    }
}

impl ZeroizeOnDrop for Table {}
