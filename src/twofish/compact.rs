//! Zero keying: S-boxes and subkeys computed as they are needed.

use zeroize::ZeroizeOnDrop;

use super::KEY_LENGTHS;
use super::key_schedule::{KeyWords, counters, subkey_pair};
use super::rounds::{Decrypt, Direction, Encrypt, Network, ROUNDS, WHITENING, mix};
use super::sliced::SlicedKey;
use crate::engine::{Block, Native, Scalar, Secret, read_words, write_words};
use crate::{BlockCipher, Error};

/// Twofish in constant time with 72 bytes for each key, for many keys or little RAM.
///
/// This is the designers' "zero keying". It stores no table and no subkey, so key setup is
/// almost free and each block costs about as much as a key schedule and a block together.
///
/// ```
/// use aes_finalists::{BlockCipher, twofish};
///
/// let cipher = twofish::Compact::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(u128::from_be_bytes(block), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// assert_eq!(size_of_val(&cipher), 72);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compact(Secret<Keys>);

impl Compact {
    /// Takes a key of 1 to 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let mut words = Secret::new(KeyWords::BLANK);
        words.read(key);
        let blank = Keys { subkeys: SlicedKey::BLANK, sboxes: SlicedKey::BLANK };
        Ok(Self(Secret::build(blank, |keys| {
            keys.subkeys.fill(words.first_layer, |layer| words.pairs[layer]);
            keys.sboxes.fill(words.first_layer, |layer| [words.sbox[layer]; 2]);
        })))
    }
}

impl BlockCipher for Compact {
    fn encrypt(&self, block: &mut Block) {
        write_words(Encrypt::run(&mut &*self.0, read_words(block), ROUNDS), block);
    }

    fn decrypt(&self, block: &mut Block) {
        write_words(Decrypt::run(&mut &*self.0, read_words(block), ROUNDS), block);
    }
}

impl ZeroizeOnDrop for Compact {}

#[derive(Clone, Copy)]
struct Keys {
    subkeys: SlicedKey,
    sboxes: SlicedKey,
}

impl Keys {
    #[inline(never)]
    fn subkey_pair(&self, pair: usize) -> [u32; 2] {
        let [even, odd] = counters(pair);
        subkey_pair(&mut Native(Scalar), self.subkeys.h(Scalar, even, odd)).into()
    }
}

impl Network for &Keys {
    type Word = u32;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [u32; 2] {
        self.subkey_pair(pair)
    }

    #[inline(never)]
    fn f(&mut self, a: u32, b: u32, round: usize) -> [u32; 2] {
        let t = self.sboxes.h(Scalar, a, b.rotate_left(8));
        mix(&mut Native(Scalar), t, self.subkey_pair(WHITENING + round))
    }
}
