//! Rijndael.

/// Reserves the name.
#[derive(Debug)]
pub struct Rijndael;

#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
