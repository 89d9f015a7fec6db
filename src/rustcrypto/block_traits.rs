//! The block cipher traits for every type, and the number of blocks that each asks for at once.
//!
//! The mode crates keep one or two groups on the stack, and most hand over whatever does not
//! fill a group one block at a time. So a group is one pass of the type's kernel, and no more.

use core::fmt;

use cipher::array::{ArraySize, AssocArraySize};
use cipher::consts::U1;
use cipher::{
    AlgorithmName, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncClosure,
    BlockCipherEncrypt, BlockSizeUser,
};
use rand_core::CryptoRng;

use super::backend::Backend;
use crate::rijndael::{self, wide};
use crate::{BlockCipher, mars, rc6, serpent, twofish};
use groups::{Few, Planes, Vectors};

#[cfg(not(target_os = "none"))]
mod groups {
    pub use cipher::consts::{U8 as Few, U64 as Vectors, U512 as Planes};
}

#[cfg(target_os = "none")]
mod groups {
    pub use cipher::consts::{U2 as Few, U8 as Vectors, U32 as Planes};
}

/// Each line is `[generic parameters] type: block size, group size, name;`.
macro_rules! block_traits {
    ($([$($generics:tt)*] $type:ty: $block:tt, $group:ty, $name:literal;)*) => {$(
        impl<$($generics)*> BlockSizeUser for $type
        where
            [u8; $block]: AssocArraySize,
        {
            type BlockSize = <[u8; $block] as AssocArraySize>::Size;
        }

        impl<$($generics)*> BlockCipherEncrypt for $type
        where
            [u8; $block]: AssocArraySize<Size: ArraySize<ArrayType<u8> = [u8; $block]>>,
        {
            #[inline]
            fn encrypt_with_backend(
                &self,
                mode: impl BlockCipherEncClosure<BlockSize = Self::BlockSize>,
            ) {
                mode.call(&Backend::<_, $block, $group>::new(self));
            }
        }

        impl<$($generics)*> BlockCipherDecrypt for $type
        where
            [u8; $block]: AssocArraySize<Size: ArraySize<ArrayType<u8> = [u8; $block]>>,
        {
            #[inline]
            fn decrypt_with_backend(
                &self,
                mode: impl BlockCipherDecClosure<BlockSize = Self::BlockSize>,
            ) {
                mode.call(&Backend::<_, $block, $group>::new(self));
            }
        }

        impl<$($generics)*> AlgorithmName for $type {
            fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($name)
            }
        }
    )*};
}

block_traits! {
    [const BLOCK: usize] &(dyn BlockCipher<BLOCK> + '_): BLOCK, Vectors, "dyn BlockCipher";

    [const BLOCK: usize] wide::Rijndael<BLOCK>: BLOCK, Vectors, "Rijndael";
    [const BLOCK: usize] wide::Table<BLOCK>: BLOCK, Few, "Rijndael";
    [const BLOCK: usize] wide::Bitsliced<BLOCK>: BLOCK, Vectors, "Rijndael";
    [const BLOCK: usize, const SHARES: usize, R: CryptoRng]
        wide::Masked<BLOCK, SHARES, R>: BLOCK, Few, "Rijndael";
    [R: CryptoRng] rijndael::MaskedTable<R>: 16, U1, "Rijndael";
    [] rijndael::Compact: 16, U1, "Rijndael";

    [] serpent::Serpent: 16, Vectors, "Serpent";
    [] serpent::Table: 16, Few, "Serpent";
    [] serpent::Bitsliced: 16, Vectors, "Serpent";
    [const SHARES: usize, R: CryptoRng] serpent::Masked<SHARES, R>: 16, Few, "Serpent";
    [] serpent::Compact: 16, U1, "Serpent";

    [] twofish::Twofish: 16, Vectors, "Twofish";
    [] twofish::Table: 16, Few, "Twofish";
    [] twofish::Bitsliced: 16, Planes, "Twofish";
    [const SHARES: usize, R: CryptoRng] twofish::Masked<SHARES, R>: 16, Few, "Twofish";
    [R: CryptoRng] twofish::MaskedTable<R>: 16, U1, "Twofish";
    [] twofish::Compact: 16, U1, "Twofish";

    [] rc6::Rc6: 16, Vectors, "RC6";
    [] rc6::Table: 16, Few, "RC6";
    [] rc6::Bitsliced: 16, Planes, "RC6";
    [const SHARES: usize, R: CryptoRng] rc6::Masked<SHARES, R>: 16, Few, "RC6";

    [] mars::Mars: 16, Vectors, "MARS";
    [] mars::Table: 16, Few, "MARS";
    [] mars::Bitsliced: 16, Planes, "MARS";
    [const SHARES: usize, R: CryptoRng] mars::Masked<SHARES, R>: 16, Few, "MARS";
    [R: CryptoRng] mars::MaskedTable<R>: 16, U1, "MARS";
}

#[cfg(feature = "hazmat")]
block_traits! {
    [] crate::hazmat::ReducedRijndael: 16, Few, "reduced Rijndael";
    [] crate::hazmat::ReducedSerpent: 16, Few, "reduced Serpent";
    [] crate::hazmat::ReducedTwofish: 16, Few, "reduced Twofish";
    [] crate::hazmat::ReducedRc6: 16, Few, "reduced RC6";
    [] crate::hazmat::ReducedMars: 16, Few, "reduced MARS";
    [const BLOCK: usize] crate::hazmat::Rc6Wr<BLOCK>: BLOCK, Few, "RC6-w/r";
}
