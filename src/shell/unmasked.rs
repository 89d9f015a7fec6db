//! The shell of an unmasked type.

use crate::BlockCipher;
use crate::direction::Direction;
use crate::low::memory::Spills;
use crate::simd::aes::RoundKeys;

/// The kernels that an unmasked type runs. Mark the methods `#[inline(always)]`: [`unmasked`] calls
/// them from entry points that are not generic, and so are optimised with this crate.
pub(crate) trait Variant<const BLOCK: usize = 16>: BlockCipher<BLOCK> {
    /// How much its key schedule leaves on the stack, besides what it wipes itself.
    const SPILLS: Spills = Spills::Many;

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

/// Gives a [`Variant`] `BlockCipher`, RustCrypto's traits, `Debug` and `ZeroizeOnDrop`.
///
/// With `keys`, its legal key lengths, it also gets a `with_key` that calls its function `expand`.
/// `setup` is an attribute for that constructor, and `calls` one for the methods of `BlockCipher`.
///
/// By default those are `inline` in release builds for hosts. That leaves each type's kernels to be
/// compiled by the program that uses it, so nobody waits for the other types.
macro_rules! unmasked {
    (
        $type:ident,
        $(consts = [$size:ident], block = $block:tt, calls = #[$inline:meta],)?
        name = $name:literal,
        group = $group:ident
        $(, keys = $keys:expr $(, setup = #[$setup:meta])?)? $(,)?
    ) => {
        unmasked!(@constructor [$(const $size: usize)?] $type$(<$size>)?
            $(, $keys, $(#[$setup])? #[cfg_attr(aes_finalists_on_demand, inline)])?);
        unmasked!(@traits [$(const $size: usize)?] $type$(<$size>)?, $type, [$($block)? 16], $name, $group,
            $(#[$inline])? #[cfg_attr(aes_finalists_on_demand, inline)]);
    };

    // A given argument comes before its default, and these rules take the first.
    (@constructor $generics:tt $type:ty) => {};
    (@constructor [$($generics:tt)*] $type:ty, $keys:expr, #[$setup:meta] $(#[$_setup:meta])?) => {
        impl<$($generics)*> $type {
            /// Sets up a key.
            ///
            /// # Errors
            ///
            /// [`Error::KeyLength`](crate::Error::KeyLength) if this type takes no key of that length.
            #[$setup]
            pub fn with_key(key: &[u8]) -> Result<Self, $crate::Error> {
                $keys.check(key)?;
                $crate::low::memory::set_up_key(Self::SPILLS, inlined!(|| Ok(Self::expand(key))))
            }
        }
    };

    (@traits [$($generics:tt)*] $type:ty, $title:ident, [$block:tt $($_default:tt)?], $name:literal, $group:ident, #[$inline:meta] $(#[$_inline:meta])?) => {
        impl<$($generics)*> $crate::BlockCipher<$block> for $type {
            #[$inline]
            fn encrypt(&self, block: &mut [u8; $block]) {
                let _timing = $crate::low::memory::FixedTiming::begin();
                Variant::crypt::<$crate::direction::Encrypt>(self, block);
            }

            #[$inline]
            fn decrypt(&self, block: &mut [u8; $block]) {
                let _timing = $crate::low::memory::FixedTiming::begin();
                Variant::crypt::<$crate::direction::Decrypt>(self, block);
            }

            #[$inline]
            fn encrypt_batch(&self, blocks: &mut [[u8; $block]]) {
                let _timing = $crate::low::memory::FixedTiming::begin();
                self.crypt_batch::<$crate::direction::Encrypt>(blocks);
            }

            #[$inline]
            fn decrypt_batch(&self, blocks: &mut [[u8; $block]]) {
                let _timing = $crate::low::memory::FixedTiming::begin();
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
}

pub(crate) use unmasked;
