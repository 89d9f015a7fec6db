//! Serpent.

/// Reserves the name.
#[derive(Debug)]
pub struct Serpent;

#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
