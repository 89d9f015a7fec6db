//! RustCrypto's block cipher traits, for a type that implements [`BlockCipher`].

use crate::BlockCipher;
use crate::masking::{Checked, MaskedCipher, Parts};

/// Takes `[generic parameters] type, block size, name, group`.
macro_rules! block_traits {
    ([$($generics:tt)*] $type:ty, $block:tt, $name:literal, $group:ident) => {
        const _: () = {
            use cipher::array::{ArraySize, AssocArraySize};
            use $crate::rustcrypto::{Backend, groups};

            impl<$($generics)*> cipher::BlockSizeUser for $type
            where
                [u8; $block]: AssocArraySize,
            {
                type BlockSize = <[u8; $block] as AssocArraySize>::Size;
            }

            impl<$($generics)*> cipher::BlockCipherEncrypt for $type
            where
                [u8; $block]: AssocArraySize<Size: ArraySize<ArrayType<u8> = [u8; $block]>>,
            {
                #[inline]
                fn encrypt_with_backend(
                    &self,
                    mode: impl cipher::BlockCipherEncClosure<BlockSize = Self::BlockSize>,
                ) {
                    let _timing = $crate::low::memory::FixedTiming::begin();
                    mode.call(&Backend::<_, $block, groups::$group>::new(self));
                }
            }

            impl<$($generics)*> cipher::BlockCipherDecrypt for $type
            where
                [u8; $block]: AssocArraySize<Size: ArraySize<ArrayType<u8> = [u8; $block]>>,
            {
                #[inline]
                fn decrypt_with_backend(
                    &self,
                    mode: impl cipher::BlockCipherDecClosure<BlockSize = Self::BlockSize>,
                ) {
                    let _timing = $crate::low::memory::FixedTiming::begin();
                    mode.call(&Backend::<_, $block, groups::$group>::new(self));
                }
            }

            impl<$($generics)*> cipher::AlgorithmName for $type {
                fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.write_str($name)
                }
            }
        };
    };
}

pub(crate) use block_traits;

block_traits!(
    [C: Parts<Shares = [(); SHARES]> + MaskedCipher<SHARES>, const SHARES: usize] Checked<C>,
    16, "Checked", MaskedLanes
);

macro_rules! dyn_traits {
    ($($auto_trait:ident)*) => {
        block_traits!(
            [const BLOCK: usize] &(dyn BlockCipher<BLOCK> $(+ $auto_trait)* + '_),
            BLOCK, "dyn BlockCipher", BytePlanes
        );
    };
}

dyn_traits!();
dyn_traits!(Send);
dyn_traits!(Sync);
dyn_traits!(Send Sync);
