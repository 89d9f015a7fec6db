//! Making keys, and putting them together.
//!
//! Joining needs no generator. Each step is one linear map, applied to every share alike, so a bit
//! that depends on the secrets depends on their masks in the same way.

use rand_core::CryptoRng;

use super::{LENGTHS, MaskedKey, word};
use crate::Error;
use crate::key::{self, KeyLengths};
use crate::low::memory::{FixedTiming, scrubbed};
use crate::masking::MaskRng;

impl<const SHARES: usize> MaskedKey<SHARES> {
    /// Draws a new key of `len` bytes, share by share.
    ///
    /// Whoever knows the seed of `rng` can draw the key again. A [`MaskRng`] then moves on to a new
    /// state, so that it keeps no trace of the key; another generator may keep one.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if `len` is over 64.
    pub fn random(len: usize, rng: &mut impl CryptoRng) -> Result<Self, Error> {
        LENGTHS.check_len(len)?;
        let mut key = Self::zeros(len);
        scrubbed(|| {
            for share in key.used_words().as_flattened_mut() {
                *share = rng.next_u32();
            }
            key.truncate(len);
            MaskRng::forget_if_ours(rng);
        });
        Ok(key.hand_over())
    }

    /// Splits a public value into shares, so that it can be combined with secrets.
    ///
    /// `bytes` are handled in the clear. Do this to a secret only where nobody is measuring.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if there are more than 64 bytes.
    pub fn mask(bytes: &[u8], rng: &mut impl CryptoRng) -> Result<Self, Error> {
        LENGTHS.check(bytes)?;
        let mut key = Self::zeros(bytes.len());
        scrubbed(|| {
            for (index, place) in key.used_words().iter_mut().enumerate() {
                let bare = generate!(|i| if i == 0 { key::word(bytes, index) } else { 0 });
                *place = word::refresh(bare, rng);
            }
        });
        Ok(key.hand_over())
    }

    /// XORs `other` into this key.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the lengths are equal. The key is then as it was.
    pub fn xor(&mut self, other: &Self) -> Result<(), Error> {
        let (min, max) = (self.len, self.len);
        KeyLengths { cipher: "XOR with this key", min, max, step: 1 }.check_len(other.len)?;
        scrubbed(|| {
            for (place, &other) in self.used_words().iter_mut().zip(&*other.words) {
                *place = word::xor(*place, other);
            }
        });
        Ok(())
    }

    /// Puts the bytes of `other` after those of this key.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if they have more than 64 together. The key is then as it was.
    pub fn append(&mut self, other: &Self) -> Result<(), Error> {
        LENGTHS.check_len(self.len + other.len)?;
        let (whole_words, offset) = (self.len / 4, self.len % 4);
        // After the rotation, these bytes belong in the same word and the others in the next.
        let staying = u32::MAX << (8 * offset);
        scrubbed(|| {
            let mut carried = [0; SHARES];
            for (place, &next) in self.words.iter_mut().skip(whole_words).zip(&*other.words) {
                let next = word::rotate_bytes(next, offset);
                *place = word::xor(word::xor(*place, carried), word::keep(next, staying));
                carried = word::keep(next, !staying);
            }
        });
        self.len += other.len;
        Ok(())
    }

    /// Keeps the first `len` bytes and wipes the others. A shorter key stays as it is.
    pub fn truncate(&mut self, len: usize) {
        let _timing = FixedTiming::begin();
        self.len = self.len.min(len);
        let mut kept = !(u32::MAX << (8 * (self.len % 4)));
        for place in self.words.iter_mut().skip(self.len / 4) {
            *place = word::keep(*place, kept);
            kept = 0;
        }
    }
}
