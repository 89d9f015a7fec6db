//! Encryption or decryption.

/// [`Encrypt`] or [`Decrypt`]. Code that is generic over this is compiled once for each.
pub(crate) trait Direction: Copy {
    const DECRYPTS: bool;

    /// This direction as a value.
    const ANY: AnyDirection =
        if Self::DECRYPTS { AnyDirection::Decrypt } else { AnyDirection::Encrypt };
}

#[derive(Clone, Copy)]
pub(crate) struct Encrypt;

#[derive(Clone, Copy)]
pub(crate) struct Decrypt;

impl Direction for Encrypt {
    const DECRYPTS: bool = false;
}

impl Direction for Decrypt {
    const DECRYPTS: bool = true;
}

/// A [`Direction`] at run time, for code that is too large to be compiled twice.
#[derive(Clone, Copy)]
pub(crate) enum AnyDirection {
    Encrypt,
    Decrypt,
}

impl AnyDirection {
    #[inline(always)]
    pub const fn decrypts(self) -> bool {
        matches!(self, Self::Decrypt)
    }
}
