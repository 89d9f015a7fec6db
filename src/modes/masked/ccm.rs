//! CCM, as in NIST SP 800-38C.

use core::fmt;

use super::bytes::{BLOCK, add_bytes, release, truncate};
use super::chain::Chain;
use crate::Error;
use crate::direction::Encrypt;
use crate::low::memory::{FixedTiming, Secret};
use crate::masking::{MaskedCipher, MaskedWord, Verdict};

const MODE: &str = "CCM";

/// CCM (NIST SP 800-38C, RFC 3610), with its keystream and chaining value on shares.
///
/// **A nonce must never repeat under one key.** It has 7 to 13 bytes, and the message's length
/// must fit in the `15 - nonce.len()` bytes that it leaves: a 13-byte nonce allows 65,535 bytes.
/// A tag has 4 to 16 bytes in steps of 2; SP 800-38C advises 8 or more.
///
/// [`open`](Self::open) checks the tag before it unmasks any plaintext, so it computes the
/// keystream twice. For a message that does not fit in memory, see [`Cmac`](super::Cmac).
///
/// The [module's guide](super) has an example.
pub struct Ccm<'c, C, const SHARES: usize>(&'c C);

impl<'c, C: MaskedCipher<SHARES>, const SHARES: usize> Ccm<'c, C, SHARES> {
    /// Borrows the cipher.
    pub fn new(cipher: &'c C) -> Self {
        Self(cipher)
    }

    /// Encrypts `bytes` in place, and fills `tag`, which also covers `aad`.
    ///
    /// # Errors
    ///
    /// [`Error::NonceLength`], [`Error::TagLength`] or [`Error::MessageLength`]. Then `bytes` and
    /// `tag` are as they were.
    pub fn seal(
        &self,
        nonce: &[u8],
        aad: &[u8],
        bytes: &mut [u8],
        tag: &mut [u8],
    ) -> Result<(), Error> {
        let format = Format::new(nonce, bytes.len(), tag.len())?;
        let _timing = FixedTiming::begin();
        let mut pair = Secret::new([[C::Word::ZERO; 4]; 2]);
        self.absorb_header(&mut pair[0], &format, aad);
        for (index, piece) in bytes.chunks_mut(BLOCK).enumerate() {
            let [mac, keystream] = self.advance(&mut pair, &format, index + 1);
            add_bytes(mac, 0, piece);
            add_bytes(keystream, 0, piece);
            release(keystream, piece, &mut *self.0.rng());
        }
        let words = self.tag(&mut pair, &format);
        release(words, tag, &mut *self.0.rng());
        Ok(())
    }

    /// Checks `tag`, and only then decrypts `bytes` in place.
    ///
    /// Fix the tag's length in your format. Do not let the sender choose it.
    ///
    /// # Errors
    ///
    /// [`Error::Authentication`] if the tag is wrong, and those of [`seal`](Self::seal). Then
    /// `bytes` is still the ciphertext.
    #[inline(always)]
    pub fn open(
        &self,
        nonce: &[u8],
        aad: &[u8],
        bytes: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        let format = Format::new(nonce, bytes.len(), tag.len())?;
        let _timing = FixedTiming::begin();
        self.check(&format, aad, bytes, tag).or(Error::Authentication)?;
        self.decrypt(&format, bytes);
        Ok(())
    }

    #[inline(never)]
    fn check(&self, format: &Format, aad: &[u8], bytes: &[u8], tag: &[u8]) -> Verdict {
        let mut pair = Secret::new([[C::Word::ZERO; 4]; 2]);
        self.absorb_header(&mut pair[0], format, aad);
        for (index, piece) in bytes.chunks(BLOCK).enumerate() {
            let [mac, plaintext] = self.advance(&mut pair, format, index + 1);
            add_bytes(plaintext, 0, piece);
            for ((sum, &word), bytes) in mac.iter_mut().zip(&*plaintext).zip(piece.chunks(4)) {
                *sum = *sum ^ truncate(word, bytes.len());
            }
        }
        if !C::IS_CHECKED {
            let words = self.tag(&mut pair, format);
            return Verdict::of_match(words, tag, &mut *self.0.rng());
        }
        let pending = (!aad.is_empty() || !bytes.is_empty()).then_some(&pair[0]);
        Verdict::of_last_step::<C>(|| self.compare_last(pending, format, tag))
    }

    /// Takes the MAC's pending block, unless that is the first. A bit or two set that one apart from
    /// the counter block, and if both were equal the tag would be zeros, so it is made and
    /// tested anew.
    #[inline(never)]
    fn compare_last(&self, pending: Option<&[C::Word; 4]>, format: &Format, tag: &[u8]) -> Verdict {
        let mut pair = Secret::new([[C::Word::ZERO; 4]; 2]);
        match pending {
            Some(block) => pair[0] = *block,
            None if format.first_block(false) == format.block(0, 0) => return Verdict::REFUSED,
            None => self.absorb_header(&mut pair[0], format, &[]),
        }
        let words = self.tag(&mut pair, format);
        Verdict::of_match(words, tag, &mut *self.0.rng())
    }

