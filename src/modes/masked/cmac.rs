//! CMAC, as in NIST SP 800-38B.

use core::fmt;

use rand_core::CryptoRng;
use zeroize::ZeroizeOnDrop;

use super::bytes::{BLOCK, release};
use super::chain::Chain;
use crate::Error;
use crate::direction::Encrypt;
use crate::low::memory::{FixedTiming, Secret, scrubbed};
use crate::masking::{MaskedCipher, MaskedKey, MaskedWord, Verdict};

/// SP 800-38B advises against tags of under 64 bits.
const MIN_TAG_LEN: usize = 8;
/// LoRaWAN's.
const MIN_TRUNCATED_LEN: usize = 4;

/// CMAC (NIST SP 800-38B, RFC 4493), with its subkeys and chaining value on shares.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::modes::masked::Cmac;
/// use aes_finalists::rijndael::Hardened;
///
/// let cipher = Hardened::with_key_shares([&[3; 16], &[4; 16]], MaskRng::from_os()?)?;
/// let mut mac = Cmac::new(&cipher);
/// mac.update(b"an image");
/// let tag = mac.finish();
///
/// let mut mac = Cmac::new(&cipher);
/// mac.update(b"an ");
/// mac.update(b"image");
/// mac.verify(&tag)?;
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// # Panics
///
/// If the generator panics during an update, part of the message is lost. Every later call on this
/// value then panics too. The cipher stays sound, so start the message again.
#[must_use = "nothing is checked until `verify` is called"]
pub struct Cmac<'c, C: MaskedCipher<SHARES>, const SHARES: usize> {
    chain: Chain<'c, C, SHARES>,
    /// Set during an update. It stays set if the generator panics there.
    is_torn: bool,
}

impl<'c, C: MaskedCipher<SHARES>, const SHARES: usize> Cmac<'c, C, SHARES> {
    /// Starts a message.
    pub fn new(cipher: &'c C) -> Self {
        Self { chain: Chain::new(cipher), is_torn: false }
    }

    /// Adds the next bytes. Any split of the message gives the same tag.
    pub fn update(&mut self, bytes: &[u8]) {
        let _timing = FixedTiming::begin();
        self.begin_step().absorb(bytes);
        self.is_torn = false;
    }

    /// Adds the bytes of `key` without unmasking them. It mixes freely with [`update`](Self::update).
    pub fn update_key(&mut self, key: &MaskedKey<SHARES>) {
        scrubbed(|| self.begin_step().absorb_key(key));
        self.is_torn = false;
    }

    /// Keeps the tag on shares, as a key of 16 bytes.
    ///
    /// Whoever can get the tag of the same message, under the same key, has this key too.
    #[must_use]
    pub fn finish_key(mut self) -> MaskedKey<SHARES> {
        let mut key = MaskedKey::zeros(BLOCK);
        self.finish_into(&mut key, 0);
        key.hand_over()
    }

    /// Unmasks the tag, to be sent.
    ///
    /// To check a tag, use [`verify`](Self::verify): whoever learns the right tag of a message
    /// can forge that message.
    #[must_use]
    pub fn finish(mut self) -> [u8; 16] {
        let _timing = FixedTiming::begin();
        let (cipher, mut tag) = (self.chain.cipher, [0; BLOCK]);
        let words = self.tag();
        release(words, &mut tag, &mut *cipher.rng());
        tag
    }

    /// Checks a tag, or its first 8 bytes or more, and unmasks only the verdict.
    ///
    /// Fix the tag's length in your format. Do not let the sender choose it.
    /// [`verify_truncated`](Self::verify_truncated) fixes it in the type, and takes shorter tags.
    ///
    /// # Errors
    ///
    /// [`Error::TagLength`] unless `tag` has 8 to 16 bytes, and [`Error::Authentication`] if it is
    /// wrong.
    #[inline(always)]
    pub fn verify(self, tag: &[u8]) -> Result<(), Error> {
        let (given, min, max) = (tag.len(), MIN_TAG_LEN, BLOCK);
        if !(min..=max).contains(&given) {
            return Err(Error::TagLength { mode: "CMAC", given, min, max, step: 1 });
        }
        self.verdict(tag).or(Error::Authentication)
    }

