//! Cipher block chaining, from NIST SP 800-38A.

use core::fmt;

use zeroize::ZeroizeOnDrop;

use super::fused;
use super::interruption::Interruption;
use super::scratch::with_scratch;
use super::xor::{xor, xor_short};
use crate::low::memory::FixedTiming;
use crate::{BlockCipher, Error, Sealed};

/// CBC without padding, for the formats that dictate it. Blocks may have 4 to 64 bytes.
///
/// Each call takes whole blocks, and goes on where the last one ended. Decryption works on many
/// blocks at once, at any length. Encryption cannot, since each block waits for the one before.
///
/// **Choose each IV at random.** The mode does not authenticate, and whoever can learn whether a
/// changed message had valid padding can read the message. Check a MAC before you decrypt.
///
/// Decryption takes 8 KiB of stack (512 bytes in firmware).
///
/// ```
/// use aes_finalists::{Twofish, modes::Cbc};
///
/// let (cipher, iv) = (Twofish::with_key(&[7; 32])?, [1; 16]);
/// let mut message = *b"thirty-two bytes make two blocks";
/// Cbc::new(&cipher, &iv).encrypt(&mut message)?;
///
/// let mut cbc = Cbc::new(&cipher, &iv);
/// cbc.decrypt(&mut message[..16])?;
/// cbc.decrypt(&mut message[16..])?;
/// assert_eq!(&message, b"thirty-two bytes make two blocks");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Cbc<C, const BLOCK: usize = 16> {
    cipher: C,
    /// The last block of ciphertext, and at first the IV.
    chain: [u8; BLOCK],
    interruption: Interruption,
}

impl<C: BlockCipher<BLOCK>, const BLOCK: usize> Cbc<C, BLOCK> {
    /// Starts a message. The cipher may be a reference.
    #[inline(never)]
    pub fn new(mut cipher: C, iv: &[u8; BLOCK]) -> Self {
        const { assert!(4 <= BLOCK && BLOCK <= 64, "Cbc takes blocks of 4 to 64 bytes") };
        vacating!(|cipher| Self { cipher, chain: *iv, interruption: Interruption::NONE })
    }

    /// Encrypts the next blocks of the message in place.
    ///
    /// # Errors
    ///
    /// [`Error::PartialBlock`] if `bytes` ends inside a block. Nothing is changed.
    ///
    /// # Panics
    ///
    /// If the cipher, or a masked cipher's generator, panicked in an earlier call.
    pub fn encrypt(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        let _timing = FixedTiming::begin();
        self.begin_call(bytes.len())?;
        if let Some(keys) = self.cipher.aes_round_keys(Sealed(())) {
            // Only a cipher with 16-byte blocks has such keys.
            fused::cbc_encrypt(
                &keys,
                &mut self.chain.as_chunks_mut().0[0],
                bytes.as_chunks_mut().0,
            );
        } else {
            for block in bytes.as_chunks_mut::<BLOCK>().0 {
                xor_short(block, &self.chain);
                self.cipher.encrypt(block);
                self.chain = *block;
            }
        }
        self.interruption.end_call();
        Ok(())
    }

    /// The inverse of [`encrypt`](Self::encrypt), with the same errors and panics.
    pub fn decrypt(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        let _timing = FixedTiming::begin();
        self.begin_call(bytes.len())?;
        if let Some(keys) = self.cipher.aes_round_keys(Sealed(())) {
            fused::cbc_decrypt(
                &keys,
                &mut self.chain.as_chunks_mut().0[0],
                bytes.as_chunks_mut().0,
            );
        } else if !bytes.is_empty() {
            let cipher = |bytes: &mut [u8]| self.cipher.decrypt_batch(bytes.as_chunks_mut().0);
            decrypt_in_batches(&cipher, &mut self.chain, bytes);
        }
        self.interruption.end_call();
        Ok(())
    }

    fn begin_call(&mut self, len: usize) -> Result<(), Error> {
        if !len.is_multiple_of(BLOCK) {
            return Err(Error::PartialBlock { given: len, block_len: BLOCK });
        }
        self.interruption.begin_call();
        Ok(())
    }
}

/// Takes at least one block. It is not generic, so all ciphers share one optimised copy.
#[cfg_attr(aes_finalists_on_demand, inline)]
fn decrypt_in_batches(cipher: &dyn Fn(&mut [u8]), chain: &mut [u8], bytes: &mut [u8]) {
    let block_len = chain.len();
    with_scratch(bytes.len(), &mut |scratch| {
        for batch in bytes.chunks_mut(scratch.len() / block_len * block_len) {
            let ciphertext = &mut scratch[..batch.len()];
            ciphertext.copy_from_slice(batch);
            cipher(batch);
            let (first, rest) = batch.split_at_mut(block_len);
            xor_short(first, chain);
            xor(rest, ciphertext);
            chain.copy_from_slice(&ciphertext[rest.len()..]);
        }
    });
}

impl<C, const BLOCK: usize> fmt::Debug for Cbc<C, BLOCK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cbc").finish_non_exhaustive()
    }
}

impl<C: ZeroizeOnDrop, const BLOCK: usize> ZeroizeOnDrop for Cbc<C, BLOCK> {}
