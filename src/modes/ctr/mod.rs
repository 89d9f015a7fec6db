//! Counter mode, from NIST SP 800-38A.

#[cfg(feature = "cipher")]
mod traits;

use core::fmt;
use core::mem::needs_drop;

use zeroize::ZeroizeOnDrop;

use super::interruption::Interruption;
use super::scratch::with_scratch;
use super::xor::{xor, xor_short};
use super::{counter, fused};
use crate::low::memory::{FixedTiming, Secret};
use crate::{BlockCipher, Sealed};

/// Counter mode: a stream cipher that can start at any byte.
///
/// The IV is the first counter block. The whole block counts up as one big-endian number, and
/// wraps, as in OpenSSL and `ctr::Ctr128BE`. Blocks may have 4 to 64 bytes.
///
/// **Never use a counter block twice under one key:** that reveals the XOR of two messages.
/// Choose each IV at random. It is treated as public. The mode does not authenticate.
///
/// With the feature `cipher` it has RustCrypto's `StreamCipher` and `StreamCipherSeek`, so it can
/// stand in for `ctr::Ctr128BE`.
///
/// A long call takes 8 KiB of stack for keystream (512 bytes in firmware), and wipes it.
///
/// ```
/// use aes_finalists::{Twofish, modes::Ctr};
///
/// let (key, iv) = ([7; 32], [1; 16]);
/// let mut ctr = Ctr::new(Twofish::with_key(&key)?, &iv);
/// let mut message = *b"only the last word is wanted";
/// ctr.apply(&mut message);
///
/// ctr.seek(22);
/// ctr.apply(&mut message[22..]);
/// assert_eq!(&message[22..], b"wanted");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Ctr<C, const BLOCK: usize = 16> {
    cipher: C,
    iv: [u8; BLOCK],
    /// The counter of the block after `keystream`.
    counter: [u8; BLOCK],
    /// The block that the last call ended in.
    keystream: Secret<[u8; BLOCK]>,
    /// How many bytes of `keystream` are spent.
    used: usize,
    interruption: Interruption,
}

impl<C: BlockCipher<BLOCK>, const BLOCK: usize> Ctr<C, BLOCK> {
    /// Starts the keystream at the counter block `iv`. The cipher may be a reference.
    #[inline]
    pub fn new(cipher: C, iv: &[u8; BLOCK]) -> Self {
        const { assert!(4 <= BLOCK && BLOCK <= 64, "Ctr takes blocks of 4 to 64 bytes") };
        // A reference leaves nothing to wipe, and a call would add a tenth to a short message.
        if needs_drop::<C>() { Self::owning(cipher, iv) } else { Self::starting(cipher, iv) }
    }

    #[inline(never)]
    fn owning(mut cipher: C, iv: &[u8; BLOCK]) -> Self {
        vacating!(|cipher| Self::starting(cipher, iv))
    }

    #[inline(always)]
    fn starting(cipher: C, iv: &[u8; BLOCK]) -> Self {
        let (keystream, interruption) = (Secret::new([0; BLOCK]), Interruption::NONE);
        Self { cipher, iv: *iv, counter: *iv, keystream, used: BLOCK, interruption }
    }

    /// Encrypts or decrypts the next bytes of the stream in place.
    ///
    /// Any split of the input gives the same result; long pieces are faster.
    ///
    /// # Panics
    ///
    /// If the cipher, or a masked cipher's generator, panicked in an earlier call. The place in the
    /// stream is then lost, until [`seek`](Self::seek) sets it.
    pub fn apply(&mut self, bytes: &mut [u8]) {
        let _timing = FixedTiming::begin();
        self.interruption.begin_call();
        let mut rest = bytes;
        if self.used < BLOCK {
            let start;
            (start, rest) = rest.split_at_mut(rest.len().min(BLOCK - self.used));
            self.spend_keystream(start);
        }
        if let Some(keys) = self.cipher.aes_round_keys(Sealed(())) {
            let blocks;
            (blocks, rest) = rest.as_chunks_mut();
            counter::in_runs(&mut self.counter, blocks, |first, run| {
                // Only a cipher with 16-byte blocks has such keys.
                let run = run.as_flattened_mut().as_chunks_mut().0;
                fused::ctr(&keys, &first.as_chunks().0[0], 0, run);
            });
        }
        if rest.len() > BLOCK {
            with_scratch(rest.len().next_multiple_of(BLOCK), &mut |scratch| {
                let (keystream, _) = scratch.as_chunks_mut();
                for piece in rest.chunks_mut(keystream.len() * BLOCK) {
                    self.apply_batch(piece, keystream);
                }
            });
        } else if !rest.is_empty() {
            self.next_block();
            self.spend_keystream(rest);
        }
        self.interruption.end_call();
    }

    /// Moves to `byte_offset` bytes from the start of the stream, forwards or backwards.
    pub fn seek(&mut self, byte_offset: u64) {
        self.seek_block((byte_offset / BLOCK as u64).into(), (byte_offset % BLOCK as u64) as usize);
    }

    /// How many blocks of keystream lie before the next one, and how many bytes of the last of
    /// them are unspent. The count wraps with the counter.
    #[cfg(feature = "cipher")]
    fn progress(&self) -> (u128, usize) {
        self.interruption.refuse();
        let low = |block: &[u8]| block.iter().fold(0, |sum, &byte| sum << 8 | u128::from(byte));
        (low(&self.counter).wrapping_sub(low(&self.iv)) & Self::LAST_BLOCK, BLOCK - self.used)
    }

    /// The number of the last block before the keystream repeats, as far as a `u128` reaches.
    #[cfg(feature = "cipher")]
    const LAST_BLOCK: u128 = u128::MAX >> (8 * 16usize.saturating_sub(BLOCK));

    fn seek_block(&mut self, block: u128, within_block: usize) {
        let _timing = FixedTiming::begin();
        self.interruption = Interruption::NONE;
        self.interruption.begin_call();
        self.counter = self.iv;
        counter::add(&mut self.counter, block as u64);
        counter::add(&mut self.counter[..BLOCK.saturating_sub(8)], (block >> 64) as u64);
        self.used = BLOCK;
        if within_block > 0 {
            self.next_block();
            self.used = within_block;
        }
        self.interruption.end_call();
    }

    fn next_block(&mut self) {
        *self.keystream = self.counter;
        self.cipher.encrypt(&mut self.keystream);
        counter::add(&mut self.counter, 1);
        self.used = 0;
    }

    fn spend_keystream(&mut self, bytes: &mut [u8]) {
        xor_short(bytes, &self.keystream[self.used..]);
        self.used += bytes.len();
    }

    /// A partial last block joins the batch, and what is left of its keystream is kept.
    fn apply_batch(&mut self, bytes: &mut [u8], scratch: &mut [[u8; BLOCK]]) {
        let keystream = &mut scratch[..bytes.len().div_ceil(BLOCK)];
        counter::in_runs(&mut self.counter, keystream, counter::count);
        self.cipher.encrypt_batch(keystream);
        xor(bytes, keystream.as_flattened());
        if let Some(partial) = keystream.get(bytes.len() / BLOCK) {
            *self.keystream = *partial;
            self.used = bytes.len() % BLOCK;
        }
    }
}

impl<C, const BLOCK: usize> fmt::Debug for Ctr<C, BLOCK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ctr").finish_non_exhaustive()
    }
}

impl<C: ZeroizeOnDrop, const BLOCK: usize> ZeroizeOnDrop for Ctr<C, BLOCK> {}
