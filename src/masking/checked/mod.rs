//! A masked cipher that computes everything twice.

#[cfg(test)]
mod tests;
mod twice;
mod vector;

use core::cell::RefMut;
use core::{fmt, slice};

use zeroize::ZeroizeOnDrop;

use super::{CallerBlock, Keyed, MaskedCipher, MaskedKey, Parts, WordCipher};
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::{BlockCipher, Error};
pub(crate) use twice::Twice;

/// A masked type that releases no result of a glitch: it computes each block twice, and compares.
///
/// Masking does nothing against faults, and a few faulty ciphertexts give a key away. This type
/// expands the key twice, takes each block through both schedules under different masks, and
/// compares the results on shares. It takes twice the subkeys' memory and a little over twice the
/// cycles of `C`, and resists the leakage that `C` resists.
///
/// `C` is any masked type with 16-byte blocks. This has the same constructors and methods, and is a
/// [`MaskedCipher`] for [`modes::masked`](crate::modes::masked). Under it those modes also repeat a
/// tag's last block before they accept it.
///
/// ```
/// use aes_finalists::masking::{Checked, MaskRng, MaskedKey};
/// use aes_finalists::{BlockCipher, rijndael};
///
/// let key = MaskedKey::from_shares([&[3; 16], &[4; 16]])?;
/// let cipher = Checked::<rijndael::Hardened>::with_masked_key(&key, MaskRng::from_os()?)?;
/// let mut block = *b"sixteen bytes in";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// It is made for one fault, and was tested in simulation only. It cannot tell that a key or a
/// block was damaged before it got them, or a result after the comparison.
///
/// # Panics
///
/// If the two results differ, it wipes them and both schedules, leaves the caller's block as it
/// was, and panics. Let the panic handler reset the device. If the panic is caught, every later
/// call panics too.
#[expect(private_bounds, reason = "every masked type has these parts")]
pub struct Checked<C: Parts>(Keyed<Twice<C::Scheme>, C::Rng>);

#[expect(private_bounds, reason = "the number of shares is one of those parts")]
impl<C, const SHARES: usize> Checked<C>
where
    C: Parts<Shares = [(); SHARES]> + MaskedCipher<SHARES>,
{
    /// Masks `key`, which is in the clear until then, and runs the masked key schedule twice.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if the cipher has no such key.
    pub fn with_key(key: &[u8], rng: C::Generator) -> Result<Self, Error> {
        Keyed::with_key::<SHARES, _>(key, rng, Self)
    }

    /// The same for the key whose XOR shares these are.
    ///
    /// # Errors
    ///
    /// [`Error::UnequalKeyShares`] if their lengths differ, and [`Error::KeyLength`] if the cipher
    /// has no such key.
    pub fn with_key_shares(key: [&[u8]; SHARES], rng: C::Generator) -> Result<Self, Error> {
        Keyed::with_key_shares(key, rng, Self)
    }

    /// The same for a key that is never whole.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if the cipher has no such key.
    pub fn with_masked_key(key: &MaskedKey<SHARES>, rng: C::Generator) -> Result<Self, Error> {
        Keyed::with_masked_key(key, rng, Self)
    }

    /// [`with_masked_key`](Self::with_masked_key) for a small stack: it drops what `slot` holds and
    /// runs the key schedules there. If `rng` panics, the slot is left empty.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if the cipher has no such key. The slot is then as it was.
    pub fn with_masked_key_in<'s>(
        slot: &'s mut Option<Self>,
        key: &MaskedKey<SHARES>,
        rng: C::Generator,
    ) -> Result<&'s mut Self, Error> {
        Keyed::with_masked_key_in(slot, key, rng, Self, |it| &mut it.0)
    }

    /// Encrypts a block that is held as XOR shares, without ever unmasking it.
    pub fn encrypt_shares(&self, shares: &mut [[u8; 16]; SHARES]) {
        self.0.crypt::<Encrypt, 16, SHARES>(slice::from_mut(shares));
    }

    /// Decrypts a block that is held as XOR shares, without ever unmasking it.
    pub fn decrypt_shares(&self, shares: &mut [[u8; 16]; SHARES]) {
        self.0.crypt::<Decrypt, 16, SHARES>(slice::from_mut(shares));
    }

    /// [`encrypt_shares`](Self::encrypt_shares) for any number of independent blocks.
    pub fn encrypt_shares_batch(&self, blocks: &mut [[[u8; 16]; SHARES]]) {
        C::crypt_batch_twice::<Encrypt>(&self.0, blocks);
    }

    /// [`decrypt_shares`](Self::decrypt_shares) for any number of independent blocks.
    pub fn decrypt_shares_batch(&self, blocks: &mut [[[u8; 16]; SHARES]]) {
        C::crypt_batch_twice::<Decrypt>(&self.0, blocks);
    }
}

