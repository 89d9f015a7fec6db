//! The forms of each cipher that the table has rows for.

use crate::harness::finalist::{Finalist, Form, with_types};
use crate::harness::subject::Subject;
use aes_finalists::{mars, rijndael, twofish};
use rand_core::CryptoRng;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Unmasked(Form),
    Masked { shares: usize },
    MaskedTable,
}

impl Variant {
    pub const BASELINE: Self = Self::Unmasked(Form::Table);

    pub const ALL: [Self; 7] = [
        Self::BASELINE,
        Self::Unmasked(Form::Default),
        Self::Unmasked(Form::Bitsliced),
        Self::MaskedTable,
        Self::Masked { shares: 2 },
        Self::Masked { shares: 3 },
        Self::Masked { shares: 4 },
    ];

    pub fn is_masked(self) -> bool {
        !matches!(self, Self::Unmasked(_))
    }

    /// The name in Criterion's benchmark ids, and so in filters.
    pub fn id(self) -> String {
        match self {
            Self::Unmasked(form) => form.to_string().to_lowercase(),
            Self::Masked { shares } => format!("masked-{shares}"),
            Self::MaskedTable => "masked-table".to_owned(),
        }
    }

    /// `None` where the cipher has no such variant. Each masked cipher gets a new `generator`.
    pub fn subject<R>(self, cipher: Finalist, generator: fn() -> R) -> Option<Subject>
    where
        R: CryptoRng + 'static,
    {
        match self {
            Self::Unmasked(form) => cipher.subject(form),
            Self::Masked { shares: 2 } => Some(masked::<2, R>(cipher, generator)),
            Self::Masked { shares: 3 } => Some(masked::<3, R>(cipher, generator)),
            Self::Masked { shares: 4 } => Some(masked::<4, R>(cipher, generator)),
            Self::Masked { .. } => None,
            Self::MaskedTable => masked_table(cipher, generator),
        }
    }
}

fn masked<const SHARES: usize, R>(cipher: Finalist, generator: fn() -> R) -> Subject
where
    R: CryptoRng + 'static,
{
    with_types!(cipher, |module, Cipher| {
        Subject::new(move |key| module::Masked::<SHARES, R>::with_key(key, generator()))
    })
}

fn masked_table<R: CryptoRng + 'static>(cipher: Finalist, generator: fn() -> R) -> Option<Subject> {
    Some(match cipher {
        Finalist::Rijndael => {
            Subject::new(move |key| rijndael::MaskedTable::with_key(key, generator()))
        }
        Finalist::Twofish => {
            Subject::new(move |key| twofish::MaskedTable::with_key(key, generator()))
        }
        Finalist::Mars => Subject::new(move |key| mars::MaskedTable::with_key(key, generator())),
        Finalist::Serpent | Finalist::Rc6 => return None,
    })
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unmasked(form) => form.fmt(f),
            Self::Masked { shares } => write!(f, "Masked<{shares}>"),
            Self::MaskedTable => f.write_str("MaskedTable"),
        }
    }
}
