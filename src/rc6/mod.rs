//! Rc6.

/// Reserves the name.
#[derive(Debug)]
pub struct Rc6;

#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
