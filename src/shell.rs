//! The one way to declare a public cipher type.
//!
//! A macro, because `with_key` and its relatives are inherent methods, and because RustCrypto's
//! traits cannot be implemented for all `T: BlockCipher`.

use crate::BlockCipher;
use crate::direction::Direction;
use crate::simd::aes::RoundKeys;

/// The kernels that an unmasked type runs. Mark the methods `#[inline(always)]`: [`shell`] calls
/// them from entry points that are not generic, and so are optimised with this crate.
pub(crate) trait Variant<const BLOCK: usize = 16>: BlockCipher<BLOCK> {
    fn crypt<D: Direction>(&self, block: &mut [u8; BLOCK]);

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [[u8; BLOCK]]) {
        for block in blocks {
            if D::DECRYPTS { self.decrypt(block) } else { self.encrypt(block) }
        }
    }

    /// See [`BlockCipher::aes_round_keys`].
    #[inline(always)]
    fn round_keys(&self) -> Option<RoundKeys<'_>> {
        None
    }

    /// The instruction set that `Debug` names, if the type chooses one.
    fn backend(&self) -> Option<&'static str> {
        None
    }
}

/// Gives a type its constructors, `BlockCipher`, RustCrypto's traits, `Debug` and `ZeroizeOnDrop`.
///
/// `name` is for RustCrypto's `AlgorithmName`, and `group` is one of `rustcrypto::groups`. What
/// follows says which kind of type it is:
///
/// - `keys = LENGTHS`: a [`Variant`] with a function `expand`, which is given only legal keys.
///   An attribute may follow, for `with_key`.
/// - Nothing: a [`Variant`] with constructors of its own.
/// - `shares = N`: a masked type, `struct Name<.., R>(Keyed<_, R>)`. If the number of shares is its
///   parameter, its batches run on vectors.
macro_rules! shell {
    ($type:ident $(<$block:ident>)?, name = $name:literal, group = $group:ident, keys = $keys:expr $(, #[$inline:meta])?) => {
        impl$(<const $block: usize>)? $type$(<$block>)? {
            /// Sets up a key.
            ///
            /// # Errors
            ///
            /// [`Error::KeyLength`](crate::Error::KeyLength) if this type takes no key of that length.
            $(#[$inline])?
            pub fn with_key(key: &[u8]) -> Result<Self, $crate::Error> {
                $keys.check(key)?;
                $crate::low::memory::without_copies(inlined!(|| Ok(Self::expand(key))))
            }
        }

        shell!($type $(<$block>)?, name = $name, group = $group);
    };
    ($type:ident, name = $name:literal, group = $group:ident) => {
        shell!(@unmasked [] $type, $type, 16, $name, $group);
    };
    ($type:ident<$block:ident>, name = $name:literal, group = $group:ident) => {
        shell!(@unmasked [const $block: usize] $type<$block>, $type, $block, $name, $group, #[inline]);
    };
    ($type:ident<R>, name = $name:literal, group = $group:ident, shares = $shares:tt) => {
        shell!(@masked [] $type, 16, $shares, $name, $group, crypt);
        shell!(@on_words [] $type<R>, $crate::masking::frames::Framed, $shares);
    };
    ($type:ident<$own:ident, R>, name = $name:literal, group = $group:ident, shares = $shares:tt) => {
        shell!(@masked [$own] $type, 16, $shares, $name, $group, crypt_batch);
        shell!(@on_words [$own] $type<$own, R>, $crate::masking::Boolean<$shares>, $shares);
    };
    ($type:ident<$block:ident, $own:ident, R>, name = $name:literal, group = $group:ident, shares = $shares:tt) => {
        shell!(@masked [$block $own] $type, $block, $shares, $name, $group, crypt_batch);
        shell!(@on_words [$own] $type<16, $own, R>, $crate::masking::Boolean<$shares>, $shares);
    };

    (@unmasked [$($generics:tt)*] $type:ty, $title:ident, $block:tt, $name:literal, $group:ident $(, #[$inline:meta])?) => {
        impl<$($generics)*> $crate::BlockCipher<$block> for $type {
            $(#[$inline])?
            fn encrypt(&self, block: &mut [u8; $block]) {
                Variant::crypt::<$crate::direction::Encrypt>(self, block);
            }

            $(#[$inline])?
            fn decrypt(&self, block: &mut [u8; $block]) {
                Variant::crypt::<$crate::direction::Decrypt>(self, block);
            }

            $(#[$inline])?
            fn encrypt_batch(&self, blocks: &mut [[u8; $block]]) {
                self.crypt_batch::<$crate::direction::Encrypt>(blocks);
            }

            $(#[$inline])?
            fn decrypt_batch(&self, blocks: &mut [[u8; $block]]) {
                self.crypt_batch::<$crate::direction::Decrypt>(blocks);
            }

            #[inline]
            fn aes_round_keys(&self, _: $crate::Sealed) -> Option<$crate::simd::aes::RoundKeys<'_>> {
                Variant::round_keys(self)
            }
        }

        impl<$($generics)*> core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                let mut fields = f.debug_struct(stringify!($title));
                if let Some(backend) = self.backend() {
                    fields.field("backend", &backend);
                }
                fields.finish_non_exhaustive()
            }
        }

        impl<$($generics)*> zeroize::ZeroizeOnDrop for $type {}

        #[cfg(feature = "cipher")]
        $crate::rustcrypto::block_traits!([$($generics)*] $type, $block, $name, $group);
    };

    (@on_words [$($size:ident)?] $type:ty, $word:ty, $shares:tt) => {
        impl<$(const $size: usize,)? R: rand_core::CryptoRng> $crate::masking::MaskedCipher<$shares>
            for $type
        {
        }

        impl<$(const $size: usize,)? R: rand_core::CryptoRng> $crate::masking::WordCipher<$shares>
            for $type
        {
            type Word = $word;
            type Rng = R;

            #[inline(always)]
            fn crypt_words<D: $crate::direction::Direction>(&self, words: &mut [$word]) {
                self.0.crypt_words::<D, $shares>(words);
            }

            #[inline(always)]
            fn rng(&self) -> core::cell::RefMut<'_, R> {
                self.0.rng()
            }
        }
    };

    (@masked [$($size:ident)*] $type:ident, $block:tt, $shares:tt, $name:literal, $group:ident, $batch:ident) => {
        impl<$(const $size: usize,)* R: rand_core::CryptoRng> $type<$($size,)* R> {
            /// Masks `key` and runs the masked key schedule. All masks will come from `rng`.
            ///
            /// The key is in the clear while it is being split;
            /// [`with_key_shares`](Self::with_key_shares) avoids that.
            ///
            /// # Errors
            ///
            /// [`Error::KeyLength`](crate::Error::KeyLength) if the cipher has no such key.
            pub fn with_key(key: &[u8], rng: R) -> Result<Self, $crate::Error> {
                $crate::masking::Keyed::with_key::<$shares, _>(key, rng, Self)
            }

            /// Runs the masked key schedule on the key whose XOR shares these are.
            ///
            /// # Errors
            ///
            /// [`Error::UnequalKeyShares`](crate::Error::UnequalKeyShares) if their lengths differ,
            /// and [`Error::KeyLength`](crate::Error::KeyLength) if the cipher has no such key.
            pub fn with_key_shares(key: [&[u8]; $shares], rng: R) -> Result<Self, $crate::Error> {
                $crate::masking::Keyed::with_key_shares(key, rng, Self)
            }

            /// Runs the masked key schedule on a key that is never whole.
            ///
            /// # Errors
            ///
            /// [`Error::KeyLength`](crate::Error::KeyLength) if the cipher has no such key.
            pub fn with_masked_key(
                key: &$crate::masking::MaskedKey<$shares>,
                rng: R,
            ) -> Result<Self, $crate::Error> {
                $crate::masking::Keyed::with_masked_key(key, rng, Self)
            }

            /// [`with_masked_key`](Self::with_masked_key) for a small stack: it drops what `slot`
            /// holds and runs the key schedule there, so the subkeys are never copied.
            ///
            /// If `rng` panics, the slot is left empty.
            ///
            /// # Errors
            ///
            /// [`Error::KeyLength`](crate::Error::KeyLength) if the cipher has no such key. The
            /// slot is then as it was.
            pub fn with_masked_key_in<'s>(
                slot: &'s mut Option<Self>,
                key: &$crate::masking::MaskedKey<$shares>,
                rng: R,
            ) -> Result<&'s mut Self, $crate::Error> {
                $crate::masking::Keyed::with_masked_key_in(slot, key, rng, Self, |it| &mut it.0)
            }

            /// Encrypts a block that is held as XOR shares, without ever unmasking it.
            pub fn encrypt_shares(&self, shares: &mut [[u8; $block]; $shares]) {
                self.0.crypt::<$crate::direction::Encrypt, $block, $shares>(core::slice::from_mut(shares));
            }

            /// Decrypts a block that is held as XOR shares, without ever unmasking it.
            pub fn decrypt_shares(&self, shares: &mut [[u8; $block]; $shares]) {
                self.0.crypt::<$crate::direction::Decrypt, $block, $shares>(core::slice::from_mut(shares));
            }

            /// [`encrypt_shares`](Self::encrypt_shares) for any number of independent blocks.
            pub fn encrypt_shares_batch(&self, blocks: &mut [[[u8; $block]; $shares]]) {
                self.0.$batch::<$crate::direction::Encrypt, $block, $shares>(blocks);
            }

            /// [`decrypt_shares`](Self::decrypt_shares) for any number of independent blocks.
            pub fn decrypt_shares_batch(&self, blocks: &mut [[[u8; $block]; $shares]]) {
                self.0.$batch::<$crate::direction::Decrypt, $block, $shares>(blocks);
            }
        }

        impl<$(const $size: usize,)* R: rand_core::CryptoRng> $crate::BlockCipher<$block>
            for $type<$($size,)* R>
        {
            fn encrypt(&self, block: &mut [u8; $block]) {
                self.0.crypt::<$crate::direction::Encrypt, $block, $shares>(core::slice::from_mut(block));
            }

            fn decrypt(&self, block: &mut [u8; $block]) {
                self.0.crypt::<$crate::direction::Decrypt, $block, $shares>(core::slice::from_mut(block));
            }

            fn encrypt_batch(&self, blocks: &mut [[u8; $block]]) {
                self.0.$batch::<$crate::direction::Encrypt, $block, $shares>(blocks);
            }

            fn decrypt_batch(&self, blocks: &mut [[u8; $block]]) {
                self.0.$batch::<$crate::direction::Decrypt, $block, $shares>(blocks);
            }
        }

        impl<$(const $size: usize,)* R> core::fmt::Debug for $type<$($size,)* R> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($type)).field("shares", &$shares).finish_non_exhaustive()
            }
        }

        impl<$(const $size: usize,)* R: zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop
            for $type<$($size,)* R>
        {
        }

        #[cfg(feature = "cipher")]
        $crate::rustcrypto::block_traits!(
            [$(const $size: usize,)* R: rand_core::CryptoRng] $type<$($size,)* R>, $block, $name, $group
        );
    };
}

pub(crate) use shell;
