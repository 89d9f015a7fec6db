//! The shell of a masked type.

/// Gives `struct Name<.., R>(Keyed<Scheme, R>)` its constructors and share methods, `MaskedCipher`,
/// `BlockCipher`, RustCrypto's traits, `Debug` and `ZeroizeOnDrop`.
///
/// `batches` names the method of `Keyed` that takes them: `crypt`, or `crypt_batch` for a scheme
/// that also runs on vectors.
macro_rules! masked {
    (
        $type:ident,
        consts = [$($size:ident),*],
        block = $block:tt,
        shares = $shares:tt,
        scheme = $scheme:ty,
        batches = $batch:ident,
        name = $name:literal,
        group = $group:ident $(,)?
    ) => {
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

        impl<$(const $size: usize,)* R: rand_core::CryptoRng> $crate::masking::MaskedCipher<$shares, $block>
            for $type<$($size,)* R>
        {
            type Generator = R;

            #[inline(always)]
            fn with_key(key: &[u8], rng: R) -> Result<Self, $crate::Error> {
                Self::with_key(key, rng)
            }

            #[inline(always)]
            fn with_key_shares(key: [&[u8]; $shares], rng: R) -> Result<Self, $crate::Error> {
                Self::with_key_shares(key, rng)
            }

            #[inline(always)]
            fn with_masked_key(key: &$crate::masking::MaskedKey<$shares>, rng: R) -> Result<Self, $crate::Error> {
                Self::with_masked_key(key, rng)
            }

            #[inline(always)]
            fn with_masked_key_in<'s>(
                slot: &'s mut Option<Self>,
                key: &$crate::masking::MaskedKey<$shares>,
                rng: R,
            ) -> Result<&'s mut Self, $crate::Error> {
                Self::with_masked_key_in(slot, key, rng)
            }

            #[inline(always)]
            fn encrypt_shares(&self, shares: &mut [[u8; $block]; $shares]) {
                Self::encrypt_shares(self, shares);
            }

            #[inline(always)]
            fn decrypt_shares(&self, shares: &mut [[u8; $block]; $shares]) {
                Self::decrypt_shares(self, shares);
            }

            #[inline(always)]
            fn encrypt_shares_batch(&self, blocks: &mut [[[u8; $block]; $shares]]) {
                Self::encrypt_shares_batch(self, blocks);
            }

            #[inline(always)]
            fn decrypt_shares_batch(&self, blocks: &mut [[[u8; $block]; $shares]]) {
                Self::decrypt_shares_batch(self, blocks);
            }
        }

        impl<$(const $size: usize,)* R: rand_core::CryptoRng> $crate::masking::Parts for $type<$($size,)* R> {
            type Shares = [(); $shares];
            type Scheme = $scheme;
            type Rng = R;
        }

        impl<$(const $size: usize,)* R: rand_core::CryptoRng> $crate::masking::WordCipher<$shares>
            for $type<$($size,)* R>
        {
            type Word = <$scheme as $crate::masking::Scheme<$shares>>::Word;

            #[inline(always)]
            fn crypt_words<D: $crate::direction::Direction>(&self, words: &mut [Self::Word]) {
                self.0.crypt_words::<D, $shares>(words);
            }

            #[inline(always)]
            fn rng(&self) -> core::cell::RefMut<'_, R> {
                self.0.rng()
            }

            #[inline(always)]
            fn crypt_batch_twice<D: $crate::direction::Direction>(
                twice: &$crate::masking::Keyed<$crate::masking::Twice<$scheme>, R>,
                blocks: &mut [impl $crate::masking::CallerBlock<16, $shares>],
            ) {
                twice.$batch::<D, 16, $shares>(blocks);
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

pub(crate) use masked;
