use core::fmt;

/// What was wrong with an input. It holds lengths and counts, never a secret.
///
/// ```
/// use aes_finalists::{Error, Mars};
///
/// let error = Mars::with_key(&[0; 17]).unwrap_err();
/// assert!(matches!(error, Error::KeyLength { given: 17, .. }));
/// assert_eq!(
///     error.to_string(),
///     "MARS takes a key of 16 to 56 bytes in steps of 4, but was given 17 bytes",
/// );
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The cipher does not define keys of this length.
    #[non_exhaustive]
    KeyLength {
        /// The cipher's name.
        cipher: &'static str,
        /// The key's length in bytes.
        given: usize,
        /// The shortest legal length.
        min: usize,
        /// The longest legal length.
        max: usize,
        /// The distance between legal lengths.
        step: usize,
    },
    /// The shares of a key differ in length.
    #[non_exhaustive]
    UnequalKeyShares {
        /// The position of the first share whose length differs from that of share 0.
        index: usize,
        /// That share's length in bytes.
        given: usize,
        /// The length of share 0.
        expected: usize,
    },
    /// The entropy source reported a failure.
    EntropyFailed,
    /// The entropy source gave constant or repeating bytes.
    EntropyConstant,
    /// The round count is out of range.
    #[non_exhaustive]
    Rounds {
        /// The cipher's name.
        cipher: &'static str,
        /// The count that was asked for.
        given: usize,
        /// The highest legal count. The lowest is 1.
        max: usize,
    },
    /// An XTS sector is shorter than one block, or longer than 2^20 blocks.
    #[non_exhaustive]
    SectorLength {
        /// The sector's length in bytes.
        given: usize,
        /// The shortest legal length.
        min: usize,
        /// The longest legal length.
        max: usize,
    },
    /// A run of XTS sectors ends inside a sector.
    #[non_exhaustive]
    PartialSector {
        /// The length of the run in bytes.
        given: usize,
        /// The length of one sector.
        sector_len: usize,
    },
    /// The input of CBC ends inside a block.
    #[non_exhaustive]
    PartialBlock {
        /// The input's length in bytes.
        given: usize,
        /// The length of one block.
        block_len: usize,
    },
    /// The mode takes no nonce of this length.
    #[non_exhaustive]
    NonceLength {
        /// The mode's name.
        mode: &'static str,
        /// The nonce's length in bytes.
        given: usize,
        /// The shortest legal length.
        min: usize,
        /// The longest legal length.
        max: u64,
    },
    /// The mode takes no tag of this length.
    #[non_exhaustive]
    TagLength {
        /// The mode's name.
        mode: &'static str,
        /// The tag's length in bytes.
        given: usize,
        /// The shortest legal length.
        min: usize,
        /// The longest legal length.
        max: usize,
        /// The distance between legal lengths.
        step: usize,
    },
    /// A message, or its associated data, is longer than the mode allows.
    #[non_exhaustive]
    MessageLength {
        /// The mode's name.
        mode: &'static str,
        /// The length in bytes.
        given: usize,
        /// The longest legal length.
        max: u64,
    },
    /// A tag or a wrapped key is not authentic: the data was changed, or it was made under another
    /// key or nonce.
    Authentication,
    /// An XTS key has an odd length, so it cannot be two keys of one size.
    #[non_exhaustive]
    OddXtsKey {
        /// The key's length in bytes.
        given: usize,
    },
    /// The two halves of an XTS key are equal.
    EqualXtsKeys,
    /// A wrapped key is too short, has over 72 bytes, or is not made of 8-byte pieces.
    #[non_exhaustive]
    WrappedKeyLength {
        /// The wrapped key's length in bytes.
        given: usize,
        /// The shortest legal length: 24, or 16 in the padded form.
        min: usize,
    },
    /// A buffer ends before what it holds, or is to hold, does.
    #[non_exhaustive]
    ShortBuffer {
        /// What the buffer is for.
        content: &'static str,
        /// The buffer's length in bytes.
        given: usize,
        /// The least length that will do.
        needed: usize,
    },
    /// The memory holds no key's record: it begins with zeros or with ones, as if erased.
    BlankRecord,
    /// A key's record was changed, or was written only in part.
    DamagedRecord,
    /// A key's record has another number of shares, or is from a later release.
    #[non_exhaustive]
    ForeignRecord {
        /// The version of its format.
        version: u8,
        /// How many shares it has.
        shares: u8,
        /// How many were asked for.
        expected_shares: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::KeyLength { cipher, given, min, max, step } => {
                write!(f, "{cipher} takes a key of {min}")?;
                if max > min {
                    write!(f, " to {max}")?;
                }
                f.write_str(" bytes")?;
                if step > 1 {
                    write!(f, " in steps of {step}")?;
                }
                write!(f, ", but was given {given} bytes")
            }
            Self::UnequalKeyShares { index, given, expected } => write!(
                f,
                "key shares must have equal lengths, but share 0 has {expected} bytes \
                 and share {index} has {given}"
            ),
            Self::EntropyFailed => {
                f.write_str("the entropy source failed; masking needs 64 random bytes from it")
            }
            Self::EntropyConstant => f.write_str(
                "the entropy source gave constant or repeating bytes; masking needs 64 random ones",
            ),
            Self::Rounds { cipher, given, max } => {
                write!(f, "{cipher} takes 1 to {max} rounds, but was given {given}")
            }
            Self::SectorLength { given, min, max } => {
                write!(f, "XTS takes sectors of {min} to {max} bytes, but was given {given} bytes")
            }
            Self::PartialSector { given, sector_len } => write!(
                f,
                "XTS takes a whole number of {sector_len}-byte sectors, but was given {given} bytes"
            ),
            Self::PartialBlock { given, block_len } => write!(
                f,
                "CBC takes a whole number of {block_len}-byte blocks, but was given {given} bytes"
            ),
            Self::NonceLength { mode: "GCM", given, .. } => {
                write!(f, "GCM cannot take a nonce of {given} bytes; use one of 12")
            }
            Self::NonceLength { mode, given, min, max } => {
                write!(
                    f,
                    "{mode} takes a nonce of {min} to {max} bytes, but was given {given} bytes"
                )
            }
            Self::TagLength { mode, given, min, max, step } => {
                write!(f, "{mode} takes a tag of {min} to {max} bytes")?;
                if step > 1 {
                    write!(f, " in steps of {step}")?;
                }
                write!(f, ", but was given {given} bytes")
            }
            Self::MessageLength { mode, given, max } => {
                write!(f, "{mode} takes at most {max} bytes, but was given {given} bytes")
            }
            Self::Authentication => f.write_str(
                "authentication failed: the data was changed, or it was made under another key \
                 or, if it has one, another nonce",
            ),
            Self::OddXtsKey { given } => {
                write!(f, "XTS takes two keys of equal length, but was given {given} bytes in all")
            }
            Self::EqualXtsKeys => {
                f.write_str("XTS takes two different keys, but the halves of its key are equal")
            }
            Self::WrappedKeyLength { given, min } => write!(
                f,
                "a wrapped key has {min} to 72 bytes in steps of 8, but this one has {given} bytes"
            ),
            Self::ShortBuffer { content, given, needed } => {
                write!(f, "{content} takes at least {needed} bytes, but the buffer has {given}")
            }
            Self::BlankRecord => f.write_str("the key's record is blank: no key was stored there"),
            Self::DamagedRecord => f.write_str(
                "the key's record is damaged: it was changed, written only in part, or is no record",
            ),
            Self::ForeignRecord { version, shares, expected_shares } => write!(
                f,
                "the key's record has version {version} and {shares} shares, \
                 but version 1 and {expected_shares} shares were expected"
            ),
        }
    }
}

impl core::error::Error for Error {}
