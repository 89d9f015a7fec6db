//! Choosing a cipher and a variant at run time.

use aes_finalists::masking::MaskRng;
use aes_finalists::{BlockCipher, mars, rc6, rijndael, serpent, twofish};
use clap::ValueEnum;

use crate::Result;

/// Masked ciphers are `Send` but not `Sync`, so each thread gets a cipher of its own.
pub type AnyCipher = Box<dyn BlockCipher + Send>;

#[derive(Clone, Copy, ValueEnum)]
pub enum Cipher {
    #[value(alias = "aes")]
    Rijndael,
    Serpent,
    Twofish,
    Rc6,
    Mars,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Variant {
    Default,
    Table,
    Bitsliced,
    #[value(name = "masked-2", alias = "masked")]
    Masked2,
    #[value(name = "masked-3")]
    Masked3,
    #[value(name = "masked-4")]
    Masked4,
    MaskedTable,
    Hardened,
    Compact,
}

pub fn build(cipher: Cipher, variant: Variant, key: &[u8]) -> Result<AnyCipher> {
    let rng = MaskRng::from_os;
    macro_rules! variant_of {
        ($module:ident::$default:ident $(, $(#[$condition:meta])? $extra:ident $arguments:tt)*) => {
            match variant {
                Variant::Default => Box::new($module::$default::with_key(key)?),
                Variant::Table => Box::new($module::Table::with_key(key)?),
                Variant::Bitsliced => Box::new($module::Bitsliced::with_key(key)?),
                Variant::Masked2 => Box::new($module::Masked::<2>::with_key(key, rng()?)?),
                Variant::Masked3 => Box::new($module::Masked::<3>::with_key(key, rng()?)?),
                Variant::Masked4 => Box::new($module::Masked::<4>::with_key(key, rng()?)?),
                Variant::Hardened => Box::new($module::Hardened::with_key(key, rng()?)?),
                $($(#[$condition])? Variant::$extra => Box::new($module::$extra::with_key $arguments?),)*
                #[allow(unreachable_patterns, reason = "Rijndael has every variant")]
                Variant::MaskedTable => Err("masked-table is for Rijndael, Twofish and MARS, with the feature `hazmat`")?,
                #[allow(unreachable_patterns)]
                Variant::Compact => Err("compact is for Rijndael, Serpent and Twofish")?,
            }
        };
    }
    Ok(match cipher {
        Cipher::Rijndael => variant_of!(
            rijndael::Rijndael,
            #[cfg(feature = "hazmat")]
            MaskedTable(key, rng()?),
            Compact(key)
        ),
        Cipher::Serpent => variant_of!(serpent::Serpent, Compact(key)),
        Cipher::Twofish => variant_of!(
            twofish::Twofish,
            #[cfg(feature = "hazmat")]
            MaskedTable(key, rng()?),
            Compact(key)
        ),
        Cipher::Rc6 => variant_of!(rc6::Rc6),
        Cipher::Mars => variant_of!(
            mars::Mars,
            #[cfg(feature = "hazmat")]
            MaskedTable(key, rng()?)
        ),
    })
}
