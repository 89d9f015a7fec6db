//! Galois/Counter Mode, from NIST SP 800-38D.

use core::fmt;

use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use subtle::ConstantTimeEq;
use zeroize::ZeroizeOnDrop;

use super::scratch::with_scratch;
use super::xor::{xor, xor_short};
use super::{counter, fused};
use crate::direction::Encrypt;
use crate::low::memory::{Secret, build_in_place, scrubbed};
use crate::simd::aes::RoundKeys;
use crate::simd::{Kernel, Simd, dispatch};
use crate::words::Block;
use crate::{BlockCipher, Error, Sealed};

const BLOCK: usize = size_of::<Block>();
const MODE: &str = "GCM";
const MIN_TAG_LEN: usize = 12;

/// Past this, the counter would come round to the block that masks the tag.
const MAX_MESSAGE_LEN: u64 = (1 << 36) - 32;

/// For nonces and associated data, whose length in bits must fit in 64.
const MAX_HASHED_LEN: u64 = u64::MAX / 8;

/// GCM: encrypts a message in place, and gives a tag that shows any change to it.
///
/// *Associated data*, such as a header, is covered by the tag but not encrypted.
///
/// **Never use a nonce twice under one key:** that reveals the XOR of two messages, and lets
/// anyone forge tags. Use 12 bytes: a counter that is never reset, or random bytes for at most
/// 2^32 messages. A nonce need not be secret. Other lengths work, but are slower.
///
/// The hash comes from the `ghash` crate. Where the processor has no carry-less multiplication
/// it uses the ordinary multiplier, and runs in constant time only if that does. Over a masked
/// cipher, the hash key is a plain value.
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
    /// Keyed, and given nothing yet.
    hash: GHash,
}

impl<C: BlockCipher> Gcm<C> {
    /// Derives the hash key, which costs one block. The cipher may be a reference.
    pub fn new(cipher: C) -> Self {
        let hash = build_in_place(GHash::new(&Default::default()), |hash| {
            scrubbed(|| {
                let mut hash_key = Secret::new([0; BLOCK]);
                cipher.encrypt(&mut hash_key);
                *hash = GHash::new((&*hash_key).into());
            })
        });
        Self { cipher, hash }
    }

    /// Encrypts `bytes`, and returns the tag that covers them and `aad`.
    ///
    /// # Errors
    ///
    /// [`Error::NonceLength`] for an empty nonce, and [`Error::MessageLength`] for more than
    /// 2^36 − 32 bytes. Nothing is changed.
    pub fn seal(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8]) -> Result<[u8; 16], Error> {
        self.keyed(&|blocks| self.cipher.encrypt_batch(blocks)).seal(nonce, aad, bytes)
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
        self.keyed(&|blocks| self.cipher.encrypt_batch(blocks)).open(nonce, aad, bytes, tag)
    }

    fn keyed<'a>(&'a self, cipher: &'a dyn Fn(&mut [Block])) -> Keyed<'a> {
        Keyed { hash: &self.hash, aes: self.cipher.aes_round_keys(Sealed(())), cipher }
    }
}

impl<C> fmt::Debug for Gcm<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gcm").finish_non_exhaustive()
    }
}

impl<C: ZeroizeOnDrop> ZeroizeOnDrop for Gcm<C> {}

/// The mode under one key. It is not generic, so all ciphers share one optimised copy.
struct Keyed<'a> {
    hash: &'a GHash,
    /// If the cipher is the AES instructions, its keys take the place of `cipher`.
    aes: Option<RoundKeys<'a>>,
    cipher: &'a dyn Fn(&mut [Block]),
}