    /// Checks the first `N` bytes of a tag, for `N` from 4 to 16, and unmasks only the verdict.
    ///
    /// A guess is right once in 2^(8 `N`) tries. Under 8 bytes, the protocol or the speed of the
    /// link must limit the tries. Any other `N` does not compile:
    ///
    /// ```compile_fail,E0080
    /// # use aes_finalists::{masking::MaskRng, modes::masked::Cmac, rijndael::Hardened};
    /// # let cipher = Hardened::with_key(&[0; 16], MaskRng::from_os().unwrap()).unwrap();
    /// let verdict = Cmac::new(&cipher).verify_truncated::<3>(&[0; 3]);
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Authentication`] if `tag` is wrong.
    #[inline(always)]
    pub fn verify_truncated<const N: usize>(self, tag: &[u8; N]) -> Result<(), Error> {
        const { assert!(MIN_TRUNCATED_LEN <= N && N <= BLOCK, "a CMAC tag has 4 to 16 bytes") };
        self.verdict(tag).or(Error::Authentication)
    }

    #[inline(never)]
    fn verdict(mut self, tag: &[u8]) -> Verdict {
        let _timing = FixedTiming::begin();
        self.add_subkey();
        Verdict::of_last_step::<C>(|| self.compare_last(tag))
    }

    #[inline(never)]
    fn compare_last(&self, tag: &[u8]) -> Verdict {
        let mut words = self.chain.value.clone();
        self.chain.cipher.crypt_words::<Encrypt>(&mut *words);
        Verdict::of_match(&*words, tag, &mut *self.chain.cipher.rng())
    }

    /// Ends the message, and makes its tag block number `block` of `key`.
    #[inline(always)]
    pub(super) fn finish_into(&mut self, key: &mut MaskedKey<SHARES>, block: usize) {
        scrubbed(|| {
            (4 * block..).zip(self.tag()).for_each(|(index, &word)| key.set_word(index, word));
        });
    }

    fn begin_step(&mut self) -> &mut Chain<'c, C, SHARES> {
        assert!(!self.is_torn, "this CMAC lost part of its message when the generator panicked");
        self.is_torn = true;
        &mut self.chain
    }

    /// Ends the message, and returns its tag on shares.
    fn tag(&mut self) -> &[C::Word; 4] {
        self.add_subkey();
        self.chain.encrypt();
        &self.chain.value
    }

    /// Ends the message, up to the encryption of its last block.
    #[inline(never)]
    fn add_subkey(&mut self) {
        let chain = self.begin_step();
        let mut subkey = Secret::new([C::Word::ZERO; 4]);
        chain.cipher.crypt_words::<Encrypt>(&mut *subkey);
        double(&mut subkey, &mut *chain.cipher.rng());
        if chain.filled < BLOCK {
            chain.absorb(&[0x80]);
            double(&mut subkey, &mut *chain.cipher.rng());
        }
        for (word, &key) in chain.value.iter_mut().zip(&*subkey) {
            *word = *word ^ key;
        }
    }
}

/// Multiplies a big-endian block by x, modulo x¹²⁸ + x⁷ + x² + x + 1.
///
/// Bits are only ever moved, and no two moves of one bit are a frame apart. In particular the bit
/// that falls off is never spread over a word to select the constant.
#[inline(never)]
fn double<W: MaskedWord>(block: &mut [W; 4], rng: &mut impl CryptoRng) {
    // The top bit of a byte becomes the low bit of the byte before it.
    const CARRY: u32 = 15;
    let mut incoming = block[0] & 0x80;
    // `incoming` gives the last byte its low bit, and this the other bits of 0x87.
    let mut reduction = incoming.rotl(18) ^ incoming.rotl(19) ^ incoming.rotl(24);
    for word in block.iter_mut().rev() {
        let carries = ((*word & 0x8080_8000) ^ incoming).rotr(CARRY);
        incoming = *word & 0x80;
        *word = ((*word & 0x7f7f_7f7f).rotl(1) ^ carries ^ reduction).refresh(rng);
        reduction = W::ZERO;
    }
}

impl<C: MaskedCipher<SHARES>, const SHARES: usize> fmt::Debug for Cmac<'_, C, SHARES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cmac").finish_non_exhaustive()
    }
}

impl<C: MaskedCipher<SHARES>, const SHARES: usize> ZeroizeOnDrop for Cmac<'_, C, SHARES> {}
