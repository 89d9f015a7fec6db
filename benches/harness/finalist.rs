//! The five ciphers and their unmasked types.

use super::subject::Subject;
use aes_finalists::{hazmat, rijndael, serpent, twofish};
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Finalist {
    Rijndael,
    Serpent,
    Twofish,
    Rc6,
    Mars,
}

/// The forms that need no generator.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Table,
    Default,
    Bitsliced,
    Compact,
}

/// Evaluates `$body` with `$module` as the cipher's module and `$Cipher` as its default type.
macro_rules! with_types {
    ($cipher:expr, |$module:ident, $Cipher:ident| $body:expr) => {
        with_types!(@arms $cipher, $module, $Cipher, $body,
            rijndael::Rijndael, serpent::Serpent, twofish::Twofish, rc6::Rc6, mars::Mars)
    };
    (@arms $cipher:expr, $module:ident, $Cipher:ident, $body:expr,
        $($name:ident::$Name:ident),*) => {
        match $cipher {
            $(Finalist::$Name => {
                #[allow(unused_imports)]
                use aes_finalists::{$name as $module, $Name as $Cipher};
                $body
            })*
        }
    };
}
#[allow(unused_imports)]
pub(crate) use with_types;

impl Finalist {
    pub const ALL: [Self; 5] =
        [Self::Rijndael, Self::Serpent, Self::Twofish, Self::Rc6, Self::Mars];

    /// `None` where the cipher has no such form.
    pub fn subject(self, form: Form) -> Option<Subject> {
        match form {
            Form::Table => Some(self.table()),
            Form::Default => Some(self.default()),
            Form::Bitsliced => Some(self.bitsliced()),
            Form::Compact => self.compact(),
        }
    }

    pub fn table(self) -> Subject {
        with_types!(self, |module, Cipher| Subject::new(module::Table::with_key))
    }

    pub fn default(self) -> Subject {
        with_types!(self, |module, Cipher| Subject::new(Cipher::with_key))
    }

    pub fn bitsliced(self) -> Subject {
        with_types!(self, |module, Cipher| Subject::new(module::Bitsliced::with_key))
    }

    pub fn compact(self) -> Option<Subject> {
        match self {
            Self::Rijndael => Some(Subject::new(rijndael::Compact::with_key)),
            Self::Serpent => Some(Subject::new(serpent::Compact::with_key)),
            Self::Twofish => Some(Subject::new(twofish::Compact::with_key)),
            Self::Rc6 | Self::Mars => None,
        }
    }

    pub fn reduced(self, rounds: usize) -> Subject {
        match self {
            Self::Rijndael => {
                Subject::new(move |key| hazmat::ReducedRijndael::with_key(key, rounds))
            }
            Self::Serpent => Subject::new(move |key| hazmat::ReducedSerpent::with_key(key, rounds)),
            Self::Twofish => Subject::new(move |key| hazmat::ReducedTwofish::with_key(key, rounds)),
            Self::Rc6 => Subject::new(move |key| hazmat::ReducedRc6::with_key(key, rounds)),
            Self::Mars => Subject::new(move |key| hazmat::ReducedMars::with_key(key, rounds)),
        }
    }

    /// The back end that the default type names in its `Debug` output.
    pub fn backend(self) -> String {
        let debug = with_types!(self, |module, Cipher| format!("{:?}", Cipher::with_key(&[0; 16])));
        debug.split('"').nth(1).expect("`Debug` quotes the back end").to_owned()
    }
}

impl fmt::Display for Finalist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rijndael => "Rijndael",
            Self::Serpent => "Serpent",
            Self::Twofish => "Twofish",
            Self::Rc6 => "RC6",
            Self::Mars => "MARS",
        })
    }
}

impl Form {
    pub const ALL: [Self; 4] = [Self::Table, Self::Default, Self::Bitsliced, Self::Compact];
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Table => "Table",
            Self::Default => "default",
            Self::Bitsliced => "Bitsliced",
            Self::Compact => "Compact",
        })
    }
}