/// `aes_round_keys` keeps its default, so no fused mode goes around the check.
impl<C, const SHARES: usize> BlockCipher for Checked<C>
where
    C: Parts<Shares = [(); SHARES]> + MaskedCipher<SHARES>,
{
    fn encrypt(&self, block: &mut [u8; 16]) {
        self.0.crypt::<Encrypt, 16, SHARES>(slice::from_mut(block));
    }

    fn decrypt(&self, block: &mut [u8; 16]) {
        self.0.crypt::<Decrypt, 16, SHARES>(slice::from_mut(block));
    }

    fn encrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        C::crypt_batch_twice::<Encrypt>(&self.0, blocks);
    }

    fn decrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        C::crypt_batch_twice::<Decrypt>(&self.0, blocks);
    }
}

impl<C: MaskedCipher<SHARES>, const SHARES: usize> MaskedCipher<SHARES> for Checked<C> {
    type Generator = C::Generator;

    #[inline(always)]
    fn with_key(key: &[u8], rng: C::Generator) -> Result<Self, Error> {
        Self::with_key(key, rng)
    }

    #[inline(always)]
    fn with_key_shares(key: [&[u8]; SHARES], rng: C::Generator) -> Result<Self, Error> {
        Self::with_key_shares(key, rng)
    }

    #[inline(always)]
    fn with_masked_key(key: &MaskedKey<SHARES>, rng: C::Generator) -> Result<Self, Error> {
        Self::with_masked_key(key, rng)
    }

    #[inline(always)]
    fn with_masked_key_in<'s>(
        slot: &'s mut Option<Self>,
        key: &MaskedKey<SHARES>,
        rng: C::Generator,
    ) -> Result<&'s mut Self, Error> {
        Self::with_masked_key_in(slot, key, rng)
    }

    #[inline(always)]
    fn encrypt_shares(&self, shares: &mut [[u8; 16]; SHARES]) {
        Self::encrypt_shares(self, shares);
    }

    #[inline(always)]
    fn decrypt_shares(&self, shares: &mut [[u8; 16]; SHARES]) {
        Self::decrypt_shares(self, shares);
    }

    #[inline(always)]
    fn encrypt_shares_batch(&self, blocks: &mut [[[u8; 16]; SHARES]]) {
        Self::encrypt_shares_batch(self, blocks);
    }

    #[inline(always)]
    fn decrypt_shares_batch(&self, blocks: &mut [[[u8; 16]; SHARES]]) {
        Self::decrypt_shares_batch(self, blocks);
    }
}

impl<C: Parts> Parts for Checked<C> {
    type Shares = C::Shares;
    type Scheme = Twice<C::Scheme>;
    type Rng = C::Rng;

    const IS_CHECKED: bool = true;
}

impl<C: MaskedCipher<SHARES>, const SHARES: usize> WordCipher<SHARES> for Checked<C> {
    type Word = C::Word;

    #[inline(always)]
    fn crypt_words<D: Direction>(&self, words: &mut [C::Word]) {
        self.0.crypt_words::<D, SHARES>(words);
    }

    #[inline(always)]
    fn rng(&self) -> RefMut<'_, C::Rng> {
        self.0.rng()
    }

    #[inline(always)]
    fn crypt_batch_twice<D: Direction>(
        twice: &Keyed<Twice<Self::Scheme>, C::Rng>,
        blocks: &mut [impl CallerBlock<16, SHARES>],
    ) {
        twice.crypt::<D, 16, SHARES>(blocks);
    }
}

impl<C: Parts<Shares = [(); SHARES]>, const SHARES: usize> fmt::Debug for Checked<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checked").field("shares", &SHARES).finish_non_exhaustive()
    }
}

impl<C: Parts + ZeroizeOnDrop> ZeroizeOnDrop for Checked<C> {}
