//! One type for each usual key size, since `KeyInit` names a single size.

use core::fmt;

use cipher::array::AssocArraySize;
use cipher::{
    AlgorithmName, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncClosure,
    BlockCipherEncrypt, BlockSizeUser, InvalidLength, Key, KeyInit, KeySizeUser,
};
use zeroize::ZeroizeOnDrop;

use crate::block_cipher::forward;
use crate::low::memory::set_up_key;
use crate::rijndael::wide;
use crate::shell::Variant;
use crate::{Error, Mars, Rc6, Rijndael, Serpent, Twofish};

/// Each line is `Name(default type): block bytes, key bytes;`.
macro_rules! fixed_key {
    ($($(#[$doc:meta])* $name:ident($inner:ty): $block:literal, $key:literal;)*) => {$(
        $(#[$doc])*
        ///
        #[doc = concat!(
            "This is the constant-time [`", stringify!($inner), "`] with [`KeyInit`] for ",
            $key, "-byte keys, so that RustCrypto's modes can build it. It needs the feature `cipher`.\n\n",
            "```\n",
            "use aes_finalists::", stringify!($name), ";\n",
            "use cbc::cipher::{BlockModeEncrypt, KeyIvInit, block_padding::Pkcs7};\n\n",
            "let (key, iv) = ([7; ", $key, "], [1; ", $block, "]);\n",
            "let cbc = cbc::Encryptor::<", stringify!($name), ">::new(&key.into(), &iv.into());\n",
            "assert_eq!(cbc.encrypt_padded_vec::<Pkcs7>(b\"hello\").len(), ", $block, ");\n",
            "```",
        )]
        #[derive(Clone, Debug)]
        pub struct $name($inner);

        impl $name {
            #[doc = concat!("Sets up a key of ", $key, " bytes.")]
            ///
            /// # Errors
            ///
            /// [`Error::KeyLength`] for any other length.
            #[cfg_attr(aes_finalists_on_demand, inline)]
            pub fn with_key(key: &[u8]) -> Result<Self, Error> {
                let key: &[u8; $key] = key.try_into().map_err(|_| Error::KeyLength {
                    cipher: stringify!($name),
                    given: key.len(),
                    min: $key,
                    max: $key,
                    step: 1,
                })?;
                set_up_key(<$inner>::SPILLS, inlined!(|| Ok(Self(<$inner>::expand(key)))))
            }
        }

        impl KeySizeUser for $name {
            type KeySize = <[u8; $key] as AssocArraySize>::Size;
        }

        impl KeyInit for $name {
            #[cfg_attr(aes_finalists_on_demand, inline)]
            fn new(key: &Key<Self>) -> Self {
                set_up_key(<$inner>::SPILLS, inlined!(|| Self(<$inner>::expand(key))))
            }

            /// The provided method would leave a copy of the cipher on the stack.
            #[cfg_attr(aes_finalists_on_demand, inline)]
            fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
                let key: &[u8; $key] = key.try_into().map_err(|_| InvalidLength)?;
                set_up_key(<$inner>::SPILLS, inlined!(|| Ok(Self(<$inner>::expand(key)))))
            }
        }

        forward!([] $name, $block, |self| &self.0);

        impl BlockSizeUser for $name {
            type BlockSize = <[u8; $block] as AssocArraySize>::Size;
        }

        impl BlockCipherEncrypt for $name {
            #[inline]
            fn encrypt_with_backend(
                &self,
                mode: impl BlockCipherEncClosure<BlockSize = Self::BlockSize>,
            ) {
                self.0.encrypt_with_backend(mode);
            }
        }

        impl BlockCipherDecrypt for $name {
            #[inline]
            fn decrypt_with_backend(
                &self,
                mode: impl BlockCipherDecClosure<BlockSize = Self::BlockSize>,
            ) {
                self.0.decrypt_with_backend(mode);
            }
        }

        impl AlgorithmName for $name {
            fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($name))
            }
        }

        impl ZeroizeOnDrop for $name {}
    )*};
}

fixed_key! {
    /// AES with a 128-bit key.
    Aes128(Rijndael): 16, 16;
    /// AES with a 192-bit key.
    Aes192(Rijndael): 16, 24;
    /// AES with a 256-bit key. Its block has 128 bits, unlike [`Rijndael256Block256Key`]'s.
    Aes256(Rijndael): 16, 32;
    /// Rijndael with a 256-bit block and a 256-bit key. It is not [`Aes256`].
    Rijndael256Block256Key(wide::Rijndael<32>): 32, 32;

    /// Serpent with a 128-bit key.
    Serpent128(Serpent): 16, 16;
    /// Serpent with a 192-bit key.
    Serpent192(Serpent): 16, 24;
    /// Serpent with a 256-bit key.
    Serpent256(Serpent): 16, 32;

    /// Twofish with a 128-bit key.
    Twofish128(Twofish): 16, 16;
    /// Twofish with a 192-bit key.
    Twofish192(Twofish): 16, 24;
    /// Twofish with a 256-bit key.
    Twofish256(Twofish): 16, 32;

    /// RC6 with a 128-bit key.
    Rc6_128(Rc6): 16, 16;
    /// RC6 with a 192-bit key.
    Rc6_192(Rc6): 16, 24;
    /// RC6 with a 256-bit key.
    Rc6_256(Rc6): 16, 32;

    /// MARS with a 128-bit key.
    Mars128(Mars): 16, 16;
    /// MARS with a 192-bit key.
    Mars192(Mars): 16, 24;
    /// MARS with a 256-bit key.
    Mars256(Mars): 16, 32;
    /// MARS with a 448-bit key.
    Mars448(Mars): 16, 56;
}
