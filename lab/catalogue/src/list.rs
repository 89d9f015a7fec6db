//! The one list of the library's types with 16-byte blocks.
//!
//! It is a macro, so a program compiles only the types that it asks for. A test fails
//! if the list and the library differ. A new kind of variant gets a row there, and its properties here.

use crate::properties::{Addresses, Batches, Power, Properties, Purpose};
use crate::subject::Variant;

impl Variant {
    #[rustfmt::skip]
    pub const fn properties(self) -> Properties {
        use {Addresses::*, Batches::*, Power::*, Purpose::*};
        let (purpose, addresses, power, batches, stack_kib) = match self {
            Self::Table       => (Baseline, Secret, Unprotected, Blocks, 16),
            Self::Default     => (Defence,  Public, Unprotected, Lanes,  24),
            Self::Bitsliced   => (Defence,  Public, Unprotected, Planes, 84),
            Self::Compact     => (Size,     Public, Unprotected, Blocks, 8),
            Self::Masked(2)   => (Defence,  Public, Values,      Shares, 48),
            Self::Masked(_)   => (Defence,  Public, SecondOrder, Shares, 48),
            Self::MaskedTable => (Study,    Secret, Frames,      Blocks, 16),
            Self::Hardened    => (Defence,  Public, Frames,      Blocks, 16),
            Self::Checked     => (Defence,  Public, Frames,      Blocks, 24),
        };
        Properties { purpose, addresses, power, batches, stack_kib }
    }
}

/// Hands the list to the macro `$then`. A row is a variant, its name on command lines, and the
/// ciphers that have it. The variant is named as its type is.
#[doc(hidden)]
#[macro_export]
macro_rules! list {
    ($($then:ident)::+ { $($arguments:tt)* }) => {
        $($then)::+! {
            $($arguments)*
            unmasked {
                Table "table" [Rijndael Serpent Twofish Rc6 Mars]
                Default "default" [Rijndael Serpent Twofish Rc6 Mars]
                Bitsliced "bitsliced" [Rijndael Serpent Twofish Rc6 Mars]
                Compact "compact" [Rijndael Serpent Twofish]
            }
            any_shares {
                Masked(2) [Rijndael Serpent Twofish Rc6 Mars]
                Masked(3) [Rijndael Serpent Twofish Rc6 Mars]
                Masked(4) [Rijndael Serpent Twofish Rc6 Mars]
            }
            two_shares {
                MaskedTable "masked-table" [Rijndael Twofish Mars]
                Hardened "hardened" [Rijndael Serpent Twofish Rc6 Mars]
                // `masking::Checked` over the cipher's `Hardened`.
                Checked "checked" [Rijndael Serpent Twofish Rc6]
            }
        }
    };
}

/// An array with an element for each listed type, which the caller's macro `$element` makes.
///
/// ```text
/// macro_rules! size {
///     ($shares:tt, $subject:expr, $name:expr, $type:ty) => { ($subject, size_of::<$type>()) };
/// }
/// let sizes = each_type!(size, MaskRng);
/// ```
///
/// `$shares` is a literal, so a rule can match it: 1 for an unmasked type. `$subject` is a
/// [`Subject`](crate::Subject), and `$name` is the type as a user writes it. Masked types
/// draw from a `$generator`.
#[macro_export]
macro_rules! each_type {
    ($element:ident, $generator:ty) => {
        $crate::list!($crate::each_type { @ $element, $generator; })
    };
    (@ $element:ident, $generator:ty;
        unmasked { $($unmasked:ident $_a:literal [$($unmasked_of:ident)*])* }
        any_shares { $(Masked($shares:tt) [$($masked_of:ident)*])* }
        two_shares { $($paired:ident $_b:literal [$($paired_of:ident)*])* }
    ) => {[
        $($($crate::element!($element, 1, $unmasked_of, $unmasked, []),)*)*
        $($($crate::element!($element, $shares, $masked_of, Masked($shares), [$generator]),)*)*
        $($($crate::element!($element, 2, $paired_of, $paired, [$generator]),)*)*
    ]};
}

/// Spells out one type for [`each_type`].
#[doc(hidden)]
#[macro_export]
macro_rules! element {
    ($then:ident, $shares:tt, Rijndael, $($rest:tt)*) => {
        $crate::element!(@ $then, $shares, rijndael Rijndael, $($rest)*)
    };
    ($then:ident, $shares:tt, Serpent, $($rest:tt)*) => {
        $crate::element!(@ $then, $shares, serpent Serpent, $($rest)*)
    };
    ($then:ident, $shares:tt, Twofish, $($rest:tt)*) => {
        $crate::element!(@ $then, $shares, twofish Twofish, $($rest)*)
    };
    ($then:ident, $shares:tt, Rc6, $($rest:tt)*) => {
        $crate::element!(@ $then, $shares, rc6 Rc6, $($rest)*)
    };
    ($then:ident, $shares:tt, Mars, $($rest:tt)*) => {
        $crate::element!(@ $then, $shares, mars Mars, $($rest)*)
    };
    (@ $then:ident, $shares:tt, $module:ident $cipher:ident, Default, []) => {
        $then!(
            $shares,
            $crate::Subject::new(
                $crate::Cipher::$cipher,
                $crate::Variant::Default,
            ),
            stringify!($cipher),
            ::aes_finalists::$cipher
        )
    };
    (@ $then:ident, $shares:tt, $module:ident $cipher:ident, Checked, [$generator:ty]) => {
        $then!(
            $shares,
            $crate::Subject::new(
                $crate::Cipher::$cipher,
                $crate::Variant::Checked,
            ),
            concat!("Checked<", stringify!($module), "::Hardened>"),
            ::aes_finalists::masking::Checked<::aes_finalists::$module::Hardened<$generator>>
        )
    };
    (@ $then:ident, $shares:tt, $module:ident $cipher:ident,
        $variant:ident $(($count:tt))?, [$($generator:ty)?]
    ) => {
        $then!(
            $shares,
            $crate::Subject::new(
                $crate::Cipher::$cipher,
                $crate::Variant::$variant $(($count))?,
            ),
            concat!(stringify!($module), "::", stringify!($variant) $(, "<", $count, ">")?),
            ::aes_finalists::$module::$variant<$($count,)? $($generator)?>
        )
    };
}
