//! Twofish.

/// Reserves the name.
#[derive(Debug)]
pub struct Twofish;

#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
