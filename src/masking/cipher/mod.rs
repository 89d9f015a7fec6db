//! What every masked cipher offers: to its users, and to the modes on shares.

pub(super) mod keyed;

use core::cell::RefMut;

use rand_core::CryptoRng;

use super::{CallerBlock, Keyed, MaskedKey, Scheme, Twice, WordIo};
use crate::direction::Direction;
use crate::{BlockCipher, Error};

/// A masked type of this crate, for code that is generic over them, as
/// [`modes::masked`](crate::modes::masked) is. No other type can implement this.
///
/// Each type has these functions as its own too, so a program that names one needs no import.
///
/// ```
/// use aes_finalists::masking::{MaskRng, MaskedCipher};
/// use aes_finalists::{Error, serpent};
///
/// fn check_value<C: MaskedCipher<3, Generator = MaskRng>>(key: [&[u8]; 3]) -> Result<[u8; 16], Error> {
///     let mut block = [0; 16];
///     C::with_key_shares(key, MaskRng::from_os()?)?.encrypt(&mut block);
///     Ok(block)
/// }
///
/// let value = check_value::<serpent::Masked<3>>([&[1; 16], &[2; 16], &[4; 16]])?;
/// assert_eq!(value, check_value::<serpent::Masked<3>>([&[7; 16], &[9; 16], &[9; 16]])?);
/// # Ok::<(), Error>(())
/// ```
#[expect(private_bounds, reason = "the words of a sharing are safe only inside this crate")]
pub trait MaskedCipher<const SHARES: usize, const BLOCK: usize = 16>:
    BlockCipher<BLOCK>
    + WordCipher<SHARES, Rng = <Self as MaskedCipher<SHARES, BLOCK>>::Generator>
    + Sized
{
    /// The source of its masks.
    type Generator: CryptoRng;

    /// Masks `key`, which is in the clear until then, and runs the masked key schedule.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if the cipher has no such key.
    fn with_key(key: &[u8], rng: Self::Generator) -> Result<Self, Error>;

    /// Runs the masked key schedule on the key whose XOR shares these are.
    ///
    /// # Errors
    ///
    /// [`Error::UnequalKeyShares`] if their lengths differ, and [`Error::KeyLength`] if the cipher
    /// has no such key.
    fn with_key_shares(key: [&[u8]; SHARES], rng: Self::Generator) -> Result<Self, Error>;

    /// Runs the masked key schedule on a key that is never whole.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if the cipher has no such key.
    fn with_masked_key(key: &MaskedKey<SHARES>, rng: Self::Generator) -> Result<Self, Error>;

    /// [`with_masked_key`](Self::with_masked_key) for a small stack: it drops what `slot` holds and
    /// runs the key schedule there. If `rng` panics, the slot is left empty.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if the cipher has no such key. The slot is then as it was.
    fn with_masked_key_in<'s>(
        slot: &'s mut Option<Self>,
        key: &MaskedKey<SHARES>,
        rng: Self::Generator,
    ) -> Result<&'s mut Self, Error>;

    /// Encrypts a block that is held as XOR shares, without ever unmasking it.
    fn encrypt_shares(&self, shares: &mut [[u8; BLOCK]; SHARES]);

    /// Decrypts a block that is held as XOR shares, without ever unmasking it.
    fn decrypt_shares(&self, shares: &mut [[u8; BLOCK]; SHARES]);

    /// [`encrypt_shares`](Self::encrypt_shares) for any number of independent blocks.
    fn encrypt_shares_batch(&self, blocks: &mut [[[u8; BLOCK]; SHARES]]);

    /// [`decrypt_shares`](Self::decrypt_shares) for any number of independent blocks.
    fn decrypt_shares_batch(&self, blocks: &mut [[[u8; BLOCK]; SHARES]]);
}

/// What a masked type is made of. Its number of shares is no parameter here, so that `Checked`
/// needs none.
pub(crate) trait Parts {
    /// `[(); SHARES]`.
    type Shares;
    /// Its subkeys and rounds, without the generator.
    type Scheme: Copy;
    type Rng: CryptoRng;

    /// Whether it computes twice, so that the modes should repeat their last step too.
    const IS_CHECKED: bool = false;
}

/// A cipher's rounds on its own kind of shared word, and its generator.
pub(crate) trait WordCipher<const SHARES: usize>:
    Parts<Shares = [(); SHARES], Scheme: Scheme<SHARES, Word = <Self as WordCipher<SHARES>>::Word>>
{
    type Word: WordIo<SHARES>;

    /// Takes the little-endian words of one or two blocks through the rounds. They may come with
    /// any masks or none, and they leave with fresh ones.
    fn crypt_words<D: Direction>(&self, words: &mut [Self::Word]);

    /// The cipher cannot run until this is dropped.
    fn rng(&self) -> RefMut<'_, Self::Rng>;

    /// A batch of `Checked<Self>`, on vectors if this type's own batches are.
    fn crypt_batch_twice<D: Direction>(
        twice: &Keyed<Twice<Self::Scheme>, Self::Rng>,
        blocks: &mut [impl CallerBlock<16, SHARES>],
    );
}
