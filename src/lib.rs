//! The five AES finalists in table-based, constant-time, bitsliced and masked form.

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(test)]
extern crate std;

#[allow(unsafe_code)]
mod engine;
mod error;
mod key;

#[cfg(feature = "hazmat")]
pub mod hazmat;
pub mod mars;
pub mod masking;
pub mod modes;
pub mod rc6;
pub mod rijndael;
pub mod serpent;
pub mod twofish;

pub use error::Error;
pub use mars::Mars;
pub use rc6::Rc6;
pub use rijndael::Rijndael;
pub use serpent::Serpent;
pub use twofish::Twofish;

/// A keyed block cipher with blocks of `BLOCK` bytes.
///
/// These methods work on bare blocks. To protect messages, put a mode on top.
///
/// ```
/// use aes_finalists::{BlockCipher, Serpent, Twofish};
///
/// let key = [7; 32];
/// let ciphers: [&dyn BlockCipher; 2] = [&Serpent::with_key(&key)?, &Twofish::with_key(&key)?];
/// for cipher in ciphers {
///     let mut blocks = [[0; 16]; 100];
///     cipher.encrypt_batch(&mut blocks);
///     cipher.decrypt(&mut blocks[99]);
///     assert_eq!(blocks[99], [0; 16]);
/// }
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub trait BlockCipher<const BLOCK: usize = 16> {
    /// Encrypts one block in place.
    fn encrypt(&self, block: &mut [u8; BLOCK]);

    /// Decrypts one block in place.
    fn decrypt(&self, block: &mut [u8; BLOCK]);

    /// Encrypts any number of independent blocks in place, often many times faster than
    /// one at a time.
    fn encrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        for block in blocks {
            self.encrypt(block);
        }
    }

    /// Decrypts any number of independent blocks in place.
    fn decrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        for block in blocks {
            self.decrypt(block);
        }
    }
}

impl<const BLOCK: usize, T: BlockCipher<BLOCK> + ?Sized> BlockCipher<BLOCK> for &T {
    #[inline]
    fn encrypt(&self, block: &mut [u8; BLOCK]) {
        T::encrypt(self, block);
    }

    #[inline]
    fn decrypt(&self, block: &mut [u8; BLOCK]) {
        T::decrypt(self, block);
    }

    #[inline]
    fn encrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        T::encrypt_batch(self, blocks);
    }

    #[inline]
    fn decrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        T::decrypt_batch(self, blocks);
    }
}