    #[inline(never)]
    fn decrypt(&self, format: &Format, bytes: &mut [u8]) {
        let mut pair = Secret::new([[C::Word::ZERO; 4]; 2]);
        for (index, piece) in bytes.chunks_mut(2 * BLOCK).enumerate() {
            let blocks = &mut pair[..piece.len().div_ceil(BLOCK)];
            for (counter, block) in (2 * index + 1..).zip(&mut *blocks) {
                format.set_counter(block, counter);
            }
            let words = blocks.as_flattened_mut();
            self.0.crypt_words::<Encrypt>(words);
            add_bytes(words, 0, piece);
            release(words, piece, &mut *self.0.rng());
        }
    }

    /// Runs the MAC over the first block and `aad`, up to the encryption of their last block.
    #[inline(never)]
    fn absorb_header(&self, mac: &mut [C::Word; 4], format: &Format, aad: &[u8]) {
        let mut chain = Chain::new(self.0);
        chain.absorb(&format.first_block(!aad.is_empty()));
        let len = aad.len() as u64;
        let (marker, width): (&[u8], _) = match len {
            0 => (&[], 0),
            1..0xff00 => (&[], 2),
            0xff00..=0xffff_ffff => (&[0xff, 0xfe], 4),
            _ => (&[0xff, 0xff], 8),
        };
        for part in [marker, &len.to_be_bytes()[8 - width..], aad] {
            chain.absorb(part);
        }
        *mac = *chain.value;
    }

    /// Encrypts the MAC's pending block together with a counter block. Rijndael's circuit takes
    /// two blocks for the price of one.
    #[inline(never)]
    fn advance<'p>(
        &self,
        pair: &'p mut [[C::Word; 4]; 2],
        format: &Format,
        counter: usize,
    ) -> &'p mut [[C::Word; 4]; 2] {
        format.set_counter(&mut pair[1], counter);
        self.0.crypt_words::<Encrypt>(pair.as_flattened_mut());
        pair
    }

    fn tag<'p>(&self, pair: &'p mut [[C::Word; 4]; 2], format: &Format) -> &'p [C::Word; 4] {
        let [mac, keystream] = self.advance(pair, format, 0);
        for (word, &key) in mac.iter_mut().zip(&*keystream) {
            *word = *word ^ key;
        }
        mac
    }
}

// Deriving these would ask the same of the cipher.
impl<C, const SHARES: usize> Copy for Ccm<'_, C, SHARES> {}

impl<C, const SHARES: usize> Clone for Ccm<'_, C, SHARES> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C, const SHARES: usize> fmt::Debug for Ccm<'_, C, SHARES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ccm").finish_non_exhaustive()
    }
}

/// The public blocks of a message whose lengths are legal (SP 800-38C, appendix A).
struct Format<'n> {
    nonce: &'n [u8],
    message_len: usize,
    tag_len: usize,
}

impl<'n> Format<'n> {
    fn new(nonce: &'n [u8], message_len: usize, tag_len: usize) -> Result<Self, Error> {
        if !(7..=13).contains(&nonce.len()) {
            return Err(Error::NonceLength { mode: MODE, given: nonce.len(), min: 7, max: 13 });
        }
        if !(4..=BLOCK).contains(&tag_len) || !tag_len.is_multiple_of(2) {
            return Err(Error::TagLength {
                mode: MODE,
                given: tag_len,
                min: 4,
                max: BLOCK,
                step: 2,
            });
        }
        let max = u64::MAX >> (8 * (nonce.len() - 7));
        if message_len as u64 > max {
            return Err(Error::MessageLength { mode: MODE, given: message_len, max });
        }
        Ok(Self { nonce, message_len, tag_len })
    }

    fn first_block(&self, has_aad: bool) -> [u8; BLOCK] {
        self.block(u8::from(has_aad) << 6 | (self.tag_len as u8 / 2 - 1) << 3, self.message_len)
    }

    fn set_counter<W: MaskedWord>(&self, words: &mut [W; 4], counter: usize) {
        *words = [W::ZERO; 4];
        add_bytes(words, 0, &self.block(0, counter));
    }

    /// The flags with the width of `number` less one, then the nonce, then `number`.
    fn block(&self, flags: u8, number: usize) -> [u8; BLOCK] {
        let mut block = (number as u128).to_be_bytes();
        block[0] = flags | (14 - self.nonce.len() as u8);
        block[1..].iter_mut().zip(self.nonce).for_each(|(byte, &nonce)| *byte = nonce);
        block
    }
}
