//! The names of the types under test. Using them compiles no cipher.

use core::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cipher {
    Rijndael,
    Serpent,
    Twofish,
    Rc6,
    Mars,
}

impl Cipher {
    pub const ALL: [Self; 5] =
        [Self::Rijndael, Self::Serpent, Self::Twofish, Self::Rc6, Self::Mars];

    /// The name of its module.
    pub fn name(self) -> &'static str {
        ["rijndael", "serpent", "twofish", "rc6", "mars"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Rijndael", "Serpent", "Twofish", "RC6", "MARS"][self as usize]
    }

    pub fn has(self, variant: Variant) -> bool {
        variant.ciphers().contains(&self)
    }
}

impl fmt::Display for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.title())
    }
}

macro_rules! variants {
    (
        unmasked { $($unmasked:ident $unmasked_name:literal [$($unmasked_of:ident)*])* }
        any_shares { $(Masked($shares:tt) $_ciphers:tt)* }
        two_shares { $($paired:ident $paired_name:literal [$($paired_of:ident)*])* }
    ) => {
        /// A form of a cipher. It displays as its name on command lines, such as `masked-2`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Variant {
            $($unmasked,)*
            Masked(usize),
            $($paired,)*
        }

        impl Variant {
            /// The listed ones. `Masked` also takes more shares than are listed.
            pub const ALL: &[Self] =
                &[$(Self::$unmasked,)* $(Self::Masked($shares),)* $(Self::$paired,)*];

            /// The number of shares, which is one without masking.
            pub const fn shares(self) -> usize {
                match self {
                    $(Self::$unmasked => 1,)*
                    Self::Masked(shares) => shares,
                    $(Self::$paired => 2,)*
                }
            }

            fn ciphers(self) -> &'static [Cipher] {
                match self {
                    $(Self::$unmasked => &[$(Cipher::$unmasked_of),*],)*
                    Self::Masked(_) => &Cipher::ALL,
                    $(Self::$paired => &[$(Cipher::$paired_of),*],)*
                }
            }
        }

        impl fmt::Display for Variant {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$unmasked => f.write_str($unmasked_name),)*
                    Self::Masked(shares) => write!(f, "masked-{shares}"),
                    $(Self::$paired => f.write_str($paired_name),)*
                }
            }
        }
    };
}

crate::list!(variants {});

impl Variant {
    pub const fn is_masked(self) -> bool {
        self.shares() > 1
    }

    pub fn unmasked() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(|variant| !variant.is_masked())
    }

    /// Its name in tables, such as `Masked<2>`.
    #[cfg(feature = "std")]
    pub fn title(self) -> String {
        match self {
            Self::Default => "default".into(),
            Self::Masked(shares) => format!("Masked<{shares}>"),
            _ => format!("{self:?}"),
        }
    }
}

/// One type of the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    pub cipher: Cipher,
    pub variant: Variant,
    /// Bytes in a block.
    pub block: usize,
}

impl Subject {
    pub const fn new(cipher: Cipher, variant: Variant) -> Self {
        Self { cipher, variant, block: 16 }
    }
}

#[cfg(feature = "std")]
impl Subject {
    /// Every type of the list.
    pub fn listed() -> Vec<Self> {
        Self::all(Variant::ALL)
    }

    /// Each cipher in each of `variants` that it has.
    pub fn all(variants: &[Variant]) -> Vec<Self> {
        let of = |cipher| variants.iter().map(move |&variant| Self::new(cipher, variant));
        Cipher::ALL.into_iter().flat_map(of).filter(|it| it.cipher.has(it.variant)).collect()
    }

    /// The words by which a filter finds it.
    pub fn tags(&self) -> Vec<String> {
        let mut tags = vec![self.cipher.name().into(), self.variant.to_string()];
        if self.block != 16 {
            tags.push(format!("wide-{}", self.block));
        }
        tags
    }

    /// The name of the type within its cipher's module, without arguments.
    pub fn type_name(&self) -> String {
        match self.variant {
            Variant::Default => format!("{:?}", self.cipher),
            Variant::Masked(_) => "Masked".into(),
            variant => format!("{variant:?}"),
        }
    }

    /// The type as source code names it, drawing from a `generator` if it is masked.
    pub fn rust_type(&self, generator: &str) -> String {
        if self.variant == Variant::Checked {
            let inner = Self { variant: Variant::Hardened, ..*self };
            return format!("masking::Checked<{}>", inner.rust_type(generator));
        }
        let (mut module, mut arguments) = (self.cipher.name().to_owned(), Vec::new());
        if self.block != 16 {
            module += "::wide";
            arguments.push(self.block.to_string());
        }
        if let Variant::Masked(shares) = self.variant {
            arguments.push(shares.to_string());
        }
        if self.variant.is_masked() {
            arguments.push(generator.into());
        }
        format!("{module}::{}<{}>", self.type_name(), arguments.join(", "))
    }
}

#[cfg(feature = "std")]
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.tags().join(" "))
    }
}
