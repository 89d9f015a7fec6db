//! A key that exists only as shares.

mod compose;
mod record;
mod word;

use core::fmt;

use zeroize::ZeroizeOnDrop;

use super::WordIo;
use super::frames::Framed;
use crate::Error;
use crate::key::{self, KeyLengths};
use crate::low::memory::{Secret, scrubbed};

/// The most bytes that a [`MaskedKey`] holds.
pub(crate) const MAX_LEN: usize = 64;

const LENGTHS: KeyLengths = KeyLengths { cipher: "MaskedKey", min: 0, max: MAX_LEN, step: 1 };

/// A key, or any other secret, of up to 64 bytes that is never whole.
///
/// It is drawn with [`random`](Self::random), read with [`load`](Self::load), or unwrapped or
/// derived in [`modes::masked`](crate::modes::masked). It can key a masked cipher with the same
/// number of shares, be combined with others, be stored, and be wrapped. Nothing unmasks it. It
/// cannot be cloned, and it is wiped on drop.
///
/// With two shares the second is stored rotated, as in `Hardened`, so moving the key does not
/// bring two shares of a bit together. A cipher masks each word afresh as it reads it, but the
/// key's own shares never change: drop it once the cipher is set up.
///
/// ```
/// use aes_finalists::masking::{MaskRng, MaskedKey};
/// use aes_finalists::{BlockCipher, Serpent, serpent};
///
/// let key = MaskedKey::from_shares([&[3; 32], &[4; 32]])?;
/// let mut slot = None;
/// let cipher = serpent::Hardened::with_masked_key_in(&mut slot, &key, MaskRng::from_os()?)?;
///
/// let mut block = [1; 16];
/// cipher.encrypt(&mut block);
/// Serpent::with_key(&[3 ^ 4; 32])?.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct MaskedKey<const SHARES: usize> {
    /// The shares of each little-endian word. Those past the end are of zeros.
    words: Secret<[[u32; SHARES]; MAX_LEN / 4]>,
    len: usize,
}

impl<const SHARES: usize> MaskedKey<SHARES> {
    /// How far share 1 is rotated left.
    const ROTATION: u32 = if SHARES == 2 { Framed::ROTATION } else { 0 };

    /// Takes the key whose XOR shares these are. All but one of them should be random.
    ///
    /// Plain shares can meet on a bus while your code copies them. Those of a record cannot, so for
    /// a key at rest prefer [`store`](Self::store) and [`load`](Self::load).
    ///
    /// # Errors
    ///
    /// [`Error::UnequalKeyShares`] if their lengths differ, and [`Error::KeyLength`] if they are
    /// longer than 64 bytes.
    pub fn from_shares(shares: [&[u8]; SHARES]) -> Result<Self, Error> {
        LENGTHS.check_shares(&shares)?;
        let mut key = Self::zeros(shares[0].len());
        scrubbed(|| {
            for index in 0..key.len.div_ceil(4) {
                match shares[..] {
                    [first, second] => {
                        key.words[index].copy_from_slice(&Framed::of_key(&[first, second], index).0)
                    }
                    _ => key.words[index] = generate!(|i| key::word(shares[i], index)),
                }
            }
        });
        Ok(key.hand_over())
    }

    /// The length in bytes.
    #[must_use]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the length is zero.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A key of zeros with no masks, to be filled in place.
    #[inline(always)]
    pub(crate) fn zeros(len: usize) -> Self {
        const { assert!(SHARES >= 2, "masking needs at least two shares") };
        Self { words: Secret::new([[0; SHARES]; MAX_LEN / 4]), len }
    }

    /// The copy that a function returns. A move would leave the shares in its frame unwiped.
    #[inline(always)]
    pub(crate) fn hand_over(&self) -> Self {
        Self { words: self.words.clone(), len: self.len }
    }

    #[inline(always)]
    fn used_words(&mut self) -> &mut [[u32; SHARES]] {
        &mut self.words[..self.len.min(MAX_LEN).div_ceil(4)]
    }

    /// Word `index` under its stored masks. The key is padded with zeros.
    #[inline(always)]
    pub(crate) fn word<W: WordIo<SHARES>>(&self, index: usize) -> W {
        let mut word = W::ZERO;
        if let Some(stored) = self.words.get(index) {
            *word.stored() = *stored;
            word.stored()[1] = stored[1].rotate_right(Self::ROTATION - W::ROTATION);
        }
        word
    }

    #[inline(always)]
    pub(crate) fn set_word<W: WordIo<SHARES>>(&mut self, index: usize, mut word: W) {
        let shares = word.stored();
        shares[1] = shares[1].rotate_left(Self::ROTATION - W::ROTATION);
        self.words[index] = *shares;
    }
}

impl<const SHARES: usize> fmt::Debug for MaskedKey<SHARES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("MaskedKey");
        fields.field("shares", &SHARES).field("len", &self.len).finish_non_exhaustive()
    }
}

impl<const SHARES: usize> ZeroizeOnDrop for MaskedKey<SHARES> {}
