//! What the compiler and the operating system must be told: barriers, wiping, stack and `fork`.

pub(super) mod barrier;
pub(crate) mod fork;
pub(super) mod secret;
pub(crate) mod stack;
