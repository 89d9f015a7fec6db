//! Mars.

/// Reserves the name.
#[derive(Debug)]
pub struct Mars;

#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
