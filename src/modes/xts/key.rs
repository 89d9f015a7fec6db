//! XTS from one key of double length.

use core::mem;

use subtle::ConstantTimeEq;

use super::Xts;
use crate::low::compiler::apart;
use crate::low::memory::{FixedTiming, without_copies_of};
use crate::{BlockCipher, Error};

impl<C: BlockCipher> Xts<C> {
    /// Splits a key of double length, and calls `cipher` on each half: first on the data key,
    /// then on the tweak key.
    ///
    /// Equal halves weaken XTS, so this refuses them, as OpenSSL does. The comparison takes
    /// constant time. To open an old volume that has such a key, use [`new`](Self::new).
    ///
    /// ```
    /// use aes_finalists::{Error, Serpent, modes::Xts};
    ///
    /// let key: [u8; 64] = core::array::from_fn(|i| i as u8);
    /// let xts = Xts::with_key(&key, Serpent::with_key)?;
    /// xts.encrypt(0, &mut [0; 512])?;
    ///
    /// assert_eq!(Xts::with_key(&[7; 64], Serpent::with_key).unwrap_err(), Error::EqualXtsKeys);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OddXtsKey`], [`Error::EqualXtsKeys`], or whatever `cipher` returns for a half.
    pub fn with_key(
        key: &[u8],
        cipher: impl FnMut(&[u8]) -> Result<C, Error>,
    ) -> Result<Self, Error> {
        let _timing = FixedTiming::begin();
        without_copies_of::<[Self; 5], _>(inlined!(|| Self::from_halves(key, cipher)))
    }

    fn from_halves(
        key: &[u8],
        mut cipher: impl FnMut(&[u8]) -> Result<C, Error>,
    ) -> Result<Self, Error> {
        let (data_key, tweak_key) = key.split_at(key.len() / 2);
        if data_key.len() != tweak_key.len() {
            return Err(Error::OddXtsKey { given: key.len() });
        }
        // The ciphers come first, so that a wrong length is reported as that. They stay in their
        // results: in a debug build, each `?` on one would take the room of three more.
        let mut data = cipher(data_key);
        data.as_ref().map_err(|&error| error)?;
        let mut tweak = cipher(tweak_key);
        tweak.as_ref().map_err(|&error| error)?;
        if data_key.ct_eq(tweak_key).into() {
            return Err(Error::EqualXtsKeys);
        }
        apart(inlined!(|| Self::join(&mut data, &mut tweak)))
    }

    /// Takes both results, and leaves errors in their places. It is a function of its own, so that a
    /// debug build's copies are not on the stack while a key is set up.
    #[inline]
    fn join(data: &mut Result<C, Error>, tweak: &mut Result<C, Error>) -> Result<Self, Error> {
        fn take<C>(result: &mut Result<C, Error>) -> Result<C, Error> {
            mem::replace(result, Err(Error::EqualXtsKeys))
        }

        // `?`, or one match on both, would make more copies.
        match take(data) {
            Ok(data_cipher) => match take(tweak) {
                Ok(tweak_cipher) => Ok(Self { data_cipher, tweak_cipher }),
                Err(error) => Err(error),
            },
            Err(error) => Err(error),
        }
    }
}
