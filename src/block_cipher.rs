//! The trait that every cipher type implements.

pub(crate) use sealed::Sealed;

use crate::simd::aes::RoundKeys;

mod sealed {
    /// Other crates can neither name nor make this, so a method that takes it is closed to them.
    #[derive(Debug)]
    pub struct Sealed(pub(crate) ());
}

/// A keyed block cipher with blocks of `BLOCK` bytes.
///
/// These methods work on bare blocks. To protect messages, put a mode on top.
///
/// A reference to a cipher is a cipher too. With the feature `alloc`, so are a `Box`, an `Rc`
/// and an `Arc` of one.
///
/// ```
/// use aes_finalists::{BlockCipher, Serpent, Twofish};
///
/// let key = [7; 32];
/// let ciphers: [&dyn BlockCipher; 2] = [&Serpent::with_key(&key)?, &Twofish::with_key(&key)?];
/// for cipher in ciphers {
///     let mut blocks = [[0; 16]; 100];
///     cipher.encrypt_batch(&mut blocks);
///     cipher.decrypt(&mut blocks[99]);
///     assert_eq!(blocks[99], [0; 16]);
/// }
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub trait BlockCipher<const BLOCK: usize = 16> {
    /// Encrypts one block in place.
    fn encrypt(&self, block: &mut [u8; BLOCK]);

    /// Decrypts one block in place.
    fn decrypt(&self, block: &mut [u8; BLOCK]);

    /// Encrypts any number of independent blocks in place, often many times faster than
    /// one at a time.
    fn encrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        for block in blocks {
            self.encrypt(block);
        }
    }

    /// Decrypts any number of independent blocks in place.
    fn decrypt_batch(&self, blocks: &mut [[u8; BLOCK]]) {
        for block in blocks {
            self.decrypt(block);
        }
    }

    /// Not part of the interface: lends the modes the round keys of a cipher that is the AES
    /// instructions and nothing more, so that they can do their work between its rounds.
    /// It is here because a mode sees its cipher only through this trait, perhaps as `dyn`.
    #[doc(hidden)]
    #[inline]
    fn aes_round_keys(&self, _: Sealed) -> Option<RoundKeys<'_>> {
        None
    }
}

/// Implements every method of [`BlockCipher`] with that of an inner cipher, so that none falls
/// back to a slower default. Takes `[generic parameters] type, block size, |self| &inner`.
macro_rules! forward {
    ([$($generics:tt)*] $type:ty, $block:tt, |$self:ident| $inner:expr) => {
        impl<$($generics)*> $crate::BlockCipher<$block> for $type {
            #[inline]
            fn encrypt(&$self, block: &mut [u8; $block]) {
                $crate::BlockCipher::<$block>::encrypt($inner, block);
            }

            #[inline]
            fn decrypt(&$self, block: &mut [u8; $block]) {
                $crate::BlockCipher::<$block>::decrypt($inner, block);
            }

            #[inline]
            fn encrypt_batch(&$self, blocks: &mut [[u8; $block]]) {
                $crate::BlockCipher::<$block>::encrypt_batch($inner, blocks);
            }

            #[inline]
            fn decrypt_batch(&$self, blocks: &mut [[u8; $block]]) {
                $crate::BlockCipher::<$block>::decrypt_batch($inner, blocks);
            }

            #[inline]
            fn aes_round_keys(
                &$self,
                sealed: $crate::Sealed,
            ) -> Option<$crate::simd::aes::RoundKeys<'_>> {
                $crate::BlockCipher::<$block>::aes_round_keys($inner, sealed)
            }
        }
    };
}

#[cfg(feature = "cipher")]
pub(crate) use forward;

macro_rules! forward_pointer {
    ($pointer:ty) => {
        forward!([const BLOCK: usize, T: BlockCipher<BLOCK> + ?Sized] $pointer, BLOCK, |self| &**self);
    };
}

forward_pointer!(&T);
#[cfg(feature = "alloc")]
forward_pointer!(alloc::boxed::Box<T>);
#[cfg(feature = "alloc")]
forward_pointer!(alloc::rc::Rc<T>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
forward_pointer!(alloc::sync::Arc<T>);