impl Keyed<'_> {
    fn seal(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8]) -> Result<Block, Error> {
        check_lengths(nonce.len(), aad.len(), bytes.len())?;
        let mut tag = [0; BLOCK];
        self.apply_keystream(&self.first_counter(nonce), bytes, &mut |mask| {
            tag = *mask;
            Ok(())
        })?;
        xor_short(&mut tag, &*self.hash(aad, bytes));
        Ok(tag)
    }

    fn open(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8], tag: &[u8]) -> Result<(), Error> {
        check_lengths(nonce.len(), aad.len(), bytes.len())?;
        if !(MIN_TAG_LEN..=BLOCK).contains(&tag.len()) {
            let (given, min, max) = (tag.len(), MIN_TAG_LEN, BLOCK);
            return Err(Error::TagLength { mode: MODE, given, min, max, step: 1 });
        }
        let mut expected = self.hash(aad, bytes);
        self.apply_keystream(&self.first_counter(nonce), bytes, &mut |mask| {
            xor_short(&mut *expected, mask);
            xor_short(&mut *expected, tag);
            let difference = expected[..tag.len()].iter().fold(0, |all, byte| all | byte);
            if difference.ct_eq(&0).into() { Ok(()) } else { Err(Error::Authentication) }
        })
    }

    /// The standard's `J0`. Unless the nonce has 12 bytes, it depends on the hash key.
    fn first_counter(&self, nonce: &[u8]) -> Secret<Block> {
        if nonce.len() != 12 {
            return self.hash(&[], nonce);
        }
        let mut counter = Secret::new(1u128.to_be_bytes());
        counter[..12].copy_from_slice(nonce);
        counter
    }

    /// Shows `accept` the encryption of `first`, which masks the tag. If it agrees, XORs `bytes`
    /// with the encryptions of the counters after that.
    fn apply_keystream(
        &self,
        first: &Block,
        bytes: &mut [u8],
        accept: &mut dyn FnMut(&Block) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(keys) = self.aes {
            let encrypt = |i| Secret::new(keys.crypt_block::<Encrypt>(counter::later(first, i)));
            accept(&encrypt(0))?;
            let (blocks, partial) = bytes.as_chunks_mut();
            if !partial.is_empty() {
                xor_short(partial, &*encrypt(1 + blocks.len()));
            }
            fused::ctr(keys, &Secret::new(counter::later(first, 1)), blocks);
            return Ok(());
        }

        // The mask and a partial last block join the batches: alone, each could cost as much.
        let (mut outcome, total) = (Err(Error::Authentication), 1 + bytes.len().div_ceil(BLOCK));
        with_scratch(total.saturating_mul(BLOCK), &mut |scratch| {
            let (scratch, _) = scratch.as_chunks_mut();
            let (mut rest, batch_len) = (&mut *bytes, scratch.len());
            for done in (0..total).step_by(batch_len) {
                let mut keystream = &mut scratch[..batch_len.min(total - done)];
                counter::count(&Secret::new(counter::later(first, done)), keystream);
                (self.cipher)(keystream);
                if done == 0 {
                    outcome = accept(&keystream[0]);
                    if outcome.is_err() {
                        return;
                    }
                    keystream = &mut keystream[1..];
                }
                let piece;
                (piece, rest) = rest.split_at_mut(rest.len().min(keystream.len() * BLOCK));
                xor(piece, keystream.as_flattened());
            }
        });
        outcome
    }

    /// GHASH of two strings, each padded to whole blocks, and of their lengths in bits.
    fn hash(&self, first: &[u8], second: &[u8]) -> Secret<Block> {
        let mut digest = Secret::new([0; BLOCK]);
        dispatch(Hash { keyed: self.hash, strings: [first, second], digest: &mut digest });
        digest
    }
}

fn check_lengths(nonce: usize, aad: usize, message: usize) -> Result<(), Error> {
    if !(1..=MAX_HASHED_LEN).contains(&(nonce as u64)) {
        return Err(Error::NonceLength { mode: MODE, given: nonce, min: 1, max: MAX_HASHED_LEN });
    }
    for (given, max) in [(message, MAX_MESSAGE_LEN), (aad, MAX_HASHED_LEN)] {
        if given as u64 > max {
            return Err(Error::MessageLength { mode: MODE, given, max });
        }
    }
    Ok(())
}

/// A kernel, so that the bytes of each block, which `ghash` reverses, move in one shuffle.
struct Hash<'a> {
    keyed: &'a GHash,
    strings: [&'a [u8]; 2],
    digest: &'a mut Block,
}

impl Kernel for Hash<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, _: S) {
        self.portable();
    }

    #[inline(always)]
    fn portable(self) {
        let mut hash = self.keyed.clone();
        let mut lengths = 0;
        for string in self.strings {
            hash.update_padded(string);
            lengths = lengths << 64 | (8 * string.len() as u128);
        }
        hash.update(&[lengths.to_be_bytes().into()]);
        *self.digest = hash.finalize().into();
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    /// No test can hold messages of this size.
    #[test]
    fn lengths_end_where_the_standard_says() {
        let (message, hashed) = (((1 << 39) - 256) / 8, (1 << 61) - 1);
        assert_eq!(check_lengths(hashed, hashed, message), Ok(()));
        assert!(matches!(check_lengths(hashed + 1, 0, 0), Err(Error::NonceLength { .. })));
        assert!(matches!(check_lengths(12, hashed + 1, 0), Err(Error::MessageLength { .. })));
        assert!(matches!(check_lengths(12, 0, message + 1), Err(Error::MessageLength { .. })));
    }
}
