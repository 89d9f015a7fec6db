//! Galois/Counter Mode, from NIST SP 800-38D.

#[cfg(feature = "aead")]
mod aead_traits;
mod batched;
mod format;
mod fused;
mod hash_key;
mod products;
mod short_products;

use core::fmt;

use zeroize::ZeroizeOnDrop;

use crate::low::memory::{FixedTiming, Secret};
use crate::words::Block;
use crate::{BlockCipher, Error, Sealed};
use batched::Batched;
use format::{check_lengths, check_tag_length};
use fused::Fused;
use hash_key::HashKey;

const BLOCK: usize = size_of::<Block>();

/// GCM: encrypts a message in place, and gives a tag that shows any change to it.
///
/// It needs the feature `gcm`.
///
/// *Associated data*, such as a header, is covered by the tag but not encrypted.
///
/// **Never use a nonce twice under one key:** that reveals the XOR of two messages, and lets
/// anyone forge tags. Use 12 bytes: a counter that is never reset, or random bytes for at most
/// 2^32 messages. A nonce need not be secret. Other lengths work, but are slower.
///
/// With the feature `aead` it has RustCrypto's `AeadInOut`, for 12-byte nonces and 16-byte tags.
/// Prefer that: it gives nonces and tags types of their own, and keeps the tag with the message.
///
/// The hash runs on the carry-less multipliers of x86-64 and AArch64. Elsewhere it uses the ordinary
/// multiplier, and runs in constant time only if that does. On Cortex-M3 it avoids the long
/// multiplications, whose time varies. Over a masked cipher, the hash key is a plain value.
///
/// A call takes 8 KiB of stack for keystream (512 bytes in firmware), and wipes it.
///
/// ```
/// use aes_finalists::{Error, Serpent, modes::Gcm};
///
/// let (key, nonce) = ([7; 32], [1; 12]);
/// let gcm = Gcm::new(Serpent::with_key(&key)?);
/// let mut message = *b"the door code is 1998";
/// let tag = gcm.seal(&nonce, b"entry 7", &mut message)?;
///
/// assert_eq!(gcm.open(&nonce, b"entry 8", &mut message, &tag), Err(Error::Authentication));
/// gcm.open(&nonce, b"entry 7", &mut message, &tag)?;
/// assert_eq!(&message, b"the door code is 1998");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Gcm<C> {
    cipher: C,
    hash_key: Secret<HashKey>,
}

impl<C: BlockCipher> Gcm<C> {
    /// Derives the hash key, which costs one block. The cipher may be a reference.
    #[inline(never)]
    pub fn new(mut cipher: C) -> Self {
        let _timing = FixedTiming::begin();
        let mut hash_key = Secret::new(HashKey::BLANK);
        hash_key.derive(&|block| cipher.encrypt(block));
        vacating!(|cipher, hash_key| Self { cipher, hash_key })
    }

    /// Encrypts `bytes`, and returns the tag that covers them and `aad`. **Keep the tag:** nothing
    /// opens the message without it.
    ///
    /// # Errors
    ///
    /// [`Error::NonceLength`] for an empty nonce, and [`Error::MessageLength`] for more than
    /// 2^36 − 32 bytes. Nothing is changed.
    pub fn seal(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8]) -> Result<[u8; 16], Error> {
        let _timing = FixedTiming::begin();
        check_lengths(nonce.len(), aad.len(), bytes.len())?;
        let (hash_key, cipher) =
            (&*self.hash_key, &|blocks: &mut _| self.cipher.encrypt_batch(blocks));
        Ok(match self.cipher.aes_round_keys(Sealed(())) {
            Some(ref keys) => Fused { hash_key, keys }.seal(nonce, aad, bytes),
            None => Batched { hash_key, cipher }.seal(nonce, aad, bytes)?,
        })
    }

    /// Checks `tag`, and only then decrypts `bytes`.
    ///
    /// The tag is the first 12 to 16 bytes of what [`seal`](Self::seal) returned. Take its length
    /// from your format, never from the sender.
    ///
    /// # Errors
    ///
    /// [`Error::Authentication`] if the tag does not match, [`Error::TagLength`], and the errors
    /// of [`seal`](Self::seal). `bytes` is then still the ciphertext.
    pub fn open(
        &self,
        nonce: &[u8],
        aad: &[u8],
        bytes: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        let _timing = FixedTiming::begin();
        check_lengths(nonce.len(), aad.len(), bytes.len())?;
        check_tag_length(tag.len())?;
        let (hash_key, cipher) =
            (&*self.hash_key, &|blocks: &mut _| self.cipher.encrypt_batch(blocks));
        match self.cipher.aes_round_keys(Sealed(())) {
            Some(ref keys) => Fused { hash_key, keys }.open(nonce, aad, bytes, tag),
            None => Batched { hash_key, cipher }.open(nonce, aad, bytes, tag),
        }?;
        // A result that was moved would take stale stack bytes along, past `with_clean_stack`.
        Ok(())
    }
}

impl<C> fmt::Debug for Gcm<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gcm").finish_non_exhaustive()
    }
}

impl<C: ZeroizeOnDrop> ZeroizeOnDrop for Gcm<C> {}
