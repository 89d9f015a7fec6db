//! The library's types as contenders.

use crate::Contender;
use aes_finalists::{hazmat, masking::MaskRng};
use catalogue::{Cipher, Subject, Variant, each_type};
use stopwatch::host;

/// Evaluates `$body` with `$Type` as the default type of `$cipher`.
#[macro_export]
macro_rules! with_default_type {
    ($cipher:expr, |$Type:ident| $body:expr) => {
        $crate::with_default_type!($cipher, $Type, $body, Rijndael Serpent Twofish Rc6 Mars)
    };
    ($cipher:expr, $Type:ident, $body:expr, $($Name:ident)*) => {
        match $cipher {
            $(::catalogue::Cipher::$Name => {
                type $Type = ::aes_finalists::$Name;
                $body
            })*
        }
    };
}

/// `None` if the variant is masked, or the cipher lacks it.
#[inline]
pub fn unmasked(cipher: Cipher, variant: Variant) -> Option<Contender> {
    macro_rules! contender {
        (1, $subject:expr, $name:expr, $type:ty) => {
            Some(($subject, Contender::new(<$type>::with_key)))
        };
        ($($masked:tt)*) => {
            None
        };
    }
    find(each_type!(contender, MaskRng).into_iter().flatten(), cipher, variant)
}

/// `None` if the variant is not masked, or the cipher lacks it. Each key gets a new `generator`.
#[inline]
pub fn masked(cipher: Cipher, variant: Variant, generator: fn() -> MaskRng) -> Option<Contender> {
    macro_rules! contender {
        (1, $($unmasked:tt)*) => {
            None
        };
        ($shares:tt, $subject:expr, $name:expr, $type:ty) => {
            Some(($subject, Contender::new(move |key| <$type>::with_key(key, generator()))))
        };
    }
    find(each_type!(contender, MaskRng).into_iter().flatten(), cipher, variant)
}

/// `size_of` the type, with a `MaskRng` if it is masked.
pub fn size(cipher: Cipher, variant: Variant) -> Option<usize> {
    macro_rules! size {
        ($shares:tt, $subject:expr, $name:expr, $type:ty) => {
            ($subject, size_of::<$type>())
        };
    }
    find(each_type!(size, MaskRng), cipher, variant)
}

fn find<T>(
    all: impl IntoIterator<Item = (Subject, T)>,
    cipher: Cipher,
    variant: Variant,
) -> Option<T> {
    let wanted = Subject::new(cipher, variant);
    all.into_iter().find_map(|(subject, value)| (subject == wanted).then_some(value))
}

#[inline]
pub fn table(cipher: Cipher) -> Contender {
    unmasked(cipher, Variant::Table).expect("every cipher has a `Table`")
}

#[inline]
pub fn default(cipher: Cipher) -> Contender {
    unmasked(cipher, Variant::Default).expect("every cipher has a default type")
}

#[inline]
pub fn bitsliced(cipher: Cipher) -> Contender {
    unmasked(cipher, Variant::Bitsliced).expect("every cipher has a `Bitsliced`")
}

/// `Table` with fewer rounds.
#[inline]
pub fn reduced(cipher: Cipher, rounds: usize) -> Contender {
    match cipher {
        Cipher::Rijndael => {
            Contender::new(move |key| hazmat::ReducedRijndael::with_key(key, rounds))
        }
        Cipher::Serpent => Contender::new(move |key| hazmat::ReducedSerpent::with_key(key, rounds)),
        Cipher::Twofish => Contender::new(move |key| hazmat::ReducedTwofish::with_key(key, rounds)),
        Cipher::Rc6 => Contender::new(move |key| hazmat::ReducedRc6::with_key(key, rounds)),
        Cipher::Mars => Contender::new(move |key| hazmat::ReducedMars::with_key(key, rounds)),
    }
}

/// The back end that the default type names in its `Debug` output.
#[inline]
pub fn backend(cipher: Cipher) -> String {
    let debug = with_default_type!(cipher, |Type| format!("{:?}", Type::with_key(&[0; 16])));
    debug.split('"').nth(1).expect("`Debug` quotes the back end").to_owned()
}

/// Prints the processor, its clock and the back end of each default type.
#[inline]
pub fn print_hardware() {
    let backends = Cipher::ALL.map(|cipher| format!("{cipher} `{}`", backend(cipher)));
    println!("{}.\nBack ends: {}.", host::description(), backends.join(", "));
}
